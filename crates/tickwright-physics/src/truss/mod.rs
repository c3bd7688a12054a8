//! Point masses joined by springs: forts, ropes and bridges.

mod avx2;
mod blocks;
mod broad_phase;
mod casts;
mod contacts;
mod forces;
mod lanes;
mod queries;
mod solver;
mod spring;
mod stored;

pub use casts::LinkHit;
pub use contacts::Impact;
pub use spring::Spring;

use crate::Error;
use crate::range::{MAX_MAGNITUDE, check_range, check_vector, is_bounded};
use blocks::{LinkBlocks, Slot};
use broad_phase::BroadPhase;
use serde::{Deserialize, Serialize};
use solver::Solver;
use std::cell::{Cell, RefCell};
use stored::Revision;
use tickwright_sim::{Entity, Vec2, math};

/// What a node with no mass and no links is given.
const MIN_MASS: f32 = 1e-6;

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

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Node {
    position: Vec2,
    /// What rounding took from `position`. Without it slow motion far from the origin is lost
    /// and stiff links buzz.
    residue: Vec2,
    velocity: Vec2,
    /// Its own mass, besides that of its links.
    mass: f32,
    pinned: bool,
    owner: Option<Entity>,
    /// One over its whole mass, or 0 when it is pinned.
    #[serde(skip)]
    inverse_mass: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Link {
    ends: [NodeId; 2],
    /// The length at which it neither pulls nor pushes.
    rest: f32,
    spring: Spring,
    /// No two links of a node share one. It decides the order in which forces are summed, so it
    /// is state.
    colour: u8,
    group: u16,
    owner: Option<Entity>,
    #[serde(skip)]
    slot: Slot,
}

/// A node's links in the order of their ids, so that sums over them do not depend on history.
#[derive(Clone, Copy, Debug, Default)]
struct NodeLinks {
    links: [LinkId; Truss::MAX_LINKS],
    count: u8,
}

impl NodeLinks {
    fn as_slice(&self) -> &[LinkId] {
        &self.links[..usize::from(self.count)]
    }

    fn add(&mut self, link: LinkId) {
        self.links[usize::from(self.count)] = link;
        self.count += 1;
        self.links[..usize::from(self.count)].sort_unstable();
    }

    fn remove(&mut self, link: LinkId) {
        let index = self.as_slice().binary_search(&link).expect("a link is listed at its ends");
        self.links.copy_within(index + 1.., index);
        self.count -= 1;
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
    links: Vec<Option<Link>>,
    free_nodes: Vec<NodeId>,
    free_links: Vec<LinkId>,
    // These two follow from the above and are kept up to date link by link.
    node_links: Vec<NodeLinks>,
    blocks: LinkBlocks,
    /// Two trusses of one revision have the same `links`, `node_links` and `blocks`. It is `None`
    /// from a change to those until the next copy.
    revision: Cell<Option<Revision>>,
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
        self.nodes[id.index()] = Some(Node {
            position,
            residue: Vec2::ZERO,
            velocity: Vec2::ZERO,
            mass: 0.0,
            pinned,
            owner,
            inverse_mass: 0.0,
        });
        self.update_mass(id);
        Ok(id)
    }

    /// Removes a node and its links.
    pub fn remove_node(&mut self, node: NodeId) {
        while let Some(&link) = self.links_at(node).first() {
            self.remove_link(link);
        }
        self.nodes[node.index()].take().expect("the node exists");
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

        let first_free_colour = self.colours_at(ends).trailing_ones() as u8;
        let link = Link {
            ends,
            rest,
            spring,
            colour: first_free_colour,
            group: 0,
            owner,
            slot: Slot::default(),
        };
        let id = self.allocate_link();
        self.insert_link(id, link);
        Ok(id)
    }

    /// Removes a link. Its nodes stay.
    pub fn remove_link(&mut self, id: LinkId) {
        let link = self.links[id.index()].take().expect("the link exists");
        self.free_links.push(id);
        if let Some(moved) = self.blocks.swap_remove(link.colour, link.slot) {
            self.link_mut(moved).slot = link.slot;
        }
        for end in link.ends {
            self.node_links[end.index()].remove(id);
        }
        self.update_masses(link.ends);
    }

    /// Changes how a link behaves, keeping its rest length.
    pub fn set_spring(&mut self, id: LinkId, spring: Spring) -> Result<(), Error> {
        spring.check()?;
        self.link_mut(id).spring = spring;
        self.update_masses(self.ends(id));
        Ok(())
    }

    /// Loads a node with more mass, or with a negative `mass` takes some away again.
    pub fn add_mass(&mut self, id: NodeId, mass: f32) {
        let node = self.node_mut(id);
        node.mass = math::min(MAX_MAGNITUDE, math::max(0.0, node.mass + mass));
        self.update_mass(id);
    }

    /// Takes away all that [`add_mass`](Self::add_mass) has added.
    pub fn unload(&mut self) {
        for index in 0..self.nodes.len() {
            if let Some(node) = &mut self.nodes[index]
                && node.mass > 0.0
            {
                node.mass = 0.0;
                self.update_mass(NodeId(index as u32));
            }
        }
    }

    /// Pins a node where it is, or frees it.
    pub fn set_pinned(&mut self, id: NodeId, pinned: bool) {
        let node = self.node_mut(id);
        node.pinned = pinned;
        node.velocity = Vec2::ZERO;
        self.update_mass(id);
    }

    /// Changes a node's momentum. An impulse that is not finite does nothing.
    #[inline(always)]
    pub fn push(&mut self, id: NodeId, impulse: Vec2) {
        let node = self.node_mut(id);
        let velocity = node.velocity + impulse * node.inverse_mass;
        if is_bounded(velocity) {
            node.velocity = velocity;
            self.broad_phase.get_mut().allow_for_velocity(velocity);
        }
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
        self.node_links.push(NodeLinks::default());
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn allocate_link(&mut self) -> LinkId {
        if let Some(id) = self.free_links.pop() {
            return id;
        }
        self.links.push(None);
        LinkId(self.links.len() as u32 - 1)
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

    /// A bit for each colour that is taken at either node.
    fn colours_at(&self, ends: [NodeId; 2]) -> u32 {
        let mut taken = 0;
        for end in ends {
            for &link in self.links_at(end) {
                taken |= 1 << self.link(link).colour;
            }
        }
        taken
    }

    /// Stores a link that has been checked, under an id that has been allocated.
    fn insert_link(&mut self, id: LinkId, mut link: Link) {
        self.broad_phase.get_mut().invalidate();
        link.slot = self.blocks.add(id, &link);
        self.links[id.index()] = Some(link);
        for end in link.ends {
            self.node_links[end.index()].add(id);
        }
        self.update_masses(link.ends);
    }

    fn update_masses(&mut self, ends: [NodeId; 2]) {
        for end in ends {
            self.update_mass(end);
        }
    }

    /// Brings a node's mass up to date, and with it how stiff its links may be. Every change to a
    /// link ends here.
    fn update_mass(&mut self, id: NodeId) {
        self.revision.set(None);
        let mass = self.mass(id);
        let node = self.node_mut(id);
        node.inverse_mass = if node.pinned { 0.0 } else { 1.0 / mass };

        for &link in self.node_links[id.index()].as_slice() {
            let link = *self.link(link);
            let [first, second] = link.ends;
            let links_per_mass = math::max(self.links_per_mass(first), self.links_per_mass(second));
            self.blocks.set_spring(&link, links_per_mass);
        }
    }

    #[inline]
    fn links_per_mass(&self, id: NodeId) -> f32 {
        self.node(id).inverse_mass * self.links_at(id).len() as f32
    }

    /// From the first node to the second, with what rounding took from their positions.
    fn span(&self, [first, second]: [NodeId; 2]) -> Vec2 {
        let first = self.node(first);
        let second = self.node(second);
        (second.position - first.position) + (second.residue - first.residue)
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
        self.links[id.index()].as_ref().expect("the link exists")
    }

    fn link_mut(&mut self, id: LinkId) -> &mut Link {
        self.links[id.index()].as_mut().expect("the link exists")
    }
}

fn check_rest_length(length: f32) -> Result<(), Error> {
    check_range("a link's length", length, 1e-6..=MAX_MAGNITUDE)
}
