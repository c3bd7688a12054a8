//! The keys of the hosts that were joined before, in a file that people may edit.

use crate::error::Error;
use crate::home::{self, Home};
use crate::network::address::Endpoint;
use std::ops::Range;
use std::path::PathBuf;
use tickwright_files::{Kind, Update, editable};
use tickwright_net::Fingerprint;

const SIZE_LIMIT_MIB: u64 = 16;

/// One host's line in `known_hosts`, which it may not have yet.
pub struct KnownHost {
    path: PathBuf,
    /// The first word of the line.
    name: String,
    /// From an invite, which overrules the file.
    invited: Option<Fingerprint>,
}

impl KnownHost {
    pub fn new(home: &Home, endpoint: &Endpoint, invited: Option<Fingerprint>) -> Self {
        Self { path: home.path("known_hosts"), name: endpoint.to_string(), invited }
    }

    /// The key that the host has to have. Fails if it is one that could not be noted, since the
    /// next visit would then trust whoever answers.
    pub fn pin(&self) -> Result<Option<Fingerprint>, Error> {
        let noted = self.noted();
        let is_new = match (self.invited, &noted) {
            (Some(invited), Ok(noted)) => *noted != Some(invited),
            (Some(_), Err(_)) | (None, Ok(None)) => true,
            (None, _) => false,
        };
        if is_new {
            tickwright_files::create_folder(self.path.parent().unwrap_or(&self.path))?;
            tickwright_files::check(&self.path, Kind::KnownHosts)?;
        }
        if self.invited.is_some() { Ok(self.invited) } else { noted }
    }

    fn noted(&self) -> Result<Option<Fingerprint>, Error> {
        if !self.path.exists() {
            return Ok(None);
        }
        self.key_in(&editable(&home::read_limited(&self.path, SIZE_LIMIT_MIB)?))
    }

    fn key_in(&self, text: &[u8]) -> Result<Option<Fingerprint>, Error> {
        let Some(key) = self.find_key(text) else { return Ok(None) };
        let key = String::from_utf8_lossy(&text[key]).parse();
        match key {
            Ok(fingerprint) => Ok(Some(fingerprint)),
            Err(error) => Err(Error::reading(&self.path, format_args!("{}: {error}", self.name))),
        }
    }

    /// Where the second word of the host's line is. It is empty if the line has one word.
    fn find_key(&self, text: &[u8]) -> Option<Range<usize>> {
        let mut line_start = 0;
        for line in text.split_inclusive(|byte| b"\r\n".contains(byte)) {
            let name = word(line, 0);
            if line[name.clone()].eq_ignore_ascii_case(self.name.as_bytes()) {
                let key = word(line, name.end);
                return Some(line_start + key.start..line_start + key.end);
            }
            line_start += line.len();
        }
        None
    }

    /// Notes the key that the host has shown, and changes nothing else in the file.
    pub fn remember(&self, host: Fingerprint) -> Result<(), Error> {
        if self.noted().is_ok_and(|noted| noted == Some(host)) {
            return Ok(());
        }
        let update = Update::begin(&self.path, Kind::KnownHosts)?;
        let mut text = editable(update.old().unwrap_or_default());
        // Another process may have met the host since we looked.
        if self.invited.is_none()
            && let Some(noted) = self.key_in(&text)?
            && noted != host
        {
            let cause = format_args!("it has shown the key {host}, but is known by {noted}");
            return Err(Error::about(&self.name, cause));
        }
        match self.find_key(&text) {
            Some(key) => {
                let gap = if b" \t".contains(&text[key.start - 1]) { "" } else { " " };
                text.splice(key, format!("{gap}{host}").into_bytes());
            }
            None => {
                let ending = if text.contains(&b'\r') { "\r\n" } else { "\n" };
                if text.last().is_some_and(|last| !b"\r\n".contains(last)) {
                    text.extend(ending.bytes());
                }
                text.extend(format!("{} {host}{ending}", self.name).bytes());
            }
        }
        Ok(update.commit(&text)?)
    }
}

/// The first word of `line` from `from` on.
fn word(line: &[u8], from: usize) -> Range<usize> {
    let blanks = line[from..].iter().take_while(|byte| b" \t".contains(byte)).count();
    let start = from + blanks;
    let length = line[start..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
    start..start + length
}

#[cfg(test)]
mod tests;
