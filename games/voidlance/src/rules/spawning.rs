//! Making things from blueprints, and what every thing has.

use super::{FIELD, bosses};
use crate::data::Data;
use crate::data::parts::{Health, Parts, Sprite, Velocity, vector};
use serde::{Deserialize, Serialize};
use tickwright::data::Blueprint;
use tickwright::{Entity, Seat, Tick, Vec2, WorldMut};

/// Nothing is spawned into a world this full, whatever a mod's guns and parts lead to.
const MOST_ENTITIES: usize = 8000;
/// How deep parts may have parts.
const DEEPEST: u8 = 3;

/// Its middle, on the field.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place {
    pub at: Vec2,
}

/// Which way a sprite that turns is pointing, in radians.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Heading {
    pub angle: f32,
}

/// It is upside down.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Flipped {}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Born(pub Tick);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Attached {
    pub to: Entity,
    pub offset: Vec2,
}

/// Spawns a blueprint and its parts, for a seat to predict if one is given. A `velocity` replaces
/// the blueprint's.
pub fn spawn(
    world: &WorldMut,
    blueprint: Blueprint,
    at: Vec2,
    velocity: Option<Vec2>,
    owner: Option<Seat>,
) -> Option<Entity> {
    let is_ship_or_pod = owner.is_some() && velocity.is_none();
    if world.entity_count() >= MOST_ENTITIES && !is_ship_or_pod {
        return None;
    }
    let basics = (Place { at }, blueprint, Born(world.tick()));
    let entity = match owner {
        Some(seat) => world.spawn_for(seat, basics),
        None => world.spawn(basics),
    };
    fill(world, entity, blueprint, at, DEEPEST);
    let blueprints = &world.data::<Data>().blueprints;
    velocity.into_iter().for_each(|velocity| world.insert(entity, Velocity::of(velocity)));
    let sprite = blueprints.get::<Sprite>(blueprint);
    if sprite.is_some_and(|sprite| sprite.turns) {
        let velocity = velocity.or(blueprints.get(blueprint).map(Velocity::get));
        world.insert(entity, Heading { angle: velocity.unwrap_or(Vec2::X).to_angle() });
    }
    if sprite.is_some_and(|sprite| sprite.mounted) && at.y < FIELD.y / 2.0 {
        world.insert(entity, Flipped {});
    }
    Some(entity)
}

fn fill(world: &WorldMut, entity: Entity, blueprint: Blueprint, at: Vec2, depth: u8) {
    let blueprints = &world.data::<Data>().blueprints;
    blueprints.apply(world, entity, blueprint);
    if let Some(points) = bosses::full_health(world, blueprint) {
        world.insert(entity, Health { points });
    }
    for part in blueprints
        .get::<Parts>(blueprint)
        .filter(|_| depth > 0)
        .into_iter()
        .flat_map(|parts| &*parts.0)
    {
        let Some(blueprint) = part.blueprint.filter(|_| world.entity_count() < MOST_ENTITIES)
        else {
            continue;
        };
        let offset = vector(part.offset);
        let born = Born(world.tick());
        let child = world.spawn((
            Place { at: at + offset },
            blueprint,
            born,
            Attached { to: entity, offset },
        ));
        fill(world, child, blueprint, at + offset, depth - 1);
        if part.flipped {
            world.insert(child, Flipped {});
        }
    }
}
