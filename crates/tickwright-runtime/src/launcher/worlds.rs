//! The world that a match starts from: a new one, or that of a save.

use super::Launcher;
use crate::config::MatchConfig;
use crate::error::Error;
use crate::mods::{is_map_file, read_map};
use std::path::Path;
use tickwright_files::Kind;
use tickwright_net::{MatchInfo, ModStore, check_mode, list_maps};
use tickwright_sim::{MapChoice, Mode, Occupant, Program, Setup, Skill, World};

/// The start of a match.
pub struct Opening {
    /// The world before its first tick here.
    pub world: World,
    /// What a save says of its match.
    pub saved: Option<MatchInfo>,
    /// What a new match's game data was loaded with.
    pub setup: Option<Setup>,
}

impl Opening {
    /// The mode that was asked for; else that of the save, if the game can still run in it; else
    /// the game's own.
    pub fn mode(&self, config: &MatchConfig, program: &dyn Program, is_online: bool) -> Mode {
        if let Some(mode) = config.net {
            return mode;
        }
        match &self.saved {
            Some(saved) if check_mode(program, saved.mode, is_online).is_ok() => saved.mode,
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
        Ok(Opening {
            world: self.program.start(&content, seed, seats)?,
            saved: None,
            setup: Some(setup),
        })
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
        Ok(Opening { world, saved: file.match_info().cloned(), setup: None })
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

    /// The map, the seats, the variant and the options of a new match, checked against the game.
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
            Some(path) if is_map_file(path) => {
                self.protect_input(path.as_ref(), Kind::Map)?;
                read_map(path)?
            }
            Some(name) => MapChoice::Named(name.clone()),
        };
        info.setup(map, seats, config.variant.as_deref(), &config.options).map_err(Error::usage)
    }

    /// The maps of the game and its mods that a match can be set up with, by name.
    pub fn maps(&self) -> Vec<String> {
        list_maps(&*self.program, &self.mods.files())
    }
}
