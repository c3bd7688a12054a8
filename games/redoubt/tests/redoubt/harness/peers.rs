//! Hosts, guests and connections for the simulated network.

use crate::*;
use tickwright::testing::{Conditions, HostOptions, JoinOptions, Pilot};

/// A host whose own seat a bot plays.
pub fn bot_host(mode: Mode, last_tick: u64) -> HostOptions {
    let mut options = HostOptions::default();
    options.mode = mode;
    options.last_tick = Some(Tick(last_tick));
    options.player = Some(("host".into(), Pilot::Bot(1)));
    options
}

/// A guest that a bot plays. Each `number` gives another identity.
pub fn bot_guest(number: u8) -> JoinOptions {
    let mut options = JoinOptions::default();
    options.pilot = Pilot::Bot(2);
    options.secret = [number; 32];
    options.accept_mods = true;
    options
}

/// `loss` is the share of packets that are lost, from 0 to 1.
pub fn connection(round_trip_ms: u32, loss: f32) -> Conditions {
    let one_way_ms = round_trip_ms / 2;
    Conditions::default().delay_ms(one_way_ms..one_way_ms + 1).loss(loss)
}
