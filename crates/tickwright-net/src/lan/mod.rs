//! A simulated network, on which real sessions run in virtual time.

mod conditions;
mod journal;
mod machine;
mod tamper;
mod torture;

use crate::{Error, HostOptions, JoinOptions, Recorder, Request, Session, Status, Timeline};
pub use conditions::Conditions;
pub use journal::Journal;
pub use machine::Traffic;
use machine::{LocalClock, Machine, size_on_the_wire};
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
pub use tamper::{TamperedMatch, tamper};
use tickwright_sim::{Game, Orders, Program, Rng, Tick, World};

/// Names a machine on a [`Lan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Station(usize);

impl Station {
    fn index(self) -> usize {
        self.0
    }

    /// No socket is opened: the address only tells the stations apart, by its port.
    fn address(self) -> SocketAddr {
        SocketAddr::from((Ipv4Addr::LOCALHOST, self.0 as u16 + 1))
    }

    fn at(address: SocketAddr) -> Self {
        Self(usize::from(address.port()) - 1)
    }
}

/// A seeded, simulated network for tests. The same seed gives the same packets at the same times.
pub struct Lan {
    seed: u64,
    rng: Rng,
    now: Duration,
    machines: Vec<Machine>,
    in_flight: BTreeMap<Arrival, Packet>,
    packets_launched: u64,
}

/// Orders the packets that are in flight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    time: Duration,
    /// Of two that arrive at once, the first to be launched comes first.
    sequence: u64,
}

