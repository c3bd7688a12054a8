//! Whatever stands on a beam or on the ground.

use super::{Beam, Condition, Ray, ScriptEvent, Step, Weapon};
use super::{beams, connectivity, device_index, notify_scripts};
use crate::data::{Data, DeviceId, DeviceKind, Gun};
use serde::{Deserialize, Serialize};
use tickwright::physics::{Bodies, Body, BodyId, TerrainHit, Truss};
use tickwright::{Entity, Vec2, World, math};

/// How far a device's foot is from the centre line of its beam: just inside the beam's surface.
pub const FOOT_HEIGHT: f32 = beams::RADIUS - 1.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Device {
    pub kind: DeviceId,
    pub mount: Mount,
    /// What its production rates are multiplied by.
    pub efficiency: f32,
    /// The seconds that it takes to build, if it is an upgrade.
    pub upgrade_time: Option<f32>,
}

/// What a device stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mount {
    Beam {
        beam: Entity,
        /// From 0 at the beam's first joint to 1 at its second.
        along: f32,
        /// 1 or -1, for the side of the beam that it stands on.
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

/// A device's hitbox: every point within `radius` of a segment.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub axis: [Vec2; 2],
    pub radius: f32,
}

impl Capsule {
    pub fn distance_to_axis(&self, point: Vec2) -> f32 {
        let [a, b] = self.axis;
        math::distance_to_segment(a, b, point)
    }

    /// The fraction of the way along `path` at which that first touches it.
    pub fn cast(&self, path: [Vec2; 2]) -> Option<f32> {
        math::sweep_capsule(path, self.axis, self.radius)
    }
}

impl Pose {
    pub fn on_beam([a, b]: [Vec2; 2], along: f32, side: f32) -> Self {
        let up = (b - a).perp().normalize_or(Vec2::Y) * side;
        Self { foot: a.lerp(b, along) + up * FOOT_HEIGHT, up }
    }

    pub fn on_ground(ground: TerrainHit) -> Self {
        Self { foot: ground.point, up: ground.normal }
    }

    pub fn of_body(body: &Body) -> Self {
        Self { foot: body.position, up: -body.facing.perp() }
    }

    pub fn above(&self, height: f32) -> Vec2 {
        self.foot + self.up * height
    }

    /// The point that the barrel of `gun` turns about.
    pub fn pivot(&self, gun: &Gun) -> Vec2 {
        self.above(gun.barrel.height)
    }

    /// The hitbox of a device of this kind.
    pub fn capsule(&self, kind: &DeviceKind) -> Capsule {
        let half_size = Vec2::new(kind.selection_width, kind.selection_height) / 2.0;
        let radius = half_size.min_element();
        let centre = self.above(half_size.y);
        let half_axis = self.up.perp() * (half_size.x - radius) + self.up * (half_size.y - radius);
        Capsule { axis: [centre - half_axis, centre + half_axis], radius }
    }
}

impl Mount {
    /// On the upper side of a beam.
    pub fn atop(beam: Entity, [a, b]: [Vec2; 2], along: f32) -> Self {
        let side = if b.x > a.x { -1.0 } else { 1.0 };
        Self::Beam { beam, along, side }
    }

    /// `None` once its beam has gone.
    pub fn pose(&self, world: &World) -> Option<Pose> {
        match *self {
            Self::Beam { beam, along, side } => {
                let link = world.get::<Beam>(beam)?.link;
                Some(Pose::on_beam(world.resource::<Truss>().segment(link), along, side))
            }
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

    pub fn centre(&self, world: &World) -> Option<Vec2> {
        let height = world.data::<Data>().device(self.kind).selection_height;
        Some(self.pose(world)?.above(height / 2.0))
    }

    pub fn capsule(&self, world: &World) -> Option<Capsule> {
        Some(self.pose(world)?.capsule(world.data::<Data>().device(self.kind)))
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

/// `None` if `entity` is not a device.
pub fn kind_of(world: &World, entity: Entity) -> Option<&DeviceKind> {
    let id = world.get::<Device>(entity)?.kind;
    Some(world.data::<Data>().device(id))
}

/// `None` if `entity` is not a device, or its beam has gone.
pub fn pose_of(world: &World, entity: Entity) -> Option<Pose> {
    world.get::<Device>(entity)?.pose(world)
}

/// Whether any device stands on `beam`.
pub fn any_stands_on(world: &World, beam: Entity) -> bool {
    world.query::<&Device>().iter().any(|device| device.mount.is_on(beam))
}

pub fn spawn(step: &Step, kind: DeviceId, mount: Mount, condition: Condition) -> Entity {
    let device = Device { kind, mount, efficiency: 1.0, upgrade_time: None };
    let entity = step.spawn((device, condition));
    reset_weapon(step, entity);

    notify_scripts(step, ScriptEvent::Created(entity));
    if condition.is_finished() {
        notify_scripts(step, ScriptEvent::Completed(entity));
    }
    connectivity::request_update(step);
    entity
}

/// For a device that is new or has changed kind: gives it a fresh [`Weapon`] if it has a gun, and
/// otherwise takes that away.
pub fn reset_weapon(step: &Step, entity: Entity) {
    device_index::invalidate(step);
    step.remove::<Ray>(entity);

    if let Some(kind) = kind_of(step, entity)
        && let Some(gun) = &kind.gun
        && let Some(pose) = pose_of(step, entity)
    {
        step.insert(entity, Weapon::new(gun, step.data(), pose));
    } else {
        step.remove::<Weapon>(entity);
    }
}
