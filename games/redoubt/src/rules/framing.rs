//! Working out what a drag would build. The ghost, the bots and the command all use this, so what
//! a player is shown is what the rules do.

use super::{
    Beam, Condition, Device, Goods, Refusal, Stats, Step, Treasury, beams, economy, survey, tech,
};
use crate::data::{Data, Field, Material, MaterialId};
use tickwright::physics::{LinkId, NodeId, Truss};
use tickwright::{Cue, Entity, Scratch, Seat, Vec2, World, math};

/// How close to a joint, or to the ground, a point has to be to mean it.
const JOINT_REACH: f32 = 30.0;
const GROUND_REACH: f32 = 24.0;
/// The sine of the narrowest angle that still braces.
const NARROWEST: f32 = 0.35;

/// What a drag starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    /// Lays one beam, and a brace for it if it ends in the air.
    Joint(NodeId),
    /// Grows a braced box. It is held at this point.
    Beam(LinkId, Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    pub at: Vec2,
    /// The joint that is already there.
    pub node: Option<NodeId>,
    pub on_ground: bool,
}

pub struct Framing {
    pub beams: Scratch<[End; 2]>,
    pub cost: Goods,
    pub verdict: Result<(), Refusal>,
}

fn owns_link(world: &World, truss: &Truss, seat: Seat, link: LinkId) -> bool {
    truss.link_owner(link).is_some_and(|beam| Condition::owned(world, beam, seat).is_some())
}

/// The joints of `seat` within `reach` of `point`, each with its distance.
fn joints_near<'a>(
    world: &'a World,
    truss: &'a Truss,
    seat: Seat,
    point: Vec2,
    reach: f32,
) -> impl Iterator<Item = (NodeId, f32)> + 'a {
    let near = truss
        .nodes()
        .map(move |node| (node, truss.position(node).distance(point)))
        .filter(move |(_, gap)| *gap <= reach);
    near.filter(move |(node, _)| {
        truss.links_at(*node).iter().any(|&link| owns_link(world, truss, seat, link))
    })
}

/// The nearest joint of `seat` within `reach`.
pub fn joint_at(world: &World, seat: Seat, point: Vec2, reach: f32) -> Option<NodeId> {
    joints_near(world, &world.resource::<Truss>(), seat, point, reach)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(node, _)| node)
}

/// The nearest beam of `seat` within `reach` that is `wanted`, and how far along it.
pub fn beam_at(
    world: &World,
    seat: Seat,
    point: Vec2,
    reach: f32,
    wanted: impl Fn(&Beam) -> bool,
) -> Option<(Entity, Beam, f32)> {
    let truss = world.resource::<Truss>();
    let near =
        truss.links_near(point, reach).filter(|(link, _)| owns_link(world, &truss, seat, *link));
    let found = near.filter_map(|(link, along)| {
        Beam::of(world, &truss, link).map(|(entity, beam)| (entity, beam, along))
    });
    let gap = |beam: &Beam| {
        let [a, b] = truss.segment(beam.link);
        math::distance_to_segment(a, b, point)
    };
    found.filter(|(_, beam, _)| wanted(beam)).min_by(|a, b| gap(&a.1).total_cmp(&gap(&b.1)))
}

struct Planner<'a> {
    world: &'a World,
    truss: &'a Truss,
    field: &'a Field,
    material: &'a Material,
    seat: Seat,
    plan: Framing,
}

impl Framing {
    /// What dragging from `anchor` to `to` would build.
    pub fn plan(world: &World, seat: Seat, material: MaterialId, anchor: Anchor, to: Vec2) -> Self {
        let data = world.data::<Data>();
        let truss = &*world.resource::<Truss>();
        let field = &super::field(world);
        let plan = Self { beams: Scratch::default(), cost: Goods::default(), verdict: Ok(()) };
        let mut planner =
            Planner { world, truss, field, material: data.material(material), seat, plan };
        match anchor {
            Anchor::Joint(from) => planner.lay(from, to),
            Anchor::Beam(link, held) => planner.grow(link, to - held),
        }
        planner.require(!planner.plan.beams.is_empty(), Refusal::AlreadyThere);
        let Self { beams, cost, verdict } = planner.plan;
        Self {
            beams,
            cost,
            verdict: tech::unlocked(world, seat, &data.material(material).prerequisite)
                .and(verdict)
                .and_then(|()| Treasury::covers(world, seat, cost)),
        }
    }

