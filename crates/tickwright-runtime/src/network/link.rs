//! A session's pipes and its code, with the lag and loss that a developer fakes.

use super::code_keeper::CodeKeeper;
use super::router::Router;
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;
use tickwright_net::parts::Route;
use tickwright_net::{CodeError, Fingerprint, JoinCode, Session, Status};
use tickwright_sim::Rng;

/// The most packets read before ticks get their turn.
const PACKETS_AT_ONCE: usize = 1024;
/// The most packets that are held back each way. More are lost, as in a router.
const QUEUE_LIMIT: usize = 4096;

/// Trouble that is added to a match's own packets, in each direction.
#[derive(Clone, Copy, Default)]
pub struct FakeConditions {
    /// How long each packet is held back.
    pub delay: Duration,
    /// The share of packets that is dropped, from 0 to 1.
    pub loss: f32,
}

/// The bytes of a match's packets so far.
#[derive(Clone, Copy, Default)]
pub struct ByteCounts {
    /// From peers.
    pub received: u64,
    /// To peers.
    pub sent: u64,
}

/// Moves packets between a session and its pipes.
pub struct Link {
    router: Router,
    code: CodeKeeper,
    /// The key that this peer shows as a host.
    pub fingerprint: Fingerprint,
    pub conditions: FakeConditions,
    pub bytes: ByteCounts,
    incoming: DelayQueue,
    outgoing: DelayQueue,
    /// Whether the last read left packets in the pipe.
    has_backlog: bool,
    buffer: Vec<u8>,
}

impl Link {
    pub fn new(router: Router, fingerprint: Fingerprint) -> Self {
        Self {
            router,
            code: CodeKeeper::new(fingerprint),
            fingerprint,
            conditions: FakeConditions::default(),
            bytes: ByteCounts::default(),
            incoming: DelayQueue::new(0),
            outgoing: DelayQueue::new(1),
            has_backlog: false,
            buffer: Vec::new(),
        }
    }

    /// Where peers on its network reach this one.
    pub fn address(&self) -> Option<SocketAddr> {
        self.router.address()
    }

    /// Asks for a code, which the match can do without.
    pub fn open_code(&mut self) {
        self.code.open(&mut self.router.tunnel);
    }

    /// Asks for a code, without which the session fails.
    pub fn require_code(&mut self) -> Result<(), CodeError> {
        self.router.tunnel.as_ref().map_err(CodeError::clone)?;
        self.code.require();
        self.open_code();
        Ok(())
    }

    /// Finds the host of a code, for a session that waits to be connected.
    pub fn look_up(&mut self, code: JoinCode) -> Result<(), CodeError> {
        let tunnel = self.router.tunnel.as_deref_mut().map_err(|error| error.clone())?;
        self.code.require();
        self.code.look_up(tunnel, code);
        Ok(())
    }

    /// Tells `session` what has come of a code. Returns a warning for the player.
    pub fn take_code_events(&mut self, now: Duration, session: &mut Session) -> Option<String> {
        self.code.take_events(now, self.router.tunnel.as_deref_mut().ok()?, session)
    }

    /// Keeps the tunnel in step with the session's `status`, and adds to that what the tunnel knows.
    pub fn update_code(&mut self, now: Duration, status: &mut Status) {
        if let Ok(tunnel) = self.router.tunnel.as_deref_mut() {
            self.code.follow(now, tunnel, status);
        }
        self.code.describe(self.router.tunnel.as_deref().ok(), status);
    }

    /// Gives `session` what has arrived.
    pub fn receive(&mut self, now: Duration, session: &mut Session) {
        while let Some(packet) = self.incoming.pop_due(now) {
            session.handle(now, packet.route, &packet.bytes);
        }
        self.has_backlog = self.router.receive(PACKETS_AT_ONCE, &mut |route, packet| {
            self.bytes.received += packet.len() as u64;
            if self.incoming.lets_through(now, self.conditions, route, packet) {
                session.handle(now, route, packet);
            }
        });
    }

    /// Sends all that `session` has to send.
    pub fn send(&mut self, now: Duration, session: &mut Session) {
        for peer in session.take_introductions() {
            if let Ok(tunnel) = &mut self.router.tunnel {
                tunnel.introduce(peer);
            }
        }
        while let Some(packet) = self.outgoing.pop_due(now) {
            self.router.send(packet.route, &packet.bytes);
        }
        while let Some(route) = session.transmit_routed(now, &mut self.buffer) {
            self.bytes.sent += self.buffer.len() as u64;
            if self.outgoing.lets_through(now, self.conditions, route, &self.buffer) {
                self.router.send(route, &self.buffer);
            }
        }
    }

    /// Whether any packet has ever arrived.
    pub fn has_received(&self) -> bool {
        self.bytes.received > 0
    }

    /// When there is more to do, if no packet arrives before.
    pub fn next_due(&self) -> Duration {
        if self.has_backlog {
            return Duration::ZERO;
        }
        self.incoming.next_due().min(self.outgoing.next_due())
    }
}

/// The packets that are held back in one direction.
struct DelayQueue {
    held: VecDeque<HeldPacket>,
    rng: Rng,
}

struct HeldPacket {
    due: Duration,
    route: Route,
    bytes: Vec<u8>,
}

impl DelayQueue {
    fn new(seed: u64) -> Self {
        Self { held: VecDeque::new(), rng: Rng::new(seed) }
    }

    /// Whether the packet goes on at once. Otherwise it is lost, or held back.
    fn lets_through(
        &mut self,
        now: Duration,
        conditions: FakeConditions,
        route: Route,
        packet: &[u8],
    ) -> bool {
        if self.rng.chance(conditions.loss) || self.held.len() >= QUEUE_LIMIT {
            return false;
        }
        if conditions.delay.is_zero() && self.held.is_empty() {
            return true;
        }
        let due = now + conditions.delay;
        self.held.push_back(HeldPacket { due, route, bytes: packet.into() });
        false
    }

    fn pop_due(&mut self, now: Duration) -> Option<HeldPacket> {
        self.held.pop_front_if(|packet| packet.due <= now)
    }

    fn next_due(&self) -> Duration {
        match self.held.front() {
            Some(packet) => packet.due,
            None => Duration::MAX,
        }
    }
}
