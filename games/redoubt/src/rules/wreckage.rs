//! Devices that have come loose, each a rigid body.

use super::{Beam, Condition, Device, Mount, Ray, Step, Weapon, beams, damage, field, survey};
use crate::data::{Data, DeviceKind};
use tickwright::physics::{Bodies, Body, Collider, Form, Thing, Truss};
use tickwright::{Cue, Entity, Vec2, math};

/// A device that leans further than this cosine from upright has fallen over.
const TOPPLED: f32 = 0.15;
/// What explodes when it is destroyed does so too when it lands this fast, as after two storeys.
const DETONATING_SPEED: f32 = 560.0;
/// With this many loose, the next is destroyed instead: a heap costs the square of its size.
const LOOSE_LIMIT: usize = 200;

/// A device comes loose when it loses its floor or topples, and is destroyed when it is driven
/// into the ground or falls out of the world. A reactor survives none of that.
pub fn loosen(step: &Step) {
    let data = step.data::<Data>();
    let field = field(step);
    let is_loose = |device: &&Device| matches!(device.mount, Mount::Loose(_));
    let mut loose = step.query::<&Device>().iter().filter(is_loose).count();
    for (entity, device) in &mut step.query::<(Entity, &mut Device)>() {
        let (kind, Some(pose)) = (data.device(device.kind), device.pose(step)) else { continue };
        let (fallen, buried) = match device.mount {
            Mount::Beam { beam, .. } => (
                step.get::<Condition>(beam).is_none_or(|floor| floor.health <= 0.0)
                    || -pose.up.y < TOPPLED,
                field.terrain.cast(pose.foot, pose.above(kind.selection_height / 2.0)).is_some(),
            ),
            // Only the sandbox moves the ground.
            Mount::Ground(_) => {
                (data.rules.sandbox && field.terrain.nearest(pose.foot, 4.0).is_none(), false)
            }
            Mount::Loose(_) => (false, false),
        };
        let Some(mut condition) = step.get_mut::<Condition>(entity) else { continue };
        let breaks = fallen && (kind.vital || loose >= LOOSE_LIMIT);
        if buried || breaks || pose.foot.y > field.map.view.max.y + 1000.0 {
            condition.health = 0.0;
        } else if fallen && condition.health > 0.0 {
            loose += 1;
            // A little spin, or it would drop as square as it stood.
            let velocity = floor_velocity(step, device.mount);
            let spin = step.rng().range(-2.5..2.5);
            let body = Body::new(pose.foot, [collider(kind)]).facing(pose.up.perp());
            match step.resource_mut::<Bodies>().add(body.moving(velocity, spin).owned_by(entity)) {
                Ok(body) => (device.mount, condition.owner) = (Mount::Loose(body), None),
                Err(_) => condition.health = 0.0,
            }
            step.remove::<Weapon>(entity);
            step.remove::<Ray>(entity);
            survey::request(step);
        }
    }
}

fn floor_velocity(step: &Step, mount: Mount) -> Vec2 {
    let Mount::Beam { beam, along, .. } = mount else { return Vec2::ZERO };
    let truss = step.resource::<Truss>();
    let ends =
        step.get::<Beam>(beam).map(|beam| truss.ends(beam.link).map(|end| truss.velocity(end)));
    ends.map_or(Vec2::ZERO, |[first, second]| first.lerp(second, along))
}

fn collider(kind: &DeviceKind) -> Collider {
    let size = Vec2::new(kind.selection_width, kind.selection_height);
    let middle = Vec2::NEG_Y * size.y / 2.0;
    let mass = math::max(1.0, kind.mass);
    match kind.rolls {
        true => {
            Collider::new(Form::Circle(middle, size.element_sum() / 4.0), mass).surface(0.8, 0.4)
        }
        // No device fills its outline.
        false => Collider::new(Form::Box(middle, 0.85 * size), mass).surface(0.7, 0.2),
    }
}

/// Moves what is loose, which hurts whatever it lands on.
pub fn tumble(step: &Step) {
    let data = step.data::<Data>();
    let mut bodies = step.resource_mut::<Bodies>();
    let mut truss = step.resource_mut::<Truss>();
    bodies.step_with(&mut truss, &field(step).terrain, &beams::environment(data));
    for contact in bodies.contacts().iter().filter(|it| it.speed > beams::HARMLESS_SPEED) {
        let (link, other) = match contact.other {
            Thing::Link(link) => (truss.link_owner(link), None),
            Thing::Body(body) => (None, bodies.get(body)),
            _ => (None, None),
        };
        for entity in
            bodies.get(contact.body).into_iter().chain(other).filter_map(|body| body.owner)
        {
            let Some(kind) = step.get::<Device>(entity).map(|it| data.device(it.kind)) else {
                continue;
            };
            let harm = beams::crushing(kind.mass, contact.speed) / 2.0;
            link.into_iter().for_each(|beam| _ = damage::deal(step, beam, harm, |_| 1.0));
            if kind.structure_splash_damage > 0.0 && contact.speed > DETONATING_SPEED {
                damage::deal(step, entity, kind.hit_points, |_| 1.0);
            }
            step.cue(Cue::new("thud", contact.point).source(entity));
        }
    }
}

/// Takes a despawned device's body away.
pub fn clear(step: &Step, _: Entity, device: &Device) {
    if let Mount::Loose(body) = device.mount {
        step.resource_mut::<Bodies>().remove(body);
    }
    survey::request(step);
}
