//! What a client knows of one row.

use super::INTERVAL;
use tickwright_sim::Tick;

/// Rates count this many parts of a step in a tick.
pub const RATE_UNIT: i64 = 128;
/// The ticks between two snapshots.
pub const BETWEEN: usize = INTERVAL as usize - 1;

/// A number that changes at a steady rate, which is usually 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Line {
    pub start: i64,
    pub rate: i64,
    pub since: Tick,
}

impl Line {
    pub fn at(&self, tick: Tick) -> i64 {
        let travel = self.rate.wrapping_mul(tick.0.wrapping_sub(self.since.0) as i64);
        self.start.wrapping_add(travel.wrapping_add(RATE_UNIT / 2).div_euclid(RATE_UNIT))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Track {
    /// Of the snapshot that brought it.
    pub tick: Tick,
    /// Empty for a row that has gone.
    pub lines: Vec<Line>,
    /// Numbers that strayed from their lines just before `tick`: the place of each, and by how
    /// much it did one tick before, and two.
    pub detours: Vec<(usize, [i64; BETWEEN])>,
}

impl Track {
    pub fn at(&self, tick: Tick) -> impl Iterator<Item = i64> {
        let back = (self.tick.since(tick) as usize).wrapping_sub(1);
        self.lines.iter().enumerate().map(move |(place, line)| {
            let detour = self.detours.iter().find(|(at, _)| *at == place);
            line.at(tick)
                .wrapping_add(detour.and_then(|(_, by)| by.get(back)).copied().unwrap_or(0))
        })
    }

    /// Whether both are of the same entity, with the same components.
    pub fn continues(&self, earlier: &Self) -> bool {
        self.at(self.tick).take(2).eq(earlier.at(self.tick).take(2))
    }
}
