//! Saving and restoring a world, so that it has the same ids, order and next ids.
//!
//! No id is free, since hecs then restores in linear time.

use crate::Failure;
use crate::comparison::Comparison;
use crate::components::{Health, Position, Team, Velocity, empty_world, mover};
use crate::format::Format;
use std::hint::black_box;
use tickwright::World;

const COUNT: usize = 10_000;

fn all_components(number: usize) -> (Position, Velocity, Health, Team) {
    let (position, velocity) = mover(number);
    (position, velocity, Health(1.0), Team(number as u32))
}

/// A copy of a hecs world of one archetype, in buffers that are reused.
#[derive(Default, PartialEq)]
struct HecsSnapshot {
    entities: Vec<hecs::Entity>,
    free: Vec<hecs::Entity>,
    positions: Vec<Position>,
    velocities: Vec<Velocity>,
    healths: Vec<Health>,
    teams: Vec<Team>,
}

impl HecsSnapshot {
    fn of(world: &mut hecs::World) -> Self {
        let mut snapshot = Self::default();
        snapshot.save(world);
        snapshot
    }

    fn save(&mut self, world: &mut hecs::World) {
        self.entities.clear();
        self.entities.extend(world.query_mut::<hecs::Entity>());
        self.free.clear();
        self.free.extend(world.freelist());

        for archetype in world.archetypes().filter(|archetype| !archetype.is_empty()) {
            save_column(archetype, &mut self.positions);
            save_column(archetype, &mut self.velocities);
            save_column(archetype, &mut self.healths);
            save_column(archetype, &mut self.teams);
        }
    }

    fn restore(&self, world: &mut hecs::World) {
        let mut kinds = hecs::ColumnBatchType::new();
        kinds.add::<Position>().add::<Velocity>().add::<Health>().add::<Team>();
        let batch = kinds.into_batch(self.entities.len() as u32);
        restore_column(&batch, &self.positions);
        restore_column(&batch, &self.velocities);
        restore_column(&batch, &self.healths);
        restore_column(&batch, &self.teams);

        world.clear();
        world.spawn_column_batch_at(&self.entities, batch.build().expect("it is full"));
        world.set_freelist(&self.free);
    }
}

fn save_column<T: hecs::Component + Copy>(archetype: &hecs::Archetype, column: &mut Vec<T>) {
    column.clear();
    column.extend_from_slice(&archetype.get::<&T>().expect("it has all four"));
}

fn restore_column<T: hecs::Component + Copy>(batch: &hecs::ColumnBatchBuilder, column: &[T]) {
    let mut writer = batch.writer::<T>().expect("it has all four");
    for &component in column {
        // The batch has room for the whole column.
        let _ = writer.push(component);
    }
}

fn our_state(empty: &World, count: usize) -> World {
    let mut world = empty.clone();
    world.edit(|world| {
        world.spawn_all((0..count).map(all_components));
    });
    world
}

fn hecs_state(count: usize) -> HecsSnapshot {
    let mut world = hecs::World::new();
    // Dropping the iterator spawns whatever it has not yet given.
    drop(world.spawn_batch((0..count).map(all_components)));
    HecsSnapshot::of(&mut world)
}

pub fn run(format: Format) -> Result<(), Failure> {
    race_hecs()?.print(format);
    race_changed_world().print(format);
    Ok(())
}

/// Saving and hashing a world at rest, against one whose every component may have changed.
fn race_changed_world() -> Comparison {
    let resting = our_state(&empty_world(), COUNT);
    let mut resting_copy = resting.clone();
    let mut changed = resting.clone();
    let mut changed_copy = resting.clone();

    let save_resting = || {
        resting_copy.clone_from(&resting);
        black_box(resting.hash());
    };
    let save_changed = || {
        changed.edit(|world| {
            world.query::<(&mut Position, &mut Velocity, &mut Health, &mut Team)>();
        });
        changed_copy.clone_from(&changed);
        black_box(changed.hash());
    };
    Comparison::measure(
        format!("resting_{COUNT}"),
        "a changed world",
        10,
        save_resting,
        save_changed,
    )
}

/// Each turn saves the world and restores one of two earlier states. Those differ by an entity, so
/// that every copy is a whole one.
fn race_hecs() -> Result<Comparison, Failure> {
    let empty = empty_world();
    let our_states = [our_state(&empty, COUNT), our_state(&empty, COUNT + 1)];
    let their_states = [hecs_state(COUNT), hecs_state(COUNT + 1)];

    let mut our_world = our_states[0].clone();
    let mut our_copy = empty;
    let mut our_next_states = our_states.iter().cycle();
    let ours = || {
        our_copy.clone_from(&our_world);
        our_world.clone_from(our_next_states.next().expect("it is endless"));
    };

    let mut their_world = hecs::World::new();
    let mut their_copy = HecsSnapshot::default();
    let mut their_next_states = their_states.iter().cycle();
    let theirs = || {
        their_copy.save(&mut their_world);
        their_next_states.next().expect("it is endless").restore(&mut their_world);
    };

    // The batch is even, so the last turn saves the first state and restores the second.
    let comparison = Comparison::measure(format!("snapshot_{COUNT}"), "hecs", 50, ours, theirs);
    let ours_is_exact =
        our_copy.hash() == our_states[0].hash() && our_world.hash() == our_states[1].hash();
    let theirs_is_exact =
        their_copy == their_states[0] && HecsSnapshot::of(&mut their_world) == their_states[1];
    if !ours_is_exact || !theirs_is_exact {
        return Err("a world was not restored exactly".into());
    }
    Ok(comparison)
}
