//! A match's UDP socket, with the lag and loss that the debugger fakes.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::time::Duration;
use tickwright_net::Session;
use tickwright_sim::Rng;

/// The most packets read before ticks get their turn.
const PACKETS_AT_ONCE: usize = 1024;
/// The most that are held back each way. More are lost, as in a router.
const QUEUE_LIMIT: usize = 4096;

pub struct Port {
    pub socket: mio::net::UdpSocket,
    /// For each direction.
    pub delay: Duration,
    pub loss: f32,
    /// Received and sent.
    pub bytes: [u64; 2],
    /// Those coming in and those going out, each with when it is due.
    held: [VecDeque<(Duration, SocketAddr, Vec<u8>)>; 2],
    rng: Rng,
    packet: Vec<u8>,
}

impl Port {
    pub fn new(socket: std::net::UdpSocket, poll: &mio::Poll) -> std::io::Result<Self> {
        socket.set_nonblocking(true)?;
        let mut socket = mio::net::UdpSocket::from_std(socket);
        poll.registry().register(&mut socket, mio::Token(0), mio::Interest::READABLE)?;
        let (delay, loss, bytes, held, packet) = Default::default();
        Ok(Self { socket, delay, loss, bytes, held, rng: Rng::new(0), packet })
    }

    /// Whether the packet goes on at once.
    fn passes(&mut self, way: usize, now: Duration, address: SocketAddr, packet: &[u8]) -> bool {
        self.bytes[way] += packet.len() as u64;
        let is_lost = self.rng.chance(self.loss) || self.held[way].len() >= QUEUE_LIMIT;
        let is_held = !self.delay.is_zero() || !self.held[way].is_empty();
        if is_held && !is_lost {
            self.held[way].push_back((now + self.delay, address, packet.into()));
        }
        !is_lost && !is_held
    }

    /// Gives `session` what has arrived; true if there is more.
    pub fn receive(&mut self, now: Duration, session: &mut Session) -> bool {
        while let Some((_, from, packet)) = self.held[0].pop_front_if(|(due, ..)| *due <= now) {
            session.handle(now, from, &packet);
        }
        let mut packet = [0; 2048];
        for _ in 0..PACKETS_AT_ONCE {
            match self.socket.recv_from(&mut packet) {
                Ok((size, from)) if self.passes(0, now, from, &packet[..size]) => {
                    session.handle(now, from, &packet[..size])
                }
                Err(why) if why.kind() == ErrorKind::WouldBlock => return false,
                // Such as a report that an earlier packet found nobody.
                _ => {}
            }
        }
        true
    }

    /// A packet that cannot be sent is one more that was lost.
    pub fn send(&mut self, now: Duration, session: &mut Session) {
        while let Some((_, to, packet)) = self.held[1].pop_front_if(|(due, ..)| *due <= now) {
            let _ = self.socket.send_to(&packet, to);
        }
        let mut packet = std::mem::take(&mut self.packet);
        while let Some(to) = session.transmit(now, &mut packet) {
            let _ = self.passes(1, now, to, &packet).then(|| self.socket.send_to(&packet, to));
        }
        self.packet = packet;
    }

    /// When the next packet that is held back is due.
    pub fn wake(&self) -> Duration {
        self.held.iter().filter_map(|held| Some(held.front()?.0)).min().unwrap_or(Duration::MAX)
    }
}
