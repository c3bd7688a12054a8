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
use super::{Impact, LinkId, MIN_SHARED_NODES, NODES_PER_JOB, Truss};
use crate::{Environment, Terrain};
use island::Islands;
use layout::Layout;
pub use springs::stable_stiffness;
use tickwright_sim::{TICK_SECONDS, Vec2, math, parallel};

const SUBSTEP_SECONDS: f32 = TICK_SECONDS / Truss::SUBSTEPS as f32;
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
    islands: Islands,
    overstrained: Vec<LinkId>,
    impacts: Vec<RankedImpact>,
}

impl Truss {
    /// Advances one tick.
    pub fn step(&mut self, terrain: &Terrain, environment: &Environment) {
        let conditions = Conditions {
            terrain,
            environment,
            gravity_gain: environment.gravity * SUBSTEP_SECONDS,
            drag_factor: 1.0 / (1.0 + SUBSTEP_SECONDS * environment.drag),
        };
        let graph = Graph {
            nodes: &self.nodes,
            node_details: &self.node_details,
            links: &self.links,
            link_details: &self.link_details,
        };
        let solver = &mut self.solver;
        let broad_phase = self.broad_phase.get_mut();
        broad_phase.note_movement();

        solver.layout.update(graph);
        let contacts = if environment.groups_collide {
            solver.contact_finder.find(graph, broad_phase, environment)
        } else {
            &[]
        };
        solver.islands.step(&mut solver.layout, contacts, graph, &conditions);
        solver.store(&mut self.nodes);
        solver.list_overstrained();
        solver.list_impacts();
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

impl Solver {
    /// Copies the particles back into the nodes.
    fn store(&self, nodes: &mut [Option<Node>]) {
        let Layout { parts, particles, .. } = &self.layout;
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

    fn list_overstrained(&mut self) {
        self.overstrained.clear();
        for part in &mut self.layout.parts {
            self.overstrained.append(&mut part.overstrained);
        }
        self.overstrained.sort_unstable();
    }

    /// Those on the ground come first, and each kind is in the order of its nodes.
    fn list_impacts(&mut self) {
        self.impacts.clear();
        let mut add = |impact: Impact, plane: usize| {
            let is_on_link = u64::from(impact.link.is_some());
            let rank = is_on_link << 33 | u64::from(impact.node.0) << 1 | plane as u64;
            self.impacts.push(RankedImpact { rank, impact });
        };
        for part in self.layout.parts.iter().filter(|part| !part.nodes.is_empty()) {
            part.visit_impacts(&mut add);
        }
        for impact in self.islands.impacts() {
            add(impact, 0);
        }
        self.impacts.sort_unstable_by_key(|ranked| ranked.rank);
    }
}
