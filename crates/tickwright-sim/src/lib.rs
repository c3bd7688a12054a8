//! The deterministic half of Tickwright: a [`World`] that can be copied, hashed, compared and
//! sent exactly, the [`Rules`] that step it, and the plain data that crosses its edge.
//!
//! This crate knows no window, socket, clock or file. Games use it through `tickwright`, and
//! only what that crate re-exports and documents is a stable interface.

mod attachments;
mod bot;
mod content;
mod cue;
mod data_codec;
mod ecs;
mod error;
#[doc(hidden)]
pub mod fixture;
mod frame;
mod game;
mod grid;
mod layers;
mod level;
mod line;
mod logic;
mod manifest;
pub mod math;
mod module;
mod name;
mod options;
mod orders;
mod panics;
pub mod parallel;
mod prefetch;
mod presenter;
mod profile;
mod program;
#[doc(hidden)]
pub mod reflect;
mod replica;
mod results;
mod rng;
mod rules;
mod schema;
mod scratch;
mod seat;
mod state;
mod step;
mod tick;
pub mod touch;
mod view;
mod world;
mod world_mut;
mod world_rng;

pub(crate) use attachments::Attachments;
pub use attachments::SCRIPT;
pub use bot::{Bot, Skill};
pub use content::{Content, Files, GameData, Layer, MapChoice, Setup};
pub use cue::{Cue, LiveCue};
pub use ecs::{Bundle, Entity, Query, QueryBorrow, QueryIter, ReadOnly, Without};
pub use error::Error;
pub use frame::{Frame, Intent, LostOrders, Payload};
pub use game::{Game, Mode, Screen, Tuning};
pub use grid::Grid;
pub use layers::{LayerNames, Layers};
pub use level::{Level, LevelChange};
pub use line::Line;
pub use logic::Probe;
pub use manifest::Manifest;
pub use math::Vec2;
pub use module::{Module, ModuleCode, Parts, migrate, migrate_lossy};
pub use name::Name;
pub use options::MatchOption;
pub use orders::{MapToSave, Orders};
pub use panics::{catch_panic, install_panic_hook, silence_panics};
pub use prefetch::prefetch;
pub use presenter::{HudOutput, Presenter};
pub use profile::{
    LOADOUT_LIMIT, Profile, ProfileCodec, ProfileError, StoredProfile, encode_loadout,
};
pub use program::{GameInfo, Program, program, program_with};
pub use replica::{Interest, Owner, Priority, Reading, Replication, RowDetail, TypeSet};
pub use results::{Figure, SeatResult};
pub use rng::Rng;
pub use rules::{Rules, Systems};
pub use scratch::Scratch;
pub use seat::{Occupant, Seat};
#[doc(hidden)]
pub use state::Revision;
pub use state::{
    DecodeError, Difference, Plain, State, StateHasher, Unread, Value, check_packed, diff,
    find_nan, pack, unpack,
};
pub use step::Step;
pub use tick::{TICK_RATE, TICK_SECONDS, Tick};
pub use view::{
    Actions, Align, Camera, Canvas, Color, Emitter, Item, Shape, Soundscape, Stamp, Theme, View,
    triangulate,
};
pub use world::{Outcome, World};
pub use world_mut::WorldMut;
pub use world_rng::WorldRng;
