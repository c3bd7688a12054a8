//! Banned addresses, in a file with one to a line.

use crate::Error;
use std::collections::BTreeSet;
use std::net::{AddrParseError, IpAddr};
use std::path::PathBuf;
use std::{fs, io};
use tickwright_files::{Kind, Update, editable};
use tickwright_net::parts::household;

/// Whom a host turns away. Each address stands for its [`household`].
pub struct Bans {
    path: PathBuf,
    addresses: BTreeSet<IpAddr>,
}

impl Bans {
    /// Reads the file, if there is one. A line that is neither an address nor a comment is an error.
    pub fn read(path: PathBuf) -> Result<Self, Error> {
        let subject = format!("cannot read {}", path.display());
        let bytes = match fs::read(&path) {
            Err(why) if why.kind() == io::ErrorKind::NotFound => Vec::new(),
            bytes => bytes.map_err(|why| Error::system(&subject, why))?,
        };
        let text = editable(&bytes);
        let mut addresses = BTreeSet::new();
        for (number, line) in (1..).zip(lines(&text)) {
            let unreadable = |why| Error::system(&subject, format_args!("line {number}: {why}"));
            addresses.extend(address(line).transpose().map_err(unreadable)?);
        }
        Ok(Self { path, addresses })
    }

    /// Whether this address is turned away.
    pub fn has(&self, it: IpAddr) -> bool {
        self.addresses.contains(&household(it))
    }

    /// All of them, in order.
    pub fn addresses(&self) -> impl Iterator<Item = IpAddr> {
        self.addresses.iter().copied()
    }

    /// Adds or removes an address. The rest of the file stays as it is now, and the addresses that
    /// others have added to it are taken up. The change holds even if it cannot be written.
    pub fn set(&mut self, it: IpAddr, is_banned: bool) -> Result<(), Error> {
        let it = household(it);
        let written = self.rewrite(it, is_banned);
        if is_banned {
            self.addresses.insert(it);
        } else {
            self.addresses.remove(&it);
        }
        written.map_err(|error| Error::System(format!("{error}; it holds until this process ends")))
    }

    fn rewrite(&mut self, it: IpAddr, is_banned: bool) -> Result<(), tickwright_files::Error> {
        let update = Update::begin(&self.path, Kind::Bans)?;
        let old = editable(update.old().unwrap_or_default());
        let listed: BTreeSet<_> = lines(&old).filter_map(|line| address(line)?.ok()).collect();
        self.addresses.extend(&listed);
        let mut new = old.clone();
        if !is_banned {
            let kept = lines(&old).filter(|line| address(line) != Some(Ok(it)));
            new = kept.flatten().copied().collect();
        } else if !listed.contains(&it) {
            let is_used = |end: &&str| old.windows(end.len()).any(|it| it == end.as_bytes());
            let line_end = ["\r\n", "\n", "\r"].into_iter().find(is_used).unwrap_or("\n");
            if old.last().is_some_and(|last| !b"\r\n".contains(last)) {
                new.extend(line_end.bytes());
            }
            new.extend(format!("{it}{line_end}").bytes());
        }
        update.commit(&new)
    }
}

/// Each with its ending, which may be that of any system.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    text.split_inclusive(move |byte| *byte == line_end)
}

/// `None` for a line that is empty but for a comment.
fn address(line: &[u8]) -> Option<Result<IpAddr, AddrParseError>> {
    let line = String::from_utf8_lossy(line);
    let text = line.split('#').next()?.trim();
    (!text.is_empty()).then(|| text.parse().map(household))
}
