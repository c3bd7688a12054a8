//! Nodes against the ground, and against the links of other groups.
//!
//! What may touch is found once a tick. Each substep then keeps those pairs apart.

use super::lanes::Pair;
use super::solver::SUBSTEP;
use super::{Link, LinkId, NodeId, Truss};
use tickwright_sim::{TICK_SECONDS, Vec2, math};

/// The side of a cell of the search grid, in node radii.
const CELL: f32 = 20.0;
/// A link is listed in at most this many cells across and down.
const SPAN_LIMIT: i32 = 64;

/// A node that ran into something during the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The node.
    pub node: NodeId,
    /// The link that it met; `None` for the ground.
    pub link: Option<LinkId>,
    /// How fast the two were closing when the tick began.
    pub speed: f32,
}

pub struct Touch {
    impact: Impact,
    /// The node's body and those of the link's ends. The ground's are the spare body.
    bodies: [usize; 3],
    /// How much of each body's movement counts towards their separation.
    shares: [f32; 3],
    normal: Vec2,
    /// They touch when they have moved apart by minus this.
    gap: f32,
    touched: bool,
}

impl Touch {
    /// `clearance` is negative where they overlap already. They are then eased apart, not thrown.
    pub fn with_ground(
        node: NodeId,
        velocity: Vec2,
        normal: Vec2,
        clearance: f32,
        radius: f32,
    ) -> Self {
        let impact = Impact { node, link: None, speed: -normal.dot(velocity) };
        let (bodies, gap) = ([node.index() + 1, 0, 0], math::max(clearance, -0.25 * radius));
        Self { impact, bodies, shares: [1.0, 0.0, 0.0], normal, gap, touched: false }
    }

    #[inline(always)]
    pub fn resolve(
        &mut self,
        moved: &mut [Pair],
        velocities: &mut [Pair],
        gains: &[Pair],
        friction: f32,
    ) {
        let parts = || self.bodies.into_iter().zip(self.shares);
        let relative = |pairs: &[Pair]| {
            parts().map(|(body, share)| Vec2::from(pairs[body]) * share).sum::<Vec2>()
        };
        let depth = -(self.gap + self.normal.dot(relative(moved)));
        let give: f32 = parts().map(|(body, share)| gains[body][0] * share * share).sum();
        if depth <= 0.0 || give == 0.0 {
            return;
        }
        let velocity = relative(velocities);
        let stop = math::max(0.0, -self.normal.dot(velocity));
        let brake = self.normal.perp()
            * math::max(
                -friction * stop,
                math::min(friction * stop, -self.normal.perp_dot(velocity)),
            );
        for (body, share) in parts() {
            let part = gains[body][0] * share / give;
            // The braked part of this substep's slide is taken back, so that a slope holds.
            moved[body] =
                (Vec2::from(moved[body]) + (self.normal * depth + brake * SUBSTEP) * part).into();
            velocities[body] =
                (Vec2::from(velocities[body]) + (self.normal * stop + brake) * part).into();
        }
        self.touched = true;
    }
}

/// Memory for [`Truss::find_touches`].
#[derive(Default)]
pub struct Search {
    /// By group: the box around it, and whether another group's box overlaps that.
    bounds: Vec<Option<([Vec2; 2], bool)>>,
    cells: Vec<([i32; 2], LinkId)>,
}

impl Truss {
    /// Puts a link in a group. With [`Environment::groups_collide`](super::Environment), the nodes
    /// of one group's links cannot pass through another group's links. Links start in group 0,
    /// which meets nothing but the ground.
    pub fn set_group(&mut self, id: LinkId, group: u16) {
        self.link_mut(id).group = group;
    }

