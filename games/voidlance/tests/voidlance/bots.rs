//! How well the bots play, alone and together.

use crate::*;
use std::collections::BTreeSet;
use tickwright::Mode;

fn any_ships_overlap(world: &World) -> bool {
    let ships: Vec<_> = world.seats().filter_map(|seat| ship_of(world, seat)).collect();
    for (index, ship) in ships.iter().enumerate() {
        for other in &ships[..index] {
            let gap = (ship.at - other.at).abs();
            if gap.x < 60.0 && gap.y < 30.0 {
                return true;
            }
        }
    }
    false
}

#[test]
fn four_bots_keep_apart_and_each_gets_a_pod() {
    let mut table = Table::new(MapChoice::Any, 4, 1).unwrap();
    add_bots(&mut table, 1);
    let mut crowded_ticks = 0;
    for _ in 0..10_000 {
        table.run(1);
        if any_ships_overlap(&table.world) {
            crowded_ticks += 1;
        }
    }
    assert!(crowded_ticks < 300, "{crowded_ticks}");
    assert_eq!(count(&table.world, "pod"), 4);
}

#[test]
fn bots_take_turns_with_their_lances() {
    let mut table = at_boss(4);
    add_bots(&mut table, 1);
    let mut lances = BTreeSet::new();
    for _ in 0..600 {
        table.run(1);
        let before = lances.len();
        lances.extend(all(&table.world, "lance_3").iter().map(|lance| lance.entity));
        assert!(lances.len() <= before + 1, "two were fired in one tick");
    }
    assert!(lances.len() >= 16, "{}", lances.len());
}

#[test]
fn a_bot_clears_the_first_stage_on_most_seeds_and_each_seed_gives_another_match() {
    let mut hashes = Vec::new();
    for seed in 0..6 {
        let mut table = Table::new(MapChoice::Any, 1, seed).unwrap();
        table.add_bot(FIRST, seed);
        let is_cleared = table.run_until(30_000, |world| stats(world).stages_cleared > 0);
        if is_cleared {
            hashes.push(table.world.hash());
        }
    }

    assert!(hashes.len() >= 5);
    for [hash, next] in hashes.array_windows() {
        assert_ne!(hash, next);
    }
    // In every build profile and on every platform. It changes with the rules, the data and the bot.
    assert_eq!(format!("{:016x}", hashes[0]), "c4e2115e8ce15430");
}

#[test]
fn two_machines_with_two_players_each_win_the_whole_game_in_each_net_mode() {
    // At 80 ms lockstep delays inputs by ten ticks, which is too late for a bot to dodge.
    for (mode, round_trip_ms) in [(Mode::Lockstep, 40), (Mode::Rollback, 80), (Mode::Snapshot, 80)]
    {
        let Table { program, world, .. } = Table::new(MapChoice::Any, 4, 1).unwrap();
        let results = tickwright_testkit::finish_two_and_two(&program, world, mode, round_trip_ms);
        assert!(results.seats().iter().all(|seat| seat.has_won), "{mode:?}: {results:?}");
    }
}
