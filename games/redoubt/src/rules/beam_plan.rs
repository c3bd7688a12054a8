//! Working out what a drag would build. The preview, the bots and the command all use this, so
//! what a player is shown is what the rules do.

use super::picking::{joint_at, joints_near, nearest_joint};
use super::{Condition, Refusal, Resources, Stats, Step, Treasury, beams, economy, field, tech};
use crate::data::{Data, Field, Material, MaterialId};
use tickwright::physics::{LinkId, NodeId, Truss};
use tickwright::{Cue, Scratch, Seat, Vec2, World, math};

/// A point this close to a joint, or to the ground, snaps to it.
const JOINT_SNAP: f32 = 30.0;
const GROUND_SNAP: f32 = 24.0;
/// A point under the ground snaps to the surface from further away.
const UNDERGROUND_SNAP: f32 = 3.0 * GROUND_SNAP;
/// The sine of the narrowest angle that still braces.
const MIN_BRACE_SINE: f32 = 0.35;
/// By how much a beam may be longer or shorter than its material allows.
pub const LENGTH_TOLERANCE: f32 = 1.0;

/// What a drag starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    /// Lays one beam, and a brace for it if it ends in the air.
    Joint(NodeId),
    /// Grows a braced box. The drag began at the point `from`.
    Beam { link: LinkId, from: Vec2 },
}

/// One end of a planned beam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeamEnd {
    pub at: Vec2,
    /// The joint that is already there.
    pub node: Option<NodeId>,
    pub on_ground: bool,
}

/// The beams that one drag would build.
pub struct BeamPlan {
    pub beams: Scratch<[BeamEnd; 2]>,
    pub cost: Resources,
    /// Whether they can be built now, or the first reason why not.
    pub verdict: Result<(), Refusal>,
}

impl BeamPlan {
    /// What dragging from `anchor` to `to` would build.
    pub fn new(world: &World, seat: Seat, material: MaterialId, anchor: Anchor, to: Vec2) -> Self {
        let material = world.data::<Data>().material(material);
        let truss = &*world.resource::<Truss>();
        let field = &field(world);
        let plan = Self {
            beams: Scratch::default(),
            cost: Resources::ZERO,
            verdict: tech::check_unlocked(world, seat, &material.prerequisite),
        };

        let mut planner = Planner { world, truss, field, material, seat, plan };
        match anchor {
            Anchor::Joint(from) => planner.lay(from, to),
            Anchor::Beam { link, from } => planner.grow(link, to - from),
        }
        planner.require(!planner.plan.beams.is_empty(), Refusal::AlreadyThere);
        if let Err(refusal) = Treasury::check_funds(world, seat, planner.plan.cost) {
            planner.refuse(refusal);
        }
        planner.plan
    }

    /// Both ends of every beam. A joint comes once for each beam that meets it.
    pub fn ends(&self) -> impl Iterator<Item = &BeamEnd> {
        self.beams.iter().flatten()
    }

    pub(super) fn build(
        &self,
        step: &Step,
        seat: Seat,
        material: MaterialId,
    ) -> Result<(), Refusal> {
        self.verdict?;
        economy::pay(step, seat, self.cost)?;

        let mut new_joints = Scratch::default();
        for ends in &self.beams {
            let joints = ends.map(|end| find_or_add_joint(step, end, &mut new_joints));
            beams::spawn(step, joints, material, Condition::begun(seat))
                .expect("the plan checked its length and its joints");
        }

        step.resource_mut::<Stats>().links_built += self.beams.len() as u64;
        let [_, far_end] = self.beams[0];
        step.cue(Cue::new("build", far_end.at));
        Ok(())
    }
}

/// The joint for `end`. `new_joints` holds those that the plan has added so far, by position.
fn find_or_add_joint(step: &Step, end: BeamEnd, new_joints: &mut Vec<(Vec2, NodeId)>) -> NodeId {
    if let Some(node) = end.node {
        return node;
    }
    if let Some(&(_, node)) = new_joints.iter().find(|(at, _)| *at == end.at) {
        return node;
    }

    let mut truss = step.resource_mut::<Truss>();
    let node = truss.add_node(end.at, end.on_ground, None).expect("it is within the map");
    new_joints.push((end.at, node));
    node
}

/// Whether two unit vectors are far enough from parallel for one to brace the other.
fn is_wide_angle(a: Vec2, b: Vec2) -> bool {
    a.perp_dot(b).abs() >= MIN_BRACE_SINE
}

/// It goes on planning after a refusal, so that the preview can show the whole plan.
struct Planner<'a> {
    world: &'a World,
    truss: &'a Truss,
    field: &'a Field,
    material: &'a Material,
    seat: Seat,
    plan: BeamPlan,
}

