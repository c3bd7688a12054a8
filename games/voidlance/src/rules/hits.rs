//! What touches what, and what comes of it.

use super::guns::{FiredBy, fire_at_ships};
use super::spawning::Attached;
use super::{Crew, FIELD, Place, Pod, Ship, Station, Stats, Step, crew, hull, pods, spawn};
use crate::data::Data;
use crate::data::parts::*;
use std::sync::LazyLock;
use tickwright::data::Blueprint;
use tickwright::{Cue, Entity, Grid, Scratch, Seat, Vec2};

const CELL: f32 = 64.0;
/// A pod does a point of damage once in this many ticks to what it touches.
const GRIND: u64 = 4;
const MOST_BOOSTS: u8 = 3;
const PICKUP_SCORE: u32 = 200;

/// Each part behind its whole, in order, so that a crowd's deaths do not each search all parts.
struct PartsByWhole(Scratch<(Entity, Entity)>);

impl PartsByWhole {
    fn list(step: &Step) -> Self {
        let mut attached = step.query::<(Entity, &Attached)>();
        let mut parts: Scratch<_> = attached.iter().map(|(part, it)| (it.to, part)).collect();
        parts.sort_unstable();
        Self(parts)
    }

    /// Those that are still in play.
    fn of(&self, step: &Step, whole: Entity) -> impl Iterator<Item = Entity> {
        let first = self.0.partition_point(|(other, _)| *other < whole);
        let parts = self.0[first..].iter().take_while(move |(other, _)| *other == whole);
        parts.map(|(_, part)| *part).filter(|&part| step.get::<Collider>(part).is_some())
    }
}

pub fn resolve_all(step: &Step) {
    let touches = find(step);
    let parts = PartsByWhole::list(step);
    for &touch in touches.iter() {
        resolve(step, &parts, touch);
    }
}

/// The pairs of colliders that overlap, where the mask of one has the other's layer.
fn find(step: &Step) -> Scratch<[Entity; 2]> {
    let mut grid = step.resource_mut::<Grid>();
    let mut pairs = Scratch::default();
    for (entity, collider, place) in &mut step.query::<(Entity, &Collider, &Place)>() {
        // What has not come into sight is out of reach.
        if place.at.x - collider.size().x / 2.0 < FIELD.x {
            grid.insert(entity, place.at, collider.size(), collider.layer, collider.mask);
        }
    }
    grid.pairs(CELL, &mut pairs);
    pairs
}

fn resolve(step: &Step, parts: &PartsByWhole, [first, second]: [Entity; 2]) {
    for (one, other) in [(first, second), (second, first)] {
        // What an earlier touch ended has lost its collider.
        let layers = step
            .get::<Collider>(one)
            .zip(step.get::<Collider>(other))
            .map(|(a, b)| [a.layer, b.layer]);
        let Some([ours, theirs]) = layers else { return };
        let ship = step.get::<Ship>(one).map(|ship| *ship);
        let is_pod = step.get::<Pod>(one).is_some();
        match ship {
            Some(ship) if step.get::<Pickup>(other).is_some() => collect(step, one, ship, other),
            Some(ship) if ship.safe <= 0.0 => {
                crew::lose_ship(step, one, ship.seat);
                if theirs.meets(const { Layers::named("enemy_shot") }) {
                    end(step, other);
                }
            }
            Some(_) => {}
            None if is_pod && theirs.meets(const { Layers::named("enemy_shot") }) => {
                end(step, other)
            }
            None if is_pod && step.tick().0.is_multiple_of(GRIND) => {
                _ = hurt(step, parts, other, 1, one)
            }
            None if step.get::<Harm>(one).is_some() => strike(step, parts, one, other),
            None if ours.meets(const { Layers::named("enemy_shot") })
                && theirs.meets(const { Layers::named("terrain") }) =>
            {
                end(step, one)
            }
            None => {}
        }
    }
}

/// Takes a thing out of play at once.
pub fn end(step: &Step, entity: Entity) {
    step.remove::<Collider>(entity);
    step.despawn(entity);
}

fn place(step: &Step, entity: Entity) -> Vec2 {
    step.get::<Place>(entity).map_or(Vec2::ZERO, |place| place.at)
}

