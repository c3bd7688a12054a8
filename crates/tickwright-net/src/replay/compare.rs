use super::Replay;
use crate::Error;
use std::fmt;
use tickwright_sim::{Difference, Tick, World, diff};

/// How two replays or saves compare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// They agree on every tick from the first through the second, which are all that both have.
    Same(Tick, Tick),
    /// They first differ at this tick, in these fields.
    Different(Tick, Vec<Difference>),
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Same(first, last) if first == last => write!(f, "no difference at tick {first}"),
            Self::Same(first, last) => write!(f, "no difference from tick {first} to tick {last}"),
            Self::Different(tick, fields) => {
                write!(f, "first difference at tick {tick}:{}", crate::error::list(fields))
            }
        }
    }
}

/// Plays both files side by side over the ticks that they share. If they share none, it compares
/// their nearest worlds.
pub fn compare(mut files: [Replay; 2]) -> Result<Comparison, Error> {
    let first = files[0].first().max(files[1].first());
    let last = files[0].last().min(files[1].last());
    let mut worlds: [World; 2] = [files[0].world_at(first)?, files[1].world_at(first)?];
    loop {
        let tick = worlds[0].tick().min(worlds[1].tick());
        if worlds[0].hash() != worlds[1].hash() {
            return Ok(Comparison::Different(
                tick,
                diff(&worlds[0].encode(), &worlds[1].encode())?,
            ));
        }
        if tick >= last {
            return Ok(Comparison::Same(first, last));
        }
        for (file, world) in files.iter_mut().zip(&mut worlds) {
            let (frame, _) = file.frame(tick + 1)?;
            file.program.step(world, &frame)?;
            if let Some(recorded) = file.correction(world)? {
                *world = recorded;
            }
        }
    }
}
