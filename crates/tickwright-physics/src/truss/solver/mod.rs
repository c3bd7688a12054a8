//! One tick of a truss: substeps of symplectic Euler.
//!
//! A substep sums each link's force into its nodes, moves the nodes, and holds them out of the
//! ground and of other groups' links. Forces are explicit rather than solved as soft constraints:
//! that needs no warm start, leaves no impulses to save, rests at the exact static answer, and has
//! a stability bound that can be enforced link by link.
//!
//! The solver works on *particles*, which are copies of the nodes. Whole structures are laid out in
//! *parts*, and parts that touch make an *island*. Islands do not affect each other within a tick,
//! so any thread may step any of them.

mod ground;
mod island;
mod layout;
mod pairs;
mod part;
mod particles;
mod springs;

use super::contacts::ContactFinder;
use super::graph::{Graph, Node};
use super::loads::{self, Loads};
use super::{Impact, LinkId, MIN_SHARED_NODES, NODES_PER_JOB, Truss};
use crate::{Environment, Terrain};
use island::Islands;
use layout::Layout;
pub use springs::stable_stiffness;
use tickwright_sim::{TICK_SECONDS, Vec2, math, parallel};

const SUBSTEP_SECONDS: f32 = TICK_SECONDS / Truss::SUBSTEPS as f32;
/// A truss with fewer nodes is stepped by one thread.
const MIN_SHARED_TRUSS_NODES: usize = 3072;
/// The most overlap that one tick undoes, in node radii. What overlaps already is then eased
/// apart, not thrown.
const MAX_CORRECTION: f32 = 0.25;

/// The gap for two surfaces that are `clearance` apart, which is negative where they overlap.
fn eased_gap(clearance: f32, radius: f32) -> f32 {
    math::max(clearance, -MAX_CORRECTION * radius)
}

/// What is the same for every node during a tick.
pub struct Conditions<'a> {
    terrain: &'a Terrain,
    environment: &'a Environment,
    /// The velocity that a particle that is not pinned gains from gravity in a substep.
    gravity_gain: Vec2,
    /// What drag leaves of a velocity after a substep.
    drag_factor: f32,
}

/// An impact, with a number that gives it its place among the others.
#[derive(Clone, Copy)]
struct RankedImpact {
    rank: u64,
    impact: Impact,
}

/// The working set of a tick, which is kept for its layout and for what it reports.
#[derive(Default)]
pub struct Solver {
    pub layout: Layout,
    contact_finder: ContactFinder,
    /// Those of the last [`Loads`].
    impulses: Vec<Vec2>,
    islands: Islands,
    overstrained: Vec<LinkId>,
    impacts: Vec<RankedImpact>,
}

impl Truss {
    /// Advances one tick.
    pub fn step(&mut self, terrain: &Terrain, environment: &Environment) {
        self.prepare(environment, |_, _| {});
        self.solve(terrain, environment);
    }

