//! Setting up a match as the options ask.

mod hosting;
mod joining;
mod replays;

use super::{Visit, outputs::Outputs, workbench::Workbench};
use crate::Error;
use crate::cli::{MatchOptions, RunOptions};
use crate::console::{Desk, Interpreter, Terminal};
use crate::home::{self, Home};
use crate::mods::Shelf;
use crate::native::Libraries;
use crate::settings::SettingsFile;
pub use hosting::Venue;
use std::net::{SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use tickwright_mods::Vfs;
use tickwright_net::{MatchInfo, ModStore, Pilot, Request, Session};
use tickwright_server::{Finished, Scoreboard};
use tickwright_sim::{Files, MapChoice, Occupant, Program, Setup, World};

const MAP_LIMIT_MIB: u64 = 16;

/// What every match of this process shares.
pub struct Launcher {
    pub program: Arc<dyn Program>,
    pub options: RunOptions,
    pub home: Home,
    pub settings: SettingsFile,
    pub shelf: Arc<Shelf>,
    pub desk: Desk,
    pub terminal: Option<Terminal>,
    libraries: Option<Arc<Mutex<Libraries>>>,
    /// The last host that was joined.
    pub joined: Visit,
    /// Whether somebody is looking. Then matches are recorded, and replays take their time.
    pub windowed: bool,
    /// Whether a match has begun, and so has taken the files that the command line names.
    outputs_taken: Arc<AtomicBool>,
}

impl Launcher {
    pub fn new(program: Arc<dyn Program>, options: RunOptions) -> Result<Self, Error> {
        let libraries = options
            .modules
            .as_ref()
            .map(|folder| Libraries::open(folder, program.clone()))
            .transpose()?;
        let program = libraries.as_ref().map_or(program, |libraries| libraries.program.clone());
        program.attach(&crate::instruments::PROFILER);
        let home = Home::new(options.home.clone(), program.info().name);
        let settings_path = options.config.clone().unwrap_or_else(|| home.path("settings.json"));
        let settings =
            SettingsFile::load(settings_path.clone(), options.config.is_some(), |settings| {
                settings.name = options.name.clone().unwrap_or(std::mem::take(&mut settings.name));
                settings.resolution = options.resolution.unwrap_or(settings.resolution);
                settings.fullscreen = options.fullscreen.unwrap_or(settings.fullscreen);
                settings.audio.volume = options.volume.unwrap_or(settings.audio.volume);
                settings.audio.mute = options.mute.unwrap_or(settings.audio.mute);
            })?;
        let outputs: Vec<_> =
            [&options.record, &options.save, &options.hash_log, &options.screenshot]
                .into_iter()
                .flatten()
                .collect();
        for (at, path) in outputs.iter().enumerate() {
            home::expect_writable(path)?;
            if outputs[..at]
                .iter()
                .copied()
                .chain([&settings_path])
                .any(|other| home::is_same_file(path, other))
            {
                return Err(Error::Usage(format!(
                    "{} is named for two different things",
                    path.display()
                )));
            }
        }
        let shelf =
            Arc::new(Shelf::new(home.clone(), &Vfs::new(program.files(), &[])?, &options.mods)?);
        let desk = Desk::default();
        Ok(Self {
            terminal: options.console.then(|| Terminal::start(&desk)).transpose()?,
            desk,
            libraries: libraries.map(|it| Arc::new(Mutex::new(it))),
            program,
            options,
            home,
            settings,
            shelf,
            joined: Default::default(),
            windowed: false,
            outputs_taken: Arc::default(),
        })
    }

    /// The world that a match with these options starts from.
    pub fn new_world(&self, options: &MatchOptions, seed: u64) -> Result<World, Error> {
        self.opening(options, seed).map(|(world, _)| world)
    }

    /// The same, with what a save says of its match.
    pub fn opening(
        &self,
        options: &MatchOptions,
        seed: u64,
    ) -> Result<(World, Option<MatchInfo>), Error> {
        if let Some(path) = &options.load {
            self.protect(path, path.extension().is_none_or(|extension| extension != "replay"))?;
            let mut file = self.open_replay(path)?;
            file.warnings()
                .iter()
                .for_each(|warning| tracing::warn!("{}: {warning}", path.display()));
            let world = file.world_at(file.last()).map_err(|why| Error::reading(path, why))?;
            for it in self.shelf.chosen().iter().filter(|it| !world.content().mods().contains(it)) {
                tracing::warn!(
                    "{} goes on with its own data and scripts, not with the mod {} as it is here",
                    path.display(),
                    it.name
                );
            }
            let seats = world.seats().len();
            if options.players.is_some_and(|players| usize::from(players) != seats) {
                return Err(Error::Usage(format!(
                    "{} has {seats} seats, which --players cannot change",
                    path.display()
                )));
            }
            return Ok((world, file.match_info().cloned()));
        }
        let setup = self.setup(options)?;
        self.shelf.refresh()?;
        let content = self.shelf.files().load(&*self.program, &setup)?;
        let world =
            self.program.start(&content, seed, vec![Occupant::Empty; setup.seats.into()])?;
        Ok((world, None))
    }

    pub fn setup(&self, options: &MatchOptions) -> Result<Setup, Error> {
        let (seats, info) = (options.players.unwrap_or(2), self.program.info());
        if seats > info.max_seats {
            return Err(Error::Usage(format!(
                "--players {seats} is too many: {} has at most {} seats",
                info.name, info.max_seats
            )));
        }
        let map = match &options.map {
            None => MapChoice::Any,
            Some(path) if Path::new(path).is_file() || path.contains(['.', '/', '\\']) => {
                self.protect(path.as_ref(), false)?;
                read_map(path)?
            }
            Some(name) => MapChoice::Named(name.clone()),
        };
        let mut setup = Setup::new(map, seats);
        if let Some(name) = &options.variant {
            let all = Some(info.variants.join(", ")).filter(|all| !all.is_empty());
            let found = info.variants.iter().find(|known| known.eq_ignore_ascii_case(name));
            let found = found.ok_or_else(|| {
                let all = all.as_deref().unwrap_or("none");
                Error::Usage(format!("there is no variant `{name}`; {} has {all}", info.name))
            })?;
            setup.variant = Some(*found).filter(|found| *found != info.variants[0]);
        }
        Ok(setup)
    }

    /// The maps of the game and its mods that a match can be set up with, by name.
    pub fn maps(&self) -> Vec<String> {
        let info = self.program.info();
        let stem = |path: &String| {
            Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
        };
        let mut names: Vec<String> = self.shelf.files().list(info.maps).iter().map(stem).collect();
        names.retain(|name| info.shortcuts.iter().all(|(_, map)| map != name));
        names
    }

    pub(super) fn scores_path(&self) -> std::path::PathBuf {
        self.home.path("scores.sqlite")
    }

    /// Every finished match, oldest first.
    pub fn scores(&self) -> Result<Vec<Finished>, Error> {
        Ok(Scoreboard::read(&self.scores_path())?)
    }

    fn pace_for_console(&self, session: &mut Session) {
        if let Some(terminal) = &self.terminal {
            terminal.wait_for_script();
            session.request(Request::Stepwise);
        }
    }

    fn workbench(&self) -> Workbench {
        let interpreter = Interpreter::new(
            self.desk.clone(),
            self.home.clone(),
            self.shelf.clone(),
            self.windowed,
        );
        Workbench::new(self.desk.clone(), interpreter)
    }

    fn pilot(&self, seed: u64) -> Pilot {
        if self.options.bot { Pilot::Bot(seed) } else { Pilot::Person }
    }

    /// Refuses to write over a file that is being read, except with `--save` if `may_save_over`.
    fn protect(&self, input: &Path, may_save_over: bool) -> Result<(), Error> {
        let RunOptions { record, hash_log, screenshot, save, .. } = &self.options;
        let mut outputs = [record, hash_log]
            .into_iter()
            .filter(|_| self.outputs_are_free())
            .chain([screenshot])
            .flatten()
            .chain(save.iter().filter(|_| !may_save_over));
        match outputs.any(|output| home::is_same_file(output, input)) {
            true => Err(Error::Usage(format!(
                "{} is being read, so it cannot also be written",
                input.display()
            ))),
            false => Ok(()),
        }
    }

    fn outputs_are_free(&self) -> bool {
        !self.outputs_taken.load(Ordering::Relaxed)
    }

    /// The files named on the command line go to the first match that begins, and to it alone.
    fn outputs(&self, always_record: bool) -> Outputs {
        let [record, hash_log] = [&self.options.record, &self.options.hash_log]
            .map(|path| path.clone().filter(|_| self.outputs_are_free()));
        let usual = || {
            self.home
                .fresh_path("replays", "replay")
                .inspect_err(|error| tracing::warn!("{error}"))
                .ok()
        };
        let asked = record.is_some() || hash_log.is_some();
        let record = record.or_else(|| always_record.then(usual)?);
        let mut outputs = Outputs::new(
            self.program.clone(),
            self.home.clone(),
            record,
            hash_log,
            self.options.sync_test,
        );
        (outputs.asked, outputs.begun) = (asked, self.outputs_taken.clone());
        outputs
    }
}

pub fn save(
    program: Arc<dyn Program>,
    world: &World,
    info: Option<&MatchInfo>,
    path: &Path,
) -> Result<(), Error> {
    if world.is_partial() {
        return Err(Error::writing(path, "in snapshot mode only the host has the whole world"));
    }
    let bytes = match info {
        Some(info) => tickwright_net::encode_save_with(program, world, info),
        None => tickwright_net::encode_save(program, world),
    };
    home::write_whole(path, &bytes)
}

pub fn read_map(path: &str) -> Result<MapChoice, Error> {
    Ok(MapChoice::File {
        path: path.into(),
        bytes: home::read_limited(path.as_ref(), MAP_LIMIT_MIB)?,
    })
}

fn bind(address: SocketAddr) -> Result<UdpSocket, Error> {
    UdpSocket::bind(address)
        .map_err(|why| Error::about(format_args!("cannot listen on {address}"), why))
}
