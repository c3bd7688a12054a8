//! A record for each tick, most of them empty, delivered in order over lossy datagrams.
//!
//! Every datagram repeats all that is not yet acknowledged. What would make that too big goes
//! once on the reliable stream instead. Intents travel this way to the host, and frames back.

use crate::ProtocolError;
use crate::wire::{Batch, Record};
use bytes::Bytes;
use std::collections::{BTreeMap, VecDeque};
use tickwright_sim::{Payload, Tick};

/// The most bytes of records in one datagram, leaving room for every header within 1,200.
const DATAGRAM_LIMIT: usize = 1000;
/// Records are streamed in messages of about this many bytes.
const MESSAGE_SIZE: usize = 16 << 10;
/// What a record costs besides its bytes.
const RECORD_OVERHEAD: usize = 4;
/// A batch may end this many ticks past the last one taken: five minutes.
const MAX_TICKS_AHEAD: u64 = 18_000;

fn cost(record: &Bytes) -> usize {
    record.len() + RECORD_OVERHEAD
}

/// The sending end, which keeps each record until it is acknowledged or streamed.
pub struct SendWindow {
    /// Records through this tick need not be sent again.
    settled: Tick,
    newest: Tick,
    /// The records after `settled` that are not empty, oldest first.
    records: VecDeque<(Tick, Bytes)>,
}

/// What a [`SendWindow`] has to send.
pub struct DueBatches {
    /// Each goes in a message on the control channel.
    pub stream: Vec<Batch>,
    /// Each goes in a datagram. There is at least one.
    pub datagrams: Vec<Batch>,
}

impl SendWindow {
    /// A window whose first record is of the tick that follows `after`.
    pub fn new(after: Tick) -> Self {
        Self { settled: after, newest: after, records: VecDeque::new() }
    }

    /// The tick of the last record that was pushed.
    pub fn newest(&self) -> Tick {
        self.newest
    }

    /// Adds the record of `tick`; those of any ticks passed over are empty.
    pub fn push(&mut self, tick: Tick, record: Option<Bytes>) {
        debug_assert!(tick > self.newest);
        self.newest = tick;
        if let Some(record) = record {
            self.records.push_back((tick, record));
        }
    }

    /// Stops repeating the records through `tick`.
    pub fn acknowledge(&mut self, tick: Tick) {
        self.settled = self.settled.max(tick.min(self.newest));
        while self.records.front().is_some_and(|(tick, _)| *tick <= self.settled) {
            self.records.pop_front();
        }
    }

    /// `budget` is how many bytes of records may be repeated.
    pub fn flush(&mut self, budget: usize) -> DueBatches {
        let mut stream = Vec::new();
        if !self.fits_in_datagrams(budget) {
            let through = self.last_tick_to_stream(budget);
            stream = self.batches(through, MESSAGE_SIZE);
            // The stream is reliable, so they are as good as acknowledged.
            self.acknowledge(through);
        }
        DueBatches { stream, datagrams: self.batches(self.newest, DATAGRAM_LIMIT) }
    }

    fn fits_in_datagrams(&self, budget: usize) -> bool {
        let costs = self.records.iter().map(|(_, record)| cost(record));
        costs.clone().all(|cost| cost <= DATAGRAM_LIMIT) && costs.sum::<usize>() <= budget
    }

    /// The newest records are the most urgent, so half a budget of those stays in datagrams.
    fn last_tick_to_stream(&self, budget: usize) -> Tick {
        let mut kept = 0;
        for (tick, record) in self.records.iter().rev() {
            kept += cost(record);
            if kept > budget / 2 || cost(record) > DATAGRAM_LIMIT {
                return *tick;
            }
        }
        self.settled
    }

    /// Covers the ticks from `settled` to `through` with batches of about `limit` bytes at most.
    fn batches(&self, through: Tick, limit: usize) -> Vec<Batch> {
        let mut batches = Vec::new();
        let mut batch = Batch::empty_after(self.settled);
        let mut size = 0;
        for (tick, record) in self.records.iter().take_while(|(tick, _)| *tick <= through) {
            let previous = *tick - 1;
            if size > 0 && size + cost(record) > limit {
                batch.count = previous.since(batch.after) as u32;
                batches.push(batch);
                batch = Batch::empty_after(previous);
                size = 0;
            }
            size += cost(record);
            let offset = previous.since(batch.after) as u32;
            batch.records.push(Record { offset, bytes: record.to_vec().into() });
        }

        batch.count = through.since(batch.after) as u32;
        batches.push(batch);
        batches
    }
}

/// The receiving end, which puts the records back in order.
pub struct ReceiveWindow {
    /// The last tick that was handed out.
    taken: Tick,
    /// Every record through this tick has arrived.
    through: Tick,
    /// Runs of ticks that have arrived beyond a gap: from after the key, through the value.
    later_runs: BTreeMap<Tick, Tick>,
    records: BTreeMap<Tick, Payload>,
    /// The size of `records`.
    bytes: usize,
    byte_limit: usize,
}

/// One tick out of a [`ReceiveWindow`].
pub struct ReceivedTick {
    pub tick: Tick,
    /// `None` if the sender had nothing to say about this tick.
    pub record: Option<Payload>,
}

impl ReceiveWindow {
    /// A window whose first record is of the tick that follows `after`.
    pub fn new(after: Tick, byte_limit: usize) -> Self {
        Self {
            taken: after,
            through: after,
            later_runs: BTreeMap::new(),
            records: BTreeMap::new(),
            bytes: 0,
            byte_limit,
        }
    }

    /// Every record through this tick has arrived.
    pub fn through(&self) -> Tick {
        self.through
    }

    /// How many ticks can be taken.
    pub fn ready(&self) -> u64 {
        self.through.since(self.taken)
    }

    /// The tick of the first record that has arrived and has yet to be taken.
    pub fn next_record(&self) -> Option<Tick> {
        self.records.keys().next().copied()
    }

    pub fn add(&mut self, batch: Batch) -> Result<(), ProtocolError> {
        let last = batch.last();
        if last > self.taken + MAX_TICKS_AHEAD {
            return Err(ProtocolError::TooFarAhead { tick: last, taken: self.taken });
        }

        for record in batch.records {
            let tick = batch.after + u64::from(record.offset) + 1;
            if tick > last {
                return Err(ProtocolError::RecordOutsideBatch);
            }
            if tick > self.through && !self.records.contains_key(&tick) {
                self.bytes += record.bytes.len();
                self.records.insert(tick, record.bytes);
            }
        }
        if self.bytes > self.byte_limit {
            return Err(ProtocolError::TooMuchBuffered { limit: self.byte_limit });
        }

        if batch.after <= self.through {
            self.through = self.through.max(last);
        } else {
            let run_end = self.later_runs.entry(batch.after).or_insert(last);
            *run_end = last.max(*run_end);
        }
        while let Some(run) = self.later_runs.first_entry()
            && *run.key() <= self.through
        {
            self.through = self.through.max(run.remove());
        }
        Ok(())
    }

    /// The next tick, if it has arrived and is no later than `limit`.
    pub fn take(&mut self, limit: Tick) -> Option<ReceivedTick> {
        if self.taken >= self.through.min(limit) {
            return None;
        }
        self.taken = self.taken + 1;
        let record = self.records.remove(&self.taken);
        if let Some(record) = &record {
            self.bytes -= record.len();
        }
        Some(ReceivedTick { tick: self.taken, record })
    }
}