    /// Advances one tick, which begins with the pushes that `add_loads` makes. This is the fast way
    /// to push most links in every tick, as a wind does: other threads look for contacts meanwhile.
    /// The speeds of those contacts are therefore from before the pushes.
    ///
    /// ```
    /// # use tickwright_physics::*;
    /// # use tickwright_sim::Vec2;
    /// let mut truss = Truss::default();
    /// let foot = truss.add_node(Vec2::ZERO, false, None)?;
    /// let top = truss.add_node(Vec2::NEG_Y, false, None)?;
    /// let mast = truss.add_link([foot, top], Spring::new(1000.0, 2.0), None)?;
    ///
    /// let in_space = Environment::new(Vec2::ZERO, 0.1);
    /// truss.step_with_loads(&Terrain::default(), &in_space, |loads| {
    ///     loads.push_link(mast, 0.5, Vec2::new(6.0, 0.0));
    /// });
    /// assert_eq!(truss.velocity(top), Vec2::new(3.0, 0.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn step_with_loads(
        &mut self,
        terrain: &Terrain,
        environment: &Environment,
        add_loads: impl FnOnce(&mut Loads),
    ) {
        self.prepare(environment, |graph, impulses| add_loads(&mut Loads::new(graph, impulses)));
        loads::apply(&self.solver.impulses, &mut self.nodes);
        self.solve(terrain, environment);
    }

    /// Does what changes no node: the search for contacts, and beside it the loads and the layout.
    fn prepare(
        &mut self,
        environment: &Environment,
        sum_loads: impl FnOnce(Graph, &mut Vec<Vec2>),
    ) {
        let graph = Graph::of(&self.nodes, &self.tables);
        let Solver { layout, contact_finder, impulses, .. } = &mut self.solver;
        let broad_phase = self.broad_phase.get_mut();
        broad_phase.note_movement();

        let load_and_lay_out = || {
            sum_loads(graph, impulses);
            layout.update(graph);
        };
        let find_contacts = || contact_finder.find(graph, broad_phase, environment);
        let is_large = graph.nodes.len() >= MIN_SHARED_TRUSS_NODES;
        parallel::alongside(is_large, load_and_lay_out, find_contacts);
    }

    fn solve(&mut self, terrain: &Terrain, environment: &Environment) {
        let conditions = Conditions {
            terrain,
            environment,
            gravity_gain: environment.gravity * SUBSTEP_SECONDS,
            drag_factor: 1.0 / (1.0 + SUBSTEP_SECONDS * environment.drag),
        };
        let graph = Graph::of(&self.nodes, &self.tables);
        let Solver { layout, contact_finder, islands, overstrained, impacts, .. } =
            &mut self.solver;
        islands.step(layout, contact_finder.contacts(), graph, &conditions);

        list_overstrained(layout, overstrained);
        parallel::alongside(
            self.nodes.len() >= MIN_SHARED_NODES,
            || list_impacts(layout, islands, impacts),
            || store(layout, &mut self.nodes),
        );
    }

    /// Straight after a [`step`](Self::step), the links that it left past a limit, in the order of
    /// their ids. They hold until they are removed.
    pub fn overstrained(&self) -> &[LinkId] {
        &self.solver.overstrained
    }

    /// Straight after a [`step`](Self::step), the nodes that pressed on something during it.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        self.solver.impacts.iter().map(|ranked| ranked.impact)
    }
}

/// Copies the particles back into the nodes.
fn store(layout: &Layout, nodes: &mut [Option<Node>]) {
    let Layout { parts, particles, .. } = layout;
    parallel::for_each_chunk(nodes, NODES_PER_JOB, MIN_SHARED_NODES, |first, nodes| {
        for (node, place) in nodes.iter_mut().zip(&particles[first..]) {
            if let Some(node) = node
                && !node.pinned
            {
                parts[place.part as usize].particles.store(place.index as usize, node);
            }
        }
    });
}

fn list_overstrained(layout: &mut Layout, overstrained: &mut Vec<LinkId>) {
    overstrained.clear();
    for part in &mut layout.parts {
        overstrained.append(&mut part.overstrained);
    }
    overstrained.sort_unstable();
}

/// Those on the ground come first, and each kind is in the order of its nodes.
fn list_impacts(layout: &Layout, islands: &Islands, impacts: &mut Vec<RankedImpact>) {
    impacts.clear();
    let mut add = |impact: Impact, plane: usize| {
        let is_on_link = u64::from(impact.link.is_some());
        let rank = is_on_link << 33 | u64::from(impact.node.0) << 1 | plane as u64;
        impacts.push(RankedImpact { rank, impact });
    };
    for part in layout.parts.iter().filter(|part| !part.nodes.is_empty()) {
        part.visit_impacts(&mut add);
    }
    for impact in islands.impacts() {
        add(impact, 0);
    }
    impacts.sort_unstable_by_key(|ranked| ranked.rank);
}
