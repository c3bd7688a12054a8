//! One tick of a truss: substeps of symplectic Euler.
//!
//! A substep sums each link's force into its nodes, moves the nodes, and holds them out of the
//! ground. Forces are explicit rather than solved as soft constraints: that needs no
//! warm start, leaves no impulses to save, rests at the exact static answer, and
//! has a stability bound that can be enforced (see `Colours::tune`).

use super::blocks::{Block, Colours, LANES};
use super::lanes::{Lanes, Pair, Portable};
use super::touches::{Search, Touch};
use super::{LinkId, NodeId, Truss};
use crate::Terrain;
use std::array::from_fn;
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
pub struct Scratch {
    /// Each body's position when the tick began.
    starts: Vec<Pair>,
    /// Its movement since. Positions themselves would swallow a substep's movement.
    moved: Vec<Pair>,
    velocities: Vec<Pair>,
    forces: Vec<Pair>,
    /// The velocity that it gains in a substep for each unit of force, and from gravity.
    gains: Vec<Pair>,
    falls: Vec<Pair>,
    /// How many of those are in use; their length is the next power of two.
    bodies: usize,
    springs: Vec<Springs>,
    pub(super) touches: Vec<Touch>,
    pub(super) search: Search,
    /// What drag leaves of a velocity after a substep.
    kept: f32,
    friction: f32,
    snapped: Vec<LinkId>,
}

/// What a block's links keep from substep to substep.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Springs {
    /// From first end to second when the tick began.
    span: [[f32; LANES]; 2],
    stretch: [f32; LANES],
    /// The force on each first end.
    pulls: [Pair; LANES],
}

impl Truss {
    /// Advances one tick.
    pub fn step(&mut self, terrain: &Terrain, environment: &Environment) {
        self.load_bodies(terrain, environment);
        if environment.groups_collide {
            self.find_touches(environment.node_radius);
        }
        #[cfg(target_arch = "x86_64")]
        let done = environment.path == VectorPath::Best
            && super::avx2::try_run(&mut self.scratch, &self.colours);
        #[cfg(not(target_arch = "x86_64"))]
        let done = false;
        if !done {
            self.scratch.run::<Portable>(&self.colours);
        }
        self.store_bodies();
        self.scratch.snapped.sort_unstable();
    }

    /// Straight after a [`step`](Self::step), the links that it left past a limit, in the order of
    /// their ids. They hold until they are removed.
    pub fn overstrained(&self) -> &[LinkId] {
        &self.scratch.snapped
    }

    fn load_bodies(&mut self, terrain: &Terrain, environment: &Environment) {
        let (scratch, radius) = (&mut self.scratch, environment.node_radius);
        scratch.bodies = self.nodes.len() + 1;
        let Scratch { starts, moved, velocities, forces, gains, falls, .. } = scratch;
        for pairs in [starts, moved, velocities, forces, gains, falls] {
            pairs.clear();
            pairs.resize(scratch.bodies.next_power_of_two(), [0.0; 2]);
        }
        scratch.touches.clear();
        scratch.kept = 1.0 / (1.0 + SUBSTEP * environment.drag);
        scratch.friction = environment.friction;
        for (body, node) in (1..).zip(&self.nodes) {
            let Some(node) = node else { continue };
            (scratch.starts[body], scratch.moved[body]) =
                (node.position.into(), node.residue.into());
            if node.pinned {
                continue;
            }
            let velocity = node.velocity.clamp_length_max(environment.speed_limit);
            scratch.velocities[body] = velocity.into();
            scratch.gains[body] = [node.inverse_mass * SUBSTEP; 2];
            scratch.falls[body] = (environment.gravity * SUBSTEP).into();
            let reach = 3.0 * radius + 1.5 * TICK_SECONDS * velocity.abs().element_sum();
            for plane in terrain.planes(node.position, reach).into_iter().flatten() {
                let (id, clearance) = (NodeId(body as u32 - 1), plane.distance - radius);
                scratch.touches.push(Touch::with_ground(
                    id,
                    velocity,
                    plane.normal,
                    clearance,
                    radius,
                ));
            }
        }
    }

    fn store_bodies(&mut self) {
        let results = self.scratch.moved.iter().zip(&self.scratch.velocities).skip(1);
        for (node, (&moved, &velocity)) in self.nodes.iter_mut().zip(results) {
            let Some(node) = node.as_mut().filter(|node| !node.pinned) else { continue };
            let settle = |value: f32| if value.abs() < STILL { 0.0 } else { value };
            let (start, moved) = (node.position, Vec2::from(moved));
            node.position += moved;
            node.residue = (moved - (node.position - start)).map(settle);
            node.velocity = Vec2::from(velocity).map(settle);
        }
    }
}

