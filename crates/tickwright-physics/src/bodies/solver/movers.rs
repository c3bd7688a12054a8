//! The bodies and rods that the solver moves.

use crate::bodies::collision::Movement;
use crate::bodies::record::BodyRecord;
use crate::bodies::rod::Rod;
use crate::bodies::tuning::{SPIN_LIMIT, Tuning};
use crate::lanes::Quad;
use tickwright_sim::Vec2;

/// An index of [`Movers`].
pub type Mover = u32;

/// Stands for all that does not move. It is read, and never written.
pub const STILL: Mover = 0;
/// Is written in its place, so that no block has to wait for another's result there.
pub const DISCARD: Mover = 1;
/// That of the oldest body that is awake.
pub const FIRST_BODY: Mover = 2;

/// The first two lists go together, and so does the third once the solver has begun.
#[derive(Default)]
pub struct Movers {
    /// x, y and the spin.
    pub velocities: Vec<Quad>,
    /// The inverses of its mass and of its moment of inertia.
    pub inverse_masses: Vec<Quad>,
    /// Since the tick began: x, y and the angle.
    pub movements: Vec<Quad>,
    /// The rods come after the bodies.
    pub first_rod: Mover,
}

impl Movers {
    pub fn clear(&mut self) {
        self.velocities.clear();
        self.inverse_masses.clear();
        for _ in 0..FIRST_BODY {
            self.add([0.0; 4], [0.0; 4]);
        }
        self.first_rod = FIRST_BODY;
    }

    pub fn len(&self) -> usize {
        self.velocities.len()
    }

    #[inline]
    pub fn add_body(&mut self, record: &BodyRecord, tuning: &Tuning) -> Mover {
        let velocity = record.body.velocity.clamp_length_max(tuning.speed_limit);
        let spin = record.body.spin.clamp(-SPIN_LIMIT, SPIN_LIMIT);
        self.first_rod += 1;
        self.add(
            [velocity.x, velocity.y, spin, 0.0],
            [record.bulk.inverse_mass, record.bulk.inverse_inertia, 0.0, 0.0],
        )
    }

    pub fn add_rod(&mut self, rod: &Rod) -> Mover {
        self.add(
            [rod.velocity.x, rod.velocity.y, rod.spin, 0.0],
            [1.0 / rod.mass(), 1.0 / rod.inertia(), 0.0, 0.0],
        )
    }

    #[inline]
    fn add(&mut self, velocity: Quad, inverse_masses: Quad) -> Mover {
        self.velocities.push(velocity);
        self.inverse_masses.push(inverse_masses);
        self.len() as Mover - 1
    }

    /// Its velocity and its spin.
    #[inline]
    pub fn motion(&self, mover: Mover) -> (Vec2, f32) {
        let [x, y, spin, _] = self.velocities[mover as usize];
        (Vec2::new(x, y), spin)
    }

    #[inline]
    pub fn movement(&self, mover: Mover) -> Movement {
        let [x, y, turn, _] = self.movements[mover as usize];
        Movement { shift: Vec2::new(x, y), turn }
    }

    /// Ends its movement at a `time` from 0 to 1, and then shifts it by `carried`.
    pub fn cut_short(&mut self, mover: Mover, time: f32, carried: Vec2) {
        let Movement { shift, turn } = self.movement(mover);
        let shift = shift * time + carried;
        self.movements[mover as usize] = [shift.x, shift.y, turn * time, 0.0];
    }
}
