//! Allocations whose players have yet to come.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub struct Allocations {
    patience: Duration,
    /// When each runs out that has raised the counter `rooms`, the oldest first.
    counted: VecDeque<Instant>,
    /// The counter as it would be if nobody else had changed it.
    expected: i64,
    /// Agones' stamp of the last allocation. One that raises no counter shows in this alone.
    stamp: Option<String>,
    /// When that one runs out.
    last: Option<Instant>,
    /// How many rooms the server had opened at the last look.
    opened: u64,
}

impl Allocations {
    pub fn new(patience: Duration) -> Self {
        Self { patience, counted: VecDeque::new(), expected: 0, stamp: None, last: None, opened: 0 }
    }

    /// Takes in what Agones says, and how many rooms have been opened in all.
    pub fn update(&mut self, now: Instant, stamp: Option<&str>, count: i64, opened: u64) {
        if stamp != self.stamp.as_deref() {
            self.stamp = stamp.map(Into::into);
            self.last = Some(now + self.patience);
        }
        for _ in self.expected..count {
            self.counted.push_back(now + self.patience);
        }
        self.expected = count;
        for _ in self.opened..opened {
            self.counted.pop_front();
        }
        self.opened = opened;
        self.counted.retain(|until| *until > now);
        self.last.take_if(|until| *until <= now);
    }

    /// We have changed the counter to this.
    pub fn expect(&mut self, count: i64) {
        self.expected = count;
    }

    /// How many rooms the counter holds that are not open yet.
    pub fn counted(&self) -> usize {
        self.counted.len()
    }

    /// Whether a player may be on the way.
    pub fn are_pending(&self) -> bool {
        self.last.is_some() || !self.counted.is_empty()
    }
}
