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
///
/// `progress` is told how many ticks are done, and of how many.
pub fn compare(
    mut files: [Replay; 2],
    mut progress: impl FnMut(u64, u64),
) -> Result<Comparison, Error> {
    let first = files[0].first().max(files[1].first());
    let last = files[0].last().min(files[1].last());
    let mut worlds = [start(&mut files[0], first, last)?, start(&mut files[1], first, last)?];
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
        progress(tick.since(first), last.since(first));
        for (file, world) in files.iter_mut().zip(&mut worlds) {
            let (frame, _) = file.frame(tick + 1)?;
            file.program.step(world, &frame)?;
            if let Some(recorded) = file.correction(world)? {
                *world = recorded;
            }
        }
    }
}

/// The world from which `file` is compared. Its hashes are not checked: a file that departs from
/// them is what a comparison is for.
fn start(file: &mut Replay, first: Tick, last: Tick) -> Result<World, Error> {
    let first = first.clamp(file.first(), file.last());
    let mut world = file.keyframe_before(first)?;
    file.check_orders(world.tick(), last.max(first))?;
    while world.tick() < first {
        let (frame, _) = file.frame(world.tick() + 1)?;
        file.program.step(&mut world, &frame)?;
    }
    Ok(world)
}
