//! Redoubt's tests, and with them those of the command line and the window.

mod addresses;
mod allocations;
mod building;
mod cli;
mod combat;
mod console;
mod counters;
mod data;
mod matches;
mod mod_check;
mod mods;
mod nature;
mod network;
mod released;
mod reloading;
mod sandbox;
mod scores;
mod scripts;
mod seats;
#[cfg(unix)]
mod sharing;
mod stored;
mod tech;
#[cfg(feature = "client")]
mod view;
#[cfg(all(feature = "client", target_os = "linux"))]
mod window;
mod wreckage;
mod writing;

use redoubt::Redoubt;
use redoubt::data::{Data, DeviceId, MaterialId};
use redoubt::rules::*;
use tickwright::data::MapChoice;
use tickwright::physics::Truss;
use tickwright::testing::{Conditions, HostOptions, JoinOptions, Mode, Pilot};
use tickwright::{Entity, Seat, Tick, Vec2, World};

type Table = tickwright::testing::Table<Redoubt>;

/// On the cliffs, its fort's joints are at x -1400 to -1100 and y 0 to -200, 100 apart.
const LEFT: Seat = Seat(0);
const RIGHT: Seat = Seat(1);

fn folder() -> tickwright_testkit::Folder {
    tickwright_testkit::Folder::new(env!("CARGO_BIN_EXE_redoubt"))
}

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

fn on_map(name: &str, seats: u16, seed: u64) -> Table {
    Table::new(MapChoice::Named(name.into()), seats, seed).unwrap()
}

fn mod_folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// The cliffs with a mod of these files.
fn modded(files: &[(&str, &str)]) -> Result<Table, String> {
    Table::with_mods(MapChoice::Named("cliffs".into()), 2, 1, &[mod_folder(files).path().into()])
        .map_err(|error| error.to_string())
}

const UNLIMITED: (&str, &str) = ("db/rules.lua", "UnlimitedMetal = true UnlimitedEnergy = true");

/// Every weapon and material is unlocked, free, and shoots true.
const RANGE: [(&str, &str); 4] = [
    UNLIMITED,
    (
        "weapons/weapon_list.lua",
        "for _, it in ipairs(Weapons) do it.Prerequisite = nil it.Enabled = true end",
    ),
    ("materials/building_materials.lua", "FindMaterial('shield').Prerequisite = ''"),
    ("weapons/weapon.lua", "RegisterApplyMod(function() FireStdDev = 0 end)"),
];

/// Converts the beams near these places, and waits until they are built.
fn convert(table: &mut Table, seat: Seat, name: &str, places: &[Vec2]) -> Vec<Entity> {
    let material = material(table, name);
    let beams = places.iter().map(|&place| beam(&table.world, seat, place)).collect::<Vec<_>>();
    beams.iter().for_each(|&beam| order(table, seat, Command::Convert { beam, material }));
    finish_work(table);
    beams
}

fn material(table: &Table, name: &str) -> MaterialId {
    table.world.data::<Data>().find_material(name).unwrap()
}

fn kind(table: &Table, name: &str) -> DeviceId {
    table.world.data::<Data>().find_device(name).unwrap()
}

fn devices(world: &World, seat: Seat, name: &str) -> Vec<Entity> {
    let kind = world.data::<Data>().find_device(name).unwrap();
    let mut all = world.query::<(Entity, &Device, &Condition)>();
    all.iter()
        .filter(|(_, device, it)| device.kind == kind && it.owner == Some(seat))
        .map(|(entity, ..)| entity)
        .collect()
}

fn beam(world: &World, seat: Seat, near: Vec2) -> Entity {
    beam_at(world, seat, near, 20.0, |_| true).unwrap().0
}

fn beam_count(world: &World, seat: Seat) -> usize {
    world.query::<(&Beam, &Condition)>().iter().filter(|(_, it)| it.owner == Some(seat)).count()
}

fn health(world: &World, entity: Entity) -> f32 {
    world.get::<Condition>(entity).map_or(0.0, |it| it.health)
}

fn stats(world: &World) -> Stats {
    world.resource::<Stats>().clone()
}

/// Gives a command and runs its tick.
fn order(table: &mut Table, seat: Seat, command: Command) {
    table.command(seat, command);
    table.run(1);
}

fn finish_work(table: &mut Table) {
    assert!(table.run_until(9000, |world| {
        world.query::<&Condition>().iter().all(|it| it.is_finished() || it.owner.is_none())
    }));
}

/// Places a device and waits until it is built.
fn build(table: &mut Table, seat: Seat, name: &str, place: Vec2) -> Entity {
    let kind = kind(table, name);
    let before = devices(&table.world, seat, name);
    assert_eq!(Siting::plan(&table.world, seat, kind, place).verdict, Ok(()), "{name} at {place}");
    order(table, seat, Command::Place { kind, at: place });
    finish_work(table);
    devices(&table.world, seat, name).into_iter().find(|entity| !before.contains(entity)).unwrap()
}

fn aim_at(world: &World, weapon: Entity, target: Vec2) -> Aim {
    let data = world.data::<Data>();
    let device = *world.get::<Device>(weapon).unwrap();
    let gun = data.device(device.kind).gun.as_ref().unwrap();
    solve(
        gun,
        data.projectile(gun.shot),
        wind(world),
        device.pose(world).unwrap().above(gun.barrel.height),
        target,
        0.3,
    )
    .unwrap()
}

/// Waits for a weapon, fires it at `target`, and waits until nothing is in the air.
fn shoot(table: &mut Table, seat: Seat, weapon: Entity, target: Vec2) {
    assert!(table.run_until(6000, |world| can_fire(world, seat, weapon).is_ok()));
    order(table, seat, Command::Fire { weapon, aim: aim_at(&table.world, weapon, target) });
    let fired = |world: &World| world.get::<Weapon>(weapon).is_none_or(|weapon| weapon.rounds == 0);
    table.run_until(600, fired);
    assert!(
        table.run_until(1200, |world| world.query::<&Shot>().iter().next().is_none())
            || table.world.outcome().is_some()
    );
}

fn script(source: &str) -> Table {
    modded(&[("script.lua", source)]).unwrap()
}

fn example_mod(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("mods").join(name)
}

fn hosting(mode: Mode, last_tick: u64) -> HostOptions {
    let mut options = HostOptions::default();
    options.mode = mode;
    options.last_tick = Some(Tick(last_tick));
    options.player = Some(("host".into(), Pilot::Bot(1)));
    options
}

fn bot_guest(number: u8) -> JoinOptions {
    let mut options = JoinOptions::default();
    options.pilot = Pilot::Bot(2);
    options.secret = [number; 32];
    options.accept_mods = true;
    options
}

fn link(round_trip_ms: u32, loss: f32) -> Conditions {
    Conditions::default().delay_ms(round_trip_ms / 2..round_trip_ms / 2 + 1).loss(loss)
}
