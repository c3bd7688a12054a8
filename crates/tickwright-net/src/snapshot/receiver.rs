//! Snapshots as a client puts them together.

use super::bits::{Reader, damaged};
use super::record::Record;
use super::track::Track;
use super::{INTERVAL, cues};
use crate::Error;
use crate::wire::Receipt;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use tickwright_sim::{Cue, Name, Replication, Tick};

/// Tracks kept of a row, besides the last that served as a baseline. Should the host name one that
/// has gone, the row is asked for.
const KEPT: usize = 40;
/// The most rows asked for in one datagram.
const ASKED: usize = 32;
/// The most numbers in all the tracks that are kept, and the most names of cues.
const MOST_NUMBERS: usize = 1 << 23;
const MOST_NAMES: usize = 1 << 16;

/// Everything that is known at one snapshot.
#[derive(Clone, Default)]
pub struct Scene {
    pub tick: Tick,
    rows: BTreeMap<u32, Arc<Track>>,
}

impl Scene {
    /// Gives `visit` each row's numbers at `tick`, which lies after `earlier`. Past its own tick, a
    /// scene is extrapolated.
    pub fn each_row(
        &self,
        earlier: &Scene,
        tick: Tick,
        mut visit: impl FnMut(u32, &mut dyn Iterator<Item = i64>),
    ) {
        // The first tick that this snapshot tells of. Those before it were in one that was lost.
        let told = self.tick - (INTERVAL - 1);
        for (&row, track) in &self.rows {
            let before = earlier.rows.get(&row).filter(|before| track.continues(before));
            match before {
                _ if tick >= self.tick => visit(row, &mut track.at(tick)),
                Some(_) if tick >= told => visit(row, &mut track.at(tick)),
                Some(before) if before.lines.len() != track.lines.len() => {
                    visit(row, &mut before.at(tick))
                }
                Some(before) => {
                    let share = tick.since(earlier.tick) as f64 / told.since(earlier.tick) as f64;
                    let ends = before.at(earlier.tick).zip(track.at(told));
                    let moves = before
                        .lines
                        .iter()
                        .zip(&track.lines)
                        .map(|(a, b)| a.rate != 0 || b.rate != 0);
                    let between = |((from, to), moves): ((i64, i64), bool)| match moves {
                        true => {
                            from.wrapping_add((to.wrapping_sub(from) as f64 * share).round() as i64)
                        }
                        false => from,
                    };
                    visit(row, &mut ends.zip(moves).map(between));
                }
                None => {}
            }
        }
        // What has changed its components shows as it was until this snapshot's tick.
        let changed = earlier.rows.iter().filter(|(row, before)| {
            let same_entity = |track: &&Arc<Track>| track.at(tick).next() == before.at(tick).next();
            tick < self.tick
                && self
                    .rows
                    .get(row)
                    .filter(same_entity)
                    .is_some_and(|track| !track.continues(before))
        });
        changed.for_each(|(&row, before)| visit(row, &mut before.at(tick)));
    }

    /// Every row is below this.
    pub fn end(&self) -> u32 {
        self.rows.keys().next_back().map_or(0, |row| row + 1)
    }
}

/// The tracks of one row that the host may name as a baseline.
#[derive(Default)]
pub(super) struct Baselines {
    /// Oldest first.
    tracks: VecDeque<Arc<Track>>,
    /// The tick of its latest news. The stream and the datagrams can overtake each other.
    updated: Tick,
}

#[derive(Default)]
pub struct Receiver {
    pub newest: Scene,
    /// Of all snapshots so far.
    pub bytes: u64,
    /// A bit for each of the 32 snapshots before the newest that arrived.
    earlier: u32,
    pub(super) baselines: BTreeMap<u32, Baselines>,
    /// The tick of the last rows that came on the stream.
    streamed: Tick,
    numbers: usize,
    unknown: BTreeSet<u32>,
    names: Vec<Name>,
}

