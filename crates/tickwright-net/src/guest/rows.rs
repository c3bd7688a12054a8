//! Rows of numbers on their way into a world.

use crate::Error;
use crate::snapshot::Scene;
use std::ops::Range;
use tickwright_sim::{Program, Replication, Tick, World};

#[derive(Default)]
pub struct Rows {
    /// Those of all the rows, one after another.
    numbers: Vec<i64>,
    /// Each row, with its part of `numbers`.
    rows: Vec<(u32, Range<usize>)>,
}

impl Rows {
    /// The rows of `scene` at `tick`, which lies after `earlier`.
    pub fn of(scene: &Scene, earlier: &Scene, tick: Tick) -> Self {
        let mut rows = Self::default();
        scene.visit_rows(earlier, tick, |row, numbers| rows.add(row, numbers));
        rows
    }

    fn add(&mut self, row: u32, numbers: impl Iterator<Item = i64>) {
        let start = self.numbers.len();
        self.numbers.extend(numbers);
        self.rows.push((row, start..self.numbers.len()));
    }

    /// Adds a row in place of any with its number.
    pub fn replace(&mut self, row: u32, numbers: impl Iterator<Item = i64>) {
        self.rows.retain(|(other, _)| *other != row);
        self.add(row, numbers);
    }

    /// Leaves out the entities that the client owns.
    pub fn remove_owned(&mut self) {
        self.rows.retain(|(_, range)| {
            let numbers = &self.numbers[range.clone()];
            !Replication::is_owned(numbers.iter().copied())
        });
    }

    /// Makes `world` hold these rows and nothing else, at `tick`.
    pub fn fill(&self, program: &dyn Program, world: &mut World, tick: Tick) -> Result<(), Error> {
        let rows: Vec<_> =
            self.rows.iter().map(|(row, range)| (*row, &self.numbers[range.clone()])).collect();
        program.replication().read(world, tick, &rows)?;
        Ok(())
    }
}
