//! One tick of a truss: substeps of symplectic Euler.
//!
//! A substep sums each link's force into its nodes, moves the nodes, and holds them out of the
//! ground. Forces are explicit rather than solved as soft constraints: that needs no
//! warm start, leaves no impulses to save, rests at the exact static answer, and
//! has a stability bound that can be enforced (see `LinkBlocks::set_spring`).
//!
//! The solver works on *particles*: a dummy that never moves, then a copy of each node, and then
//! padding up to a whole number of vectors.

use super::blocks::{LANES, LinkBlocks};
use super::contacts::ContactConstraint;
use super::forces::SpringForces;
use super::lanes::{Lanes, Pair, Portable};
use super::{LinkId, Node, NodeId, Truss};
use crate::{Environment, Terrain};
use tickwright_sim::{TICK_SECONDS, Vec2};

pub const SUBSTEP_SECONDS: f32 = TICK_SECONDS / Truss::SUBSTEPS as f32;
/// The particle that stands for the ground, and for both ends of an unused lane.
pub const DUMMY_PARTICLE: usize = 0;
/// A smaller velocity or residue becomes 0. Left to decay, it would become denormal and very slow
/// to compute with.
const NEGLIGIBLE: f32 = 1e-12;
const ZERO: Pair = [0.0; 2];

impl NodeId {
    /// The index of its particle.
    #[inline]
    pub(super) fn particle(self) -> usize {
        self.index() + 1
    }
}

/// The working set of one tick, which is kept for its memory and for what it reports.
#[derive(Default)]
pub struct Solver {
    /// Each particle's position when the tick began.
    starts: Vec<Pair>,
    /// Its movement since. Positions themselves would swallow a substep's movement.
    displacements: Vec<Pair>,
    velocities: Vec<Pair>,
    /// These are back at 0 after each substep.
    forces: Vec<Pair>,
    /// The velocity that it gains in a substep for each unit of force; 0 if it is pinned.
    mobilities: Vec<Pair>,
    /// The velocity that a particle that is not pinned gains from gravity in a substep.
    gravity_gain: Pair,
    /// What drag leaves of a velocity after a substep.
    drag_factor: f32,
    friction: f32,
    springs: SpringForces,
    pub(super) contacts: Vec<ContactConstraint>,
    overstrained: Vec<LinkId>,
}

impl Truss {
    /// Advances one tick.
    pub fn step(&mut self, terrain: &Terrain, environment: &Environment) {
        self.solver.load(&self.nodes, terrain, environment);
        if environment.groups_collide {
            self.find_link_contacts(environment);
        }

        #[cfg(target_arch = "x86_64")]
        let ran_on_avx2 = environment.path == crate::VectorPath::Best
            && super::avx2::try_run(&mut self.solver, &self.blocks);
        #[cfg(not(target_arch = "x86_64"))]
        let ran_on_avx2 = false;
        if !ran_on_avx2 {
            self.solver.run::<Portable>(&self.blocks);
        }

        self.solver.store(&mut self.nodes);
        self.solver.overstrained.sort_unstable();
        self.broad_phase.get_mut().invalidate();
    }

    /// Straight after a [`step`](Self::step), the links that it left past a limit, in the order of
    /// their ids. They hold until they are removed.
    pub fn overstrained(&self) -> &[LinkId] {
        &self.solver.overstrained
    }
}

/// Sizes an array of particles, zeroes its dummy and its padding, and returns the nodes' part.
#[inline]
fn resize_particles(particles: &mut Vec<Pair>, node_count: usize) -> &mut [Pair] {
    particles.resize((node_count + 1).next_multiple_of(LANES), ZERO);
    particles[DUMMY_PARTICLE] = ZERO;
    particles[node_count + 1..].fill(ZERO);
    &mut particles[1..][..node_count]
}

/// Particles as vectors in which x and y alternate.
#[inline(always)]
fn as_vectors(particles: &mut [Pair]) -> &mut [[f32; LANES]] {
    let (vectors, _no_remainder) = particles.as_flattened_mut().as_chunks_mut();
    vectors
}

fn flush_to_zero(value: f32) -> f32 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}

