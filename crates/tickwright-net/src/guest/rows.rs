use crate::Error;
use std::ops::Range;
use tickwright_sim::{Program, Replication, Tick, World};

/// Rows of numbers on their way into a world.
#[derive(Default)]
pub struct Rows {
    numbers: Vec<i64>,
    rows: Vec<(u32, Range<usize>)>,
}

impl Rows {
    pub fn add(&mut self, row: u32, numbers: &mut dyn Iterator<Item = i64>) {
        let start = self.numbers.len();
        self.numbers.extend(numbers);
        self.rows.push((row, start..self.numbers.len()));
    }

    /// Adds a row in place of any with its number.
    pub fn replace(&mut self, row: u32, numbers: &mut dyn Iterator<Item = i64>) {
        self.rows.retain(|(other, _)| *other != row);
        self.add(row, numbers);
    }

    /// Leaves out what the client owns.
    pub fn disown(&mut self) {
        self.rows.retain(|(_, range)| {
            !Replication::is_owned(self.numbers[range.clone()].iter().copied())
        });
    }

    pub fn fill(&self, program: &dyn Program, world: &mut World, tick: Tick) -> Result<(), Error> {
        let rows: Vec<_> =
            self.rows.iter().map(|(row, range)| (*row, &self.numbers[range.clone()])).collect();
        Ok(program.replication().read(world, tick, &rows)?)
    }
}
