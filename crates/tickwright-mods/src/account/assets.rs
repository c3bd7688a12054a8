//! Files that the game knows by a name and not by their path: pictures, sounds and blueprints.

use super::paths::file_name;
use crate::package::listing::Kind;
use crate::vfs::normalise;
use std::collections::BTreeSet;

pub const PICTURES: &str = "assets/textures";
pub const SOUNDS: &str = "assets/sounds";
pub const BLUEPRINTS: &str = "blueprints";
/// What games put names together with, as in `icon_cannon` and `music/hive`.
const JOINTS: [char; 3] = ['_', '/', '-'];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Asset {
    pub kind: Kind,
    pub name: String,
    /// Its place in an animation.
    pub frame: Option<u32>,
}

impl Asset {
    /// What the file at `path` in the layer `owner` is to the game, if it goes by a name.
    pub fn at(owner: &str, path: &str) -> Option<Self> {
        let kind = Kind::of(path)?;
        let (stem, extension) = path.rsplit_once('.')?;
        let within = |folder: &str| stem.strip_prefix(folder)?.strip_prefix('/');
        let name = match kind {
            Kind::Picture => within(PICTURES),
            Kind::Sound => within(SOUNDS),
            Kind::Data if extension == "json" => Some(file_name(within(BLUEPRINTS)?)),
            _ => return None,
        };
        let name = name.map_or_else(|| normalise(&format!("mods/{owner}/{stem}")), String::from);
        if kind == Kind::Picture
            && let Some((name, number)) = name.rsplit_once('.')
            && let Ok(frame) = number.parse()
        {
            return Some(Self { kind, name: name.into(), frame: Some(frame) });
        }
        Some(Self { kind, name, frame: None })
    }

    pub fn with_frame(&self, frame: Option<u32>) -> Self {
        Self { frame, ..self.clone() }
    }
}

/// The names that a match may ask for.
#[derive(Default)]
pub struct Names {
    mentioned: BTreeSet<String>,
    /// How the game's own names begin and end, each with its joint: `icon_`, `_team`, `/far`.
    affixes: BTreeSet<String>,
}

impl Names {
    /// Takes in the name of one of the game's own assets.
    pub fn learn(&mut self, name: &str) {
        for (at, _) in name.match_indices(JOINTS) {
            self.affixes.extend([name[..=at].into(), name[at..].into()]);
        }
    }

    /// Takes in a string from the data or a script, which may be a name or a path.
    pub fn mention(&mut self, text: &str) {
        let path = normalise(text);
        let name = match path.rsplit_once('.') {
            Some((stem, _)) if Kind::of(&path).is_some() => stem,
            _ => &path,
        };
        let within = [PICTURES, SOUNDS].map(|folder| name.split_once(&format!("{folder}/")));
        self.mentioned.extend(within.into_iter().flatten().map(|(_, name)| name.into()));
        self.mentioned.extend([name.into(), file_name(name).into()]);
    }

    /// Whether `name` is mentioned, or is put together from what is in a way that the game has.
    pub fn has(&self, name: &str) -> bool {
        let is_joined = |(at, _): (usize, &str)| {
            let has_head = self.mentioned.contains(&name[..at]);
            let has_tail = self.mentioned.contains(&name[at + 1..]);
            (has_head && (has_tail || self.affixes.contains(&name[at..])))
                || (has_tail && self.affixes.contains(&name[..=at]))
        };
        self.mentioned.contains(name) || name.match_indices(JOINTS).any(is_joined)
    }
}