impl Planner<'_> {
    /// Plans a beam from a joint, and a brace for its far end if that is in the air.
    fn lay(&mut self, from: NodeId, to: Vec2) {
        let material = self.material;
        let from = self.end_at_joint(from);
        let to = self.snap(to);
        let joins_joints = to.node.is_some();
        let max_length = if joins_joints { material.max_link_length } else { material.max_length };
        self.add_beam(from, to, max_length);

        if joins_joints || to.on_ground || material.is_rope {
            return;
        }
        match self.find_brace(from.at, to.at) {
            Some(joint) => self.add_beam(self.end_at_joint(joint), to, material.max_link_length),
            None => self.refuse(Refusal::Unbraced),
        }
    }

    /// The nearest joint that can brace the `tip` of a beam that starts at `base`.
    fn find_brace(&self, base: Vec2, tip: Vec2) -> Option<NodeId> {
        let towards_base = (base - tip).normalize_or_zero();
        let reach = self.material.max_link_length;
        let usable = joints_near(self.world, self.truss, self.seat, tip, reach).filter(|joint| {
            let end = self.end_at_joint(joint.node);
            joint.distance >= self.material.min_length
                && is_wide_angle((end.at - tip).normalize_or_zero(), towards_base)
                && self.has_room(end)
                && self.is_above_ground(end.at, tip)
        });
        nearest_joint(usable)
    }

    /// Plans a braced box, whose far side is `link` moved by `offset`.
    fn grow(&mut self, link: LinkId, offset: Vec2) {
        let material = self.material;
        let [a, b] = self.truss.ends(link).map(|node| self.end_at_joint(node));
        let far_a = self.snap(a.at + offset);
        let far_b = self.snap(b.at + offset);

        let along_beam = (b.at - a.at).normalize_or_zero();
        self.require(is_wide_angle(along_beam, offset.normalize_or_zero()), Refusal::TooShort);
        self.require(offset.length() <= material.max_length + LENGTH_TOLERANCE, Refusal::TooLong);

        // A diagonal that is already there serves. Otherwise the shorter is built.
        let diagonal = if self.are_linked(a, far_b) {
            [a, far_b]
        } else if self.are_linked(b, far_a) || b.at.distance(far_a.at) < a.at.distance(far_b.at) {
            [b, far_a]
        } else {
            [a, far_b]
        };
        for [from, to] in [[a, far_a], [b, far_b], [far_a, far_b], diagonal] {
            // Between two foundations the ground itself is the beam.
            if !(from.on_ground && to.on_ground) {
                self.add_beam(from, to, material.max_link_length);
            }
        }
    }

    /// Adds a beam to the plan, unless it is planned or built already.
    fn add_beam(&mut self, from: BeamEnd, to: BeamEnd, max_length: f32) {
        let is_planned =
            self.plan.beams.iter().any(|ends| ends.contains(&from) && ends.contains(&to));
        if is_planned || self.are_linked(from, to) {
            return;
        }

        let length = from.at.distance(to.at);
        let min_length = math::max(1.0, self.material.min_length - LENGTH_TOLERANCE);
        self.require(length >= min_length, Refusal::TooShort);
        self.require(length <= max_length + LENGTH_TOLERANCE, Refusal::TooLong);
        self.require(self.is_above_ground(from.at, to.at), Refusal::InTheGround);
        self.require(self.has_room(from) && self.has_room(to), Refusal::JointFull);

        self.plan.cost += Resources::for_beam(self.material, length);
        self.plan.beams.push([from, to]);
    }

    /// The joint near `point`, or a new one there or on the ground near it.
    fn snap(&mut self, point: Vec2) -> BeamEnd {
        if let Some(node) = joint_at(self.world, self.seat, point, JOINT_SNAP) {
            return self.end_at_joint(node);
        }

        let Field { map, terrain, .. } = self.field;
        let is_underground = terrain.contains(point);
        let reach = if is_underground { UNDERGROUND_SNAP } else { GROUND_SNAP };
        let ground = terrain.nearest(point, reach);
        let on_ground = ground.is_some();
        let at = ground.map_or(point, |ground| ground.point);

        self.require(map.view.contains(at), Refusal::OutOfBounds);
        if on_ground {
            self.require(map.is_paved(at), Refusal::NotPaved);
        } else {
            self.require(!is_underground, Refusal::InTheGround);
        }
        BeamEnd { at, node: None, on_ground }
    }

    fn end_at_joint(&self, node: NodeId) -> BeamEnd {
        let at = self.truss.position(node);
        BeamEnd { at, node: Some(node), on_ground: self.truss.is_pinned(node) }
    }

    /// Whether a beam that has been built joins these two.
    fn are_linked(&self, a: BeamEnd, b: BeamEnd) -> bool {
        match (a.node, b.node) {
            (Some(a), Some(b)) => self.truss.link_between(a, b).is_some(),
            _ => false,
        }
    }

    /// A beam may touch the ground at its ends, or lie along it, but not pass through it.
    fn is_above_ground(&self, from: Vec2, to: Vec2) -> bool {
        let terrain = &self.field.terrain;
        let is_buried = |fraction: f32| {
            let point = from.lerp(to, fraction);
            terrain.contains(point) && terrain.nearest(point, beams::RADIUS).is_none()
        };
        ![0.25, 0.5, 0.75].into_iter().any(is_buried)
    }

    /// Whether the joint at `end` can take one more beam.
    fn has_room(&self, end: BeamEnd) -> bool {
        let planned = self.plan.ends().filter(|other| other.at == end.at).count();
        let built = end.node.map_or(0, |node| self.truss.links_at(node).len());
        planned + built < Truss::MAX_LINKS
    }

    fn require(&mut self, condition: bool, otherwise: Refusal) {
        if !condition {
            self.refuse(otherwise);
        }
    }

    /// The first refusal is the one that is kept.
    fn refuse(&mut self, refusal: Refusal) {
        if self.plan.verdict.is_ok() {
            self.plan.verdict = Err(refusal);
        }
    }
}
