//! Matches that another process hosts.

use super::{Launcher, bind};
use crate::Error;
use crate::run::visit::{Acquaintance, Visit};
use crate::run::{Match, address, probe};
use std::time::Duration;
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
}
