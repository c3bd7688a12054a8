//! Losing health, and being destroyed.

use super::{Beam, Condition, Device, Happening, Step, beams, report};
use crate::data::{Data, ProjectileId};
use tickwright::physics::{Bodies, Truss};
use tickwright::{Cue, Entity, Scratch, Vec2, math};

/// A blast of this much damage knocks out a shield, for this many ticks.
const KNOCKOUT: (f32, u64) = (25.0, 360);

/// An explosion. Its effect falls off evenly from its centre to its edge.
#[derive(Default)]
pub struct Blast {
    pub at: Vec2,
    /// The damage at its centre, and its radius.
    pub to_beams: (f32, f32),
    pub to_devices: (f32, f32),
    /// The momentum that it gives a beam at its centre.
    pub impulse: f32,
    /// How far from its centre it starts fires.
    pub igniting: f32,
    pub shot: Option<ProjectileId>,
}

/// Does damage to a beam or a device, and returns what is left over if that destroys it.
/// `multiplier` is given the target's SaveName.
pub fn deal(step: &Step, target: Entity, damage: f32, multiplier: impl Fn(&str) -> f32) -> f32 {
    let data = step.data::<Data>();
    let of_beam = step
        .get::<Beam>(target)
        .map(|beam| data.material(beam.material))
        .map(|it| (&it.save_name, it.hit_points));
    let stats = of_beam.or_else(|| {
        step.get::<Device>(target)
            .map(|device| data.device(device.kind))
            .map(|it| (&it.save_name, it.hit_points))
    });
    let (Some((name, hit_points)), Some(mut condition)) =
        (stats, step.get_mut::<Condition>(target))
    else {
        return 0.0;
    };
    let share = damage * multiplier(name) / hit_points;
    let had = math::max(0.0, condition.health);
    condition.health = math::max(0.0, had - share);
    if condition.health < had {
        report(step, Happening::Damaged(target, (had - condition.health) * hit_points));
    }
    if share > had { damage * (1.0 - had / share) } else { 0.0 }
}

pub fn blast(step: &Step, blast: &Blast) {
    let data = step.data::<Data>();
    let multiplier =
        |name: &str| blast.shot.map_or(1.0, |shot| data.projectile(shot).multipliers(name)[1]);
    let (damage, radius) = blast.to_beams;
    if radius > 0.0 {
        step.resource_mut::<Bodies>().explode(blast.at, radius, blast.impulse);
        let caught: Scratch<_> = step.resource::<Truss>().links_near(blast.at, radius).collect();
        for &(link, along) in &caught {
            let mut truss = step.resource_mut::<Truss>();
            let [a, b] = truss.segment(link);
            let offset = a.lerp(b, along) - blast.at;
            let force = math::max(0.0, 1.0 - offset.length() / radius);
            truss.push_link(link, along, offset.normalize_or_zero() * (blast.impulse * force));
            let Some(entity) = truss.link_owner(link) else { continue };
            deal(step, entity, damage * force, multiplier);
            let shield = step
                .get_mut::<Beam>(entity)
                .filter(|beam| data.material(beam.material).energy_run_cost > 0.0);
            if shield.is_some_and(|mut shield| {
                damage * force >= KNOCKOUT.0
                    && shield.hold_open(step.tick(), step.tick() + KNOCKOUT.1)
            }) {
                step.cue(Cue::new("shield_down", a.midpoint(b)).source(entity));
            }
        }
    }
    if blast.igniting > 0.0 {
        let truss = step.resource::<Truss>();
        truss
            .links_near(blast.at, blast.igniting)
            .filter_map(|(link, _)| truss.link_owner(link))
            .for_each(|beam| super::fire::ignite(step, beam));
    }
    let (damage, radius) = blast.to_devices;
    let caught = (radius > 0.0).then(|| super::places::devices_around(step, [blast.at; 2], radius));
    for &(entity, device) in caught.iter().flatten() {
        let Some(([a, b], girth)) =
            device.pose(step).map(|pose| pose.body(data.device(device.kind)))
        else {
            continue;
        };
        let force =
            1.0 - math::max(0.0, math::distance_to_segment(a, b, blast.at) - girth) / radius;
        if force > 0.0 {
            deal(step, entity, damage * force, multiplier);
        }
    }
}

/// Removes whatever has no health left.
pub fn destroy(step: &Step) {
    for (entity, condition) in
        step.query::<(Entity, &Condition)>().iter().filter(|(_, condition)| condition.health <= 0.0)
    {
        report(step, Happening::Destroyed(entity));
        if let Some(beam) = step.get::<Beam>(entity) {
            beams::shatter(step, entity, &beam, condition.owner.is_some());
        } else if let Some(device) = step.get::<Device>(entity) {
            explode(step, entity, &device);
        }
    }
}

fn explode(step: &Step, entity: Entity, device: &Device) {
    let kind = step.data::<Data>().device(device.kind);
    if let Some(at) = device.centre(step) {
        step.cue(Cue::new(&kind.destroy_effect, at).source(entity));
        let to_beams = (kind.structure_splash_damage, kind.structure_splash_damage_max_radius);
        let to_devices = (kind.device_splash_damage, kind.device_splash_damage_max_radius);
        step.send(Blast {
            at,
            to_beams,
            to_devices,
            impulse: 25.0 * to_beams.0,
            igniting: kind.incendiary_radius,
            shot: None,
        });
    }
    step.despawn(entity);
}
