//! Voidlance's tests, and with them those of blueprints, scores and snapshots in play.

mod allocations;
mod blueprints;
mod cli;
mod console;
mod growth;
mod mod_check;
mod resuming;
mod rules;
mod scores;
mod scripts;
mod serve;
mod snapshots;
#[cfg(all(feature = "client", target_os = "linux"))]
mod window;
mod writing;

use tickwright::data::{Blueprint, MapChoice};
use tickwright::{Entity, Orders, Seat, Vec2, World};
use voidlance::Voidlance;
use voidlance::rules::*;

type Table = tickwright::testing::Table<Voidlance>;

const FIRST: Seat = Seat(0);
/// A stage in which nothing comes.
const CALM: (&str, &str) =
    ("stages/calm.json", r#"{"order": 0, "seconds": 600, "checkpoints": [5]}"#);

fn folder() -> tickwright_testkit::Folder {
    tickwright_testkit::Folder::new(env!("CARGO_BIN_EXE_voidlance"))
}

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

fn modded(seats: u16, files: &[(&str, impl AsRef<[u8]>)]) -> Result<Table, String> {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Table::with_mods(MapChoice::Any, seats, 1, &[folder.path().into()])
        .map_err(|error| error.to_string())
}

/// An empty field, on which the ships are no longer safe.
fn calm(seats: u16) -> Table {
    let mut table = modded(seats, &[CALM]).unwrap();
    table.run(160);
    table
}

fn put(table: &mut Table, name: &str, place: Vec2, velocity: Option<Vec2>) -> Entity {
    table.world.edit(|world| spawn(world, Blueprint::named(name), place, velocity, None).unwrap())
}

fn all(world: &World, name: &str) -> Vec<(Entity, Vec2)> {
    let mut things = world.query::<(Entity, &Blueprint, &Place)>();
    things
        .iter()
        .filter(|it| *it.1 == Blueprint::named(name))
        .map(|(entity, _, place)| (entity, place.at))
        .collect()
}

fn orders(push: Vec2, fire: bool, pod: bool) -> Orders<Voidlance> {
    let mut orders = Orders::default();
    orders.input = Stick::new(push, fire, pod);
    orders
}

/// Holds the first seat's controls for `ticks`, and lets go for one.
fn hold(table: &mut Table, push: Vec2, fire: bool, pod: bool, ticks: u64) {
    for (orders, ticks) in [(orders(push, fire, pod), ticks), (Orders::default(), 1)] {
        table.order(FIRST, &orders);
        table.run(ticks);
    }
}

fn stats(world: &World) -> Stats {
    world.resource::<Stats>().clone()
}
