//! Setting up matches as a configuration asks.

mod hosting;
mod joining;
mod replays;
mod worlds;

use crate::config::{JoinConfig, RunConfig};
use crate::error::Error;
use crate::home::Home;
use crate::mods::ModLibrary;
use crate::network::{Network, Router};
use crate::outputs::{OutputConfig, Outputs, replay_in_home};
use crate::party::Party;
use crate::probe::probe;
use crate::profiles::Profiles;
use crate::settings::SettingsFile;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tickwright_files::{self as files, Cause, Kind};
use tickwright_mods::Vfs;
use tickwright_net::parts::check_name;
use tickwright_net::{JoinOptions, LocalPlayer, Pilot};
use tickwright_scores::{Finished, Scoreboard};
use tickwright_sim::{Program, Tick};
pub use worlds::Opening;

/// What the matches of one process share.
pub struct Launcher {
    /// The game, with its modules.
    pub program: Arc<dyn Program>,
    /// What the front has asked for.
    pub config: RunConfig,
    /// Where the player's files are.
    pub home: Home,
    /// The player's settings.
    pub settings: SettingsFile,
    /// The mods on this machine, and which of them are chosen.
    pub mods: Arc<ModLibrary>,
    /// The numbers, from 0, of the people at this machine who take seats. Each number has a name in
    /// the settings, and a profile.
    pub players: Vec<usize>,
    /// The last match that was joined.
    pub last_joined: JoinConfig,
    /// Whether a match has begun, and so has taken the replay and the hash log that were named.
    streams_taken: Arc<AtomicBool>,
}

impl Launcher {
    /// Reads the settings and the mods, and refuses now an output that could not be written.
    pub fn new(program: Arc<dyn Program>, config: RunConfig) -> Result<Self, Error> {
        let home = Home::new(config.home.clone(), program.info().name);
        let mut settings = match &config.settings_file {
            Some(path) => SettingsFile::load_strictly(path.clone(), config.control_check)?,
            None => SettingsFile::load(home.path("settings.json"), config.control_check),
        };
        settings.override_with(&config.overrides);
        let game_files = Vfs::new(program.files(), &[])?;
        let mods = Arc::new(ModLibrary::new(home.clone(), &game_files, &config.mods)?);

        home.protect();
        files::protect(settings.path(), Kind::Settings);
        for (path, kind) in config.outputs.given() {
            reserve(path, kind)?;
        }
        Ok(Self {
            players: (0..config.local_players.map_or(1, usize::from)).collect(),
            program,
            config,
            home,
            settings,
            mods,
            last_joined: JoinConfig::default(),
            streams_taken: Arc::default(),
        })
    }

    /// Every finished match, oldest first.
    pub fn scores(&self) -> Result<Vec<Finished>, Error> {
        Ok(Scoreboard::read(&self.home.scoreboard())?)
    }

    /// What the game keeps about each player.
    pub fn profiles(&self) -> Profiles {
        Profiles::new(self.program.clone(), self.home.clone())
    }

    /// The [`players`](Self::players) with their names, for [`Request::Players`](tickwright_net::Request::Players).
    /// The match adds their loadouts.
    pub fn local_players(&self) -> Result<Vec<LocalPlayer>, Error> {
        let mut players = Vec::new();
        for &number in &self.players {
            let mut player = LocalPlayer::new(self.settings.current.name_of(number));
            check_name(&player.name).map_err(Error::usage)?;
            player.number = number;
            players.push(player);
        }
        Ok(players)
    }

    fn party(&self) -> Result<Party, Error> {
        Ok(Party::new(self.profiles(), self.local_players()?, self.config.bot_plays))
    }

    /// The relays to use: the player's own, or else the game's.
    pub fn relays(&self) -> Vec<String> {
        match self.settings.current.network.relay.trim() {
            "" => self.program.info().relays.iter().map(ToString::to_string).collect(),
            relay => vec![relay.into()],
        }
    }

    /// The ways to the peers of one match, of which none is open yet.
    fn router(&self, network: &Arc<dyn Network>) -> Router {
        Router::new(network.clone(), network.tunnel(self.program.info().name, &self.relays()))
    }

    /// How this machine is a guest, whichever the match.
    fn guest_options(
        &self,
        router: &Router,
        players: Vec<LocalPlayer>,
    ) -> Result<JoinOptions, Error> {
        let mut options = JoinOptions::default();
        options.set_players(players);
        options.stays = self.config.lasts();
        options.maps = Some(self.mods.clone());
        options.secret = self.home.secret()?;
        options.pilot = self.pilot(0);
        options.probe = probe(self.program.info());
        options.mods = Some(self.mods.clone());
        options.accept_mods = self.config.accepts_mods;
        options.last_tick = self.config.last_tick.map(Tick);
        options.has_window = self.config.has_window;
        options.tunnel_key = router.tunnel.as_ref().ok().map(|tunnel| tunnel.key());
        Ok(options)
    }

    fn pilot(&self, seed: u64) -> Pilot {
        if self.config.bot_plays { Pilot::Bot(seed) } else { Pilot::Person }
    }

    /// Keeps writes of other kinds off a file that is read, and refuses now an output that is one.
    fn protect_input(&self, input: &Path, kind: Kind) -> Result<(), Error> {
        files::protect(input, kind);
        for (output, output_kind) in self.config.outputs.given() {
            let is_stream = matches!(output_kind, Kind::Replay | Kind::HashLog);
            if is_stream && self.are_streams_taken() {
                continue;
            }
            if files::protected_as(output, output_kind).is_some() {
                return Err(Error::Usage(format!(
                    "{} is being read, so it cannot also be written",
                    output.display()
                )));
            }
        }
        Ok(())
    }

    fn are_streams_taken(&self) -> bool {
        self.streams_taken.load(Ordering::Relaxed)
    }

    /// A named replay and hash log go to the first match that begins, and to it alone. Any other
    /// match in a window is recorded in the home folder.
    fn output_config(&self) -> OutputConfig {
        let mut config = OutputConfig {
            paths: self.config.outputs.clone(),
            sync_test: self.config.sync_test,
            begun: self.streams_taken.clone(),
            ..OutputConfig::default()
        };
        if self.are_streams_taken() {
            config.paths.record = None;
            config.paths.hash_log = None;
        }
        if self.config.has_window {
            config.default_replay = Some(replay_in_home(&self.home));
            config.restarts_replay = true;
        }
        config
    }

    /// The observer that writes what `config` asks for, in this launcher's home folder.
    pub fn outputs(&self, config: OutputConfig) -> Outputs {
        Outputs::new(self.program.clone(), self.home.clone(), config)
    }
}

fn reserve(path: &Path, kind: Kind) -> Result<(), Error> {
    files::reserve(path, kind).map_err(|error| match error.cause {
        Cause::Protected(owner) => Error::Usage(format!(
            "{} is named for two different things: it is {owner}",
            path.display()
        )),
        _ => error.into(),
    })
}

fn bind(router: &mut Router, address: SocketAddr) -> Result<(), Error> {
    router
        .bind(address)
        .map_err(|error| Error::about(format_args!("cannot listen on {address}"), error))
}
