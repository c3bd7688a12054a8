//! Loading a game's data while noting what it reads.

use super::classifier::Classifier;
use super::{FileUsage, UsageReport};
use crate::messages::one_line;
use crate::vfs::normalise;
use crate::{Error, Finding, Mod, Vfs};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::{Content, Files, Layer, Manifest, MapChoice, Program, Setup};

/// How many findings a game can report. Each costs a search for what was meant.
const FINDING_LIMIT: usize = 10_000;
/// How many paths are remembered as asked for and missing.
const MISSING_LIMIT: usize = 1000;

/// Loads a game's data one or more times, and makes a [`UsageReport`] from what was read.
pub struct UsageTracker<'a> {
    pub(super) files: &'a Vfs,
    pub(super) program: &'a dyn Program,
    /// In loading order.
    pub(super) mods: Vec<TrackedMod<'a>>,
    pub(super) loaded: Vec<Content>,
    /// The variants that were loaded, and the paths of the maps that were loaded by name.
    pub(super) tried: BTreeSet<String>,
    failed_loads: usize,
    /// What the game has reported, by the text that it gave.
    game_findings: RefCell<BTreeMap<String, Finding>>,
}

/// A mod that notes which of its files are asked for.
pub(super) struct TrackedMod<'a> {
    pub package: &'a Mod,
    /// How often each file was read.
    read_counts: RefCell<BTreeMap<String, usize>>,
    /// The paths that were asked for, and at which it has nothing.
    pub missing: RefCell<BTreeSet<String>>,
}

impl<'a> UsageTracker<'a> {
    /// A tracker that has loaded nothing yet.
    pub fn new(files: &'a Vfs, program: &'a dyn Program) -> Self {
        Self {
            files,
            program,
            mods: files.mods().iter().map(|package| TrackedMod::new(package)).collect(),
            loaded: Vec::new(),
            tried: BTreeSet::new(),
            failed_loads: 0,
            game_findings: RefCell::default(),
        }
    }

    /// Loads the data for one match. An error names the mod that causes it.
    pub fn load(&mut self, setup: &Setup) -> Result<Content, Error> {
        let default_variant = self.program.info().variants.first().copied();
        if let Some(variant) = setup.variant.or(default_variant) {
            self.tried.insert(variant.to_lowercase());
        }
        if let MapChoice::Named(name) = &setup.map {
            self.tried.insert(self.map_path(name));
        }

        match self.program.load(&*self, setup) {
            Ok(content) => {
                self.loaded.push(content.clone());
                Ok(content)
            }
            Err(error) => {
                self.failed_loads += 1;
                Err(self.files.blame(error, self.program, setup))
            }
        }
    }

    /// What else to load so that every file of the mod `name` has its chance: each other variant
    /// than that of `usual`, and each of the mod's maps.
    pub fn other_setups(&self, name: &str, usual: &Setup) -> Vec<Setup> {
        let mut setups = Vec::new();
        for (index, &variant) in self.program.info().variants.iter().enumerate() {
            let mut setup = usual.clone();
            setup.variant = if index == 0 { None } else { Some(variant) };
            if setup.variant != usual.variant {
                setups.push(setup);
            }
        }

        let paths =
            self.mods.iter().filter(|tracked| tracked.name() == name).flat_map(Layer::paths);
        for path in paths {
            if let Some(map) = self.map_name(&path) {
                // One seat, which every map has room for.
                setups.push(Setup::new(MapChoice::Named(map.into()), 1));
            }
        }
        setups
    }

    /// Whether `setup` is for a map that was read when another was asked for by name. Such a game
    /// reads all its maps each time, and loading it for each would be quadratic.
    pub fn has_covered(&self, setup: &Setup) -> bool {
        let MapChoice::Named(name) = &setup.map else { return false };
        let path = self.map_path(name);
        let loads = self.loaded.len() + self.failed_loads;
        let is_always_read = self
            .mods
            .iter()
            .any(|tracked| tracked.was_read(&path) && tracked.read_count(&path) >= loads);
        let has_named_a_map = self.tried.iter().any(|tried| self.map_name(tried).is_some());
        setup.variant.is_none() && has_named_a_map && is_always_read
    }

    fn map_path(&self, name: &str) -> String {
        normalise(&format!("{}/{name}.json", self.program.info().maps))
    }

    /// The name of the map at `path`, if that is a map's path.
    pub(super) fn map_name<'p>(&self, path: &'p str) -> Option<&'p str> {
        let folder = format!("{}/", normalise(self.program.info().maps));
        path.strip_prefix(&folder)?.strip_suffix(".json")
    }

    /// What the loads so far have shown. After one that failed it lists no files, since the game
    /// never came to some of them.
    pub fn report(&self) -> UsageReport {
        let mut findings: BTreeSet<_> = self.game_findings.borrow().values().cloned().collect();
        for tracked in &self.mods {
            findings.extend(tracked.package.findings.iter().cloned());
        }

        let mut files = Vec::new();
        if self.failed_loads == 0 && !self.mods.is_empty() {
            let classifier = Classifier::new(self);
            for (index, tracked) in self.mods.iter().enumerate() {
                let own_files = classifier.classify_mod(index);
                findings.extend(own_files.iter().filter_map(FileUsage::finding));
                if !own_files.iter().any(FileUsage::may_have_effect) {
                    let text = format!("{}: nothing in it has any effect", tracked.name());
                    findings.insert(Finding::Mistake(text));
                }
                files.extend(own_files);
            }
        }
        UsageReport { files, findings: findings.into_iter().collect() }
    }

    fn add_finding(&self, text: &str, finding: impl FnOnce() -> Finding) {
        let mut findings = self.game_findings.borrow_mut();
        if findings.len() < FINDING_LIMIT {
            findings.entry(one_line(text)).or_insert_with(finding);
        }
    }
}

impl Files for UsageTracker<'_> {
    fn layers(&self) -> Vec<&dyn Layer> {
        let mut layers = vec![self.files.game()];
        for tracked in &self.mods {
            layers.push(tracked);
        }
        layers
    }

    fn report_warning(&self, text: &str) {
        self.add_finding(text, || Finding::Warning(one_line(text)));
    }

    fn report_mistake(&self, text: &str) {
        self.add_finding(text, || Finding::Mistake(one_line(text)));
    }

    fn report_unknown(&self, text: &str, name: &str, known: &[&str]) {
        self.add_finding(text, || Finding::unknown(text, name, known.iter().copied()));
    }
}

impl<'a> TrackedMod<'a> {
    fn new(package: &'a Mod) -> Self {
        Self { package, read_counts: RefCell::default(), missing: RefCell::default() }
    }

    fn read_count(&self, path: &str) -> usize {
        self.read_counts.borrow().get(path).copied().unwrap_or(0)
    }

    pub fn was_read(&self, path: &str) -> bool {
        self.read_count(path) > 0
    }
}

impl Layer for TrackedMod<'_> {
    fn name(&self) -> &str {
        self.package.name()
    }

    fn paths(&self) -> Vec<String> {
        self.package.paths()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        let bytes = self.peek(path)?;
        if bytes.is_some() {
            *self.read_counts.borrow_mut().entry(normalise(path)).or_default() += 1;
        }
        Ok(bytes)
    }

    fn peek(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        let bytes = self.package.peek(path)?;
        let mut missing = self.missing.borrow_mut();
        if bytes.is_none() && missing.len() < MISSING_LIMIT {
            missing.insert(normalise(path));
        }
        Ok(bytes)
    }

    fn manifest(&self) -> Option<&Manifest> {
        Some(self.package.manifest())
    }
}
