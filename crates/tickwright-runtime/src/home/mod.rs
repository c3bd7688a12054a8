//! The folder where a player's files live.

mod names;
mod reading;

use crate::error::Error;
pub use names::{plain_name, timestamp};
pub use reading::read_limited;
use ring::rand::{SecureRandom, SystemRandom};
use std::path::PathBuf;
use tickwright_files::{self as files, Kind, Update};

const SECRET_BYTES: usize = 32;

/// What no output may replace. A folder stands for the files in it.
const PROTECTED: [(&str, Kind); 15] = [
    ("settings.json", Kind::Settings),
    ("gamecontrollerdb.txt", Kind::Input),
    ("identity", Kind::Identity),
    ("profiles", Kind::Profile),
    ("known_hosts", Kind::KnownHosts),
    ("bans.txt", Kind::Bans),
    ("scores.sqlite", Kind::Scoreboard),
    ("scores.sqlite-journal", Kind::Scoreboard),
    ("scores.sqlite-wal", Kind::Scoreboard),
    ("scores.sqlite-shm", Kind::Scoreboard),
    ("scores.sqlite-queue", Kind::Scoreboard),
    ("rooms", Kind::Room),
    ("maps", Kind::Map),
    ("mods", Kind::Mod),
    ("downloads", Kind::Mod),
];

/// A game's home folder. It is made when first written to.
#[derive(Clone)]
pub struct Home {
    folder: PathBuf,
}

impl Home {
    /// `chosen`, or else the platform's folder for the game.
    pub fn new(chosen: Option<PathBuf>, game: &str) -> Self {
        Self { folder: chosen.unwrap_or_else(|| platform_folder(game)) }
    }

    /// The file or folder of this name within it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The database of finished matches.
    pub fn scoreboard(&self) -> PathBuf {
        self.path("scores.sqlite")
    }

    /// Keeps outputs off its files, and clears away the temporary files of killed processes.
    pub(crate) fn protect(&self) {
        for (name, kind) in PROTECTED {
            files::protect(&self.path(name), kind);
        }
        for folder in ["", "saves", "profiles", "rooms", "maps", "downloads"] {
            files::remove_stale_temp_files(&self.path(folder));
        }
    }

    /// Writes `maps/NAME.json`. What was there becomes `NAME.json.bak`, and what was there before
    /// that is kept under a numbered name.
    pub fn save_map(&self, name: &str, json: &[u8]) -> Result<PathBuf, Error> {
        let file_name = format!("{}.json", plain_name(name, "save the map")?);
        let folder = self.path("maps");
        let path = folder.join(&file_name);
        let map = Update::begin(&path, Kind::Map)?;
        if let Some(old) = map.old()
            && old != json
        {
            let backup = Update::begin(&path.with_added_extension("bak"), Kind::Map)?;
            if let Some(older) = backup.old() {
                files::create_new(&folder, &file_name, "bak", older)?;
            }
            backup.commit(old)?;
        }
        map.commit(json)?;
        // A player has no other way to get at it there.
        #[cfg(target_family = "wasm")]
        files::download(&path);
        Ok(path)
    }

    /// In a browser each tab that is open is a player of its own.
    fn identity(&self) -> PathBuf {
        #[cfg(target_family = "wasm")]
        if files::tab_number() > 1 {
            return self.path(&format!("identity-{}", files::tab_number()));
        }
        self.path("identity")
    }

    /// Whether [`secret`](Self::secret) is there, or could be written.
    pub(crate) fn can_have_secret(&self) -> bool {
        files::exists(&self.identity()) || files::check_folder(&self.path("")).is_ok()
    }

    /// The secret by which a host knows this player again, and guests know this host.
    pub fn secret(&self) -> Result<[u8; SECRET_BYTES], Error> {
        let path = self.identity();
        if !files::exists(&path) {
            files::create_secret(&path, &random_bytes::<SECRET_BYTES>())?;
        }
        let damage = match <[u8; SECRET_BYTES]>::try_from(read_limited(&path, 1)?) {
            Ok(secret) if secret == [0; SECRET_BYTES] => "it is all zeros",
            Ok(secret) => return Ok(secret),
            Err(_) => "it is not 32 bytes",
        };
        let remedy = "restore it, or delete it to get a new identity";
        Err(Error::reading(&path, format_args!("{damage}; {remedy}")))
    }
}

#[cfg(not(target_family = "wasm"))]
fn platform_folder(game: &str) -> PathBuf {
    match directories::ProjectDirs::from("", "", game) {
        Some(platform) => platform.data_dir().to_owned(),
        None => format!(".{game}").into(),
    }
}

/// The browser's storage for a game holds nothing else.
#[cfg(target_family = "wasm")]
fn platform_folder(_: &str) -> PathBuf {
    PathBuf::new()
}

/// A seed from the system's random numbers.
pub fn random_seed() -> u64 {
    u64::from_le_bytes(random_bytes())
}

fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the system has random numbers");
    bytes
}

#[test]
fn every_version_of_a_map_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::new(Some(folder.path().into()), "game");
    for version in ["eight forts", "two forts", "two forts", "three forts", "four forts"] {
        home.save_map("siege", version.as_bytes()).unwrap();
    }

    let read = |name| std::fs::read_to_string(home.path("maps").join(name)).unwrap();
    assert_eq!(read("siege.json (2).bak"), "eight forts");
    assert_eq!(read("siege.json (3).bak"), "two forts");
    assert_eq!(read("siege.json.bak"), "three forts");
    assert_eq!(read("siege.json"), "four forts");
}
