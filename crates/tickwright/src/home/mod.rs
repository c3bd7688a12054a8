//! The folder where a player's files live.

mod files;

use crate::Error;
pub use files::read_limited;
use std::path::PathBuf;
use tickwright_files::{self as write, Kind};

/// What no output may replace. A folder stands for the files in it.
const NEEDED: [(&str, Kind); 14] = [
    ("settings.json", Kind::Settings),
    ("gamecontrollerdb.txt", Kind::Input),
    ("identity", Kind::Identity),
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

    /// Keeps outputs off its files, and clears away the drafts of processes that were killed.
    pub fn protect(&self) {
        for (name, kind) in NEEDED {
            write::protect(&self.path(name), kind);
        }
        for folder in ["", "saves", "rooms", "maps", "downloads"] {
            write::sweep(&self.path(folder));
        }
    }

    /// Writes `maps/NAME.json`. What was there becomes `NAME.json.bak`, and what was there before
    /// that is kept under a numbered name.
    #[cfg(feature = "client")]
    pub fn save_map(&self, name: &str, json: &[u8]) -> Result<PathBuf, Error> {
        let file = format!("{}.json", plain_name(name, "save the map")?);
        let folder = self.path("maps");
        let path = folder.join(&file);
        let map = write::Update::begin(&path, Kind::Map)?;
        if let Some(old) = map.old()
            && old != json
        {
            let backup = write::Update::begin(&path.with_added_extension("bak"), Kind::Map)?;
            if let Some(older) = backup.old() {
                write::create_new(&folder, &file, "bak", older)?;
            }
            backup.commit(old)?;
        }
        map.commit(json)?;
        Ok(path)
    }

    /// Whether [`secret`](Self::secret) is there, or could be written.
    pub fn can_have_secret(&self) -> bool {
        self.path("identity").exists() || write::check_folder(&self.path("")).is_ok()
    }

    /// The secret by which a host knows this player again, and guests know this host.
    pub fn secret(&self) -> Result<[u8; 32], Error> {
        let path = self.path("identity");
        if !path.exists() {
            write::create_secret(&path, &random::<32>())?;
        }
        let damaged = |how| {
            let cure = "restore it, or delete it to get a new identity";
            Error::reading(&path, format_args!("{how}; {cure}"))
        };
        match <[u8; 32]>::try_from(read_limited(&path, 1)?) {
            Ok(secret) if secret == [0; 32] => Err(damaged("it is all zeros")),
            Ok(secret) => Ok(secret),
            Err(_) => Err(damaged("it is not 32 bytes")),
        }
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
    let is_plain = |letter: char| {
        letter.is_alphanumeric()
            || " -_".contains(letter)
            || unicode_normalization::char::is_combining_mark(letter)
    };
    if !name.chars().any(|letter| letter.is_alphanumeric() || "-_".contains(letter))
        || !name.chars().all(is_plain)
    {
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
    let names = [
        " my fort ",
        "console",
        "हिन्दी",
        "e\u{301}",
        "",
        "\u{301}",
        "../fort",
        "c:fort",
        "Nul",
        "COM1",
    ];
    let plain: Vec<_> = names.iter().filter_map(|name| plain_name(name, "save").ok()).collect();
    assert_eq!(plain, ["my fort", "console", "हिन्दी", "e\u{301}"]);
}

#[cfg(feature = "client")]
#[test]
fn every_version_of_a_map_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::new(Some(folder.path().into()), "game");
    for version in ["eight forts", "two forts", "two forts", "three forts", "four forts"] {
        home.save_map("siege", version.as_bytes()).unwrap();
    }
    let kept = ["siege.json (2).bak", "siege.json (3).bak", "siege.json.bak", "siege.json"]
        .map(|name| std::fs::read_to_string(home.path("maps").join(name)).unwrap());
    assert_eq!(kept, ["eight forts", "two forts", "three forts", "four forts"]);
}