    pub(super) fn build(
        &self,
        step: &Step,
        seat: Seat,
        material: MaterialId,
    ) -> Result<(), Refusal> {
        self.verdict?;
        economy::pay(step, seat, self.cost)?;
        let mut made = Scratch::<(Vec2, NodeId)>::default();
        for ends in &self.beams {
            let nodes = ends.map(|end| {
                end.node
                    .or_else(|| made.iter().find(|(at, _)| *at == end.at).map(|(_, node)| *node))
                    .unwrap_or_else(|| {
                        let node = step
                            .resource_mut::<Truss>()
                            .add_node(end.at, end.on_ground, None)
                            .expect("it is within the map");
                        made.push((end.at, node));
                        node
                    })
            });
            beams::spawn(step, nodes, material, Condition::begun(seat))
                .expect("the plan checked its length and its joints");
        }
        step.resource_mut::<Stats>().links_built += self.beams.len() as u64;
        step.cue(Cue::new("build", self.beams[0][1].at));
        Ok(())
    }
}

impl Planner<'_> {
    fn require(&mut self, holds: bool, otherwise: Refusal) {
        self.plan.verdict = self.plan.verdict.and(if holds { Ok(()) } else { Err(otherwise) });
    }

    fn joint(&self, node: NodeId) -> End {
        End {
            at: self.truss.position(node),
            node: Some(node),
            on_ground: self.truss.is_pinned(node),
        }
    }

    /// The joint near `point`, or a new one there or on the ground beneath.
    fn snap(&mut self, point: Vec2) -> End {
        if let Some(node) = joint_at(self.world, self.seat, point, JOINT_REACH) {
            return self.joint(node);
        }
        let map = &self.field.map;
        let terrain = &self.field.terrain;
        let underground = terrain.contains(point);
        let ground =
            terrain.nearest(point, if underground { 3.0 * GROUND_REACH } else { GROUND_REACH });
        let at = ground.map_or(point, |ground| ground.point);
        self.require(map.view.contains(at), Refusal::OutOfBounds);
        self.require(ground.is_some() || !underground, Refusal::InTheGround);
        self.require(
            ground.is_none() || map.foundations.iter().any(|zone| zone.contains(at)),
            Refusal::NoFooting,
        );
        End { at, node: None, on_ground: ground.is_some() }
    }

    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        // A beam may touch the ground at its ends, or lie along it.
        let buried = |share: f32| {
            let point = from.lerp(to, share);
            self.field.terrain.contains(point)
                && self.field.terrain.nearest(point, beams::RADIUS).is_none()
        };
        ![0.25, 0.5, 0.75].into_iter().any(buried)
    }

    fn has_room(&self, end: End) -> bool {
        let planned = self.plan.beams.iter().flatten().filter(|other| other.at == end.at).count();
        planned + end.node.map_or(0, |node| self.truss.links_at(node).len()) < Truss::MAX_LINKS
    }

    /// Adds a beam to the plan, unless it is there already.
    fn add(&mut self, ends: [End; 2], longest: f32) {
        let planned =
            self.plan.beams.iter().any(|other| ends.iter().all(|end| other.contains(end)));
        if planned
            || ends[0]
                .node
                .zip(ends[1].node)
                .is_some_and(|(a, b)| self.truss.link_between(a, b).is_some())
        {
            return;
        }
        let length = ends[0].at.distance(ends[1].at);
        self.require(length >= math::max(1.0, self.material.min_length - 1.0), Refusal::TooShort);
        self.require(length <= longest + 1.0, Refusal::TooLong);
        self.require(self.is_clear(ends[0].at, ends[1].at), Refusal::InTheGround);
        self.require(ends.iter().all(|&end| self.has_room(end)), Refusal::JointFull);
        self.plan.cost = self.plan.cost + Goods::for_beam(self.material, length);
        self.plan.beams.push(ends);
    }

    fn lay(&mut self, from: NodeId, to: Vec2) {
        let from = self.joint(from);
        let to = self.snap(to);
        let material = self.material;
        self.add(
            [from, to],
            if to.node.is_some() { material.max_link_length } else { material.max_length },
        );
        if to.node.is_some() || to.on_ground || material.is_rope {
            return;
        }
        let along = (from.at - to.at).normalize_or_zero();
        let braces = |end: &End| {
            (end.at - to.at).normalize_or_zero().perp_dot(along).abs() >= NARROWEST
                && self.has_room(*end)
                && self.is_clear(end.at, to.at)
        };
        let near = joints_near(self.world, self.truss, self.seat, to.at, material.max_link_length);
        let usable =
            near.filter(|&(node, gap)| gap >= material.min_length && braces(&self.joint(node)));
        match usable.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((node, _)) => self.add([self.joint(node), to], material.max_link_length),
            None => self.require(false, Refusal::Unbraced),
        }
    }

    fn grow(&mut self, link: LinkId, offset: Vec2) {
        let [a, b] = self.truss.ends(link).map(|node| self.joint(node));
        let material = self.material;
        let far_a = self.snap(a.at + offset);
        let far_b = self.snap(b.at + offset);
        self.require(
            (b.at - a.at).normalize_or_zero().perp_dot(offset.normalize_or_zero()).abs()
                >= NARROWEST,
            Refusal::TooShort,
        );
        self.require(offset.length() <= material.max_length + 1.0, Refusal::TooLong);
        let diagonals = [[a, far_b], [b, far_a]];
        let braced = |[near, far]: &[End; 2]| {
            near.node.zip(far.node).is_some_and(|(a, b)| self.truss.link_between(a, b).is_some())
        };
        let shorter = diagonals[usize::from(b.at.distance(far_a.at) < a.at.distance(far_b.at))];
        let diagonal = diagonals.into_iter().find(braced).unwrap_or(shorter);
        // Between two foundations the ground itself is the beam.
        for ends in [[a, far_a], [b, far_b], [far_a, far_b], diagonal]
            .into_iter()
            .filter(|ends| !ends.iter().all(|end| end.on_ground))
        {
            self.add(ends, material.max_link_length);
        }
    }
}

