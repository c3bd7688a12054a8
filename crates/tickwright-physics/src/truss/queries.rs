//! Reading the nodes and links of a truss.

use super::solver::stable_stiffness;
use super::{LinkId, NodeId, Spring, Truss};
use crate::disjoint_sets::DisjointSets;
use tickwright_sim::{Entity, Scratch, Vec2, math, prefetch};

impl Truss {
    /// Every node, in the order of their ids.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len() as u32).map(NodeId).filter(|&id| self.has_node(id))
    }

    /// Every link, in the order of their ids.
    pub fn links(&self) -> impl Iterator<Item = LinkId> {
        (0..self.tables.links.len() as u32).map(LinkId).filter(|&id| self.has_link(id))
    }

    /// How many links there are.
    pub fn link_count(&self) -> usize {
        self.tables.links.len() - self.free_links.len()
    }

    /// Whether the node exists.
    #[inline]
    pub fn has_node(&self, id: NodeId) -> bool {
        matches!(self.nodes.get(id.index()), Some(Some(_)))
    }

    /// Whether the link exists.
    #[inline]
    pub fn has_link(&self, id: LinkId) -> bool {
        matches!(self.tables.links.get(id.index()), Some(Some(_)))
    }

    /// Where a node is.
    #[inline]
    pub fn position(&self, id: NodeId) -> Vec2 {
        self.node(id).position
    }

    /// How far a node moves in a second.
    #[inline]
    pub fn velocity(&self, id: NodeId) -> Vec2 {
        self.node(id).velocity
    }

    /// A node's own mass and half that of each of its links.
    pub fn mass(&self, id: NodeId) -> f32 {
        self.node(id).whole_mass()
    }

    /// Whether a node is pinned.
    #[inline]
    pub fn is_pinned(&self, id: NodeId) -> bool {
        self.node(id).pinned
    }

    /// The owner that a node was added with; `None` also if it does not exist.
    #[inline]
    pub fn node_owner(&self, id: NodeId) -> Option<Entity> {
        self.tables.node_details.get(id.index())?.owner
    }

    /// The owner that a link was added with; `None` also if it does not exist.
    #[inline]
    pub fn link_owner(&self, id: LinkId) -> Option<Entity> {
        self.tables.link_builds.get(id.index())?.as_ref()?.owner
    }

    /// The links that end at a node.
    #[inline]
    pub fn links_at(&self, id: NodeId) -> &[LinkId] {
        self.graph().links_at(id)
    }

    /// For each node by its [index](NodeId::index), the first node of its structure. Two nodes have
    /// the same one exactly if a chain of links joins them.
    ///
    /// ```
    /// # use tickwright_physics::*;
    /// # use tickwright_sim::Vec2;
    /// let mut truss = Truss::default();
    /// let left = truss.add_node(Vec2::NEG_X, false, None)?;
    /// let alone = truss.add_node(Vec2::Y, false, None)?;
    /// let right = truss.add_node(Vec2::X, false, None)?;
    /// truss.add_link([right, left], Spring::new(1000.0, 1.0), None)?;
    /// assert_eq!(*truss.structures(), [left, alone, left]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn structures(&self) -> Scratch<NodeId> {
        let mut sets = DisjointSets::default();
        sets.reset(self.nodes.len());
        for link in self.tables.links.iter().flatten() {
            let [first, second] = link.ends;
            sets.join(first.0, second.0);
        }
        (0..self.nodes.len() as u32).map(|index| NodeId(sets.find(index))).collect()
    }

    /// A link that joins the two nodes.
    pub fn link_between(&self, first: NodeId, second: NodeId) -> Option<LinkId> {
        self.links_at(first).iter().copied().find(|&link| self.other_end(link, first) == second)
    }

    /// A link's two nodes.
    #[inline]
    pub fn ends(&self, id: LinkId) -> [NodeId; 2] {
        self.link(id).ends
    }

    /// The node of a link that is not `end`.
    #[inline]
    pub fn other_end(&self, id: LinkId, end: NodeId) -> NodeId {
        let [first, second] = self.ends(id);
        if first == end { second } else { first }
    }

    /// Where a link's two nodes are.
    #[inline(always)]
    pub fn segment(&self, id: LinkId) -> [Vec2; 2] {
        let [first, second] = self.ends(id);
        [self.position(first), self.position(second)]
    }

    /// The length at which a link neither pulls nor pushes.
    #[inline]
    pub fn rest_length(&self, id: LinkId) -> f32 {
        self.graph().link_build(id).rest
    }

    /// How a link behaves.
    pub fn spring(&self, id: LinkId) -> Spring {
        self.graph().link_details(id).spring
    }

    /// The force of a link's spring: positive when it pulls, negative when it pushes.
    pub fn force(&self, id: LinkId) -> f32 {
        let [first, second] = self.ends(id).map(|end| self.node(end).links_per_mass());
        self.stretch(id) * stable_stiffness(self.spring(id).stiffness, math::max(first, second))
    }

    /// How close a link is to snapping: 1 at its longest, -1 at its shortest.
    pub fn stress(&self, id: LinkId) -> f32 {
        let link = self.graph().link_details(id);
        let stretch = self.stretch(id);
        let limit =
            if stretch < 0.0 { 1.0 - link.spring.shortest } else { link.spring.longest - 1.0 };
        stretch / (link.rest * limit)
    }

    /// Starts to bring these links and their ends into the cache, for code that is about to use
    /// thousands that are not near each other in memory. It has no other effect.
    pub fn prefetch_links(&self, ids: impl Iterator<Item = LinkId> + Clone) {
        for id in ids.clone().filter(|id| id.index() < self.tables.links.len()) {
            prefetch(&self.tables.links[id.index()]);
            prefetch(&self.tables.link_builds[id.index()]);
            prefetch(&self.tables.link_limits[id.index()]);
        }
        for link in ids.filter_map(|id| self.graph().find_link(id)) {
            for end in link.ends {
                prefetch(&self.nodes[end.index()]);
                prefetch(&self.tables.node_details[end.index()]);
            }
        }
    }

    /// How much longer a link is than at rest. A slack rope has no stretch.
    fn stretch(&self, id: LinkId) -> f32 {
        let link = self.graph().link_details(id);
        let stretch = self.span(self.ends(id)).length() - link.rest;
        if link.spring.rope { math::max(0.0, stretch) } else { stretch }
    }
}
