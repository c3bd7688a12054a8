//! `mod new`.

use crate::Error;
use crate::run::Launcher;
use std::collections::BTreeMap;
use std::path::{Component, Path};
use tickwright_files::{self as files, Kind};
use tickwright_mods::Definitions;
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

/// Writes a small mod that works into a folder that is new or empty.
pub fn scaffold(launcher: &Launcher, folder: &Path) -> Result<(), Error> {
    if folder.is_file() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::writing(folder, "there is something there already; name a new folder"));
    }
    let game = launcher.shelf.files();
    let name = folder.file_name().map_or("My mod".into(), |name| name.to_string_lossy());
    let title = format!("DisplayName = {{ English = L{name:?} }}\n");
    let definitions = Definitions::of(&game);
    let mut files: BTreeMap<String, Vec<u8>> = [
        ("mod.lua", ABOUT),
        ("displayname.lua", &title),
        ("script.lua", SCRIPT),
        (".luarc.json", EDITOR_SETTINGS),
        (".luals/definitions.lua", definitions.text()),
    ]
    .map(|(path, text)| (path.into(), text.into()))
    .into();
    for path in game.list(TEMPLATE) {
        files.extend(
            game.layers()[0]
                .read(&path)?
                .map(|bytes| (path[TEMPLATE.len() + 1..].into(), bytes.into())),
        );
    }
    write_files(folder, files)
}

/// Writes a mod's files, by their paths within `folder`.
pub(super) fn write_files(folder: &Path, files: BTreeMap<String, Vec<u8>>) -> Result<(), Error> {
    let is_within =
        |path: &str| Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
    if let Some(path) = files.keys().find(|path| !is_within(path)) {
        return Err(Error::writing(folder, format_args!("`{path}` is not within a mod")));
    }
    for (path, bytes) in files {
        let path = folder.join(path);
        files::create_folder(path.parent().unwrap_or(folder))?;
        files::replace(&path, Kind::Mod, &bytes)?;
    }
    Ok(())
}
