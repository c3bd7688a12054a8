//! The components that blueprints are made of. Lengths are pixels of a 1280×720 field with y down,
//! times are seconds, and angles are degrees. Every field has a default, so that a blueprint may
//! leave any out. docs/voidlance.md lists them.

use super::layers::Layers;
use super::number::{Number, vector};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tickwright::Vec2;
use tickwright::data::Blueprint;

/// How an entity is drawn.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Sprite {
    /// With `*/` in front, it is in the folder of the stage's scenery.
    pub texture: Arc<str>,
    pub layer: i16,
    pub additive: bool,
    /// Whether it points where it is going.
    pub turns: bool,
    /// Whether it is upside down in the upper half of the field.
    pub mounted: bool,
}

impl Default for Sprite {
    fn default() -> Self {
        Self { texture: Arc::default(), layer: 2, additive: false, turns: false, mounted: false }
    }
}

/// A box. Two touch if the `mask` of either has the other's `layer`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Collider {
    pub width: Number,
    pub height: Number,
    pub layer: Layers,
    pub mask: Layers,
}

impl Default for Collider {
    fn default() -> Self {
        Self {
            width: Number(32.0),
            height: Number(32.0),
            layer: Layers::default(),
            mask: Layers::default(),
        }
    }
}

impl Collider {
    pub fn size(&self) -> Vec2 {
        vector([self.width, self.height]).abs()
    }
}

/// Without it, an entity cannot be destroyed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Health {
    pub points: u32,
}

impl Default for Health {
    fn default() -> Self {
        Self { points: 1 }
    }
}

/// What happens when an entity is destroyed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Death {
    pub score: u32,
    pub cue: Arc<str>,
    /// Fired once.
    pub salvo: Option<Gun>,
}

impl Default for Death {
    fn default() -> Self {
        Self { score: 100, cue: "burst".into(), salvo: None }
    }
}

/// The damage that a shot has left to do. It flies on through what it destroys.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Harm {
    pub points: u32,
}

impl Default for Harm {
    fn default() -> Self {
        Self { points: 1 }
    }
}

/// Pixels a second.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Velocity {
    pub x: Number,
    pub y: Number,
}

impl Velocity {
    pub fn new(velocity: Vec2) -> Self {
        Self { x: Number::clamped(velocity.x), y: Number::clamped(velocity.y) }
    }

    pub fn get(&self) -> Vec2 {
        vector([self.x, self.y])
    }
}

/// Moves an entity with the terrain, besides any velocity.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scrolls {}

/// Weaves an entity up and down, `frequency` times a second.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct WaveMotion {
    pub amplitude: Number,
    pub frequency: Number,
}

impl Default for WaveMotion {
    fn default() -> Self {
        Self { amplitude: Number(40.0), frequency: Number(0.8) }
    }
}

/// Speeds an entity downwards.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Gravity {
    pub pull: Number,
}

impl Default for Gravity {
    fn default() -> Self {
        Self { pull: Number(300.0) }
    }
}

/// At the age `after`, an entity makes straight for the nearest ship.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Dive {
    pub after: Number,
    pub speed: Number,
}

impl Default for Dive {
    fn default() -> Self {
        Self { after: Number(1.0), speed: Number(450.0) }
    }
}

/// An entity stops at `x` until the age `until`, and then flies on.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Hover {
    pub x: Number,
    pub until: Number,
    /// How fast it lines up with the nearest ship meanwhile.
    pub track: Number,
}

impl Default for Hover {
    fn default() -> Self {
        Self { x: Number(1000.0), until: Number(8.0), track: Number(0.0) }
    }
}

/// Until the age `until`, an entity steers at the nearest one that has health and a layer in its
/// mask.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Homing {
    /// Degrees a second.
    pub turn: Number,
    pub until: Number,
}

impl Default for Homing {
    fn default() -> Self {
        Self { turn: Number(180.0), until: Number(3.0) }
    }
}

/// A weapon, of a ship or of an enemy. `first` is the age at which an enemy's first fires.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Gun {
    pub shot: Option<Blueprint>,
    pub speed: Number,
    pub first: Number,
    pub every: Number,
    /// Rounds in a row, a tenth of a second apart.
    pub burst: u8,
    /// Shots in a round, and the angle between two of them.
    pub count: u8,
    pub spread: Number,
    /// Clockwise from the right; without it, at the nearest ship.
    pub angle: Option<Number>,
    /// Degrees a second that the angle turns.
    pub spin: Number,
    /// From the middle of what carries it.
    pub offset: [Number; 2],
    /// The first and the last of a boss's three phases in which it fires.
    pub phases: [u8; 2],
}

impl Default for Gun {
    fn default() -> Self {
        Self {
            shot: None,
            speed: Number(220.0),
            first: Number(1.0),
            every: Number(2.0),
            burst: 1,
            count: 1,
            spread: Number(15.0),
            angle: None,
            spin: Number(0.0),
            offset: [Number(0.0); 2],
            phases: [1, 3],
        }
    }
}

/// What an enemy fires while it is on the field.
#[derive(Clone, Serialize, Deserialize)]
pub struct Guns(pub Arc<[Gun]>);

/// An entity that is fixed to the one that has it among its [`Parts`].
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Part {
    pub blueprint: Option<Blueprint>,
    pub offset: [Number; 2],
    pub flipped: bool,
}

/// The entities that are spawned with this one, and go with it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Parts(pub Arc<[Part]>);

/// A boss is destroyed with the last of its parts that has this. Such a part has its health once
/// for each seat.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WeakPoint {}

/// A part that slides aside for a while, over and over.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Shutter {
    pub shut: Number,
    pub open: Number,
    pub slide: Number,
}

impl Default for Shutter {
    fn default() -> Self {
        Self { shut: Number(3.0), open: Number(4.0), slide: Number(105.0) }
    }
}

/// What a carrier leaves behind: `first` for a pilot with no pod, and otherwise the next of `then`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cargo {
    pub first: Option<Blueprint>,
    pub then: Arc<[Blueprint]>,
}

/// What a ship gains by touching it. Unless that is missiles or speed, a ship with no pod gets one.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pickup {
    /// What the pod fires from now on.
    pub weapon: Option<Gun>,
    pub missiles: bool,
    pub speed: bool,
}

/// A player's ship.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Hull {
    pub lives: u8,
    pub speed: Number,
    /// What each speed pick-up adds, up to three times.
    pub boost: Number,
    pub gun: Gun,
    /// For each level of charge.
    pub lances: [Gun; 3],
    /// Seconds that each level takes.
    pub charge: Number,
    pub missiles: Gun,
    pub pod: Option<Blueprint>,
}

impl Default for Hull {
    fn default() -> Self {
        Self {
            lives: 3,
            speed: Number(270.0),
            boost: Number(50.0),
            gun: Gun::default(),
            lances: Default::default(),
            charge: Number(0.45),
            missiles: Gun::default(),
            pod: None,
        }
    }
}
