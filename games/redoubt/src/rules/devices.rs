//! Whatever stands on a beam or on the ground.

use super::{Beam, Condition, Step, Weapon, beams, survey};
use crate::data::{Data, DeviceId, DeviceKind};
use serde::{Deserialize, Serialize};
use tickwright::physics::{Bodies, Body, BodyId, Truss};
use tickwright::{Entity, Vec2, World};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Device {
    pub kind: DeviceId,
    pub mount: Mount,
    /// The share of its rates that it gives.
    pub efficiency: f32,
    /// The seconds that it takes to build, if it is an upgrade.
    pub upgrade_time: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mount {
    /// `side` is 1 or -1, for the side of the beam that it stands on.
    Beam {
        beam: Entity,
        along: f32,
        side: f32,
    },
    Ground(Pose),
    /// Tumbling, with the foot at the origin of its body.
    Loose(BodyId),
}

/// Where a device's foot is, and which way is up for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub foot: Vec2,
    pub up: Vec2,
}

impl Pose {
    pub fn on_beam([a, b]: [Vec2; 2], along: f32, side: f32) -> Self {
        let up = (b - a).perp().normalize_or(Vec2::Y) * side;
        Self { foot: a.lerp(b, along) + up * (beams::RADIUS - 1.0), up }
    }

    pub fn of_body(body: &Body) -> Self {
        Self { foot: body.position, up: -body.facing.perp() }
    }

    pub fn above(&self, height: f32) -> Vec2 {
        self.foot + self.up * height
    }

    /// The line and the radius of the capsule that a device of this kind fills.
    pub fn body(&self, kind: &DeviceKind) -> ([Vec2; 2], f32) {
        let half = Vec2::new(kind.selection_width, kind.selection_height) / 2.0;
        let radius = half.min_element();
        let middle = self.above(half.y);
        let reach = self.up.perp() * (half.x - radius) + self.up * (half.y - radius);
        ([middle - reach, middle + reach], radius)
    }
}

impl Mount {
    /// On the upper side of a beam.
    pub fn atop(beam: Entity, [a, b]: [Vec2; 2], along: f32) -> Self {
        Self::Beam { beam, along, side: if b.x > a.x { -1.0 } else { 1.0 } }
    }

    /// `None` once its beam has gone.
    pub fn pose(&self, world: &World) -> Option<Pose> {
        match *self {
            Self::Beam { beam, along, side } => Some(Pose::on_beam(
                world.resource::<Truss>().segment(world.get::<Beam>(beam)?.link),
                along,
                side,
            )),
            Self::Ground(pose) => Some(pose),
            Self::Loose(body) => world.resource::<Bodies>().get(body).map(Pose::of_body),
        }
    }

    pub fn is_on(&self, floor: Entity) -> bool {
        matches!(*self, Self::Beam { beam, .. } if beam == floor)
    }
}

impl Device {
    pub fn pose(&self, world: &World) -> Option<Pose> {
        self.mount.pose(world)
    }

    /// Its middle.
    pub fn centre(&self, world: &World) -> Option<Vec2> {
        Some(self.pose(world)?.above(world.data::<Data>().device(self.kind).selection_height / 2.0))
    }

    /// Gives momentum to what it stands on, or at `point` to itself if it is loose.
    pub(super) fn push(&self, step: &Step, point: Vec2, impulse: Vec2) {
        match self.mount {
            Mount::Beam { beam, along, .. } => {
                if let Some(beam) = step.get::<Beam>(beam) {
                    step.resource_mut::<Truss>().push_link(beam.link, along, impulse);
                }
            }
            Mount::Loose(body) => step.resource_mut::<Bodies>().push(body, point, impulse),
            Mount::Ground(_) => {}
        }
    }
}

pub fn spawn(step: &Step, kind: DeviceId, mount: Mount, condition: Condition) -> Entity {
    let entity =
        step.spawn((Device { kind, mount, efficiency: 1.0, upgrade_time: None }, condition));
    arm(step, entity);
    super::report(step, super::Happening::Created(entity));
    if condition.is_finished() {
        super::report(step, super::Happening::Completed(entity));
    }
    survey::request(step);
    entity
}

/// Gives a device the state of a new weapon if it is one, and otherwise none.
pub fn arm(step: &Step, entity: Entity) {
    let data = step.data::<Data>();
    let device = step.get::<Device>(entity).map(|device| *device);
    super::places::forget(step);
    step.remove::<super::Ray>(entity);
    match device.and_then(|device| data.device(device.kind).gun.as_ref().zip(device.pose(step))) {
        Some((gun, pose)) => step.insert(entity, Weapon::new(gun, data, pose)),
        None => step.remove::<Weapon>(entity),
    }
}
