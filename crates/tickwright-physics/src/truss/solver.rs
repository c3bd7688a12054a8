//! One tick of a truss: substeps of symplectic Euler.
//!
//! A substep sums each link's force into its nodes, moves the nodes, and holds them out of the
//! ground. Forces are explicit rather than solved as soft constraints: that needs no
//! warm start, leaves no impulses to save, rests at the exact static answer, and
//! has a stability bound that can be enforced (see `Colours::tune`).

use super::blocks::{Colours, LANES};
use super::lanes::{Lanes, Pair, Portable};
use super::springs::Springs;
use super::touches::Touch;
use super::{LinkId, NodeId, Truss};
use crate::Terrain;
use tickwright_sim::{TICK_SECONDS, Vec2};

pub const SUBSTEP: f32 = TICK_SECONDS / Truss::SUBSTEPS as f32;
/// Slower than this is at rest. Left to decay, a speed would become denormal and very slow to
/// compute with.
const STILL: f32 = 1e-12;

/// The conditions that a [`Truss`] and [`Bodies`](crate::Bodies) are stepped in.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Environment {
    /// The acceleration of every node.
    pub gravity: Vec2,
    /// The share of its speed that a node loses in a second, for small values.
    pub drag: f32,
    /// How close a node comes to the ground.
    pub node_radius: f32,
    /// The coefficient of friction with the ground.
    pub friction: f32,
    /// No node begins a tick faster than this.
    pub speed_limit: f32,
    /// Whether links of different [groups](Truss::set_group) collide.
    pub groups_collide: bool,
    /// Which instructions to use. The results are the same.
    #[doc(hidden)]
    pub path: VectorPath,
}

impl Environment {
    /// No drag, a friction of 0.6, and a speed limit of 1,000 node radii a second.
    pub fn new(gravity: Vec2, node_radius: f32) -> Self {
        let speed_limit = 1000.0 * node_radius;
        Self {
            gravity,
            drag: 0.0,
            node_radius,
            friction: 0.6,
            speed_limit,
            groups_collide: false,
            path: VectorPath::Best,
        }
    }
}

/// The solver's choice of instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VectorPath {
    /// AVX2 where the CPU has it.
    Best,
    /// What every CPU of the target has.
    Portable,
}

/// The working set of one tick, kept only for its memory. Bodies are nodes, numbered from 1.
#[derive(Default)]
pub struct Work {
    /// Each body's position when the tick began.
    starts: Vec<Pair>,
    /// Its movement since. Positions themselves would swallow a substep's movement.
    moved: Vec<Pair>,
    velocities: Vec<Pair>,
    forces: Vec<Pair>,
    /// The velocity that it gains in a substep for each unit of force; 0 if it is pinned.
    gains: Vec<Pair>,
    /// What each of the others gains from gravity.
    fall: Pair,
    springs: Springs,
    pub(super) touches: Vec<Touch>,
    /// What drag leaves of a velocity after a substep.
    kept: f32,
    friction: f32,
    snapped: Vec<LinkId>,
}

impl Truss {
    /// Advances one tick.
    pub fn step(&mut self, terrain: &Terrain, environment: &Environment) {
        self.load_bodies(terrain, environment);
        if environment.groups_collide {
            self.find_touches(environment);
        }
        #[cfg(target_arch = "x86_64")]
        let done = environment.path == VectorPath::Best
            && super::avx2::try_run(&mut self.work, &self.colours);
        #[cfg(not(target_arch = "x86_64"))]
        let done = false;
        if !done {
            self.work.run::<Portable>(&self.colours);
        }
        self.store_bodies();
        self.strips.get_mut().is_current = false;
        self.work.snapped.sort_unstable();
    }

    /// Straight after a [`step`](Self::step), the links that it left past a limit, in the order of
    /// their ids. They hold until they are removed.
    pub fn overstrained(&self) -> &[LinkId] {
        &self.work.snapped
    }

