//! Arena's tests.

use std::time::Duration;
use tickwright::Tick;
use tickwright::data::MapChoice;
use tickwright::testing::*;

const SOURCE: &str = include_str!("../src/main.rs");

/// The whole game is one file with nothing public, so it is compiled in here.
mod game {
    #![expect(dead_code, reason = "its `main`")]
    include!("../src/main.rs");

    pub fn table(seats: u16, seed: u64) -> super::Table<impl Game> {
        super::Table::<Arena>::new(super::MapChoice::Any, seats, seed).unwrap()
    }
}

#[test]
fn the_game_is_under_150_lines_and_needs_only_the_engine() {
    assert!(SOURCE.lines().count() < 150 && !SOURCE.contains("rustfmt"));
    let dependencies = include_str!("../Cargo.toml")
        .split("[dependencies]")
        .nth(1)
        .unwrap()
        .split("\n[")
        .next()
        .unwrap();
    assert_eq!(dependencies.trim(), "tickwright.workspace = true");
}

#[test]
fn a_match_between_bots_lasts_a_minute_or_more_and_has_a_winner() {
    for (seats, seed) in (0..24).map(|seed| ([2, 2, 3, 8][seed as usize % 4], seed)) {
        let mut table = game::table(seats, seed);
        table.world.seats().for_each(|seat| table.add_bot(seat, seed));
        table.run(36_000);
        let (winner, ticks) =
            (table.world.outcome().and_then(|outcome| outcome.winner), table.world.tick());
        assert!(
            winner.is_some() && ticks >= Tick(3600),
            "{seats} seats, seed {seed}: {winner:?} at tick {ticks}"
        );
    }
}

#[test]
fn rollback_at_150_ms_and_ten_percent_loss_is_on_time_and_cheap() {
    let (Table { program, world, .. }, mut lan) = (game::table(2, 1), Lan::seeded(1));
    let (mut hosting, mut joining) = (HostOptions::default(), JoinOptions::default());
    (hosting.mode, hosting.last_tick, hosting.player) =
        (Mode::Rollback, Some(Tick(3600)), Some(("host".into(), Pilot::Bot(1))));
    joining.pilot = Pilot::Bot(2);
    let host = lan.host(program.clone(), world, hosting);
    let guest = lan.join(program, host, joining, Conditions::default().delay_ms(75..76).loss(0.1));
    lan.run_out(Duration::from_secs(64));
    let (status, rates) =
        (lan.status(host), [host, guest].map(|station| lan.traffic(station).sent / 60));
    println!("{rates:?} bytes a second, {:?}", status.counters);
    assert!(
        status.confirmed == Tick(3600)
            && status.input_delay == 2
            && status.counters.late_inputs <= 36
    );
    assert!(rates.iter().all(|&rate| rate < 8000));
}

/// `TORTURE_SEEDS=1000` runs more.
#[test]
fn everything_going_wrong_at_once_changes_no_hash() {
    let seeds = std::env::var("TORTURE_SEEDS").map_or(25, |count| count.parse().unwrap());
    let compared: usize = (0..seeds)
        .map(|seed| {
            Lan::torture(&game::table(2, 0).program, seed, |seats| game::table(seats, seed).world)
        })
        .sum();
    println!("{seeds} seeds, {compared} hashes compared");
    assert!(compared as u64 > 2000 * seeds);
}

#[test]
fn two_processes_play_in_each_net_mode() {
    let folder = tickwright_testkit::Folder::new(env!("CARGO_BIN_EXE_arena"));
    for net in ["lockstep", "rollback", "snapshot"] {
        let [host, guest] = folder.duel(net, 100);
        assert!(
            host["ticks"] == 100 && guest["ticks"] == 100 && host["entities"] == guest["entities"],
            "{host} {guest}"
        );
        assert!(if net == "snapshot" {
            guest["hash"].is_null()
        } else {
            guest["hash"] == host["hash"]
        });
    }
}

#[test]
fn a_crowd_agrees_in_lockstep_and_in_rollback() {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let (Table { program, world, .. }, mut lan) = (game::table(48, 1), Lan::seeded(1));
        let (mut hosting, seats) = (HostOptions::default(), world.seats());
        (hosting.mode, hosting.last_tick) = (mode, Some(Tick(200)));
        let host = lan.host(program.clone(), world, hosting);
        let join = |seat: tickwright::Seat| {
            let mut joining = JoinOptions::default();
            (joining.pilot, joining.secret) = (Pilot::Bot(1), [seat.0 as u8; 32]);
            lan.join(
                program.clone(),
                host,
                joining,
                Conditions::default().delay_ms(15..25).loss(0.01),
            )
        };
        let guests: Vec<_> = seats.map(join).collect();
        lan.run_out(Duration::from_secs(60));
        let hashes = &lan.journal(host).hashes;
        assert!(
            hashes.len() == 200 && guests.iter().all(|&guest| lan.journal(guest).hashes == *hashes)
        );
    }
}

#[test]
fn released_replays_and_saves_open_whole() {
    for release in tickwright_testkit::releases(env!("CARGO_MANIFEST_DIR")) {
        tickwright_testkit::Folder::new(env!("CARGO_BIN_EXE_arena")).open_released_match(&release);
    }
}
