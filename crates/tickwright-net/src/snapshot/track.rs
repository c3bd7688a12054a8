//! What a client knows of one row.

use super::INTERVAL;
use smallvec::SmallVec;
use tickwright_sim::Tick;

/// A rate counts this many parts of a step in a tick.
pub const RATE_UNIT: i64 = 128;
/// The ticks between two snapshots.
pub const TICKS_BETWEEN: usize = INTERVAL as usize - 1;
/// A row starts with this many numbers that say which entity it is, and which components follow.
pub const HEADER_NUMBERS: usize = 2;

/// A number that changes at a steady rate, which is usually 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ramp {
    /// Its value at the tick `since`.
    pub start: i64,
    pub rate: i64,
    pub since: Tick,
}

impl Ramp {
    pub fn at(&self, tick: Tick) -> i64 {
        let elapsed = tick.0.wrapping_sub(self.since.0) as i64;
        let parts = self.rate.wrapping_mul(elapsed);
        let rounded_steps = parts.wrapping_add(RATE_UNIT / 2).div_euclid(RATE_UNIT);
        self.start.wrapping_add(rounded_steps)
    }
}

/// How far a number strayed from its ramp in the ticks just before a snapshot.
#[derive(Clone, Copy, Debug)]
pub struct Deviation {
    /// Which number of its row.
    pub index: usize,
    /// By how much one tick before the snapshot, and two.
    pub offsets: [i64; TICKS_BETWEEN],
}

/// Those of a small entity lie within their track, which spares a miss of the cache.
pub type Ramps = SmallVec<[Ramp; 8]>;

/// One row as one snapshot has left it.
#[derive(Clone, Debug, Default)]
pub struct Track {
    /// The tick of that snapshot.
    pub tick: Tick,
    /// One for each number. Empty for a row that has gone.
    pub ramps: Ramps,
    pub deviations: Vec<Deviation>,
}

impl Track {
    /// The row's numbers at `tick`.
    pub fn at(&self, tick: Tick) -> impl Iterator<Item = i64> {
        let ticks_back = self.tick.since(tick) as usize;
        self.ramps
            .iter()
            .enumerate()
            .map(move |(index, ramp)| ramp.at(tick).wrapping_add(self.deviation(index, ticks_back)))
    }

    fn deviation(&self, index: usize, ticks_back: usize) -> i64 {
        if !(1..=TICKS_BETWEEN).contains(&ticks_back) {
            return 0;
        }
        match self.deviations.iter().find(|deviation| deviation.index == index) {
            Some(deviation) => deviation.offsets[ticks_back - 1],
            None => 0,
        }
    }

    /// Whether both are of the same entity, with the same components.
    pub fn continues(&self, earlier: &Self) -> bool {
        let header = self.at(self.tick).take(HEADER_NUMBERS);
        header.eq(earlier.at(self.tick).take(HEADER_NUMBERS))
    }
}
