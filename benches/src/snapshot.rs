//! Saving and restoring a world, so that it has the same ids, order and next ids.
//!
//! No id is free, since hecs then restores in linear time.

use crate::things::{Health, Position, Team, Velocity, empty_world, mover};
use crate::{Failure, race::Comparison};

const COUNT: usize = 10_000;

type Four = (Position, Velocity, Health, Team);

fn thing(number: usize) -> Four {
    let (position, velocity) = mover(number);
    (position, velocity, Health(1.0), Team(number as u32))
}

/// A hecs world of one archetype, in buffers that are reused.
#[derive(Default, PartialEq)]
struct Saved {
    entities: Vec<hecs::Entity>,
    free: Vec<hecs::Entity>,
    columns: (Vec<Position>, Vec<Velocity>, Vec<Health>, Vec<Team>),
}

impl Saved {
    fn save(&mut self, world: &mut hecs::World) {
        fn copy<T: hecs::Component + Copy>(from: &hecs::Archetype, to: &mut Vec<T>) {
            to.clear();
            to.extend_from_slice(&from.get::<&T>().expect("it has all four"));
        }
        self.entities.clear();
        self.entities.extend(world.query_mut::<hecs::Entity>());
        self.free.clear();
        self.free.extend(world.freelist());
        for from in world.archetypes().filter(|it| !it.is_empty()) {
            let (a, b, c, d) = &mut self.columns;
            _ = (copy(from, a), copy(from, b), copy(from, c), copy(from, d));
        }
    }

    fn restore(&self, world: &mut hecs::World) {
        fn fill<T: hecs::Component + Copy>(batch: &hecs::ColumnBatchBuilder, from: &[T]) {
            let mut writer = batch.writer::<T>().expect("it has all four");
            from.iter().for_each(|&it| _ = writer.push(it));
        }
        let mut kinds = hecs::ColumnBatchType::new();
        let (a, b, c, d) = &self.columns;
        kinds.add::<Position>().add::<Velocity>().add::<Health>().add::<Team>();
        let batch = kinds.into_batch(self.entities.len() as u32);
        _ = (fill(&batch, a), fill(&batch, b), fill(&batch, c), fill(&batch, d));
        world.clear();
        world.spawn_column_batch_at(&self.entities, batch.build().expect("it is full"));
        world.set_freelist(&self.free);
    }
}

/// Each turn saves the world and restores one of two earlier states. Those differ by an entity, so
/// that every copy is a whole one.
pub fn run() -> Result<Vec<Comparison>, Failure> {
    let counts = [COUNT, COUNT + 1];
    let empty = empty_world();
    let our_states = counts.map(|count| {
        let mut world = empty.clone();
        world.edit(|world| drop(world.spawn_all((0..count).map(thing))));
        world
    });
    let their_states = counts.map(|count| {
        let mut world = hecs::World::new();
        let mut saved = Saved::default();
        world.spawn_batch((0..count).map(thing)).for_each(drop);
        saved.save(&mut world);
        saved
    });
    let mut ours = our_states[0].clone();
    let mut our_copy = empty;
    let mut theirs = hecs::World::new();
    let mut their_copy = Saved::default();
    let mut our_turns = our_states.iter().cycle();
    let mut their_turns = their_states.iter().cycle();
    let our_turn = || {
        our_copy.clone_from(&ours);
        our_turns.next().into_iter().for_each(|state| ours.clone_from(state));
    };
    let result = Comparison::measure(format!("snapshot_{COUNT}"), "hecs", 50, our_turn, || {
        their_copy.save(&mut theirs);
        their_turns.next().into_iter().for_each(|state| state.restore(&mut theirs));
    });
    let mut last = Saved::default();
    last.save(&mut theirs);
    let is_exact = [our_copy.hash(), ours.hash()] == our_states.map(|it| it.hash())
        && [their_copy, last] == their_states;
    Ok(is_exact.then(|| vec![result]).ok_or("a world was not restored exactly")?)
}
