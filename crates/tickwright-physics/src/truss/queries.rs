//! What can be asked of a truss.

use super::{LEAST_MASS, LinkId, NodeId, Spring, Truss};
use tickwright_sim::{Entity, TICK_SECONDS, Vec2, math};

/// Where a path meets a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkHit {
    /// The link.
    pub link: LinkId,
    /// How far along the path, from 0 to 1.
    pub fraction: f32,
    /// How far along the link, from 0 to 1.
    pub along: f32,
    /// The point on the link's centre line.
    pub point: Vec2,
    /// The link's normal on the side that the path comes from.
    pub normal: Vec2,
}

impl Truss {
    /// Every node, in the order of their ids.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        (0..).zip(&self.nodes).filter_map(|(id, node)| node.as_ref().map(|_| NodeId(id)))
    }

    /// Every link, in the order of their ids.
    pub fn links(&self) -> impl Iterator<Item = LinkId> {
        (0..).zip(&self.links).filter_map(|(id, link)| link.as_ref().map(|_| LinkId(id)))
    }

    /// How many links there are.
    pub fn link_count(&self) -> usize {
        self.links.len() - self.free_links.len()
    }

    /// Whether the node exists.
    #[inline]
    pub fn has_node(&self, id: NodeId) -> bool {
        matches!(self.nodes.get(id.index()), Some(Some(_)))
    }

    /// Whether the link exists.
    #[inline]
    pub fn has_link(&self, id: LinkId) -> bool {
        matches!(self.links.get(id.index()), Some(Some(_)))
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
        let links: f32 = self.links_at(id).iter().map(|&link| self.link(link).spring.mass).sum();
        math::max(LEAST_MASS, self.node(id).mass + links / 2.0)
    }

    /// Whether a node is pinned.
    #[inline]
    pub fn is_pinned(&self, id: NodeId) -> bool {
        self.node(id).pinned
    }

    /// The owner that a node was added with; `None` also if it does not exist.
    #[inline]
    pub fn node_owner(&self, id: NodeId) -> Option<Entity> {
        self.nodes.get(id.index())?.as_ref()?.owner
    }

    /// The owner that a link was added with; `None` also if it does not exist.
    #[inline]
    pub fn link_owner(&self, id: LinkId) -> Option<Entity> {
        self.links.get(id.index())?.as_ref()?.owner
    }

    /// The links that end at a node.
    #[inline]
    pub fn links_at(&self, id: NodeId) -> &[LinkId] {
        self.neighbours[id.index()].all()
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
    #[inline]
    pub fn segment(&self, id: LinkId) -> [Vec2; 2] {
        self.ends(id).map(|end| self.position(end))
    }

    /// The length at which a link neither pulls nor pushes.
    pub fn rest_length(&self, id: LinkId) -> f32 {
        self.link(id).rest
    }

    /// How a link behaves.
    pub fn spring(&self, id: LinkId) -> Spring {
        self.link(id).spring
    }

    /// The force of a link's spring: positive when it pulls, negative when it pushes.
    pub fn force(&self, id: LinkId) -> f32 {
        self.stretch(id) * self.colours.stiffness(self.link(id))
    }

    /// How close a link is to snapping: 1 at its longest, -1 at its shortest.
    pub fn stress(&self, id: LinkId) -> f32 {
        let link = self.link(id);
        let stretch = self.stretch(id);
        let limit =
            if stretch < 0.0 { 1.0 - link.spring.shortest } else { link.spring.longest - 1.0 };
        stretch / (link.rest * limit)
    }

    fn stretch(&self, id: LinkId) -> f32 {
        let link = self.link(id);
        let stretch = self.span(link.ends).length() - link.rest;
        if link.spring.rope { math::max(0.0, stretch) } else { stretch }
    }

    /// The links that pass within `radius` of `centre`, each with how far along it is closest.
    pub fn links_near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = (LinkId, f32)> {
        let near = self.links_around([centre; 2], radius, 0.0, |_| true);
        (0..near.len()).map(move |at| near[at]).filter_map(move |link| {
            let [a, b] = self.segment(link);
            let along = math::closest_along(a, b, centre);
            (a.lerp(b, along).distance_squared(centre) <= radius * radius).then_some((link, along))
        })
    }

    /// The first link that `solid` accepts and that the path passes within `radius` of, as the
    /// links stand now.
    pub fn cast(
        &self,
        path: [Vec2; 2],
        radius: f32,
        solid: impl FnMut(LinkId) -> bool,
    ) -> Option<LinkHit> {
        self.first_hit(path, radius, 0.0, solid)
    }

    /// Like [`cast`](Self::cast), for something that travelled the path during the last tick:
    /// it also meets a link that moved across it, so nothing tunnels at any speed.
    pub fn sweep(
        &self,
        path: [Vec2; 2],
        radius: f32,
        solid: impl FnMut(LinkId) -> bool,
    ) -> Option<LinkHit> {
        self.first_hit(path, radius, TICK_SECONDS, solid)
    }

    fn first_hit(
        &self,
        [from, to]: [Vec2; 2],
        radius: f32,
        seconds: f32,
        mut solid: impl FnMut(LinkId) -> bool,
    ) -> Option<LinkHit> {
        // Seen from a link, the path began where the link has since carried its start.
        let start = |link: LinkId| {
            let [head, tail] = self.ends(link).map(|end| self.velocity(end));
            from + (head + tail) * (0.5 * seconds)
        };
        let meeting = |link| math::sweep_capsule([start(link), to], self.segment(link), radius);
        let is_beside = |link| {
            let from = start(link);
            let [a, b] = self.segment(link);
            (a.min(b) - from.max(to)).max(from.min(to) - a.max(b)).max_element() <= radius
        };
        let mut first: Option<LinkHit> = None;
        let met = self.links_around([from, to], radius, seconds, |link| {
            is_beside(link) && meeting(link).is_some()
        });
        for &link in &met {
            let from = start(link);
            let [a, b] = self.segment(link);
            if let Some(fraction) = meeting(link)
                && first.is_none_or(|hit| fraction < hit.fraction)
                && solid(link)
            {
                let along = math::closest_along(a, b, from.lerp(to, fraction));
                let side = (b - a).perp().normalize_or(Vec2::Y);
                let normal = if side.dot(from - a) < 0.0 { -side } else { side };
                first = Some(LinkHit { link, fraction, along, point: a.lerp(b, along), normal });
            }
        }
        first
    }
}
