//! What carries QUIC packets, and UDP as one such carrier.

use std::io;
use std::net::SocketAddr;
use tickwright_net::CodeError;
use tickwright_net::parts::Route;
use tickwright_net::tunnel::Tunnel;

/// Opens pipes for a match, at its start and later.
pub trait Network: Send + Sync {
    /// Whether peers can be reached at their addresses. A page has only the tunnel.
    fn has_sockets(&self) -> bool {
        true
    }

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

#[cfg(not(target_family = "wasm"))]
impl Pipe for tickwright_udp::Socket {
    fn local_address(&self) -> io::Result<SocketAddr> {
        self.local_addr()
    }

    fn receive(&mut self, limit: usize, deliver: &mut dyn FnMut(Route, &[u8])) -> bool {
        Self::receive(self, limit, deliver)
    }

    fn send(&mut self, route: Route, packet: &[u8]) {
        Self::send(self, route, packet);
    }
}
