//! `mod new` and `mod check`.

use crate::run::Launcher;
use crate::{Error, home};
use std::collections::BTreeMap;
use std::path::{Component, Path};
use tickwright_mods::{Definitions, Mod, Scripts};
use tickwright_sim::{Bot, Files, Frame, Line, Skill, TICK_RATE};

/// Among a game's files: what a new mod starts with, besides what every game's does.
const TEMPLATE: &str = "modding/template";
const TRIAL_SECONDS: u32 = 60;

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
    let (game, name) = (
        launcher.shelf.files(),
        folder.file_name().map_or("My mod".into(), |name| name.to_string_lossy()),
    );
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
        let parent = path.parent().unwrap_or(folder);
        std::fs::create_dir_all(parent).map_err(|why| Error::writing(parent, why))?;
        home::write_whole(&path, &bytes)?;
    }
    Ok(())
}

/// Loads a mod over the chosen ones and has bots play with it. Logs warnings, and returns errors.
pub fn check(
    launcher: &Launcher,
    path: &Path,
    options: &crate::cli::MatchOptions,
) -> Result<Vec<String>, Error> {
    let path = &super::shelf::locate(&launcher.home, path);
    let [errors, warnings] = Definitions::of(&launcher.shelf.files()).check(&Mod::open(path)?);
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    if !errors.is_empty() {
        return Ok(errors);
    }
    launcher.shelf.open([launcher.shelf.choice().paths, vec![path.into()]].concat())?;
    #[cfg(feature = "client")]
    {
        tickwright_media::Sprites::load(&launcher.shelf.files())?;
        tickwright_media::Sounds::load(&launcher.shelf.files())?;
    }
    let (program, mut world) =
        (&launcher.program, launcher.new_world(options, options.seed.unwrap_or(0))?);
    let mut bots: Vec<_> = world.seats().map(|seat| Bot::new(seat, 0, Skill::Hard)).collect();
    while world.tick().0 < launcher.options.ticks.unwrap_or((TRIAL_SECONDS * TICK_RATE).into())
        && world.outcome().is_none()
    {
        let mut frame = Frame::default();
        if world.tick().0 == 0 {
            frame.seats = world.seats().map(|seat| (seat, tickwright_sim::Occupant::Bot)).collect();
        }
        for bot in &mut bots {
            frame.add(bot.seat(), program.think(&world, bot)?);
        }
        program.step(&mut world, &frame)?;
        for line in world.lines().iter() {
            if let Line::Log(text) | Line::Announcement(text) = line {
                tracing::info!("{text}");
            }
        }
    }
    Ok(Scripts::faults(&world))
}
