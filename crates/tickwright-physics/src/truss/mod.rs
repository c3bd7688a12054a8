//! Point masses joined by springs: forts, ropes and bridges.

mod avx2;
mod blocks;
mod lanes;
mod queries;
mod solver;
mod springs;
mod stored;
mod strips;
mod touches;

use crate::Error;
use crate::range::{HUGE, moderate, within};
use blocks::{Colours, Place};
pub use queries::LinkHit;
use serde::{Deserialize, Serialize};
pub use solver::{Environment, VectorPath};
use std::cell::{Cell, RefCell};
use tickwright_sim::{Entity, Vec2, math};
pub use touches::Impact;

/// What a node with no mass and no links is given.
const LEAST_MASS: f32 = 1e-6;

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

/// How a link behaves.
///
/// A stiffness or damping too great for the masses at its ends is lowered to what is stable, so
/// no numbers make the simulation explode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spring {
    /// Force for each unit of stretch.
    pub stiffness: f32,
    /// Force for each unit a second of stretching.
    pub damping: f32,
    /// The link's whole mass, half at each end.
    pub mass: f32,
    /// It snaps when shorter than this share of its rest length; 0 for never.
    pub shortest: f32,
    /// It snaps when longer than this share of its rest length.
    pub longest: f32,
    /// Whether it only pulls.
    pub rope: bool,
}

impl Spring {
    /// An undamped spring that does not snap.
    pub fn new(stiffness: f32, mass: f32) -> Self {
        Self { stiffness, damping: 0.0, mass, shortest: 0.0, longest: HUGE, rope: false }
    }

