//! Real sessions on a simulated wire, in virtual time.

mod conditions;
mod journal;
mod tamper;
mod torture;

use crate::{Error, HostOptions, JoinOptions, Phase, Recorder, Request, Session, Status, Timeline};
pub use conditions::Conditions;
pub use journal::Journal;
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::{sync::Arc, time::Duration};
pub use tamper::tamper;
use tickwright_sim::{Game, Orders, Program, Rng, Tick, World};

/// The wire drops larger UDP payloads, as some VPNs do.
const PAYLOAD_LIMIT: usize = 1200;
/// The IPv4 and UDP headers of a packet.
const HEADERS: u64 = 28;
const QUEUE_LIMIT: Duration = Duration::from_secs(1);

/// Names a machine on a [`Lan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Station(usize);

/// What a station has sent and received, in bytes with IP and UDP headers.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Traffic {
    /// Put on the wire, whether or not it arrived.
    pub sent: u64,
    /// Sent to it, whether or not it arrived.
    pub addressed: u64,
    /// Packets of its own that were too large for the wire.
    pub oversized: u64,
}

/// A seeded network for tests. The same seed gives the same packets at the same times.
pub struct Lan {
    seed: u64,
    rng: Rng,
    now: Duration,
    machines: Vec<Machine>,
    /// By time of arrival and a running number.
    in_flight: BTreeMap<(Duration, u64), Packet>,
    launched: u64,
}

struct Packet {
    from: Station,
    to: Station,
    bytes: Vec<u8>,
}

struct Machine {
    session: Session,
    program: Arc<dyn Program>,
    journal: Journal,
    conditions: Conditions,
    /// Its clock read `.1` when the wire's read `.0`, and has run at `.2` times its pace since.
    clock: (Duration, Duration, f64),
    /// Until when it cannot send, and cannot receive.
    dark_until: [Duration; 2],
    uplink_free: Duration,
    killed: bool,
    wake: Duration,
    traffic: Traffic,
}

impl Machine {
    fn local_time(&self, now: Duration) -> Duration {
        self.clock.1 + (now - self.clock.0).mul_f64(self.clock.2)
    }
}

fn address(station: Station) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, 1 + station.0 as u16).into()
}

impl Lan {
    /// An empty network.
    pub fn seeded(seed: u64) -> Self {
        Self {
            seed,
            rng: Rng::new(seed),
            now: Duration::ZERO,
            machines: Vec::new(),
            in_flight: BTreeMap::new(),
            launched: 0,
        }
    }

    /// Adds a host on a perfect link.
    pub fn host(
        &mut self,
        program: Arc<dyn Program>,
        world: World,
        mut options: HostOptions,
    ) -> Station {
        options.online = true;
        options.entropy = Some(self.rng.bits().into());
        let session = Session::host(program.clone(), world, options).expect("a host can start");
        self.add(session, program, Conditions::default(), Duration::ZERO)
    }

    /// Adds a guest of `host`. Both directions of its link are as `conditions` say, and its clock
    /// reads some random time.
    pub fn join(
        &mut self,
        program: Arc<dyn Program>,
        host: Station,
        mut options: JoinOptions,
        conditions: Conditions,
    ) -> Station {
        options.entropy = Some(self.rng.bits().into());
        let clock = Duration::from_millis(self.rng.bits().into());
        let session = Session::join(program.clone(), clock, address(host), options)
            .expect("a guest can start");
        self.add(session, program, conditions, clock)
    }

    fn add(
        &mut self,
        session: Session,
        program: Arc<dyn Program>,
        conditions: Conditions,
        clock: Duration,
    ) -> Station {
        self.machines.push(Machine {
            session,
            program,
            journal: Journal::new(),
            conditions,
            clock: (self.now, clock, 1.0),
            dark_until: [Duration::ZERO; 2],
            uplink_free: Duration::ZERO,
            killed: false,
            wake: self.now,
            traffic: Traffic::default(),
        });
        Station(self.machines.len() - 1)
    }

    /// Changes a station's link.
    pub fn set_conditions(&mut self, station: Station, conditions: Conditions) {
        self.machines[station.0].conditions = conditions;
    }

    /// Makes a station's clock run at `pace` times the true one.
    pub fn skew(&mut self, station: Station, pace: f64) {
        let machine = &mut self.machines[station.0];
        machine.clock = (self.now, machine.local_time(self.now), pace);
    }

    /// Loses all that a station sends for the first time, and all that it is sent for the second.
    pub fn blackout(&mut self, station: Station, sending: Duration, receiving: Duration) {
        self.machines[station.0].dark_until = [self.now + sending, self.now + receiving];
    }

    /// Stops a station dead, with no goodbye.
    pub fn kill(&mut self, station: Station) {
        self.machines[station.0].killed = true;
    }

    /// Passes on a wish of a station's player.
    pub fn request(&mut self, station: Station, request: Request) {
        self.machines[station.0].session.request(request);
        self.machines[station.0].wake = self.now;
    }

    /// Has a station's player hold this input from now on, and issue these commands.
    pub fn order<G: Game>(&mut self, station: Station, orders: &Orders<G>) {
        self.request(station, Request::Orders(orders.encode()));
    }

    /// Has a station that has not yet run record a replay.
    pub fn record(&mut self, station: Station) {
        let machine = &mut self.machines[station.0];
        machine.journal.recorder = Some(Recorder::new(machine.program.clone(), Vec::new()));
    }

    /// Ends a station's recording and returns the file.
    pub fn take_recording(&mut self, station: Station) -> Vec<u8> {
        let recorder =
            self.machines[station.0].journal.recorder.take().expect("the station was recording");
        recorder.finish().expect("memory takes it")
    }

