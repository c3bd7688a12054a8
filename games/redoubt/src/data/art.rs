//! Which image each name in the definitions stands for.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use tickwright::data::{Files, Layer};

const TEXTURE_FOLDER: &str = "assets/textures/";
const IMAGE_EXTENSIONS: [&str; 6] = ["svg", "png", "jpg", "jpeg", "tga", "dds"];

/// Which of the images that are drawn over a device's sprite exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlays {
    /// One that is tinted with its team's colour.
    pub team: bool,
    /// One that fades in as it is damaged.
    pub damage: bool,
}

impl Overlays {
    /// An overlay's name is its sprite's with one of these after it.
    pub const TEAM_SUFFIX: &str = "_team";
    pub const DAMAGE_SUFFIX: &str = "_damage";
}

/// What drawing needs to know of an [`ImageCatalog`]. It is stored with the data.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Art {
    /// The image for each name that is not itself an image's.
    aliases: BTreeMap<String, String>,
    /// The names of the overlays that devices lack.
    #[serde(rename = "missing_coats")]
    missing_overlays: BTreeSet<String>,
}

impl Art {
    /// Replaces `name` with that of the image that it stands for.
    pub fn resolve(&self, name: &mut String) {
        if let Some(image) = self.aliases.get(name) {
            name.clone_from(image);
        }
    }

    pub fn overlays(&self, image: &str) -> Overlays {
        let exists = |suffix: &str| !self.missing_overlays.contains(&format!("{image}{suffix}"));
        Overlays { team: exists(Overlays::TEAM_SUFFIX), damage: exists(Overlays::DAMAGE_SUFFIX) }
    }
}

/// The images of the game and its mods, and the names that `Sprites` lists give them.
pub struct ImageCatalog<'a> {
    images: BTreeMap<String, ImageFile<'a>>,
    /// The image of each entry of a `Sprites` list.
    sprites: BTreeMap<String, String>,
}

#[derive(Clone)]
struct ImageFile<'a> {
    layer: &'a dyn Layer,
    path: String,
}

impl<'a> ImageCatalog<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        let mut images = BTreeMap::new();
        for layer in files.layers() {
            for path in layer.paths() {
                if strip_image_extension(&path).is_none() {
                    continue;
                }
                let name = image_name(&format!("mods/{}/{path}", layer.name()));
                let file = ImageFile { layer, path };
                // An animation goes by the name of its first image, less the number.
                if let Some(animation) = name.strip_suffix(".0") {
                    images.insert(animation.into(), file.clone());
                }
                images.insert(name, file);
            }
        }
        Self { images, sprites: BTreeMap::new() }
    }

    /// Every name that an entry can give as an image.
    pub fn names(&self) -> Vec<&str> {
        self.images.keys().chain(self.sprites.keys()).map(String::as_str).collect()
    }

    /// Adds the entries of a `Sprites` list. Each is shown as its first texture.
    pub fn add_sprites(&mut self, list: &Value) {
        let Value::Array(sprites) = list else { return };
        for sprite in sprites {
            if let Some(name) = sprite["Name"].as_str()
                && let Some(path) = first_texture(sprite)
            {
                self.sprites.insert(name.into(), image_name(path));
            }
        }
    }

    /// Records in `art` the image that `name` stands for, or `fallback` if there is none. Returns
    /// whether there is one.
    pub fn record_alias(&self, art: &mut Art, name: &str, fallback: &str) -> bool {
        let found = self.find(name);
        if let Some(image) = &found {
            self.mark_as_used(image);
        }

        let image = found.as_deref().unwrap_or(fallback);
        if image != name {
            art.aliases.insert(name.into(), image.into());
        }
        found.is_some()
    }

    /// Records in `art` which overlays the sprite called `name` lacks.
    pub fn record_missing_overlays(&self, art: &mut Art, name: &str) {
        let mut image = name.to_string();
        art.resolve(&mut image);
        for suffix in [Overlays::TEAM_SUFFIX, Overlays::DAMAGE_SUFFIX] {
            let overlay = format!("{image}{suffix}");
            if !self.images.contains_key(&overlay) {
                art.missing_overlays.insert(overlay);
            }
        }
    }

    /// The image that `name` stands for, as the name of a sprite or else as a path.
    fn find(&self, name: &str) -> Option<String> {
        if let Some(image) = self.sprites.get(name)
            && self.images.contains_key(image)
        {
            return Some(image.clone());
        }
        let image = image_name(name);
        self.images.contains_key(&image).then_some(image)
    }

    /// Reads an image from outside the texture folder only so that its mod counts it as used:
    /// Lua may have put its path together from parts.
    fn mark_as_used(&self, image: &str) {
        let file = &self.images[image];
        if !file.path.starts_with(TEXTURE_FOLDER) {
            let _ = file.layer.read(&file.path);
        }
    }
}

/// `None` if `path` is not an image's.
fn strip_image_extension(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    IMAGE_EXTENSIONS.contains(&extension).then_some(stem)
}

/// The renderer's name for the file at `path`, which may start with a mod's root.
fn image_name(path: &str) -> String {
    let path = path.replace('\\', "/").replace("//", "/").to_lowercase();
    let stem = strip_image_extension(&path).unwrap_or(&path);
    match stem.split_once(TEXTURE_FOLDER) {
        Some((_, name)) => name.into(),
        None => stem.into(),
    }
}

/// The first `texture` field at any depth of `value`.
fn first_texture(value: &Value) -> Option<&str> {
    match value {
        Value::Object(fields) => match fields.get("texture") {
            Some(Value::String(path)) => Some(path),
            _ => fields.values().find_map(first_texture),
        },
        Value::Array(items) => items.iter().find_map(first_texture),
        _ => None,
    }
}
