//! Where rigid bodies meet the truss.
//!
//! For one step, each link near a body is a capsule with the masses and speeds of its two nodes.
//! Whatever momentum that gains goes back to them.

use crate::{LinkId, Truss};
use tickwright_sim::{Vec2, math};

/// In a rod, a pinned node weighs this many times as much as it would.
const PINNED_MASS_FACTOR: f32 = 1e4;
/// A shorter link is divided by this in place of its length squared.
const MIN_LENGTH_SQUARED: f32 = 1e-12;

/// A link as a rigid body.
pub struct Rod {
    pub link: LinkId,
    /// The mass at each end.
    masses: [f32; 2],
    /// From its centre of mass to each end.
    pub arms: [Vec2; 2],
    pub centre: Vec2,
    pub velocity: Vec2,
    pub spin: f32,
}

impl Rod {
    pub fn new(truss: &Truss, link: LinkId) -> Self {
        let ends = truss.ends(link);
        let masses = ends.map(|end| {
            let mass = truss.mass(end);
            if truss.is_pinned(end) { mass * PINNED_MASS_FACTOR } else { mass }
        });
        let centre_along = masses[1] / (masses[0] + masses[1]);

        let [a, b] = truss.segment(link);
        let a_velocity = truss.velocity(ends[0]);
        let b_velocity = truss.velocity(ends[1]);
        let length_squared = math::max(MIN_LENGTH_SQUARED, a.distance_squared(b));
        Self {
            link,
            masses,
            arms: [(a - b) * centre_along, (b - a) * (1.0 - centre_along)],
            centre: a.lerp(b, centre_along),
            velocity: a_velocity.lerp(b_velocity, centre_along),
            spin: (b - a).perp_dot(b_velocity - a_velocity) / length_squared,
        }
    }

    pub fn mass(&self) -> f32 {
        self.masses[0] + self.masses[1]
    }

    pub fn inertia(&self) -> f32 {
        let [a, b] = self.arms;
        let inertia = self.masses[0] * a.length_squared() + self.masses[1] * b.length_squared();
        math::max(MIN_LENGTH_SQUARED * self.mass(), inertia)
    }

    /// Gives the link's nodes the momentum that the rod has gained by ending with this motion.
    pub fn transfer_momentum(&self, truss: &mut Truss, velocity: Vec2, spin: f32) {
        if velocity == self.velocity && spin == self.spin {
            return;
        }
        for (end, node) in truss.ends(self.link).into_iter().enumerate() {
            let change = velocity - self.velocity + self.arms[end].perp() * (spin - self.spin);
            truss.push(node, change * self.masses[end]);
        }
    }
}
