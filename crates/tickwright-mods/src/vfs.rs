use crate::{Error, Mod, Survey, warn_once};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickwright_sim::{Content, Files, Layer, Program, Setup};

/// The files that a game reads: those built into it, with mods over them. Cheap to clone.
///
/// A mod is read whole when it is opened. So no path, whether with `..`, absolute or through a link,
/// leads out of it.
#[derive(Clone)]
pub struct Vfs {
    base: Arc<Embedded>,
    mods: Vec<Arc<Mod>>,
}

/// By path in lower case.
struct Embedded(BTreeMap<String, &'static [u8]>);

impl Vfs {
    /// `embedded` with the folders and zip files `mods` over it.
    pub fn new(
        embedded: impl IntoIterator<Item = (&'static str, &'static [u8])>,
        mods: &[PathBuf],
    ) -> Result<Self, Error> {
        let mut files = BTreeMap::new();
        for (path, bytes) in embedded {
            if files.insert(normalise(path), bytes).is_some_and(|other| other != bytes) {
                return Err(Error::Data(format!(
                    "the game has two files at {path}, in which letter case does not count"
                )));
            }
        }
        let game = Self { base: Arc::new(Embedded(files)), mods: Vec::new() };
        game.with(mods.iter().map(|path| game.open(path).map(Arc::new)).collect::<Result<_, _>>()?)
    }

    /// Reads a folder or a zip file as a mod of this game.
    pub fn open(&self, path: &Path) -> Result<Mod, Error> {
        Mod::open_for(path, &self.base.0.keys().filter_map(|path| path.split('/').next()).collect())
    }

    /// The same game with other mods, in the order of their priorities and then of their names.
    pub fn with(&self, mut mods: Vec<Arc<Mod>>) -> Result<Self, Error> {
        mods.sort_by_key(|it| it.name().to_lowercase());
        mods.dedup_by(|a, b| a.manifest() == b.manifest());
        if let Some([it, _]) =
            mods.array_windows().find(|[a, b]| a.name().to_lowercase() == b.name().to_lowercase())
        {
            return Err(Error::Data(format!(
                "two different mods are called {}; rename one",
                it.name()
            )));
        }
        mods.sort_by(|a, b| a.priority.total_cmp(&b.priority));
        Ok(Self { base: self.base.clone(), mods })
    }

    /// The game's own files.
    pub(crate) fn game(&self) -> &dyn Layer {
        &*self.base
    }

    /// In loading order.
    pub fn mods(&self) -> &[Arc<Mod>] {
        &self.mods
    }

    /// Loads a game's data, and logs what of the mods has no effect. An error names the mod that
    /// brings it about.
    pub fn load(&self, program: &dyn Program, setup: &Setup) -> Result<Content, Error> {
        let mut survey = Survey::new(self, program);
        let content = survey.load(setup);
        let account = survey.account();
        for line in account.summary() {
            warn_once(&line);
        }
        content
    }

    /// `error`, with the name of the first mod with which loading fails.
    pub(crate) fn blame(&self, error: Error, program: &dyn Program, setup: &Setup) -> Error {
        let message = error.to_string();
        if self.mods.iter().any(|it| message.starts_with(&format!("{}/", it.name()))) {
            return error;
        }
        for (count, culprit) in self.mods.iter().enumerate().rev() {
            let earlier = Self { base: self.base.clone(), mods: self.mods[..count].into() };
            if program.load(&earlier, setup).is_ok() {
                return Error::Data(format!("mod {}: {message}", culprit.name()));
            }
        }
        error
    }
}

impl Files for Vfs {
    fn layers(&self) -> Vec<&dyn Layer> {
        [&*self.base as &dyn Layer]
            .into_iter()
            .chain(self.mods.iter().map(|it| &**it as _))
            .collect()
    }
}

/// In lower case, with `/` alone between its parts. It starts with `..` if it leads out of the root.
pub(crate) fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if parts.pop_if(|last| part == ".." && *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/").to_lowercase()
}

impl Layer for Embedded {
    fn name(&self) -> &str {
        ""
    }

    fn paths(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.0.get(&normalise(path)).map(|bytes| Cow::Borrowed(*bytes)))
    }
}