impl Solver {
    /// Copies the nodes into particles, and finds where they may meet the ground in this tick.
    fn load(&mut self, nodes: &[Option<Node>], terrain: &Terrain, environment: &Environment) {
        self.gravity_gain = (environment.gravity * SUBSTEP_SECONDS).into();
        self.drag_factor = 1.0 / (1.0 + SUBSTEP_SECONDS * environment.drag);
        self.friction = environment.friction;
        self.contacts.clear();

        let starts = resize_particles(&mut self.starts, nodes.len());
        let displacements = resize_particles(&mut self.displacements, nodes.len());
        let velocities = resize_particles(&mut self.velocities, nodes.len());
        let mobilities = resize_particles(&mut self.mobilities, nodes.len());
        resize_particles(&mut self.forces, nodes.len());

        let radius = environment.node_radius;
        for (index, node) in nodes.iter().enumerate() {
            let Some(node) = node else {
                starts[index] = ZERO;
                displacements[index] = ZERO;
                velocities[index] = ZERO;
                mobilities[index] = ZERO;
                continue;
            };
            starts[index] = node.position.into();
            displacements[index] = node.residue.into();
            if node.pinned {
                velocities[index] = ZERO;
                mobilities[index] = ZERO;
                continue;
            }
            let velocity = node.velocity.clamp_length_max(environment.speed_limit);
            velocities[index] = velocity.into();
            mobilities[index] = [node.inverse_mass * SUBSTEP_SECONDS; 2];

            // How far it could get in this tick, with room to speed up.
            let reach = 3.0 * radius + 1.5 * TICK_SECONDS * velocity.abs().element_sum();
            if terrain.is_far(node.position, reach) {
                continue;
            }
            for plane in terrain.contact_planes(node.position, reach).into_iter().flatten() {
                let id = NodeId(index as u32);
                self.contacts.push(ContactConstraint::with_ground(id, velocity, plane, radius));
            }
        }
    }

    /// Copies the particles back into the nodes.
    fn store(&self, nodes: &mut [Option<Node>]) {
        // The first particle is the dummy.
        let particles = self.displacements.iter().zip(&self.velocities).skip(1);
        for (node, (&displacement, &velocity)) in nodes.iter_mut().zip(particles) {
            if let Some(node) = node
                && !node.pinned
            {
                let start = node.position;
                let displacement = Vec2::from(displacement);
                node.position += displacement;
                node.residue = (displacement - (node.position - start)).map(flush_to_zero);
                node.velocity = Vec2::from(velocity).map(flush_to_zero);
            }
        }
    }

    /// Runs the substeps of a tick. All that it calls is inlined, so that it is compiled for the
    /// instructions that its caller enables.
    #[inline(always)]
    pub(super) fn run<L: Lanes>(&mut self, blocks: &LinkBlocks) {
        self.springs.load::<L>(blocks, &self.starts, &self.displacements, &self.velocities);
        for _ in 0..Truss::SUBSTEPS {
            self.springs.accumulate::<L>(&self.displacements, &mut self.forces);
            self.integrate::<L>();
            for contact in &mut self.contacts {
                contact.solve(
                    &mut self.displacements,
                    &mut self.velocities,
                    &self.mobilities,
                    self.friction,
                );
            }
        }
        self.find_overstrained::<L>(blocks);
    }

    /// Turns the forces into velocities, and those into movement, for one substep.
    #[inline(always)]
    fn integrate<L: Lanes>(&mut self) {
        let gravity_gain = L::load(&std::array::from_fn(|lane| self.gravity_gain[lane % 2]));
        let drag_factor = L::splat(self.drag_factor);
        let seconds = L::splat(SUBSTEP_SECONDS);

        let particles = as_vectors(&mut self.displacements)
            .iter_mut()
            .zip(as_vectors(&mut self.velocities))
            .zip(as_vectors(&mut self.forces))
            .zip(as_vectors(&mut self.mobilities));
        for (((displacement, velocity), force), mobility) in particles {
            let mobility = L::load(mobility);
            let gain = L::load(force) * mobility + gravity_gain.unless_zero(mobility);
            let new_velocity = (L::load(velocity) + gain) * drag_factor;
            *force = [0.0; LANES];
            *velocity = new_velocity.store();
            *displacement = (L::load(displacement) + new_velocity * seconds).store();
        }
    }

    #[inline(always)]
    fn find_overstrained<L: Lanes>(&mut self, blocks: &LinkBlocks) {
        self.overstrained.clear();
        for (block, stretch) in blocks.by_colour().flatten().zip(self.springs.stretches()) {
            let stretch = L::load(stretch);
            let too_short = stretch.less_mask(L::load(&block.min_stretch));
            let too_long = L::load(&block.max_stretch).less_mask(stretch);
            let past_a_limit = too_short | too_long;
            if past_a_limit == 0 {
                continue;
            }
            for (lane, &link) in block.links.iter().enumerate() {
                if past_a_limit & (1 << lane) != 0 {
                    self.overstrained.push(link);
                }
            }
        }
    }
}
