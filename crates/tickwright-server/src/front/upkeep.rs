//! What the server sees to by the clock: time limits, metrics, and draining.

use super::{Entry, Server};
use crate::lock;
use std::time::{Duration, Instant};
use tickwright_net::Phase;
use tickwright_net::parts::Outgoing;

const INTERVAL: Duration = Duration::from_millis(100);
/// How long a match goes on with nobody in it, in case they come back.
const ABANDONED: Duration = Duration::from_secs(30);
const LOBBY_LIMIT: Duration = Duration::from_secs(30 * 60);
/// Losses are reviewed once in so many intervals. An address is named if it has lost this
/// percentage of at least so many datagrams.
const REVIEW: u32 = 50;
const BAD_LOSS: (u64, u32) = (20, 100);

impl Server {
    /// Opens no more rooms. Matches get some time to finish, and are then stopped and saved.
    pub fn drain(&mut self) {
        if self.draining.is_none() {
            self.draining = Some(self.now + self.config.drain);
            let (count, seconds) = (self.rooms.len(), self.config.drain.as_secs());
            self.log().always(Ok(format!(
                "draining: {count} rooms have up to {seconds} seconds to finish"
            )));
        }
    }

    pub(super) fn keep_up(&mut self) {
        if self.now < self.upkeep.0 + INTERVAL {
            return;
        }
        self.upkeep = (self.now, self.upkeep.1.wrapping_add(1));
        self.door.expire(self.now, &mut self.outbox);
        self.pool.watch(INTERVAL);
        let over: Vec<_> = self
            .rooms
            .iter()
            .filter(|(_, it)| self.has_had_its_time(it))
            .map(|(id, _)| *id)
            .collect();
        over.into_iter().for_each(|id| self.stop(id));
        if self.draining.is_some() && self.rooms.is_empty() {
            self.outbox.extend(self.guests.keys().map(|&peer| (peer, Outgoing::Close)));
            self.transport.stop_listening();
        }
        if self.upkeep.1.is_multiple_of(REVIEW) {
            self.review_losses();
            self.log().own_up();
        }
        let mut metrics = lock(&self.pool.commons.metrics);
        (metrics.totals, metrics.connections) =
            (self.transport.totals, self.transport.connections());
        (metrics.rooms, metrics.draining) = (self.rooms.len(), self.draining.is_some());
        metrics.players = self.rooms.values().map(|it| usize::from(it.standing.players)).sum();
        metrics.spectators = self
            .rooms
            .values()
            .map(|it| it.guests.len())
            .sum::<usize>()
            .saturating_sub(metrics.players);
        metrics.pulse = Some(Instant::now());
    }

    fn has_had_its_time(&self, room: &Entry) -> bool {
        let (is_empty, age) = (room.guests.is_empty(), self.now.saturating_sub(room.since));
        match (room.standing.phase < Phase::Playing, self.draining) {
            (true, draining) => is_empty || draining.is_some() || age > LOBBY_LIMIT,
            (false, Some(deadline)) => is_empty || self.now >= deadline,
            (false, None) => is_empty && age > ABANDONED,
        }
    }

    fn review_losses(&mut self) {
        for (address, [dropped, all]) in self.transport.take_losses() {
            if all >= BAD_LOSS.1 && 100 * u64::from(dropped) >= BAD_LOSS.0 * u64::from(all) {
                self.pool.commons.log.limited(Err(format!(
                    "{address} has lost {dropped} of its last {all} datagrams"
                )));
            }
        }
    }
}
