use crate::{Color, Name, Vec2};

/// How a burst of particles looks and moves. The GPU works out each particle from the burst's
/// age and seed, so a burst costs the CPU the same however many it has.
///
/// Pairs are the least and the most, or the value at birth and at death.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// What each particle looks like.
    pub sprite: Name,
    /// How many there are.
    pub count: u32,
    /// Seconds that a particle lives.
    pub life: [f32; 2],
    /// Its first speed.
    pub speed: [f32; 2],
    /// How far its direction may be from the burst's, in radians.
    pub spread: f32,
    /// Its acceleration.
    pub gravity: Vec2,
    /// How quickly it slows, per second.
    pub drag: f32,
    /// The sprite's scale at birth and at death.
    pub scale: [f32; 2],
    /// Its tint at birth and at death.
    pub tint: [Color; 2],
    /// The most that it turns in a second, in radians. At 0 it points where it is going.
    pub spin: f32,
    /// Whether it adds light instead of covering what is behind.
    pub additive: bool,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $field:ident($($part:ident: $type:ty),+) = $value:expr;)*) => {$(
        $(#[$doc])*
        pub const fn $field(self, $($part: $type),+) -> Self {
            Self { $field: $value, ..self }
        }
    )*};
}

impl Emitter {
    /// `count` particles that fly out in all directions and fade within a second.
    pub const fn new(sprite: &str, count: u32) -> Self {
        Self {
            sprite: Name::new(sprite),
            count,
            life: [0.5, 1.0],
            speed: [20.0, 200.0],
            spread: std::f32::consts::PI,
            gravity: Vec2::ZERO,
            drag: 0.0,
            scale: [1.0, 1.0],
            tint: [Color::WHITE, Color::WHITE.faded(0.0)],
            spin: 0.0,
            additive: false,
        }
    }

    setters! {
        /// Sets how long a particle lives.
        life(least: f32, most: f32) = [least, most];
        /// Sets a particle's first speed.
        speed(least: f32, most: f32) = [least, most];
        /// Sets how far particles fan out.
        spread(radians: f32) = radians;
        /// Sets a particle's acceleration.
        gravity(x: f32, y: f32) = Vec2::new(x, y);
        /// Sets how quickly a particle slows.
        drag(per_second: f32) = per_second;
        /// Sets how a particle grows or shrinks.
        scale(birth: f32, death: f32) = [birth, death];
        /// Sets how a particle changes colour.
        tint(birth: Color, death: Color) = [birth, death];
        /// Makes particles tumble.
        spin(radians_per_second: f32) = radians_per_second;
    }

    /// Makes particles add light.
    pub const fn additive(self) -> Self {
        Self { additive: true, ..self }
    }

    /// The same burst, `factor` times as large.
    pub const fn sized(self, factor: f32) -> Self {
        self.speed(self.speed[0] * factor, self.speed[1] * factor)
            .scale(self.scale[0] * factor, self.scale[1] * factor)
    }
}
