//! Which picture each name in the definitions means.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use tickwright::data::{Files, Layer};

const FOLDER: &str = "assets/textures/";
const KINDS: [&str; 6] = ["svg", "png", "jpg", "jpeg", "tga", "dds"];

/// The pictures that there are, and those that `Sprites` lists give names to.
pub struct Gallery<'a> {
    /// Each with the file that it comes from.
    pictures: BTreeMap<String, (&'a dyn Layer, String)>,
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

impl<'a> Gallery<'a> {
    pub fn of(files: &'a dyn Files) -> Self {
        let mut pictures = BTreeMap::new();
        for layer in files.layers() {
            for path in layer.paths() {
                if !path.rsplit_once('.').is_some_and(|(_, kind)| KINDS.contains(&kind)) {
                    continue;
                }
                let name = picture_name(&format!("mods/{}/{path}", layer.name()));
                if let Some(animation) = name.strip_suffix(".0") {
                    pictures.insert(animation.into(), (layer, path.clone()));
                }
                pictures.insert(name, (layer, path));
            }
        }
        Self { pictures, named: BTreeMap::new() }
    }

    /// Every name that an entry can give as a picture.
    pub fn names(&self) -> Vec<&str> {
        self.pictures.keys().chain(self.named.keys()).map(String::as_str).collect()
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
            .find(|it| self.pictures.contains_key(it));
        if let Some((layer, path)) = found.as_ref().map(|it| &self.pictures[it])
            && !path.starts_with(FOLDER)
        {
            // Only so that the mod's account has it as used: Lua may have put its path together.
            let _ = layer.read(path);
        }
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
                .filter(|it| !self.pictures.contains_key(it)),
        );
    }
}
