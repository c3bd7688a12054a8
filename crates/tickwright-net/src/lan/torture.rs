//! A match in which everything that can go wrong with a network does.

use super::{Conditions, Lan, Station};
use crate::{Error, HostOptions, JoinOptions, Mode, Pilot, Request};
use std::{sync::Arc, time::Duration};
use tickwright_sim::{Program, Rng, Tick, World};

const LAST_TICK: u64 = 900;
/// The chance, each half second, that something happens to a guest.
const MISHAP: f32 = 0.3;

struct Torture {
    lan: Lan,
    rng: Rng,
    program: Arc<dyn Program>,
    host: Station,
    /// Each guest that ever joined, with the number of its player, and whether it is still meant
    /// to be there.
    guests: Vec<(Station, u8, bool)>,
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
        let options = HostOptions {
            mode: if rng.chance(0.6) { Mode::Rollback } else { Mode::Lockstep },
            player: Some(("host".into(), Pilot::Bot(seed))),
            seed,
            input_delay: rng.chance(0.3).then(|| rng.below(12) as u8),
            last_tick: Some(Tick(LAST_TICK)),
            ..HostOptions::default()
        };
        let host = lan.host(program.clone(), new_world(seats.into()), options);
        let mut torture = Torture { lan, rng, program: program.clone(), host, guests: Vec::new() };
        (1..seats).for_each(|player| torture.join(player, false));
        torture.play(seed);
        torture.verify(seed)
    }
}

impl Torture {
    fn join(&mut self, player: u8, spectate: bool) {
        let longest = 1 + self.rng.below(200);
        let conditions = Conditions::default()
            .loss(self.rng.range(0.0..0.3))
            .duplication(self.rng.range(0.0..0.1))
            .delay_ms(longest - self.rng.below(longest.min(60))..longest);
        let name = format!("guest {player}");
        let pilot = Pilot::Bot(self.rng.bits().into());
        let options =
            JoinOptions { name, pilot, spectate, secret: [player; 32], ..JoinOptions::default() };
        let station = self.lan.join(self.program.clone(), self.host, options, conditions);
        self.lan.skew(station, self.rng.range(0.99..1.01).into());
        self.guests.push((station, player, true));
    }

    fn play(&mut self, seed: u64) {
        // Nobody arrives in the last seconds, when a slow one would find the match over.
        while self.lan.status(self.host).confirmed < Tick(LAST_TICK * 2 / 3) {
            assert!(
                self.lan.now() < Duration::from_secs(1200),
                "seed {seed}: the match does not advance"
            );
            self.lan.run_for(Duration::from_millis(500));
            let at = self.rng.below(self.guests.len() as u32) as usize;
            let (station, player, present) = self.guests[at];
            if present && self.lan.failure(station).is_some() {
                // As a player would, when the very handshake is lost for ten seconds.
                self.guests[at].2 = self.lan.journal(station).start.is_some();
                if !self.guests[at].2 {
                    self.join(player, player == 0);
                }
            } else if present
                && self.lan.status(station).confirmed > Tick(0)
                && self.rng.chance(MISHAP)
            {
                self.mishap(at);
            }
        }
        self.lan.run_out(Duration::from_secs(600));
    }

    fn mishap(&mut self, at: usize) {
        let (station, player, _) = self.guests[at];
        match self.rng.below(5) {
            0 | 1 => {
                let [sending, receiving] =
                    [(); 2].map(|()| Duration::from_millis(self.rng.below(3000).into()));
                self.lan.blackout(station, sending, receiving);
            }
            2 => self.join(0, true),
            how => {
                if how == 3 {
                    self.lan.kill(station)
                } else {
                    self.lan.request(station, Request::Leave)
                }
                self.guests[at].2 = false;
                if self.rng.chance(0.7) {
                    self.join(player, player == 0);
                }
            }
        }
    }

    fn verify(&self, seed: u64) -> usize {
        let host = self.lan.journal(self.host);
        let offline = host.offline_hashes(&self.program).expect("the frames run offline");
        assert!(
            host.hashes == offline && !offline.is_empty(),
            "seed {seed}: the host differs from an offline run"
        );
        let mut compared = offline.len();
        for &(station, _, present) in &self.guests {
            let journal = self.lan.journal(station);
            let status = self.lan.status(station);
            let wrong = journal.hashes.iter().find(|(tick, hash)| offline.get(tick) != Some(hash));
            assert_eq!(
                (wrong, status.counters.desyncs),
                (None, 0),
                "seed {seed}: {station:?} differs"
            );
            compared += journal.hashes.len();
            let failure = self.lan.failure(station);
            let never_got_in = journal.start.is_none()
                && matches!(failure, Some(Error::Refused(_) | Error::Connection(_)));
            if present && !never_got_in {
                let end = self.lan.status(self.host).confirmed;
                assert!(
                    failure.is_none() && status.confirmed == end,
                    "seed {seed}: {station:?} stopped at {}: {failure:?}",
                    status.confirmed
                );
            }
        }
        compared
    }
}
