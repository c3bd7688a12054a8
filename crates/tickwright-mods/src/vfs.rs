use crate::{Error, Mod};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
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
        let files = embedded.into_iter().map(|(path, bytes)| (normalise(path), bytes));
        let mods =
            mods.iter().map(|path| Mod::open(path).map(Arc::new)).collect::<Result<_, _>>()?;
        Self { base: Arc::new(Embedded(files.collect())), mods: Vec::new() }.with(mods)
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

    /// In loading order.
    pub fn mods(&self) -> &[Arc<Mod>] {
        &self.mods
    }

    /// Loads a game's data. An error names the mod that brings it about.
    pub fn load(&self, program: &dyn Program, setup: &Setup) -> Result<Content, Error> {
        program.load(self, setup).map_err(|error| {
            let message = error.to_string();
            let loads = |count: usize| {
                program
                    .load(&Self { base: self.base.clone(), mods: self.mods[..count].into() }, setup)
                    .is_ok()
            };
            let is_named =
                self.mods.iter().any(|it| message.starts_with(&format!("{}/", it.name())));
            match (0..self.mods.len()).rev().filter(|_| !is_named).find(|&count| loads(count)) {
                Some(culprit) => {
                    Error::Data(format!("mod {}: {message}", self.mods[culprit].name()))
                }
                None => error,
            }
        })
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
