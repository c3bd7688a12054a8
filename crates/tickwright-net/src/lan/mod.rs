//! A simulated network, on which real sessions run in virtual time.

mod conditions;
mod journal;
mod machine;
mod tamper;
mod torture;

use crate::{Error, HostOptions, JoinOptions, Request, Session, Status, Timeline};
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
pub use torture::TortureReport;

/// Names a machine on a [`Lan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Station(usize);

impl Station {
    fn index(self) -> usize {
        self.0
    }

    /// No socket is opened: an address only tells the stations apart, by its port.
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
    splits: Vec<Split>,
}

/// A time in which some stations reach only each other.
struct Split {
    side: Vec<Station>,
    until: Duration,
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
    from: SocketAddr,
    to: SocketAddr,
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
            splits: Vec::new(),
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
        let session = Session::join(program.clone(), local_time, self.address(host), options)
            .expect("a guest can start");
        let clock = LocalClock::new(self.now, local_time);
        self.add(Machine::new(self.now, session, program, conditions, clock))
    }

    fn add(&mut self, machine: Machine) -> Station {
        let station = Station(self.machines.len());
        self.machines.push(machine);
        station
    }

    fn address(&self, station: Station) -> SocketAddr {
        let ip = Ipv4Addr::new(127, 0, 0, self.machines[station.index()].host_number);
        SocketAddr::from((ip, station.index() as u16 + 1))
    }

    /// Gives a station another address, as when it changes networks. The old one leads nowhere.
    pub fn change_address(&mut self, station: Station) {
        let machine = &mut self.machines[station.index()];
        machine.host_number = machine.host_number.wrapping_add(1);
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

    /// Suspends a station for this long, from now. Its clock runs on.
    pub fn freeze(&mut self, station: Station, length: Duration) {
        self.machines[station.index()].frozen_until = self.now + length;
    }

    /// Loses all that passes between these stations and the others for this long, from now.
    pub fn split(&mut self, side: &[Station], length: Duration) {
        self.splits.push(Split { side: side.into(), until: self.now + length });
    }

    /// Whether any blackout, freeze or split has yet to end.
    fn has_faults(&self) -> bool {
        let is_afflicted = |machine: &Machine| {
            let until = machine.mute_until.max(machine.deaf_until).max(machine.frozen_until);
            !machine.is_killed && self.now < until
        };
        self.machines.iter().any(is_afflicted)
            || self.splits.iter().any(|split| self.now < split.until)
    }

    /// The station that a guest is with, or was last with. A host has none.
    pub fn host_of(&self, station: Station) -> Option<Station> {
        self.status(station).host_address.map(Station::at)
    }

    /// Has a host in snapshot mode run its ticks in groups, as a server's room does.
    #[doc(hidden)]
    pub fn group_ticks(&mut self, station: Station) {
        self.machines[station.index()].session.group_ticks(true);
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
        self.order_player(station, 0, orders);
    }

    /// The same for any of a station's players, counted from 0.
    pub fn order_player<G: Game>(&mut self, station: Station, player: usize, orders: &Orders<G>) {
        self.request(station, Request::Orders(player, orders.encode()));
    }

    /// Has a station that has not yet run record a replay.
    pub fn record(&mut self, station: Station) {
        self.journal_mut(station).start_recording();
    }

    /// Ends a station's recording and returns the file.
    pub fn take_recording(&mut self, station: Station) -> Vec<u8> {
        let journal = self.journal_mut(station);
        journal.finish_recording();
        std::mem::take(&mut journal.recording)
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

    fn journal_mut(&mut self, station: Station) -> &mut Journal {
        &mut self.machines[station.index()].journal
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
        running
            .map(|(index, machine)| (machine.wake.max(machine.frozen_until), Station(index)))
            .min()
    }

    fn deliver(&mut self, packet: Packet) {
        let from = Station::at(packet.from);
        let to = Station::at(packet.to);
        let is_split = self.splits.iter().any(|split| {
            self.now < split.until && split.side.contains(&from) != split.side.contains(&to)
        });
        if !is_split && packet.to == self.address(to) {
            self.machines[to.index()].receive(self.now, packet.from, packet.bytes);
        }
    }

    fn run_machine(&mut self, station: Station) {
        let machine = &mut self.machines[station.index()];
        let local_time = machine.clock.read(self.now);
        for (from, packet) in machine.socket_buffer.drain(..) {
            machine.session.handle(local_time, from, &packet);
        }
        machine.session.update(local_time, &mut machine.journal);

        loop {
            let mut bytes = Vec::new();
            let session = &mut self.machines[station.index()].session;
            let Some(address) = session.transmit(local_time, &mut bytes) else { break };
            self.launch(Packet { from: self.address(station), to: address, bytes });
        }
        self.machines[station.index()].schedule_wake(self.now);
    }

    /// A packet crosses its sender's link and then its receiver's, and each can lose, copy or
    /// delay it.
    fn launch(&mut self, packet: Packet) {
        let to = Station::at(packet.to);
        self.machines[to.index()].traffic.addressed += size_on_the_wire(&packet.bytes);
        let sender = &mut self.machines[Station::at(packet.from).index()];
        let Some(departure) = sender.enqueue(self.now, &packet.bytes) else { return };

        for first_delay in sender.conditions.draw_delays(&mut self.rng) {
            let receiver = &self.machines[to.index()];
            for second_delay in receiver.conditions.draw_delays(&mut self.rng) {
                self.packets_launched += 1;
                let time = departure + first_delay + second_delay;
                let arrival = Arrival { time, sequence: self.packets_launched };
                self.in_flight.insert(arrival, packet.clone());
            }
        }
    }
}
