//! Finding where two replays or saves differ.

use super::Replay;
use crate::Error;
use crate::error::list_differences;
use std::fmt;
use tickwright_sim::{Difference, Tick, World, diff};

/// How two replays or saves compare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// They agree on every tick that both have.
    Same {
        /// The first of those ticks.
        first: Tick,
        /// The last of them.
        last: Tick,
    },
    /// They differ.
    Different {
        /// The first tick at which they do.
        tick: Tick,
        /// The first file's values against the second's.
        differences: Vec<Difference>,
    },
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Same { first, last } if first == last => {
                write!(f, "no difference at tick {first}")
            }
            Self::Same { first, last } => {
                write!(f, "no difference from tick {first} to tick {last}")
            }
            Self::Different { tick, differences } => {
                write!(f, "first difference at tick {tick}:{}", list_differences(differences))
            }
        }
    }
}

/// Plays both files side by side over the ticks that they share. If they share none, it compares
/// their nearest worlds.
///
/// `progress` is told how many ticks are done, and of how many.
pub fn compare(
    files: [Replay; 2],
    mut progress: impl FnMut(u64, u64),
) -> Result<Comparison, Error> {
    let [left, right] = files;
    let first = left.first().max(right.first());
    let last = left.last().min(right.last());
    let mut left = Cursor::start(left, first, last)?;
    let mut right = Cursor::start(right, first, last)?;
    loop {
        let tick = left.world.tick().min(right.world.tick());
        if left.world.hash() != right.world.hash() {
            let differences = diff(&left.world.encode(), &right.world.encode())?;
            return Ok(Comparison::Different { tick, differences });
        }
        if tick >= last {
            return Ok(Comparison::Same { first, last });
        }
        progress(tick.since(first), last.since(first));
        left.advance()?;
        right.advance()?;
    }
}

/// A file, and the world that playing it has reached. Its hashes are not checked: a file that
/// departs from them is what a comparison is for.
struct Cursor {
    file: Replay,
    world: World,
}

impl Cursor {
    /// Starts at the file's nearest tick to `first`, and checks that it can be played to `last`.
    fn start(mut file: Replay, first: Tick, last: Tick) -> Result<Self, Error> {
        let first = first.clamp(file.first(), file.last());
        let mut world = file.keyframe_before(first)?;
        file.check_orders(world.tick(), last.max(first))?;
        while world.tick() < first {
            file.step(&mut world)?;
        }
        Ok(Self { file, world })
    }

    fn advance(&mut self) -> Result<(), Error> {
        self.file.step(&mut self.world)?;
        if let Some(recorded) = self.file.differing_keyframe(&self.world)? {
            self.world = recorded;
        }
        Ok(())
    }
}