fn strike(step: &Step, parts: &PartsByWhole, shot: Entity, target: Entity) {
    let points = step.get::<Harm>(shot).map_or(0, |harm| harm.points);
    match hurt(step, parts, target, points, shot) {
        Some(left @ 1..) => step.insert(shot, Harm { points: left }),
        Some(0) => end(step, shot),
        None => {
            step.cue(Cue::new("deflect", place(step, shot)));
            end(step, shot);
        }
    }
}

/// Returns the damage left over, or `None` if `target` cannot be hurt.
fn hurt(step: &Step, parts: &PartsByWhole, target: Entity, points: u32, by: Entity) -> Option<u32> {
    let had = step.get::<Health>(target)?.points;
    step.insert(target, Health { points: had.saturating_sub(points) });
    if points < had {
        step.cue(Cue::new("hit", place(step, by)).source(target));
    } else {
        destroy(step, parts, target, step.get::<FiredBy>(by).map(|by| by.0));
    }
    Some(points.saturating_sub(had))
}

fn destroy(step: &Step, parts: &PartsByWhole, entity: Entity, by: Option<Seat>) {
    static USUAL: LazyLock<Death> = LazyLock::new(Death::default);
    let at = place(step, entity);
    let death = step.get::<Death>(entity).as_deref().unwrap_or(&USUAL).clone();
    step.cue(Cue::new(&*death.cue, at));
    // Its parts go with it, and are seen to.
    for part in parts.of(step, entity) {
        if let Some(death) = step.get::<Death>(part) {
            step.cue(Cue::new(&*death.cue, place(step, part)).source(part));
        }
    }
    death.salvo.iter().for_each(|gun| fire_at_ships(step, gun, at, 0, false));
    step.resource_mut::<Stats>().kills += 1;
    by.into_iter().for_each(|seat| crew::award(step, seat, death.score));
    let cargo = step.get::<Cargo>(entity).map(|cargo| cargo.clone());
    if let Some(Cargo { first, then }) = cargo {
        let has_pod = step.query::<&Pod>().iter().any(|pod| Some(pod.seat) == by);
        let mut crew = step.resource_mut::<Crew>();
        let drops = by
            .and_then(|seat| crew.0.get_mut(seat.index()))
            .filter(|_| has_pod)
            .map(|pilot| &mut pilot.drops);
        let next = drops.and_then(|drops| {
            let turn = std::mem::replace(drops, drops.wrapping_add(1));
            then.get(usize::from(turn).checked_rem(then.len())?).copied()
        });
        next.or(first).and_then(|blueprint| spawn(step, blueprint, at, None, None));
    }
    end(step, entity);
    let whole =
        step.get::<WeakPoint>(entity).and(step.get::<Attached>(entity)).map(|attached| attached.to);
    if let Some(whole) = whole
        && step.get::<Collider>(whole).is_some()
        && parts.of(step, whole).all(|part| step.get::<WeakPoint>(part).is_none())
    {
        destroy(step, parts, whole, by);
    }
}

fn collect(step: &Step, entity: Entity, mut ship: Ship, item: Entity) {
    let at = place(step, item);
    let blueprint = step.get::<Blueprint>(item).map(|it| *it);
    let Some(pickup) = blueprint.and_then(|it| step.data::<Data>().blueprints.get::<Pickup>(it))
    else {
        return;
    };
    ship.weapon = blueprint.filter(|_| pickup.weapon.is_some()).or(ship.weapon);
    ship.missiles |= pickup.missiles;
    ship.boosts = ship.boosts.saturating_add(pickup.speed.into()).min(MOST_BOOSTS);
    step.insert(entity, ship);
    let wants_pod = !pickup.missiles
        && !pickup.speed
        && step.query::<&Pod>().iter().all(|pod| pod.seat != ship.seat);
    let pod = hull(step, ship.seat).pod.filter(|_| wants_pod);
    let nose = place(step, entity) + Vec2::X * pods::REACH;
    if let Some(pod) = pod.and_then(|pod| spawn(step, pod, nose, None, Some(ship.seat))) {
        step.insert(pod, Pod { seat: ship.seat, station: Station::Nose });
        step.cue(Cue::new("pod_dock", nose).source(pod));
        step.insert(pod, FiredBy(ship.seat));
    }
    crew::award(step, ship.seat, PICKUP_SCORE);
    step.cue(Cue::new("pickup", at));
    end(step, item);
}
