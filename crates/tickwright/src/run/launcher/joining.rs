//! Matches that another process hosts.

use super::{Launcher, bind};
use crate::Error;
use crate::run::address::{self, Endpoint};
use crate::run::known_hosts::KnownHost;
use crate::run::{Match, Visit, probe};
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;
use tickwright_net::parts::check_name;
use tickwright_net::{JoinOptions, Session};
use tickwright_sim::Tick;

impl Launcher {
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
        check_name(&self.settings.current.name).map_err(|why| Error::Usage(why.to_string()))?;
        let endpoint = Endpoint::parse(&typed, self.settings.current.network.udp_port)?;
        let addresses = endpoint.addresses()?;
        let known = KnownHost::new(&self.home, &endpoint, pin);
        let mut join = JoinOptions::default();
        join.pin = known.pin()?;
        join.errand = errand;
        join.takes_time = takes_time;
        join.password = password.filter(|it| !it.is_empty());
        join.mods = Some(self.shelf.clone());
        join.accept_mods = accept_mods;
        join.name = self.settings.current.name.clone();
        join.spectate = spectate;
        join.secret = self.home.secret()?;
        join.probe = probe();
        join.pilot = self.pilot(0);
        join.last_tick = self.options.ticks.map(Tick);
        let mut game = self.dial_each(&addresses, &join)?;
        game.known_host = Some(known);
        game.subject = Some(endpoint.to_string());
        game.workbench = Some(self.workbench());
        Ok(game)
    }

    /// A match with whichever of `addresses` answers first. Those that this machine cannot send to,
    /// as when it has no IPv6, are passed over.
    fn dial_each(&self, addresses: &[SocketAddr], join: &JoinOptions) -> Result<Match, Error> {
        let mut attempts: Vec<_> = addresses.iter().map(|it| self.dial(*it, join)).collect();
        attempts.sort_by_key(Result::is_err);
        let (session, socket) = attempts.remove(0)?;
        let mut game = Match::new(session, Some(socket), self.outputs(self.windowed))?;
        for (session, socket) in attempts.into_iter().flatten() {
            game.add_fallback(session, socket)?;
        }
        Ok(game)
    }

    fn dial(&self, address: SocketAddr, join: &JoinOptions) -> Result<(Session, UdpSocket), Error> {
        let session = Session::join(self.program.clone(), Duration::ZERO, address, join.clone())
            .map_err(|why| Error::about(address, why))?;
        Ok((session, bind(address::facing(address))?))
    }
}
