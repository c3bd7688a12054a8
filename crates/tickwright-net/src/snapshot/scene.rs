//! A client's whole state at one snapshot, and interpolating between two of those.

use super::INTERVAL;
use super::track::Track;
use std::collections::BTreeMap;
use std::sync::Arc;
use tickwright_sim::Tick;

/// Every row that a client knows, as of one snapshot.
#[derive(Clone, Default)]
pub struct Scene {
    pub tick: Tick,
    pub(super) rows: BTreeMap<u32, Arc<Track>>,
}

impl Scene {
    /// Every row is below this.
    pub fn row_count(&self) -> u32 {
        self.rows.keys().next_back().map_or(0, |row| row + 1)
    }

    /// Gives `visit` each row's numbers at `tick`, which lies after `earlier`. Past its own tick, a
    /// scene is extrapolated.
    pub fn visit_rows(
        &self,
        earlier: &Scene,
        tick: Tick,
        mut visit: impl FnMut(u32, &mut dyn Iterator<Item = i64>),
    ) {
        if tick >= self.tick {
            for (&row, track) in &self.rows {
                visit(row, &mut track.at(tick));
            }
            return;
        }

        // The first tick that this snapshot tells of. Those before it were in one that was lost.
        let first_told = self.tick - (INTERVAL - 1);
        for (&row, track) in &self.rows {
            // What is new in this snapshot shows from its tick on.
            let Some(before) = earlier.rows.get(&row) else { continue };
            if !track.continues(before) {
                continue;
            }
            if tick >= first_told {
                visit(row, &mut track.at(tick));
            } else if before.ramps.len() == track.ramps.len() {
                visit(row, &mut interpolate(before, earlier.tick, track, first_told, tick));
            } else {
                visit(row, &mut before.at(tick));
            }
        }

        // An entity whose components have changed shows as it was until this snapshot's tick.
        for (&row, before) in &earlier.rows {
            let Some(track) = self.rows.get(&row) else { continue };
            let has_same_generation = track.at(tick).next() == before.at(tick).next();
            if has_same_generation && !track.continues(before) {
                visit(row, &mut before.at(tick));
            }
        }
    }
}

/// A row's numbers at `tick`, on the straight way between two tracks. Only numbers that have a rate
/// in either are blended; the others keep their earlier value.
fn interpolate(
    from: &Track,
    from_tick: Tick,
    to: &Track,
    to_tick: Tick,
    tick: Tick,
) -> impl Iterator<Item = i64> {
    let share = tick.since(from_tick) as f64 / to_tick.since(from_tick) as f64;
    let ends = from.at(from_tick).zip(to.at(to_tick));
    ends.enumerate().map(move |(index, (start, end))| {
        if from.ramps[index].rate == 0 && to.ramps[index].rate == 0 {
            return start;
        }
        let travelled = end.wrapping_sub(start) as f64 * share;
        start.wrapping_add(travelled.round() as i64)
    })
}
