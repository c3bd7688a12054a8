//! Queries, compared with a plain map that has had the same random changes.

use crate::*;
use std::collections::BTreeMap;

/// What one entity should have.
struct Components {
    place: Option<Place>,
    health: Option<Health>,
}

#[derive(Clone, Copy)]
enum Change {
    Spawn,
    Despawn,
    RemoveHealth,
    RemovePlace,
    InsertHealth,
}

/// These keep the rows of the two columns in the same order.
const SPAWNS_AND_DESPAWNS: &[Change] = &[Change::Spawn, Change::Spawn, Change::Despawn];
const ALL_CHANGES: &[Change] = &[
    Change::Spawn,
    Change::Spawn,
    Change::Despawn,
    Change::RemoveHealth,
    Change::RemovePlace,
    Change::InsertHealth,
];

#[derive(Default)]
struct Model {
    living: BTreeMap<Entity, Components>,
    /// The dead too, so that changes also go to them.
    ever_spawned: Vec<Entity>,
}

impl Model {
    /// Makes one of `changes`, to the world and to the model.
    fn change_at_random(
        &mut self,
        world: &WorldMut,
        changes: &[Change],
        rng: &mut Rng,
        round: u32,
    ) {
        let place = Place(Vec2::splat(round as f32));
        let health = Health { points: round };
        let target = self.ever_spawned.get(rng.below(self.ever_spawned.len() as u32) as usize);
        let change = changes[rng.below(changes.len() as u32) as usize];

        match (change, target.copied()) {
            (Change::Spawn, _) | (_, None) => {
                let entity = world.spawn((place, health));
                self.ever_spawned.push(entity);
                self.living.insert(entity, Components { place: Some(place), health: Some(health) });
            }
            (Change::Despawn, Some(entity)) => {
                world.despawn(entity);
                self.living.remove(&entity);
            }
            (Change::RemoveHealth, Some(entity)) => {
                world.remove::<Health>(entity);
                self.living.entry(entity).and_modify(|components| components.health = None);
            }
            (Change::RemovePlace, Some(entity)) => {
                world.remove::<Place>(entity);
                self.living.entry(entity).and_modify(|components| components.place = None);
            }
            (Change::InsertHealth, Some(entity)) => {
                world.insert(entity, health);
                self.living.entry(entity).and_modify(|components| components.health = Some(health));
            }
        }
    }

    fn placed(&self) -> Placed {
        let mut placed = Placed::new();
        for (&entity, components) in &self.living {
            if let Some(place) = components.place {
                placed.insert(entity, (place, components.health));
            }
        }
        placed
    }
}

/// Each entity that has a place, with that and any health.
type Placed = BTreeMap<Entity, (Place, Option<Health>)>;

fn placed_by_optional_query(world: &World) -> Placed {
    let mut query = world.query::<(Entity, &Place, Option<&Health>)>();
    query.iter().map(|(entity, place, health)| (entity, (*place, health.copied()))).collect()
}

fn placed_by_two_queries(world: &World) -> Placed {
    let mut placed = Placed::new();
    for (entity, health, place) in &mut world.query::<(Entity, &Health, &Place)>() {
        placed.insert(entity, (*place, Some(*health)));
    }
    for (entity, place, ()) in &mut world.query::<(Entity, &Place, Without<Health>)>() {
        let earlier = placed.insert(entity, (*place, None));
        assert_eq!(earlier, None);
    }
    placed
}

#[test]
fn queries_agree_with_a_plain_map_through_random_changes() {
    let seeds = if cfg!(miri) { 4..6 } else { 0..20 };
    let rounds = if cfg!(miri) { 20 } else { 300 };

    for seed in seeds {
        let changes = if seed < 5 { SPAWNS_AND_DESPAWNS } else { ALL_CHANGES };
        let mut world = empty_world();
        let mut model = Model::default();
        let mut rng = Rng::new(seed);
        for round in 0..rounds {
            world.edit(|world| model.change_at_random(world, changes, &mut rng, round));

            let expected = model.placed();
            assert_eq!(placed_by_optional_query(&world), expected, "seed {seed}");
            assert_eq!(placed_by_two_queries(&world), expected, "seed {seed}");
            assert_eq!(world.entity_count(), model.living.len());
        }
    }
}
