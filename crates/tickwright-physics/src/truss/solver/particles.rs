//! The nodes of a part as the solver moves them.

use super::pairs::{Row, as_pairs};
use super::springs::RowForces;
use super::{Conditions, SUBSTEP_SECONDS};
use crate::lanes::{LANES, Lanes, Mask, Pair};
use crate::range::NEGLIGIBLE;
use crate::truss::NodeId;
use crate::truss::graph::{Graph, Node};
use std::mem::replace;
use tickwright_sim::Vec2;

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

    /// Sets the particles from their nodes. Returns whether any node's links per mass have changed.
    #[inline(always)]
    pub fn load<L: Lanes>(&mut self, ids: &[NodeId], graph: Graph, speed_limit: f32) -> bool {
        let absent = Node::new(Vec2::ZERO, true);
        let seconds = L::splat(SUBSTEP_SECONDS);
        let zero = L::splat(0.0);
        let mut changed_lanes = 0;

        for (row, ids) in ids.chunks(LANES).enumerate() {
            let mut nodes = [&absent; LANES];
            for (node, id) in nodes.iter_mut().zip(ids) {
                if let Some(Some(found)) = graph.nodes.get(id.index()) {
                    *node = found;
                }
            }

            let masses =
                L::gather(|place| [nodes[place].inverse_mass, nodes[place].link_count.into()]);
            let [inverse_mass, link_count] = L::unzip(masses);
            let links_per_mass = inverse_mass * link_count;
            let [earlier, _] = L::unzip(self.links_per_mass[row].load());
            changed_lanes |= (links_per_mass - earlier).abs().is_greater(zero).bits();
            self.links_per_mass[row] = Row::of(L::zip([links_per_mass; 2]));
            self.mobilities[row] = Row::of(L::zip([inverse_mass * seconds; 2]));

            let velocity = L::unzip(L::gather(|place| nodes[place].velocity.into()));
            let [x, y] = limit_speed(velocity, speed_limit);
            let is_free = inverse_mass.is_greater(zero);
            let velocity = L::zip([is_free.keep(x), is_free.keep(y)]);
            self.velocities[row] = Row::of(velocity);

            let residue = L::gather(|place| nodes[place].residue.into());
            let earlier = [residue[0] - velocity[0] * seconds, residue[1] - velocity[1] * seconds];
            self.displacements[row] = Row::of(residue);
            self.earlier_displacements[row] = Row::of(earlier);
            self.starts[row] = Row::of(L::gather(|place| nodes[place].position.into()));
        }
        changed_lanes != 0
    }

    /// Ends a tick: each particle starts from where it has got, and what rounding takes from that
    /// is left as its displacement.
    #[inline(always)]
    pub fn settle<L: Lanes>(&mut self) {
        let rows = self.starts.iter_mut().zip(&mut self.displacements).zip(&mut self.velocities);
        for ((start_row, displacement_row), velocity_row) in rows {
            let mut start = start_row.load::<L>();
            let mut displacement = displacement_row.load::<L>();
            let mut velocity = velocity_row.load::<L>();
            for half in 0..2 {
                let end = start[half] + displacement[half];
                displacement[half] = flush_lanes_to_zero(displacement[half] - (end - start[half]));
                velocity[half] = flush_lanes_to_zero(velocity[half]);
                start[half] = end;
            }
            *start_row = Row::of(start);
            *displacement_row = Row::of(displacement);
            *velocity_row = Row::of(velocity);
        }
    }

    /// Moves a node to where its particle has [settled](Self::settle).
    #[inline]
    pub fn store(&self, particle: usize, node: &mut Node) {
        let lists = [&self.starts, &self.displacements, &self.velocities];
        let [position, residue, velocity] = lists.map(|list| as_pairs(list)[particle].into());
        node.position = position;
        node.residue = residue;
        node.velocity = velocity;
    }

    /// Turns the forces into velocities, and those into movement, for one substep.
    #[inline(always)]
    pub fn integrate<L: Lanes>(&mut self, conditions: &Conditions, mut forces: RowForces) {
        let [x, y]: Pair = conditions.gravity_gain.into();
        let gravity_gain = L::load(&[x, y, x, y, x, y, x, y]);
        let drag_factor = L::splat(conditions.drag_factor);
        let seconds = L::splat(SUBSTEP_SECONDS);
        let zero = L::splat(0.0);

        // Forces are summed one row ahead, so that the sums are ready when they are needed.
        let mut next_force = forces.next_row::<L>();
        let rows = self.displacements.iter_mut().zip(&mut self.velocities).zip(&self.mobilities);
        for ((displacement_row, velocity_row), mobility_row) in rows {
            let force = replace(&mut next_force, forces.next_row::<L>());
            let mobility = mobility_row.load::<L>();
            let mut velocity = velocity_row.load::<L>();
            let mut displacement = displacement_row.load::<L>();
            for half in 0..2 {
                let fall = mobility[half].is_greater(zero).keep(gravity_gain);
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

#[inline(always)]
fn limit_speed<L: Lanes>([x, y]: [L; 2], limit: f32) -> [L; 2] {
    let limit = L::splat(limit);
    let speed_squared = x * x + y * y;
    let is_too_fast = speed_squared.is_greater(limit * limit);
    if is_too_fast.bits() == 0 {
        return [x, y];
    }
    let speed = speed_squared.sqrt();
    [is_too_fast.select(limit * (x / speed), x), is_too_fast.select(limit * (y / speed), y)]
}

#[inline(always)]
fn flush_lanes_to_zero<L: Lanes>(value: L) -> L {
    (!value.abs().is_less(L::splat(NEGLIGIBLE))).keep(value)
}