    /// Virtual time since the network was made.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The newest world that a station would show, which may be a guess or, on a snapshot client
    /// and in a game that keeps secrets, partial. `None` until it has joined.
    pub fn world(&self, station: Station) -> Option<&World> {
        self.session(station).shown().map(Timeline::world)
    }

    /// A station's world at its last confirmed tick.
    pub fn confirmed_world(&self, station: Station) -> Option<&World> {
        self.session(station).confirmed_world()
    }

    /// What ended a station's session, if it did not end in good order.
    pub fn failure(&self, station: Station) -> Option<&Error> {
        self.session(station).failure()
    }

    /// A station's session.
    #[doc(hidden)]
    pub fn session(&self, station: Station) -> &Session {
        &self.machines[station.0].session
    }

    /// How a station's session stands.
    pub fn status(&self, station: Station) -> Status {
        self.session(station).status()
    }

    /// What a station has been told.
    pub fn journal(&self, station: Station) -> &Journal {
        &self.machines[station.0].journal
    }

    /// What a station has sent and been sent.
    pub fn traffic(&self, station: Station) -> Traffic {
        self.machines[station.0].traffic
    }

    /// Lets time pass.
    pub fn run_for(&mut self, time: Duration) {
        let end = self.now + time;
        while self.run_next(end) {}
        self.now = end;
    }

    /// Lets time pass, a millisecond at a time, until `done`. Panics with the seed after `limit`.
    #[track_caller]
    pub fn run_until(&mut self, limit: Duration, mut done: impl FnMut(&Self) -> bool) {
        let end = self.now + limit;
        while !done(self) {
            let report = || {
                self.machines
                    .iter()
                    .map(|m| (m.session.status(), m.session.failure()))
                    .collect::<Vec<_>>()
            };
            assert!(
                self.now < end,
                "seed {}: not done after {limit:?}: {:#?}",
                self.seed,
                report()
            );
            self.run_for(Duration::from_millis(1));
        }
    }

    /// Lets time pass until `station` has confirmed `tick`.
    #[track_caller]
    pub fn run_to(&mut self, station: Station, tick: Tick) {
        let from = self.journal(station).frames.keys().next_back().copied().unwrap_or_default();
        let limit = Duration::from_secs(60 + tick.since(from).min(1 << 20) / 10);
        self.run_until(limit, |lan| lan.journal(station).frames.keys().next_back() >= Some(&tick));
    }

    /// Lets time pass until every session that was not killed is done.
    #[track_caller]
    pub fn run_out(&mut self, limit: Duration) {
        self.run_until(limit, |lan| {
            lan.machines.iter().all(|m| m.killed || m.session.status().phase == Phase::Done)
        });
    }

    /// Handles the next arrival or timer, unless it is after `end`.
    fn run_next(&mut self, end: Duration) -> bool {
        let living = self.machines.iter().enumerate().filter(|(_, machine)| !machine.killed);
        let timer = living
            .map(|(at, machine)| (machine.wake, Station(at)))
            .min()
            .filter(|(wake, _)| *wake <= end);
        let horizon = timer.map_or(end, |(wake, _)| wake);
        if let Some(entry) = self.in_flight.first_entry().filter(|entry| entry.key().0 <= horizon) {
            let ((arrival, _), packet) = entry.remove_entry();
            self.now = arrival;
            let machine = &mut self.machines[packet.to.0];
            if arrival >= machine.dark_until[1] && !machine.killed {
                machine.session.handle(
                    machine.local_time(arrival),
                    address(packet.from),
                    &packet.bytes,
                );
                machine.wake = arrival;
            }
        } else if let Some((wake, station)) = timer {
            self.now = self.now.max(wake);
            self.run_machine(station);
        } else {
            return false;
        }
        true
    }

    fn run_machine(&mut self, station: Station) {
        let machine = &mut self.machines[station.0];
        let mut bytes = Vec::new();
        let local = machine.local_time(self.now);
        machine.session.update(local, &mut machine.journal);
        while let Some(to) = self.machines[station.0].session.transmit(local, &mut bytes) {
            self.launch(Packet {
                from: station,
                to: Station(usize::from(to.port()) - 1),
                bytes: std::mem::take(&mut bytes),
            });
        }
        let machine = &mut self.machines[station.0];
        let wait = machine.session.wake().saturating_sub(local).min(Duration::from_secs(60));
        // Work takes time, so that a session that is always busy cannot stop the clock.
        machine.wake = self.now + wait.div_f64(machine.clock.2).max(Duration::from_micros(50));
    }

    fn launch(&mut self, packet: Packet) {
        let size = packet.bytes.len() as u64 + HEADERS;
        self.machines[packet.to.0].traffic.addressed += size;
        let sender = &mut self.machines[packet.from.0];
        sender.traffic.sent += size;
        sender.traffic.oversized += u64::from(packet.bytes.len() > PAYLOAD_LIMIT);
        if packet.bytes.len() > PAYLOAD_LIMIT
            || self.now < sender.dark_until[0]
            || sender.uplink_free > self.now + QUEUE_LIMIT
        {
            return;
        }
        sender.uplink_free =
            sender.uplink_free.max(self.now) + sender.conditions.sending_time(size);
        let leaves = sender.uplink_free;
        for first in sender.conditions.fates(&mut self.rng) {
            for second in self.machines[packet.to.0].conditions.fates(&mut self.rng) {
                self.launched += 1;
                self.in_flight.insert(
                    (leaves + first + second, self.launched),
                    Packet { bytes: packet.bytes.clone(), ..packet },
                );
            }
        }
    }
}
