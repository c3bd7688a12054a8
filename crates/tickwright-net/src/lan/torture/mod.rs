//! A match in which everything that can go wrong with a network does.

mod guest_faults;
mod host_faults;
mod rematch;
mod verdict;

use super::{Conditions, Lan, Station};
use crate::{HostOptions, JoinOptions, LocalPlayer, Phase, Pilot, PlayerId, Request};
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Mode, Payload, Program, Rng, Tick, World};

/// The match is played at least this far, unless it is decided or loses its last host.
const LAST_TICK: Tick = Tick(900);
/// Nobody arrives in the last seconds, when a slow one would find the match over.
const LAST_FAULT_TICK: Tick = Tick(600);
/// Where there are two matches, the first ends here.
const REMATCH_TICK: Tick = Tick(200);
const FAULT_INTERVAL: Duration = Duration::from_millis(500);
/// The chance, in each such interval, that something happens to the host.
const HOST_FAULT_CHANCE: f32 = 0.2;
const MAX_HOST_FAULTS: u32 = 2;
const TIME_LIMIT: Duration = Duration::from_secs(1200);

/// The numbers that stand for a spectator and for the first host. Other players have those between.
const SPECTATOR: u8 = 0;
const FIRST_HOST: u8 = u8::MAX;

/// The worst that one station's link can be. A packet between two guests crosses two.
struct LinkLimits {
    loss: f32,
    /// One way.
    delay_ms: u32,
    jitter_ms: u32,
}

/// Up to 150 ms of round trip and 10% loss between any two.
const ORDINARY: LinkLimits = LinkLimits { loss: 0.05, delay_ms: 37, jitter_ms: 10 };
/// Up to 800 ms and 51%.
const DREADFUL: LinkLimits = LinkLimits { loss: 0.3, delay_ms: 200, jitter_ms: 60 };
const MAX_DUPLICATION: f32 = 0.1;

/// What one torture has seen.
#[derive(Debug, Default)]
pub struct TortureReport {
    /// Confirmed hashes that were compared with another peer's, or with a replay.
    pub hashes_compared: usize,
    /// Whether its links were the worse kind, on which times are not held to a limit.
    pub has_dreadful_links: bool,
    /// Times that a host left, was killed, frozen or cut off, or that the peers were split.
    pub host_faults: u32,
    /// How many of those came during a migration, or just after one.
    pub second_faults: u32,
    /// The time from each lone leave of a host until every guest had confirmed a later tick.
    pub resumed_after_leave: Vec<Duration>,
    /// The same for each lone kill.
    pub resumed_after_kill: Vec<Duration>,
    /// Times that a peer which had been cut off gave up ticks of its own to rejoin the others.
    pub divergences: u32,
    /// How many machines had several players.
    pub shared_machines: u32,
    /// Times that all went back to the lobby, and played again.
    pub rematches: u32,
    /// The most changes of level that a peer has been through in its last match.
    pub level_changes: u32,
}

struct Torture {
    seed: u64,
    lan: Lan,
    rng: Rng,
    program: Arc<dyn Program>,
    /// Each station that ever took part.
    peers: Vec<Peer>,
    /// How many people are at the host's machine, and then at that of each other player.
    party_sizes: Vec<u8>,
    /// Whether a second match follows the first.
    has_rematch: bool,
    report: TortureReport,
}

#[derive(Clone, Copy)]
struct Peer {
    station: Station,
    /// Stations with the same number are the same player.
    player: u8,
    /// Whether it is still meant to be in the match.
    is_present: bool,
    /// Whether it has been out of the others' reach while they may have chosen a host.
    was_cut_off: bool,
}

impl Lan {
    /// Plays at least 15 game seconds among 2 to 8 bots on several machines, with loss, delay, jitter,
    /// duplication, blackouts, clock skew, new addresses, joins and leaves. Hosts leave, and are
    /// killed, frozen and cut off, also during a migration, and the peers are split. All is chosen by
    /// `seed`: if it is odd some machines have several seats, and one seed in three has a rematch.
    /// `new_world` is given the number of seats.
    ///
    /// Returns how many confirmed hashes it compared. Panics with the seed if peers that are together
    /// disagree, if a replay does not play to its peer's last hash, or if play does not go on where it
    /// should.
    pub fn torture(
        program: &Arc<dyn Program>,
        seed: u64,
        new_world: impl FnOnce(u16) -> World,
    ) -> usize {
        Self::torture_in_detail(program, seed, new_world).hashes_compared
    }

    /// The same, with all that it has measured.
    #[doc(hidden)]
    pub fn torture_in_detail(
        program: &Arc<dyn Program>,
        seed: u64,
        new_world: impl FnOnce(u16) -> World,
    ) -> TortureReport {
        let mut rng = Rng::new(!seed);
        let seats = 2 + rng.below(7) as u8;
        let mut report =
            TortureReport { has_dreadful_links: rng.chance(0.4), ..Default::default() };
        let party_sizes = party_sizes(seats, seed);
        report.shared_machines = party_sizes.iter().filter(|&&size| size > 1).count() as u32;
        let machines = party_sizes.len() as u8;
        let mut torture = Torture {
            seed,
            lan: Self::seeded(seed),
            rng,
            program: program.clone(),
            peers: Vec::new(),
            party_sizes,
            has_rematch: seed % 3 == 1,
            report,
        };
        let host = torture.start_host(new_world(seats.into()));
        for player in 1..machines {
            torture.join(host, player);
        }
        torture.play();
        torture.verify();
        torture.report
    }
}

