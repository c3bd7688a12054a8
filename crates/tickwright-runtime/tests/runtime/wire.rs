//! A network in memory, on a clock that the test moves.

use crate::tunnel::{Calls, RecordingTunnel};
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tickwright_net::CodeError;
use tickwright_net::parts::Route;
use tickwright_net::tunnel::Tunnel;
use tickwright_runtime::network::{Network, Pipe};

pub const LATENCY: Duration = Duration::from_millis(30);

#[derive(Clone, Default)]
pub struct Wire(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    now: Duration,
    /// For each bound address, the packets on their way to it.
    in_flight: BTreeMap<SocketAddr, VecDeque<Packet>>,
    /// What all tunnels have been asked to do, in order.
    tunnel_calls: Calls,
}

struct Packet {
    arrival: Duration,
    from: SocketAddr,
    bytes: Vec<u8>,
}

impl Wire {
    pub fn network(&self) -> Arc<dyn Network> {
        Arc::new(self.clone())
    }

    pub fn tunnel_calls(&self) -> Vec<String> {
        self.0.lock().unwrap().tunnel_calls.lock().unwrap().clone()
    }

    pub fn now(&self) -> Duration {
        self.0.lock().unwrap().now
    }

    /// Moves the clock to `time`, or to the next packet's arrival if that is sooner.
    pub fn advance_to(&self, time: Duration) {
        let mut state = self.0.lock().unwrap();
        let next_packets = state.in_flight.values().filter_map(VecDeque::front);
        let next = next_packets.map(|packet| packet.arrival).fold(time, Duration::min);
        state.now = next.max(state.now + Duration::from_micros(100));
    }
}

impl Network for Wire {
    fn tunnel(&self, _game: &str, relays: &[String]) -> Result<Box<dyn Tunnel>, CodeError> {
        Ok(Box::new(RecordingTunnel::new(relays, self.0.lock().unwrap().tunnel_calls.clone())))
    }

    fn bind(&self, mut address: SocketAddr) -> io::Result<Box<dyn Pipe>> {
        let mut state = self.0.lock().unwrap();
        if address.port() == 0 {
            address = SocketAddr::from(([192, 0, 2, 100 + state.in_flight.len() as u8], 50_000));
        }
        if state.in_flight.contains_key(&address) {
            return Err(io::ErrorKind::AddrInUse.into());
        }
        state.in_flight.insert(address, VecDeque::new());
        Ok(Box::new(WirePipe { wire: self.clone(), address }))
    }
}

struct WirePipe {
    wire: Wire,
    address: SocketAddr,
}

impl Pipe for WirePipe {
    fn local_address(&self) -> io::Result<SocketAddr> {
        Ok(self.address)
    }

    fn receive(&mut self, _limit: usize, deliver: &mut dyn FnMut(Route, &[u8])) -> bool {
        let mut state = self.wire.0.lock().unwrap();
        let now = state.now;
        let queue = state.in_flight.get_mut(&self.address).unwrap();
        while let Some(packet) = queue.pop_front_if(|packet| packet.arrival <= now) {
            deliver(packet.from.into(), &packet.bytes);
        }
        false
    }

    fn send(&mut self, route: Route, packet: &[u8]) {
        let mut state = self.wire.0.lock().unwrap();
        let arrival = state.now + LATENCY;
        if let Some(queue) = state.in_flight.get_mut(&route.remote) {
            queue.push_back(Packet { arrival, from: self.address, bytes: packet.into() });
        }
    }
}
