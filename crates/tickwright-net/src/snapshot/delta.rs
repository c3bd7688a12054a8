//! What one snapshot says about one row.

use super::bits::{BitReader, BitWriter, number_length};
use super::track::{Deviation, Ramp, Ramps, Track};
use crate::ProtocolError;
use tickwright_sim::{Replication, Tick};

/// The most deviations in a delta. Showing a row costs its numbers times its deviations.
pub const MAX_DEVIATIONS: usize = 16;

/// A change to a track. With no baseline it gives every number, and with none of those the row
/// has gone.
#[derive(Default)]
pub struct Delta {
    /// The tick of the track that it changes.
    pub baseline: Option<Tick>,
    /// In the order of their indices.
    pub changes: Vec<Change>,
    pub deviations: Vec<Deviation>,
}

/// A change to one ramp, which starts again from the snapshot's tick.
pub struct Change {
    /// Which number of its row.
    pub index: usize,
    /// What is added to its value at that tick.
    pub value: i64,
    /// What is added to its rate.
    pub rate: i64,
}

/// How a delta starts, which is the only part that differs between clients with the same baseline.
#[derive(Clone, Copy)]
pub enum Head {
    Whole,
    DefaultBaseline,
    Baseline { ticks_back: u64 },
}

impl Head {
    /// For the snapshot of `tick`, where `default_baseline` costs least to name.
    pub fn new(baseline: Option<Tick>, tick: Tick, default_baseline: Tick) -> Self {
        match baseline {
            None => Self::Whole,
            Some(baseline) if baseline == default_baseline => Self::DefaultBaseline,
            Some(baseline) => Self::Baseline { ticks_back: tick.since(baseline) },
        }
    }

    /// In bits.
    pub fn length(self) -> usize {
        match self {
            Self::Whole => 1,
            Self::DefaultBaseline => 2,
            Self::Baseline { ticks_back } => 2 + number_length(ticks_back),
        }
    }

    pub fn write(self, bits: &mut BitWriter) {
        match self {
            Self::Whole => bits.flag(false),
            Self::DefaultBaseline => {
                bits.flag(true);
                bits.flag(true);
            }
            Self::Baseline { ticks_back } => {
                bits.flag(true);
                bits.flag(false);
                bits.number(ticks_back);
            }
        }
    }
}

impl Delta {
    /// The track that results at `tick`; `None` if the delta does not fit `baseline`.
    pub fn apply(&self, baseline: Option<&Track>, tick: Tick) -> Option<Track> {
        let mut ramps = match self.baseline {
            Some(_) => Ramps::from_slice(&baseline?.ramps),
            None => Ramps::from_elem(Ramp::default(), self.changes.len()),
        };
        for change in &self.changes {
            let ramp = ramps.get_mut(change.index)?;
            *ramp = Ramp {
                start: ramp.at(tick).wrapping_add(change.value),
                rate: ramp.rate.wrapping_add(change.rate),
                since: tick,
            };
        }
        Some(Track { tick, ramps, deviations: self.deviations.clone() })
    }

    /// Writes all that follows its [`Head`].
    pub fn write_body(&self, bits: &mut BitWriter) {
        bits.number(self.changes.len() as u64);
        let mut next_index = 0;
        for change in &self.changes {
            // A whole row skips no number.
            if self.baseline.is_some() {
                bits.number((change.index - next_index) as u64);
                next_index = change.index + 1;
            }
            bits.signed(change.value);
            bits.signed(change.rate);
        }

        bits.number(self.deviations.len() as u64);
        for deviation in &self.deviations {
            bits.number(deviation.index as u64);
            for offset in deviation.offsets {
                bits.signed(offset);
            }
        }
    }

    fn read(
        bits: &mut BitReader,
        tick: Tick,
        default_baseline: Tick,
    ) -> Result<Self, ProtocolError> {
        let mut baseline = None;
        if bits.flag()? {
            let is_default = bits.flag()?;
            baseline = Some(if is_default { default_baseline } else { tick - bits.number()? });
        }

        let mut next_index = 0_u64;
        let changes = bits.list(|bits| {
            let gap = if baseline.is_some() { bits.number()? } else { 0 };
            let index = next_index.checked_add(gap).ok_or(ProtocolError::BadSnapshot)?;
            next_index = index.saturating_add(1);
            let index = usize::try_from(index).map_err(|_| ProtocolError::BadSnapshot)?;
            let value = bits.signed()?;
            let rate = bits.signed()?;
            Ok(Change { index, value, rate })
        })?;

        let deviations = bits.list(|bits| {
            let index = bits.number()? as usize;
            Ok(Deviation { index, offsets: [bits.signed()?, bits.signed()?] })
        })?;
        if deviations.len() > MAX_DEVIATIONS {
            return Err(ProtocolError::BadSnapshot);
        }
        Ok(Self { baseline, changes, deviations })
    }
}

/// Reads a list of deltas, each with its row.
pub fn read_list(
    bits: &mut BitReader,
    tick: Tick,
    default_baseline: Tick,
) -> Result<Vec<(u32, Delta)>, ProtocolError> {
    let mut next_row = 0;
    bits.list(|bits| {
        let row = bits.number()?.saturating_add(next_row);
        if row > Replication::LAST_ROW.into() {
            return Err(ProtocolError::BadSnapshot);
        }
        next_row = row + 1;
        Ok((row as u32, Delta::read(bits, tick, default_baseline)?))
    })
}
