//! The folder where a player's files live, and careful ways to read and write files.

use crate::Error;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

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
        let now = jiff::Zoned::now().strftime("%Y-%m-%d %H.%M.%S").to_string();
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

/// `name` if it is safe as a file's. `purpose` is for the error.
#[cfg(feature = "client")]
pub fn plain_name<'a>(name: &'a str, purpose: &str) -> Result<&'a str, Error> {
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || " -_".contains(c)) {
        let why = "a name has letters, digits, spaces, - and _";
        return Err(Error::about(format_args!("cannot {purpose} {name:?}"), why));
    }
    Ok(name)
}

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    ring::rand::SecureRandom::fill(&ring::rand::SystemRandom::new(), &mut bytes)
        .expect("the system has random numbers");
    bytes
}

/// Reads a file of at most `limit_mib` MiB.
pub fn read_limited(path: &Path, limit_mib: u64) -> Result<Vec<u8>, Error> {
    let (limit, mut bytes) = (limit_mib << 20, Vec::new());
    let file = File::open(path).map_err(|why| Error::reading(path, why))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(|why| Error::reading(path, why))?
            as u64
            > limit
    {
        return Err(Error::reading(path, format_args!("it is larger than {limit_mib} MiB")));
    }
    Ok(bytes)
}

/// Replaces a file by rename, so that a crash or a full disk leaves the old one.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    // A link is followed, and something like /dev/null is written to, not replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let write = || -> io::Result<()> {
        if target.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(&target, bytes);
        }
        let draft = target.with_added_extension(format!("{}.part", std::process::id()));
        let written = File::create(&draft)
            .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
        written
            .and_then(|()| fs::rename(&draft, &target))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
    };
    write().map_err(|why| Error::writing(path, why))
}

/// Fails now, and not after a long match, if `path` plainly cannot be written.
pub fn expect_writable(path: &Path) -> Result<(), Error> {
    match path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        _ if path.is_dir() => Err(Error::writing(path, "it is a folder")),
        Some(folder) if !folder.is_dir() => {
            Err(Error::writing(path, format_args!("there is no folder {}", folder.display())))
        }
        _ => Ok(()),
    }
}

/// Whether two paths lead to one ordinary file, which need not exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let real = |path: &Path| {
        path.canonicalize().ok().or_else(|| {
            Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?))
        })
    };
    real(first).is_some_and(|path| {
        Some(&path) == real(second).as_ref() && (path.is_file() || !path.exists())
    })
}
