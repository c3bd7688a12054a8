//! Keeps sprites and sounds in step with the mods of the match that is shown.

use std::hash::{DefaultHasher, Hash, Hasher};
use tickwright_media::{Sounds, Sprites};
use tickwright_mods::Vfs;
use tickwright_runtime::Error;
use tickwright_runtime::mods::ModLibrary;
use tickwright_sim::{Content, Files};

/// Knows which files the loaded assets came from, so that they are loaded again only on a change.
pub struct AssetCache {
    last_checked: SourceVersion,
    sprite_files_hash: u64,
    sound_files_hash: u64,
}

/// While this stays the same, so do the files.
#[derive(Clone, Copy, PartialEq)]
struct SourceVersion {
    library: u64,
    /// The hash of the shown match's game data, if there is such a match.
    content: Option<u64>,
}

/// Each is `None` if its files have not changed.
#[derive(Default)]
pub struct Reloaded {
    pub sprites: Option<Result<Sprites, Error>>,
    pub sounds: Option<Result<Sounds, Error>>,
}

impl AssetCache {
    /// For assets that are loaded from the chosen mods as they are now.
    pub fn new(mods: &ModLibrary) -> Self {
        let files = mods.files();
        Self {
            last_checked: SourceVersion { library: mods.version(), content: None },
            sprite_files_hash: hash_files(&files, Sprites::KINDS),
            sound_files_hash: hash_files(&files, Sounds::KINDS),
        }
    }

    /// Loads what differs for `content`, or with none for the chosen mods. What fails to load is not
    /// tried again until it changes.
    pub fn reload(&mut self, mods: &ModLibrary, content: Option<&Content>) -> Reloaded {
        let mut reloaded = Reloaded::default();
        let version =
            SourceVersion { library: mods.version(), content: content.map(Content::hash) };
        if version == self.last_checked {
            return reloaded;
        }
        self.last_checked = version;
        let files = match content {
            Some(content) => mods.files_with(content.mods()),
            None => mods.files(),
        };

        let sprite_files_hash = hash_files(&files, Sprites::KINDS);
        if sprite_files_hash != self.sprite_files_hash {
            self.sprite_files_hash = sprite_files_hash;
            reloaded.sprites = Some(Sprites::load(&files).map_err(Error::front));
        }
        let sound_files_hash = hash_files(&files, Sounds::KINDS);
        if sound_files_hash != self.sound_files_hash {
            self.sound_files_hash = sound_files_hash;
            reloaded.sounds = Some(Sounds::load(&files).map_err(Error::front));
        }
        reloaded
    }
}

/// A hash of the files with these extensions. The game's own change only when its code is swapped.
fn hash_files(files: &Vfs, extensions: &[&str]) -> u64 {
    let is_wanted = |path: &str| {
        path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
    };
    let mut hasher = DefaultHasher::new();

    let game_files = files.layers()[0];
    for path in game_files.paths() {
        if is_wanted(&path) {
            path.hash(&mut hasher);
            game_files.read(&path).ok().hash(&mut hasher);
        }
    }
    for opened in files.mods() {
        let manifest = opened.manifest();
        for (path, digest) in manifest.files.iter() {
            if is_wanted(path) {
                manifest.name.hash(&mut hasher);
                path.hash(&mut hasher);
                digest.hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}
