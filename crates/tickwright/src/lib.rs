//! A 2D engine for multiplayer games.
//!
//! A game implements [`Game`]: it registers its state and systems, says how to draw a [`World`],
//! and hands itself to [`run`]. From that it gets a window and menus, lockstep, rollback, server
//! snapshots, late join, spectators, replays, saves and desync reports, with no code of its own for
//! any of them.
//!
//! ```no_run
//! use tickwright::*;
//!
//! #[derive(Default)]
//! struct Counter;
//!
//! impl Game for Counter {
//!     const NAME: &str = "counter";
//!     const ACTIONS: &[(&str, &str)] = &[("count", "Space")];
//!     type Input = bool;
//!     type Command = ();
//!
//!     fn rules(rules: &mut Rules<Self>) {
//!         rules.resource::<usize>("total").system(|step| {
//!             *step.resource_mut::<usize>() += step.seats().filter(|&seat| step.input(seat)).count();
//!         });
//!     }
//!
//!     fn control(&mut self, _: &View, actions: &Actions, orders: &mut Orders<Self>) {
//!         orders.input = actions.held("count");
//!     }
//!
//!     fn draw(&mut self, view: &View, canvas: &mut Canvas) {
//!         canvas.text(view.resource::<usize>(), Vec2::ZERO, 100.0, Color::WHITE);
//!     }
//! }
//!
//! fn main() -> ExitCode {
//!     run::<Counter>()
//! }
//! ```
//!
//! The one rule: everything that a match depends on lives in the world.
//!
//! # Stability
//!
//! What this crate's documentation shows is its stable interface. Items that are hidden from it,
//! and the `tickwright-*` crates behind it, may change in any release. The interface includes
//! three other crates' types: glam's [`Vec2`], [`serde`] and, with the `client` feature, `egui`.
//! Use them through these re-exports, so that the versions agree.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "the shell drives a simulation from outside"
)]

mod cli;
#[cfg(feature = "client")]
mod client;
mod devtools;
mod driver;
mod exports;
mod format;
#[cfg(not(target_family = "wasm"))]
mod lan;
#[cfg(feature = "client")]
mod menus;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod native;
mod network;
#[cfg(target_family = "wasm")]
mod page;
mod process;
#[cfg(not(target_family = "wasm"))]
mod serve;
pub mod session;
pub mod testing;

#[cfg(feature = "client")]
pub use egui;
pub use serde::{self, Deserialize, Serialize};
pub use std::process::ExitCode;
pub use tickwright_runtime::Error;
pub use tickwright_sim::{
    Actions, Align, Camera, Canvas, Color, Cue, Emitter, Item, LiveCue, Name, Shape, Stamp,
};
pub use tickwright_sim::{
    Bot, Game, Occupant, Orders, Outcome, Rules, Seat, Skill, Step, Systems, TICK_RATE,
    TICK_SECONDS, Tick,
};
pub use tickwright_sim::{
    Bundle, Entity, Plain, Query, QueryBorrow, QueryIter, ReadOnly, Without, World, WorldMut,
};
pub use tickwright_sim::{
    Grid, Interest, LayerNames, Layers, Mode, Owner, Rng, Scratch, Soundscape, State, StateHasher,
    Theme, Vec2, View, math, triangulate,
};
pub use tickwright_sim::{Module, Parts, Tuning};

/// Loading a game's definitions and maps.
pub mod data {
    /// The JSON values that some of these take and give.
    pub use serde_json;
    pub use tickwright_mods::{
        Blueprint, Blueprints, Definitions, LuaData, from_value, read_json, unknown_name, warn_once,
    };
    pub use tickwright_sim::{Error, Files, GameData, Layer, MapChoice, Setup};
}

/// Several players at one machine.
pub mod couch {
    pub use tickwright_sim::Screen;
}

/// Going on to another map within one match.
pub mod levels {
    pub use tickwright_sim::Level;
}

/// A game's own choices for a match.
pub mod options {
    pub use tickwright_sim::MatchOption;
}

/// What a game keeps about each player.
pub mod profile {
    pub use tickwright_sim::Profile;
}

/// How each seat has done in a match.
pub mod results {
    pub use tickwright_sim::{Figure, SeatResult};
}

/// The world's random numbers.
pub mod random {
    pub use tickwright_sim::WorldRng;
}

/// What snapshot clients are sent.
pub mod replication {
    pub use tickwright_sim::Priority;
}

/// What a game offers to the Lua scripts of mods.
pub mod scripts {
    pub use tickwright_mods::{Id, Scripting, Scripts};
}

/// Sticks and buttons on a touch screen.
pub mod touch {
    pub use tickwright_sim::touch::{Button, Layout, Stick};
}

/// Trusses, rigid bodies and terrain.
pub mod physics {
    pub use tickwright_physics::{
        Bodies, Body, BodyId, Collider, Contact, Environment, Error, Form, Hit, Impact, Joint,
        JointId, JointKind, LinkHit, LinkId, Loads, NodeId, Space, Spring, Terrain, TerrainHit,
        Thing, Truss,
    };
}

/// Runs the game as its command line asks, with the stock menus. Call it from `main`.
///
/// [`session::run`] takes menus of the game's own.
pub fn run<G: Game>() -> ExitCode {
    session::run::<G, ()>()
}

/// Builds a folder's files into the program, for [`Game::files`].
///
/// A changed file rebuilds the game by itself. For a new one to do so, give the game a `build.rs`
/// that prints `cargo::rerun-if-changed=data`.
#[macro_export]
macro_rules! embed {
    ($folder:tt) => {
        $crate::embed_folder!($folder)
    };
}

#[doc(hidden)]
pub use tickwright_embed::embed_folder;
