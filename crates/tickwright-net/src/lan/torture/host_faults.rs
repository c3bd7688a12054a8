//! What happens to the host, and what has to come of it.

use super::{SPECTATOR, Station, Torture};
use crate::{Phase, Request};
use std::time::Duration;
use tickwright_sim::Tick;

/// How soon play has to resume, on ordinary links.
const LEAVE_LIMIT: Duration = Duration::from_secs(1);
const KILL_LIMIT: Duration = Duration::from_secs(5);
/// How long a host is frozen or cut off, at most, or the peers are split.
const LONGEST_OUTAGE_MS: u32 = 14_000;
/// How long the peers get to come together, which is longer than a guest tries.
const SETTLING_LIMIT: Duration = Duration::from_secs(50);
/// They have to stay together for this long, so that each has the last plan.
const CALM: Duration = Duration::from_millis(600);
const STEP: Duration = Duration::from_millis(10);
const SECOND_FAULT_CHANCE: f32 = 0.4;
/// The chance that a host which has gone comes back for its seat.
const RETURN_CHANCE: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Leave,
    Kill,
    Freeze,
    CutOff,
    Split,
}

const FAULTS: [Fault; 7] = [
    Fault::Leave,
    Fault::Leave,
    Fault::Kill,
    Fault::Kill,
    Fault::Freeze,
    Fault::CutOff,
    Fault::Split,
];

impl Torture {
    /// Does something to the host, perhaps more while its guests deal with that, and waits for them.
    pub(super) fn afflict_host(&mut self) {
        let was_calm = self.settle();
        let Some(host) = self.host() else { return };
        let before = self.present();
        let guests = before.len() - 1;
        let first = self.inflict(host);
        let mut must_recover = guests >= 2 || (guests == 1 && first != Fault::Kill);
        if self.rng.chance(SECOND_FAULT_CHANCE) {
            let has_stranded_guests = self.inflict_second(host);
            must_recover = guests >= 3 && !has_stranded_guests && self.has_players();
        } else if was_calm && must_recover {
            self.time_recovery(host, first);
        }

        let has_recovered = self.settle();
        let is_excused = !was_calm || self.report.has_dreadful_links || self.is_decided();
        assert!(
            has_recovered || !must_recover || is_excused,
            "seed {}: {guests} guests have not come together after {first:?}",
            self.seed
        );
        if !has_recovered {
            self.dismiss_stragglers();
        }
        for station in before {
            let peer = self.peers[station.index()];
            if !peer.is_present
                && let Some(host) = self.host()
                && self.rng.chance(RETURN_CHANCE)
            {
                self.join(host, peer.player);
            }
        }
    }

    fn inflict(&mut self, victim: Station) -> Fault {
        let fault = FAULTS[self.rng.below(FAULTS.len() as u32) as usize];
        let length = Duration::from_millis(self.rng.below(LONGEST_OUTAGE_MS).into());
        self.report.host_faults += 1;
        match fault {
            Fault::Leave => self.lan.request(victim, Request::Leave),
            Fault::Kill => self.lan.kill(victim),
            Fault::Freeze => self.lan.freeze(victim, length),
            Fault::CutOff => match self.rng.below(4) {
                0 => self.lan.blackout(victim, length, Duration::ZERO),
                1 => self.lan.blackout(victim, Duration::ZERO, length),
                _ => self.lan.blackout(victim, length, length),
            },
            Fault::Split => self.split(length),
        }
        match fault {
            Fault::Leave | Fault::Kill => self.peer_mut(victim).is_present = false,
            Fault::Freeze | Fault::CutOff => self.peer_mut(victim).was_cut_off = true,
            Fault::Split => {}
        }
        fault
    }

    /// Parts some of the peers from a majority of the guests, or from half of them.
    fn split(&mut self, length: Duration) {
        let mut guests = self.present();
        let hosts: Vec<_> =
            guests.extract_if(.., |&mut peer| self.lan.status(peer).is_host).collect();
        let mut minority = if self.rng.chance(0.6) { hosts } else { Vec::new() };
        for _ in 0..self.rng.below(guests.len() as u32 / 2 + 1) {
            minority.push(guests.swap_remove(self.rng.below(guests.len() as u32) as usize));
        }
        for &station in &minority {
            self.peer_mut(station).was_cut_off = true;
        }
        self.lan.split(&minority, length);
    }

