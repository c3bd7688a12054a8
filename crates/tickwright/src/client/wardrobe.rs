//! Keeps pictures and sounds in step with the mods of the match that is shown.

use crate::Error;
use crate::mods::Shelf;
use std::hash::{DefaultHasher, Hash, Hasher};
use tickwright_media::{Sounds, Sprites};
use tickwright_mods::Vfs;
use tickwright_sim::{Content, Files};

pub struct Wardrobe {
    /// The shelf's version and the game data's hash when they were last looked at.
    seen: (u64, Option<u64>),
    pictures: u64,
    sounds: u64,
}

/// A hash of the files of these kinds. The game's own change only when its code is swapped.
fn listing(files: &Vfs, kinds: &[&str]) -> u64 {
    let is_wanted =
        |path: &str| path.rsplit_once('.').is_some_and(|(_, kind)| kinds.contains(&kind));
    let mut hasher = DefaultHasher::new();
    let game = files.layers()[0];
    game.paths()
        .iter()
        .filter(|path| is_wanted(path))
        .for_each(|path| (path, game.read(path).ok()).hash(&mut hasher));
    for it in files.mods().iter().map(|it| it.manifest()) {
        it.files
            .iter()
            .filter(|(path, _)| is_wanted(path))
            .for_each(|file| (&it.name, file).hash(&mut hasher));
    }
    hasher.finish()
}

impl Wardrobe {
    /// For what has just been loaded from the chosen mods.
    pub fn new(shelf: &Shelf) -> Self {
        let files = shelf.files();
        Self {
            seen: (shelf.version(), None),
            pictures: listing(&files, Sprites::KINDS),
            sounds: listing(&files, Sounds::KINDS),
        }
    }

    /// Loads what differs for `content`, or with none for the chosen mods. What fails to load is not
    /// tried again until it changes.
    pub fn follow(
        &mut self,
        shelf: &Shelf,
        content: Option<&Content>,
    ) -> (Loaded<Sprites>, Loaded<Sounds>) {
        let now = (shelf.version(), content.map(Content::hash));
        if std::mem::replace(&mut self.seen, now) == now {
            return (None, None);
        }
        let files =
            content.map_or_else(|| shelf.files(), |content| shelf.files_with(content.mods()));
        let differs =
            |old: &mut u64, kinds: &[&str]| std::mem::replace(old, listing(&files, kinds)) != *old;
        (
            differs(&mut self.pictures, Sprites::KINDS).then(|| Ok(Sprites::load(&files)?)),
            differs(&mut self.sounds, Sounds::KINDS).then(|| Ok(Sounds::load(&files)?)),
        )
    }
}

/// `None` if nothing has changed.
pub type Loaded<T> = Option<Result<T, Error>>;
