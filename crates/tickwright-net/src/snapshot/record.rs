//! The news of one row in one snapshot.

use super::bits::{Reader, Writer, damaged};
use super::track::{BETWEEN, Line, Track};
use crate::Error;
use tickwright_sim::Tick;

/// A change to a track. With no baseline it gives every number, and with none of those the row
/// has gone.
#[derive(Default)]
pub struct Record {
    pub baseline: Option<Tick>,
    /// For each number that changes: its place, and what is added to its value and to its rate.
    pub changes: Vec<(usize, i64, i64)>,
    pub detours: Vec<(usize, [i64; BETWEEN])>,
}

impl Record {
    /// The track that results at `tick`; `None` if it does not fit `baseline`.
    pub fn apply(&self, baseline: Option<&Track>, tick: Tick) -> Option<Track> {
        let mut lines = match self.baseline {
            Some(_) => baseline?.lines.clone(),
            None => vec![Line::default(); self.changes.len()],
        };
        for &(place, value, rate) in &self.changes {
            let line = lines.get_mut(place)?;
            *line = Line {
                start: line.at(tick).wrapping_add(value),
                rate: line.rate.wrapping_add(rate),
                since: tick,
            };
        }
        Some(Track { tick, lines, detours: self.detours.clone() })
    }

    /// `usual` is the baseline that costs least to name.
    pub fn write(&self, bits: &mut Writer, tick: Tick, usual: Tick) {
        if bits.flag(self.baseline.is_some()) && !bits.flag(self.baseline == Some(usual)) {
            bits.number(tick.since(self.baseline.unwrap_or_default()));
        }
        let mut next = 0;
        bits.number(self.changes.len() as u64);
        for &(place, value, rate) in &self.changes {
            if self.baseline.is_some() {
                bits.number((place - std::mem::replace(&mut next, place + 1)) as u64);
            }
            [value, rate].into_iter().for_each(|number| bits.signed(number));
        }
        bits.number(self.detours.len() as u64);
        for (place, by) in &self.detours {
            bits.number(*place as u64);
            by.iter().for_each(|&number| bits.signed(number));
        }
    }

    pub fn read(bits: &mut Reader, tick: Tick, usual: Tick) -> Result<Self, Error> {
        let baseline = match bits.flag()? {
            false => None,
            true if bits.flag()? => Some(usual),
            true => Some(tick - bits.number()?),
        };
        let mut next = 0_usize;
        let changes = bits.list(|bits| {
            let gap = if baseline.is_some() { bits.number()? } else { 0 };
            let place = usize::try_from(gap)
                .ok()
                .and_then(|gap| gap.checked_add(next))
                .ok_or_else(damaged)?;
            next = place.saturating_add(1);
            Ok((place, bits.signed()?, bits.signed()?))
        })?;
        let detours =
            bits.list(|bits| Ok((bits.number()? as usize, [bits.signed()?, bits.signed()?])))?;
        // A row is drawn at the cost of its numbers times its detours.
        (detours.len() <= MOST_DETOURS)
            .then_some(Self { baseline, changes, detours })
            .ok_or_else(damaged)
    }
}

pub const MOST_DETOURS: usize = 16;
