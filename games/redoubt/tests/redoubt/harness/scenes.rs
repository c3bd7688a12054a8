//! Matches to start from, and the mods that prepare them.

use crate::*;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub type Table = tickwright::testing::Table<Redoubt>;

/// A file of a mod: its path and its text.
pub type ModFile<'a> = (&'a str, &'a str);

/// On the cliffs, its fort's joints are at x -1400 to -1100 and y 0 to -200, 100 apart.
pub const LEFT: Seat = Seat(0);
/// On the cliffs, its fort mirrors the left one.
pub const RIGHT: Seat = Seat(1);

/// Where to place a device so that it stands at the front of the left fort's roof.
pub const LEFT_ROOF: Vec2 = at(-1150, -230);
pub const RIGHT_ROOF: Vec2 = at(1150, -230);

pub const CLIFFS_JSON: &str = include_str!("../../../data/maps/cliffs.json");

pub const UNLIMITED: ModFile = ("db/rules.lua", "UnlimitedMetal = true UnlimitedEnergy = true");
pub const WEAPONS_UNLOCKED: ModFile = (
    "weapons/weapon_list.lua",
    "for _, weapon in ipairs(Weapons) do weapon.Prerequisite = nil weapon.Enabled = true end",
);
pub const SHIELD_UNLOCKED: ModFile =
    ("materials/building_materials.lua", "FindMaterial('shield').Prerequisite = ''");
pub const NO_SPREAD: ModFile =
    ("weapons/weapon.lua", "RegisterApplyMod(function() FireStdDev = 0 end)");
/// With this, metal changes only by what is spent and refunded.
pub const NO_REACTOR_METAL: ModFile = ("devices/reactor.lua", "MetalProductionRate = 0");

/// Every weapon and material is unlocked and free, and shots go where they are aimed.
pub const FIRING_RANGE: [ModFile; 4] = [UNLIMITED, WEAPONS_UNLOCKED, SHIELD_UNLOCKED, NO_SPREAD];

/// A point in the world, where y grows downwards.
pub const fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

pub fn on_map(name: &str, seats: u16, seed: u64) -> Table {
    Table::new(MapChoice::Named(name.into()), seats, seed).unwrap()
}

/// A map as if it had been read from `path`.
pub fn map_file(path: &str, json: impl Into<Vec<u8>>) -> MapChoice {
    MapChoice::File { path: path.into(), bytes: json.into() }
}

/// Two idle seats on the map `cliffs`.
pub fn cliffs() -> Table {
    on_map("cliffs", 2, 1)
}

pub fn cliffs_with_mods(mods: &[PathBuf]) -> Result<Table, tickwright::Error> {
    Table::with_mods(MapChoice::Named("cliffs".into()), 2, 1, mods)
}

/// The cliffs with a mod of these files, or the error that loading it gives.
pub fn try_modded(files: &[ModFile]) -> Result<Table, tickwright::Error> {
    let folder = mod_folder(files);
    cliffs_with_mods(&[folder.path().into()])
}

/// The cliffs with a mod of these files.
#[track_caller]
pub fn modded(files: &[ModFile]) -> Table {
    try_modded(files).unwrap()
}

/// The cliffs with the [`FIRING_RANGE`] mod.
pub fn firing_range() -> Table {
    modded(&FIRING_RANGE)
}

/// The cliffs with a mod that is only this script.
#[track_caller]
pub fn scripted(source: &str) -> Table {
    modded(&[("script.lua", source)])
}

/// Has a normal bot play every seat.
pub fn add_bots(table: &mut Table, seed: u64) {
    for seat in table.world.seats() {
        table.add_bot(seat, seed);
    }
}

pub fn mod_folder(files: &[ModFile]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        write_mod_file(folder.path(), path, text);
    }
    folder
}

pub fn write_mod_file(mod_root: &Path, path: &str, text: &str) {
    let path = mod_root.join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}
