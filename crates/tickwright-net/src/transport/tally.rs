//! Counting what a host's connections carry, and holding each to a rate.

use std::time::{Duration, Instant};

/// A guest may send this many messages and datagrams at once, and then one in each interval.
const BURST: u32 = 2000;
const INTERVAL: Duration = Duration::from_millis(1);

/// Since a transport began. Bytes are those of UDP payloads.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Totals {
    /// Received and sent.
    pub bytes: [u64; 2],
    /// Received and sent.
    pub packets: [u64; 2],
    /// Datagrams of guests' that never came, or were over the rate, and packets to them that were lost.
    pub dropped: [u64; 2],
    /// Packets that came again.
    pub duplicates: u64,
    /// Datagrams that came after a later one.
    pub reordered: u64,
    /// Packets that belong to no connection and start none.
    pub strays: u64,
    /// Connections that were over a limit.
    pub refused: u64,
}

/// What has come on one connection.
pub struct Tally {
    /// The ends of the last packets, which are their authentication tags.
    tags: [u32; 32],
    packets: usize,
    /// The number of the newest datagram, and a bit for it and for each before it that has come.
    newest: u8,
    seen: u32,
    /// Datagrams that were dropped, of how many, since this was last taken.
    pub recent: [u32; 2],
    /// When it will have its whole burst again.
    rested_at: Instant,
}

impl Tally {
    pub fn new(now: Instant) -> Self {
        Self {
            tags: [0; 32],
            packets: 0,
            newest: 0,
            seen: u32::MAX,
            recent: [0; 2],
            rested_at: now,
        }
    }

    pub fn count_packet(&mut self, packet: &[u8], totals: &mut Totals) {
        let tag = packet.last_chunk().map_or(0, |end| u32::from_le_bytes(*end));
        totals.duplicates += u64::from(self.tags.contains(&tag));
        self.packets += 1;
        self.tags[self.packets % self.tags.len()] = tag;
    }

    /// One counts as dropped when 32 later ones have been sent.
    pub fn count_datagram(&mut self, number: u8, totals: &mut Totals) {
        match number.wrapping_sub(self.newest) {
            ahead @ 1..=224 => {
                let window = u64::from(self.seen) << ahead.min(32) | 1;
                let dropped = u32::from(ahead) - (window >> 32).count_ones();
                self.newest = number;
                self.seen = window as u32;
                self.recent = [
                    self.recent[0].saturating_add(dropped),
                    self.recent[1].saturating_add(ahead.into()),
                ];
                totals.dropped[0] += u64::from(dropped);
            }
            behind => {
                self.seen |= 1 << behind.wrapping_neg();
                totals.reordered += 1;
            }
        }
    }

    /// Counts a message or a datagram against the rate, if that allows it.
    pub fn allows(&mut self, now: Instant) -> bool {
        let allows = self.rested_at < now + INTERVAL * BURST;
        self.rested_at = self.rested_at.max(now) + INTERVAL * u32::from(allows);
        allows
    }
}

#[test]
#[expect(clippy::disallowed_methods, reason = "the only way to get an `Instant`")]
fn datagrams_are_told_apart_as_late_or_lost_while_their_numbers_wrap() {
    let mut tally = Tally::new(Instant::now());
    let mut totals = Totals::default();
    let numbers = [1, 3, 2].into_iter().chain(4..250).chain(260..300).chain(400..500);
    numbers.for_each(|number: u32| tally.count_datagram(number as u8, &mut totals));
    assert_eq!((totals.reordered, totals.dropped[0], tally.recent), (1, 110, [110, 499]));
}
