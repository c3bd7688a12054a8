//! The debug overlay's edits to the game data, as a mod.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use tickwright_mods::Mod;
use tickwright_runtime::Error;
use tickwright_runtime::home::Home;
use tickwright_sim::Tuning;

fn mod_files(tuning: &Tuning) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    // It loads after every other mod, so that it has the last word.
    files.insert("mod.lua".into(), b"Priority = 1000\n".into());
    for (path, text) in tuning {
        files.insert(path.to_lowercase(), text.clone().into());
    }
    files
}

pub(super) fn as_mod(tuning: &Tuning) -> Result<Arc<Mod>, Error> {
    Ok(Arc::new(Mod::from_files("(tuning)", mod_files(tuning))?))
}

/// Installs the edits as a mod that is not there yet, and returns its folder.
pub fn export(home: &Home, name: &str, tuning: &Tuning) -> Result<PathBuf, Error> {
    tickwright_runtime::mods::install(home, name, mod_files(tuning))
}
