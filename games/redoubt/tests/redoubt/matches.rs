//! Whole matches between bots.

use crate::*;
use std::collections::BTreeSet;
use tickwright::Skill;

const MINUTE: u64 = 3600;
const TIME_LIMIT: u64 = 20 * MINUTE;

/// Plays until the match ends or the time is up, and returns the winning team.
fn play_out(table: &mut Table) -> Option<u16> {
    table.run(TIME_LIMIT);
    table.world.outcome()?.winner
}

#[test]
fn bots_finish_their_matches_and_each_seed_gives_another() {
    let mut worlds = Vec::new();
    for seed in 1..=10 {
        let mut table = on_map("cliffs", 2, seed);
        add_bots(&mut table, seed);
        table.run(TIME_LIMIT);
        worlds.push(table.world);
    }

    let mut decided = 0;
    for world in &worlds {
        let has_lost_reactor = |seat| devices(world, seat, "reactor").is_empty();
        if world.outcome().is_some() && (has_lost_reactor(LEFT) || has_lost_reactor(RIGHT)) {
            decided += 1;
        }

        let stats = stats(world);
        assert!(stats.links_built > 0);
        assert!(stats.links_broken > 0);
        assert!(stats.shots_fired > 0);
    }
    assert!(decided >= 9, "{decided}");

    let last_ticks: BTreeSet<Tick> = worlds.iter().map(World::tick).collect();
    assert_eq!(last_ticks.len(), 10);
    // In every build profile and on every platform. It changes with the rules, the data and the bot.
    assert_eq!(format!("{:016x}", worlds[0].hash()), "ab98165c5cfb1f92");
}

#[test]
fn a_large_battle_is_the_same_on_any_number_of_threads() {
    let folder = folder();
    let hashes = [1, 2, 4].map(|threads| {
        let sim =
            format!("sim --map siege-24000 --players 8 --ticks 10 --threads {threads} --json");
        folder.run(&sim).json()["hash"].as_str().unwrap().to_string()
    });
    assert_eq!(hashes[0], hashes[1]);
    assert_eq!(hashes[0], hashes[2]);
}

#[test]
fn a_bot_beats_an_idle_seat_from_either_side() {
    let seed = 3;
    for (seat, team) in [(LEFT, 1), (RIGHT, 2)] {
        let mut table = on_map("cliffs", 2, seed);
        table.add_bot(seat, seed);
        assert_eq!(play_out(&mut table), Some(team));
    }
}

#[test]
fn bots_make_up_for_the_poor_wind_in_a_fort_that_hangs() {
    let mut table = on_map("cavern", 2, 1);
    add_bots(&mut table, 1);

    // The reactor, less two mines, and two sheltered turbines come to about 50.
    let both_have_power =
        |world: &World| world.seats().all(|seat| Treasury::of(world, seat).income.energy > 70.0);
    assert!(table.run_until(8 * MINUTE, both_have_power));
    assert!(table.run_until(TIME_LIMIT, |world| world.outcome().is_some()));
}

#[test]
fn the_generator_gives_as_many_beams_as_asked_for_and_they_stand() {
    for (beams, seats) in [(40, 2), (333, 3), (2000, 2), (2000, 8), (10_000, 8)] {
        let mut table = on_map(&format!("siege-{beams}"), seats, 1);
        table.run(240);

        let standing: Vec<usize> =
            table.world.seats().map(|seat| beam_count(&table.world, seat)).collect();
        assert_eq!(standing.iter().sum::<usize>(), beams, "{standing:?}");
        assert!(standing.iter().all(|count| count.abs_diff(standing[0]) <= 1), "{standing:?}");
    }
}

#[test]
fn every_number_of_seats_has_a_map() {
    for seats in 1..=8 {
        let mut table = Table::new(MapChoice::Any, seats, 1).unwrap();
        add_bots(&mut table, 1);
        table.run(1200);

        assert_eq!(table.world.outcome(), None, "{seats} seats");
        for seat in table.world.seats() {
            assert!(beam_count(&table.world, seat) >= 20, "{seat:?} of {seats}");
        }
    }
}

#[test]
fn hard_beats_easy_and_every_map_can_be_won() {
    let maps = [("cliffs", 2), ("valley", 2), ("cavern", 2), ("terraces", 4), ("stairs", 8)];
    for (seed, (map, seats)) in (0..).zip(maps) {
        let mut table = on_map(map, seats, seed);
        let hard_team = if seed % 2 == 0 { 1 } else { 2 };
        for seat in table.world.seats() {
            let team = table.world.data::<Data>().team(seat);
            let skill = if team == hard_team { Skill::Hard } else { Skill::Easy };
            table.add_skilled_bot(seat, seed, skill);
        }

        assert_eq!(play_out(&mut table), Some(hard_team), "{map}");
    }
}

#[test]
fn the_golden_matches_end_with_their_hashes() {
    folder().play_golden_matches("redoubt");
}
