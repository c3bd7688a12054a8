//! Matches between peers: on the simulated network, and between processes.

use crate::*;
use std::time::Duration;
use tickwright::Occupant;
use tickwright::physics::Bodies;
use tickwright::testing::{Lan, Phase, Replay, Request, Station, program};

#[test]
fn a_whole_match_at_five_percent_loss_gives_both_peers_and_the_replay_the_same_hashes() {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let Table { program, world, .. } = cliffs();
        let mut lan = Lan::seeded(2);
        let host = lan.host(program.clone(), world, bot_host(mode, 120_000));
        let guest = lan.join(program.clone(), host, bot_guest(1), connection(100, 0.05));
        lan.record(guest);
        lan.run_out(Duration::from_secs(2100));
        let recording = lan.take_recording(guest);

        let hashes = &lan.journal(host).hashes;
        assert!(lan.confirmed_world(guest).unwrap().outcome().is_some());
        assert!(lan.journal(guest).hashes == *hashes, "{mode:?}");
        assert!(lan.journal(guest).offline_hashes(&program).unwrap() == *hashes, "{mode:?}");

        let mut replay = Replay::read(program, &recording).unwrap();
        for (&tick, &hash) in hashes.iter().rev().step_by(997) {
            assert_eq!(replay.world_at(tick).unwrap().hash(), hash);
        }
    }
}

/// Whether `guest` has its seat, and has caught up with `host`.
fn is_playing(lan: &Lan, host: Station, guest: Station) -> bool {
    let status = lan.status(guest);
    let Some(seat) = status.seat else { return false };

    matches!(status.roster[seat.index()], Occupant::Player(_))
        && status.phase == Phase::Playing
        && lan.status(host).confirmed.since(status.confirmed) < 10
}

#[test]
fn joining_two_thousand_beams_takes_under_two_seconds_at_any_age_and_stalls_nobody() {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let Table { program, world, .. } = on_map("siege-2000", 4, 1);
        let mut lan = Lan::seeded(1);
        let mut options = bot_host(mode, 100_000);
        options.bots = 2;
        let host = lan.host(program.clone(), world, options);
        let player = lan.join(program.clone(), host, bot_guest(1), connection(100, 0.02));

        for age in [100, 600, 1200, 3600] {
            lan.run_to(player, Tick(age));
            let began = lan.now();
            let first_tick = lan.status(player).confirmed;

            let newcomer = lan.join(program.clone(), host, bot_guest(2), connection(100, 0.02));
            lan.run_until(Duration::from_secs(2), |lan| is_playing(lan, host, newcomer));
            let joining_time = lan.now() - began;
            println!("{mode:?}, tick {age}: joined in {joining_time:?}");

            // Four seconds are 240 ticks.
            lan.run_for(Duration::from_secs(4) - joining_time);
            assert!(lan.status(player).confirmed.since(first_tick) >= 236);
            lan.request(newcomer, Request::Leave);
        }
    }
}

/// `TORTURE_SEEDS=1000` runs more.
#[test]
fn everything_going_wrong_at_once_changes_no_hash() {
    let seeds = match std::env::var("TORTURE_SEEDS") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => 4,
    };

    let mut compared = 0;
    for seed in 0..seeds {
        // Forts that start armed, so that there is a battle within the time.
        let new_world = |seats: u16| on_map(&format!("siege-{}", 64 * seats), seats, seed).world;
        compared += Lan::torture(&program::<Redoubt>(), seed, new_world);
    }
    println!("{seeds} seeds, {compared} hashes compared");
    assert!(compared as u64 > 2000 * seeds);
}

/// Eight armed forts, well alight and shot through, with wreckage in the air.
fn burning_battle() -> Table {
    let mut table = on_map("siege-640", 8, 4);
    let reactor = devices(&table.world, Seat(7), "reactor")[0];
    set_health(&mut table, reactor, 0.0);

    table.world.edit(|world| {
        for (entity, beam, condition) in &mut world.query::<(Entity, &Beam, &mut Condition)>() {
            let [a, b] = world.resource::<Truss>().segment(beam.link);
            let is_in_last_two_forts = condition.owner >= Some(Seat(6));
            let touches_ground = a.y * b.y == 0.0;
            let is_high_floor = a.y == b.y && a.y < -350.0;
            match entity.index() % 9 {
                0 | 4 => world.insert(entity, Burning { since: Tick(0) }),
                _ if is_in_last_two_forts && touches_ground => condition.health = 0.0,
                1 | 5 if is_high_floor => condition.health = 0.0,
                _ => {}
            }
        }
    });
    table
}

#[test]
fn a_burning_collapsing_four_against_four_passes_the_sync_test_on_host_and_guest_in_both_modes() {
    let folder = folder();
    let world = burning_battle().world;
    tickwright::testing::save::<Redoubt>(&world, &folder.path("battle.save")).unwrap();

    let both = "--headless --bot --sync-test --ticks 360 --json";
    for net in ["lockstep", "rollback"] {
        let mut host = folder.start(&format!(
            "host --listen 127.0.0.1:0 --load battle.save --bots 6 --net {net} {both}"
        ));
        let address = host.wait_for_log("listening on ");
        let guest = folder.start(&format!("join {address} --home {net} {both}"));

        let host_report = host.wait().json();
        let guest_report = guest.wait().json();
        assert_eq!(guest_report["hash"], host_report["hash"], "{net}");
        assert_eq!(guest_report["desyncs"], 0, "{net}");

        let stats = &host_report["stats"];
        assert!(stats["links_broken"].as_u64() > Some(100), "{stats}");
        assert!(stats["fires_started"].as_u64() > Some(0), "{stats}");
    }
}

#[test]
fn the_same_battle_rebuilt_from_its_bytes_at_every_tick_goes_on_identically() {
    let mut plain = burning_battle();
    let mut restored = burning_battle();
    let mut contacts = 0;
    for _ in 0..300 {
        plain.run(1);
        restored.run(1);
        let bytes = restored.world.encode();
        restored.world = restored.program.decode(restored.world.content(), &bytes).unwrap();

        assert_eq!(plain.world.hash(), restored.world.hash(), "tick {}", plain.world.tick());
        contacts += plain.world.resource::<Bodies>().contacts().len();
    }
    assert!(contacts > 300, "{contacts}");
}
