//! What happens to one guest while its host runs.

use super::{Peer, SPECTATOR, Station, Torture};
use crate::Request;
use std::time::Duration;
use tickwright_sim::Tick;

/// The chance that something happens to a guest that is visited.
const FAULT_CHANCE: f32 = 0.3;
/// The chance that a player who has gone joins again.
const REJOIN_CHANCE: f32 = 0.7;
const SHORT_BLACKOUT_MS: u32 = 3000;
/// Long enough for both ends to give up on the connection.
const LONG_BLACKOUT_MS: u32 = 14_000;

impl Torture {
    /// Picks a guest, and may do something to it.
    pub(super) fn visit_guest(&mut self, host: Station) {
        let index = self.rng.below(self.peers.len() as u32) as usize;
        let Peer { station, is_present, .. } = self.peers[index];
        if !is_present || self.lan.status(station).is_host {
            return;
        }
        if self.lan.failure(station).is_some() {
            self.retry_failed_join(host, station);
        } else if self.lan.status(station).confirmed > Tick(0) && self.rng.chance(FAULT_CHANCE) {
            self.afflict_guest(host, station);
        }
    }

    /// It tries again as a player would, when the very handshake is lost for ten seconds.
    pub(super) fn retry_failed_join(&mut self, host: Station, station: Station) {
        if self.lan.failure(station).is_some() && self.lan.journal(station).start.is_none() {
            self.peer_mut(station).is_present = false;
            self.join(host, self.peers[station.index()].player);
        }
    }

    fn afflict_guest(&mut self, host: Station, station: Station) {
        match self.rng.below(12) {
            0..4 => self.black_out_guest(host, station, SHORT_BLACKOUT_MS),
            4 => self.black_out_guest(host, station, LONG_BLACKOUT_MS),
            5 => self.lan.change_address(station),
            6 | 7 => self.join(host, SPECTATOR),
            8 | 9 => {
                self.lan.kill(station);
                self.note_departure(host, station);
            }
            _ => {
                self.lan.request(station, Request::Leave);
                self.note_departure(host, station);
            }
        }
    }

    fn black_out_guest(&mut self, host: Station, station: Station, longest_ms: u32) {
        self.compare_with_host(station, host);
        let sending = Duration::from_millis(self.rng.below(longest_ms).into());
        let receiving = Duration::from_millis(self.rng.below(longest_ms).into());
        self.lan.blackout(station, sending, receiving);
    }

    fn note_departure(&mut self, host: Station, station: Station) {
        self.compare_with_host(station, host);
        self.peer_mut(station).is_present = false;
        if self.rng.chance(REJOIN_CHANCE) {
            self.join(host, self.peers[station.index()].player);
        }
    }
}
