//! A record for each tick, most of them empty, delivered in order over lossy datagrams.
//!
//! Every datagram repeats all that is not yet acknowledged. What would make that too big goes
//! once on the reliable stream instead. Intents travel this way to the host, and frames back.

use crate::Error;
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use tickwright_sim::{Payload, Tick};

/// The most bytes of records in one datagram, leaving room for every header within 1,200.
const DATAGRAM: usize = 1000;
/// Records are streamed in messages of about this size.
const MESSAGE: usize = 16 << 10;
/// What a record costs besides its bytes.
const OVERHEAD: usize = 4;

/// The records of the `count` ticks that follow `after`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Batch {
    pub after: Tick,
    pub count: u32,
    /// Those that are not empty, each with its place in the batch, from 0.
    pub records: Vec<(u32, Payload)>,
}

impl Batch {
    pub fn last(&self) -> Tick {
        self.after + self.count.into()
    }
}

pub struct Outbox {
    acked: Tick,
    /// Records through this tick need not be sent again.
    settled: Tick,
    newest: Tick,
    records: VecDeque<(Tick, Bytes)>,
}

/// What an [`Outbox`] has to send.
pub struct Flush {
    pub stream: Vec<Batch>,
    /// At least one.
    pub datagrams: Vec<Batch>,
}

impl Outbox {
    /// An outbox whose first record is of the tick that follows `after`.
    pub fn new(after: Tick) -> Self {
        Self { acked: after, settled: after, newest: after, records: VecDeque::new() }
    }

    pub fn newest(&self) -> Tick {
        self.newest
    }

    /// Adds the record of `tick`; those of any ticks passed over are empty.
    pub fn push(&mut self, tick: Tick, record: Option<Bytes>) {
        debug_assert!(tick > self.newest);
        self.newest = tick;
        self.records.extend(record.map(|record| (tick, record)));
    }

    pub fn acknowledge(&mut self, tick: Tick) {
        self.acked = self.acked.max(tick.min(self.newest));
        self.settle(self.acked);
    }

    fn settle(&mut self, tick: Tick) {
        self.settled = self.settled.max(tick);
        while self.records.pop_front_if(|(tick, _)| *tick <= self.settled).is_some() {}
    }

    /// `budget` is how many bytes of records may be repeated.
    pub fn flush(&mut self, budget: usize) -> Flush {
        let cost = |record: &Bytes| record.len() + OVERHEAD;
        let mut stream = Vec::new();
        if self.records.iter().any(|(_, record)| cost(record) > DATAGRAM)
            || self.records.iter().map(|(_, record)| cost(record)).sum::<usize>() > budget
        {
            // The newest are the most urgent, so those stay in datagrams.
            let mut kept = 0;
            let overflow = self.records.iter().rev().find(|(_, record)| {
                kept += cost(record);
                kept > budget / 2 || cost(record) > DATAGRAM
            });
            let through = overflow.map_or(self.settled, |(tick, _)| *tick);
            stream = self.batches(through, MESSAGE);
            self.settle(through);
        }
        Flush { stream, datagrams: self.batches(self.newest, DATAGRAM) }
    }

    fn batches(&self, through: Tick, limit: usize) -> Vec<Batch> {
        let mut batches = Vec::new();
        let mut size = 0;
        let mut batch = Batch { after: self.settled, ..Batch::default() };
        for (tick, record) in self.records.iter().take_while(|(tick, _)| *tick <= through) {
            if size > 0 && size + record.len() + OVERHEAD > limit {
                batch.count = (*tick - 1).since(batch.after) as u32;
                batches.push(std::mem::replace(
                    &mut batch,
                    Batch { after: *tick - 1, ..Batch::default() },
                ));
                size = 0;
            }
            size += record.len() + OVERHEAD;
            batch.records.push(((*tick - 1).since(batch.after) as u32, record.to_vec().into()));
        }
        batch.count = through.since(batch.after) as u32;
        batches.push(batch);
        batches
    }
}

pub struct Inbox {
    taken: Tick,
    /// Every record through this tick has arrived.
    through: Tick,
    /// Later runs of ticks that have arrived: from after the key through the value.
    islands: BTreeMap<Tick, Tick>,
    records: BTreeMap<Tick, Payload>,
    bytes: usize,
    byte_limit: usize,
}

impl Inbox {
    /// A batch may end this many ticks past the last one taken: five minutes.
    const HORIZON: u64 = 18_000;

    pub fn new(after: Tick, byte_limit: usize) -> Self {
        Self {
            taken: after,
            through: after,
            islands: BTreeMap::new(),
            records: BTreeMap::new(),
            bytes: 0,
            byte_limit,
        }
    }

    pub fn through(&self) -> Tick {
        self.through
    }

    /// How many ticks can be taken.
    pub fn ready(&self) -> u64 {
        self.through.since(self.taken)
    }

    pub fn add(&mut self, batch: Batch) -> Result<(), Error> {
        let last = batch.last();
        if last > self.taken + Self::HORIZON {
            return Err(Error::Protocol(format!("tick {last} is too far ahead of {}", self.taken)));
        }
        for (place, record) in batch.records {
            let tick = batch.after + u64::from(place) + 1;
            if tick > last {
                return Err(Error::Protocol("a record lies outside its batch".into()));
            }
            if tick > self.through && !self.records.contains_key(&tick) {
                self.bytes += record.len();
                self.records.insert(tick, record);
            }
        }
        if self.bytes > self.byte_limit {
            return Err(Error::Protocol(format!(
                "more than {} MiB is waiting",
                self.byte_limit >> 20
            )));
        }
        self.islands.entry(batch.after).and_modify(|end| *end = last.max(*end)).or_insert(last);
        while let Some(island) =
            self.islands.first_entry().filter(|island| *island.key() <= self.through)
        {
            self.through = self.through.max(island.remove());
        }
        Ok(())
    }

    /// The next tick and its record, if it has arrived and is no later than `limit`.
    pub fn take(&mut self, limit: Tick) -> Option<(Tick, Option<Payload>)> {
        (self.taken < self.through.min(limit)).then(|| {
            self.taken = self.taken + 1;
            let record = self.records.remove(&self.taken);
            self.bytes -= record.as_ref().map_or(0, |record| record.len());
            (self.taken, record)
        })
    }
}
