//! Which picture each name in the definitions means.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use tickwright::data::Files;

const FOLDER: &str = "assets/textures/";
const KINDS: [&str; 4] = ["svg", "png", "tga", "dds"];

/// The pictures that there are, and those that `Sprites` lists give names to.
pub struct Gallery {
    pictures: BTreeSet<String>,
    named: BTreeMap<String, String>,
}

/// What the view needs to know of that.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Art {
    /// The picture for each name that is not one itself.
    aliases: BTreeMap<String, String>,
    /// Pictures that would lie over a device, and that it does not have.
    missing_coats: BTreeSet<String>,
}

impl Art {
    pub fn resolve(&self, name: &mut String) {
        if let Some(picture) = self.aliases.get(name) {
            name.clone_from(picture);
        }
    }

    /// Whether a device's picture has one for its team's colour, and one for its damage.
    pub fn coats(&self, picture: &str) -> [bool; 2] {
        ["team", "damage"].map(|coat| !self.missing_coats.contains(&format!("{picture}_{coat}")))
    }
}

/// As the renderer names the file at `path`, which may start with a mod's root.
fn picture_name(path: &str) -> String {
    let path = path.replace('\\', "/").replace("//", "/").to_lowercase();
    let stem = path
        .rsplit_once('.')
        .filter(|(_, kind)| KINDS.contains(kind))
        .map_or(&*path, |(stem, _)| stem);
    stem.split_once(FOLDER).map_or(stem, |(_, name)| name).into()
}

fn first_texture(within: &Value) -> Option<&str> {
    match within {
        Value::Object(fields) => fields
            .get("texture")
            .and_then(Value::as_str)
            .or_else(|| fields.values().find_map(first_texture)),
        Value::Array(items) => items.iter().find_map(first_texture),
        _ => None,
    }
}

impl Gallery {
    pub fn of(files: &dyn Files) -> Self {
        let mut pictures = BTreeSet::new();
        for layer in files.layers() {
            for path in
                layer.paths().iter().filter(|path| KINDS.iter().any(|kind| path.ends_with(kind)))
            {
                let name = picture_name(&format!("mods/{}/{path}", layer.name()));
                pictures.extend(
                    name.strip_suffix(".0").map(String::from).into_iter().chain([name.clone()]),
                );
            }
        }
        Self { pictures, named: BTreeMap::new() }
    }

    /// Takes in a `Sprites` list. A sprite is shown as its first texture.
    pub fn learn(&mut self, sprites: &Value) {
        for sprite in sprites.as_array().into_iter().flatten() {
            self.named.extend(
                sprite["Name"]
                    .as_str()
                    .zip(first_texture(sprite))
                    .map(|(name, path)| (name.into(), picture_name(path))),
            );
        }
    }

    /// Notes in `art` what `name` means, or else `stand_in`. Returns whether there is such a picture.
    pub fn note(&self, art: &mut Art, name: &str, stand_in: &str) -> bool {
        let found = self
            .named
            .get(name)
            .cloned()
            .into_iter()
            .chain([picture_name(name)])
            .find(|it| self.pictures.contains(it));
        let picture = found.as_deref().unwrap_or(stand_in);
        art.aliases.extend((picture != name).then(|| (name.into(), picture.into())));
        found.is_some()
    }

    pub fn note_coats(&self, art: &mut Art, name: &str) {
        let mut picture = name.to_string();
        art.resolve(&mut picture);
        art.missing_coats.extend(
            ["team", "damage"]
                .map(|coat| format!("{picture}_{coat}"))
                .into_iter()
                .filter(|it| !self.pictures.contains(it)),
        );
    }
}
