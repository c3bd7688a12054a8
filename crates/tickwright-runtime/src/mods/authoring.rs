//! Writing new mods.

use super::installed::installed_folder;
use crate::error::Error;
use crate::home::{self, Home};
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use tickwright_files::{self as files, Kind};
use tickwright_mods::{Definitions, Vfs};
use tickwright_sim::Files;

/// Among a game's files: what a new mod starts with, besides what every game's does.
const TEMPLATE: &str = "modding/template";

const ABOUT: &str =
    "-- Mods load in order of priority, and a later one wins.\nPriority = 5\nSelectable = true\n";
const SCRIPT: &str = r#"-- Runs during a match, on every machine. Globals and locals are saved with the match.

local updates = 0

function Load()
	Log("hello from " .. path)
end

--- 25 times a game second.
---@param frame integer
function Update(frame)
	updates = updates + 1
	if frame % (25 * 60) == 0 then
		announce("Another minute, after " .. updates .. " updates")
	end
end
"#;
const EDITOR_SETTINGS: &str = r#"{
  "runtime.version": "Lua 5.1",
  "runtime.nonstandardSymbol": ["continue", "+=", "-=", "*=", "/="],
  "workspace.library": [".luals"],
  "diagnostics.disable": ["lowercase-global"]
}
"#;

/// A mod's files, by their paths within it.
type ModFiles = BTreeMap<String, Vec<u8>>;

/// Writes a small working mod for `game` into a folder that is new or empty.
pub fn scaffold(game: &Vfs, folder: &Path) -> Result<(), Error> {
    if folder.is_file() || !tickwright_files::list_folder(folder).is_empty() {
        return Err(Error::writing(folder, "there is something there already; name a new folder"));
    }
    let name = match folder.file_name() {
        Some(name) => name.to_string_lossy(),
        None => "My mod".into(),
    };
    let display_name = format!("DisplayName = {{ English = L{name:?} }}\n");
    let definitions = Definitions::of(game);

    let mut mod_files = ModFiles::new();
    for (path, text) in [
        ("mod.lua", ABOUT),
        ("displayname.lua", &display_name),
        ("script.lua", SCRIPT),
        (".luarc.json", EDITOR_SETTINGS),
        (".luals/definitions.lua", definitions.text()),
    ] {
        mod_files.insert(path.into(), text.into());
    }
    let built_in = game.layers()[0];
    for path in game.list(TEMPLATE) {
        if let Some(bytes) = built_in.read(&path)? {
            let within_template = &path[TEMPLATE.len() + 1..];
            mod_files.insert(within_template.into(), bytes.into());
        }
    }
    write_files(folder, mod_files)
}

/// Installs these files as a mod that is not there yet, and returns its folder.
pub fn install(home: &Home, name: &str, mod_files: ModFiles) -> Result<PathBuf, Error> {
    let folder = installed_folder(home).join(home::plain_name(name, "export the mod")?);
    if folder.exists() {
        return Err(Error::writing(&folder, "there is a mod of that name already"));
    }
    write_files(&folder, mod_files)?;
    Ok(folder)
}

fn write_files(folder: &Path, mod_files: ModFiles) -> Result<(), Error> {
    for path in mod_files.keys() {
        let mut components = Path::new(path).components();
        if !components.all(|component| matches!(component, Component::Normal(_))) {
            return Err(Error::writing(folder, format_args!("`{path}` is not within a mod")));
        }
    }
    for (path, bytes) in mod_files {
        let path = folder.join(path);
        files::create_folder(path.parent().unwrap_or(folder))?;
        files::replace(&path, Kind::Mod, &bytes)?;
    }
    Ok(())
}
