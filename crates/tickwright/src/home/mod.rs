//! The folder where a player's files live.

mod files;

use crate::Error;
pub use files::{expect_writable, is_same_file, read_limited, write_whole};
use std::fs;
use std::io::Write;
use std::path::PathBuf;

#[derive(Clone)]
pub struct Home(PathBuf);

impl Home {
    /// `chosen`, or else the platform's folder for the game. It is made when first written to.
    pub fn new(chosen: Option<PathBuf>, game: &str) -> Self {
        let usual = || Some(directories::ProjectDirs::from("", "", game)?.data_dir().to_owned());
        Self(chosen.or_else(usual).unwrap_or_else(|| format!(".{game}").into()))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// A path in `folder` that no file has, named after the present time.
    pub fn fresh_path(&self, folder: &str, extension: &str) -> Result<PathBuf, Error> {
        let folder = self.path(folder);
        fs::create_dir_all(&folder).map_err(|why| Error::writing(&folder, why))?;
        let now = timestamp();
        let name = |number: u32| {
            if number == 1 {
                format!("{now}.{extension}")
            } else {
                format!("{now} ({number}).{extension}")
            }
        };
        Ok((1..)
            .map(|number| folder.join(name(number)))
            .find(|path| !path.exists())
            .expect("some number is free"))
    }

    /// Writes `maps/NAME.json`, and keeps what was there as a `.bak`.
    #[cfg(feature = "client")]
    pub fn save_map(&self, name: &str, json: &[u8]) -> Result<PathBuf, Error> {
        let name = plain_name(name, "save the map")?;
        let (folder, file) = (self.path("maps"), format!("{name}.json"));
        fs::create_dir_all(&folder).map_err(|why| Error::writing(&folder, why))?;
        let path = folder.join(file);
        if let Ok(old) = fs::read(&path) {
            write_whole(&path.with_added_extension("bak"), &old)?;
        }
        write_whole(&path, json).map(|()| path)
    }

    /// The secret by which a host knows this player again, and guests know this host.
    pub fn secret(&self) -> Result<[u8; 32], Error> {
        let path = self.path("identity");
        if path.exists() {
            let damaged = |_| {
                Error::reading(
                    &path,
                    "it is not 32 bytes; restore it, or delete it to get a new identity",
                )
            };
            return read_limited(&path, 1)?.try_into().map_err(damaged);
        }
        let secret = random();
        // Only its owner can read a temporary file. Of two processes at once, the first wins.
        let keep = || {
            fs::create_dir_all(&self.0)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(&secret).and_then(|()| file.as_file().sync_all())?;
            file.persist_noclobber(&path).map_err(|it| it.error)
        };
        let kept = keep().map_err(|why| Error::writing(&path, why));
        if kept.is_err() && path.exists() {
            return self.secret();
        }
        if let Err(error) = kept {
            tracing::warn!(
                "{error}; rejoining will not find the same seat, and guests will not know this host again"
            );
        }
        Ok(secret)
    }
}

/// The present time, as the name of a file.
pub fn timestamp() -> String {
    jiff::Zoned::now().strftime("%Y-%m-%d %H.%M.%S").to_string()
}

/// `name` if it is safe as a file's on every system. `purpose` is for the error.
#[cfg(feature = "client")]
pub fn plain_name<'a>(name: &'a str, purpose: &str) -> Result<&'a str, Error> {
    let name = name.trim();
    let refuse = |why| Err(Error::about(format_args!("cannot {purpose} {name:?}"), why));
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || " -_".contains(c)) {
        return refuse("a name has letters, digits, spaces, - and _");
    }
    match name.to_ascii_lowercase().as_bytes() {
        b"con"
        | b"prn"
        | b"aux"
        | b"nul"
        | [b'c', b'o', b'm', b'0'..=b'9']
        | [b'l', b'p', b't', b'0'..=b'9'] => refuse("Windows keeps that name for a device"),
        _ => Ok(name),
    }
}

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    ring::rand::SecureRandom::fill(&ring::rand::SystemRandom::new(), &mut bytes)
        .expect("the system has random numbers");
    bytes
}

#[cfg(feature = "client")]
#[test]
fn a_name_is_neither_a_path_nor_a_device() {
    let names = [" my fort ", "console", "", "../fort", "c:fort", "Nul", "COM1"];
    let plain: Vec<_> = names.iter().filter_map(|name| plain_name(name, "save").ok()).collect();
    assert_eq!(plain, ["my fort", "console"]);
}
