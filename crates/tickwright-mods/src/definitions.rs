//! The LuaLS definitions of a game's API, which `mod check` also goes by.

use crate::lua::files::Found;
use crate::{decode_text, suggestion};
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
        self.0
            .lines()
            .filter_map(|line| line.strip_prefix("---@field ")?.split([' ', '?']).next())
            .collect()
    }

    /// Compiles each of a mod's Lua files. Returns the errors, and a warning for each global that is
    /// read but never defined and each callback that is never called.
    #[doc(hidden)]
    pub fn check(&self, layer: &dyn Layer) -> [Vec<String>; 2] {
        let (mut errors, mut warnings, mut chunks) = (Vec::new(), Vec::new(), Vec::new());
        for path in layer.paths().into_iter().filter(|path| path.ends_with(".lua")) {
            match Found::within(layer, &path).map(|file| file.compile()) {
                Some(Ok(chunk)) => chunks.push((format!("{}/{path}", layer.name()), chunk)),
                other => errors.extend(other.and_then(Result::err)),
            }
        }
        let written: BTreeSet<String> =
            chunks.iter().flat_map(|(_, chunk)| chunk.globals_written()).collect();
        // A weapon's or a device's own file has its fields as globals.
        let (anywhere, standard) = (&self.globals("") | &self.fields(), Heap::new(0));
        let in_script = &self.globals("scripts") | &self.globals("callbacks");
        let hint = |name: &str, among: &BTreeSet<&str>| suggestion(name, "", among.iter().copied());
        let (mut seen, callbacks) = (BTreeSet::new(), self.globals("callbacks"));
        for (file, chunk) in &chunks {
            let known =
                if *file == format!("{}/{SCRIPT}", layer.name()) { &in_script } else { &anywhere };
            for (name, line) in chunk.globals_read() {
                let is_defined = known.contains(&*name)
                    || written.contains(&name)
                    || !standard.field(Heap::GLOBALS, &name).is_nil();
                if seen.insert(name.clone()) && !is_defined {
                    warnings.push(format!(
                        "{file}:{line}: `{name}` is not supported, and is nil{}",
                        hint(&name, known)
                    ));
                }
            }
        }
        let looks_called = |name: &&String| {
            name.strip_prefix("On").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        };
        for name in written
            .iter()
            .filter(looks_called)
            .filter(|name| !anywhere.contains(name.as_str()) && !seen.contains(*name))
        {
            warnings.push(format!(
                "{}: the callback `{name}` is not supported, and is never called{}",
                layer.name(),
                hint(name, &callbacks)
            ));
        }
        [errors, warnings]
    }
}
