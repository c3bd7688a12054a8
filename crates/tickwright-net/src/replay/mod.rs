//! Replays and saves. docs/formats.md describes the file.

mod chunks;
mod compare;
mod overview;
mod playback;
mod reader;
mod recorder;

pub use compare::{Comparison, compare};
pub use overview::Overview;
pub(crate) use playback::{Playback, Purpose};
pub use reader::Replay;
pub use recorder::{Recorder, encode_save, encode_save_with};
use serde::{Deserialize, Serialize};
use tickwright_sim::{Frame, Tick};

/// A seek never has to simulate more ticks than this.
const KEYFRAME_INTERVAL: u64 = 600;
/// Frames are written once a second, so a recording that is cut off loses no more.
const FRAMES_PER_CHUNK: u32 = 60;

/// What made the file.
#[derive(Serialize, Deserialize)]
struct Header {
    game: String,
    version: String,
    rules: u64,
    hash_version: u32,
}

/// The frames of the `count` ticks that follow `after`.
///
/// Each entry of a list is stored as a pair: the tick's offset, from 0, and its value. Empty frames
/// and ticks that have no hash are left out.
#[derive(Default, Serialize, Deserialize)]
struct Frames {
    after: Tick,
    count: u32,
    frames: Vec<(u32, Frame)>,
    hashes: Vec<(u32, u64)>,
}

impl Frames {
    fn empty_after(after: Tick) -> Self {
        Self { after, ..Self::default() }
    }
}
