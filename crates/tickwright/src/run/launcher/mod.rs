//! Setting up a match as the options ask.

mod hosting;
mod joining;
mod replays;

use super::{Visit, outputs::Outputs, workbench::Workbench};
use crate::Error;
use crate::cli::{MatchOptions, Progress, RunOptions};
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
use tickwright_files::{self as files, Cause, Kind, Stream};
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
    /// Whether a mod that a save lacks can still serve a reload, or another match.
    pub has_other_use_for_mods: bool,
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
        let shelf =
            Arc::new(Shelf::new(home.clone(), &Vfs::new(program.files(), &[])?, &options.mods)?);
        home.protect();
        files::protect(&settings_path, Kind::Settings);
        for path in shelf.choice().paths {
            files::protect(&path, Kind::Mod);
        }
        for path in options.modules.iter().chain(&std::env::current_exe().ok()) {
            files::protect(path, Kind::Code);
        }
        if options.console && cfg!(unix) {
            files::protect("/dev/stdin".as_ref(), Kind::Input);
        }
        for (path, kind) in named_outputs(&options) {
            files::reserve(path, kind).map_err(|error| match error.cause {
                Cause::Protected(owner) => Error::Usage(format!(
                    "{} is named for two different things: it is {owner}",
                    path.display()
                )),
                _ => error.into(),
            })?;
        }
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
            has_other_use_for_mods: true,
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
            let mut file = self.open_replay(path)?;
            // A save may give way to a later one, but a replay holds more than a save does.
            let is_replay = file.first() != file.last()
                || path.extension().is_some_and(|extension| extension == "replay");
            self.protect(path, if is_replay { Kind::Input } else { Kind::Save })?;
            file.warnings()
                .iter()
                .for_each(|warning| tracing::warn!("{}: {warning}", path.display()));
            let world = file.world_at(file.last()).map_err(|why| Error::reading(path, why))?;
            for it in self.shelf.chosen().iter().filter(|it| !world.content().mods().contains(it)) {
                let text = format!(
                    "{} goes on with its own data and scripts, not with the mod {} as it is here",
                    path.display(),
                    it.name
                );
                if !self.has_other_use_for_mods {
                    return Err(Error::Usage(format!("{text}; leave out that --mod")));
                }
                tracing::warn!("{text}");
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
        let seats = options.players.unwrap_or(2);
        let info = self.program.info();
        if seats > info.max_seats {
            return Err(Error::Usage(format!(
                "--players {seats} is too many: {} has at most {} seats",
                info.name, info.max_seats
            )));
        }
        let map = match &options.map {
            None => MapChoice::Any,
            Some(path) if Path::new(path).is_file() || path.contains(['.', '/', '\\']) => {
                self.protect(path.as_ref(), Kind::Map)?;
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
        let mut paths = self.shelf.files().list(info.maps);
        // A mod may keep notes beside its maps, which are of the kinds that the game's own are.
        let kind = |path: &str| Path::new(path).extension().map(|it| it.to_ascii_lowercase());
        let own = self.program.files();
        let own = own.iter().filter(|(path, _)| Path::new(path).starts_with(info.maps));
        let kinds: Vec<_> = own.map(|(path, _)| kind(path)).collect();
        paths.retain(|path| kinds.is_empty() || kinds.contains(&kind(path)));
        let mut names: Vec<String> = paths.iter().map(stem).collect();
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

    /// For a match that runs flat out. There is none beside the console, whose answers it would hide.
    pub fn progress(&self, label: &str, last_tick: Option<u64>) -> Option<Progress> {
        self.terminal.is_none().then(|| Progress::ticks(label, last_tick))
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

    /// Keeps writes of other kinds off a file that is read, and refuses now an output that is one.
    fn protect(&self, input: &Path, kind: Kind) -> Result<(), Error> {
        files::protect(input, kind);
        for (output, output_kind) in named_outputs(&self.options) {
            let is_done =
                matches!(output_kind, Kind::Replay | Kind::HashLog) && !self.outputs_are_free();
            if !is_done && files::protected_as(output, output_kind).is_some() {
                return Err(Error::Usage(format!(
                    "{} is being read, so it cannot also be written",
                    output.display()
                )));
            }
        }
        Ok(())
    }

    fn outputs_are_free(&self) -> bool {
        !self.outputs_taken.load(Ordering::Relaxed)
    }

    /// The files named on the command line go to the first match that begins, and to it alone.
    fn outputs(&self, always_record: bool) -> Outputs {
        let [record, hash_log] = [&self.options.record, &self.options.hash_log]
            .map(|path| path.clone().filter(|_| self.outputs_are_free()));
        let needs = [
            ("--record", record.is_some()),
            ("--hash-log", hash_log.is_some()),
            ("--save", self.options.save.is_some()),
            ("--sync-test", self.options.sync_test),
        ];
        let records_in_home = always_record && record.is_none();
        let mut outputs = Outputs::new(
            self.program.clone(),
            self.home.clone(),
            record,
            hash_log,
            self.options.sync_test,
        );
        if records_in_home {
            let folder = self.home.path("replays");
            outputs.record_with(Box::new(move || {
                let stream = Stream::create_new(&folder, &home::timestamp(), "replay")?;
                Ok((stream.path().into(), Box::new(stream)))
            }));
        }
        outputs.needs_whole_world = needs.iter().find(|(_, is_given)| *is_given).map(|it| it.0);
        outputs.save.clone_from(&self.options.save);
        outputs.begun = self.outputs_taken.clone();
        outputs
    }
}

fn named_outputs(options: &RunOptions) -> impl Iterator<Item = (&Path, Kind)> {
    let outputs = [
        (&options.record, Kind::Replay),
        (&options.save, Kind::Save),
        (&options.hash_log, Kind::HashLog),
        (&options.screenshot, Kind::Screenshot),
    ];
    outputs.into_iter().filter_map(|(path, kind)| Some((path.as_deref()?, kind)))
}

pub fn read_map(path: &str) -> Result<MapChoice, Error> {
    Ok(MapChoice::File {
        path: path.into(),
        bytes: home::read_limited(path.as_ref(), MAP_LIMIT_MIB)?,
    })
}

fn bind(address: SocketAddr) -> Result<UdpSocket, Error> {
    tickwright_server::Socket::bind(address)
        .map_err(|why| Error::about(format_args!("cannot listen on {address}"), why))
}
