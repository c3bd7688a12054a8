//! Where a game runs, and which relay it uses.

use crate::lab::Place;
use std::process::Command;
use tickwright_relay::{Relay, RelayConfig};

#[derive(Clone)]
pub struct Machine {
    pub relay_url: String,
    /// `None` for this machine itself. With a relay on loopback, games keep to loopback.
    pub place: Option<Place>,
}

impl Machine {
    /// This machine, with a new relay that runs until it is dropped.
    pub fn with_relay() -> (Self, Relay) {
        let relay = Relay::start(RelayConfig::new(([127, 0, 0, 1], 0).into())).unwrap();
        (Self { relay_url: relay.url(), place: None }, relay)
    }

    /// A game's command, to be run here and with this relay.
    pub fn adapt(&self, mut game: Command) -> Command {
        game.args(["--relay", &self.relay_url]);
        match &self.place {
            Some(place) => place.enter(&game),
            None => game,
        }
    }
}
