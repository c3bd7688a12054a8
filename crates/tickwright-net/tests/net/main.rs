//! The netcode's tests. All run real QUIC on the simulated network, in virtual time.

mod couch;
mod damage;
mod desync;
mod hostile;
mod joining;
mod levels;
mod lobby;
mod lockstep;
mod memory;
mod migration;
mod mods;
mod rematches;
mod replays;
mod rollback;
mod seats;
mod secrets;
mod snapshots;
mod sync_test;
mod time;
mod torture;
mod toy;
mod trek;
mod wire;

use std::time::Duration;
use tickwright_net::*;
use tickwright_sim::*;
use toy::*;

/// The modes in which every peer simulates the match.
const MODES: [Mode; 2] = [Mode::Lockstep, Mode::Rollback];
/// A last tick that no test reaches.
const NEVER: u64 = u64::MAX;

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn link(round_trip_ms: u32, loss: f32) -> Conditions {
    let one_way_ms = round_trip_ms / 2;
    Conditions::default().delay_ms(one_way_ms..one_way_ms + 1).loss(loss)
}

/// A host whose own seat a bot plays.
fn hosting(mode: Mode, last_tick: u64) -> HostOptions {
    let mut options = HostOptions::default();
    options.mode = mode;
    options.last_tick = Some(Tick(last_tick));
    options.player = Some(("host".into(), Pilot::Bot(0)));
    options
}

/// A guest whose seat a bot plays. Guests with the same number are the same player.
fn bot_guest(number: u8) -> JoinOptions {
    let mut options = JoinOptions::default();
    options.name = format!("guest {number}");
    options.secret = [number; 32];
    options.pilot = Pilot::Bot(number.into());
    options
}

/// A guest that does only what the test orders.
fn human_guest(number: u8) -> JoinOptions {
    let mut options = bot_guest(number);
    options.pilot = Pilot::Person;
    options
}

fn spectator(number: u8) -> JoinOptions {
    let mut options = bot_guest(number);
    options.spectate = true;
    options
}

/// A network with a host, and a bot guest on each of `links`, numbered from 1.
fn start<const N: usize>(
    seed: u64,
    options: HostOptions,
    links: [Conditions; N],
) -> (Lan, Station, [Station; N]) {
    let mut lan = Lan::seeded(seed);
    let seats = 1 + N as u16 + options.bots;
    let host = lan.host(toy(), toy_world(seats), options);
    let mut guests = Vec::new();
    for (number, conditions) in (1..).zip(links) {
        guests.push(lan.join(toy(), host, bot_guest(number), conditions));
    }
    (lan, host, guests.try_into().unwrap())
}

/// Each guest reached the host's last tick, with the hashes of an offline run of its frames.
#[track_caller]
fn assert_in_sync(lan: &Lan, host: Station, guests: &[Station]) {
    let offline = lan.journal(host).offline_hashes(&toy()).unwrap();
    for &station in guests.iter().chain([&host]) {
        assert_no_failure(lan, station);
        let hashes = &lan.journal(station).hashes;
        assert_eq!(hashes.last_key_value(), offline.last_key_value(), "{station:?}");
        for (tick, hash) in hashes {
            assert_eq!(*hash, offline[tick], "{station:?} at tick {tick}");
        }
        assert_eq!(lan.status(station).counters.desyncs, 0);
    }
}

#[track_caller]
fn assert_no_failure(lan: &Lan, station: Station) {
    assert!(lan.failure(station).is_none(), "{station:?}: {:?}", lan.failure(station));
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{text:?} does not contain {part:?}");
}

#[track_caller]
fn assert_starts_with(text: &str, start: &str) {
    assert!(text.starts_with(start), "{text:?} does not start with {start:?}");
}

/// The message of the error that ended a station's session.
#[track_caller]
fn failure(lan: &Lan, station: Station) -> String {
    lan.failure(station).expect("it failed").to_string()
}

/// Why a station was sent away.
#[track_caller]
fn refusal(lan: &Lan, station: Station) -> Refusal {
    match lan.failure(station) {
        Some(tickwright_net::Error::Refused(refusal)) => refusal.clone(),
        other => panic!("{station:?} was not refused: {other:?}"),
    }
}

/// All that a station's player was told.
fn notices(lan: &Lan, station: Station) -> Vec<String> {
    lan.journal(station).notices.iter().map(ToString::to_string).collect()
}

/// The names that a station has for the seats.
fn roster(lan: &Lan, station: Station) -> Vec<String> {
    lan.status(station).roster.iter().map(ToString::to_string).collect()
}

fn timeline(lan: &Lan, station: Station) -> &Timeline {
    lan.session(station).timeline().expect("it has joined")
}
