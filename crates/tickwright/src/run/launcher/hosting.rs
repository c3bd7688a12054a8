//! Matches that this process hosts.

use super::{Launcher, bind};
use crate::cli::MatchOptions;
use crate::mods::{Watched, Watcher};
use crate::run::{Match, Visit, address, probe};
use crate::{Error, home};
use std::path::Path;
use std::sync::PoisonError;
use tickwright_net::parts::check_name;
use tickwright_net::{HostKey, HostOptions, MatchInfo, PlayerId, Session};
use tickwright_sim::{Mode, Tick};

/// Where a match that we host is played.
pub enum Venue {
    /// Against bots.
    Local,
    /// Between bots, as fast as possible.
    FlatOut,
    /// With guests, listening on this address or the usual one.
    Online(Option<String>),
}

impl Launcher {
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
        let (world, saved) = self.opening(options, seed)?;
        // A match is counted where it ends, and not again where it is loaded.
        let was_over = world.outcome().is_some();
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
        let is_online = matches!(venue, Venue::Online(_));
        host.mode = options.net.unwrap_or_else(|| self.usual_mode(saved.as_ref(), is_online));
        host.skill = options.skill.or(saved.as_ref().map(|it| it.skill)).unwrap_or_default();
        host.map = options.map.as_deref().map(map_name);
        host.resumes = saved;
        if !flat_out {
            check_name(&self.settings.current.name).map_err(|why| Error::Usage(why.to_string()))?;
            // A local match needs none, and can be played from a home folder that is read-only.
            if is_online || self.home.can_have_secret() {
                host.identity = self.home.secret().ok().map(|secret| PlayerId::of(&secret));
            }
        }
        host.player = (!flat_out).then(|| (self.settings.current.name.clone(), self.pilot(seed)));
        host.bots = free;
        host.seed = seed;
        host.input_delay = options.input_delay;
        host.flat_out = flat_out;
        host.last_tick = self.options.ticks.map(Tick);
        host.swappable = libraries.is_some();
        let mut socket = None;
        if let Venue::Online(listen) = venue {
            host.password = options.required_password()?;
            socket = Some(bind(address::listening(
                listen.as_deref(),
                self.settings.current.network.udp_port,
            )?)?);
            host.key = Some(HostKey::of(&self.home.secret()?));
            if host.password.is_none() && host.resumes.as_ref().is_some_and(|it| it.locked) {
                return Err(Error::Usage(
                    "that save is of a room with a password; give it one".into(),
                ));
            }
            host.asks_first = self.windowed;
            host.online = true;
            host.bots = options.bots;
            host.probe = probe();
            host.mods = Some(self.shelf.clone());
        }
        let key = host.key;
        let mut session = Session::host(self.program.clone(), world, host)?;
        if flat_out {
            self.pace_for_console(&mut session);
        }
        let mut outputs = self.outputs(self.windowed);
        outputs.scoreboard = (!was_over).then(|| self.scores_path());
        outputs.hosts = true;
        let mut game = Match::new(session, socket, outputs)?;
        let mut workbench = self.workbench();
        if !flat_out {
            let program = self.program.clone();
            let shelf = self.shelf.clone();
            let desk = self.desk.clone();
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
        if let Some(listening) = game.listening {
            address::log_others(listening);
            options.log_lock();
        }
        Ok(game)
    }

    /// That of the save, if the game can still run in it, or else the game's own.
    fn usual_mode(&self, saved: Option<&MatchInfo>, is_online: bool) -> Mode {
        let can_run = |mode: &Mode| Session::check_mode(&*self.program, *mode, is_online).is_ok();
        saved.map(|it| it.mode).filter(can_run).unwrap_or(self.program.info().net)
    }

    /// A match between bots that leaves no files, to show behind the menus.
    #[cfg(feature = "client")]
    pub fn backdrop(&self) -> Result<Match, Error> {
        let mut host = HostOptions::default();
        host.bots = self.program.info().max_seats.min(2);
        host.seed = u64::from_le_bytes(home::random());
        let world = self.new_world(
            &MatchOptions { players: Some(host.bots), ..MatchOptions::default() },
            host.seed,
        )?;
        let mut outputs =
            super::Outputs::new(self.program.clone(), self.home.clone(), None, None, false);
        outputs.quiet = true;
        Match::new(Session::host(self.program.clone(), world, host)?, None, outputs)
    }
}

/// A file's folder says nothing about the map, and is nobody else's business.
fn map_name(map: &str) -> String {
    Path::new(map).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
