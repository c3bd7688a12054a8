//! The maps of the game and its mods, for a host that goes on to another level or match.

use super::ModLibrary;
use crate::error::Error;
use crate::home;
use tickwright_files::{self as files, Kind};
use tickwright_mods::Vfs;
use tickwright_net::{MapLibrary, list_maps};
use tickwright_sim::{Content, Manifest, MapChoice, Program, Setup};

const MAP_LIMIT_MIB: u64 = 16;

/// Whether a player means a file by this name of a map.
pub(crate) fn is_map_file(name: &str) -> bool {
    files::is_file(name.as_ref()) || name.contains(['.', '/', '\\'])
}

/// The map in the file at `path`.
pub fn read_map(path: &str) -> Result<MapChoice, Error> {
    let bytes = home::read_limited(path.as_ref(), MAP_LIMIT_MIB)?;
    Ok(MapChoice::File { path: path.into(), bytes })
}

impl MapLibrary for ModLibrary {
    fn names(&self, program: &dyn Program, mods: &[Manifest]) -> Vec<String> {
        list_maps(program, &self.files_with(mods))
    }

    fn find(&self, name: &str) -> Result<MapChoice, tickwright_sim::Error> {
        if !is_map_file(name) {
            return Ok(MapChoice::Named(name.into()));
        }
        files::protect(name.as_ref(), Kind::Map);
        read_map(name).map_err(|error| tickwright_sim::Error::Data(error.to_string()))
    }

    fn load(
        &self,
        program: &dyn Program,
        setup: &Setup,
        mods: &[Manifest],
    ) -> Result<Content, tickwright_sim::Error> {
        let found = self.files_with(mods);
        for wanted in mods {
            if !found.mods().iter().any(|found| found.manifest().name == wanted.name) {
                let name = wanted.name.escape_debug();
                return Err(tickwright_sim::Error::Data(format!(
                    "it needs the mod {name}, which is not here"
                )));
            }
        }
        // The code may have been swapped, and with it the game's own files.
        Vfs::new(program.files(), &[])?.with(found.mods().to_vec())?.load(program, setup)
    }
}
