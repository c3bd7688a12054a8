//! Redoubt's tests, and with them those of the command line and the window.

mod addresses;
mod allocations;
mod building;
mod cli;
mod combat;
mod console;
#[cfg(all(feature = "client", target_os = "linux"))]
mod couch;
mod data;
mod defences;
mod harness;
mod matches;
mod mod_check;
#[cfg(unix)]
mod mod_sharing;
mod mods;
mod nature;
mod network;
mod outputs;
mod overlay;
mod released;
mod reloading;
mod sandbox;
mod scores;
mod script_api;
mod scripts;
mod seats;
mod stored;
mod tech;
#[cfg(feature = "client")]
mod view;
#[cfg(all(feature = "client", target_os = "linux"))]
mod window;
mod wreckage;

// Each test module takes these with `use crate::*`.
use harness::orders::{
    aim_at, build, convert, finish_work, grow, lay, order, place, set_health, shoot,
};
use harness::peers::{bot_guest, bot_host, connection};
use harness::processes::{assert_contains, assert_ended, assert_lacks, folder, wait_until};
use harness::queries::{
    beam_count, beam_ends, beam_near, centre_of, device_id, devices, health, material_id,
    siting_verdict, stats,
};
use harness::scenes::{
    CLIFFS_JSON, FIRING_RANGE, LEFT, LEFT_ROOF, NO_REACTOR_METAL, NO_SPREAD, RIGHT, RIGHT_ROOF,
    SHIELD_UNLOCKED, Table, UNLIMITED, add_bots, at, cliffs, cliffs_with_mods, firing_range,
    map_file, mod_folder, modded, on_map, scripted, try_modded, write_mod_file,
};
use redoubt::Redoubt;
use redoubt::data::{Data, DeviceId, MaterialId};
use redoubt::rules::*;
use tickwright::data::MapChoice;
use tickwright::physics::Truss;
use tickwright::testing::Mode;
use tickwright::{Entity, Seat, Tick, Vec2, World};
