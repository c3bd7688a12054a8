//! Nodes against the ground, and against the links of other groups.
//!
//! What may touch is found once a tick. Each substep then keeps those pairs apart.

use super::lanes::Pair;
use super::solver::SUBSTEP;
use super::strips::Bounds;
use super::{Environment, LinkId, NodeId, Truss};
use tickwright_sim::{Scratch, TICK_SECONDS, Vec2, math};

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
        let bodies = [node.index() + 1, 0, 0];
        let gap = math::max(clearance, -0.25 * radius);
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

impl Truss {
    /// Puts a link in a group. With [`Environment::groups_collide`], the nodes
    /// of one group's links cannot pass through another group's links. Links start in group 0,
    /// which meets nothing but the ground.
    pub fn set_group(&mut self, id: LinkId, group: u16) {
        if std::mem::replace(&mut self.link_mut(id).group, group) != group {
            self.strips.get_mut().is_current = false;
            self.edition.set(None);
        }
    }

    /// Straight after a [`step`](Self::step), the nodes that pressed on something during it.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        self.work.touches.iter().filter(|touch| touch.touched).map(|touch| touch.impact)
    }

    /// The links in any group that can enter the box in this tick, in the order of their ids.
    pub(crate) fn solid_links(&self, [low, high]: [Vec2; 2]) -> Scratch<LinkId> {
        self.links_around([low, high], 0.0, TICK_SECONDS, |id| {
            let [a, b] = self.ends(id).map(|end| self.node(end));
            let margin = TICK_SECONDS * a.velocity.abs().max(b.velocity.abs());
            self.link(id).group > 0
                && (a.position.min(b.position) - margin).cmple(high).all()
                && low.cmple(a.position.max(b.position) + margin).all()
        })
    }

    /// Each node is held against the one link of another group that it would press deepest into.
    pub(super) fn find_touches(&mut self, environment: &Environment) {
        let mut touches = std::mem::take(&mut self.work.touches);
        let strips = self.strips();
        let radius = environment.node_radius;
        let limit = environment.speed_limit.abs();
        let fastest = math::min(limit, 1.5 * strips.fastest);
        let reach = |speed: f32| 3.0 * radius + TICK_SECONDS * (math::min(limit, speed) + fastest);
        for (id, node) in
            (0..).map(NodeId).map_while(|id: NodeId| Some((id, self.nodes.get(id.index())?)))
        {
            let Some(node) = node else { continue };
            let area = Bounds::around(node.position, node.position)
                .grown(reach(node.velocity.abs().element_sum()));
            if !strips.may_mix(area) {
                continue;
            }
            let mut groups = self.links_at(id).iter().map(|&link| self.link(link).group);
            let Some(own) = groups.find(|&group| group > 0) else { continue };
            let mut deepest: Option<(f32, Touch)> = None;
            strips.visit(
                area,
                |group| (group != 0) & (group != u32::from(own)),
                |link| {
                    let rank = |(left, touch): &(f32, Touch)| (*left, touch.impact.link);
                    let touch = self
                        .has_link(link)
                        .then(|| self.approach(id, link, radius, limit))
                        .flatten();
                    if touch
                        .as_ref()
                        .is_some_and(|new| deepest.as_ref().is_none_or(|old| rank(new) < rank(old)))
                    {
                        deepest = touch;
                    }
                },
            );
            touches.extend(deepest.map(|(_, touch)| touch));
        }
        drop(strips);
        self.work.touches = touches;
    }

    /// The touch of a node and a link that may meet in this tick, with the clearance that they
    /// would have at its end.
    fn approach(
        &self,
        node: NodeId,
        link: LinkId,
        radius: f32,
        limit: f32,
    ) -> Option<(f32, Touch)> {
        let ends = self.ends(link);
        let [a, b] = self.segment(link);
        let at = self.position(node);
        let along = math::closest_along(a, b, at);
        let offset = at - a.lerp(b, along);
        let [own, first, second] =
            [node, ends[0], ends[1]].map(|it| self.velocity(it).clamp_length_max(limit));
        let velocity = own - first.lerp(second, along);
        let normal = offset.try_normalize().filter(|_| !ends.contains(&node))?;
        let clearance = offset.length() - 2.0 * radius;
        let mut touch = Touch::with_ground(node, velocity, normal, clearance, radius);
        touch.impact.link = Some(link);
        touch.shares = [1.0, along - 1.0, -along];
        touch.bodies = [node, ends[0], ends[1]].map(|node| node.index() + 1);
        Some((clearance - touch.impact.speed * TICK_SECONDS, touch))
            .filter(|(left, _)| *left < radius)
    }
}
