//! Banned addresses, in a file with one to a line.

use crate::Error;
use std::collections::BTreeSet;
use std::net::{AddrParseError, IpAddr};
use std::path::PathBuf;
use std::{fs, io};
use tickwright_files::{Kind, Update};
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
        let (text, _) = Encoding::decode(&bytes);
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
        let (old, encoding) = Encoding::decode(update.old().unwrap_or_default());
        let listed: BTreeSet<_> = lines(&old).filter_map(|line| address(line)?.ok()).collect();
        self.addresses.extend(&listed);
        let mut new = old.clone();
        if !is_banned {
            new = lines(&old).filter(|line| address(line) != Some(Ok(it))).collect();
        } else if !listed.contains(&it) {
            let used = ["\r\n", "\n", "\r"].into_iter().find(|end| old.contains(end));
            let line_end = used.unwrap_or("\n");
            if !old.is_empty() && !old.ends_with(['\r', '\n']) {
                new += line_end;
            }
            new += &format!("{it}{line_end}");
        }
        update.commit(&encoding.encode(&new))
    }
}

/// Each with its ending, which may be that of any system.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    text.split_inclusive(line_end)
}

/// `None` for a line that is empty but for a comment.
fn address(line: &str) -> Option<Result<IpAddr, AddrParseError>> {
    let text = line.split('#').next()?.trim();
    (!text.is_empty()).then(|| text.parse().map(household))
}

/// How an editor has saved the file, which is how it is written back.
#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    MarkedUtf8,
    Utf16Le,
    Utf16Be,
    /// A character for each byte. It keeps any code page, since addresses are ASCII.
    Latin1,
}

impl Encoding {
    fn decode(bytes: &[u8]) -> (String, Self) {
        let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
            String::from_utf16_lossy(&units)
        };
        match (bytes, str::from_utf8(bytes)) {
            ([0xff, 0xfe, rest @ ..], _) => (utf16(rest, u16::from_le_bytes), Self::Utf16Le),
            ([0xfe, 0xff, rest @ ..], _) => (utf16(rest, u16::from_be_bytes), Self::Utf16Be),
            (_, Ok(text)) => match text.strip_prefix('\u{feff}') {
                Some(rest) => (rest.into(), Self::MarkedUtf8),
                None => (text.into(), Self::Utf8),
            },
            (_, Err(_)) => (bytes.iter().copied().map(char::from).collect(), Self::Latin1),
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        match self {
            Self::Utf8 => text.into(),
            Self::MarkedUtf8 => marked.into(),
            Self::Utf16Le => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Latin1 => text.chars().map(|it| it as u8).collect(),
        }
    }
}
