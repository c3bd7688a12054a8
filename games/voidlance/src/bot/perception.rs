//! What a bot sees.

use crate::data::blueprints;
use crate::data::components::{Collider, Health, Pickup, WeakPoint};
use crate::data::layers::{ENEMY, ENEMY_SHOT, Layers, TERRAIN};
use crate::rules::Place;
use std::collections::BTreeMap;
use tickwright::data::Blueprint;
use tickwright::{Entity, Tick, Vec2, World};

const HOSTILE: Layers = ENEMY.and(ENEMY_SHOT).and(TERRAIN);
const PICKUP_VALUE: f32 = 6.0;
const WEAK_POINT_VALUE: f32 = 3.0;
const ENEMY_VALUE: f32 = 1.0;

/// Something to avoid, to shoot or to pick up.
pub struct Sighting {
    pub at: Vec2,
    /// Pixels a tick.
    pub velocity: Vec2,
    pub half_size: Vec2,
    pub is_hostile: bool,
    /// How much it is worth going for; 0 for not at all.
    pub value: f32,
    /// Whether everyone should shoot at it, wherever it is.
    pub is_weak_point: bool,
}

/// Remembers where everything was, to work out velocities at the next look.
#[derive(Default)]
pub struct Tracker {
    looked_at: Tick,
    places: BTreeMap<Entity, Vec2>,
}

impl Tracker {
    /// In either direction, since a match can be rewound.
    pub fn ticks_from_last_look(&self, world: &World) -> u64 {
        world.tick().0.abs_diff(self.looked_at.0)
    }

    pub fn look(&mut self, world: &World) -> Vec<Sighting> {
        let elapsed = world.tick().since(self.looked_at).max(1) as f32;
        let last_places = std::mem::take(&mut self.places);
        self.looked_at = world.tick();

        let blueprints = blueprints(world);
        let mut sightings = Vec::new();
        for (entity, place, &blueprint) in &mut world.query::<(Entity, &Place, &Blueprint)>() {
            let Some(collider) = blueprints.get::<Collider>(blueprint) else { continue };
            self.places.insert(entity, place.at);

            let is_hostile = collider.layer.meets(HOSTILE);
            let is_weak_point = blueprints.get::<WeakPoint>(blueprint).is_some();
            let value = if blueprints.get::<Pickup>(blueprint).is_some() {
                PICKUP_VALUE
            } else if is_weak_point {
                WEAK_POINT_VALUE
            } else if is_hostile && blueprints.get::<Health>(blueprint).is_some() {
                ENEMY_VALUE
            } else {
                0.0
            };
            let velocity = match last_places.get(&entity) {
                Some(&last) => (place.at - last) / elapsed,
                None => Vec2::ZERO,
            };
            if is_hostile || value > 0.0 {
                sightings.push(Sighting {
                    at: place.at,
                    velocity,
                    half_size: collider.size() / 2.0,
                    is_hostile,
                    value,
                    is_weak_point,
                });
            }
        }
        sightings
    }
}
