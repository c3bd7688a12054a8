//! What the rules tell scripts of.

use super::devices::{name_of, platform};
use super::values::{Node, Point, id_or_none, team_of};
use crate::data::{Data, ProjectileId};
use crate::rules::{Beam, Condition, Device, Step};
use tickwright::physics::Truss;
use tickwright::scripts::{Id, Scripts};
use tickwright::{Entity, Seat, Vec2};

/// It waits for the end of the stage, when nothing is borrowed and the despawned are still there.
#[derive(Clone, Copy)]
pub enum Happening {
    /// Of a beam or a device, as are the next five.
    Created(Entity),
    Upgraded(Entity),
    Completed(Entity),
    Destroyed(Entity),
    Scrapped(Entity, Seat),
    Damaged(Entity, f32),
    /// A weapon, and its shot unless that is a ray.
    Fired(Entity, Option<Entity>),
    /// For a ray, `shot` is the weapon.
    Hit {
        shot: Entity,
        kind: ProjectileId,
        team: u16,
        target: Option<Entity>,
        at: Vec2,
        damage: f32,
    },
    ShotEnded {
        shot: Entity,
        kind: ProjectileId,
        team: u16,
    },
}

pub fn report(step: &Step, happening: Happening) {
    if Scripts::any(step) {
        step.send(happening);
    }
}

/// A beam's material and joints.
fn link<'a>(step: &'a Step, entity: Entity) -> Option<(&'a str, i64, i64)> {
    let beam = step.get::<Beam>(entity)?;
    let [a, b] = step.resource::<Truss>().ends(beam.link).map(Node::number);
    Some((&step.data::<Data>().material(beam.material).save_name, a, b))
}

pub fn tell(step: &Step, happening: &Happening) {
    let name = |entity| link(step, entity).map_or(name_of(step, entity), |(name, ..)| name);
    let shot_name = |kind| &step.data::<Data>().projectile(kind).save_name;
    let device = |entity, team: u16| {
        let (a, b, along) = step.get::<Device>(entity).map(|_| platform(step, entity))?;
        Some((team, Id(entity), name(entity), a, b, along))
    };
    let gone = |entity, team, callback| {
        Scripts::tell(step, callback, || device(entity, team));
        Scripts::tell(step, "OnLinkDestroyed", || {
            link(step, entity).map(|(name, a, b)| (team, name, a, b))
        });
    };
    match *happening {
        Happening::Created(entity) | Happening::Upgraded(entity) => {
            let team = team_of(step, entity);
            let upgraded = matches!(happening, Happening::Upgraded(_));
            let old = if upgraded { id_or_none(Some(entity)) } else { 0 };
            Scripts::tell(step, "OnDeviceCreated", || {
                device(entity, team)
                    .map(|(team, id, name, a, b, along)| (team, id, name, a, b, along, old))
            });
            Scripts::tell(step, "OnLinkCreated", || {
                let [from, to] =
                    step.resource::<Truss>().segment(step.get::<Beam>(entity)?.link).map(Point);
                link(step, entity).map(|(name, a, b)| (team, name, a, b, from, to))
            });
            Scripts::tell(step, "on_build", || Some((team, Id(entity), name(entity))));
        }
        Happening::Completed(entity) => {
            Scripts::tell(step, "OnDeviceCompleted", || device(entity, team_of(step, entity)))
        }
        Happening::Destroyed(entity) => gone(entity, team_of(step, entity), "OnDeviceDestroyed"),
        Happening::Scrapped(entity, seat) => {
            gone(entity, step.data::<Data>().team(seat), "OnDeviceDeleted")
        }
        Happening::Damaged(entity, amount) => Scripts::tell(step, "on_damage", || {
            Some((team_of(step, entity), Id(entity), name(entity), amount))
        }),
        Happening::Fired(weapon, shot) => Scripts::tell(step, "OnWeaponFired", || {
            Some((team_of(step, weapon), name(weapon), Id(weapon), id_or_none(shot), 0))
        }),
        Happening::Hit { shot, kind, team, target, at, damage } => {
            Scripts::tell(step, "OnDeviceHit", || {
                let entity = target?;
                let health = step.get::<Condition>(target?)?.health;
                device(entity, team_of(step, entity)).map(|(owner, id, name, ..)| {
                    (owner, id, name, health, Id(shot), team, Point(at))
                })
            });
            Scripts::tell(step, "OnLinkHit", || {
                link(step, target?)
                    .map(|(_, a, b)| (a, b, Id(shot), team, shot_name(kind), damage, Point(at)))
            });
            Scripts::tell(step, "on_projectile_hit", || {
                Some((team, Id(shot), shot_name(kind), Point(at), target.map(Id)))
            });
        }
        Happening::ShotEnded { shot, kind, team } => {
            Scripts::tell(step, "OnProjectileDestroyed", || Some((Id(shot), team, shot_name(kind))))
        }
    }
}
