//! A stage file. docs/voidlance.md describes it.

use super::Number;
use serde::{Deserialize, Serialize};
use tickwright::data::Blueprint;

/// One level of the game.
#[derive(Serialize, Deserialize)]
#[serde(default, expecting = "a stage")]
pub struct Stage {
    pub title: String,
    /// Stages are played from the lowest.
    pub order: f32,
    /// The folder of its backdrop and terrain, and the name of its music.
    pub scenery: String,
    /// How fast it scrolls.
    pub pace: Number,
    /// When the boss comes, or without one when it ends.
    pub seconds: Number,
    pub boss: Option<Blueprint>,
    pub checkpoints: Vec<Number>,
    pub waves: Vec<Wave>,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            title: String::new(),
            order: 100.0,
            scenery: "drift".into(),
            pace: Number(96.0),
            seconds: Number(60.0),
            boss: None,
            checkpoints: Vec::new(),
            waves: Vec::new(),
        }
    }
}

/// A group of entities that come in from the right, one after another.
#[derive(Serialize, Deserialize)]
#[serde(default, expecting = "a wave")]
pub struct Wave {
    /// Seconds into the stage.
    pub at: Number,
    pub spawn: Option<Blueprint>,
    /// Any of these may come in its place.
    pub or: Vec<Blueprint>,
    /// What follows the first, if that is something else.
    pub then: Option<Blueprint>,
    pub count: u16,
    /// Seconds from one to the next.
    pub every: Number,
    pub y: Number,
    /// How much lower each one comes than the one before.
    pub step: Number,
    /// How far up or down the whole wave may be moved.
    pub jitter: Number,
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            at: Number(0.0),
            spawn: None,
            or: Vec::new(),
            then: None,
            count: 1,
            every: Number(0.3),
            y: Number(360.0),
            step: Number(0.0),
            jitter: Number(0.0),
        }
    }
}
