//! What the rules tell scripts of, and the callbacks that each event calls.

use super::devices::{Platform, device_name, is_device};
use super::values::{NO_ID, Node, Point, entity_id, team_of};
use crate::data::{Data, ProjectileId};
use crate::rules::{Beam, Condition, Step};
use serde::Serialize;
use tickwright::physics::Truss;
use tickwright::scripts::{Id, Scripts};
use tickwright::{Entity, Seat, Vec2, World};

/// It waits for the end of the stage, when nothing is borrowed and the despawned are still there.
#[derive(Clone, Copy)]
pub enum ScriptEvent {
    /// A beam or a device has been begun, or a beam converted.
    Created(Entity),
    /// A device's upgrade has been begun.
    Upgraded(Entity),
    /// A device has been finished.
    Completed(Entity),
    /// A beam or a device has no health left.
    Destroyed(Entity),
    /// A player has scrapped a beam or a device.
    Scrapped { entity: Entity, by: Seat },
    /// A beam or a device has lost this many hit points.
    Damaged { entity: Entity, amount: f32 },
    /// A weapon has fired. A ray has no `shot`.
    Fired { weapon: Entity, shot: Option<Entity> },
    /// A shot or a ray has hit something.
    Hit(ProjectileHit),
    /// A shot has burst, expired or been shot down.
    ShotEnded { shot: Entity, kind: ProjectileId, team: u16 },
}

#[derive(Clone, Copy)]
pub struct ProjectileHit {
    /// For a ray, this is the weapon.
    pub shot: Entity,
    pub kind: ProjectileId,
    pub team: u16,
    /// `None` for the ground.
    pub target: Option<Entity>,
    pub at: Vec2,
    pub damage: f32,
}

/// A beam, as scripts know it.
struct Link<'a> {
    material: &'a str,
    node_a: i64,
    node_b: i64,
    segment: [Vec2; 2],
}

impl<'a> Link<'a> {
    fn of(world: &'a World, entity: Entity) -> Option<Self> {
        let beam = world.get::<Beam>(entity)?;
        let truss = world.resource::<Truss>();
        let material = &world.data::<Data>().material(beam.material).save_name;
        let [node_a, node_b] = truss.ends(beam.link).map(Node::id_of);
        Some(Self { material, node_a, node_b, segment: truss.segment(beam.link) })
    }
}

pub fn notify_scripts(step: &Step, event: ScriptEvent) {
    if Scripts::any(step) {
        step.send(event);
    }
}

/// Each `Scripts::tell` is given a function that makes the callback's arguments, or returns `None`
/// if the event is not for that callback.
pub fn run_callbacks(step: &Step, event: &ScriptEvent) {
    match *event {
        ScriptEvent::Created(entity) => on_created(step, entity, 0),
        ScriptEvent::Upgraded(entity) => on_created(step, entity, entity_id(entity)),
        ScriptEvent::Completed(entity) => Scripts::tell(step, "OnDeviceCompleted", || {
            device_arguments(step, entity, team_of(step, entity))
        }),
        ScriptEvent::Destroyed(entity) => {
            on_removed(step, entity, team_of(step, entity), "OnDeviceDestroyed");
        }
        ScriptEvent::Scrapped { entity, by } => {
            on_removed(step, entity, step.data::<Data>().team(by), "OnDeviceDeleted");
        }
        ScriptEvent::Damaged { entity, amount } => Scripts::tell(step, "on_damage", || {
            Some((team_of(step, entity), Id(entity), save_name(step, entity), amount))
        }),
        ScriptEvent::Fired { weapon, shot } => Scripts::tell(step, "OnWeaponFired", || {
            let shot_id = shot.map_or(NO_ID, entity_id);
            Some((team_of(step, weapon), save_name(step, weapon), Id(weapon), shot_id, 0))
        }),
        ScriptEvent::Hit(hit) => on_hit(step, hit),
        ScriptEvent::ShotEnded { shot, kind, team } => {
            let name = &step.data::<Data>().projectile(kind).save_name;
            Scripts::tell(step, "OnProjectileDestroyed", || Some((Id(shot), team, name)));
        }
    }
}

/// `upgraded_id` is that of the device that it replaces, or 0.
fn on_created(step: &Step, entity: Entity, upgraded_id: i64) {
    let team = team_of(step, entity);
    Scripts::tell(step, "OnDeviceCreated", || {
        if !is_device(step, entity) {
            return None;
        }
        let Platform { node_a, node_b, along } = Platform::of(step, entity);
        Some((team, Id(entity), device_name(step, entity), node_a, node_b, along, upgraded_id))
    });
    Scripts::tell(step, "OnLinkCreated", || {
        let Link { material, node_a, node_b, segment: [a, b] } = Link::of(step, entity)?;
        Some((team, material, node_a, node_b, Point(a), Point(b)))
    });
    Scripts::tell(step, "on_build", || Some((team, Id(entity), save_name(step, entity))));
}

fn on_removed(step: &Step, entity: Entity, team: u16, device_callback: &'static str) {
    Scripts::tell(step, device_callback, || device_arguments(step, entity, team));
    Scripts::tell(step, "OnLinkDestroyed", || {
        let Link { material, node_a, node_b, .. } = Link::of(step, entity)?;
        Some((team, material, node_a, node_b))
    });
}

fn on_hit(step: &Step, ProjectileHit { shot, kind, team, target, at, damage }: ProjectileHit) {
    let projectile = &step.data::<Data>().projectile(kind).save_name;
    Scripts::tell(step, "OnDeviceHit", || {
        let device = target.filter(|&target| is_device(step, target))?;
        let health = step.get::<Condition>(device)?.health;
        let name = device_name(step, device);
        Some((team_of(step, device), Id(device), name, health, Id(shot), team, Point(at)))
    });
    Scripts::tell(step, "OnLinkHit", || {
        let Link { node_a, node_b, .. } = Link::of(step, target?)?;
        Some((node_a, node_b, Id(shot), team, projectile, damage, Point(at)))
    });
    Scripts::tell(step, "on_projectile_hit", || {
        Some((team, Id(shot), projectile, Point(at), target.map(Id)))
    });
}

/// The arguments that most callbacks about a device take.
fn device_arguments(world: &World, entity: Entity, team: u16) -> Option<impl Serialize> {
    if !is_device(world, entity) {
        return None;
    }
    let Platform { node_a, node_b, along } = Platform::of(world, entity);
    Some((team, Id(entity), device_name(world, entity), node_a, node_b, along))
}

/// The name of a beam's material, or of a device's kind.
fn save_name(world: &World, entity: Entity) -> &str {
    match Link::of(world, entity) {
        Some(link) => link.material,
        None => device_name(world, entity),
    }
}
