//! The components that blueprints are made of. Lengths are pixels of a 1280×720 field with y down,
//! times are seconds, and angles are degrees. docs/voidlance.md lists them.

use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tickwright::data::Blueprint;
use tickwright::{LayerNames, TICK_RATE, Vec2};

/// A number that no mix of others can turn into an infinity or a NaN.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct Number(pub f32);

impl TryFrom<f32> for Number {
    type Error = String;

    fn try_from(number: f32) -> Result<Self, String> {
        (number.abs() <= 1e5)
            .then_some(Self(number))
            .ok_or_else(|| format!("{number} is not from -100000 to 100000"))
    }
}

impl Number {
    /// As seconds, in whole ticks.
    pub fn ticks(self) -> u64 {
        (self.0 * TICK_RATE as f32).round() as u64
    }
}

pub struct Names;

impl LayerNames for Names {
    const NAMES: &[&str] =
        &["player", "pod", "player_shot", "enemy", "enemy_shot", "terrain", "pickup"];
}

pub type Layers = tickwright::Layers<Names>;

/// Declares components whose fields all have defaults, so that a blueprint may leave any out.
macro_rules! parts {
    ($($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $type:ty $(= $default:expr)?,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$about])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: None$(.or(Some($default)))?.unwrap_or_default(),)* }
            }
        }
    )*};
}

parts! {
    Sprite {
        /// With `*/` in front, it is in the folder of the stage's scenery.
        texture: Arc<str>,
        layer: i16 = 2,
        additive: bool,
        /// Whether it points where it is going.
        turns: bool,
        /// Whether it is upside down in the upper half of the field.
        mounted: bool,
    }

    Collider {
        width: Number = Number(32.0),
        height: Number = Number(32.0),
        layer: Layers,
        mask: Layers,
    }

    /// Without it, a thing cannot be destroyed.
    Health {
        points: u32 = 1,
    }

    /// What happens when it is destroyed.
    Death {
        score: u32 = 100,
        cue: Arc<str> = "burst".into(),
        /// Fired once.
        salvo: Option<Gun>,
    }

    /// The damage that a shot has left to do. It flies on through what it destroys.
    Harm {
        points: u32 = 1,
    }

    Velocity {
        x: Number,
        y: Number,
    }

    /// It moves with the terrain, besides any velocity.
    Scrolls {}

    WaveMotion {
        amplitude: Number = Number(40.0),
        frequency: Number = Number(0.8),
    }

    Gravity {
        pull: Number = Number(300.0),
    }

    /// After a while it makes straight for the nearest ship.
    Dive {
        after: Number = Number(1.0),
        speed: Number = Number(450.0),
    }

    /// It stops at `x` until it is `until` old, and then flies on.
    Hover {
        x: Number = Number(1000.0),
        until: Number = Number(8.0),
        /// How fast it lines up with the nearest ship meanwhile.
        track: Number,
    }

    /// It steers at the nearest thing with a layer in its mask that can be hurt.
    Homing {
        /// Degrees a second.
        turn: Number = Number(180.0),
        until: Number = Number(3.0),
    }

    Gun {
        shot: Option<Blueprint>,
        speed: Number = Number(220.0),
        first: Number = Number(1.0),
        every: Number = Number(2.0),
        /// Rounds in a row, a tenth of a second apart.
        burst: u8 = 1,
        /// Shots in a round, and the angle between two of them.
        count: u8 = 1,
        spread: Number = Number(15.0),
        /// Clockwise from the right; without it, at the nearest ship.
        angle: Option<Number>,
        /// Degrees a second that the angle turns.
        spin: Number,
        /// From the middle of what carries it.
        offset: [Number; 2],
        /// The first and the last of a boss's three phases in which it fires.
        phases: [u8; 2] = [1, 3],
    }

    /// It is fixed to what has it among its [`Parts`].
    Part {
        blueprint: Option<Blueprint>,
        offset: [Number; 2],
        flipped: bool,
    }

    /// The part of a boss whose end is the boss's. It has its health once for each seat.
    WeakPoint {}

    /// A part that slides aside for a while, over and over.
    Shutter {
        shut: Number = Number(3.0),
        open: Number = Number(4.0),
        slide: Number = Number(105.0),
    }

    /// It leaves `first` for a pilot with no pod, and otherwise the next of `then`.
    Cargo {
        first: Option<Blueprint>,
        then: Arc<[Blueprint]>,
    }

    /// It gives a pod to a ship that has none, unless it gives missiles or speed.
    Pickup {
        /// What the pod fires from now on.
        weapon: Option<Gun>,
        missiles: bool,
        speed: bool,
    }

    /// A player's ship.
    Hull {
        lives: u8 = 3,
        speed: Number = Number(270.0),
        /// What each speed pick-up adds, up to three times.
        boost: Number = Number(50.0),
        gun: Gun,
        /// For each level of charge.
        lances: [Gun; 3],
        /// Seconds that each level takes.
        charge: Number = Number(0.45),
        missiles: Gun,
        pod: Option<Blueprint>,
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Guns(pub Arc<[Gun]>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Parts(pub Arc<[Part]>);

pub fn vector([x, y]: [Number; 2]) -> Vec2 {
    Vec2::new(x.0, y.0)
}

impl Velocity {
    pub fn of(Vec2 { x, y }: Vec2) -> Self {
        let number = |speed: f32| Number(speed.clamp(-1e5, 1e5));
        Self { x: number(x), y: number(y) }
    }

    pub fn get(&self) -> Vec2 {
        vector([self.x, self.y])
    }
}

impl Collider {
    pub fn size(&self) -> Vec2 {
        vector([self.width, self.height]).abs()
    }
}
