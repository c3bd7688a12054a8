//! Nodes against the ground, and against the links of other groups.
//!
//! What may touch is found once a tick. Each substep then keeps those pairs apart.

use super::broad_phase::{Aabb, BroadPhase};
use super::lanes::Pair;
use super::solver::{DUMMY_PARTICLE, SUBSTEP_SECONDS};
use super::{LinkId, NodeId, Truss};
use crate::Environment;
use crate::terrain::Plane;
use tickwright_sim::{Scratch, TICK_SECONDS, Vec2, math};

/// The most overlap that one tick undoes, in node radii. What overlaps already is then eased
/// apart, not thrown.
const MAX_CORRECTION: f32 = 0.25;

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

/// Keeps a node out of the ground or out of one link, for one tick.
pub struct ContactConstraint {
    impact: Impact,
    /// The node's particle and those of the link's ends. The ground's are the dummy.
    particles: [usize; 3],
    /// How much of each particle's movement counts towards their separation.
    weights: [f32; 3],
    /// Points towards the node.
    normal: Vec2,
    /// How far they can close before they touch.
    gap: f32,
    has_touched: bool,
}

/// The gap for two surfaces that are `clearance` apart, which is negative where they overlap.
fn eased_gap(clearance: f32, radius: f32) -> f32 {
    math::max(clearance, -MAX_CORRECTION * radius)
}

impl ContactConstraint {
    pub fn with_ground(node: NodeId, velocity: Vec2, plane: Plane, radius: f32) -> Self {
        Self {
            impact: Impact { node, link: None, speed: -plane.normal.dot(velocity) },
            particles: [node.particle(), DUMMY_PARTICLE, DUMMY_PARTICLE],
            weights: [1.0, 0.0, 0.0],
            normal: plane.normal,
            gap: eased_gap(plane.distance - radius, radius),
            has_touched: false,
        }
    }

    #[inline(always)]
    fn weighted_particles(&self) -> impl Iterator<Item = (usize, f32)> + use<> {
        self.particles.into_iter().zip(self.weights)
    }

    /// The node's displacement or velocity, relative to what it touches.
    #[inline(always)]
    fn relative(&self, pairs: &[Pair]) -> Vec2 {
        self.weighted_particles()
            .map(|(particle, weight)| Vec2::from(pairs[particle]) * weight)
            .sum()
    }

    /// If the two overlap, parts them, stops their closing, and slows their sliding by friction.
    #[inline(always)]
    pub fn solve(
        &mut self,
        displacements: &mut [Pair],
        velocities: &mut [Pair],
        mobilities: &[Pair],
        friction: f32,
    ) {
        let depth = -(self.gap + self.normal.dot(self.relative(displacements)));
        let total_mobility: f32 = self
            .weighted_particles()
            .map(|(particle, weight)| mobilities[particle][0] * weight * weight)
            .sum();
        if depth <= 0.0 || total_mobility == 0.0 {
            return;
        }

        let velocity = self.relative(velocities);
        let closing_speed = math::max(0.0, -self.normal.dot(velocity));
        let sliding_speed = self.normal.perp_dot(velocity);
        let max_braking = friction * closing_speed;
        let braking = math::max(-max_braking, math::min(max_braking, -sliding_speed));
        let braking = self.normal.perp() * braking;

        // The braked part of this substep's slide is taken back, so that a slope holds.
        let displacement_change = self.normal * depth + braking * SUBSTEP_SECONDS;
        let velocity_change = self.normal * closing_speed + braking;
        for (particle, weight) in self.weighted_particles() {
            let share = mobilities[particle][0] * weight / total_mobility;
            add_to_pair(&mut displacements[particle], displacement_change * share);
            add_to_pair(&mut velocities[particle], velocity_change * share);
        }
        self.has_touched = true;
    }
}

#[inline(always)]
fn add_to_pair(pair: &mut Pair, change: Vec2) {
    *pair = (Vec2::from(*pair) + change).into();
}

/// A node and a link that may meet in this tick.
struct Candidate {
    constraint: ContactConstraint,
    /// How far apart they would be at its end, if nothing changed their speeds.
    final_clearance: f32,
}

impl Candidate {
    /// Ties go to the link with the lower id, since the broad phase visits them in no fixed order.
    fn is_deeper_than(&self, other: &Self) -> bool {
        if self.final_clearance == other.final_clearance {
            return self.constraint.impact.link < other.constraint.impact.link;
        }
        self.final_clearance < other.final_clearance
    }
}

