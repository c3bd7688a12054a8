//! What a player sees, hears and touches: a renderer for draw lists, a mixer for cues, and input
//! devices that give named actions.
//!
//! It knows no game and no match, only the plain data of `tickwright-sim`.
//!
//! Only what the `tickwright` crate re-exports is a stable interface.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "nothing here affects a simulation"
)]

mod assets;
mod audio;
mod error;
mod input;
mod render;

pub use assets::check_assets;
pub use audio::{AudioOutput, Mixer, SampleSource, SoundEvent, Sounds, Volumes};
pub use error::Error;
pub use input::{
    BindingError, Bindings, Control, Devices, Gamepads, KeyLabels, Pad, PadChange, PadEvent,
    UnknownControl,
};
pub use render::{
    Gpu, Image, Mips, Overlay, Pane, Renderer, Screen, SpriteLoader, Sprites, encode_png,
    paint_canvas,
};

/// The engine's typeface, Play, in its regular weight.
pub const FONT: &[u8] = include_bytes!("../assets/Play-Regular.ttf");
/// The engine's typeface in bold.
pub const BOLD_FONT: &[u8] = include_bytes!("../assets/Play-Bold.ttf");
