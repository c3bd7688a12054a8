//! Going through a whole column, on several threads if it is large.

use super::{Entities, Entity};
use crate::{Plain, Scratch, World, WorldMut, parallel};

/// A column with fewer rows is left to one thread. `find` counts a last job as a whole one.
const MIN_SHARED_ROWS: usize = 16_384;
/// How many rows one thread takes at a time.
const ROWS_PER_JOB: usize = 4096;
const ROWS_PER_WORD: usize = u64::BITS as usize;

/// A bit for each row of one job.
type Marks = [u64; ROWS_PER_JOB / ROWS_PER_WORD];

impl World {
    /// The entities whose `T` passes `test`, in the order of a query. Several threads share a large
    /// search, so this is the fast way to a few among very many.
    ///
    /// ```
    /// # use tickwright_sim::{fixture::*, *};
    /// # #[derive(Clone, Serialize, Deserialize)]
    /// # struct Health { points: u32 }
    /// # let mut world = Match::with_rules(|rules| {
    /// #     rules.component::<Health>("health");
    /// # }).world;
    /// world.edit(|world| world.spawn((Health { points: 3 },)));
    /// let fallen = world.edit(|world| world.spawn((Health { points: 0 },)));
    /// assert_eq!(*world.find(|health: &Health| health.points == 0), [fallen]);
    /// ```
    pub fn find<T: Plain>(&self, test: impl Fn(&T) -> bool + Sync) -> Scratch<Entity> {
        let column = self.column::<T>();
        let values = &column.values[..];

        let mut marks = Scratch::<Marks>::default();
        marks.resize(values.len().div_ceil(ROWS_PER_JOB), [0; _]);
        parallel::for_each(&mut marks, MIN_SHARED_ROWS / ROWS_PER_JOB, |job, words| {
            let runs = values[job * ROWS_PER_JOB..].chunks(ROWS_PER_WORD);
            for (word, run) in words.iter_mut().zip(runs) {
                *word = run.iter().rev().fold(0, |bits, value| bits << 1 | u64::from(test(value)));
            }
        });

        let entities = self.entities.borrow();
        let mut found = Scratch::default();
        for (&word, owners) in marks.as_flattened().iter().zip(column.owners.chunks(ROWS_PER_WORD))
        {
            let mut bits = word;
            while bits != 0 {
                found.push(entities.at(owners[bits.trailing_zeros() as usize]));
                bits &= bits - 1;
            }
        }
        found
    }
}

impl WorldMut<'_> {
    /// Calls `update` with every `T` and its entity, in no fixed order. Several threads share a large
    /// job, so `update` cannot use the world, and must change nothing but the `T`.
    ///
    /// ```
    /// # use tickwright_sim::{fixture::*, *};
    /// # #[derive(Clone, Serialize, Deserialize)]
    /// # struct Health { points: u32 }
    /// # let mut world = Match::with_rules(|rules| {
    /// #     rules.component::<Health>("health");
    /// # }).world;
    /// let hero = world.edit(|world| world.spawn((Health { points: 3 },)));
    /// world.edit(|world| world.update_each(|_, health: &mut Health| health.points += 1));
    /// assert_eq!(world.get::<Health>(hero).unwrap().points, 4);
    /// ```
    pub fn update_each<T: Plain>(&self, update: impl Fn(Entity, &mut T) + Sync) {
        let entities: &Entities = &self.entities.borrow();
        let column = &mut *self.column_mut::<T>();
        let owners = &column.owners[..];
        parallel::for_each_chunk(
            &mut column.values,
            ROWS_PER_JOB,
            MIN_SHARED_ROWS,
            |first, values| {
                for (value, &owner) in values.iter_mut().zip(&owners[first..]) {
                    update(entities.at(owner), value);
                }
            },
        );
    }
}
