//! The last minute of confirmed frames, from which a guest that was away can catch up.

use crate::sliding_window::SendWindow;
use crate::succession::Position;
use std::collections::VecDeque;
use tickwright_sim::{TICK_RATE, Tick};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const KEPT_TICKS: u64 = 60 * TICK_RATE as u64;
const BYTE_LIMIT: usize = 16 << 20;

#[derive(Clone, Default)]
pub struct FrameLog {
    /// The oldest position that it can serve.
    oldest: Position,
    newest: Tick,
    /// One for each later tick that has a record.
    entries: VecDeque<Entry>,
    /// Their records, end to end.
    bytes: VecDeque<u8>,
}

#[derive(Clone, Copy)]
struct Entry {
    position: Position,
    length: usize,
}

impl FrameLog {
    pub fn starting_at(position: Position) -> Self {
        Self { oldest: position, newest: position.tick, ..Self::default() }
    }

    pub fn position(&self) -> Position {
        Position { tick: self.newest, digest: self.digest_at(self.newest) }
    }

    fn digest_at(&self, tick: Tick) -> u64 {
        match self.entries.partition_point(|entry| entry.position.tick <= tick) {
            0 => self.oldest.digest,
            count => self.entries[count - 1].position.digest,
        }
    }

    /// Adds the next tick, with its encoded frame unless that has nothing to say.
    pub fn push(&mut self, tick: Tick, record: Option<&[u8]>) {
        if let Some(record) = record {
            let digest = xxh3_64_with_seed(record, self.position().digest ^ tick.0);
            let position = Position { tick, digest };
            self.entries.push_back(Entry { position, length: record.len() });
            self.bytes.extend(record);
        }
        self.newest = tick;
        while let Some(entry) = self.entries.pop_front_if(|entry| {
            entry.position.tick + KEPT_TICKS < tick || self.bytes.len() > BYTE_LIMIT
        }) {
            self.bytes.drain(..entry.length);
            self.oldest = entry.position;
        }
    }

    /// Whether a peer at `position` has come our way, and can be sent all that it lacks.
    pub fn contains(&self, position: Position) -> bool {
        (self.oldest.tick..=self.newest).contains(&position.tick)
            && self.digest_at(position.tick) == position.digest
    }

    /// The frames that follow a tick that it [contains](Self::contains), ready to send.
    pub fn window_after(&self, tick: Tick) -> SendWindow {
        let mut window = SendWindow::new(tick);
        let mut start = 0;
        for entry in &self.entries {
            let end = start + entry.length;
            if entry.position.tick > tick {
                let record = self.bytes.range(start..end).copied().collect();
                window.push(entry.position.tick, Some(record));
            }
            start = end;
        }
        if window.newest() < self.newest {
            window.push(self.newest, None);
        }
        window
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log_with(records: &[(u64, &[u8])], last: u64) -> FrameLog {
        let mut log = FrameLog::default();
        for tick in 1..=last {
            let record = records.iter().find(|(at, _)| *at == tick);
            log.push(Tick(tick), record.map(|(_, bytes)| *bytes));
        }
        log
    }

    #[test]
    fn it_contains_the_positions_of_its_own_past_and_no_others() {
        let log = log_with(&[(2, b"a"), (5, b"b")], 9);
        assert!(log.contains(log_with(&[], 1).position()));
        assert!(log.contains(log_with(&[(2, b"a")], 4).position()));
        assert!(!log.contains(log_with(&[(2, b"x")], 4).position()));
        assert!(!log.contains(log_with(&[(3, b"a")], 4).position()));
        assert!(!log.contains(log_with(&[(2, b"a")], 5).position()));
        assert!(!log.contains(log_with(&[(2, b"a"), (5, b"b")], 10).position()));
    }

    #[test]
    fn it_forgets_what_is_over_a_minute_old() {
        let log = log_with(&[(2, b"a"), (5, b"b"), (3000, b"c")], KEPT_TICKS + 10);
        assert!(!log.contains(log_with(&[(2, b"a")], 4).position()));
        assert!(log.contains(log_with(&[(2, b"a"), (5, b"b")], 5).position()));

        let batches = log.window_after(Tick(5)).flush(100).datagrams;
        assert_eq!(batches[0].last(), Tick(KEPT_TICKS + 10));
        assert_eq!(batches[0].records.len(), 1);
        assert_eq!(&batches[0].records[0].bytes[..], b"c");
    }
}
