use crate::ecs::library_id;
use crate::{Attachments, Error, Manifest};
use serde::{Serialize, de::DeserializeOwned};
use std::{any::Any, borrow::Cow, collections::BTreeMap, sync::Arc};

/// A game's files: its own, with mods laid over them. Paths use `/` and ignore letter case.
///
/// The engine notes which of a mod's files [`GameData::load`] reads, and names the others.
pub trait Files {
    /// The game's own files first, then each mod's, in loading order.
    fn layers(&self) -> Vec<&dyn Layer>;

    /// The file at `path` in the last layer that has it.
    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        for layer in self.layers().iter().rev() {
            if let Some(bytes) = layer.read(path)? {
                return Ok(Some(bytes));
            }
        }
        Ok(None)
    }

    /// The paths of all files under `folder`, in every layer, sorted and in lower case.
    fn list(&self, folder: &str) -> Vec<String> {
        let prefix = format!("{}/", folder.to_lowercase());
        let mut paths: Vec<String> = self.layers().iter().flat_map(|layer| layer.paths()).collect();
        paths.retain(|path| path.starts_with(&prefix));
        paths.sort();
        paths.dedup();
        paths
    }

    /// Warns the author of a mod that something in it has no effect, which may be intended. `text`
    /// names the file.
    fn report_warning(&self, _text: &str) {}

    /// Like [`report_warning`](Self::report_warning), for what cannot be intended. The mod still
    /// loads, but `mod check` fails.
    fn report_mistake(&self, text: &str) {
        self.report_warning(text);
    }

    /// Reports a `name` that is not among the `known` ones: as a mistake with a suggestion if it is
    /// a misspelling of one, and otherwise as a warning.
    fn report_unknown(&self, text: &str, _name: &str, _known: &[&str]) {
        self.report_warning(text);
    }
}

/// One layer of [`Files`]: the game's own files, or one mod's.
pub trait Layer {
    /// The mod's folder name; empty for the game's own files.
    fn name(&self) -> &str;
    /// The path of every file, in lower case.
    fn paths(&self) -> Vec<String>;
    /// The file at `path`, if this layer has it.
    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error>;
    /// Like [`read`](Self::read), but does not count as using the file.
    fn peek(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        self.read(path)
    }
    /// What a mod consists of.
    #[doc(hidden)]
    fn manifest(&self) -> Option<&Manifest> {
        None
    }
}

/// The map that the player asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum MapChoice {
    /// Whichever fits the seats.
    #[default]
    Any,
    /// One of the game's own.
    Named(String),
    /// A file of the player's.
    File {
        /// Its path, for messages.
        path: String,
        /// What it holds.
        bytes: Vec<u8>,
    },
}

/// What the player chose for a new match, as far as game data depends on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The map.
    pub map: MapChoice,
    /// How many seats there are.
    pub seats: u16,
    /// One of [`Game::VARIANTS`](crate::Game::VARIANTS); `None` for the first.
    pub variant: Option<&'static str>,
    /// The choices of [`Game::OPTIONS`](crate::Game::OPTIONS), by name.
    #[doc(hidden)]
    pub options: BTreeMap<String, String>,
}

impl Setup {
    /// A match of `seats` seats on `map`.
    pub fn new(map: MapChoice, seats: u16) -> Self {
        Self { map, seats, variant: None, options: BTreeMap::new() }
    }

    /// Makes a choice of one of [`Game::OPTIONS`](crate::Game::OPTIONS), as a test may.
    pub fn with_option(mut self, name: &str, choice: &str) -> Self {
        self.options.insert(name.into(), choice.into());
        self
    }

    /// What was chosen for one of [`Game::OPTIONS`](crate::Game::OPTIONS). It panics for any other name.
    pub fn option(&self, name: &str) -> &str {
        match self.options.get(name) {
            Some(choice) => choice,
            None => panic!("there is no option `{name}`; add it to Game::OPTIONS"),
        }
    }
}

/// Definitions and the map: what a match reads, and only a new level or a hot reload replaces.
///
/// The host loads it once. It travels to guests and into replays, so they need none of its files.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// #[derive(Serialize, Deserialize)]
/// struct Level {
///     gravity: f32,
/// }
///
/// impl data::GameData for Level {
///     fn load(files: &dyn data::Files, _: &data::Setup) -> Result<Self, data::Error> {
///         let Some(bytes) = files.read("level.json")? else {
///             return Err(data::Error::Data("there is no level.json".into()));
///         };
///         data::serde_json::from_slice(&bytes)
///             .map_err(|error| data::Error::Data(format!("level.json: {error}")))
///     }
///
///     fn check(&self) -> Result<(), String> {
///         if self.gravity > 0.0 { Ok(()) } else { Err("gravity must be positive".into()) }
///     }
/// }
///
/// fn rules(rules: &mut Rules<MyGame>) {
///     rules.data::<Level>();
/// }
///
/// # struct Folder;
/// # impl Files for Folder {
/// #     fn layers(&self) -> Vec<&dyn Layer> { Vec::new() }
/// #     fn read(&self, _: &str) -> Result<Option<std::borrow::Cow<'static, [u8]>>, Error> {
/// #         Ok(Some(b"{\"gravity\": 9.8}".into()))
/// #     }
/// # }
/// # let program = program_with(rules);
/// # let content = program.load(&Folder, &Setup::new(MapChoice::Any, 1)).unwrap();
/// # let world = program.start(&content, 0, vec![Occupant::Bot]).unwrap();
/// // With a level.json that holds {"gravity": 9.8}:
/// assert_eq!(world.data::<Level>().gravity, 9.8);
/// ```
pub trait GameData: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Reads it from the game's files.
    fn load(files: &dyn Files, setup: &Setup) -> Result<Self, Error>;

    /// Refuses values that the rules cannot work with. Runs wherever the data came from.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// What the `data` command prints.
    fn describe(&self) -> impl Serialize {
        self
    }
}

/// A match's [`GameData`], loaded and checked, with its scripts. Cheap to clone.
#[derive(Clone)]
pub struct Content {
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) hash: u64,
    /// The hash of the `GameData` alone, so that how a mod's files were saved changes no world.
    pub(crate) data_hash: u64,
    pub(crate) data: Arc<dyn Any + Send + Sync>,
    /// The id of the library whose build of the type `data` has.
    pub(crate) library: usize,
    pub(crate) attachments: Arc<Attachments>,
}

impl Content {
    /// The content of a template world, which never reads it.
    pub(crate) fn placeholder() -> Self {
        Self {
            bytes: Arc::default(),
            hash: 0,
            data_hash: 0,
            data: Arc::new(()),
            library: 0,
            attachments: Arc::default(),
        }
    }

    /// `None` if the data is not a `D`, or if another library opened it, whose `D` may have other
    /// fields.
    pub(crate) fn data<D: GameData>(&self) -> Option<&D> {
        if self.library == library_id() { self.data.downcast_ref() } else { None }
    }

    /// A hash of its [`bytes`](Self::bytes).
    #[doc(hidden)]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The mods that it was loaded from, in order.
    #[doc(hidden)]
    pub fn mods(&self) -> &[Manifest] {
        &self.attachments.mods
    }

    /// The Lua files that its scripts can run.
    #[doc(hidden)]
    pub fn scripts(&self) -> &dyn Files {
        &*self.attachments
    }

    /// What [`Program::open`](crate::Program::open) takes.
    #[doc(hidden)]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl std::fmt::Debug for Content {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "game data {:016x}", self.hash)
    }
}
