//! What the server does by the clock: time limits, saves, metrics, and draining.

use super::Server;
use super::entry::{RoomEntry, StopReason};
use crate::agones::Agones;
use crate::metrics::ServerStats;
use crate::room::RoomMessage;
use crate::saver::SaveJob;
use std::time::{Duration, Instant};
use tickwright_net::parts::{Losses, Outgoing};
use tickwright_net::{Phase, Request};
use tracing::info;

const MAINTENANCE_INTERVAL: Duration = Duration::from_millis(100);
const SAVE_INTERVAL: Duration = Duration::from_secs(30);
/// A server that drains may be killed at any moment.
const DRAINING_SAVE_INTERVAL: Duration = Duration::from_secs(1);
const LOBBY_TIMEOUT: Duration = Duration::from_secs(30 * 60);
/// Lost datagrams and suppressed log lines are reported once in so many maintenance intervals.
const INTERVALS_PER_REPORT: u32 = 50;
/// An address is logged if it has lost this percentage of at least so many datagrams.
const BAD_LOSS_PERCENT: u64 = 20;
const BAD_LOSS_MIN_DATAGRAMS: u32 = 100;

impl Server {
    /// Saves every match, and opens no more rooms. Matches get some time to finish, and are then
    /// stopped and saved again.
    pub fn drain(&mut self) {
        if self.is_draining() {
            return;
        }
        self.drain_deadline = Some(self.now + self.config.drain);
        self.save_matches(Duration::ZERO);

        let count = self.rooms.len();
        let seconds = self.config.drain.as_secs();
        info!("draining: {count} rooms have up to {seconds} seconds to finish");
    }

    /// Does nothing until an interval has passed since the last time.
    pub(super) fn run_maintenance(&mut self) {
        if self.now < self.last_maintenance_at + MAINTENANCE_INTERVAL {
            return;
        }
        self.last_maintenance_at = self.now;
        self.maintenance_count = self.maintenance_count.wrapping_add(1);

        self.handshake.expire(self.now, &mut self.outbox);
        self.pool.abandon_hung_rooms(MAINTENANCE_INTERVAL);
        if self.rooms.is_empty() && self.agones.as_ref().is_some_and(Agones::should_drain) {
            self.drain();
        }

        let save_interval = if self.is_draining() { DRAINING_SAVE_INTERVAL } else { SAVE_INTERVAL };
        self.save_matches(save_interval);
        self.stop_overdue_rooms();
        self.start_resumed_matches();
        if self.is_draining() && self.rooms.is_empty() {
            self.close_all_connections();
        }

        if self.maintenance_count.is_multiple_of(INTERVALS_PER_REPORT) {
            self.report_packet_loss();
            self.guest_log().report_suppressed();
        }
        self.publish_stats();
    }

    /// Saves those that were last saved at least `interval` ago.
    fn save_matches(&mut self, interval: Duration) {
        for entry in self.rooms.values_mut() {
            let is_due = self.now >= entry.saved_at + interval;
            if is_due && !entry.is_finalised && entry.is_worth_saving() {
                entry.saved_at = self.now;
                self.saver.send(SaveJob::Save {
                    metadata: entry.metadata.clone(),
                    checkpoint: entry.checkpoint.clone(),
                });
            }
        }
    }

    fn stop_overdue_rooms(&mut self) {
        let mut overdue = Vec::new();
        for (&id, entry) in &self.rooms {
            if let Some(reason) = self.reason_to_stop(entry) {
                overdue.push((id, reason));
            }
        }
        for (id, reason) in overdue {
            self.stop_room(id, reason);
        }
    }

    fn reason_to_stop(&self, entry: &RoomEntry) -> Option<StopReason> {
        let is_empty = entry.guests.is_empty();
        let idle_for = self.now.saturating_sub(entry.idle_since);

        let is_lobby = entry.status.phase < Phase::Playing;
        if is_lobby {
            if is_empty || idle_for > LOBBY_TIMEOUT {
                return Some(StopReason::Idle);
            }
            if self.is_draining() {
                return Some(StopReason::Drained);
            }
        } else if let Some(deadline) = self.drain_deadline {
            if is_empty || self.now >= deadline {
                return Some(StopReason::Drained);
            }
        } else if is_empty && idle_for > self.config.timeouts.empty_match {
            return Some(StopReason::Idle);
        }
        None
    }

    /// Bots stand in for the players who have not come back, as long as one has.
    fn start_resumed_matches(&mut self) {
        for (&id, entry) in &mut self.rooms {
            let is_due = entry.starts_at.is_some_and(|time| time <= self.now);
            if is_due && entry.status.phase == Phase::Lobby && entry.status.players > 0 {
                entry.starts_at = Some(self.now + self.config.timeouts.returning_players);
                self.room_outbox.push((id, RoomMessage::Request(Request::FillWithBots)));
            }
        }
    }

    fn close_all_connections(&mut self) {
        for &peer in self.guests.keys() {
            self.outbox.push((peer, Outgoing::Close));
        }
        self.transport.stop_listening();
    }

    fn report_packet_loss(&mut self) {
        let guest_log = &self.pool.context.guest_log;
        for (address, Losses { dropped, total }) in self.transport.take_losses() {
            let is_bad = 100 * u64::from(dropped) >= BAD_LOSS_PERCENT * u64::from(total);
            if is_bad && total >= BAD_LOSS_MIN_DATAGRAMS {
                guest_log
                    .warn(format!("{address} has lost {dropped} of its last {total} datagrams"));
            }
        }
    }

    fn publish_stats(&self) {
        let entries = self.rooms.values();
        let players: usize = entries.clone().map(|entry| usize::from(entry.status.players)).sum();
        let guests_in_rooms: usize = entries.map(|entry| entry.guests.len()).sum();

        self.pool.context.metrics.publish(ServerStats {
            totals: self.transport.totals,
            connections: self.transport.connections(),
            rooms: self.rooms.len(),
            rooms_opened: self.rooms_opened,
            players,
            spectators: guests_in_rooms.saturating_sub(players),
            is_draining: self.is_draining(),
            published_at: Some(Instant::now()),
        });
    }
}
