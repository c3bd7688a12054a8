//! Point masses joined by springs: forts, ropes and bridges.

mod broad_phase;
mod casts;
mod contacts;
mod graph;
mod link_tree;
mod loads;
mod queries;
mod solver;
mod spring;
mod stored;
mod table;

pub use casts::LinkHit;
pub use contacts::Impact;
pub use loads::Loads;
pub use spring::Spring;

use crate::Error;
use crate::range::{MAX_MAGNITUDE, check_range, check_vector};
use broad_phase::BroadPhase;
use graph::{Graph, Limits, Link, LinkDetails, Node, NodeDetails, Tables};
use serde::{Deserialize, Serialize};
use solver::Solver;
use std::cell::RefCell;
use tickwright_sim::{Entity, Vec2, math};

/// The nodes of a smaller truss are not worth sharing among threads.
const MIN_SHARED_NODES: usize = 8192;
/// How many nodes one thread takes at a time.
const NODES_PER_JOB: usize = 2048;

/// Names a node of a [`Truss`]. The id of a removed node is used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeId(u32);

/// Names a link of a [`Truss`]. The id of a removed link is used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LinkId(u32);

impl NodeId {
    /// The id that has this [`index`](Self::index), whether or not a node has it.
    pub fn at(index: u32) -> Self {
        Self(index)
    }

    /// A small number that no other node has.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl LinkId {
    pub(crate) fn at(index: u32) -> Self {
        Self(index)
    }

    /// A small number that no other link has.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every node and link of a match. Register it with `rules.state::<Truss>("truss")` and
/// [`step`](Self::step) it once a tick.
///
/// Methods that take the id of a node or link may panic if it does not exist, unless they say
/// otherwise.
///
/// ```
/// # use tickwright_physics::*;
/// # use tickwright_sim::Vec2;
/// // Hang 10 kg on a rope from a pinned node.
/// let mut truss = Truss::default();
/// let hook = truss.add_node(Vec2::ZERO, true, None)?;
/// let weight = truss.add_node(Vec2::new(0.0, -1.0), false, None)?;
/// truss.add_mass(weight, 10.0);
/// let spring = Spring::new(10_000.0, 0.0).damped(500.0).rope();
/// let rope = truss.add_link([hook, weight], spring, None)?;
///
/// let environment = Environment::new(Vec2::new(0.0, -10.0), 0.1);
/// for _ in 0..120 {
///     truss.step(&Terrain::default(), &environment);
/// }
/// assert!((truss.force(rope) - 100.0).abs() < 1.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct Truss {
    nodes: Vec<Option<Node>>,
    tables: Tables,
    free_nodes: Vec<NodeId>,
    free_links: Vec<LinkId>,
    // These two are not state. They are made when first needed, and told of changes from then on.
    broad_phase: RefCell<BroadPhase>,
    solver: Solver,
}

impl Truss {
    /// The most links that one node can have.
    pub const MAX_LINKS: usize = 12;
    /// The steps that the solver takes within a tick.
    #[doc(hidden)]
    pub const SUBSTEPS: u32 = 16;

    /// Adds a node at rest. A pinned one never moves. `owner` is for the game to find its own
    /// data by.
    pub fn add_node(
        &mut self,
        position: Vec2,
        pinned: bool,
        owner: Option<Entity>,
    ) -> Result<NodeId, Error> {
        check_vector("a node's position", position)?;

        let id = self.allocate_node();
        self.nodes[id.index()] = Some(Node::new(position, pinned));
        *self.tables.node_details.edit(id.index()) = NodeDetails::new(owner);
        self.solver.layout.note_new_nodes();
        Ok(id)
    }

    /// Removes a node and its links.
    pub fn remove_node(&mut self, node: NodeId) {
        while let Some(&link) = self.links_at(node).first() {
            self.remove_link(link);
        }
        self.nodes[node.index()].take().expect("the node exists");
        *self.tables.node_details.edit(node.index()) = NodeDetails::default();
        self.free_nodes.push(node);
    }

    /// Joins two nodes with a link that is at rest at their present distance. It is an error if
    /// either does not exist.
    pub fn add_link(
        &mut self,
        ends: [NodeId; 2],
        spring: Spring,
        owner: Option<Entity>,
    ) -> Result<LinkId, Error> {
        self.check_ends(ends)?;
        spring.check()?;
        let rest = self.span(ends).length();
        check_rest_length(rest)?;

        let id = self.allocate_link();
        self.insert_link(id, Link { ends, group: 0 }, LinkDetails { rest, spring, owner });
        Ok(id)
    }

    /// Removes a link. Its nodes stay.
    pub fn remove_link(&mut self, id: LinkId) {
        let link = self.tables.links.edit(id.index()).take().expect("the link exists");
        *self.tables.link_builds.edit(id.index()) = None;
        *self.tables.link_limits.edit(id.index()) = Limits::default();
        self.free_links.push(id);
        self.solver.layout.note_changed_link(id);
        for end in link.ends {
            self.tables.node_details.edit(end.index()).remove_link(id);
            self.weigh_links(end);
        }
    }

