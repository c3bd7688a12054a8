//! Devices that have come loose, each a rigid body.

use super::damage::{self, DamageType};
use super::{Beam, Condition, Device, Mount, Pose, Ray, Step, Weapon};
use super::{beams, connectivity, devices, field};
use crate::data::{Data, DeviceKind, Field};
use std::ops::Range;
use tickwright::physics::{Bodies, Body, Collider, Contact, Form, Thing, Truss};
use tickwright::{Cue, Entity, Vec2, World, math};

/// While a device has its floor, its pose is checked once in this many ticks.
const POSE_INTERVAL: u64 = 6;
/// A device has fallen over when the cosine of its lean from upright is less than this.
const TOPPLED_COSINE: f32 = 0.15;
/// A device on the ground comes loose when that is further than this from its foot.
const MAX_GROUND_GAP: f32 = 4.0;
/// A device this far below the battlefield has fallen out of the world.
const KILL_DEPTH: f32 = 1000.0;
/// What explodes when it is destroyed does so too when it lands this fast, as after two storeys.
const DETONATION_SPEED: f32 = 560.0;
/// With this many loose, the next is destroyed instead: a heap costs the square of its size.
const MAX_LOOSE: usize = 200;
/// In radians a second. With no spin, a device would drop as square as it stood.
const INITIAL_SPIN: Range<f32> = -2.5..2.5;
/// A device's collision box is this fraction of its outline, since none fills that.
const BOX_SCALE: f32 = 0.85;

/// A device comes loose when it loses its floor or topples, and is destroyed when it is driven
/// into the ground or falls out of the world. A reactor survives none of that.
pub fn loosen(step: &Step) {
    let data = step.data::<Data>();
    let field = field(step);
    let mut loose_count = count_loose(step);

    for (entity, device) in &mut step.query::<(Entity, &mut Device)>() {
        let has_lost_floor = has_lost_floor(step, device.mount);
        let is_due = (step.tick().0 + u64::from(entity.index())).is_multiple_of(POSE_INTERVAL);
        if !has_lost_floor && !is_due {
            continue;
        }

        let Some(pose) = device.pose(step) else { continue };
        let kind = data.device(device.kind);
        let is_falling = has_lost_floor || is_unsteady(step, &field, device.mount, pose);
        let is_buried = matches!(device.mount, Mount::Beam { .. })
            && field.terrain.cast(pose.foot, pose.above(kind.selection_height / 2.0)).is_some();
        let is_out_of_world = pose.foot.y > field.map.view.max.y + KILL_DEPTH;
        let can_be_loose = !kind.vital && loose_count < MAX_LOOSE;

        let Some(mut condition) = step.get_mut::<Condition>(entity) else { continue };
        if is_buried || is_out_of_world || (is_falling && !can_be_loose) {
            condition.health = 0.0;
        } else if is_falling && condition.health > 0.0 {
            loose_count += 1;
            detach(step, entity, device, &mut condition, pose);
        }
    }
}

fn count_loose(world: &World) -> usize {
    let mut devices = world.query::<&Device>();
    devices.iter().filter(|device| matches!(device.mount, Mount::Loose(_))).count()
}

fn has_lost_floor(world: &World, mount: Mount) -> bool {
    let Mount::Beam { beam, .. } = mount else { return false };
    world.get::<Condition>(beam).is_none_or(|floor| floor.health <= 0.0)
}

fn is_unsteady(world: &World, field: &Field, mount: Mount, pose: Pose) -> bool {
    match mount {
        Mount::Beam { .. } => -pose.up.y < TOPPLED_COSINE,
        // Only the sandbox moves the ground.
        Mount::Ground(_) => {
            world.data::<Data>().rules.sandbox
                && field.terrain.nearest(pose.foot, MAX_GROUND_GAP).is_none()
        }
        Mount::Loose(_) => false,
    }
}

/// Turns a device into a rigid body that belongs to nobody.
fn detach(step: &Step, entity: Entity, device: &mut Device, condition: &mut Condition, pose: Pose) {
    if condition.owner.is_some() {
        connectivity::request_update(step);
    } else {
        connectivity::request_update_soon(step);
    }

    let velocity = floor_velocity(step, device.mount);
    let spin = step.rng().range(INITIAL_SPIN);
    let body = Body::new(pose.foot, [collider(step.data::<Data>().device(device.kind))])
        .facing(pose.up.perp())
        .moving(velocity, spin)
        .owned_by(entity);

    match step.resource_mut::<Bodies>().add(body) {
        Ok(body) => {
            device.mount = Mount::Loose(body);
            condition.owner = None;
        }
        Err(_) => condition.health = 0.0,
    }
    step.remove::<Weapon>(entity);
    step.remove::<Ray>(entity);
}

fn floor_velocity(world: &World, mount: Mount) -> Vec2 {
    let Mount::Beam { beam, along, .. } = mount else { return Vec2::ZERO };
    let Some(floor) = world.get::<Beam>(beam) else { return Vec2::ZERO };
    let truss = world.resource::<Truss>();
    let [first, second] = truss.ends(floor.link);
    truss.velocity(first).lerp(truss.velocity(second), along)
}

fn collider(kind: &DeviceKind) -> Collider {
    let size = Vec2::new(kind.selection_width, kind.selection_height);
    let centre = Vec2::NEG_Y * size.y / 2.0;
    let mass = math::max(1.0, kind.mass);
    if kind.rolls {
        let mean_radius = size.element_sum() / 4.0;
        Collider::new(Form::Circle(centre, mean_radius), mass).surface(0.8, 0.4)
    } else {
        Collider::new(Form::Box(centre, BOX_SCALE * size), mass).surface(0.7, 0.2)
    }
}

/// Moves what is loose, which hurts whatever it lands on.
pub fn tumble(step: &Step) {
    let mut bodies = step.resource_mut::<Bodies>();
    let mut truss = step.resource_mut::<Truss>();
    bodies.step_with(&mut truss, &field(step).terrain, &beams::environment(step.data()));

    let device_of = |body| bodies.get(body)?.owner;
    for contact in bodies.contacts().iter().filter(|contact| contact.speed > beams::HARMLESS_SPEED)
    {
        let struck_beam = match contact.other {
            Thing::Link(link) => truss.link_owner(link),
            _ => None,
        };
        if let Some(device) = device_of(contact.body) {
            land(step, device, contact, struck_beam);
        }
        if let Thing::Body(other) = contact.other
            && let Some(device) = device_of(other)
        {
            land(step, device, contact, None);
        }
    }
}

/// Deals the damage of a loose device's hard landing.
fn land(step: &Step, device: Entity, contact: &Contact, struck_beam: Option<Entity>) {
    let Some(kind) = devices::kind_of(step, device) else { return };
    if let Some(beam) = struck_beam {
        let damage = beams::impact_damage(kind.mass, contact.speed) / 2.0;
        damage::deal(step, beam, damage, DamageType::Plain);
    }

    let is_explosive = kind.structure_splash_damage > 0.0;
    if is_explosive && contact.speed > DETONATION_SPEED {
        damage::deal(step, device, kind.hit_points, DamageType::Plain);
    }
    step.cue(Cue::new("thud", contact.point).source(device));
}

/// Takes a despawned device's body away.
pub fn remove_body(step: &Step, _: Entity, device: &Device) {
    if let Mount::Loose(body) = device.mount {
        step.resource_mut::<Bodies>().remove(body);
    } else {
        connectivity::request_update_soon(step);
    }
}
