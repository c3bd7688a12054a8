//! Plays bots against each other on every map, and prints how the matches went.
//!
//! `cargo run --release --example balance -- [MATCHES_PER_MAP]`

use redoubt::Redoubt;
use redoubt::data::Data;
use redoubt::rules::Stats;
use std::sync::Mutex;
use std::thread;
use tickwright::data::MapChoice;
use tickwright::testing::Table;
use tickwright::{Skill, TICK_RATE, World};

const MAPS: [MapSetup; 5] = [
    MapSetup { name: "cliffs", seats: 2 },
    MapSetup { name: "valley", seats: 2 },
    MapSetup { name: "cavern", seats: 2 },
    MapSetup { name: "terraces", seats: 4 },
    MapSetup { name: "stairs", seats: 8 },
];
const DEFAULT_MATCHES_PER_MAP: u64 = 20;
const LIMIT_MINUTES: u64 = 25;
const TICKS_PER_MINUTE: u64 = 60 * TICK_RATE as u64;
const LEFT_TEAM: u16 = 1;
const RIGHT_TEAM: u16 = 2;

#[derive(Clone, Copy, PartialEq)]
struct MapSetup {
    name: &'static str,
    seats: u16,
}

/// A match to play. A team with no skill stands idle.
struct Matchup {
    map: MapSetup,
    seed: u64,
    left: Option<Skill>,
    right: Option<Skill>,
}

/// A match that has ended, or has reached the time limit.
struct Played {
    matchup: Matchup,
    world: World,
}

impl Played {
    fn was_won_by(&self, team: u16) -> bool {
        self.world.outcome().is_some_and(|outcome| outcome.winner == Some(team))
    }
}

fn main() {
    let count = std::env::args().nth(1).and_then(|count| count.parse().ok());
    let matches_per_map = count.unwrap_or(DEFAULT_MATCHES_PER_MAP).max(1);

    let even_matches = play_even_matches(matches_per_map);
    for map in MAPS {
        let on_map: Vec<_> =
            even_matches.iter().filter(|played| played.matchup.map == map).collect();
        print_summary(map.name, &on_map);
    }
    let all: Vec<_> = even_matches.iter().collect();
    print_summary("all", &all);
    print_projectile_use(&even_matches);

    compare_skills(Some(Skill::Hard), Some(Skill::Easy), matches_per_map);
    compare_skills(Some(Skill::Easy), None, matches_per_map);
}

fn play_even_matches(matches_per_map: u64) -> Vec<Played> {
    let skill = Some(Skill::Normal);
    let mut matchups = Vec::new();
    for map in MAPS {
        for seed in 0..matches_per_map {
            matchups.push(Matchup { map, seed, left: skill, right: skill });
        }
    }
    play_all(matchups)
}

/// Prints how often the stronger side wins. It changes ends, on each of the maps for two.
fn compare_skills(stronger: Option<Skill>, weaker: Option<Skill>, matches: u64) {
    let duel_maps: Vec<_> = MAPS.into_iter().filter(|map| map.seats == 2).collect();
    let stronger_team = |seed: u64| if seed.is_multiple_of(2) { LEFT_TEAM } else { RIGHT_TEAM };

    let mut matchups = Vec::new();
    for seed in 0..matches {
        let map = duel_maps[seed as usize % duel_maps.len()];
        if stronger_team(seed) == LEFT_TEAM {
            matchups.push(Matchup { map, seed, left: stronger, right: weaker });
        } else {
            matchups.push(Matchup { map, seed, left: weaker, right: stronger });
        }
    }

    let results = play_all(matchups);
    let wins =
        results.iter().filter(|played| played.was_won_by(stronger_team(played.matchup.seed)));
    println!("{stronger:?} beat {weaker:?} in {} of {matches}", wins.count());
}

/// Plays on every core. The results are in no particular order.
fn play_all(matchups: Vec<Matchup>) -> Vec<Played> {
    let queue = Mutex::new(matchups.into_iter());
    let results = Mutex::new(Vec::new());
    let next_matchup = || queue.lock().expect("no thread panics").next();

    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| {
                while let Some(matchup) = next_matchup() {
                    let played = play(matchup);
                    results.lock().expect("no thread panics").push(played);
                }
            });
        }
    });
    results.into_inner().expect("no thread panics")
}

fn play(matchup: Matchup) -> Played {
    let Matchup { map, seed, left, right } = matchup;
    let mut table = Table::<Redoubt>::new(MapChoice::Named(map.name.into()), map.seats, seed)
        .expect("the game's own maps load");

    for seat in table.world.seats() {
        let team = table.world.data::<Data>().team(seat);
        let skill = if team == LEFT_TEAM { left } else { right };
        if let Some(skill) = skill {
            table.add_skilled_bot(seat, seed, skill);
        }
    }
    table.run(LIMIT_MINUTES * TICKS_PER_MINUTE);
    Played { matchup, world: table.world }
}

fn print_summary(name: &str, matches: &[&Played]) {
    let mut lengths: Vec<u64> = matches.iter().map(|played| played.world.tick().0).collect();
    lengths.sort_unstable();
    let minutes = lengths[lengths.len() / 2] as f32 / TICKS_PER_MINUTE as f32;

    let total = matches.len();
    let ended = matches.iter().filter(|played| played.world.outcome().is_some()).count();
    let left = matches.iter().filter(|played| played.was_won_by(LEFT_TEAM)).count();
    let right = matches.iter().filter(|played| played.was_won_by(RIGHT_TEAM)).count();
    println!(
        "{name:9} {ended:3} of {total:3} ended, median {minutes:4.1} minutes, \
         left {left} to right {right}"
    );
}

fn print_projectile_use(matches: &[Played]) {
    let projectiles = &matches[0].world.data::<Data>().projectiles;
    for (index, kind) in projectiles.iter().enumerate() {
        let has_hit = |played: &&Played| {
            let stats = played.world.resource::<Stats>();
            stats.hits_by_projectile.get(index).is_some_and(|&hits| hits > 0)
        };
        let count = matches.iter().filter(has_hit).count();
        println!("{:10} hit something in {count} matches", kind.save_name);
    }
}
