//! Allocations whose players have yet to come.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub struct Allocations {
    /// How long the players of an allocation are expected.
    timeout: Duration,
    /// The deadline of each allocation that has raised the counter `rooms`, the oldest first.
    counted_deadlines: VecDeque<Instant>,
    /// The counter as it would be if nobody else had changed it.
    expected_count: i64,
    /// Agones' stamp of the last allocation. One that raises no counter shows in this alone.
    last_stamp: Option<String>,
    /// The deadline of the last allocation, until it has passed.
    last_deadline: Option<Instant>,
    /// How many rooms the server had opened at the last update.
    rooms_opened: u64,
}

impl Allocations {
    pub fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            counted_deadlines: VecDeque::new(),
            expected_count: 0,
            last_stamp: None,
            last_deadline: None,
            rooms_opened: 0,
        }
    }

    /// Takes in Agones' stamp and counter, and how many rooms have been opened since the start.
    pub fn update(&mut self, now: Instant, stamp: Option<&str>, count: i64, rooms_opened: u64) {
        let deadline = now + self.timeout;
        if stamp != self.last_stamp.as_deref() {
            self.last_stamp = stamp.map(String::from);
            self.last_deadline = Some(deadline);
        }

        // What others have added to the counter are new allocations.
        for _ in self.expected_count..count {
            self.counted_deadlines.push_back(deadline);
        }
        self.expected_count = count;

        // Each new room answers the oldest allocation.
        for _ in self.rooms_opened..rooms_opened {
            self.counted_deadlines.pop_front();
        }
        self.rooms_opened = rooms_opened;

        self.counted_deadlines.retain(|deadline| *deadline > now);
        if self.last_deadline.is_some_and(|deadline| deadline <= now) {
            self.last_deadline = None;
        }
    }

    /// Notes that the server itself has changed the counter to `count`.
    pub fn expect_count(&mut self, count: i64) {
        self.expected_count = count;
    }

    /// How many rooms the counter includes that are not open yet.
    pub fn pending_rooms(&self) -> usize {
        self.counted_deadlines.len()
    }

    /// Whether a player may be on the way.
    pub fn are_pending(&self) -> bool {
        self.last_deadline.is_some() || !self.counted_deadlines.is_empty()
    }
}