/// Shares the seats out among two machines or more.
fn party_sizes(seats: u8, seed: u64) -> Vec<u8> {
    let mut rng = Rng::new(seed);
    let mut sizes = vec![1; seats.into()];
    if seed % 2 == 1 {
        for _ in 0..=rng.below(3) {
            if sizes.len() > 2
                && let Some(size) = sizes.pop()
            {
                let other = rng.below(sizes.len() as u32) as usize;
                sizes[other] += size;
            }
        }
    }
    sizes
}

impl Torture {
    fn start_host(&mut self, world: World) -> Station {
        let as_guest = self.join_options(FIRST_HOST);
        let options = HostOptions {
            mode: if self.rng.chance(0.6) { Mode::Rollback } else { Mode::Lockstep },
            player: Some((as_guest.name.clone(), as_guest.pilot)),
            players: as_guest.players(),
            lasts: self.has_rematch,
            identity: Some(PlayerId::of(&as_guest.secret)),
            as_guest: Some(as_guest),
            seed: self.seed,
            input_delay: if self.rng.chance(0.3) { Some(self.rng.below(12) as u8) } else { None },
            ..HostOptions::default()
        };
        let station = self.lan.host(self.program.clone(), world, options);
        self.add_peer(station, FIRST_HOST);
        station
    }

    fn join_options(&mut self, player: u8) -> JoinOptions {
        let machine = if player == FIRST_HOST { 0 } else { player.into() };
        let size = if player == SPECTATOR { 1 } else { self.party_sizes[machine] };
        let mut players = Vec::new();
        for place in 0..size {
            let name = if place == 0 {
                format!("player {player}")
            } else {
                format!("friend {place} of {player}")
            };
            players.push(LocalPlayer { loadout: self.usual_loadout(), ..LocalPlayer::new(name) });
        }
        JoinOptions {
            name: players[0].name.clone(),
            players,
            stays: self.has_rematch,
            pilot: Pilot::Bot(self.rng.bits().into()),
            spectate: player == SPECTATOR,
            secret: [player; 32],
            ..JoinOptions::default()
        }
    }

    fn usual_loadout(&self) -> Option<Payload> {
        self.program.profile()?.default_loadout(self.program.info().name)
    }

    fn join(&mut self, host: Station, player: u8) {
        let limits = if self.report.has_dreadful_links { DREADFUL } else { ORDINARY };
        let longest_delay = 1 + self.rng.below(limits.delay_ms);
        let jitter = self.rng.below(longest_delay.min(limits.jitter_ms));
        let conditions = Conditions::default()
            .loss(self.rng.range(0.0..limits.loss))
            .duplication(self.rng.range(0.0..MAX_DUPLICATION))
            .delay_ms(longest_delay - jitter..longest_delay);
        let options = self.join_options(player);
        let station = self.lan.join(self.program.clone(), host, options, conditions);
        self.lan.skew(station, self.rng.range(0.99..1.01).into());
        self.add_peer(station, player);
    }

    fn add_peer(&mut self, station: Station, player: u8) {
        self.lan.record(station);
        self.peers.push(Peer { station, player, is_present: true, was_cut_off: false });
    }

    fn peer_mut(&mut self, station: Station) -> &mut Peer {
        &mut self.peers[station.index()]
    }

    /// The stations that are meant to be in the match.
    fn present(&self) -> Vec<Station> {
        self.peers.iter().filter(|peer| peer.is_present).map(|peer| peer.station).collect()
    }

    /// Of the hosts that are running, the latest.
    fn host(&self) -> Option<Station> {
        let mut latest = None;
        for station in self.present() {
            let status = self.lan.status(station);
            if status.is_host && status.phase <= Phase::Playing {
                latest = latest.max(Some((status.migrations, station)));
            }
        }
        latest.map(|(_, station)| station)
    }

    /// Whether the game itself has ended the match, for anybody.
    fn is_decided(&self) -> bool {
        self.peers.iter().any(|peer| self.lan.journal(peer.station).has_seen_result)
    }

    fn play_to(&mut self, last: Tick) {
        let mut episodes = 0;
        while let Some(host) = self.host()
            && self.lan.status(host).confirmed < last
            && !self.is_decided()
        {
            assert!(self.lan.now() < TIME_LIMIT, "seed {}: the match does not advance", self.seed);
            let tick = self.lan.status(host).confirmed;
            if tick < LAST_FAULT_TICK {
                self.visit_guest(host);
            }
            if tick > Tick(0) && episodes < MAX_HOST_FAULTS && self.rng.chance(HOST_FAULT_CHANCE) {
                episodes += 1;
                self.afflict_host();
            }
            self.lan.run_for(FAULT_INTERVAL);
        }
    }

    fn play(&mut self) {
        if self.has_rematch {
            self.play_to(REMATCH_TICK);
            self.play_again();
        }
        self.play_to(LAST_TICK);

        let worlds = self.peers.iter().filter_map(|peer| self.lan.confirmed_world(peer.station));
        self.report.level_changes = worlds.map(|world| world.level().number).max().unwrap_or(0);

        if self.host().is_some() {
            let has_settled = self.settle();
            assert!(
                has_settled || self.report.has_dreadful_links || self.is_decided(),
                "seed {}: not everybody is back in the match",
                self.seed
            );
        }
        for station in self.present() {
            if self.lan.status(station).is_host {
                self.lan.request(station, Request::EndMatch);
            }
        }
        self.lan.run_out(TIME_LIMIT);
    }
}
