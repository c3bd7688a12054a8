//! The LuaLS definitions of a game's API, which `mod check` also goes by.

use crate::lua::file::LuaFile;
use crate::names::misspelling_of;
use crate::{Finding, decode_text, suggestion, warn_once};
use std::collections::BTreeSet;
use std::sync::Arc;
use tickwright_lua::{Chunk, Heap};
use tickwright_sim::{Files, Layer, SCRIPT};

const ENGINE_DEFINITIONS: &str = include_str!("engine.d.lua");
/// Where a game has its own definitions, among its files.
const GAME_DEFINITIONS_PATH: &str = "modding/game.d.lua";

/// The Lua API as editors and `mod check` know it: the engine's definitions, and then those in the
/// game's `modding/game.d.lua`. A line `-- # Title` starts a section.
///
/// ```
/// # use tickwright_mods::{Definitions, Vfs};
/// // The game's `modding/game.d.lua`.
/// let text = "
/// ---@class Weapon
/// ---@field Damage number
///
/// -- # Scripts
/// function Fire(weapon) end
/// ";
/// # let files = Vfs::new([("modding/game.d.lua", text.as_bytes())], &[])?;
///
/// let definitions = Definitions::of(&files);
/// assert!(definitions.globals("scripts").contains("Fire"));
/// assert!(definitions.fields_of("Weapon").contains("Damage"));
/// # Ok::<(), tickwright_mods::Error>(())
/// ```
pub struct Definitions {
    text: String,
}

/// One of a mod's Lua files, compiled.
struct CompiledFile {
    path: String,
    chunk: Arc<Chunk>,
}

impl Definitions {
    /// The definitions of the game that `files` belong to.
    pub fn of(files: &dyn Files) -> Self {
        let layers = files.layers();
        let bytes = layers.first().and_then(|game| game.read(GAME_DEFINITIONS_PATH).ok()?);
        let own = decode_text(&bytes.unwrap_or_default()).unwrap_or_else(|error| {
            warn_once(&format!("{GAME_DEFINITIONS_PATH}: {error}"));
            String::new()
        });
        Self { text: format!("{ENGINE_DEFINITIONS}\n{}", own.trim_start_matches("---@meta\n")) }
    }

    /// All of them as one file.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The globals in the sections whose titles, in lower case, contain `word`.
    pub fn globals(&self, word: &str) -> BTreeSet<&str> {
        let mut globals = BTreeSet::new();
        for section in self.text.split("\n-- # ").skip(1) {
            let title = section.lines().next().unwrap_or_default();
            if title.to_lowercase().contains(word) {
                globals.extend(section.lines().filter_map(global_name));
            }
        }
        globals
    }

    /// The names of the fields of all classes.
    pub fn fields(&self) -> BTreeSet<&str> {
        self.text.lines().filter_map(field_name).collect()
    }

    /// The names of the fields of one class, with those that it inherits.
    pub fn fields_of(&self, class: &str) -> BTreeSet<&str> {
        let mut fields = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut pending = vec![class];
        while let Some(class) = pending.pop() {
            for definition in self.text.split("\n---@class ").skip(1) {
                let mut lines = definition.lines();
                // As in `Weapon: Device, Entry`.
                let heading = lines.next().unwrap_or_default();
                let mut names = heading.split([':', ',', ' ']).filter(|name| !name.is_empty());
                if names.next() != Some(class) {
                    continue;
                }
                for parent in names {
                    if seen.insert(parent) {
                        pending.push(parent);
                    }
                }
                fields.extend(lines.filter_map(field_name));
            }
        }
        fields
    }

    /// Compiles each of a mod's Lua files, and finds globals that are read but never defined and
    /// callbacks that are never called. Names in the `unused` files do not matter.
    #[doc(hidden)]
    pub fn check(&self, layer: &dyn Layer, unused: &BTreeSet<&str>) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut files = compile_all(layer, &mut findings);
        files.retain(|file| !unused.contains(file.path.as_str()));

        let written: BTreeSet<String> =
            files.iter().flat_map(|file| file.chunk.globals_written()).collect();
        // A weapon's or a device's own file has its fields as globals.
        let known_anywhere = &self.globals("") | &self.fields();
        let known_in_script = &self.globals("scripts") | &self.globals("callbacks");
        let standard_library = Heap::new(0);

        let mut read = BTreeSet::new();
        for CompiledFile { path, chunk } in &files {
            let known = if path == SCRIPT { &known_in_script } else { &known_anywhere };
            for (name, line) in chunk.globals_read() {
                let is_defined = known.contains(name.as_str())
                    || written.contains(&name)
                    || !standard_library.field(Heap::GLOBALS, &name).is_nil();
                let is_first_read = read.insert(name.clone());
                if is_first_read && !is_defined {
                    let place = format!("{}/{path}:{line}", layer.name());
                    let text = format!("{place}: `{name}` is not supported, and is nil");
                    findings.push(unknown_global(&text, &name, known));
                }
            }
        }

        let mut callbacks = self.globals("callbacks");
        callbacks.insert("ApplyMod");
        for name in written.difference(&read) {
            if !known_anywhere.contains(name.as_str()) && looks_like_callback(name, &callbacks) {
                let text = format!(
                    "{}: the callback `{name}` is not supported, and is never called",
                    layer.name()
                );
                findings.push(unknown_global(&text, name, &callbacks));
            }
        }
        findings
    }
}

/// The Lua files of `layer` that compile. Each of the others adds a finding.
fn compile_all(layer: &dyn Layer, findings: &mut Vec<Finding>) -> Vec<CompiledFile> {
    let mut files = Vec::new();
    for path in layer.paths() {
        if path.ends_with(".lua")
            && let Some(file) = LuaFile::in_layer(layer, &path)
        {
            match file.compile() {
                Ok(chunk) => files.push(CompiledFile { path, chunk }),
                Err(error) => findings.push(Finding::Mistake(error.to_string())),
            }
        }
    }
    files
}

/// The global that a line such as `function Name(…` or `Name = …` defines.
fn global_name(line: &str) -> Option<&str> {
    let (name, _) = match line.strip_prefix("function ") {
        Some(signature) => signature.split_once('(')?,
        None => line.split_once(" = ")?,
    };
    let is_identifier = !name.contains([' ', '-']);
    is_identifier.then_some(name)
}

fn field_name(line: &str) -> Option<&str> {
    line.strip_prefix("---@field ")?.split([' ', '?']).next()
}

fn looks_like_callback(name: &str, callbacks: &BTreeSet<&str>) -> bool {
    let is_named_like_one =
        name.strip_prefix("On").is_some_and(|event| event.starts_with(char::is_uppercase));
    is_named_like_one || misspelling_of(name, callbacks.iter().copied()).is_some()
}

/// Even a name that is no misspelling gets the nearest as a suggestion, since the API is large.
fn unknown_global(text: &str, name: &str, known: &BTreeSet<&str>) -> Finding {
    match Finding::unknown(text, name, known.iter().copied()) {
        Finding::Warning(text) => {
            Finding::Warning(text + &suggestion(name, "", known.iter().copied()))
        }
        mistake => mistake,
    }
}
