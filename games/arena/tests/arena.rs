//! Arena's tests.

use std::time::Duration;
use tickwright::Tick;
use tickwright::data::MapChoice;
use tickwright::testing::*;
use tickwright_testkit::Folder;

/// The whole game is one file with nothing public, so it is compiled in here.
mod game {
    #![expect(dead_code, reason = "its `main`")]
    include!("../src/main.rs");

    pub fn table(seats: u16, seed: u64) -> super::Table<impl Game> {
        super::Table::<Arena>::new(super::MapChoice::Any, seats, seed).unwrap()
    }
}

const ONE_MINUTE: Tick = Tick(3600);

fn folder() -> Folder {
    Folder::new(env!("CARGO_BIN_EXE_arena"))
}

#[test]
fn the_game_needs_only_the_engine() {
    let manifest = include_str!("../Cargo.toml");
    let (_, rest) = manifest.split_once("[dependencies]").unwrap();
    let (dependencies, _) = rest.split_once("\n[").unwrap();
    assert_eq!(dependencies.trim(), "tickwright.workspace = true");
}

#[test]
fn a_match_between_bots_lasts_a_minute_or_more_and_has_a_winner() {
    let seat_counts = [2, 2, 3, 8].into_iter().cycle();
    for (seed, seats) in (0..24).zip(seat_counts) {
        let mut table = game::table(seats, seed);
        for seat in table.world.seats() {
            table.add_bot(seat, seed);
        }
        table.run(36_000);

        let winner = table.world.outcome().and_then(|outcome| outcome.winner);
        let last_tick = table.world.tick();
        assert!(winner.is_some(), "{seats} seats, seed {seed}: no winner at tick {last_tick}");
        assert!(last_tick >= ONE_MINUTE, "{seats} seats, seed {seed}: over at tick {last_tick}");
    }
}

#[test]
fn rollback_at_150_ms_and_ten_percent_loss_is_on_time_and_cheap() {
    let Table { program, world, .. } = game::table(2, 1);
    let mut lan = Lan::seeded(1);

    let mut hosting = HostOptions::default();
    hosting.mode = Mode::Rollback;
    hosting.last_tick = Some(ONE_MINUTE);
    hosting.player = Some(("host".into(), Pilot::Bot(1)));
    let host = lan.host(program.clone(), world, hosting);

    let mut joining = JoinOptions::default();
    joining.pilot = Pilot::Bot(2);
    let link = Conditions::default().delay_ms(75..76).loss(0.1);
    let guest = lan.join(program, host, joining, link);
    lan.run_out(Duration::from_secs(64));

    let status = lan.status(host);
    let host_rate = lan.traffic(host).sent / 60;
    let guest_rate = lan.traffic(guest).sent / 60;
    println!("[{host_rate}, {guest_rate}] bytes a second, {:?}", status.counters);
    assert_eq!(status.confirmed, ONE_MINUTE);
    assert_eq!(status.input_delay, 2);
    assert!(status.counters.late_inputs <= 36);
    assert!(host_rate < 8000);
    assert!(guest_rate < 8000);
}

/// `TORTURE_SEEDS=1000` runs more.
#[test]
fn everything_going_wrong_at_once_changes_no_hash() {
    let seeds = match std::env::var("TORTURE_SEEDS") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => 25,
    };
    let mut compared = 0;
    for seed in 0..seeds {
        let program = game::table(2, 0).program;
        compared += Lan::torture(&program, seed, |seats| game::table(seats, seed).world);
    }
    println!("{seeds} seeds, {compared} hashes compared");
    assert!(compared as u64 > 2000 * seeds);
}

#[test]
fn two_processes_play_in_each_net_mode() {
    let folder = folder();
    for net in ["lockstep", "rollback", "snapshot"] {
        let [host, guest] = folder.duel(net, 100);
        assert_eq!(host["ticks"], 100, "{net}");
        assert_eq!(guest["ticks"], 100, "{net}");
        assert_eq!(host["entities"], guest["entities"], "{net}");
        if net == "snapshot" {
            assert!(guest["hash"].is_null());
        } else {
            assert_eq!(guest["hash"], host["hash"], "{net}");
        }
    }
}

#[test]
fn two_machines_with_two_players_each_finish_a_match_in_each_net_mode() {
    for mode in [Mode::Lockstep, Mode::Rollback, Mode::Snapshot] {
        let Table { program, world, .. } = game::table(4, 1);
        let results = tickwright_testkit::finish_two_and_two(&program, world, mode, 80);
        assert!(results.seats().iter().all(|seat| seat.score > Some(0)), "{mode:?}: {results:?}");
    }
}

#[test]
fn two_processes_take_two_seats_each() {
    let folder = folder();
    let run = "--local-players 2 --bot --headless --ticks 60 --json";
    let mut host = folder.start(&format!("host --listen 127.0.0.1:0 --players 4 --name Ann {run}"));
    let address = host.wait_for_log("listening on ");
    let guest = folder.run(&format!("join {address} --home guest --name Bob {run}")).json();
    host.wait_for_log("Bob and Bob 2 joined");
    assert_eq!(host.wait().json()["hash"], guest["hash"]);
}

#[test]
fn more_players_than_seats_and_an_unknown_option_are_mistakes_of_usage() {
    let folder = folder();
    for (arguments, message) in [
        ("play --headless --local-players 3 --players 2", "3 players are at this machine"),
        ("play --headless --local-players 9", "9 is not in 1..=8"),
        ("sim --local-players 2", "`sim` has no use for --local-players"),
        ("sim --option goal=3", "there is no option `goal`; arena has none"),
        ("sim --option goal", "write it as NAME=CHOICE"),
    ] {
        let ended = folder.run(arguments);
        assert_eq!(ended.code, Some(2), "{arguments}");
        assert!(ended.stderr.contains(message), "{arguments}: {}", ended.stderr);
    }
}

#[test]
fn a_crowd_agrees_in_lockstep_and_in_rollback() {
    const SEATS: u8 = 48;
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let Table { program, world, .. } = game::table(SEATS.into(), 1);
        let mut lan = Lan::seeded(1);

        let mut hosting = HostOptions::default();
        hosting.mode = mode;
        hosting.last_tick = Some(Tick(200));
        let host = lan.host(program.clone(), world, hosting);

        let mut guests = Vec::new();
        for number in 0..SEATS {
            let mut joining = JoinOptions::default();
            joining.pilot = Pilot::Bot(1);
            joining.secret = [number; 32];
            let link = Conditions::default().delay_ms(15..25).loss(0.01);
            guests.push(lan.join(program.clone(), host, joining, link));
        }
        lan.run_out(Duration::from_secs(60));

        let hashes = &lan.journal(host).hashes;
        assert_eq!(hashes.len(), 200);
        for guest in guests {
            assert_eq!(&lan.journal(guest).hashes, hashes);
        }
    }
}

#[test]
fn released_replays_and_saves_open_whole() {
    for release in tickwright_testkit::releases(env!("CARGO_MANIFEST_DIR")) {
        folder().open_released_match(&release);
    }
}
