//! Banned addresses, in a file with one to a line.

use crate::error::Error;
use std::collections::BTreeSet;
use std::net::{AddrParseError, IpAddr};
use std::path::PathBuf;
use std::{fs, io};
use tickwright_files::{self as files, Kind, Update, editable};
use tickwright_net::parts::address_block;

/// The addresses that a server refuses. An IPv6 address stands for its whole /64.
///
/// A change leaves the rest of the file as it is now, and takes up the addresses that others have
/// added to it. The change applies even if it cannot be written.
pub struct Bans {
    path: PathBuf,
    addresses: BTreeSet<IpAddr>,
}

impl Bans {
    /// Reads the file, if there is one. A line that is neither an address nor a comment is an error.
    pub fn read(path: PathBuf) -> Result<Self, Error> {
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(cause) => return Err(Error::ReadBans { path, cause }),
        };

        let mut addresses = BTreeSet::new();
        for (index, line) in lines(&editable(&bytes)).enumerate() {
            match parse_line(line) {
                Ok(Some(address)) => {
                    addresses.insert(address);
                }
                Ok(None) => {}
                Err(cause) => return Err(Error::ParseBans { path, line: index + 1, cause }),
            }
        }
        Ok(Self { path, addresses })
    }

    /// Whether this address is banned.
    pub fn contains(&self, address: IpAddr) -> bool {
        self.addresses.contains(&address_block(address))
    }

    /// Every banned address, in order.
    pub fn addresses(&self) -> impl Iterator<Item = IpAddr> {
        self.addresses.iter().copied()
    }

    /// Bans an address, and adds it to the file.
    pub fn add(&mut self, address: IpAddr) -> Result<(), Error> {
        let address = address_block(address);
        let written = self.edit_file(|text| with_address(text, address));
        self.addresses.insert(address);
        written.map_err(Error::WriteBans)
    }

    /// Lifts a ban, and removes it from the file.
    pub fn remove(&mut self, address: IpAddr) -> Result<(), Error> {
        let address = address_block(address);
        let written = self.edit_file(|text| without_address(text, address));
        self.addresses.remove(&address);
        written.map_err(Error::WriteBans)
    }

    fn edit_file(&mut self, edit: impl FnOnce(&[u8]) -> Vec<u8>) -> Result<(), files::Error> {
        let update = Update::begin(&self.path, Kind::Bans)?;
        let old_text = editable(update.old().unwrap_or_default());
        self.addresses.extend(listed_addresses(&old_text));
        update.commit(&edit(&old_text))
    }
}

fn with_address(text: &[u8], address: IpAddr) -> Vec<u8> {
    let mut new_text = text.to_vec();
    if listed_addresses(text).contains(&address) {
        return new_text;
    }

    let line_ending = line_ending(text);
    let is_last_line_open = text.last().is_some_and(|last| !b"\r\n".contains(last));
    if is_last_line_open {
        new_text.extend(line_ending.bytes());
    }
    new_text.extend(format!("{address}{line_ending}").bytes());
    new_text
}

fn without_address(text: &[u8], address: IpAddr) -> Vec<u8> {
    let mut new_text = Vec::new();
    for line in lines(text) {
        if parse_line(line) != Ok(Some(address)) {
            new_text.extend(line);
        }
    }
    new_text
}

/// Passes over lines that cannot be parsed.
fn listed_addresses(text: &[u8]) -> BTreeSet<IpAddr> {
    let mut addresses = BTreeSet::new();
    for line in lines(text) {
        if let Ok(Some(address)) = parse_line(line) {
            addresses.insert(address);
        }
    }
    addresses
}

/// The line ending that `text` uses.
fn line_ending(text: &[u8]) -> &'static str {
    for ending in ["\r\n", "\n", "\r"] {
        if text.windows(ending.len()).any(|bytes| bytes == ending.as_bytes()) {
            return ending;
        }
    }
    "\n"
}

/// Each line with its ending, which may be that of any system.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let last_byte = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    text.split_inclusive(move |byte| *byte == last_byte)
}

/// `None` for a line that is blank, or only a comment.
fn parse_line(line: &[u8]) -> Result<Option<IpAddr>, AddrParseError> {
    let line = String::from_utf8_lossy(line);
    let before_comment = line.split('#').next().unwrap_or_default().trim();
    if before_comment.is_empty() {
        return Ok(None);
    }
    Ok(Some(address_block(before_comment.parse()?)))
}
