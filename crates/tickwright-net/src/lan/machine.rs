//! One computer on the simulated network.

use super::{Conditions, Journal};
use crate::{Phase, Session};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::Program;

/// The network drops larger UDP payloads, as some VPNs do.
const PAYLOAD_LIMIT: usize = 1200;
/// The size of a packet's IPv4 and UDP headers.
const HEADER_BYTES: u64 = 28;
/// An uplink drops a packet that would have to queue for longer than this.
const MAX_QUEUE_TIME: Duration = Duration::from_secs(1);
/// How many packets wait for a frozen machine. More are lost.
const SOCKET_BUFFER: usize = 256;
/// Work takes time, so that a session that is always busy cannot stop the clock.
const MIN_SLEEP: Duration = Duration::from_micros(50);
const MAX_SLEEP: Duration = Duration::from_secs(60);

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

/// What a UDP payload takes on the wire.
pub fn size_on_the_wire(payload: &[u8]) -> u64 {
    payload.len() as u64 + HEADER_BYTES
}

/// A machine's own clock, which need neither agree with the network's nor run at its pace.
pub struct LocalClock {
    /// The network's time when the pace was last set.
    set_at: Duration,
    /// What this clock read then.
    reading: Duration,
    pace: f64,
}

impl LocalClock {
    /// A clock that gives this `reading` at the network's time `now`.
    pub fn new(now: Duration, reading: Duration) -> Self {
        Self { set_at: now, reading, pace: 1.0 }
    }

    pub fn read(&self, now: Duration) -> Duration {
        self.reading + (now - self.set_at).mul_f64(self.pace)
    }

    pub fn set_pace(&mut self, now: Duration, pace: f64) {
        *self = Self { set_at: now, reading: self.read(now), pace };
    }
}

/// A session, with its clock and its link. The times here are the network's.
pub struct Machine {
    pub session: Session,
    pub journal: Journal,
    pub conditions: Conditions,
    pub clock: LocalClock,
    /// Until when all that it sends is lost.
    pub mute_until: Duration,
    /// Until when all that it is sent is lost.
    pub deaf_until: Duration,
    /// Until when it does not run. What it is sent meanwhile waits in `socket_buffer`.
    pub frozen_until: Duration,
    pub socket_buffer: Vec<(SocketAddr, Vec<u8>)>,
    /// The last byte of its IP address.
    pub host_number: u8,
    /// When its uplink will have sent what is queued.
    uplink_free_at: Duration,
    pub is_killed: bool,
    /// When its session is next updated.
    pub wake: Duration,
    pub traffic: Traffic,
}

impl Machine {
    pub fn new(
        now: Duration,
        session: Session,
        program: Arc<dyn Program>,
        conditions: Conditions,
        clock: LocalClock,
    ) -> Self {
        Self {
            session,
            journal: Journal::new(program),
            conditions,
            clock,
            mute_until: Duration::ZERO,
            deaf_until: Duration::ZERO,
            frozen_until: Duration::ZERO,
            socket_buffer: Vec::new(),
            host_number: 1,
            uplink_free_at: Duration::ZERO,
            is_killed: false,
            wake: now,
            traffic: Traffic::default(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.is_killed || self.session.status().phase == Phase::Done
    }

    pub fn receive(&mut self, now: Duration, from: SocketAddr, packet: Vec<u8>) {
        if self.is_killed || now < self.deaf_until {
            return;
        }
        if now >= self.frozen_until {
            self.session.handle(self.clock.read(now), from, &packet);
            self.wake = now;
        } else if self.socket_buffer.len() < SOCKET_BUFFER {
            self.socket_buffer.push((from, packet));
        }
    }

    /// Sleeps until the session next has something to do.
    pub fn schedule_wake(&mut self, now: Duration) {
        let local_sleep = self.session.wake().saturating_sub(self.clock.read(now)).min(MAX_SLEEP);
        self.wake = now + local_sleep.div_f64(self.clock.pace).max(MIN_SLEEP);
    }

    /// Queues a packet on the uplink. Returns when it will have left, or `None` if it is dropped.
    pub fn enqueue(&mut self, now: Duration, payload: &[u8]) -> Option<Duration> {
        let size = size_on_the_wire(payload);
        self.traffic.sent += size;
        if payload.len() > PAYLOAD_LIMIT {
            self.traffic.oversized += 1;
            return None;
        }
        if now < self.mute_until || self.uplink_free_at > now + MAX_QUEUE_TIME {
            return None;
        }
        self.uplink_free_at = self.uplink_free_at.max(now) + self.conditions.sending_time(size);
        Some(self.uplink_free_at)
    }
}
