//! Matches that this process hosts.

use super::worlds::Opening;
use super::{Launcher, bind};
use crate::config::{MatchConfig, Venue};
use crate::error::Error;
use crate::home;
use crate::network::{Link, Network, address};
use crate::outputs::{OutputConfig, Outputs};
use crate::running::Match;
use std::sync::Arc;
use tickwright_net::{HostKey, HostOptions, PlayerId, Session, map_name};
use tickwright_sim::{Tick, World};

const BACKDROP_SEATS: u16 = 2;

impl Launcher {
    /// Hosts a match. Only an online one uses `network`.
    pub fn host(
        &self,
        config: &MatchConfig,
        venue: &Venue,
        network: &Arc<dyn Network>,
    ) -> Result<Match, Error> {
        let seed = match (config.seed, venue) {
            (Some(seed), _) => seed,
            (None, Venue::FlatOut) => 0,
            (None, _) => home::random_seed(),
        };
        let config = &self.with_seats_for_players(config, venue);
        let opening = self.opening(config, seed)?;
        let mut options = self.host_options(config, venue, &opening, seed)?;
        let mut party = None;
        if !matches!(venue, Venue::FlatOut) {
            options.set_players(party.insert(self.party()?).players());
        }
        let outputs = self.outputs(OutputConfig {
            is_host: true,
            records_score: true,
            ..self.output_config()
        });

        let mut game = match venue {
            Venue::Online { listen, code } => {
                let listen = listen.as_deref();
                let mut game =
                    self.go_online(opening.world, options, outputs, config, listen, network)?;
                if *code || !network.has_sockets() {
                    game.require_code()?;
                }
                game
            }
            Venue::Local | Venue::FlatOut => {
                let session = Session::host(self.program.clone(), opening.world, options)?;
                Match::new(session, None, outputs)
            }
        };
        game.last_tick = self.config.last_tick;
        game.party = party;
        Ok(game)
    }

    /// Unless it says how many, a new match has a seat for each player here, and online one more.
    fn with_seats_for_players(&self, config: &MatchConfig, venue: &Venue) -> MatchConfig {
        let mut config = config.clone();
        if config.players.is_none() && config.load.is_none() && self.players.len() > 1 {
            let guests = u16::from(matches!(venue, Venue::Online { .. }));
            let wanted = self.players.len() as u16 + guests + config.bots;
            config.players = Some(wanted.min(self.program.info().max_seats));
        }
        config
    }

    fn host_options(
        &self,
        config: &MatchConfig,
        venue: &Venue,
        opening: &Opening,
        seed: u64,
    ) -> Result<HostOptions, Error> {
        let is_online = matches!(venue, Venue::Online { .. });
        let is_flat_out = matches!(venue, Venue::FlatOut);
        let seats = opening.world.seats().len() as u16;
        let never_ends = seats == 1 && !self.program.info().cooperative;
        if is_flat_out && never_ends && self.config.last_tick.is_none() {
            return Err(Error::usage(
                "with one seat nobody can win; add --ticks to say when to stop",
            ));
        }
        let people = if is_flat_out { 0 } else { self.players.len() as u16 };
        let Some(free_seats) = seats.checked_sub(people) else {
            return Err(Error::Usage(format!(
                "{people} players are at this machine (--local-players), and the match has {seats} seats (--players)"
            )));
        };
        if config.bots > free_seats {
            return Err(Error::Usage(format!(
                "--bots {} is too many: of {seats} seats (--players), {free_seats} can go to bots",
                config.bots
            )));
        }

        let mut options = HostOptions::default();
        options.mode = opening.mode(config, &*self.program, is_online);
        options.skill = opening.skill(config);
        options.map = config.map.as_deref().map(map_name);
        options.resumes = opening.saved.clone();
        options.setup = opening.setup.clone();
        options.maps = Some(self.mods.clone());
        options.lasts = self.config.lasts();
        options.bots = if is_online { config.bots } else { free_seats };
        options.seed = seed;
        options.input_delay = config.input_delay;
        options.flat_out = is_flat_out;
        options.last_tick = self.config.last_tick.map(Tick);
        options.swappable = self.config.swaps_code && matches!(venue, Venue::Local);
        if !is_flat_out {
            options.player = Some((self.settings.current.name.clone(), self.pilot(seed)));
            // A local match needs no identity, and can be played from a read-only home folder.
            if (is_online || self.home.can_have_secret())
                && let Ok(secret) = self.home.secret()
            {
                options.identity = Some(PlayerId::of(&secret));
            }
        }
        Ok(options)
    }

    fn go_online(
        &self,
        world: World,
        mut options: HostOptions,
        outputs: Outputs,
        config: &MatchConfig,
        listen: Option<&str>,
        network: &Arc<dyn Network>,
    ) -> Result<Match, Error> {
        options.password = config.required_password()?;
        let mut router = self.router(network);
        if network.has_sockets() {
            let wanted = address::listening(listen, self.settings.current.network.udp_port)?;
            bind(&mut router, wanted)?;
        }
        let mut as_guest = self.guest_options(&router, options.players())?;
        as_guest.password.clone_from(&options.password);
        let key = HostKey::of(&as_guest.secret);
        let was_locked = options.resumes.as_ref().is_some_and(|saved| saved.locked);
        if was_locked && options.password.is_none() {
            return Err(Error::usage("that save is of a room with a password; give it one"));
        }
        options.key = Some(key);
        options.online = true;
        options.asks_first = self.config.has_window;
        options.probe = as_guest.probe;
        options.mods = Some(self.mods.clone());
        options.as_guest = Some(as_guest);
        let session = Session::host(self.program.clone(), world, options)?;

        let mut game = Match::new(session, Some(Link::new(router, key.fingerprint())), outputs);
        game.start_listening();
        Ok(game)
    }

    /// A match between bots that leaves no files, to show behind the menus.
    pub fn backdrop(&self, config: &MatchConfig) -> Result<Match, Error> {
        let mut options = HostOptions::default();
        options.bots = config.players.unwrap_or(self.program.info().max_seats.min(BACKDROP_SEATS));
        options.skill = config.skill.unwrap_or_default();
        options.maps = Some(self.mods.clone());
        options.seed = config.seed.unwrap_or_else(home::random_seed);
        let config = MatchConfig { players: Some(options.bots), ..config.clone() };
        let Opening { world, setup, .. } = self.opening(&config, options.seed)?;
        options.setup = setup;
        let session = Session::host(self.program.clone(), world, options)?;
        let outputs = OutputConfig { ignores_scripts: true, ..OutputConfig::default() };
        Ok(Match::new(session, None, self.outputs(outputs)))
    }
}
