//! The world that a match starts from: a new one, or that of a save.

use super::Launcher;
use crate::config::MatchConfig;
use crate::error::Error;
use crate::home;
use std::ffi::OsString;
use std::path::Path;
use tickwright_files::Kind;
use tickwright_net::{MatchInfo, ModStore, Session};
use tickwright_sim::{Files, MapChoice, Mode, Occupant, Program, Setup, Skill, World};

const MAP_LIMIT_MIB: u64 = 16;

/// The start of a match.
pub struct Opening {
    /// The world before its first tick here.
    pub world: World,
    /// What a save says of its match.
    pub saved: Option<MatchInfo>,
}

impl Opening {
    /// The mode that was asked for; else that of the save, if the game can still run in it; else
    /// the game's own.
    pub fn mode(&self, config: &MatchConfig, program: &dyn Program, is_online: bool) -> Mode {
        if let Some(mode) = config.net {
            return mode;
        }
        match &self.saved {
            Some(saved) if Session::check_mode(program, saved.mode, is_online).is_ok() => {
                saved.mode
            }
            _ => program.info().net,
        }
    }

    /// The bots' skill that was asked for, or else that of the save.
    pub fn skill(&self, config: &MatchConfig) -> Skill {
        let saved = self.saved.as_ref().map(|saved| saved.skill);
        config.skill.or(saved).unwrap_or_default()
    }
}

impl Launcher {
    /// What a match with this configuration starts from.
    pub fn opening(&self, config: &MatchConfig, seed: u64) -> Result<Opening, Error> {
        if let Some(path) = &config.load {
            return self.load_save(path, config);
        }
        let setup = self.setup(config)?;
        self.mods.refresh()?;
        let content = self.mods.files().load(&*self.program, &setup)?;
        let seats = vec![Occupant::Empty; setup.seats.into()];
        Ok(Opening { world: self.program.start(&content, seed, seats)?, saved: None })
    }

    fn load_save(&self, path: &Path, config: &MatchConfig) -> Result<Opening, Error> {
        let mut file = self.open_replay(path)?;
        // A save may give way to a later one, but a replay holds more than a save does.
        let is_replay = file.first() != file.last()
            || path.extension().is_some_and(|extension| extension == "replay");
        self.protect_input(path, if is_replay { Kind::Input } else { Kind::Save })?;
        for warning in file.warnings().iter() {
            tracing::warn!("{}: {warning}", path.display());
        }

        let world = file.world_at(file.last()).map_err(|error| Error::reading(path, error))?;
        self.check_chosen_mods_against(path, &world)?;
        let seats = world.seats().len();
        if config.players.is_some_and(|players| usize::from(players) != seats) {
            return Err(Error::Usage(format!(
                "{} has {seats} seats, which --players cannot change",
                path.display()
            )));
        }
        Ok(Opening { world, saved: file.match_info().cloned() })
    }

    fn check_chosen_mods_against(&self, save: &Path, world: &World) -> Result<(), Error> {
        for chosen in self.mods.chosen() {
            if world.content().mods().contains(&chosen) {
                continue;
            }
            let text = format!(
                "{} goes on with its own data and scripts, not with the mod {} as it is here",
                save.display(),
                chosen.name
            );
            if self.config.refuses_unused_mods {
                return Err(Error::Usage(format!("{text}; leave out that --mod")));
            }
            tracing::warn!("{text}");
        }
        Ok(())
    }

    /// The map, the seats and the variant of a new match, checked against the game.
    pub fn setup(&self, config: &MatchConfig) -> Result<Setup, Error> {
        let seats = config.seats();
        let info = self.program.info();
        if seats > info.max_seats {
            return Err(Error::Usage(format!(
                "--players {seats} is too many: {} has at most {} seats",
                info.name, info.max_seats
            )));
        }
        let map = match &config.map {
            None => MapChoice::Any,
            Some(path)
                if tickwright_files::is_file(path.as_ref()) || path.contains(['.', '/', '\\']) =>
            {
                self.protect_input(path.as_ref(), Kind::Map)?;
                read_map(path)?
            }
            Some(name) => MapChoice::Named(name.clone()),
        };
        let mut setup = Setup::new(map, seats);
        if let Some(name) = &config.variant {
            let variant = self.find_variant(name)?;
            // The first is what a match with no variant plays.
            if variant != info.variants[0] {
                setup.variant = Some(variant);
            }
        }
        Ok(setup)
    }

    fn find_variant(&self, name: &str) -> Result<&'static str, Error> {
        let info = self.program.info();
        if let Some(variant) = info.variants.iter().find(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(variant);
        }
        let known = if info.variants.is_empty() { "none".into() } else { info.variants.join(", ") };
        Err(Error::Usage(format!("there is no variant `{name}`; {} has {known}", info.name)))
    }

    /// The maps of the game and its mods that a match can be set up with, by name.
    pub fn maps(&self) -> Vec<String> {
        let info = self.program.info();
        // A mod may keep notes beside its maps, which have the extensions that the game's own have.
        let mut extensions = Vec::new();
        for (path, _) in self.program.files().iter() {
            if Path::new(path).starts_with(info.maps) {
                extensions.push(extension(path));
            }
        }

        let mut names = Vec::new();
        for path in self.mods.files().list(info.maps) {
            let name = map_name(&path);
            let is_map = extensions.is_empty() || extensions.contains(&extension(&path));
            let has_menu_entry = info.shortcuts.iter().any(|(_, map)| *map == name);
            if is_map && !has_menu_entry {
                names.push(name);
            }
        }
        names
    }
}

fn extension(path: &str) -> Option<OsString> {
    Some(Path::new(path).extension()?.to_ascii_lowercase())
}

/// What others are told of a map. A file's folder is nobody else's business.
pub fn map_name(map: &str) -> String {
    Path::new(map).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The map in the file at `path`.
pub fn read_map(path: &str) -> Result<MapChoice, Error> {
    let bytes = home::read_limited(path.as_ref(), MAP_LIMIT_MIB)?;
    Ok(MapChoice::File { path: path.into(), bytes })
}