#[derive(Clone)]
struct Packet {
    from: Station,
    to: Station,
    bytes: Vec<u8>,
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
            packets_launched: 0,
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
        options.quic_seed = Some(self.rng.bits().into());
        let session = Session::host(program.clone(), world, options).expect("a host can start");
        let clock = LocalClock::new(self.now, Duration::ZERO);
        self.add(Machine::new(self.now, session, program, Conditions::default(), clock))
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
        options.quic_seed = Some(self.rng.bits().into());
        let local_time = Duration::from_millis(self.rng.bits().into());
        let session = Session::join(program.clone(), local_time, host.address(), options)
            .expect("a guest can start");
        let clock = LocalClock::new(self.now, local_time);
        self.add(Machine::new(self.now, session, program, conditions, clock))
    }

    fn add(&mut self, machine: Machine) -> Station {
        let station = Station(self.machines.len());
        self.machines.push(machine);
        station
    }

    /// Changes a station's link.
    pub fn set_conditions(&mut self, station: Station, conditions: Conditions) {
        self.machines[station.index()].conditions = conditions;
    }

    /// Makes a station's clock run at `pace` times the true one.
    pub fn skew(&mut self, station: Station, pace: f64) {
        self.machines[station.index()].clock.set_pace(self.now, pace);
    }

    /// Loses all that a station sends for the time `sending`, and all that it is sent for the time
    /// `receiving`. Both start now.
    pub fn blackout(&mut self, station: Station, sending: Duration, receiving: Duration) {
        let machine = &mut self.machines[station.index()];
        machine.mute_until = self.now + sending;
        machine.deaf_until = self.now + receiving;
    }

    /// Stops a station dead, without closing its connections.
    pub fn kill(&mut self, station: Station) {
        self.machines[station.index()].is_killed = true;
    }

    /// Passes on a request of a station's player.
    pub fn request(&mut self, station: Station, request: Request) {
        let machine = &mut self.machines[station.index()];
        machine.session.request(request);
        machine.wake = self.now;
    }

    /// Has a station's player hold this input from now on, and issue these commands.
    pub fn order<G: Game>(&mut self, station: Station, orders: &Orders<G>) {
        self.request(station, Request::Orders(orders.encode()));
    }

    /// Has a station that has not yet run record a replay.
    pub fn record(&mut self, station: Station) {
        let machine = &mut self.machines[station.index()];
        machine.journal.recorder = Some(Recorder::new(machine.program.clone(), Vec::new()));
    }

    /// Ends a station's recording and returns the file.
    pub fn take_recording(&mut self, station: Station) -> Vec<u8> {
        let journal = &mut self.machines[station.index()].journal;
        let recorder = journal.recorder.take().expect("the station was recording");
        recorder.finish().expect("writing to memory cannot fail")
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
        &self.machines[station.index()].session
    }

    /// How a station's session stands.
    pub fn status(&self, station: Station) -> Status {
        self.session(station).status()
    }

    /// What a station has been told.
    pub fn journal(&self, station: Station) -> &Journal {
        &self.machines[station.index()].journal
    }

    /// What a station has sent and been sent.
    pub fn traffic(&self, station: Station) -> Traffic {
        self.machines[station.index()].traffic
    }

    /// Lets time pass.
    pub fn run_for(&mut self, time: Duration) {
        let end = self.now + time;
        loop {
            let timer = self.earliest_timer().filter(|&(wake, _)| wake <= end);
            // A packet goes before a timer of the same time.
            let packet_deadline = timer.map_or(end, |(wake, _)| wake);
            if let Some(next) = self.in_flight.first_entry()
                && next.key().time <= packet_deadline
            {
                let (arrival, packet) = next.remove_entry();
                self.now = arrival.time;
                self.deliver(packet);
            } else if let Some((wake, station)) = timer {
                self.now = self.now.max(wake);
                self.run_machine(station);
            } else {
                break;
            }
        }
        self.now = end;
    }

    /// Lets time pass, a millisecond at a time, until `done`. Panics with the seed after `limit`.
    #[track_caller]
    pub fn run_until(&mut self, limit: Duration, mut done: impl FnMut(&Self) -> bool) {
        let end = self.now + limit;
        while !done(self) {
            if self.now >= end {
                let sessions = self.machines.iter().map(|machine| &machine.session);
                let states: Vec<_> =
                    sessions.map(|session| (session.status(), session.failure())).collect();
                panic!("seed {}: not done after {limit:?}: {states:#?}", self.seed);
            }
            self.run_for(Duration::from_millis(1));
        }
    }

    /// Lets time pass until `station` has confirmed `tick`.
    #[track_caller]
    pub fn run_to(&mut self, station: Station, tick: Tick) {
        const MAX_COUNTED_TICKS: u64 = 1 << 20;

        // A minute, and six times as long as the ticks should take.
        let confirmed = self.journal(station).last_confirmed().unwrap_or_default();
        let ticks_to_go = tick.since(confirmed).min(MAX_COUNTED_TICKS);
        let limit = Duration::from_secs(60 + ticks_to_go / 10);
        self.run_until(limit, |lan| {
            lan.journal(station).last_confirmed().is_some_and(|confirmed| confirmed >= tick)
        });
    }

    /// Lets time pass until every session that was not killed is done.
    #[track_caller]
    pub fn run_out(&mut self, limit: Duration) {
        self.run_until(limit, |lan| lan.machines.iter().all(Machine::is_done));
    }

    /// When the next machine wakes, and which.
    fn earliest_timer(&self) -> Option<(Duration, Station)> {
        let running = self.machines.iter().enumerate().filter(|(_, machine)| !machine.is_killed);
        running.map(|(index, machine)| (machine.wake, Station(index))).min()
    }

    fn deliver(&mut self, packet: Packet) {
        let machine = &mut self.machines[packet.to.index()];
        if !machine.is_killed && self.now >= machine.deaf_until {
            let local_time = machine.clock.read(self.now);
            machine.session.handle(local_time, packet.from.address(), &packet.bytes);
            machine.wake = self.now;
        }
    }

    fn run_machine(&mut self, station: Station) {
        let machine = &mut self.machines[station.index()];
        let local_time = machine.clock.read(self.now);
        machine.session.update(local_time, &mut machine.journal);

        loop {
            let mut bytes = Vec::new();
            let session = &mut self.machines[station.index()].session;
            let Some(address) = session.transmit(local_time, &mut bytes) else { break };
            self.launch(Packet { from: station, to: Station::at(address), bytes });
        }
        self.machines[station.index()].schedule_wake(self.now);
    }

    /// A packet crosses its sender's link and then its receiver's, and each can lose, copy or
    /// delay it.
    fn launch(&mut self, packet: Packet) {
        self.machines[packet.to.index()].traffic.addressed += size_on_the_wire(&packet.bytes);
        let sender = &mut self.machines[packet.from.index()];
        let Some(departure) = sender.enqueue(self.now, &packet.bytes) else { return };

        for first_delay in sender.conditions.draw_delays(&mut self.rng) {
            let receiver = &self.machines[packet.to.index()];
            for second_delay in receiver.conditions.draw_delays(&mut self.rng) {
                self.packets_launched += 1;
                let time = departure + first_delay + second_delay;
                let arrival = Arrival { time, sequence: self.packets_launched };
                self.in_flight.insert(arrival, packet.clone());
            }
        }
    }
}
