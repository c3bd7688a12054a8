//! Banned addresses, in a file with one to a line.

use crate::Error;
use std::collections::BTreeSet;
use std::net::IpAddr;
use std::path::PathBuf;
use std::{fs, io};
use tickwright_net::parts::household;

pub struct Bans {
    path: PathBuf,
    /// The file's, with the operator's comments.
    lines: Vec<String>,
    pub addresses: BTreeSet<IpAddr>,
}

/// `None` for a line that is empty but for a comment.
fn address(line: &str) -> Option<Result<IpAddr, std::net::AddrParseError>> {
    let text = line.split('#').next()?.trim().trim_start_matches('\u{feff}');
    (!text.is_empty()).then(|| text.parse().map(household))
}

impl Bans {
    pub fn read(path: PathBuf) -> Result<Self, Error> {
        let failed = |why: &dyn std::fmt::Display| {
            Error::system(format_args!("cannot read {}", path.display()), why)
        };
        let text = match fs::read_to_string(&path) {
            Err(why) if why.kind() == io::ErrorKind::NotFound => String::new(),
            text => text.map_err(|why| failed(&why))?,
        };
        let read = |(number, line)| {
            Some(address(line)?.map_err(|why| failed(&format_args!("line {number}: {why}"))))
        };
        let addresses = (1..).zip(text.lines()).filter_map(read).collect::<Result<_, _>>()?;
        Ok(Self { lines: text.lines().map(Into::into).collect(), addresses, path })
    }

    pub fn has(&self, it: IpAddr) -> bool {
        self.addresses.contains(&household(it))
    }

    /// It holds from now on, also if the file cannot be written.
    pub fn set(&mut self, it: IpAddr, is_banned: bool) -> Result<(), String> {
        let it = household(it);
        self.lines.retain(|line| address(line) != Some(Ok(it)));
        self.addresses.remove(&it);
        if is_banned {
            self.lines.push(it.to_string());
            self.addresses.insert(it);
        }
        let (draft, text): (_, String) = (
            self.path.with_extension("new"),
            self.lines.iter().flat_map(|line| [line, "\n"]).collect(),
        );
        let written = fs::write(&draft, text).and_then(|()| fs::rename(&draft, &self.path));
        written.map_err(|why| {
            format!(
                "it holds until the server stops, but cannot write {}: {why}",
                self.path.display()
            )
        })
    }
}
