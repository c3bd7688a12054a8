//! Files that the game knows by a name and not by their path: images, sounds and blueprints.

use crate::package::listing::FileKind;
use crate::vfs::{file_name, normalise};
use std::collections::BTreeSet;

pub const IMAGES_FOLDER: &str = "assets/textures";
pub const SOUNDS_FOLDER: &str = "assets/sounds";
pub const BLUEPRINTS_FOLDER: &str = "blueprints";
/// What games put names together with, as in `icon_cannon` and `music/hive`.
const SEPARATORS: [char; 3] = ['_', '/', '-'];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Asset {
    pub kind: FileKind,
    pub name: String,
    /// Its place in an animation.
    pub frame: Option<u32>,
}

impl Asset {
    /// What the file at `path` in the mod `mod_name` is to the game, if it goes by a name.
    pub fn at(mod_name: &str, path: &str) -> Option<Self> {
        let kind = FileKind::of(path)?;
        let (stem, extension) = path.rsplit_once('.')?;
        let within = |folder: &str| stem.strip_prefix(folder)?.strip_prefix('/');
        let short_name = match kind {
            FileKind::Image => within(IMAGES_FOLDER),
            FileKind::Sound => within(SOUNDS_FOLDER),
            FileKind::Data if extension == "json" => Some(file_name(within(BLUEPRINTS_FOLDER)?)),
            _ => return None,
        };
        let name = match short_name {
            Some(name) => name.to_string(),
            None => normalise(&format!("mods/{mod_name}/{stem}")),
        };

        if kind == FileKind::Image
            && let Some((animation, number)) = name.rsplit_once('.')
            && let Ok(frame) = number.parse()
        {
            return Some(Self { kind, name: animation.into(), frame: Some(frame) });
        }
        Some(Self { kind, name, frame: None })
    }

    pub fn with_frame(&self, frame: u32) -> Self {
        Self { frame: Some(frame), ..self.clone() }
    }

    pub fn without_frame(&self) -> Self {
        Self { frame: None, ..self.clone() }
    }
}

/// The names of the assets that a match may ask for.
#[derive(Default)]
pub struct AssetNames {
    referenced: BTreeSet<String>,
    /// How the game's own names begin and end, each with its separator: `icon_`, `_team`, `/far`.
    affixes: BTreeSet<String>,
}

impl AssetNames {
    /// Notes how the name of one of the game's own assets begins and ends.
    pub fn add_affixes_of(&mut self, name: &str) {
        for (separator, _) in name.match_indices(SEPARATORS) {
            self.affixes.insert(name[..=separator].into());
            self.affixes.insert(name[separator..].into());
        }
    }

    /// Notes a string from the data or a script, which may be a name or a path.
    pub fn add_reference(&mut self, text: &str) {
        let path = normalise(text);
        let name = match path.rsplit_once('.') {
            Some((stem, _)) if FileKind::of(&path).is_some() => stem,
            _ => &path,
        };
        for folder in [IMAGES_FOLDER, SOUNDS_FOLDER] {
            if let Some((_, within)) = name.split_once(&format!("{folder}/")) {
                self.referenced.insert(within.into());
            }
        }
        self.referenced.insert(name.into());
        self.referenced.insert(file_name(name).into());
    }

    /// Whether `name` is referred to, or is put together from such a name as the game's own are.
    pub fn contains(&self, name: &str) -> bool {
        let mut separators = name.match_indices(SEPARATORS);
        self.referenced.contains(name)
            || separators.any(|(separator, _)| self.is_compound(name, separator))
    }

    /// Whether one side of the `separator` is referred to, and the other is too or is an affix.
    fn is_compound(&self, name: &str, separator: usize) -> bool {
        let has_head = self.referenced.contains(&name[..separator]);
        let has_tail = self.referenced.contains(&name[separator + 1..]);
        match (has_head, has_tail) {
            (true, true) => true,
            (true, false) => self.affixes.contains(&name[separator..]),
            (false, true) => self.affixes.contains(&name[..=separator]),
            (false, false) => false,
        }
    }
}
