//! What carries QUIC packets, and UDP as one such carrier.

use std::io;
use std::net::SocketAddr;
use tickwright_net::parts::Route;
use tickwright_udp::{EventLoop, Socket};

/// Opens pipes for a match.
pub trait Network {
    /// A pipe at this address of ours. Port 0 stands for any that is free.
    fn bind(&mut self, address: SocketAddr) -> io::Result<Box<dyn Pipe>>;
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

impl Network for EventLoop {
    fn bind(&mut self, address: SocketAddr) -> io::Result<Box<dyn Pipe>> {
        Ok(Box::new(Socket::bind(address, self)?))
    }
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
