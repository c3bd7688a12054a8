//! What a truss holds of each node and link.

use super::table::Table;
use super::{LinkId, NodeId, Spring, Truss};
use crate::range::is_bounded;
use serde::Serialize;
use tickwright_sim::{Entity, Vec2, math};

/// What a node with no mass and no links is given.
const MIN_MASS: f32 = 1e-6;

/// What every tick needs of a node. The fields that are skipped follow from the rest of the truss.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Node {
    pub position: Vec2,
    /// What rounding took from `position`. Without it slow motion far from the origin is lost
    /// and stiff links buzz.
    pub residue: Vec2,
    pub velocity: Vec2,
    /// Its own mass, besides that of its links.
    pub mass: f32,
    pub pinned: bool,
    #[serde(skip)]
    pub link_count: u8,
    /// The whole mass of its links, of which it bears half.
    #[serde(skip)]
    pub mass_of_links: f32,
    /// One over its whole mass, or 0 when it is pinned.
    #[serde(skip)]
    pub inverse_mass: f32,
}

impl Node {
    /// A node at rest, with no mass and no links.
    pub fn new(position: Vec2, pinned: bool) -> Self {
        let mut node = Self {
            position,
            residue: Vec2::ZERO,
            velocity: Vec2::ZERO,
            mass: 0.0,
            pinned,
            link_count: 0,
            mass_of_links: 0.0,
            inverse_mass: 0.0,
        };
        node.update_inverse_mass();
        node
    }

    #[inline]
    pub fn whole_mass(&self) -> f32 {
        math::max(MIN_MASS, self.mass + self.mass_of_links / 2.0)
    }

    /// Changes its momentum, unless that would put its velocity out of range.
    #[inline(always)]
    pub fn push(&mut self, impulse: Vec2) {
        let velocity = self.velocity + impulse * self.inverse_mass;
        if is_bounded(velocity) {
            self.velocity = velocity;
        }
    }

    #[inline]
    pub fn update_inverse_mass(&mut self) {
        self.inverse_mass = if self.pinned { 0.0 } else { 1.0 / self.whole_mass() };
    }

    /// The greater this is, the softer its links have to be.
    #[inline]
    pub fn links_per_mass(&self) -> f32 {
        self.inverse_mass * f32::from(self.link_count)
    }
}

/// The rest of a node, which seldom changes. It is the default for an id that is free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct NodeDetails {
    pub owner: Option<Entity>,
    /// In the order of their ids, so that sums over them do not depend on history.
    #[serde(skip)]
    links: [LinkId; Truss::MAX_LINKS],
    #[serde(skip)]
    link_count: u8,
}

impl NodeDetails {
    pub fn new(owner: Option<Entity>) -> Self {
        Self { owner, ..Self::default() }
    }

    #[inline]
    pub fn links(&self) -> &[LinkId] {
        &self.links[..usize::from(self.link_count)]
    }

    pub fn add_link(&mut self, link: LinkId) {
        self.links[usize::from(self.link_count)] = link;
        self.link_count += 1;
        self.links[..usize::from(self.link_count)].sort_unstable();
    }

    pub fn remove_link(&mut self, link: LinkId) {
        let index = self.links().binary_search(&link).expect("a link is listed at its ends");
        self.links.copy_within(index + 1.., index);
        self.link_count -= 1;
    }
}

/// What every tick needs of a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Link {
    pub ends: [NodeId; 2],
    pub group: u16,
}

/// The rest of a link. It is kept in two pieces, since a game that wears links down changes their
/// limits all the time, and what does not change is not copied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct LinkDetails {
    /// The length at which it neither pulls nor pushes.
    pub rest: f32,
    pub spring: Spring,
    pub owner: Option<Entity>,
}

/// The shares of its rest length at which a link snaps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    shortest: f32,
    longest: f32,
}

/// A link's details apart from its [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkBuild {
    pub rest: f32,
    stiffness: f32,
    damping: f32,
    pub mass: f32,
    rope: bool,
    pub owner: Option<Entity>,
}

impl LinkBuild {
    /// Unlike `==`, it tells 0 from -0, as a hash does.
    #[inline]
    pub fn is_identical_to(&self, other: &Self) -> bool {
        let bits = |build: &Self| [build.stiffness, build.damping, build.mass].map(f32::to_bits);
        self == other && bits(self) == bits(other)
    }
}

impl LinkDetails {
    #[inline]
    pub fn split(self) -> (LinkBuild, Limits) {
        let Self { rest, spring, owner } = self;
        let Spring { stiffness, damping, mass, shortest, longest, rope } = spring;
        (LinkBuild { rest, stiffness, damping, mass, rope, owner }, Limits { shortest, longest })
    }

    #[inline]
    pub fn join(build: LinkBuild, limits: Limits) -> Self {
        let LinkBuild { rest, stiffness, damping, mass, rope, owner } = build;
        let Limits { shortest, longest } = limits;
        Self { rest, spring: Spring { stiffness, damping, mass, shortest, longest, rope }, owner }
    }
}

/// All that seldom changes of the nodes and links, by their indices.
#[derive(Default)]
pub struct Tables {
    pub node_details: Table<NodeDetails>,
    pub links: Table<Option<Link>>,
    pub link_builds: Table<Option<LinkBuild>>,
    /// It is edited whenever `link_builds` is, and keeps the digest of both.
    pub link_limits: Table<Limits>,
}

/// The nodes and links of a truss by their indices, in a form that threads can share.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    pub nodes: &'a [Option<Node>],
    pub node_details: &'a [NodeDetails],
    pub links: &'a [Option<Link>],
    pub link_builds: &'a [Option<LinkBuild>],
    pub link_limits: &'a [Limits],
}

impl<'a> Graph<'a> {
    #[inline]
    pub fn of(nodes: &'a [Option<Node>], tables: &'a Tables) -> Self {
        let Tables { node_details, links, link_builds, link_limits } = tables;
        Self { nodes, node_details, links, link_builds, link_limits }
    }

    #[inline]
    pub fn node(self, id: NodeId) -> &'a Node {
        self.nodes[id.index()].as_ref().expect("the node exists")
    }

    #[inline]
    pub fn link(self, id: LinkId) -> &'a Link {
        self.links[id.index()].as_ref().expect("the link exists")
    }

    /// `None` if the link does not exist.
    #[inline]
    pub fn find_link(self, id: LinkId) -> Option<&'a Link> {
        self.links.get(id.index())?.as_ref()
    }

    #[inline]
    pub fn link_build(self, id: LinkId) -> &'a LinkBuild {
        self.link_builds[id.index()].as_ref().expect("the link exists")
    }

    #[inline]
    pub fn link_details(self, id: LinkId) -> LinkDetails {
        LinkDetails::join(*self.link_build(id), self.link_limits[id.index()])
    }

    #[inline]
    pub fn links_at(self, id: NodeId) -> &'a [LinkId] {
        self.node_details[id.index()].links()
    }
}