impl Scratch {
    #[inline(always)]
    pub(super) fn run<L: Lanes>(&mut self, colours: &Colours) {
        self.begin::<L>(colours);
        for _ in 0..Truss::SUBSTEPS {
            self.find_pulls::<L>(colours);
            self.sum_forces(colours);
            self.move_bodies();
            for touch in &mut self.touches {
                touch.resolve(&mut self.moved, &mut self.velocities, &self.gains, self.friction);
            }
        }
        self.find_snapped(colours);
    }

    /// Finds each link's span, and the stretch that it had one substep ago.
    #[inline(always)]
    fn begin<L: Lanes>(&mut self, colours: &Colours) {
        self.springs.clear();
        let substep = L::load(&[SUBSTEP; LANES]);
        for block in colours.each().flatten() {
            let [x, y] = L::across(&self.starts, &block.bodies);
            let [dx, dy] = L::across(&self.moved, &block.bodies);
            let [vx, vy] = L::across(&self.velocities, &block.bodies);
            let (was_x, was_y) = (x + (dx - vx * substep), y + (dy - vy * substep));
            let stretch = (was_x * was_x + was_y * was_y).sqrt() - L::load(&block.rest);
            let stretch = stretch.at_least(L::load(&block.floor)).store();
            self.springs.push(Springs {
                span: [x.store(), y.store()],
                stretch,
                pulls: Default::default(),
            });
        }
    }

    /// Apart from `sum_forces`, so that no block waits for the square root of the one before.
    #[inline(always)]
    fn find_pulls<L: Lanes>(&mut self, colours: &Colours) {
        let (moved, mut springs) = (&self.moved[..], self.springs.iter_mut());
        let tiny = L::load(&[1e-9; LANES]);
        for blocks in colours.each() {
            for (block, springs) in blocks.iter().zip(&mut springs) {
                let [dx, dy] = L::across(moved, &block.bodies);
                let (x, y) = (L::load(&springs.span[0]) + dx, L::load(&springs.span[1]) + dy);
                let (length, floor) = ((x * x + y * y).sqrt(), L::load(&block.floor));
                let stretch = (length - L::load(&block.rest)).at_least(floor);
                let gained = stretch - L::load(&springs.stretch);
                springs.stretch = stretch.store();
                let pull = L::load(&block.stiffness) * stretch + L::load(&block.damping) * gained;
                let pull = pull.at_least(floor) / length.at_least(tiny);
                springs.pulls = L::zip(x * pull, y * pull);
            }
        }
    }

    #[inline(always)]
    fn sum_forces(&mut self, colours: &Colours) {
        let (forces, mut springs) = (&mut self.forces[..], self.springs.iter());
        let mask = forces.len().checked_sub(1).expect("there is a spare body");
        for blocks in colours.each() {
            for (Block { bodies: [firsts, seconds], .. }, springs) in
                blocks.iter().zip(&mut springs)
            {
                for (lane, [x, y]) in springs.pulls.iter().enumerate() {
                    let first = &mut forces[firsts[lane] as usize & mask];
                    *first = [first[0] + x, first[1] + y];
                    let second = &mut forces[seconds[lane] as usize & mask];
                    *second = [second[0] - x, second[1] - y];
                }
            }
        }
    }

    #[inline(always)]
    fn move_bodies(&mut self) {
        let state = self.moved[..self.bodies]
            .as_flattened_mut()
            .iter_mut()
            .zip(self.velocities.as_flattened_mut());
        let rates = self.gains.as_flattened().iter().zip(self.falls.as_flattened());
        let kept = self.kept;
        for (((moved, velocity), force), (gain, fall)) in
            state.zip(self.forces.as_flattened_mut()).zip(rates)
        {
            *velocity = (*velocity + (std::mem::take(force) * gain + fall)) * kept;
            *moved += *velocity * SUBSTEP;
        }
    }

    #[inline(always)]
    fn find_snapped(&mut self, colours: &Colours) {
        self.snapped.clear();
        for (block, Springs { stretch, .. }) in colours.each().flatten().zip(&self.springs) {
            let [least, most] = &block.limits;
            let past: [bool; LANES] =
                from_fn(|lane| (stretch[lane] < least[lane]) | (stretch[lane] > most[lane]));
            if past != [false; LANES] {
                self.snapped
                    .extend((0..LANES).filter(|&lane| past[lane]).map(|lane| block.links[lane]));
            }
        }
    }
}
