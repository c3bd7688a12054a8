//! The debug overlay's edits to the game data, as a mod.

use crate::Error;
use std::collections::BTreeMap;
use std::sync::Arc;
use tickwright_mods::Mod;
use tickwright_sim::Tuning;

fn files(tuning: &Tuning) -> BTreeMap<String, Vec<u8>> {
    let edits = tuning.iter().map(|(path, text)| (path.to_lowercase(), text.clone().into()));
    // After every other mod, so that it has the last word.
    [("mod.lua".into(), b"Priority = 1000\n".into())].into_iter().chain(edits).collect()
}

pub fn as_mod(tuning: &Tuning) -> Result<Arc<Mod>, Error> {
    Ok(Arc::new(Mod::of("(tuning)", files(tuning))?))
}

/// Installs it as a mod that is not there yet, and returns its folder.
#[cfg(feature = "client")]
pub fn export(
    home: &crate::home::Home,
    name: &str,
    tuning: &Tuning,
) -> Result<std::path::PathBuf, Error> {
    let name = crate::home::plain_name(name, "export the mod")?;
    let folder = home.path(super::shelf::INSTALLED).join(name);
    if folder.exists() {
        return Err(Error::writing(&folder, "there is a mod of that name already"));
    }
    super::authoring::write_files(&folder, files(tuning))?;
    Ok(folder)
}
