use crate::{Color, Name, Vec2};

/// How a burst of particles looks and moves. The GPU works out each particle from the burst's
/// age and seed, so a burst costs the CPU the same however many it has.
///
/// Pairs are the minimum and the maximum, or the value at birth and at death.
///
/// ```
/// # use tickwright_sim::*;
/// const SPARKS: Emitter = Emitter::new("spark", 40).life(0.2, 0.6).speed(50.0, 300.0).additive();
///
/// fn draw_hits(view: &View, canvas: &mut Canvas) {
///     for live in view.cues {
///         if live.cue.name == Name::new("hit") {
///             canvas.particles(&SPARKS, live.cue.at, live.age, live.seed());
///         }
///     }
/// }
///
/// assert_eq!(SPARKS.sized(2.0).speed, [100.0, 600.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// What each particle looks like.
    pub sprite: Name,
    /// How many there are.
    pub count: u32,
    /// Seconds that a particle lives.
    pub life: [f32; 2],
    /// Its initial speed.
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

    /// Sets how long a particle lives.
    pub const fn life(self, min: f32, max: f32) -> Self {
        Self { life: [min, max], ..self }
    }

    /// Sets a particle's initial speed.
    pub const fn speed(self, min: f32, max: f32) -> Self {
        Self { speed: [min, max], ..self }
    }

    /// Sets how far particles fan out.
    pub const fn spread(self, radians: f32) -> Self {
        Self { spread: radians, ..self }
    }

    /// Sets a particle's acceleration.
    pub const fn gravity(self, x: f32, y: f32) -> Self {
        Self { gravity: Vec2::new(x, y), ..self }
    }

    /// Sets how quickly a particle slows.
    pub const fn drag(self, per_second: f32) -> Self {
        Self { drag: per_second, ..self }
    }

    /// Sets how a particle grows or shrinks.
    pub const fn scale(self, birth: f32, death: f32) -> Self {
        Self { scale: [birth, death], ..self }
    }

    /// Sets how a particle changes colour.
    pub const fn tint(self, birth: Color, death: Color) -> Self {
        Self { tint: [birth, death], ..self }
    }

    /// Makes particles tumble.
    pub const fn spin(self, radians_per_second: f32) -> Self {
        Self { spin: radians_per_second, ..self }
    }

    /// Makes particles add light.
    pub const fn additive(self) -> Self {
        Self { additive: true, ..self }
    }

    /// The same burst, `factor` times as large.
    pub const fn sized(self, factor: f32) -> Self {
        let [min_speed, max_speed] = self.speed;
        let [birth_scale, death_scale] = self.scale;
        self.speed(min_speed * factor, max_speed * factor)
            .scale(birth_scale * factor, death_scale * factor)
    }
}
