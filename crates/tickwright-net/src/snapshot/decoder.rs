//! Snapshots as a client puts them together.

use super::bits::BitReader;
use super::delta::{self, Delta};
use super::track::Track;
use super::{ACK_BITS, INTERVAL, Scene, cues};
use crate::ProtocolError;
use crate::wire::SnapshotAck;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use tickwright_sim::{Cue, Name, Tick};

/// Tracks that are kept of a row, besides the last that served as a baseline. Should the host name
/// one that has gone, the row is asked for.
const MAX_KEPT_TRACKS: usize = 40;
/// The most rows that one datagram asks for.
const MAX_UNKNOWN_ROWS: usize = 32;
/// The most numbers in all the tracks that are kept.
const MAX_NUMBERS: usize = 1 << 23;
/// The most names of cues that the host can add to.
const MAX_NAMES: usize = 1 << 16;

/// The tracks of one row that the host may name as a baseline.
#[derive(Default)]
pub(super) struct Baselines {
    /// Oldest first.
    tracks: VecDeque<Arc<Track>>,
    /// The tick of the row's latest delta. The stream and the datagrams can overtake each other.
    updated: Tick,
}

#[derive(Default)]
pub struct SnapshotDecoder {
    pub newest: Scene,
    /// The size of all snapshots so far.
    pub bytes: u64,
    /// A bit for each of the snapshots before the newest, the latest lowest, set if it arrived.
    earlier: u32,
    pub(super) baselines: BTreeMap<u32, Baselines>,
    /// How many numbers `baselines` holds.
    numbers: usize,
    /// The tick of the last rows that came on the stream.
    streamed: Tick,
    /// Rows to ask for whole, since a delta's baseline was missing.
    unknown: BTreeSet<u32>,
    /// The names of cues, which the host refers to by index.
    names: Vec<Name>,
}

impl SnapshotDecoder {
    /// One that knows no rows, and counts on from `earlier`.
    pub fn after(earlier: &Self) -> Self {
        Self { bytes: earlier.bytes, ..Self::default() }
    }

    /// `level` is the number of the level whose game data the client has.
    pub fn ack(&self, level: u32) -> SnapshotAck {
        SnapshotAck {
            earlier: self.earlier.to_le_bytes(),
            unknown: self.unknown.iter().copied().take(MAX_UNKNOWN_ROWS).collect(),
            streamed: self.streamed,
            level: level as u8,
        }
    }

    /// Takes in a snapshot that is later than the newest, or the match's last. Returns its new cues,
    /// oldest first.
    pub fn decode(&mut self, tick: Tick, bytes: &[u8]) -> Result<Vec<(Tick, Cue)>, ProtocolError> {
        let bits = &mut BitReader::new(bytes);
        let default_baseline = tick - bits.number()?;
        if bits.flag()? {
            self.read_names(bits)?;
        }

        let mut cues = bits.list(|bits| cues::read(bits, tick, &self.names))?;
        cues.retain(|(cue_tick, _)| *cue_tick > self.newest.tick);
        cues.reverse();

        for (row, delta) in delta::read_list(bits, tick, default_baseline)? {
            self.apply(row, &delta, tick);
        }
        self.check_size()?;

        self.note_arrival(tick);
        self.bytes += bytes.len() as u64;
        Ok(cues)
    }

    /// The host repeats names until they are acknowledged, so the first few may be known.
    fn read_names(&mut self, bits: &mut BitReader) -> Result<(), ProtocolError> {
        let first_index = bits.number()?;
        if first_index > self.names.len().min(MAX_NAMES) as u64 {
            return Err(ProtocolError::BadSnapshot);
        }
        let names = bits.list(|bits| Ok(Name(bits.bits(u64::BITS)? as u64)))?;
        let already_known = self.names.len() - first_index as usize;
        self.names.extend(names.into_iter().skip(already_known));
        Ok(())
    }

    /// Makes `tick` the newest, and moves the one that was into `earlier`.
    fn note_arrival(&mut self, tick: Tick) {
        let snapshots_passed = (tick.since(self.newest.tick) / INTERVAL).min(ACK_BITS + 1);
        let with_newest = (u128::from(self.earlier) << 1) | 1;
        self.earlier = ((with_newest << snapshots_passed) >> 1) as u32;
        self.newest.tick = tick;
    }

    /// Takes in rows that came on the stream. They show from the next snapshot on.
    pub fn decode_large_rows(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), ProtocolError> {
        for (row, delta) in delta::read_list(&mut BitReader::new(bytes), tick, tick)? {
            let track = Arc::new(delta.apply(None, tick).ok_or(ProtocolError::BadSnapshot)?);
            let kept = self.baselines.entry(row).or_default();
            while let Some(older) = kept.tracks.pop_front_if(|older| older.tick <= tick) {
                self.numbers -= older.ramps.len();
            }
            self.numbers += track.ramps.len();
            kept.tracks.push_front(track.clone());
            self.unknown.remove(&row);

            if tick >= kept.updated {
                kept.updated = tick;
                self.newest.rows.insert(row, track);
            }
        }
        self.streamed = tick;
        self.bytes += bytes.len() as u64;
        self.check_size()
    }

    fn check_size(&self) -> Result<(), ProtocolError> {
        if self.numbers > MAX_NUMBERS {
            return Err(ProtocolError::SnapshotsTooLarge);
        }
        Ok(())
    }

    fn apply(&mut self, row: u32, delta: &Delta, tick: Tick) {
        let kept = self.baselines.entry(row).or_default();
        if tick < kept.updated {
            return;
        }

        let mut baseline = None;
        if let Some(baseline_tick) = delta.baseline {
            // The host never goes back to an earlier baseline.
            while let Some(older) = kept.tracks.pop_front_if(|track| track.tick < baseline_tick) {
                self.numbers -= older.ramps.len();
            }
            baseline = kept.tracks.front().filter(|track| track.tick == baseline_tick);
        }
        let Some(track) = delta.apply(baseline.map(Arc::as_ref), tick) else {
            self.unknown.insert(row);
            return;
        };

        // The first may still be the host's baseline, so the second is the one to go.
        if kept.tracks.len() > MAX_KEPT_TRACKS
            && let Some(dropped) = kept.tracks.remove(1)
        {
            self.numbers -= dropped.ramps.len();
        }
        kept.updated = tick;
        self.unknown.remove(&row);
        if track.ramps.is_empty() {
            self.newest.rows.remove(&row);
        } else {
            self.numbers += track.ramps.len();
            let track = Arc::new(track);
            kept.tracks.push_back(track.clone());
            self.newest.rows.insert(row, track);
        }
    }
}
