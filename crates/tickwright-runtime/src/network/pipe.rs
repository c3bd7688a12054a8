//! What carries QUIC packets, and UDP as one such carrier.

use std::io;
use std::net::SocketAddr;
use tickwright_net::CodeError;
use tickwright_net::parts::Route;
use tickwright_net::tunnel::Tunnel;
use tickwright_udp::Socket;

/// Opens pipes for a match, at its start and later.
pub trait Network: Send + Sync {
    /// A pipe at this address of ours. Port 0 stands for any that is free.
    fn bind(&self, address: SocketAddr) -> io::Result<Box<dyn Pipe>>;

    /// A tunnel for this game's codes, at these relays or else at the default ones. It has contacted
    /// nothing yet.
    fn tunnel(&self, _game: &str, _relays: &[String]) -> Result<Box<dyn Tunnel>, CodeError> {
        Err(CodeError::NotBuilt)
    }
}

/// Carries packets to and from peers. It never blocks, and may lose or reorder them.
pub trait Pipe: Send {
    /// The address at which peers reach it.
    fn local_address(&self) -> io::Result<SocketAddr>;

    /// Passes on the packets that have arrived, stopping at about `limit`. True if there may be more.
    fn receive(&mut self, limit: usize, deliver: &mut dyn FnMut(Route, &[u8])) -> bool;

    /// Sends one packet.
    fn send(&mut self, route: Route, packet: &[u8]);
}

impl Pipe for Socket {
    fn local_address(&self) -> io::Result<SocketAddr> {
        self.local_addr()
    }

    fn receive(&mut self, limit: usize, deliver: &mut dyn FnMut(Route, &[u8])) -> bool {
        Socket::receive(self, limit, deliver)
    }

    fn send(&mut self, route: Route, packet: &[u8]) {
        Socket::send(self, route, packet);
    }
}
