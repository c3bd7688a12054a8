//! Where a host gets the game data for another level, or another match.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use tickwright_sim::{Content, Error, Files, Layer, Manifest, MapChoice, Program, Setup};

/// The maps of this machine.
pub trait MapLibrary: std::fmt::Debug + Send + Sync {
    /// The maps of the game and these mods that a match can be set up with.
    fn names(&self, program: &dyn Program, mods: &[Manifest]) -> Vec<String>;

    /// The map that the host's own player means by `name`, which may be the path of a file.
    fn find(&self, name: &str) -> Result<MapChoice, Error> {
        Ok(MapChoice::Named(name.into()))
    }

    /// Loads game data with these mods.
    fn load(
        &self,
        program: &dyn Program,
        setup: &Setup,
        mods: &[Manifest],
    ) -> Result<Content, Error>;
}

/// What the match in a lobby can be changed to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Offer {
    /// The names of the maps.
    pub maps: Vec<String>,
    /// The most seats.
    pub max_seats: u16,
}

/// What others are told of a map. A file's folder is nobody else's business.
pub fn map_name(map: &str) -> String {
    Path::new(map).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The maps among `files` that the menus offer.
pub fn list_maps(program: &dyn Program, files: &dyn Files) -> Vec<String> {
    let info = program.info();
    let extension = |path: &str| Some(Path::new(path).extension()?.to_ascii_lowercase());

    // A mod may keep notes beside its maps, which have the extensions that the game's own have.
    let mut extensions = Vec::new();
    for (path, _) in program.files() {
        if Path::new(path).starts_with(info.maps) {
            extensions.push(extension(path));
        }
    }

    let mut names = Vec::new();
    for path in files.list(info.maps) {
        let name = map_name(&path);
        let is_map = extensions.is_empty() || extensions.contains(&extension(&path));
        let has_menu_entry = info.shortcuts.iter().any(|(_, map)| *map == name);
        if is_map && !has_menu_entry {
            names.push(name);
        }
    }
    names
}

/// The library of a host that was given none, as on a [`Lan`](crate::Lan): the game's own files.
#[derive(Debug)]
pub(crate) struct BuiltInMaps;

impl MapLibrary for BuiltInMaps {
    fn names(&self, program: &dyn Program, _: &[Manifest]) -> Vec<String> {
        list_maps(program, &GameFiles::of(program))
    }

    fn load(
        &self,
        program: &dyn Program,
        setup: &Setup,
        mods: &[Manifest],
    ) -> Result<Content, Error> {
        if !mods.is_empty() {
            return Err(Error::Data("this host has the game's own files, and no mods".into()));
        }
        program.load(&GameFiles::of(program), setup)
    }
}

/// By path in lower case.
struct GameFiles(BTreeMap<String, &'static [u8]>);

impl GameFiles {
    fn of(program: &dyn Program) -> Self {
        Self(
            program.files().into_iter().map(|(path, bytes)| (path.to_lowercase(), bytes)).collect(),
        )
    }
}

impl Files for GameFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        vec![self]
    }
}

impl Layer for GameFiles {
    fn name(&self) -> &str {
        ""
    }

    fn paths(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.0.get(&path.to_lowercase()).map(|&bytes| bytes.into()))
    }
}
