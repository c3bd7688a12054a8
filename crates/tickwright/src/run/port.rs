//! A match's UDP socket, with the lag and loss that the debugger fakes.

use std::collections::VecDeque;
use std::time::Duration;
use tickwright_net::Session;
use tickwright_net::parts::Route;
use tickwright_server::Socket;
use tickwright_sim::Rng;

/// The most packets read before ticks get their turn.
const PACKETS_AT_ONCE: usize = 1024;
/// The most that are held back each way. More are lost, as in a router.
const QUEUE_LIMIT: usize = 4096;

pub struct Port {
    pub socket: Socket,
    /// For each direction.
    pub delay: Duration,
    pub loss: f32,
    /// Received and sent.
    pub bytes: [u64; 2],
    incoming: Lag,
    outgoing: Lag,
    packet: Vec<u8>,
}

/// The packets that are held back in one direction.
struct Lag {
    /// Each with when it is due.
    held: VecDeque<(Duration, Route, Vec<u8>)>,
    rng: Rng,
}

impl Lag {
    fn new(seed: u64) -> Self {
        Self { held: VecDeque::new(), rng: Rng::new(seed) }
    }

    /// Whether the packet goes on at once. Otherwise it is lost, or held back.
    fn passes(
        &mut self,
        now: Duration,
        delay: Duration,
        loss: f32,
        route: Route,
        packet: &[u8],
    ) -> bool {
        let is_lost = self.rng.chance(loss) || self.held.len() >= QUEUE_LIMIT;
        let is_held = !delay.is_zero() || !self.held.is_empty();
        if is_held && !is_lost {
            self.held.push_back((now + delay, route, packet.into()));
        }
        !is_lost && !is_held
    }

    fn release(&mut self, now: Duration) -> Option<(Route, Vec<u8>)> {
        let (_, route, packet) = self.held.pop_front_if(|(due, ..)| *due <= now)?;
        Some((route, packet))
    }

    fn wake(&self) -> Duration {
        self.held.front().map_or(Duration::MAX, |(due, ..)| *due)
    }
}

impl Port {
    pub fn new(socket: std::net::UdpSocket, poll: &mio::Poll) -> std::io::Result<Self> {
        Ok(Self {
            socket: Socket::new(socket, poll)?,
            delay: Duration::ZERO,
            loss: 0.0,
            bytes: [0; 2],
            incoming: Lag::new(0),
            outgoing: Lag::new(1),
            packet: Vec::new(),
        })
    }

    /// Gives `session` what has arrived; true if there is more.
    pub fn receive(&mut self, now: Duration, session: &mut Session) -> bool {
        while let Some((route, packet)) = self.incoming.release(now) {
            session.handle(now, route, &packet);
        }
        self.socket.receive(PACKETS_AT_ONCE, |route, packet| {
            self.bytes[0] += packet.len() as u64;
            if self.incoming.passes(now, self.delay, self.loss, route, packet) {
                session.handle(now, route, packet);
            }
        })
    }

    pub fn send(&mut self, now: Duration, session: &mut Session) {
        while let Some((route, packet)) = self.outgoing.release(now) {
            self.socket.send(route, &packet);
        }
        while let Some(route) = session.transmit_routed(now, &mut self.packet) {
            self.bytes[1] += self.packet.len() as u64;
            if self.outgoing.passes(now, self.delay, self.loss, route, &self.packet) {
                self.socket.send(route, &self.packet);
            }
        }
    }

    /// When the next packet that is held back is due.
    pub fn wake(&self) -> Duration {
        self.incoming.wake().min(self.outgoing.wake())
    }
}
