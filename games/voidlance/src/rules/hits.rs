//! What touches what, and the damage that comes of it.

use super::guns::{FiredBy, Mount, enemy_salvo};
use super::spawning::{Attached, place_of};
use super::{FIELD, Place, Pod, Ship, Stats, Step, crew, pickups};
use crate::data::components::{Collider, Death, Harm, Health, Pickup, WeakPoint};
use crate::data::layers::{ENEMY_SHOT, Layers, TERRAIN};
use std::sync::LazyLock;
use tickwright::{Cue, Entity, Grid, Scratch, Seat};

const GRID_CELL: f32 = 64.0;
/// A pod does a point of damage once in this many ticks to what it touches.
const GRIND_TICKS: u64 = 4;

/// For an entity that has none. It is made once, since that allocates.
static DEFAULT_DEATH: LazyLock<Death> = LazyLock::new(Death::default);

/// Every part, sorted by its whole, so that a crowd's deaths do not each search all parts.
struct PartIndex {
    entries: Scratch<PartEntry>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PartEntry {
    whole: Entity,
    part: Entity,
}

impl PartIndex {
    fn new(step: &Step) -> Self {
        let mut entries = Scratch::default();
        for (part, attached) in &mut step.query::<(Entity, &Attached)>() {
            entries.push(PartEntry { whole: attached.to, part });
        }
        entries.sort_unstable();
        Self { entries }
    }

    /// The parts of `whole` that are still in play.
    fn parts_of(&self, step: &Step, whole: Entity) -> impl Iterator<Item = Entity> {
        let first = self.entries.partition_point(|entry| entry.whole < whole);
        self.entries[first..]
            .iter()
            .take_while(move |entry| entry.whole == whole)
            .map(|entry| entry.part)
            .filter(|&part| is_in_play(step, part))
    }
}

pub fn resolve_all(step: &Step) {
    let touches = find_touches(step);
    let index = PartIndex::new(step);
    for &[first, second] in touches.iter() {
        resolve(step, &index, first, second);
        resolve(step, &index, second, first);
    }
}

/// The pairs of colliders that overlap, where the mask of one has the other's layer.
fn find_touches(step: &Step) -> Scratch<[Entity; 2]> {
    let mut grid = step.resource_mut::<Grid>();
    for (entity, collider, place) in &mut step.query::<(Entity, &Collider, &Place)>() {
        // What has not come into sight is out of reach.
        let left_edge = place.at.x - collider.size().x / 2.0;
        if left_edge < FIELD.x {
            grid.insert(entity, place.at, collider.size(), collider.layer, collider.mask);
        }
    }
    let mut pairs = Scratch::default();
    grid.pairs(GRID_CELL, &mut pairs);
    pairs
}

/// Carries out `entity`'s side of its touch with `other`.
fn resolve(step: &Step, index: &PartIndex, entity: Entity, other: Entity) {
    // What an earlier touch took out of play has lost its collider.
    let Some(own_layer) = layer_of(step, entity) else { return };
    let Some(other_layer) = layer_of(step, other) else { return };
    let ship = step.get::<Ship>(entity).map(|ship| *ship);
    let is_pod = step.get::<Pod>(entity).is_some();

    if let Some(ship) = ship {
        if step.get::<Pickup>(other).is_some() {
            pickups::collect(step, entity, ship, other);
        } else if ship.safe <= 0.0 {
            crew::lose_ship(step, entity, ship.seat);
            if other_layer.meets(ENEMY_SHOT) {
                remove_from_play(step, other);
            }
        }
    } else if is_pod && other_layer.meets(ENEMY_SHOT) {
        remove_from_play(step, other);
    } else if is_pod && step.tick().0.is_multiple_of(GRIND_TICKS) {
        hurt(step, index, other, 1, entity);
    } else if let Some(points) = harm_of(step, entity) {
        strike(step, index, other, points, entity);
    } else if own_layer.meets(ENEMY_SHOT) && other_layer.meets(TERRAIN) {
        remove_from_play(step, entity);
    }
}

fn layer_of(step: &Step, entity: Entity) -> Option<Layers> {
    Some(step.get::<Collider>(entity)?.layer)
}

fn harm_of(step: &Step, entity: Entity) -> Option<u32> {
    Some(step.get::<Harm>(entity)?.points)
}

fn is_in_play(step: &Step, entity: Entity) -> bool {
    step.get::<Collider>(entity).is_some()
}

/// A despawn waits for the end of the stage, so this also takes away the collider at once.
pub fn remove_from_play(step: &Step, entity: Entity) {
    step.remove::<Collider>(entity);
    step.despawn(entity);
}

/// A cue where `entity` is.
fn cue_at(step: &Step, name: &str, entity: Entity) -> Cue {
    Cue::new(name, place_of(step, entity).unwrap_or_default())
}

/// A player's shot hits `target`, and flies on if it has damage left.
fn strike(step: &Step, index: &PartIndex, target: Entity, points: u32, shot: Entity) {
    match hurt(step, index, target, points, shot) {
        Some(0) => remove_from_play(step, shot),
        Some(points_left) => step.insert(shot, Harm { points: points_left }),
        None => {
            step.cue(cue_at(step, "deflect", shot));
            remove_from_play(step, shot);
        }
    }
}

/// Returns the damage left over, or `None` if `target` cannot be hurt.
fn hurt(step: &Step, index: &PartIndex, target: Entity, points: u32, by: Entity) -> Option<u32> {
    let health = step.get::<Health>(target)?.points;
    step.insert(target, Health { points: health.saturating_sub(points) });
    if points < health {
        step.cue(cue_at(step, "hit", by).source(target));
    } else {
        let killer = step.get::<FiredBy>(by).map(|fired_by| fired_by.0);
        destroy(step, index, target, killer);
    }
    Some(points.saturating_sub(health))
}

fn destroy(step: &Step, index: &PartIndex, entity: Entity, killer: Option<Seat>) {
    let at = place_of(step, entity).unwrap_or_default();
    let death = match step.get::<Death>(entity) {
        Some(death) => death.clone(),
        None => DEFAULT_DEATH.clone(),
    };

    step.cue(Cue::new(&*death.cue, at));
    // Its parts are removed with it, so they explode too.
    for part in index.parts_of(step, entity) {
        if let Some(death) = step.get::<Death>(part) {
            step.cue(cue_at(step, &death.cue, part).source(part));
        }
    }

    if let Some(gun) = &death.salvo {
        enemy_salvo(step, gun, &Mount { at, age: 0, is_flipped: false });
    }
    step.resource_mut::<Stats>().kills += 1;
    if let Some(seat) = killer {
        crew::award(step, seat, death.score);
    }
    pickups::drop_cargo(step, entity, at, killer);
    remove_from_play(step, entity);

    if let Some(whole) = whole_that_dies_with(step, index, entity) {
        destroy(step, index, whole, killer);
    }
}

/// What `destroyed` was fixed to, if it was the last weak point of that.
fn whole_that_dies_with(step: &Step, index: &PartIndex, destroyed: Entity) -> Option<Entity> {
    let is_weak_point = |part| step.get::<WeakPoint>(part).is_some();
    if !is_weak_point(destroyed) {
        return None;
    }
    let whole = step.get::<Attached>(destroyed)?.to;
    let has_another = index.parts_of(step, whole).any(is_weak_point);
    if is_in_play(step, whole) && !has_another { Some(whole) } else { None }
}