    fn load_bodies(&mut self, terrain: &Terrain, environment: &Environment) {
        let Work {
            starts, moved, velocities, forces, gains, fall, touches, kept, friction, ..
        } = &mut self.work;
        let count = self.nodes.len();
        let radius = environment.node_radius;
        // Forces are back at 0 after each substep.
        let [starts, moved, velocities, _, gains] =
            [starts, moved, velocities, forces, gains].map(|pairs| {
                pairs.resize((count + 1).next_multiple_of(LANES), [0.0; 2]);
                pairs[count + 1..].fill([0.0; 2]);
                pairs[0] = [0.0; 2];
                &mut pairs[1..][..count]
            });
        touches.clear();
        *kept = 1.0 / (1.0 + SUBSTEP * environment.drag);
        *friction = environment.friction;
        *fall = (environment.gravity * SUBSTEP).into();
        for (at, node) in self.nodes.iter().enumerate() {
            (starts[at], moved[at]) = node
                .as_ref()
                .map_or_else(Default::default, |it| (it.position.into(), it.residue.into()));
            let Some(node) = node.as_ref().filter(|node| !node.pinned) else {
                (velocities[at], gains[at]) = Default::default();
                continue;
            };
            let velocity = node.velocity.clamp_length_max(environment.speed_limit);
            velocities[at] = velocity.into();
            gains[at] = [node.inverse_mass * SUBSTEP; 2];
            let reach = 3.0 * radius + 1.5 * TICK_SECONDS * velocity.abs().element_sum();
            if terrain.is_far(node.position, reach) {
                continue;
            }
            for plane in terrain.planes(node.position, reach).into_iter().flatten() {
                let id = NodeId(at as u32);
                let clearance = plane.distance - radius;
                touches.push(Touch::with_ground(id, velocity, plane.normal, clearance, radius));
            }
        }
    }

    fn store_bodies(&mut self) {
        let results = self.work.moved.iter().zip(&self.work.velocities).skip(1);
        for (node, (&moved, &velocity)) in self.nodes.iter_mut().zip(results) {
            let Some(node) = node.as_mut().filter(|node| !node.pinned) else { continue };
            let settle = |value: f32| if value.abs() < STILL { 0.0 } else { value };
            let start = node.position;
            let moved = Vec2::from(moved);
            node.position += moved;
            node.residue = (moved - (node.position - start)).map(settle);
            node.velocity = Vec2::from(velocity).map(settle);
        }
    }
}

impl Work {
    #[inline(always)]
    pub(super) fn run<L: Lanes>(&mut self, colours: &Colours) {
        self.springs.load::<L>(colours, [&self.starts, &self.moved, &self.velocities]);
        for _ in 0..Truss::SUBSTEPS {
            self.springs.pull::<L>(&self.moved, &mut self.forces);
            self.move_bodies::<L>();
            for touch in &mut self.touches {
                touch.resolve(&mut self.moved, &mut self.velocities, &self.gains, self.friction);
            }
        }
        self.find_snapped::<L>(colours);
    }

    #[inline(always)]
    fn move_bodies<L: Lanes>(&mut self) {
        let [moved, velocities, forces] = [&mut self.moved, &mut self.velocities, &mut self.forces]
            .map(|pairs| pairs.as_flattened_mut().as_chunks_mut::<LANES>().0.iter_mut());
        let gains = self.gains.as_flattened().as_chunks().0;
        let [zero, kept, substep] = [0.0, self.kept, SUBSTEP].map(|it| [it; LANES]);
        let fall = L::load(&std::array::from_fn(|lane| self.fall[lane % 2]));
        for (((moved, velocity), force), gain) in moved.zip(velocities).zip(forces).zip(gains) {
            let force = L::load(&std::mem::replace(force, zero));
            let gain = L::load(gain);
            let faster =
                (L::load(velocity) + (force * gain + fall.unless_zero(gain))) * L::load(&kept);
            *velocity = faster.store();
            *moved = (L::load(moved) + faster * L::load(&substep)).store();
        }
    }

    #[inline(always)]
    fn find_snapped<L: Lanes>(&mut self, colours: &Colours) {
        self.snapped.clear();
        for (block, stretch) in colours.each().flatten().zip(self.springs.stretches()) {
            let [least, most] = &block.limits;
            let [least, now, most] = [L::load(least), L::load(stretch), L::load(most)];
            let past = now.below(least) | most.below(now);
            if past != 0 {
                self.snapped.extend(
                    (0..LANES).filter(|lane| past >> lane & 1 == 1).map(|lane| block.links[lane]),
                );
            }
        }
    }
}