    /// Changes how a link behaves, keeping its rest length.
    pub fn set_spring(&mut self, id: LinkId, spring: Spring) -> Result<(), Error> {
        spring.check()?;
        let old = self.graph().link_details(id);
        self.set_details(id, LinkDetails { spring, ..old });
        if spring.mass != old.spring.mass {
            for end in self.ends(id) {
                self.weigh_links(end);
            }
        }
        Ok(())
    }

    /// Loads a node with more mass, or with a negative `mass` takes some away again.
    pub fn add_mass(&mut self, id: NodeId, mass: f32) {
        let node = self.node_mut(id);
        node.mass = math::min(MAX_MAGNITUDE, math::max(0.0, node.mass + mass));
        node.update_inverse_mass();
    }

    /// Takes away all that [`add_mass`](Self::add_mass) has added.
    pub fn unload(&mut self) {
        for node in self.nodes.iter_mut().flatten() {
            if node.mass > 0.0 {
                node.mass = 0.0;
                node.update_inverse_mass();
            }
        }
    }

    /// Pins a node where it is, or frees it.
    pub fn set_pinned(&mut self, id: NodeId, pinned: bool) {
        let node = self.node_mut(id);
        node.pinned = pinned;
        node.velocity = Vec2::ZERO;
        node.update_inverse_mass();
    }

    /// Changes a node's momentum. An impulse that is not finite does nothing.
    #[inline(always)]
    pub fn push(&mut self, id: NodeId, impulse: Vec2) {
        let node = self.node_mut(id);
        node.push(impulse);
        let velocity = node.velocity;
        self.broad_phase.get_mut().allow_for_velocity(velocity);
    }

    /// Pushes a link at a point `along` it, from 0 at its first node to 1 at its second.
    #[inline(always)]
    pub fn push_link(&mut self, id: LinkId, along: f32, impulse: Vec2) {
        let [first, second] = self.link(id).ends;
        self.push(first, impulse * (1.0 - along));
        self.push(second, impulse * along);
    }

    fn allocate_node(&mut self) -> NodeId {
        if let Some(id) = self.free_nodes.pop() {
            return id;
        }
        self.nodes.push(None);
        self.tables.node_details.push(NodeDetails::default());
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn allocate_link(&mut self) -> LinkId {
        if let Some(id) = self.free_links.pop() {
            return id;
        }
        self.tables.links.push(None);
        self.tables.link_builds.push(None);
        self.tables.link_limits.push(Limits::default());
        LinkId(self.tables.links.len() as u32 - 1)
    }

    /// Fails unless a link could be added between these nodes.
    fn check_ends(&self, ends: [NodeId; 2]) -> Result<(), Error> {
        let [first, second] = ends;
        if first == second || !self.has_node(first) || !self.has_node(second) {
            return Err(Error::BadEnds);
        }
        if ends.iter().any(|&end| self.links_at(end).len() == Self::MAX_LINKS) {
            return Err(Error::TooManyLinks);
        }
        Ok(())
    }

    /// Stores a link that has been checked, under an id that has been allocated.
    fn insert_link(&mut self, id: LinkId, link: Link, details: LinkDetails) {
        *self.tables.links.edit(id.index()) = Some(link);
        self.set_details(id, details);
        self.broad_phase.get_mut().note_new_links();
        for end in link.ends {
            self.tables.node_details.edit(end.index()).add_link(id);
            self.weigh_links(end);
        }
    }

    fn set_details(&mut self, id: LinkId, details: LinkDetails) {
        let (build, limits) = details.split();
        if !self.tables.link_builds[id.index()].is_some_and(|old| old.is_identical_to(&build)) {
            *self.tables.link_builds.edit(id.index()) = Some(build);
        }
        *self.tables.link_limits.edit(id.index()) = limits;
        self.solver.layout.note_changed_link(id);
    }

    /// Brings a node's mass up to date with its links.
    fn weigh_links(&mut self, id: NodeId) {
        let links = self.links_at(id);
        let link_count = links.len() as u8;
        let mass_of_links = links.iter().map(|&link| self.graph().link_build(link).mass).sum();

        let node = self.node_mut(id);
        node.link_count = link_count;
        node.mass_of_links = mass_of_links;
        node.update_inverse_mass();
    }

    /// From the first node to the second, with what rounding took from their positions.
    fn span(&self, [first, second]: [NodeId; 2]) -> Vec2 {
        let first = self.node(first);
        let second = self.node(second);
        (second.position - first.position) + (second.residue - first.residue)
    }

    #[inline]
    fn graph(&self) -> Graph<'_> {
        Graph::of(&self.nodes, &self.tables)
    }

    #[inline]
    fn node(&self, id: NodeId) -> &Node {
        self.nodes[id.index()].as_ref().expect("the node exists")
    }

    #[inline]
    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        self.nodes[id.index()].as_mut().expect("the node exists")
    }

    #[inline]
    fn link(&self, id: LinkId) -> &Link {
        self.tables.links[id.index()].as_ref().expect("the link exists")
    }
}

fn check_rest_length(length: f32) -> Result<(), Error> {
    check_range("a link's length", length, 1e-6..=MAX_MAGNITUDE)
}
