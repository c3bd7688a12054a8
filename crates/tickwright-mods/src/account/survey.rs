//! Loading a game's data while noting what it reads.

use super::verdicts::Judge;
use super::{Account, Entry, Finding, Verdict};
use crate::text::one_line;
use crate::vfs::normalise;
use crate::{Error, Mod, Vfs};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::{Content, Files, Layer, Manifest, MapChoice, Program, Setup};

/// The most that a game can report. Each costs a search for what was meant.
const REPORT_LIMIT: usize = 10_000;
/// The most paths that are remembered as looked for in vain.
const SOUGHT_LIMIT: usize = 1000;

/// One or more loads of a game's data, and the [`Account`] of the mods that follows from them.
pub struct Survey<'a> {
    pub(super) files: &'a Vfs,
    pub(super) program: &'a dyn Program,
    /// One for each mod, in order.
    pub(super) mods: Vec<Noted<'a>>,
    pub(super) loaded: Vec<Content>,
    /// The variants that were loaded, and the paths of the maps that were loaded by name.
    pub(super) tried: BTreeSet<String>,
    failures: usize,
    /// By the text that the game gave.
    reports: RefCell<BTreeMap<String, Finding>>,
}

/// A mod that notes what is asked of it.
pub(super) struct Noted<'a> {
    pub of: &'a Mod,
    /// How often each file was read.
    pub reads: RefCell<BTreeMap<String, u32>>,
    /// Paths at which it has nothing.
    pub sought: RefCell<BTreeSet<String>>,
}

impl<'a> Survey<'a> {
    /// With nothing loaded yet.
    pub fn new(files: &'a Vfs, program: &'a dyn Program) -> Self {
        let noted = |of| Noted { of, reads: RefCell::default(), sought: RefCell::default() };
        Self {
            files,
            program,
            mods: files.mods().iter().map(|it| noted(&**it)).collect(),
            loaded: Vec::new(),
            tried: BTreeSet::new(),
            failures: 0,
            reports: RefCell::default(),
        }
    }

    /// Loads the data for one match. An error names the mod that brings it about.
    pub fn load(&mut self, setup: &Setup) -> Result<Content, Error> {
        let info = self.program.info();
        self.tried.extend(setup.variant.or(info.variants.first().copied()).map(str::to_lowercase));
        if let MapChoice::Named(name) = &setup.map {
            self.tried.insert(normalise(&format!("{}/{name}.json", info.maps)));
        }
        match self.program.load(&*self, setup) {
            Ok(content) => {
                self.loaded.push(content.clone());
                Ok(content)
            }
            Err(error) => {
                self.failures += 1;
                Err(self.files.blame(error, self.program, setup))
            }
        }
    }

    /// What else to load so that every file of the mod `name` has its chance: each other variant
    /// than that of `usual`, and each of the mod's maps.
    pub fn other_setups(&self, name: &str, usual: &Setup) -> Vec<Setup> {
        let info = self.program.info();
        let mut setups = Vec::new();
        for (at, &variant) in info.variants.iter().enumerate() {
            let mut setup = usual.clone();
            setup.variant = (at > 0).then_some(variant);
            if setup.variant != usual.variant {
                setups.push(setup);
            }
        }
        let paths = self.mods.iter().filter(|it| it.name() == name).flat_map(Layer::paths);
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
        let path = normalise(&format!("{}/{name}.json", self.program.info().maps));
        let loads = self.loaded.len() + self.failures;
        let is_always_read =
            |it: &Noted| it.reads.borrow().get(&path).is_some_and(|&reads| reads as usize >= loads);
        let has_named_a_map = self.tried.iter().any(|tried| self.map_name(tried).is_some());
        setup.variant.is_none() && has_named_a_map && self.mods.iter().any(is_always_read)
    }

    pub(super) fn map_name<'p>(&self, path: &'p str) -> Option<&'p str> {
        let folder = format!("{}/", normalise(self.program.info().maps));
        path.strip_prefix(&folder)?.strip_suffix(".json")
    }

    /// After a load that failed it has no entries, since the game never came to some files.
    pub fn account(&self) -> Account {
        let mut findings: BTreeSet<_> = self.reports.borrow().values().cloned().collect();
        findings.extend(self.mods.iter().flat_map(|it| it.of.findings.iter().cloned()));
        let mut entries = Vec::new();
        if self.failures == 0 && !self.mods.is_empty() {
            let judge = Judge::new(self);
            for (at, it) in self.mods.iter().enumerate() {
                let own = judge.entries(at);
                findings.extend(own.iter().filter_map(finding));
                if !own.iter().any(|it| matches!(it.verdict, Verdict::Used | Verdict::Unnamed)) {
                    let text = format!("{}: nothing in it has any effect", it.name());
                    findings.insert(Finding::Mistake(text));
                }
                entries.extend(own);
            }
        }
        Account { entries, findings: findings.into_iter().collect() }
    }

    fn report(&self, text: &str, finding: impl FnOnce() -> Finding) {
        let mut reports = self.reports.borrow_mut();
        if reports.len() < REPORT_LIMIT {
            reports.entry(one_line(text)).or_insert_with(finding);
        }
    }
}

fn finding(entry: &Entry) -> Option<Finding> {
    let text = one_line(&format!("{}/{}: {}", entry.owner, entry.path, entry.verdict.why()?));
    Some(match entry.verdict {
        Verdict::Mistaken(_) => Finding::Mistake(text),
        _ => Finding::Warning(text),
    })
}

impl Files for Survey<'_> {
    fn layers(&self) -> Vec<&dyn Layer> {
        let mut layers = vec![self.files.game()];
        layers.extend(self.mods.iter().map(|it| it as &dyn Layer));
        layers
    }

    fn report_warning(&self, text: &str) {
        self.report(text, || Finding::Warning(one_line(text)));
    }

    fn report_mistake(&self, text: &str) {
        self.report(text, || Finding::Mistake(one_line(text)));
    }

    fn report_unknown(&self, text: &str, name: &str, known: &[&str]) {
        self.report(text, || Finding::unknown(text, name, known.iter().copied()));
    }
}

impl Noted<'_> {
    pub fn was_read(&self, path: &str) -> bool {
        self.reads.borrow().contains_key(path)
    }
}

impl Layer for Noted<'_> {
    fn name(&self) -> &str {
        self.of.name()
    }

    fn paths(&self) -> Vec<String> {
        self.of.paths()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        let bytes = self.peek(path)?;
        if bytes.is_some() {
            *self.reads.borrow_mut().entry(normalise(path)).or_default() += 1;
        }
        Ok(bytes)
    }

    fn peek(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        let bytes = self.of.peek(path)?;
        let mut sought = self.sought.borrow_mut();
        if bytes.is_none() && sought.len() < SOUGHT_LIMIT {
            sought.insert(normalise(path));
        }
        Ok(bytes)
    }

    fn manifest(&self) -> Option<&Manifest> {
        Some(self.of.manifest())
    }
}
