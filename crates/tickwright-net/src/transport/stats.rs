//! Counting what a host's connections carry.

/// How many recent packets a new one is compared with, to tell if it is a duplicate.
const REMEMBERED_PACKETS: usize = 32;
/// A datagram counts as dropped when this many later ones have been sent.
const REORDER_WINDOW: u8 = 32;

/// A count for each direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByDirection {
    /// From the peers to us.
    pub received: u64,
    /// From us to the peers.
    pub sent: u64,
}

/// What a transport has carried since it began.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Totals {
    /// Bytes of UDP payload.
    pub bytes: ByDirection,
    /// UDP packets.
    pub packets: ByDirection,
    /// Datagrams from guests that never came or were over the rate limit, and packets to guests that
    /// were lost.
    pub dropped: ByDirection,
    /// Packets that came again.
    pub duplicates: u64,
    /// Datagrams that came after a later one.
    pub reordered: u64,
    /// Packets that belong to no connection and start none.
    pub strays: u64,
    /// Connections that were over a limit.
    pub refused: u64,
}

/// What became of the datagrams that one guest sent in some time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    /// How many did not arrive.
    pub dropped: u32,
    /// How many it sent.
    pub total: u32,
}

/// What has arrived on one connection.
pub struct ReceiveStats {
    /// The ends of the last packets, which are their authentication tags. It is a ring.
    tags: [u32; REMEMBERED_PACKETS],
    packets: usize,
    /// The number of the newest datagram.
    newest: u8,
    /// A bit for the newest datagram and each before it, the newest lowest, set if it has arrived.
    arrived: u32,
    /// Since this was last taken.
    pub losses: Losses,
}

impl ReceiveStats {
    pub fn new() -> Self {
        Self {
            tags: [0; REMEMBERED_PACKETS],
            packets: 0,
            newest: 0,
            arrived: u32::MAX,
            losses: Losses::default(),
        }
    }

    pub fn count_packet(&mut self, packet: &[u8], totals: &mut Totals) {
        let tag = packet.last_chunk().map_or(0, |end| u32::from_le_bytes(*end));
        if self.tags.contains(&tag) {
            totals.duplicates += 1;
        }
        self.packets += 1;
        self.tags[self.packets % REMEMBERED_PACKETS] = tag;
    }

    /// `number` is the guest's count of its datagrams, which wraps.
    pub fn count_datagram(&mut self, number: u8, totals: &mut Totals) {
        let behind = self.newest.wrapping_sub(number);
        if behind < REORDER_WINDOW {
            self.arrived |= 1 << behind;
            totals.reordered += 1;
            return;
        }

        // As many datagrams leave the window as enter it. Those that leave unseen are dropped.
        let ahead = number.wrapping_sub(self.newest);
        let shifted = (u64::from(self.arrived) << ahead.min(REORDER_WINDOW)) | 1;
        let left_after_arriving = (shifted >> REORDER_WINDOW).count_ones();
        let dropped = u32::from(ahead) - left_after_arriving;
        self.newest = number;
        self.arrived = shifted as u32;

        self.losses.dropped = self.losses.dropped.saturating_add(dropped);
        self.losses.total = self.losses.total.saturating_add(ahead.into());
        totals.dropped.received += u64::from(dropped);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn datagrams_are_told_apart_as_late_or_lost_while_their_numbers_wrap() {
        let mut stats = ReceiveStats::new();
        let mut totals = Totals::default();
        for number in [1_u32, 3, 2].into_iter().chain(4..250).chain(260..300).chain(400..500) {
            stats.count_datagram(number as u8, &mut totals);
        }
        assert_eq!(totals.reordered, 1);
        assert_eq!(totals.dropped.received, 110);
        assert_eq!(stats.losses, Losses { dropped: 110, total: 499 });
    }
}