impl Receiver {
    pub fn receipt(&self) -> Receipt {
        Receipt {
            earlier: self.earlier.to_le_bytes(),
            unknown: self.unknown.iter().copied().take(ASKED).collect(),
            streamed: self.streamed,
        }
    }

    /// Takes in a snapshot that is later than the newest, or the last. Returns its new cues.
    pub fn receive(&mut self, tick: Tick, bytes: &[u8]) -> Result<Vec<(Tick, Cue)>, Error> {
        let bits = &mut Reader::new(bytes);
        let usual = tick - bits.number()?;
        if bits.flag()? {
            let first = usize::try_from(bits.number()?)
                .ok()
                .filter(|&first| first <= self.names.len().min(MOST_NAMES));
            let first = first.ok_or_else(damaged)?;
            let names = bits.list(|bits| Ok(Name(bits.bits(64)? as u64)))?;
            let new = names.into_iter().skip(self.names.len() - first);
            self.names.extend(new);
        }
        let mut cues = bits.list(|bits| cues::read(bits, tick, &self.names))?;
        cues.retain(|(then, _)| *then > self.newest.tick);
        cues.reverse();
        for (row, record) in read_records(bits, tick, usual)? {
            self.apply(row, &record, tick);
        }
        self.check_size()?;
        let passed = (tick.since(self.newest.tick) / INTERVAL).min(40);
        self.earlier = ((u128::from(self.earlier) << 1 | 1) << passed >> 1) as u32;
        (self.newest.tick, self.bytes) = (tick, self.bytes + bytes.len() as u64);
        Ok(cues)
    }

    /// Takes in rows that came on the stream. They show from the next snapshot on.
    pub fn receive_large_rows(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), Error> {
        for (row, record) in read_records(&mut Reader::new(bytes), tick, tick)? {
            let track = Arc::new(record.apply(None, tick).ok_or_else(damaged)?);
            let kept = self.baselines.entry(row).or_default();
            while let Some(older) = kept.tracks.pop_front_if(|older| older.tick <= tick) {
                self.numbers -= older.lines.len();
            }
            self.numbers += track.lines.len();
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

    fn check_size(&self) -> Result<(), Error> {
        if self.numbers > MOST_NUMBERS {
            return Err(Error::Protocol("the host's snapshots hold too much".into()));
        }
        Ok(())
    }

    fn apply(&mut self, row: u32, record: &Record, tick: Tick) {
        let Baselines { tracks: kept, updated } = self.baselines.entry(row).or_default();
        if tick < *updated {
            return;
        }
        let mut drop = |track: Option<Arc<Track>>| {
            track.map(|track| self.numbers -= track.lines.len()).is_some()
        };
        while drop(kept.pop_front_if(|track| Some(track.tick) < record.baseline)) {}
        let baseline = kept.front().filter(|track| Some(track.tick) == record.baseline);
        let Some(track) = record.apply(baseline.map(|track| &**track), tick).map(Arc::new) else {
            self.unknown.insert(row);
            return;
        };
        if kept.len() > KEPT {
            drop(kept.remove(1));
        }
        *updated = tick;
        self.numbers += track.lines.len();
        self.unknown.remove(&row);
        if track.lines.is_empty() {
            self.newest.rows.remove(&row);
        } else {
            kept.push_back(track.clone());
            self.newest.rows.insert(row, track);
        }
    }
}

fn read_records(bits: &mut Reader, tick: Tick, usual: Tick) -> Result<Vec<(u32, Record)>, Error> {
    let mut next = 0_u32;
    bits.list(|bits| {
        let row = u32::try_from(bits.number()?).ok().and_then(|gap| gap.checked_add(next));
        let row = row.filter(|&row| row <= Replication::LAST_ROW).ok_or_else(damaged)?;
        next = row + 1;
        Ok((row, Record::read(bits, tick, usual)?))
    })
}
