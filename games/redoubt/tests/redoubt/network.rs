use crate::*;
use std::time::Duration;
use tickwright::Occupant;
use tickwright::testing::{Lan, Phase, Replay, Request, program};

#[test]
fn a_whole_match_at_five_percent_loss_gives_both_peers_and_the_replay_the_same_hashes() {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let Table { program, world, .. } = on_map("cliffs", 2, 1);
        let mut lan = Lan::seeded(1);
        let host = lan.host(program.clone(), world, hosting(mode, 120_000));
        let guest = lan.join(program.clone(), host, bot_guest(1), link(100, 0.05));
        lan.record(guest);
        lan.run_out(Duration::from_secs(2100));
        assert!(lan.confirmed_world(guest).unwrap().outcome().is_some());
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
        let Table { program, world, .. } = on_map("siege-2000", 4, 1);
        let mut lan = Lan::seeded(1);
        let mut options = hosting(mode, 100_000);
        options.bots = 2;
        let host = lan.host(program.clone(), world, options);
        let player = lan.join(program.clone(), host, bot_guest(1), link(100, 0.02));
        for age in [100, 600, 1200, 3600] {
            lan.run_to(player, Tick(age));
            let began = lan.now();
            let first = lan.status(player).confirmed;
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

/// Eight armed forts, well alight and shot through, with wreckage in the air.
fn inferno() -> Table {
    let mut table = on_map("siege-640", 8, 4);
    let reactor = devices(&table.world, Seat(7), "reactor")[0];
    table.world.edit(|world| {
        world.get_mut::<Condition>(reactor).unwrap().health = 0.0;
        for (entity, beam, condition) in &mut world.query::<(Entity, &Beam, &mut Condition)>() {
            let [a, b] = world.resource::<Truss>().segment(beam.link);
            match entity.index() % 9 {
                0 | 4 => world.insert(entity, Burning { since: Tick(0) }),
                // The ground floors of two forts.
                _ if condition.owner >= Some(Seat(6)) && a.y * b.y == 0.0 => condition.health = 0.0,
                1 | 5 if a.y == b.y && a.y < -350.0 => condition.health = 0.0,
                _ => {}
            }
        }
    });
    table
}

#[test]
fn a_burning_collapsing_four_against_four_passes_the_sync_test_on_host_and_guest_in_both_modes() {
    let folder = folder();
    tickwright::testing::save::<Redoubt>(&inferno().world, &folder.path("inferno.save")).unwrap();
    for net in ["lockstep", "rollback"] {
        let mut host = folder.start(&format!(
            "host --listen 127.0.0.1:0 --load inferno.save --bots 6 --net {net} --headless --bot --sync-test --ticks 360 --json"
        ));
        let address = host.hear("listening on ");
        let guest = folder.start(&format!(
            "join {address} --home {net} --headless --bot --sync-test --ticks 360 --json"
        ));
        let [host, guest] = [host, guest].map(|peer| peer.wait().json());
        assert_eq!((&host["hash"], &guest["desyncs"]), (&guest["hash"], &0.into()), "{net}");
        assert!(
            host["stats"]["links_broken"].as_u64() > Some(100)
                && host["stats"]["fires_started"].as_u64() > Some(0),
            "{host}"
        );
    }
}

#[test]
fn the_same_battle_rebuilt_from_its_bytes_at_every_tick_goes_on_identically() {
    let [mut plain, mut restored] = [inferno(), inferno()];
    let mut contacts = 0;
    for _ in 0..300 {
        [&mut plain, &mut restored].into_iter().for_each(|table| table.run(1));
        restored.world =
            restored.program.decode(restored.world.content(), &restored.world.encode()).unwrap();
        assert_eq!(plain.world.hash(), restored.world.hash(), "tick {}", plain.world.tick());
        contacts += plain.world.resource::<tickwright::physics::Bodies>().contacts().len();
    }
    assert!(contacts > 300, "{contacts}");
}