    /// Straight after a [`step`](Self::step), the nodes that pressed on something during it.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        self.scratch.touches.iter().filter(|touch| touch.touched).map(|touch| touch.impact)
    }

    /// The links that are in a group, in the order of their ids.
    pub(crate) fn solid_links(&self) -> impl Iterator<Item = LinkId> {
        self.links().filter(|&id| self.link(id).group > 0)
    }

    pub(crate) fn reach(&self, id: LinkId, margin: f32) -> [Vec2; 2] {
        self.reach_of(self.link(id), margin)
    }

    /// The box that a link, thickened by `margin`, can sweep in this tick.
    fn reach_of(&self, link: &Link, margin: f32) -> [Vec2; 2] {
        let [a, b] = link.ends.map(|end| self.node(end));
        let margin = margin + TICK_SECONDS * a.velocity.abs().max(b.velocity.abs());
        [a.position.min(b.position) - margin, a.position.max(b.position) + margin]
    }

    pub(super) fn find_touches(&mut self, radius: f32) {
        let mut search = std::mem::take(&mut self.scratch.search);
        self.bound_groups(&mut search, 2.0 * radius);
        let is_crowded = |link: &Link| {
            link.group > 0
                && search.bounds[usize::from(link.group)].is_some_and(|(_, crowded)| crowded)
        };
        let cell =
            |point: Vec2| (point / (CELL * radius)).floor().to_array().map(|side| side as i32);
        let cells_of = |[low, high]: [Vec2; 2]| {
            let (low, high) = (cell(low), cell(high));
            let span =
                move |axis: usize| low[axis]..=high[axis].min(low[axis].saturating_add(SPAN_LIMIT));
            span(0).flat_map(move |x| span(1).map(move |y| [x, y]))
        };
        search.cells.clear();
        for id in self.links().filter(|&id| is_crowded(self.link(id))) {
            search.cells.extend(cells_of(self.reach(id, 3.0 * radius)).map(|cell| (cell, id)));
        }
        search.cells.sort_unstable();
        for node in (0..self.nodes.len() as u32).map(NodeId).filter(|_| !search.cells.is_empty()) {
            let Some(group) = self
                .links_at(node)
                .iter()
                .map(|&link| self.link(link))
                .find(|link| is_crowded(link))
                .map(|link| link.group)
            else {
                continue;
            };
            let (from, to) =
                (self.position(node), self.position(node) + self.velocity(node) * TICK_SECONDS);
            let listed = |cell: [i32; 2]| {
                let first = search.cells.partition_point(|(listed, _)| *listed < cell);
                search.cells[first..]
                    .iter()
                    .take_while(move |(listed, _)| *listed == cell)
                    .map(|(_, link)| *link)
            };
            let others = cells_of([from.min(to), from.max(to)])
                .flat_map(listed)
                .filter(|&link| self.link(link).group != group);
            let soonest = others
                .filter_map(|link| self.approach(node, link, radius))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            self.scratch.touches.extend(soonest.map(|(_, touch)| touch));
        }
        self.scratch.search = search;
    }

    fn bound_groups(&self, search: &mut Search, margin: f32) {
        search.bounds.clear();
        for link in self.links.iter().flatten().filter(|link| link.group > 0) {
            let ([low, high], group) = (self.reach_of(link, margin), usize::from(link.group));
            search.bounds.resize(search.bounds.len().max(group + 1), None);
            let ([min, max], _) = search.bounds[group].get_or_insert(([low, high], false));
            (*min, *max) = (min.min(low), max.max(high));
        }
        for group in 0..search.bounds.len() {
            let Some(([low, high], _)) = search.bounds[group] else { continue };
            let overlaps = |other: usize| {
                other != group
                    && search.bounds[other].is_some_and(|([min, max], _)| {
                        min.cmple(high).all() && low.cmple(max).all()
                    })
            };
            search.bounds[group] = Some(([low, high], (0..search.bounds.len()).any(overlaps)));
        }
    }

    /// The touch of a node and a link that may meet in this tick, with the clearance that they
    /// would have at its end.
    fn approach(&self, node: NodeId, link: LinkId, radius: f32) -> Option<(f32, Touch)> {
        let (ends, [a, b], at) = (self.ends(link), self.segment(link), self.position(node));
        let along = math::closest_along(a, b, at);
        let offset = at - a.lerp(b, along);
        let velocity =
            self.velocity(node) - self.velocity(ends[0]).lerp(self.velocity(ends[1]), along);
        let (normal, clearance) = (
            offset.try_normalize().filter(|_| !ends.contains(&node))?,
            offset.length() - 2.0 * radius,
        );
        let mut touch = Touch::with_ground(node, velocity, normal, clearance, radius);
        (touch.impact.link, touch.shares) = (Some(link), [1.0, along - 1.0, -along]);
        touch.bodies = [node, ends[0], ends[1]].map(|node| node.index() + 1);
        Some((clearance - touch.impact.speed * TICK_SECONDS, touch))
            .filter(|(left, _)| *left < radius)
    }
}
