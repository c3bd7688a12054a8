//! The deltas of one tick, encoded.
//!
//! Clients that have been told the same of a row share one track of it. Its next delta is then worked
//! out for the first of them alone, and leaves them all sharing the next track.

use super::bits::{BitWriter, number_length};
use super::delta::Head;
use super::samples::SampledRow;
use super::track::Track;
use std::ops::Range;
use std::sync::Arc;
use tickwright_sim::{Replication, Scratch, Tick, World};

/// Few ticks have more deltas than fit in this many bytes.
const TYPICAL_BYTES: usize = 1000;

pub struct DeltaCache {
    tick: Tick,
    /// The body of every delta. Each starts at a whole byte.
    bodies: BitWriter,
    /// By row, the delta that was last made for a client that does not own it. It is empty in a game
    /// that keeps secrets, where each client has another view of a row's past.
    shared: Scratch<Option<SharedDelta>>,
}

struct SharedDelta {
    baseline: Option<Arc<Track>>,
    body: Range<usize>,
    track: Arc<Track>,
}

/// A delta as one client is sent it.
pub(super) struct EncodedDelta {
    row: u32,
    head: Head,
    /// Which bits of its cache's `bodies`.
    body: Range<usize>,
}

impl EncodedDelta {
    /// In bits.
    pub fn length(&self) -> usize {
        self.head.length() + self.body.len()
    }

    /// The most bits that it takes in a list.
    pub fn length_in_list(&self) -> usize {
        self.length() + number_length(self.row.into())
    }
}

impl DeltaCache {
    /// For the snapshots of this world's tick.
    pub fn new(replication: &Replication, world: &World) -> Self {
        let mut shared = Scratch::default();
        if !replication.keeps_secrets() {
            shared.resize_with(Replication::rows(world) as usize, || None);
        }
        Self { tick: world.tick(), bodies: BitWriter::with_capacity(TYPICAL_BYTES), shared }
    }

    /// The delta that takes a client from `baseline` to `actual`, and the track that it then has.
    pub(super) fn encode(
        &mut self,
        row: u32,
        actual: &SampledRow,
        baseline: Option<&Arc<Track>>,
        default_baseline: Tick,
    ) -> (EncodedDelta, Arc<Track>) {
        let baseline = baseline.filter(|track| actual.can_build_on(track));
        let head = Head::new(baseline.map(|track| track.tick), self.tick, default_baseline);
        let slot = if actual.is_owned { None } else { self.shared.get_mut(row as usize) };
        if let Some(Some(shared)) = &slot
            && shared.baseline.as_ref().map(Arc::as_ptr) == baseline.map(Arc::as_ptr)
        {
            return (EncodedDelta { row, head, body: shared.body.clone() }, shared.track.clone());
        }

        let old_track = baseline.map(Arc::as_ref);
        let delta = actual.delta_from(old_track);
        let track = delta.apply(old_track, self.tick);
        let track = Arc::new(track.expect("a delta fits the baseline that it was made from"));

        self.bodies.pad_to_byte();
        let start = self.bodies.length;
        delta.write_body(&mut self.bodies);
        let body = start..self.bodies.length;

        if let Some(slot) = slot {
            let baseline = baseline.cloned();
            *slot = Some(SharedDelta { baseline, body: body.clone(), track: track.clone() });
        }
        (EncodedDelta { row, head, body }, track)
    }

    /// Writes a list of its deltas, in the order of their rows.
    pub(super) fn write_list(&self, bits: &mut BitWriter, mut deltas: Vec<EncodedDelta>) {
        deltas.sort_unstable_by_key(|delta| delta.row);
        bits.number(deltas.len() as u64);
        let mut next_row = 0;
        for EncodedDelta { row, head, body } in deltas {
            bits.number((row - next_row).into());
            head.write(bits);
            bits.append_part(&self.bodies, body);
            next_row = row + 1;
        }
    }
}
