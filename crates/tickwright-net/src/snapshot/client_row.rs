//! What the host knows of a client's copy of one row.

use super::samples::SampledRow;
use super::track::Track;
use super::{ACK_BITS, INTERVAL};
use smallvec::SmallVec;
use std::sync::Arc;
use tickwright_sim::{Tick, prefetch};

/// The most tracks that can be on their way and still be acknowledged.
pub const MAX_IN_FLIGHT: usize = ACK_BITS as usize + 1;

/// Which snapshots a client says that it has.
pub struct Arrivals {
    pub newest: Tick,
    /// A bit for each snapshot before that, the latest lowest.
    pub earlier: u32,
}

impl Arrivals {
    fn includes(&self, tick: Tick) -> bool {
        match self.newest.since(tick) / INTERVAL {
            0 => true,
            back @ 1..=ACK_BITS => (self.earlier >> (back - 1)) & 1 == 1,
            _ => false,
        }
    }

    /// Whether a snapshot is too old for these to tell if it arrived.
    fn is_silent_on(&self, tick: Tick) -> bool {
        self.newest.since(tick) > ACK_BITS * INTERVAL
    }
}

#[derive(Default)]
pub struct ClientRow {
    /// What the client is certain to have had, which deltas take for their baseline. With none it
    /// has no such row.
    pub acked: Option<Arc<Track>>,
    /// What it has been sent since, and that is not known to be lost, oldest first.
    in_flight: SmallVec<[Arc<Track>; 2]>,
    /// Whether it may hold something other than those.
    is_in_doubt: bool,
    /// How many snapshots have had no space for its delta.
    pub snapshots_waited: u32,
    /// Whether `acked` is still on its way, on the stream. Until it is there, the client can make
    /// nothing of changes to it, even in a snapshot that arrives.
    pub is_streaming: bool,
}

impl ClientRow {
    /// A row of which the client may hold anything, so that it is sent whole.
    pub fn unknown() -> Self {
        Self { is_in_doubt: true, ..Self::default() }
    }

    /// A row that has just been put on the stream.
    pub fn streaming(track: Arc<Track>) -> Self {
        Self { acked: Some(track), is_streaming: true, ..Self::default() }
    }

    pub fn prefetch_tracks(&self) {
        for track in self.acked.iter().chain(&self.in_flight) {
            prefetch(&**track);
        }
    }

    /// Settles what became of the tracks that were sent up to the newest snapshot that arrived.
    pub fn acknowledge(&mut self, arrivals: &Arrivals) {
        while self.in_flight.first().is_some_and(|track| track.tick <= arrivals.newest) {
            let track = self.in_flight.remove(0);
            if self.is_streaming {
                self.is_in_doubt = true;
            } else if arrivals.includes(track.tick) {
                // Most rows that have gone stay so, and need not be looked at.
                self.acked = if track.ramps.is_empty() { None } else { Some(track) };
                self.is_in_doubt = false;
            } else if arrivals.is_silent_on(track.tick) {
                self.is_in_doubt = true;
            }
        }
    }

    /// Notes that the stream has delivered everything through the tick `streamed`.
    pub fn acknowledge_stream(&mut self, streamed: Tick) {
        if self.is_streaming && self.acked.as_ref().is_some_and(|track| track.tick <= streamed) {
            self.is_streaming = false;
            // Those may have come before their baseline.
            self.is_in_doubt |= !self.in_flight.is_empty();
            self.in_flight.clear();
        }
    }

    /// How many copies of the `actual` row are on their way, with nothing else after them. `None`
    /// if the client is right whatever arrives.
    pub fn copies_in_flight(&self, actual: &SampledRow) -> Option<usize> {
        let newest_first = self.in_flight.iter().rev();
        let copies = newest_first.take_while(|track| actual.agrees_with(track)).count();
        if copies < self.in_flight.len() || self.is_in_doubt {
            return Some(copies);
        }
        let is_certain = match &self.acked {
            Some(acked) => actual.agrees_with(acked),
            None => actual.is_gone(),
        };
        if is_certain { None } else { Some(copies) }
    }

    /// Notes the track that a delta which is being sent would leave the client with.
    pub fn note_sent(&mut self, track: Arc<Track>) {
        self.snapshots_waited = 0;
        self.in_flight.push(track);
        if self.in_flight.len() > MAX_IN_FLIGHT {
            self.in_flight.remove(0);
            self.is_in_doubt = true;
        }
    }
}
