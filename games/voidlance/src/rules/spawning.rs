//! Making entities from blueprints, and the components that they get besides.

use super::{FIELD, bosses};
use crate::data::components::{Health, Parts, Sprite, Velocity};
use crate::data::{blueprints, vector};
use serde::{Deserialize, Serialize};
use tickwright::data::Blueprint;
use tickwright::{Entity, Seat, Tick, Vec2, World, WorldMut};

/// Only ships and pods are spawned into a world this full, whatever a mod's guns and parts lead to.
const MAX_ENTITIES: usize = 8000;
/// How deep parts may have parts.
const MAX_PART_DEPTH: u8 = 3;

/// An entity's middle, on the field.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place {
    pub at: Vec2,
}

/// Which way a sprite that turns is pointing, in radians.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Heading {
    pub angle: f32,
}

/// Marks an entity that is upside down.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Flipped {}

/// When an entity was spawned.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Born(Tick);

impl Born {
    /// In ticks.
    pub fn age(self, world: &World) -> u64 {
        world.tick().since(self.0)
    }
}

/// Fixes a part to its whole.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Attached {
    pub to: Entity,
    pub offset: Vec2,
}

pub fn place_of(world: &World, entity: Entity) -> Option<Vec2> {
    Some(world.get::<Place>(entity)?.at)
}

/// Spawns a blueprint and its parts, unless the world is full.
pub fn spawn(world: &WorldMut, blueprint: Blueprint, at: Vec2) -> Option<Entity> {
    if is_full(world) {
        return None;
    }
    let entity = create(world, blueprint, at, None);
    orient(world, entity, blueprint, at, own_velocity(world, blueprint));
    Some(entity)
}

/// The same, with a velocity in place of the blueprint's. An `owner` predicts it.
pub fn spawn_shot(
    world: &WorldMut,
    blueprint: Blueprint,
    at: Vec2,
    velocity: Vec2,
    owner: Option<Seat>,
) -> Option<Entity> {
    if is_full(world) {
        return None;
    }
    let entity = create(world, blueprint, at, owner);
    world.insert(entity, Velocity::new(velocity));
    orient(world, entity, blueprint, at, Some(velocity));
    Some(entity)
}

/// Spawns a ship or a pod for `seat` to predict, however full the world is.
pub fn spawn_for_seat(world: &WorldMut, seat: Seat, blueprint: Blueprint, at: Vec2) -> Entity {
    let entity = create(world, blueprint, at, Some(seat));
    orient(world, entity, blueprint, at, own_velocity(world, blueprint));
    entity
}

fn is_full(world: &World) -> bool {
    world.entity_count() >= MAX_ENTITIES
}

fn own_velocity(world: &World, blueprint: Blueprint) -> Option<Vec2> {
    blueprints(world).get(blueprint).map(Velocity::get)
}

fn create(world: &WorldMut, blueprint: Blueprint, at: Vec2, owner: Option<Seat>) -> Entity {
    let components = (Place { at }, blueprint, Born(world.tick()));
    let entity = match owner {
        Some(seat) => world.spawn_for(seat, components),
        None => world.spawn(components),
    };
    apply_blueprint(world, entity, blueprint, at, MAX_PART_DEPTH);
    entity
}

/// Gives an entity the heading or the flip that its sprite asks for.
fn orient(
    world: &WorldMut,
    entity: Entity,
    blueprint: Blueprint,
    at: Vec2,
    velocity: Option<Vec2>,
) {
    let Some(sprite) = blueprints(world).get::<Sprite>(blueprint) else { return };
    if sprite.turns {
        world.insert(entity, Heading { angle: velocity.unwrap_or(Vec2::X).to_angle() });
    }
    if sprite.mounted && at.y < FIELD.y / 2.0 {
        world.insert(entity, Flipped {});
    }
}

/// Gives an entity a blueprint's components, and its parts down to `depth` levels.
fn apply_blueprint(world: &WorldMut, entity: Entity, blueprint: Blueprint, at: Vec2, depth: u8) {
    blueprints(world).apply(world, entity, blueprint);
    if let Some(points) = bosses::full_health(world, blueprint) {
        world.insert(entity, Health { points });
    }
    if depth == 0 {
        return;
    }

    let Some(Parts(parts)) = blueprints(world).get(blueprint) else { return };
    for part in parts.iter() {
        if is_full(world) {
            return;
        }
        let Some(part_blueprint) = part.blueprint else { continue };
        let offset = vector(part.offset);
        let place = Place { at: at + offset };
        let attached = Attached { to: entity, offset };

        let child = world.spawn((place, part_blueprint, Born(world.tick()), attached));
        apply_blueprint(world, child, part_blueprint, place.at, depth - 1);
        if part.flipped {
            world.insert(child, Flipped {});
        }
    }
}
