//! Matches that another process hosts.

use super::{Launcher, bind};
use crate::config::JoinConfig;
use crate::error::Error;
use crate::known_hosts::KnownHost;
use crate::network::address::{self, Endpoint};
use crate::network::{Link, Network};
use crate::probe::probe;
use crate::running::Match;
use std::net::SocketAddr;
use std::time::Duration;
use tickwright_net::{JoinOptions, Session};
use tickwright_sim::Tick;

impl Launcher {
    /// Joins a match, also one that is under way.
    pub fn join(&mut self, config: JoinConfig, network: &mut dyn Network) -> Result<Match, Error> {
        self.last_joined = config;
        self.mods.refresh()?;
        self.connect(self.config.accepts_mods, network)
    }

    /// Joins the last host again, now that the player has agreed to its mods.
    pub fn rejoin_accepting_mods(&self, network: &mut dyn Network) -> Result<Match, Error> {
        self.connect(true, network)
    }

    fn connect(&self, accepts_mods: bool, network: &mut dyn Network) -> Result<Match, Error> {
        let JoinConfig { invite, password, spectate, waits_for_ready } = self.last_joined.clone();
        let name = self.player_name()?;
        let endpoint = Endpoint::parse(&invite.address, self.settings.current.network.udp_port)?;
        let addresses = endpoint.addresses()?;
        let known_host = KnownHost::new(&self.home, &endpoint, invite.fingerprint);

        let mut options = JoinOptions::default();
        options.pin = known_host.pin()?;
        options.room_request = invite.room;
        options.takes_time = waits_for_ready;
        options.password = password.filter(|password| !password.is_empty());
        options.mods = Some(self.mods.clone());
        options.accept_mods = accepts_mods;
        options.name = name;
        options.spectate = spectate;
        options.secret = self.home.secret()?;
        options.probe = probe();
        options.pilot = self.pilot(0);
        options.last_tick = self.config.last_tick.map(Tick);

        let mut game = self.dial_each(&addresses, &options, network)?;
        game.known_host = Some(known_host);
        game.subject = Some(endpoint.to_string());
        game.last_tick = self.config.last_tick;
        Ok(game)
    }

    /// A match with whichever of `addresses` answers first. Those that this machine cannot send to,
    /// as when it has no IPv6, are passed over.
    fn dial_each(
        &self,
        addresses: &[SocketAddr],
        options: &JoinOptions,
        network: &mut dyn Network,
    ) -> Result<Match, Error> {
        let mut attempts = Vec::new();
        for &address in addresses {
            attempts.push(self.dial(address, options, network));
        }
        attempts.sort_by_key(Result::is_err);

        // There is at least one address, and this fails only if all did.
        let (session, link) = attempts.remove(0)?;
        let mut game = Match::new(session, Some(link), self.outputs(self.output_config()));
        for (session, link) in attempts.into_iter().flatten() {
            game.fallbacks.push(session, link);
        }
        Ok(game)
    }

    fn dial(
        &self,
        address: SocketAddr,
        options: &JoinOptions,
        network: &mut dyn Network,
    ) -> Result<(Session, Link), Error> {
        let session = Session::join(self.program.clone(), Duration::ZERO, address, options.clone())
            .map_err(|error| Error::about(address, error))?;
        let pipe = bind(network, address::facing(address))?;
        Ok((session, Link::new(pipe)))
    }
}
