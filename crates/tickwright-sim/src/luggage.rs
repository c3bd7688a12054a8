//! What travels with any game's data: its scripts, and which mods it came from.

use crate::{Error, Files, Layer, Payload};
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, collections::BTreeMap};

/// The file that a layer's script starts from.
pub const SCRIPT: &str = "script.lua";

/// What a mod consists of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// Its folder's name.
    pub name: String,
    /// The SHA-256 of its files' paths and bytes.
    pub digest: [u8; 32],
    /// Of all its files, in bytes.
    pub size: u64,
    /// A short hash of each, by path, to say which differ.
    pub files: BTreeMap<String, u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Luggage {
    pub mods: Vec<Manifest>,
    /// The game's own layer and each that has a script; none at all if there is no script.
    scripts: Vec<Carried>,
}

#[derive(Serialize, Deserialize)]
struct Carried {
    name: String,
    files: BTreeMap<String, Payload>,
}

impl Luggage {
    pub fn of(files: &dyn Files) -> Result<Self, Error> {
        let layers = files.layers();
        let mut scripts = Vec::new();
        let mut has_scripts = false;
        for layer in &layers {
            has_scripts |= layer.peek(SCRIPT)?.is_some();
        }
        for (at, layer) in layers.iter().enumerate() {
            if !has_scripts || (at > 0 && layer.peek(SCRIPT)?.is_none()) {
                continue;
            }
            // The game's data files are of no use to a script.
            let is_needed = |path: &String| {
                path.ends_with(".lua") && (at > 0 || path == SCRIPT || path.starts_with("scripts/"))
            };
            let read = |path: String| {
                Ok((path.clone(), layer.peek(&path)?.unwrap_or_default().into_owned().into()))
            };
            let files = layer
                .paths()
                .into_iter()
                .filter(is_needed)
                .map(read)
                .collect::<Result<_, Error>>()?;
            scripts.push(Carried { name: layer.name().into(), files });
        }
        Ok(Self {
            mods: layers.iter().filter_map(|layer| layer.manifest()).cloned().collect(),
            scripts,
        })
    }
}

impl Files for Luggage {
    fn layers(&self) -> Vec<&dyn Layer> {
        self.scripts.iter().map(|layer| layer as &dyn Layer).collect()
    }
}

impl Layer for Carried {
    fn name(&self) -> &str {
        &self.name
    }

    fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.files.get(path).map(|bytes| bytes.to_vec().into()))
    }
}