    /// Hits the successor as it takes over, or any guest while they are choosing one. Returns whether
    /// that leaves guests between two hosts: the first comes back, and they have not reached the second.
    fn inflict_second(&mut self, first_host: Station) -> bool {
        const ELECTION_MS: u32 = 4000;
        let mut victim = None;
        if self.rng.chance(0.5) {
            let limit = Duration::from_millis((2 * ELECTION_MS).into());
            self.wait_for(limit, |torture| torture.host().is_some_and(|host| host != first_host));
            victim = self.host();
            self.lan.run_for(Duration::from_millis(self.rng.below(500).into()));
        } else {
            let longest_ms = if self.rng.chance(0.3) { 300 } else { ELECTION_MS };
            self.lan.run_for(Duration::from_millis(self.rng.below(longest_ms).into()));
        }
        // The earliest guest is the likeliest successor.
        let earliest = self.present().into_iter().find(|&station| station != first_host);
        let Some(victim) = victim.or(earliest) else { return false };
        let mut stranded = Vec::new();
        if self.peers[first_host.index()].is_present && self.lan.status(victim).is_host {
            stranded = self.present();
            stranded.retain(|&guest| self.lan.host_of(guest).is_some_and(|host| host != victim));
        }
        for &guest in &stranded {
            self.peer_mut(guest).was_cut_off = true;
        }
        self.report.second_faults += 1;
        self.inflict(victim);
        !stranded.is_empty()
    }

    fn time_recovery(&mut self, old_host: Station, fault: Fault) {
        let limit = match fault {
            Fault::Leave => LEAVE_LIMIT,
            Fault::Kill => KILL_LIMIT,
            _ => return,
        };
        let began = self.lan.now();
        let old = self.lan.status(old_host);
        // It may yet confirm one more tick, before it sees the request to leave.
        let last: Tick = old.confirmed + 1;
        let has_resumed = self.wait_for(SETTLING_LIMIT, |torture| {
            let mut guests = torture.present().into_iter().map(|guest| torture.lan.status(guest));
            guests.all(|guest| guest.migrations > old.migrations && guest.confirmed > last)
        });
        let time = self.lan.now() - began;
        if self.is_decided() {
            return;
        }
        let is_in_time = (has_resumed && time <= limit) || self.report.has_dreadful_links;
        assert!(is_in_time, "seed {}: play resumes {time:?} after a {fault:?}", self.seed);
        if fault == Fault::Leave {
            self.report.resumed_after_leave.push(time);
        } else {
            self.report.resumed_after_kill.push(time);
        }
    }

    /// Returns whether `condition` has come to hold within `limit`, and before the match's end.
    fn wait_for(&mut self, limit: Duration, condition: impl Fn(&Self) -> bool) -> bool {
        let deadline = self.lan.now() + limit;
        while !condition(self) {
            if self.lan.now() >= deadline || self.is_decided() {
                return false;
            }
            self.lan.run_for(STEP);
        }
        true
    }

    /// Waits until all who are present play under one host, and returns whether they do.
    pub(super) fn settle(&mut self) -> bool {
        let deadline = self.lan.now() + SETTLING_LIMIT;
        let mut calm_since = self.lan.now();
        while self.lan.now() < calm_since + CALM {
            let has_lost_one = self.present().into_iter().any(|station| {
                self.lan.failure(station).is_some() && self.lan.journal(station).start.is_some()
            });
            if self.lan.now() >= deadline || has_lost_one || self.is_decided() {
                return false;
            }
            self.lan.run_for(10 * STEP);
            if let Some(host) = self.host() {
                for station in self.present() {
                    self.retry_failed_join(host, station);
                }
            }
            if !self.is_together() {
                calm_since = self.lan.now();
            }
        }
        let host = self.host().expect("they are together");
        for station in self.present() {
            self.compare_with_host(station, host);
        }
        true
    }

    fn is_together(&self) -> bool {
        let Some(host) = self.host() else { return false };
        let present = self.present();
        let is_in_step = |guest: Station| {
            let status = self.lan.status(guest);
            self.lan.host_of(guest) == Some(host)
                && status.phase == Phase::Playing
                && status.outage.is_none()
                && usize::from(status.voter_count) == present.len() - 1
        };
        !self.lan.has_faults() && present.iter().all(|&peer| peer == host || is_in_step(peer))
    }

    /// Spectators cannot tell that the last player has gone too, and elect nobody without that one.
    fn has_players(&self) -> bool {
        self.peers.iter().any(|peer| peer.is_present && peer.player != SPECTATOR)
    }

    /// Those that have not found the host go home.
    fn dismiss_stragglers(&mut self) {
        let host = self.host();
        for station in self.present() {
            let is_with_host = self.lan.host_of(station) == host
                && self.lan.status(station).outage.is_none()
                && self.lan.failure(station).is_none();
            if Some(station) != host && (host.is_none() || !is_with_host) {
                self.lan.request(station, Request::EndMatch);
                self.peer_mut(station).is_present = false;
            }
        }
    }
}
