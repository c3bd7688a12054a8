use crate::*;
use std::time::Duration;
use tickwright::testing::{
    Conditions, HostOptions, JoinOptions, Lan, Mode, Phase, Pilot, Replay, Request, program,
};
use tickwright::{Occupant, Tick};

fn hosting(mode: Mode, last_tick: u64) -> HostOptions {
    let mut options = HostOptions::default();
    (options.mode, options.last_tick, options.player) =
        (mode, Some(Tick(last_tick)), Some(("host".into(), Pilot::Bot(1))));
    options
}

fn bot_guest(number: u8) -> JoinOptions {
    let mut options = JoinOptions::default();
    (options.pilot, options.secret) = (Pilot::Bot(2), [number; 32]);
    options
}

fn link(round_trip_ms: u32, loss: f32) -> Conditions {
    Conditions::default().delay_ms(round_trip_ms / 2..round_trip_ms / 2 + 1).loss(loss)
}

#[test]
fn a_whole_match_at_five_percent_loss_gives_both_peers_and_the_replay_the_same_hashes() {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let (Table { program, world, .. }, mut lan) = (on_map("cliffs", 2, 1), Lan::seeded(1));
        let host = lan.host(program.clone(), world, hosting(mode, 120_000));
        let guest = lan.join(program.clone(), host, bot_guest(1), link(100, 0.05));
        lan.record(guest);
        lan.run_out(Duration::from_secs(2100));
        assert!(lan.session(guest).confirmed_world().unwrap().outcome().is_some());
        assert!(lan.journal(guest).hashes == lan.journal(host).hashes);
        assert!(lan.journal(guest).offline_hashes(&program).unwrap() == lan.journal(host).hashes);
        let mut replay = Replay::read(program, &lan.take_recording(guest)).unwrap();
        for (&tick, &hash) in lan.journal(host).hashes.iter().rev().step_by(997) {
            assert_eq!(replay.world_at(tick).unwrap().hash(), hash);
        }
    }
}

#[test]
fn joining_two_thousand_beams_takes_under_two_seconds_at_any_age_and_stalls_nobody() {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let (Table { program, world, .. }, mut lan) = (on_map("siege-2000", 4, 1), Lan::seeded(1));
        let mut options = hosting(mode, 100_000);
        options.bots = 2;
        let host = lan.host(program.clone(), world, options);
        let player = lan.join(program.clone(), host, bot_guest(1), link(100, 0.02));
        for age in [100, 600, 1200, 3600] {
            lan.run_to(player, Tick(age));
            let (began, first) = (lan.now(), lan.status(player).confirmed);
            let late = lan.join(program.clone(), host, bot_guest(2), link(100, 0.02));
            lan.run_until(Duration::from_secs(2), |lan| {
                let status = lan.status(late);
                let seated = status
                    .seat
                    .is_some_and(|seat| matches!(status.roster[seat.index()], Occupant::Player(_)));
                seated
                    && status.phase == Phase::Playing
                    && lan.status(host).confirmed.since(status.confirmed) < 10
            });
            println!("{mode:?}, tick {age}: joined in {:?}", lan.now() - began);
            lan.run_for(Duration::from_secs(4) - (lan.now() - began));
            assert!(lan.status(player).confirmed.since(first) >= 236);
            lan.request(late, Request::Leave);
        }
    }
}

/// `TORTURE_SEEDS=1000` runs more.
#[test]
fn everything_going_wrong_at_once_changes_no_hash() {
    let seeds = std::env::var("TORTURE_SEEDS").map_or(12, |count| count.parse().unwrap());
    // Forts that start armed, so that there is a battle within the time.
    let new_world = |seed, seats: u16| on_map(&format!("siege-{}", 64 * seats), seats, seed).world;
    let compared: usize = (0..seeds)
        .map(|seed| Lan::torture(&program::<Redoubt>(), seed, |seats| new_world(seed, seats)))
        .sum();
    println!("{seeds} seeds, {compared} hashes compared");
    assert!(compared as u64 > 2000 * seeds);
}
