use crate::{Error, Files, Layer, Manifest, Payload};
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, collections::BTreeMap};

/// The file that a layer's script starts from.
pub const SCRIPT: &str = "script.lua";

/// What is stored and sent with any game's data: its scripts, and which mods it came from.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Attachments {
    pub mods: Vec<Manifest>,
    /// The game's own layer and each that has a script; none at all if there is no script.
    scripts: Vec<ScriptLayer>,
}

/// The Lua files of one layer.
#[derive(Serialize, Deserialize)]
struct ScriptLayer {
    name: String,
    files: BTreeMap<String, Payload>,
}

impl Attachments {
    pub fn collect(files: &dyn Files) -> Result<Self, Error> {
        let layers = files.layers();
        let scripts = script_layers(&layers)?;
        let mods = layers.iter().filter_map(|layer| layer.manifest()).cloned().collect();
        Ok(Self { mods, scripts })
    }
}

fn script_layers(layers: &[&dyn Layer]) -> Result<Vec<ScriptLayer>, Error> {
    let Some((&game, mods)) = layers.split_first() else { return Ok(Vec::new()) };

    let game_has_script = game.peek(SCRIPT)?.is_some();
    let mut scripted_mods = Vec::new();
    for &layer in mods {
        if layer.peek(SCRIPT)?.is_some() {
            scripted_mods.push(layer);
        }
    }
    if !game_has_script && scripted_mods.is_empty() {
        return Ok(Vec::new());
    }

    // The game's other Lua files are data, which is of no use to a script.
    let is_game_script = |path: &str| path == SCRIPT || path.starts_with("scripts/");
    let mut scripts = vec![ScriptLayer::copy(game, is_game_script)?];
    for layer in scripted_mods {
        scripts.push(ScriptLayer::copy(layer, |_| true)?);
    }
    Ok(scripts)
}

impl ScriptLayer {
    /// Copies those of a layer's Lua files whose paths are needed.
    fn copy(layer: &dyn Layer, is_needed: fn(&str) -> bool) -> Result<Self, Error> {
        let mut files = BTreeMap::new();
        for path in layer.paths() {
            if path.ends_with(".lua") && is_needed(&path) {
                let bytes = layer.peek(&path)?.unwrap_or_default();
                files.insert(path, Payload::from(bytes.into_owned()));
            }
        }
        Ok(Self { name: layer.name().into(), files })
    }
}

impl Files for Attachments {
    fn layers(&self) -> Vec<&dyn Layer> {
        self.scripts.iter().map(|layer| layer as &dyn Layer).collect()
    }
}

impl Layer for ScriptLayer {
    fn name(&self) -> &str {
        &self.name
    }

    fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.files.get(path).map(|bytes| Cow::Owned(bytes.to_vec())))
    }
}
