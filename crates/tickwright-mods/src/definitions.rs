//! The LuaLS definitions of a game's API, which `mod check` also goes by.

use crate::lua::files::Found;
use crate::names::misspelling_of;
use crate::{Finding, decode_text, suggestion};
use std::collections::BTreeSet;
use tickwright_lua::Heap;
use tickwright_sim::{Files, Layer, SCRIPT};

const ENGINE: &str = include_str!("engine.d.lua");
/// Among the game's files.
const GAME: &str = "modding/game.d.lua";

/// The Lua API as editors and `mod check` know it: the engine's definitions, and then those in the
/// game's `modding/game.d.lua`. A line `-- # Title` starts a section.
pub struct Definitions(String);

impl Definitions {
    /// Those of the game that `files` are of.
    pub fn of(files: &dyn Files) -> Self {
        let own = files.layers().first().and_then(|base| base.read(GAME).ok()?).unwrap_or_default();
        Self(format!("{ENGINE}\n{}", decode_text(&own).trim_start_matches("---@meta\n")))
    }

    /// As one file.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The globals in the sections whose titles, in lower case, contain `word`.
    pub fn globals(&self, word: &str) -> BTreeSet<&str> {
        let is_wanted = |section: &&str| {
            section.lines().next().is_some_and(|title| title.to_lowercase().contains(word))
        };
        let lines = self.0.split("\n-- # ").skip(1).filter(is_wanted).flat_map(str::lines);
        let names = lines.filter_map(|line| match line.strip_prefix("function ") {
            Some(rest) => rest.split_once('('),
            None => line.split_once(" = "),
        });
        names.map(|(name, _)| name).filter(|name| !name.contains([' ', '-'])).collect()
    }

    /// The names of the fields of all classes.
    pub fn fields(&self) -> BTreeSet<&str> {
        self.0.lines().filter_map(field_name).collect()
    }

    /// The names of the fields of one class, with those that it inherits.
    pub fn fields_of(&self, class: &str) -> BTreeSet<&str> {
        let mut fields = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut pending = vec![class];
        while let Some(class) = pending.pop() {
            for definition in self.0.split("\n---@class ").skip(1) {
                let mut lines = definition.lines();
                let head = lines.next().unwrap_or_default();
                let mut names = head.split([':', ',', ' ']).filter(|name| !name.is_empty());
                if names.next() == Some(class) {
                    pending.extend(names.filter(|parent| seen.insert(*parent)));
                    fields.extend(lines.filter_map(field_name));
                }
            }
        }
        fields
    }

    /// Compiles each of a mod's Lua files, and finds globals that are read but never defined and
    /// callbacks that are never called. Names in the `unused` files do not matter.
    #[doc(hidden)]
    pub fn check(&self, layer: &dyn Layer, unused: &BTreeSet<&str>) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut chunks = Vec::new();
        for path in layer.paths().into_iter().filter(|path| path.ends_with(".lua")) {
            match Found::within(layer, &path).map(|file| file.compile()) {
                Some(Ok(_)) if unused.contains(&*path) => {}
                Some(Ok(chunk)) => chunks.push((path, chunk)),
                Some(Err(why)) => findings.push(Finding::Mistake(why)),
                None => {}
            }
        }
        let written: BTreeSet<String> =
            chunks.iter().flat_map(|(_, chunk)| chunk.globals_written()).collect();
        // A weapon's or a device's own file has its fields as globals.
        let anywhere = &self.globals("") | &self.fields();
        let in_script = &self.globals("scripts") | &self.globals("callbacks");
        let standard = Heap::new(0);
        let mut read = BTreeSet::new();
        for (path, chunk) in &chunks {
            let known = if path == SCRIPT { &in_script } else { &anywhere };
            for (name, line) in chunk.globals_read() {
                let is_defined = known.contains(&*name)
                    || written.contains(&name)
                    || !standard.field(Heap::GLOBALS, &name).is_nil();
                if read.insert(name.clone()) && !is_defined {
                    let place = format!("{}/{path}:{line}", layer.name());
                    let text = format!("{place}: `{name}` is not supported, and is nil");
                    findings.push(unknown(&text, &name, known));
                }
            }
        }
        let callbacks = &self.globals("callbacks") | &BTreeSet::from(["ApplyMod"]);
        for name in written.difference(&read).filter(|name| !anywhere.contains(name.as_str())) {
            let looks_called =
                name.strip_prefix("On").is_some_and(|rest| rest.starts_with(char::is_uppercase))
                    || misspelling_of(name, callbacks.iter().copied()).is_some();
            if looks_called {
                let text = format!(
                    "{}: the callback `{name}` is not supported, and is never called",
                    layer.name()
                );
                findings.push(unknown(&text, name, &callbacks));
            }
        }
        findings
    }
}

fn field_name(line: &str) -> Option<&str> {
    line.strip_prefix("---@field ")?.split([' ', '?']).next()
}

/// Even a name that is no misspelling gets the nearest, since the API is large.
fn unknown(text: &str, name: &str, known: &BTreeSet<&str>) -> Finding {
    match Finding::unknown(text, name, known.iter().copied()) {
        Finding::Warning(text) => {
            Finding::Warning(text + &suggestion(name, "", known.iter().copied()))
        }
        mistake => mistake,
    }
}
