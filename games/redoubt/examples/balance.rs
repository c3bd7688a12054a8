//! Plays bots against each other on every map, and prints how the matches went.
//!
//! `cargo run --release --example balance -- [MATCHES_PER_MAP]`

use redoubt::Redoubt;
use redoubt::data::Data;
use redoubt::rules::Stats;
use std::sync::Mutex;
use tickwright::data::MapChoice;
use tickwright::testing::Table;
use tickwright::{Skill, World};

const MAPS: [(&str, u16); 5] =
    [("cliffs", 2), ("valley", 2), ("cavern", 2), ("terraces", 4), ("stairs", 8)];
const LIMIT_MINUTES: u64 = 25;

struct Fixture {
    map: (&'static str, u16),
    seed: u64,
    /// By team; `None` stands idle.
    skills: [Option<Skill>; 2],
}

fn play(fixture: &Fixture) -> World {
    let table =
        Table::<Redoubt>::new(MapChoice::Named(fixture.map.0.into()), fixture.map.1, fixture.seed);
    let mut table = table.expect("the game's own maps load");
    for seat in table.world.seats() {
        if let Some(skill) = fixture.skills[usize::from(table.world.data::<Data>().team(seat)) - 1]
        {
            table.add_skilled_bot(seat, fixture.seed, skill);
        }
    }
    table.run(LIMIT_MINUTES * 3600);
    table.world
}

/// On every core. The results are in no particular order.
fn play_all(fixtures: impl Iterator<Item = Fixture> + Send) -> Vec<(Fixture, World)> {
    let fixtures = Mutex::new(fixtures);
    let results = Mutex::new(Vec::new());
    let next = || fixtures.lock().expect("no thread panics").next();
    let work = || {
        for fixture in std::iter::from_fn(next) {
            let world = play(&fixture);
            results.lock().expect("no thread panics").push((fixture, world));
        }
    };
    std::thread::scope(|scope| {
        (0..std::thread::available_parallelism().map_or(1, usize::from))
            .for_each(|_| _ = scope.spawn(work))
    });
    results.into_inner().expect("no thread panics")
}

fn winner(world: &World) -> Option<u16> {
    world.outcome()?.winner
}

fn summarise<'a>(name: &str, worlds: impl Iterator<Item = &'a World> + Clone) {
    let mut ticks: Vec<u64> = worlds.clone().map(|world| world.tick().0).collect();
    ticks.sort_unstable();
    let [left, right] =
        [1, 2].map(|team| worlds.clone().filter(|world| winner(world) == Some(team)).count());
    let ended = worlds.filter(|world| world.outcome().is_some()).count();
    let minutes = ticks[ticks.len() / 2] as f32 / 3600.0;
    println!(
        "{name:9} {ended:3} of {:3} ended, median {minutes:4.1} minutes, left {left} to right {right}",
        ticks.len()
    );
}

fn main() {
    let each: u64 =
        std::env::args().nth(1).and_then(|count| count.parse().ok()).unwrap_or(20).max(1);
    let even = MAPS.into_iter().flat_map(|map| {
        (0..each).map(move |seed| Fixture { map, seed, skills: [Some(Skill::Normal); 2] })
    });
    let results = play_all(even);
    for map in MAPS {
        summarise(
            map.0,
            results.iter().filter(|(fixture, _)| fixture.map == map).map(|(_, world)| world),
        );
    }
    summarise("all", results.iter().map(|(_, world)| world));
    for (at, kind) in results[0].1.data::<Data>().projectiles.iter().enumerate() {
        let hit = |world: &World| {
            world.resource::<Stats>().hits_by_projectile.get(at).is_some_and(|&hits| hits > 0)
        };
        println!(
            "{:10} hit something in {} matches",
            kind.save_name,
            results.iter().filter(|(_, world)| hit(world)).count()
        );
    }
    for pair in [[Some(Skill::Hard), Some(Skill::Easy)], [Some(Skill::Easy), None]] {
        // The stronger side changes ends, on each of the three maps for two.
        let fixture = |seed: u64| Fixture {
            map: MAPS[seed as usize % 3],
            seed,
            skills: if seed.is_multiple_of(2) { pair } else { [pair[1], pair[0]] },
        };
        let results = play_all((0..each).map(fixture));
        let wins = results
            .iter()
            .filter(|(fixture, world)| winner(world) == Some(1 + (fixture.seed % 2) as u16))
            .count();
        println!("{:?} beat {:?} in {wins} of {each}", pair[0], pair[1]);
    }
}
