//! Setting up a match as the options ask.

use super::outputs::Outputs;
use super::visit::{Acquaintance, Visit};
use super::{Match, address, probe::probe, workbench::Workbench};
use crate::Error;
use crate::cli::{MatchOptions, RunOptions};
use crate::console::{Desk, Interpreter, Terminal};
use crate::home::{self, Home};
use crate::mods::{Shelf, Watched, Watcher};
use crate::native::Libraries;
use crate::settings::SettingsFile;
use std::net::{SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tickwright_mods::Vfs;
use tickwright_net::{
    HostKey, HostOptions, JoinOptions, ModStore, Pilot, Replay, Request, Session,
};
use tickwright_server::{Finished, Scoreboard};
use tickwright_sim::{MapChoice, Occupant, Program, Setup, Tick, World};

const MAP_LIMIT_MIB: u64 = 16;
const REPLAY_LIMIT_MIB: u64 = 1024;

/// Where a match that we host is played.
pub enum Venue {
    /// Against bots.
    Local,
    /// Between bots, as fast as possible.
    FlatOut,
    /// With guests, listening on this address or the usual one.
    Online(Option<String>),
}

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
        })
    }

    /// The world that a match with these options starts from.
    pub fn new_world(&self, options: &MatchOptions, seed: u64) -> Result<World, Error> {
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
            return Ok(world);
        }
        let setup = self.setup(options)?;
        self.shelf.refresh()?;
        let content = self.shelf.files().load(&*self.program, &setup)?;
        Ok(self.program.start(&content, seed, vec![Occupant::Empty; setup.seats.into()])?)
    }

    pub(super) fn setup(&self, options: &MatchOptions) -> Result<Setup, Error> {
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

    /// Hosts a match.
    pub fn start(&mut self, options: &MatchOptions, venue: &Venue) -> Result<Match, Error> {
        let flat_out = matches!(venue, Venue::FlatOut);
        if let Some(libraries) = &self.libraries {
            self.program = libraries.lock().unwrap_or_else(PoisonError::into_inner).program.clone();
        }
        let libraries = self.libraries.clone().filter(|_| matches!(venue, Venue::Local));
        let seed = options
            .seed
            .unwrap_or_else(|| if flat_out { 0 } else { u64::from_le_bytes(home::random()) });
        let world = self.new_world(options, seed)?;
        let seats = world.seats().len() as u16;
        if flat_out
            && seats == 1
            && !self.program.info().cooperative
            && self.options.ticks.is_none()
        {
            return Err(Error::Usage(
                "with one seat nobody can win; add --ticks to say when to stop".into(),
            ));
        }
        let free = seats - u16::from(!flat_out);
        if options.bots > free {
            return Err(Error::Usage(format!(
                "--bots {} is too many: of {seats} seats (--players), {free} can go to bots",
                options.bots
            )));
        }
        let mut host = HostOptions::default();
        host.mode = options.net.unwrap_or(self.program.info().net);
        host.player = (!flat_out).then(|| (self.settings.current.name.clone(), self.pilot(seed)));
        (host.bots, host.seed, host.input_delay, host.flat_out) =
            (free, seed, options.input_delay, flat_out);
        (host.last_tick, host.skill) = (self.options.ticks.map(Tick), options.skill);
        host.swappable = libraries.is_some();
        let mut socket = None;
        if let Venue::Online(listen) = venue {
            socket = Some(bind(address::listening(
                listen.as_deref(),
                self.settings.current.network.udp_port,
            )?)?);
            host.key = Some(HostKey::of(&self.home.secret()?));
            host.password = options.password.clone().filter(|it| !it.is_empty());
            (host.online, host.bots, host.probe) = (true, options.bots, probe());
            host.mods = Some(self.shelf.clone());
        }
        let (key, mut session) = (host.key, Session::host(self.program.clone(), world, host)?);
        if flat_out {
            self.pace_for_console(&mut session);
        }
        let mut outputs = self.outputs(self.windowed);
        (outputs.scoreboard, outputs.hosts) = (Some(self.scores_path()), true);
        let (mut game, mut workbench) = (Match::new(session, socket, outputs)?, self.workbench());
        if !flat_out {
            let (program, shelf, desk) =
                (self.program.clone(), self.shelf.clone(), self.desk.clone());
            let setup = options.load.is_none().then(|| self.setup(options)).transpose()?;
            workbench.watcher = Watcher::start(Watched { program, shelf, desk, setup, libraries });
        }
        game.workbench = Some(workbench);
        game.listening = game.local_address();
        game.listening.inspect(|address| tracing::info!("listening on {address}"));
        game.invite = game
            .listening
            .zip(key)
            .map(|(address, key)| Visit::of_host(address).invite(key.fingerprint()));
        game.invite.iter().for_each(|invite| tracing::info!("invite: {invite}"));
        Ok(game)
    }

    /// A match between bots that leaves no files, to show behind the menus.
    #[cfg(feature = "client")]
    pub fn backdrop(&self) -> Result<Match, Error> {
        let mut host = HostOptions::default();
        (host.bots, host.seed) =
            (self.program.info().max_seats.min(2), u64::from_le_bytes(home::random()));
        let world = self.new_world(
            &MatchOptions { players: Some(host.bots), ..MatchOptions::default() },
            host.seed,
        )?;
        let mut outputs = Outputs::new(self.program.clone(), self.home.clone(), None, None, false);
        outputs.quiet = true;
        Match::new(Session::host(self.program.clone(), world, host)?, None, outputs)
    }

    pub fn join(&mut self, visit: Visit) -> Result<Match, Error> {
        self.joined = visit;
        self.shelf.refresh()?;
        self.connect(self.options.accept_mods)
    }

    /// Joins the last host again, now that the player has agreed to its mods.
    #[cfg(feature = "client")]
    pub fn join_with_mods(&mut self) -> Result<Match, Error> {
        self.connect(true)
    }

    fn connect(&mut self, accept_mods: bool) -> Result<Match, Error> {
        let Visit { address: typed, pin, errand, password, spectate, takes_time } =
            self.joined.clone();
        let address = address::resolve(&typed, self.settings.current.network.udp_port)?;
        let (mut join, known) =
            (JoinOptions::default(), Acquaintance::new(&self.home, &typed, address));
        join.pin = if pin.is_some() { pin } else { known.pin()? };
        (join.errand, join.takes_time) = (errand, takes_time);
        join.password = password.filter(|it| !it.is_empty());
        join.mods = Some(self.shelf.clone());
        join.accept_mods = accept_mods;
        (join.name, join.spectate) = (self.settings.current.name.clone(), spectate);
        (join.secret, join.probe) = (self.home.secret()?, probe());
        (join.pilot, join.last_tick) = (self.pilot(0), self.options.ticks.map(Tick));
        let session = Session::join(self.program.clone(), Duration::ZERO, address, join)
            .map_err(|why| Error::about(address, why))?;
        let mut game = Match::new(
            session,
            Some(bind(address::facing(address))?),
            self.outputs(self.windowed),
        )?;
        game.acquaintance = Some(known);
        (game.subject, game.workbench) = (Some(address.to_string()), Some(self.workbench()));
        Ok(game)
    }

    pub fn replay(&mut self, path: &Path, seek: Option<u64>) -> Result<Match, Error> {
        self.protect(path, false)?;
        let replay = self.open_replay(path)?;
        let (last, held) = (self.options.ticks.map(Tick), replay.first()..=replay.last());
        if let Some(seek) = seek.filter(|&seek| !held.contains(&Tick(seek))) {
            return Err(Error::about(
                path.display(),
                format_args!(
                    "cannot seek to tick {seek}; it holds ticks {} to {}",
                    held.start(),
                    held.end()
                ),
            ));
        }
        let session = if self.windowed {
            Session::watch(replay, last)
        } else {
            Session::verify(replay, last)
        };
        let mut session = session.map_err(|why| Error::reading(path, why))?;
        if !self.windowed {
            self.pace_for_console(&mut session);
        }
        seek.inspect(|&tick| session.request(Request::Seek(Tick(tick))));
        let mut game = Match::new(session, None, self.outputs(false))?;
        (game.subject, game.workbench) = (Some(path.display().to_string()), Some(self.workbench()));
        Ok(game)
    }

    pub fn open_replay(&self, path: &Path) -> Result<Replay, Error> {
        let replay =
            Replay::read(self.program.clone(), &home::read_limited(path, REPLAY_LIMIT_MIB)?);
        let replay = replay.map_err(|why| Error::reading(path, why))?;
        for it in replay.mods() {
            let (file, name) = (path.display(), it.name.escape_debug());
            match self.shelf.has(it) {
                true => tracing::info!("{file} uses the mod {name}"),
                false => tracing::warn!(
                    "{file} needs the mod {name}, which is not here in that version; it plays the same, but pictures and sounds may be missing"
                ),
            }
        }
        Ok(replay)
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
        let mut outputs = [record, hash_log, screenshot]
            .into_iter()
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

    /// The files named on the command line go to the first match alone.
    fn outputs(&mut self, always_record: bool) -> Outputs {
        let (record, hash_log) = (self.options.record.take(), self.options.hash_log.take());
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
        outputs.asked = asked;
        outputs
    }
}

pub fn save(program: Arc<dyn Program>, world: &World, path: &Path) -> Result<(), Error> {
    if world.is_partial() {
        return Err(Error::writing(path, "in snapshot mode only the host has the whole world"));
    }
    home::write_whole(path, &tickwright_net::encode_save(program, world))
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
