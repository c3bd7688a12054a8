//! The steps and tolerances of the solver.

use crate::Environment;
use std::f32::consts::{FRAC_PI_4, TAU};
use tickwright_sim::{TICK_SECONDS, Vec2, math};

pub const SUBSTEPS: usize = 4;
pub const SUBSTEP_SECONDS: f32 = TICK_SECONDS / SUBSTEPS as f32;
/// In radians a second: an eighth of a turn in a tick.
pub const SPIN_LIMIT: f32 = FRAC_PI_4 / TICK_SECONDS;
/// The tolerances suit things a metre across; this many node radii count as that.
const NODE_RADII_PER_METRE: f32 = 10.0;

/// For two things that can both move. At 50 Hz a large pyramid begins to shake.
pub const CONTACT_SOFTNESS: Softness = Softness::new(36.0, 10.0);
/// For the ground, or anything far heavier. It is stiffer, so that a heap is not pressed into that.
pub const GROUND_SOFTNESS: Softness = Softness::new(72.0, 10.0);
/// At 90 Hz a large net of hinges begins to shake.
pub const JOINT_SOFTNESS: Softness = Softness::new(70.0, 2.0);

/// Makes a constraint act as a damped spring, which is stable where a rigid one would shake.
#[derive(Clone, Copy)]
pub struct Softness {
    /// The speed at which an error is undone, for each unit of it.
    pub rate: f32,
    /// The share of the rigid constraint's impulse that is applied.
    pub share: f32,
}

impl Softness {
    /// An implicit Euler step of a spring with this frequency and damping ratio.
    const fn new(hertz: f32, damping_ratio: f32) -> Self {
        let angular_frequency = TAU * hertz;
        let phase = angular_frequency * SUBSTEP_SECONDS;
        let resistance = 2.0 * damping_ratio + phase;
        let share = phase * resistance / (1.0 + phase * resistance);
        Self { rate: angular_frequency / resistance, share }
    }
}

/// The conditions of one step, and the tolerances that go by their scale.
#[derive(Clone, Copy)]
pub struct Tuning {
    pub gravity: Vec2,
    /// What drag leaves of a velocity after a substep.
    pub drag_factor: f32,
    pub speed_limit: f32,
    /// That of the ground and of links.
    pub friction: f32,
    pub link_radius: f32,
    /// An overlap that is too small to matter.
    pub slop: f32,
    /// Shapes that are this close are kept apart, even if they are not closing.
    pub margin: f32,
    /// The most that a body's movement in the coming tick adds to the margin.
    pub max_lookahead: f32,
    /// How far a lever that a contact keeps may be from the true one.
    pub max_lever_error: f32,
    /// Overlapping shapes are parted no faster.
    pub max_parting_speed: f32,
    /// Nothing bounces that closes more slowly.
    pub min_bounce_speed: f32,
    /// A body is still while none of its points is faster.
    pub still_speed: f32,
}

impl Tuning {
    pub fn new(environment: &Environment) -> Self {
        let metre = NODE_RADII_PER_METRE * environment.node_radius;
        Self {
            gravity: environment.gravity,
            drag_factor: 1.0 / (1.0 + SUBSTEP_SECONDS * environment.drag),
            speed_limit: math::max(0.0, environment.speed_limit),
            friction: environment.friction,
            link_radius: environment.node_radius,
            slop: 0.005 * metre,
            margin: 0.02 * metre,
            max_lookahead: 0.5 * metre,
            max_lever_error: 0.05 * metre,
            max_parting_speed: 5.0 * metre,
            min_bounce_speed: metre,
            still_speed: if environment.bodies_sleep { 0.05 * metre } else { 0.0 },
        }
    }

    /// How much of a body's movement in a tick its contacts allow for.
    #[inline]
    pub fn lookahead_limit(&self, inner_radius: f32) -> f32 {
        math::min(self.max_lookahead, inner_radius)
    }
}