/// What it would cost to make a beam of another material.
pub fn conversion(
    world: &World,
    seat: Seat,
    entity: Entity,
    material: MaterialId,
) -> Result<Goods, Refusal> {
    let beam = world.get::<Beam>(entity).ok_or(Refusal::Nonsense)?;
    let wanted = world.data::<Data>().material(material);
    Condition::owned(world, entity, seat).ok_or(Refusal::NotYours)?;
    let length = world.resource::<Truss>().rest_length(beam.link);
    if beam.material == material {
        Err(Refusal::AlreadyThere)
    } else if length > wanted.max_link_length + 1.0 {
        Err(Refusal::TooLong)
    } else if !wanted.supports_devices
        && world.query::<&Device>().iter().any(|device| device.mount.is_on(entity))
    {
        Err(Refusal::CarriesDevice)
    } else {
        tech::unlocked(world, seat, &wanted.prerequisite).map(|()| Goods::for_beam(wanted, length))
    }
}

pub fn convert(
    step: &Step,
    seat: Seat,
    entity: Entity,
    material: MaterialId,
) -> Result<(), Refusal> {
    economy::pay(step, seat, conversion(step, seat, entity, material)?)?;
    let mut beam = step.get_mut::<Beam>(entity).ok_or(Refusal::Nonsense)?;
    let mut truss = step.resource_mut::<Truss>();
    let spring = step.data::<Data>().material(material).spring(truss.rest_length(beam.link));
    truss.set_spring(beam.link, spring).expect("the data's limits are within the solver's");
    beam.material = material;
    beam.open = Default::default();
    survey::request(step);
    step.insert(entity, Condition::begun(seat));
    super::report(step, super::Happening::Created(entity));
    step.cue(Cue::new("build", truss.segment(beam.link)[0]).source(entity));
    Ok(())
}
