//! Going back to the lobby in the middle of it all, and playing again.

use super::{Station, TIME_LIMIT, Torture};
use crate::{LobbyEdit, Phase, Request, RoomOptions};
use std::time::Duration;
use tickwright_sim::Mode;

/// Long enough for both ends to give up on the connection.
const LONGEST_BLACKOUT_MS: u32 = 14_000;
/// How long the peers get to be back in the lobby, which is longer than a host waits for one.
const LOBBY_LIMIT: Duration = Duration::from_secs(90);
const STEP: Duration = Duration::from_millis(100);

impl Torture {
    /// Ends the match while one guest may be cut off, and starts another, perhaps in the other mode.
    /// If the peers do not come together for that, they play on.
    pub(super) fn play_again(&mut self) {
        if !self.settle() {
            return;
        }
        let host = self.host().expect("they are together");
        let round = self.lan.status(host).round;

        let guests: Vec<_> = self.present().into_iter().filter(|&peer| peer != host).collect();
        if !guests.is_empty() && self.rng.chance(0.6) {
            let guest = guests[self.rng.below(guests.len() as u32) as usize];
            self.lan.run_for(Duration::from_millis(self.rng.below(50).into()));
            let length = Duration::from_millis(self.rng.below(LONGEST_BLACKOUT_MS).into());
            self.lan.blackout(guest, length, length);
        }
        self.lan.request(host, Request::Restart);
        self.gather_in_lobby(host, round + 1);

        if self.rng.chance(0.5) {
            let choices = self.lan.status(host).choices.expect("a host has them");
            let mode = if choices.mode == Mode::Lockstep { Mode::Rollback } else { Mode::Lockstep };
            let choices = RoomOptions { mode, ..(*choices).clone() };
            self.lan.request(host, Request::Configure(LobbyEdit { number: round, choices }));
            self.gather_in_lobby(host, round + 2);
        }

        self.report.rematches += 1;
        while self.lan.status(host).phase == Phase::Lobby {
            assert!(self.lan.now() < TIME_LIMIT, "seed {}: the rematch does not start", self.seed);
            for station in self.present() {
                self.lan.request(station, Request::Ready(true));
            }
            self.lan.request(host, Request::FillWithBots);
            self.lan.run_for(10 * STEP);
        }
    }

    fn gather_in_lobby(&mut self, host: Station, round: u32) {
        let deadline = self.lan.now() + LOBBY_LIMIT;
        loop {
            self.lan.run_for(STEP);
            let mut missing = self.present();
            missing.retain(|&station| {
                let status = self.lan.status(station);
                status.round != round || status.phase != Phase::Lobby || status.outage.is_some()
            });
            if missing.is_empty() {
                return;
            }
            if self.lan.now() >= deadline {
                let is_excused = self.report.has_dreadful_links && !missing.contains(&host);
                assert!(is_excused, "seed {}: {missing:?} are not back in the lobby", self.seed);
                for station in missing {
                    self.lan.request(station, Request::Leave);
                    self.peer_mut(station).is_present = false;
                }
            }
        }
    }
}
