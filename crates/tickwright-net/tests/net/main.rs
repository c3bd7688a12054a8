//! The netcode's tests. All run real QUIC on the simulated wire, in virtual time.

mod desync;
mod hostile;
mod joining;
mod lobby;
mod lockstep;
mod mods;
mod replays;
mod rollback;
mod seats;
mod secrets;
mod snapshots;
mod sync_test;
mod time;
mod toy;
mod wire;

use std::time::Duration;
use tickwright_net::*;
use tickwright_sim::*;
use toy::*;

const MODES: [Mode; 2] = [Mode::Lockstep, Mode::Rollback];

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

fn link(round_trip_ms: u32, loss: f32) -> Conditions {
    Conditions::default().delay_ms(round_trip_ms / 2..round_trip_ms / 2 + 1).loss(loss)
}

/// A host whose own seat a bot plays.
fn hosting(mode: Mode, last_tick: u64) -> HostOptions {
    let mut options = HostOptions::default();
    options.mode = mode;
    options.last_tick = Some(Tick(last_tick));
    options.player = Some(("host".into(), Pilot::Bot(0)));
    options
}

/// Guests of the same number have the same home.
fn guest(number: u8) -> JoinOptions {
    let mut options = JoinOptions::default();
    options.name = format!("guest {number}");
    options.secret = [number; 32];
    options.pilot = Pilot::Bot(number.into());
    options
}

fn person(number: u8) -> JoinOptions {
    let mut options = guest(number);
    options.pilot = Pilot::Person;
    options
}

/// A host, and a bot guest on each of `links`.
fn start<const N: usize>(
    seed: u64,
    options: HostOptions,
    links: [Conditions; N],
) -> (Lan, Station, [Station; N]) {
    let mut lan = Lan::seeded(seed);
    let host = lan.host(toy(), world(1 + N as u16 + options.bots), options);
    let mut number = 0;
    let guests = links.map(|conditions| {
        number += 1;
        lan.join(toy(), host, guest(number), conditions)
    });
    (lan, host, guests)
}

/// Each guest reached the host's last tick, with the hashes of an offline run of its frames.
#[track_caller]
fn assert_in_sync(lan: &Lan, host: Station, guests: &[Station]) {
    let offline = lan.journal(host).offline_hashes(&toy()).unwrap();
    for &station in guests.iter().chain([&host]) {
        let hashes = &lan.journal(station).hashes;
        assert!(lan.session(station).failure().is_none(), "{:?}", lan.session(station).failure());
        assert_eq!(hashes.last_key_value(), offline.last_key_value(), "{station:?}");
        assert!(hashes.iter().all(|(tick, hash)| offline[tick] == *hash), "{station:?}");
        assert_eq!(lan.status(station).counters.desyncs, 0);
    }
}

fn failure(lan: &Lan, station: Station) -> String {
    lan.session(station).failure().expect("it failed").to_string()
}

fn notices(lan: &Lan, station: Station) -> Vec<String> {
    lan.journal(station).notices.iter().map(ToString::to_string).collect()
}
