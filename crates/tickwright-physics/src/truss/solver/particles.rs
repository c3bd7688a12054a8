//! The nodes of a part as the solver moves them.

use super::pairs::{Row, as_pairs, as_pairs_mut};
use super::springs::RowForces;
use super::{Conditions, SUBSTEP_SECONDS};
use crate::lanes::{LANES, Lanes, Mask, Pair};
use crate::truss::graph::Node;
use tickwright_sim::Vec2;

/// A smaller velocity or residue becomes 0. Left to decay, it would become denormal and very slow
/// to compute with.
const NEGLIGIBLE: f32 = 1e-12;

/// A pair for each particle, in each list. Particles that stand for no node never move, and the
/// last is one of those.
#[derive(Default)]
pub struct Particles {
    /// Its position when the tick began.
    pub starts: Vec<Row>,
    /// Its movement since. Positions themselves would swallow a substep's movement.
    pub displacements: Vec<Row>,
    /// What that was one substep before the tick began.
    pub earlier_displacements: Vec<Row>,
    pub velocities: Vec<Row>,
    /// Twice over, the velocity that it gains in a substep for each unit of force; 0 if it is pinned.
    pub mobilities: Vec<Row>,
    /// Twice over, [`Node::links_per_mass`].
    pub links_per_mass: Vec<Row>,
}

impl Particles {
    /// Makes room for this many nodes.
    pub fn reset(&mut self, node_count: usize) {
        let lists = [
            &mut self.starts,
            &mut self.displacements,
            &mut self.earlier_displacements,
            &mut self.velocities,
            &mut self.mobilities,
            &mut self.links_per_mass,
        ];
        for list in lists {
            list.clear();
            list.resize(node_count / LANES + 1, Row::default());
        }
    }

    pub fn row_count(&self) -> usize {
        self.starts.len()
    }

    /// A particle that stands for no node.
    pub fn dummy(&self) -> u32 {
        (self.row_count() * LANES - 1) as u32
    }

    /// Sets the particles from their nodes, and tells `visit_free` the particle, the position and
    /// the velocity of each node that is not pinned.
    #[inline(always)]
    pub fn load<'a>(
        &mut self,
        nodes: impl ExactSizeIterator<Item = Option<&'a Node>>,
        speed_limit: f32,
        mut visit_free: impl FnMut(usize, Vec2, Vec2),
    ) {
        let count = nodes.len();
        let starts = &mut as_pairs_mut(&mut self.starts)[..count];
        let displacements = &mut as_pairs_mut(&mut self.displacements)[..count];
        let earlier_displacements = &mut as_pairs_mut(&mut self.earlier_displacements)[..count];
        let velocities = &mut as_pairs_mut(&mut self.velocities)[..count];
        let mobilities = &mut as_pairs_mut(&mut self.mobilities)[..count];
        let links_per_mass = &mut as_pairs_mut(&mut self.links_per_mass)[..count];

        let absent = Node::new(Vec2::ZERO, true);
        for (particle, node) in (0..count).zip(nodes) {
            let node = node.unwrap_or(&absent);
            let mut velocity = Vec2::ZERO;
            if !node.pinned {
                velocity = node.velocity.clamp_length_max(speed_limit);
                visit_free(particle, node.position, velocity);
            }
            starts[particle] = node.position.into();
            displacements[particle] = node.residue.into();
            earlier_displacements[particle] = (node.residue - velocity * SUBSTEP_SECONDS).into();
            velocities[particle] = velocity.into();
            mobilities[particle] = [mobility(node); 2];
            links_per_mass[particle] = [node.links_per_mass(); 2];
        }
    }

    /// Moves a node to where its particle has got.
    #[inline]
    pub fn store(&self, particle: usize, node: &mut Node) {
        let start = node.position;
        let displacement = Vec2::from(as_pairs(&self.displacements)[particle]);
        node.position += displacement;
        node.residue = (displacement - (node.position - start)).map(flush_to_zero);
        node.velocity = Vec2::from(as_pairs(&self.velocities)[particle]).map(flush_to_zero);
    }

    /// Turns the forces into velocities, and those into movement, for one substep.
    #[inline(always)]
    pub fn integrate<L: Lanes>(&mut self, conditions: &Conditions, mut forces: RowForces) {
        let [x, y]: Pair = conditions.gravity_gain.into();
        let gravity_gain = L::load(&[x, y, x, y, x, y, x, y]);
        let drag_factor = L::splat(conditions.drag_factor);
        let seconds = L::splat(SUBSTEP_SECONDS);
        let zero = L::splat(0.0);

        let rows = self.displacements.iter_mut().zip(&mut self.velocities).zip(&self.mobilities);
        for ((displacement_row, velocity_row), mobility_row) in rows {
            let force = forces.next_row::<L>();
            let mobility = mobility_row.load::<L>();
            let mut velocity = velocity_row.load::<L>();
            let mut displacement = displacement_row.load::<L>();
            for half in 0..2 {
                let fall = mobility[half].is_greater(zero).select(gravity_gain, zero);
                let gain = force[half] * mobility[half] + fall;
                velocity[half] = (velocity[half] + gain) * drag_factor;
                displacement[half] = displacement[half] + velocity[half] * seconds;
            }
            *velocity_row = Row::of(velocity);
            *displacement_row = Row::of(displacement);
        }
    }
}

/// The velocity that a node gains in a substep for each unit of force.
#[inline]
pub fn mobility(node: &Node) -> f32 {
    node.inverse_mass * SUBSTEP_SECONDS
}

#[inline]
fn flush_to_zero(value: f32) -> f32 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}
