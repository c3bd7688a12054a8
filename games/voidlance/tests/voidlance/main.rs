//! Voidlance's tests, and with them those of blueprints, scores and snapshots in play.

mod allocations;
mod blueprints;
mod bosses;
mod bots;
mod cli;
mod console;
#[cfg(all(feature = "client", target_os = "linux"))]
mod couch;
mod crowds;
#[cfg(target_os = "linux")]
mod deployment;
mod mod_check;
#[cfg(target_os = "linux")]
mod resuming;
mod rules;
mod scores;
mod scripts;
#[cfg(target_os = "linux")]
mod serve;
mod snapshots;
mod view;
#[cfg(all(feature = "client", target_os = "linux"))]
mod window;
mod writing;

use std::path::Path;
use tickwright::data::{Blueprint, MapChoice};
use tickwright::{Entity, Error, Orders, Seat, Vec2, World};
use tickwright_testkit::{Ended, Folder};
use voidlance::Voidlance;
use voidlance::rules::*;

type Table = tickwright::testing::Table<Voidlance>;

const FIRST: Seat = Seat(0);
/// The path and the text of a stage in which nothing comes.
const CALM: (&str, &str) =
    ("stages/calm.json", r#"{"order": 0, "seconds": 600, "checkpoints": [5]}"#);

const FIRE: Stick = Stick { push: [0, 0], fire: true, pod: false };
const POD: Stick = Stick { push: [0, 0], fire: false, pod: true };

fn folder() -> Folder {
    Folder::new(env!("CARGO_BIN_EXE_voidlance"))
}

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

/// A match with a mod of these files, each given by its path and its contents.
fn modded(seats: u16, files: &[(&str, impl AsRef<[u8]>)]) -> Result<Table, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Table::with_mods(MapChoice::Any, seats, 1, &[folder.path().into()])
}

/// An empty field, on which the ships are no longer safe.
fn calm(seats: u16) -> Table {
    let mut table = modded(seats, &[CALM]).unwrap();
    table.run(160);
    table
}

/// Moves the stage's clock on to when its boss is due.
fn skip_to_boss(table: &mut Table) {
    table.world.edit(|world| world.resource_mut::<Progress>().clock = 170.0 * 60.0);
}

/// The first stage, just after its boss has come.
fn at_boss(seats: u16) -> Table {
    let mut table = Table::new(MapChoice::Any, seats, 1).unwrap();
    skip_to_boss(&mut table);
    table.run(2);
    table
}

fn add_bots(table: &mut Table, seed: u64) {
    for seat in table.world.seats() {
        table.add_bot(seat, seed);
    }
}

fn put(table: &mut Table, blueprint: &str, at: Vec2) -> Entity {
    table.world.edit(|world| spawn(world, Blueprint::named(blueprint), at)).unwrap()
}

fn put_moving(table: &mut Table, blueprint: &str, at: Vec2, velocity: Vec2) -> Entity {
    let blueprint = Blueprint::named(blueprint);
    table.world.edit(|world| spawn_shot(world, blueprint, at, velocity, None)).unwrap()
}

struct Found {
    entity: Entity,
    at: Vec2,
}

/// Everything that was made from this blueprint.
fn all(world: &World, blueprint: &str) -> Vec<Found> {
    let wanted = Blueprint::named(blueprint);
    let mut found = Vec::new();
    for (entity, &blueprint, place) in &mut world.query::<(Entity, &Blueprint, &Place)>() {
        if blueprint == wanted {
            found.push(Found { entity, at: place.at });
        }
    }
    found
}

fn count(world: &World, blueprint: &str) -> usize {
    all(world, blueprint).len()
}

fn first_ship(world: &World) -> FlyingShip {
    ship_of(world, FIRST).unwrap()
}

fn is_flying(world: &World) -> bool {
    ship_of(world, FIRST).is_some()
}

fn orders(stick: Stick) -> Orders<Voidlance> {
    let mut orders = Orders::default();
    orders.input = stick;
    orders
}

/// Holds the first seat's controls for `ticks`, and lets go for one.
fn hold(table: &mut Table, stick: Stick, ticks: u64) {
    table.order(FIRST, &orders(stick));
    table.run(ticks);
    table.order(FIRST, &Orders::default());
    table.run(1);
}

fn stats(world: &World) -> Stats {
    world.resource::<Stats>().clone()
}

/// The last world of a save or a replay.
fn load_world(path: &Path) -> World {
    tickwright::testing::load::<Voidlance>(path).unwrap()
}

/// Another name that has the same 16-bit hash.
fn name_with_hash_of(blueprint: &str) -> String {
    let mut names = (0..).map(|number| format!("z{number}"));
    names.find(|name| Blueprint::named(name) == Blueprint::named(blueprint)).unwrap()
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "there is no {part:?} in:\n{text}");
}

#[track_caller]
fn assert_failed(ended: &Ended, code: i32, message: &str) {
    assert_eq!(ended.code, Some(code), "{}", ended.stderr);
    assert_contains(&ended.stderr, message);
}

/// Checks that scripts have logged one line for each of `parts`, which contains it.
#[track_caller]
fn assert_logged(table: &Table, parts: &[&str]) {
    assert_eq!(table.log.len(), parts.len(), "{:?}", table.log);
    for (line, part) in table.log.iter().zip(parts) {
        assert_contains(line, part);
    }
}
