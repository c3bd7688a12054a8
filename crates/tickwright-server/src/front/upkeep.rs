//! What the server sees to by the clock: time limits, saves, metrics, and draining.

use super::{Entry, Server, Stop};
use crate::room::Mail;
use crate::saves::Job;
use crate::{agones::Agones, lock};
use std::time::{Duration, Instant};
use tickwright_net::parts::Outgoing;
use tickwright_net::{Phase, Request};

const INTERVAL: Duration = Duration::from_millis(100);
/// How often a match is saved, and how often once the server may be killed at any moment.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);
const DRAINING_SAVE_INTERVAL: Duration = Duration::from_secs(1);
const LOBBY_LIMIT: Duration = Duration::from_secs(30 * 60);
/// Losses are reviewed once in so many intervals. An address is named if it has lost this
/// percentage of at least so many datagrams.
const REVIEW: u32 = 50;
const BAD_LOSS: (u64, u32) = (20, 100);

impl Server {
    /// Saves every match, and opens no more rooms. Matches get some time to finish, and are then
    /// stopped and saved again.
    pub fn drain(&mut self) {
        if self.draining.is_none() {
            self.draining = Some(self.now + self.config.drain);
            self.save_matches(Duration::ZERO);
            let count = self.rooms.len();
            let seconds = self.config.drain.as_secs();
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
        if self.agones.as_ref().is_some_and(Agones::is_retired) && self.rooms.is_empty() {
            self.drain();
        }
        let is_draining = self.draining.is_some();
        self.save_matches(if is_draining { DRAINING_SAVE_INTERVAL } else { SAVE_INTERVAL });
        let over = self.rooms.iter().filter_map(|(id, it)| Some((*id, self.reason_to_stop(it)?)));
        for (id, why) in over.collect::<Vec<_>>() {
            self.stop(id, why);
        }
        self.start_resumed_matches();
        if self.draining.is_some() && self.rooms.is_empty() {
            self.outbox.extend(self.guests.keys().map(|&peer| (peer, Outgoing::Close)));
            self.transport.stop_listening();
        }
        if self.upkeep.1.is_multiple_of(REVIEW) {
            self.review_losses();
            self.log().own_up();
        }
        let mut metrics = lock(&self.pool.commons.metrics);
        metrics.totals = self.transport.totals;
        metrics.connections = self.transport.connections();
        metrics.rooms = self.rooms.len();
        metrics.draining = self.draining.is_some();
        metrics.opened = self.opened;
        metrics.players = self.rooms.values().map(|it| usize::from(it.standing.players)).sum();
        metrics.spectators = self
            .rooms
            .values()
            .map(|it| it.guests.len())
            .sum::<usize>()
            .saturating_sub(metrics.players);
        metrics.pulse = Some(Instant::now());
    }

    /// Saves those that were last saved at least `interval` ago.
    fn save_matches(&mut self, interval: Duration) {
        for entry in self.rooms.values_mut() {
            if !entry.is_settled && self.now >= entry.saved_at + interval && entry.is_worth_saving()
            {
                entry.saved_at = self.now;
                self.saver.give(Job::Save(entry.room.clone(), entry.checkpoint.clone()));
            }
        }
    }

    fn reason_to_stop(&self, room: &Entry) -> Option<Stop> {
        let is_empty = room.guests.is_empty();
        let age = self.now.saturating_sub(room.since);
        match (room.standing.phase < Phase::Playing, self.draining) {
            (true, _) if is_empty || age > LOBBY_LIMIT => Some(Stop::Idle),
            (true, draining) => draining.map(|_| Stop::Drained),
            (false, Some(deadline)) => (is_empty || self.now >= deadline).then_some(Stop::Drained),
            (false, None) => (is_empty && age > self.config.patience.empty).then_some(Stop::Idle),
        }
    }

    /// Bots stand in for the players who have not come back, as long as one has.
    fn start_resumed_matches(&mut self) {
        for (&id, entry) in &mut self.rooms {
            if entry.standing.phase == Phase::Lobby
                && entry.standing.players > 0
                && entry.starts_at.is_some_and(|time| time <= self.now)
            {
                entry.starts_at = Some(self.now + self.config.patience.returning);
                self.mail.push((id, Mail::Request(Request::FillWithBots)));
            }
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
