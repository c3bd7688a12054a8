use crate::*;
use std::collections::BTreeSet;
use tickwright::Skill;

const TWENTY_MINUTES: u64 = 72_000;

fn play(mut table: Table, seed: u64, bots: &[Seat]) -> World {
    bots.iter().for_each(|&seat| table.add_bot(seat, seed));
    table.run(TWENTY_MINUTES);
    table.world
}

#[test]
fn bots_finish_their_matches_and_each_seed_gives_another() {
    let worlds: Vec<World> =
        (1..=10).map(|seed| play(on_map("cliffs", 2, seed), seed, &[LEFT, RIGHT])).collect();
    let decided = worlds.iter().filter(|world| {
        world.outcome().is_some()
            && [LEFT, RIGHT].iter().any(|&seat| devices(world, seat, "reactor").is_empty())
    });
    assert!(decided.count() >= 9);
    assert!(
        worlds
            .iter()
            .map(stats)
            .all(|stats| stats.links_built > 0 && stats.links_broken > 0 && stats.shots_fired > 0)
    );
    assert_eq!(worlds.iter().map(World::tick).collect::<BTreeSet<_>>().len(), 10);
    // In every build profile and on every platform. It changes with the rules, the data and the bot.
    assert_eq!(format!("{:016x}", worlds[0].hash()), "f51e577b09b523ac");
}

#[test]
fn a_bot_beats_an_idle_seat_from_either_side() {
    for (seat, team) in [(LEFT, 1), (RIGHT, 2)] {
        assert_eq!(play(on_map("cliffs", 2, 3), 3, &[seat]).outcome().unwrap().winner, Some(team));
    }
}

#[test]
fn bots_make_up_for_the_poor_wind_in_a_fort_that_hangs() {
    let mut table = on_map("cavern", 2, 1);
    [LEFT, RIGHT].into_iter().for_each(|seat| table.add_bot(seat, 1));
    // The reactor, less two mines, and two sheltered turbines come to about 50.
    let prospers =
        |world: &World| world.seats().all(|seat| Treasury::of(world, seat).income.energy > 70.0);
    assert!(table.run_until(8 * 3600, prospers));
    assert!(table.run_until(TWENTY_MINUTES, |world| world.outcome().is_some()));
}

#[test]
fn the_generator_gives_as_many_beams_as_asked_for_and_they_stand() {
    for (beams, seats) in [(40, 2), (333, 3), (2000, 2), (2000, 8), (10_000, 8)] {
        let mut table = on_map(&format!("siege-{beams}"), seats, 1);
        table.run(240);
        let standing: Vec<usize> =
            table.world.seats().map(|seat| beam_count(&table.world, seat)).collect();
        assert!(
            standing.iter().sum::<usize>() == beams
                && standing.iter().all(|count| count.abs_diff(standing[0]) <= 1),
            "{standing:?}"
        );
    }
}

#[test]
fn every_number_of_seats_has_a_map() {
    for seats in 1..=8 {
        let mut table = Table::new(MapChoice::Any, seats, 1).unwrap();
        table.world.seats().for_each(|seat| table.add_bot(seat, 1));
        table.run(1200);
        assert!(
            table.world.outcome().is_none()
                && table.world.seats().all(|seat| beam_count(&table.world, seat) >= 20)
        );
    }
}

#[test]
fn hard_beats_easy_and_every_map_can_be_won() {
    for (seed, (map, seats)) in
        (0..).zip([("cliffs", 2), ("valley", 2), ("cavern", 2), ("terraces", 4), ("stairs", 8)])
    {
        let mut table = on_map(map, seats, seed);
        let stronger = 1 + (seed % 2) as u16;
        for seat in table.world.seats() {
            let skill = if table.world.data::<Data>().team(seat) == stronger {
                Skill::Hard
            } else {
                Skill::Easy
            };
            table.add_skilled_bot(seat, seed, skill);
        }
        assert_eq!(
            play(table, seed, &[]).outcome().and_then(|outcome| outcome.winner),
            Some(stronger),
            "{map}"
        );
    }
}

#[test]
fn the_golden_matches_end_with_their_hashes() {
    folder().play_golden_matches("redoubt");
}