    /// Sets the damping.
    pub fn damped(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Makes it snap outside these shares of its rest length, such as 0.9 and 1.1.
    pub fn snapping(self, shortest: f32, longest: f32) -> Self {
        Self { shortest, longest, ..self }
    }

    /// Makes it only pull.
    pub fn rope(self) -> Self {
        Self { rope: true, ..self }
    }

    fn check(&self) -> Result<(), Error> {
        within("stiffness", self.stiffness, 0.0..=f32::MAX)?;
        within("damping", self.damping, 0.0..=f32::MAX)?;
        within("a link's mass", self.mass, 0.0..=HUGE)?;
        within("the shortest length", self.shortest, 0.0..=0.9999)?;
        within("the longest length", self.longest, 1.0001..=HUGE)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Node {
    position: Vec2,
    /// What rounding took from `position`. Without it slow motion far from the origin is lost
    /// and stiff links buzz.
    residue: Vec2,
    velocity: Vec2,
    /// Besides that of its links.
    mass: f32,
    pinned: bool,
    owner: Option<Entity>,
    /// Follows from the rest; 0 when pinned.
    #[serde(skip)]
    inverse_mass: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Link {
    ends: [NodeId; 2],
    rest: f32,
    spring: Spring,
    /// No two links of a node share one. It decides the order in which forces are summed, so it
    /// is state.
    colour: u8,
    group: u16,
    owner: Option<Entity>,
    #[serde(skip)]
    place: Place,
}

/// A node's links in the order of their ids, so that sums over them do not depend on history.
#[derive(Clone, Copy, Debug, Default)]
struct Neighbours {
    links: [LinkId; Truss::MAX_LINKS],
    count: u8,
}

impl Neighbours {
    fn all(&self) -> &[LinkId] {
        &self.links[..usize::from(self.count)]
    }

    fn add(&mut self, link: LinkId) {
        self.links[usize::from(self.count)] = link;
        self.count += 1;
        self.links[..usize::from(self.count)].sort_unstable();
    }

    fn remove(&mut self, link: LinkId) {
        let at = self.all().binary_search(&link).expect("a link is listed at its ends");
        self.links.copy_within(at + 1.., at);
        self.count -= 1;
    }
}

/// Every node and link of a match. Register it with `rules.state::<Truss>("truss")` and
/// [`step`](Self::step) it once a tick.
///
/// Methods that take the id of a node or link may panic if it does not exist, unless they say
/// otherwise.
#[derive(Default)]
pub struct Truss {
    nodes: Vec<Option<Node>>,
    links: Vec<Option<Link>>,
    free_nodes: Vec<NodeId>,
    free_links: Vec<LinkId>,
    // These two follow from the above and are kept up to date link by link.
    neighbours: Vec<Neighbours>,
    colours: Colours,
    /// Two trusses of one edition have the same `links`, `neighbours` and `colours`. It is `None`
    /// from a change to those until the next copy.
    edition: Cell<Option<stored::Edition>>,
    strips: RefCell<strips::Strips>,
    work: solver::Work,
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
        moderate("a node's position", position)?;
        let id = self.free_nodes.pop().unwrap_or_else(|| {
            self.nodes.push(None);
            self.neighbours.push(Neighbours::default());
            NodeId(self.nodes.len() as u32 - 1)
        });
        let residue = Vec2::ZERO;
        let velocity = Vec2::ZERO;
        self.nodes[id.index()] =
            Some(Node { position, residue, velocity, mass: 0.0, pinned, owner, inverse_mass: 0.0 });
        self.reweigh(id);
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
        within("a link's length", rest, 1e-6..=HUGE)?;
        let colour = self.colours_at(ends).trailing_ones() as u8;
        let id = self.free_links.pop().unwrap_or_else(|| {
            self.links.push(None);
            LinkId(self.links.len() as u32 - 1)
        });
        self.attach(
            id,
            Link { ends, rest, spring, colour, group: 0, owner, place: Place::default() },
        );
        Ok(id)
    }

    /// Removes a link. Its nodes stay.
    pub fn remove_link(&mut self, id: LinkId) {
        let link = self.links[id.index()].take().expect("the link exists");
        if let Some(moved) = self.colours.remove(link.colour, link.place) {
            self.link_mut(moved).place = link.place;
        }
        self.free_links.push(id);
        link.ends.iter().for_each(|end| self.neighbours[end.index()].remove(id));
        link.ends.into_iter().for_each(|end| self.reweigh(end));
    }

    /// Changes how a link behaves, keeping its rest length.
    pub fn set_spring(&mut self, id: LinkId, spring: Spring) -> Result<(), Error> {
        spring.check()?;
        self.link_mut(id).spring = spring;
        self.link(id).ends.into_iter().for_each(|end| self.reweigh(end));
        Ok(())
    }

    /// Loads a node with more mass, or with a negative `mass` takes some away again.
    pub fn add_mass(&mut self, id: NodeId, mass: f32) {
        let node = self.node_mut(id);
        node.mass = math::min(HUGE, math::max(0.0, node.mass + mass));
        self.reweigh(id);
    }

    /// Takes away all that [`add_mass`](Self::add_mass) has added.
    pub fn unload(&mut self) {
        for id in (0..self.nodes.len() as u32).map(NodeId) {
            if let Some(node) = self.nodes[id.index()].as_mut().filter(|node| node.mass > 0.0) {
                node.mass = 0.0;
                self.reweigh(id);
            }
        }
    }

    /// Pins a node where it is, or frees it.
    pub fn set_pinned(&mut self, id: NodeId, pinned: bool) {
        let node = self.node_mut(id);
        node.pinned = pinned;
        node.velocity = Vec2::ZERO;
        self.reweigh(id);
    }

    /// Changes a node's momentum. An impulse that is not finite does nothing.
    #[inline(always)]
    pub fn push(&mut self, id: NodeId, impulse: Vec2) {
        let node = self.node_mut(id);
        let velocity = node.velocity + impulse * node.inverse_mass;
        if velocity.abs().cmple(Vec2::splat(HUGE)).all() {
            node.velocity = velocity;
            let fastest = &mut self.strips.get_mut().fastest;
            let speed = velocity.abs().max_element();
            if speed > *fastest {
                *fastest = speed;
            }
        }
    }

    /// Pushes a link at a point `along` it, from 0 at its first node to 1 at its second.
    #[inline(always)]
    pub fn push_link(&mut self, id: LinkId, along: f32, impulse: Vec2) {
        let [first, second] = self.link(id).ends;
        self.push(first, impulse * (1.0 - along));
        self.push(second, impulse * along);
    }

    fn check_ends(&self, ends: [NodeId; 2]) -> Result<(), Error> {
        if ends[0] == ends[1] || !ends.iter().all(|&end| self.has_node(end)) {
            return Err(Error::BadEnds);
        }
        if ends.iter().any(|&end| self.links_at(end).len() == Self::MAX_LINKS) {
            return Err(Error::TooManyLinks);
        }
        Ok(())
    }

    /// A bit for each colour that is taken at either node.
    fn colours_at(&self, ends: [NodeId; 2]) -> u32 {
        let links = ends.iter().flat_map(|&end| self.links_at(end));
        links.fold(0, |taken, &link| taken | 1 << self.link(link).colour)
    }

    fn attach(&mut self, id: LinkId, mut link: Link) {
        self.strips.get_mut().is_current = false;
        link.place = self.colours.add(id, &link);
        self.links[id.index()] = Some(link);
        link.ends.iter().for_each(|end| self.neighbours[end.index()].add(id));
        link.ends.into_iter().for_each(|end| self.reweigh(end));
    }

    /// Brings a node's mass up to date, and with it how stiff its links may be. Every change to a
    /// link ends here.
    fn reweigh(&mut self, id: NodeId) {
        self.edition.set(None);
        let mass = self.mass(id);
        let node = self.node_mut(id);
        node.inverse_mass = if node.pinned { 0.0 } else { 1.0 / mass };
        for &link in self.neighbours[id.index()].all() {
            let link = self.link(link);
            let crowding = |end| self.node(end).inverse_mass * self.links_at(end).len() as f32;
            let lightness = math::max(crowding(link.ends[0]), crowding(link.ends[1]));
            let link = *link;
            self.colours.tune(&link, lightness);
        }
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
