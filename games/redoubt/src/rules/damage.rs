//! Losing health, and being destroyed.

use super::{Beam, Condition, Device, ScriptEvent, Step};
use super::{beams, connectivity, device_index, devices, fire, notify_scripts};
use crate::data::{Data, ProjectileId, ProjectileKind};
use tickwright::physics::{Bodies, Truss};
use tickwright::{Cue, Entity, Scratch, Vec2, World, math};

/// A blast that does this much damage to a shield knocks it out, for this many ticks.
const SHIELD_KNOCKOUT_DAMAGE: f32 = 25.0;
const SHIELD_KNOCKOUT_TICKS: u64 = 360;
/// The impulse of an exploding device, for each point of its damage to beams.
const IMPULSE_PER_DAMAGE: f32 = 25.0;

/// Which multiplier applies to some damage.
#[derive(Clone, Copy)]
pub enum DamageType<'a> {
    /// None does, as for fire and for falls.
    Plain,
    Direct(&'a ProjectileKind),
    Splash(&'a ProjectileKind),
}

impl DamageType<'_> {
    fn multiplier(self, target_name: &str) -> f32 {
        match self {
            Self::Plain => 1.0,
            Self::Direct(kind) => kind.direct_multiplier(target_name),
            Self::Splash(kind) => kind.splash_multiplier(target_name),
        }
    }
}

/// Damage over an area. It falls off evenly from the centre to nothing at the edge.
#[derive(Clone, Copy, Default)]
pub struct Splash {
    /// At the centre.
    pub damage: f32,
    pub radius: f32,
}

/// An explosion.
#[derive(Default)]
pub struct Blast {
    pub at: Vec2,
    pub to_beams: Splash,
    pub to_devices: Splash,
    /// The momentum that it gives a beam at its centre.
    pub impulse: f32,
    /// How far from its centre it starts fires.
    pub ignition_radius: f32,
    /// The shot that burst, whose multipliers apply.
    pub projectile: Option<ProjectileId>,
}

/// What damage needs to know of a material or a kind of device.
struct TargetStats<'a> {
    save_name: &'a str,
    hit_points: f32,
}

impl<'a> TargetStats<'a> {
    fn of(world: &'a World, target: Entity) -> Option<Self> {
        if let Some(beam) = world.get::<Beam>(target) {
            let material = world.data::<Data>().material(beam.material);
            return Some(Self { save_name: &material.save_name, hit_points: material.hit_points });
        }
        let kind = devices::kind_of(world, target)?;
        Some(Self { save_name: &kind.save_name, hit_points: kind.hit_points })
    }
}

/// Does damage to a beam or a device, and returns what is left over if that destroys it.
pub fn deal(step: &Step, target: Entity, damage: f32, damage_type: DamageType) -> f32 {
    let Some(stats) = TargetStats::of(step, target) else { return 0.0 };
    let Some(mut condition) = step.get_mut::<Condition>(target) else { return 0.0 };

    // Health is a fraction of the hit points.
    let loss = damage * damage_type.multiplier(stats.save_name) / stats.hit_points;
    let before = math::max(0.0, condition.health);
    condition.health = math::max(0.0, before - loss);
    if condition.health < before {
        let amount = (before - condition.health) * stats.hit_points;
        notify_scripts(step, ScriptEvent::Damaged { entity: target, amount });
    }

    if loss > before { damage * (1.0 - before / loss) } else { 0.0 }
}

/// Takes away all the health of a beam or a device, so that [`destroy`] removes it.
pub fn kill(step: &Step, target: Entity) {
    if let Some(mut condition) = step.get_mut::<Condition>(target) {
        condition.health = 0.0;
    }
}

pub fn apply_blast(step: &Step, blast: &Blast) {
    let damage_type = match blast.projectile {
        Some(kind) => DamageType::Splash(step.data::<Data>().projectile(kind)),
        None => DamageType::Plain,
    };
    if blast.to_beams.radius > 0.0 {
        step.resource_mut::<Bodies>().explode(blast.at, blast.to_beams.radius, blast.impulse);
        blast_beams(step, blast, damage_type);
    }
    if blast.ignition_radius > 0.0 {
        fire::ignite_around(step, blast.at, blast.ignition_radius);
    }
    if blast.to_devices.radius > 0.0 {
        blast_devices(step, blast, damage_type);
    }
}

fn blast_beams(step: &Step, blast: &Blast, damage_type: DamageType) {
    let Splash { damage, radius } = blast.to_beams;
    let mut truss = step.resource_mut::<Truss>();
    let caught: Scratch<_> = truss.links_near(blast.at, radius).collect();
    for &(link, along) in &caught {
        let [a, b] = truss.segment(link);
        let offset = a.lerp(b, along) - blast.at;
        let strength = math::max(0.0, 1.0 - offset.length() / radius);
        truss.push_link(link, along, offset.normalize_or_zero() * (blast.impulse * strength));

        let Some(entity) = truss.link_owner(link) else { continue };
        deal(step, entity, damage * strength, damage_type);
        if damage * strength >= SHIELD_KNOCKOUT_DAMAGE {
            knock_out_shield(step, entity, a.midpoint(b));
        }
    }
}

/// Takes a beam down for a while, if it is a shield.
fn knock_out_shield(step: &Step, entity: Entity, centre: Vec2) {
    let Some(mut beam) = step.get_mut::<Beam>(entity) else { return };
    if !step.data::<Data>().material(beam.material).is_shield() {
        return;
    }
    let was_up = beam.hold_open(step.tick(), step.tick() + SHIELD_KNOCKOUT_TICKS);
    if was_up {
        step.cue(Cue::new("shield_down", centre).source(entity));
    }
}

fn blast_devices(step: &Step, blast: &Blast, damage_type: DamageType) {
    let Splash { damage, radius } = blast.to_devices;
    for &(entity, device) in &device_index::devices_near(step, [blast.at; 2], radius) {
        let Some(capsule) = device.capsule(step) else { continue };
        let distance = math::max(0.0, capsule.distance_to_axis(blast.at) - capsule.radius);
        let strength = 1.0 - distance / radius;
        if strength > 0.0 {
            deal(step, entity, damage * strength, damage_type);
        }
    }
}

/// Removes whatever has no health left.
pub fn destroy(step: &Step) {
    for &entity in &step.find(|condition: &Condition| condition.health <= 0.0) {
        notify_scripts(step, ScriptEvent::Destroyed(entity));
        connectivity::request_update_for(step, entity);
        if let Some(beam) = step.get::<Beam>(entity) {
            beams::shatter(step, entity, &beam);
        } else if let Some(device) = step.get::<Device>(entity) {
            explode(step, entity, &device);
        }
    }
}

fn explode(step: &Step, entity: Entity, device: &Device) {
    let kind = step.data::<Data>().device(device.kind);
    if let Some(at) = device.centre(step) {
        step.cue(Cue::new(&kind.destroy_effect, at).source(entity));
        step.send(Blast {
            at,
            to_beams: Splash {
                damage: kind.structure_splash_damage,
                radius: kind.structure_splash_damage_max_radius,
            },
            to_devices: Splash {
                damage: kind.device_splash_damage,
                radius: kind.device_splash_damage_max_radius,
            },
            impulse: IMPULSE_PER_DAMAGE * kind.structure_splash_damage,
            ignition_radius: kind.incendiary_radius,
            projectile: None,
        });
    }
    step.despawn(entity);
}
