//! A match in which everything that can go wrong with a network does.

use super::{Conditions, Lan, Station};
use crate::{Error, HostOptions, JoinOptions, Pilot, Request};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Mode, Program, Rng, Tick, World};

const LAST_TICK: Tick = Tick(900);
/// Nobody arrives in the last seconds, when a slow one would find the match over.
const LAST_FAULT_TICK: Tick = Tick(600);
/// This often, a guest is picked, and with this chance something happens to it.
const FAULT_INTERVAL: Duration = Duration::from_millis(500);
const FAULT_CHANCE: f32 = 0.3;
/// The chance that a guest that has gone joins again.
const REJOIN_CHANCE: f32 = 0.7;

const MAX_LOSS: f32 = 0.3;
const MAX_DUPLICATION: f32 = 0.1;
/// One way.
const MAX_DELAY_MS: u32 = 200;
const MAX_JITTER_MS: u32 = 60;
const MAX_BLACKOUT_MS: u32 = 3000;

/// The number that stands for a spectator. Players have those from 1 on.
const SPECTATOR: u8 = 0;

struct Torture {
    seed: u64,
    lan: Lan,
    rng: Rng,
    program: Arc<dyn Program>,
    host: Station,
    /// Each guest that ever joined.
    guests: Vec<GuestRecord>,
}

#[derive(Clone, Copy)]
struct GuestRecord {
    station: Station,
    /// Guests with the same number are the same player.
    player: u8,
    /// Whether it is still meant to be in the match.
    is_present: bool,
}

impl Lan {
    /// Plays 15 game seconds among 2 to 8 bots on as many machines, with up to 30% loss, up to
    /// 400 ms of round trip, jitter, duplication, blackouts, clock skew, joins and leaves, all
    /// chosen by `seed`. `new_world` is given the number of seats.
    ///
    /// Returns how many confirmed hashes it compared with an offline run of the same frames.
    /// Panics with the seed if one differs, or if a guest that stayed does not reach the end.
    pub fn torture(
        program: &Arc<dyn Program>,
        seed: u64,
        new_world: impl FnOnce(u16) -> World,
    ) -> usize {
        let mut lan = Self::seeded(seed);
        let mut rng = Rng::new(!seed);
        let seats = 2 + rng.below(7) as u8;
        let mode = if rng.chance(0.6) { Mode::Rollback } else { Mode::Lockstep };
        let input_delay = if rng.chance(0.3) { Some(rng.below(12) as u8) } else { None };
        let options = HostOptions {
            mode,
            player: Some(("host".into(), Pilot::Bot(seed))),
            seed,
            input_delay,
            last_tick: Some(LAST_TICK),
            ..HostOptions::default()
        };
        let host = lan.host(program.clone(), new_world(seats.into()), options);

        let program = program.clone();
        let mut torture = Torture { seed, lan, rng, program, host, guests: Vec::new() };
        for player in 1..seats {
            torture.join(player);
        }
        torture.play();
        torture.verify()
    }
}

impl Torture {
    fn join(&mut self, player: u8) {
        let longest_delay = 1 + self.rng.below(MAX_DELAY_MS);
        let loss = self.rng.range(0.0..MAX_LOSS);
        let duplication = self.rng.range(0.0..MAX_DUPLICATION);
        let jitter = self.rng.below(longest_delay.min(MAX_JITTER_MS));
        let conditions = Conditions::default()
            .loss(loss)
            .duplication(duplication)
            .delay_ms(longest_delay - jitter..longest_delay);

        let options = JoinOptions {
            name: format!("guest {player}"),
            pilot: Pilot::Bot(self.rng.bits().into()),
            spectate: player == SPECTATOR,
            secret: [player; 32],
            ..JoinOptions::default()
        };
        let station = self.lan.join(self.program.clone(), self.host, options, conditions);
        self.lan.skew(station, self.rng.range(0.99..1.01).into());
        self.guests.push(GuestRecord { station, player, is_present: true });
    }

    fn play(&mut self) {
        const TIME_LIMIT: Duration = Duration::from_secs(1200);
        const TIME_TO_FINISH: Duration = Duration::from_secs(600);

        while self.lan.status(self.host).confirmed < LAST_FAULT_TICK {
            assert!(self.lan.now() < TIME_LIMIT, "seed {}: the match does not advance", self.seed);
            self.lan.run_for(FAULT_INTERVAL);
            let index = self.rng.below(self.guests.len() as u32) as usize;
            self.visit_guest(index);
        }
        self.lan.run_out(TIME_TO_FINISH);
    }

    fn visit_guest(&mut self, index: usize) {
        let GuestRecord { station, player, is_present } = self.guests[index];
        if !is_present {
            return;
        }
        if self.lan.failure(station).is_some() {
            // It tries again as a player would, when the very handshake is lost for ten seconds.
            if self.lan.journal(station).start.is_none() {
                self.guests[index].is_present = false;
                self.join(player);
            }
        } else if self.lan.status(station).confirmed > Tick(0) && self.rng.chance(FAULT_CHANCE) {
            self.inject_fault(index);
        }
    }

    fn inject_fault(&mut self, index: usize) {
        let station = self.guests[index].station;
        match self.rng.below(5) {
            0 | 1 => {
                let sending = Duration::from_millis(self.rng.below(MAX_BLACKOUT_MS).into());
                let receiving = Duration::from_millis(self.rng.below(MAX_BLACKOUT_MS).into());
                self.lan.blackout(station, sending, receiving);
            }
            2 => self.join(SPECTATOR),
            3 => {
                self.lan.kill(station);
                self.note_departure(index);
            }
            _ => {
                self.lan.request(station, Request::Leave);
                self.note_departure(index);
            }
        }
    }

    fn note_departure(&mut self, index: usize) {
        self.guests[index].is_present = false;
        if self.rng.chance(REJOIN_CHANCE) {
            self.join(self.guests[index].player);
        }
    }

    /// Returns how many hashes it has compared.
    fn verify(&self) -> usize {
        let seed = self.seed;
        let journal = self.lan.journal(self.host);
        let offline = journal.offline_hashes(&self.program).expect("the frames run offline");
        assert!(!offline.is_empty(), "seed {seed}: the host has confirmed nothing");
        assert!(journal.hashes == offline, "seed {seed}: the host differs from an offline run");

        let mut compared = offline.len();
        for guest in &self.guests {
            self.verify_guest(guest, &offline);
            compared += self.lan.journal(guest.station).hashes.len();
        }
        compared
    }

    fn verify_guest(&self, guest: &GuestRecord, offline: &BTreeMap<Tick, u64>) {
        let seed = self.seed;
        let station = guest.station;
        let journal = self.lan.journal(station);
        let status = self.lan.status(station);
        for (tick, hash) in &journal.hashes {
            assert_eq!(Some(hash), offline.get(tick), "seed {seed}: {station:?} differs at {tick}");
        }
        assert_eq!(status.counters.desyncs, 0, "seed {seed}: {station:?} differs");

        let failure = self.lan.failure(station);
        let never_got_in = journal.start.is_none()
            && matches!(failure, Some(Error::Refused(_) | Error::Disconnected(_)));
        if guest.is_present && !never_got_in {
            let stopped_at = status.confirmed;
            assert!(
                failure.is_none(),
                "seed {seed}: {station:?} stopped at {stopped_at}: {failure:?}"
            );
            let end = self.lan.status(self.host).confirmed;
            assert_eq!(stopped_at, end, "seed {seed}: {station:?} stopped early");
        }
    }
}