impl Truss {
    /// Puts a link in a group. With [`Environment::groups_collide`], the nodes
    /// of one group's links cannot pass through another group's links. Links start in group 0,
    /// which meets nothing but the ground.
    pub fn set_group(&mut self, id: LinkId, group: u16) {
        let link = self.link_mut(id);
        if link.group != group {
            link.group = group;
            self.broad_phase.get_mut().invalidate();
            self.revision.set(None);
        }
    }

    /// Straight after a [`step`](Self::step), the nodes that pressed on something during it.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        let touched = self.solver.contacts.iter().filter(|contact| contact.has_touched);
        touched.map(|contact| contact.impact)
    }

    /// The links in any group that can enter the box in this tick, in the order of their ids.
    pub(crate) fn solid_links(&self, min: Vec2, max: Vec2) -> Scratch<LinkId> {
        self.candidate_links([min, max], 0.0, TICK_SECONDS, |id| {
            let link = self.link(id);
            let a = self.node(link.ends[0]);
            let b = self.node(link.ends[1]);
            let margin = TICK_SECONDS * a.velocity.abs().max(b.velocity.abs());
            let link_min = a.position.min(b.position) - margin;
            let link_max = a.position.max(b.position) + margin;
            link.group > 0 && link_min.cmple(max).all() && min.cmple(link_max).all()
        })
    }

    /// Each node is held against the one link of another group that it would press deepest into.
    pub(super) fn find_link_contacts(&mut self, environment: &Environment) {
        let mut contacts = std::mem::take(&mut self.solver.contacts);
        let broad_phase = self.current_broad_phase();
        let radius = environment.node_radius;
        let speed_limit = environment.speed_limit.abs();
        // `max_speed` bounds x and y one at a time, and 1.5 is more than √2.
        let max_link_speed = math::min(speed_limit, 1.5 * broad_phase.max_speed);

        for (index, node) in self.nodes.iter().enumerate() {
            let Some(node) = node else { continue };
            let speed = math::min(speed_limit, node.velocity.abs().element_sum());
            let reach = 3.0 * radius + TICK_SECONDS * (speed + max_link_speed);
            let area = Aabb::of_point(node.position).grown(reach);
            if !broad_phase.may_have_several_groups(area) {
                continue;
            }

            let id = NodeId(index as u32);
            if let Some(deepest) = self.deepest_candidate(&broad_phase, id, area, environment) {
                contacts.push(deepest.constraint);
            }
        }

        drop(broad_phase);
        self.solver.contacts = contacts;
    }

    /// Of the links of other groups in `area`, the one that a node would press deepest into.
    #[inline]
    fn deepest_candidate(
        &self,
        broad_phase: &BroadPhase,
        node: NodeId,
        area: Aabb,
        environment: &Environment,
    ) -> Option<Candidate> {
        let mut groups = self.links_at(node).iter().map(|&link| self.link(link).group);
        let own_group = u32::from(groups.find(|&group| group > 0)?);
        let is_other_group = |group| (group != 0) & (group != own_group);

        let mut deepest: Option<Candidate> = None;
        broad_phase.visit_links(area, is_other_group, |link| {
            if self.has_link(link)
                && let Some(candidate) = self.candidate(node, link, environment)
                && deepest.as_ref().is_none_or(|deepest| candidate.is_deeper_than(deepest))
            {
                deepest = Some(candidate);
            }
        });
        deepest
    }

    /// The narrow phase: `None` unless the node and the link may meet in this tick.
    fn candidate(
        &self,
        node: NodeId,
        link: LinkId,
        environment: &Environment,
    ) -> Option<Candidate> {
        let [first, second] = self.ends(link);
        if node == first || node == second {
            return None;
        }

        let radius = environment.node_radius;
        let [a, b] = self.segment(link);
        let position = self.position(node);
        let along = math::closest_along(a, b, position);
        let offset = position - a.lerp(b, along);
        let normal = offset.try_normalize()?;
        let clearance = offset.length() - 2.0 * radius;

        let velocity_of =
            |node| self.velocity(node).clamp_length_max(environment.speed_limit.abs());
        let link_velocity = velocity_of(first).lerp(velocity_of(second), along);
        let speed = -normal.dot(velocity_of(node) - link_velocity);
        let final_clearance = clearance - speed * TICK_SECONDS;

        let constraint = ContactConstraint {
            impact: Impact { node, link: Some(link), speed },
            particles: [node.particle(), first.particle(), second.particle()],
            weights: [1.0, along - 1.0, -along],
            normal,
            gap: eased_gap(clearance, radius),
            has_touched: false,
        };
        (final_clearance < radius).then_some(Candidate { constraint, final_clearance })
    }
}
