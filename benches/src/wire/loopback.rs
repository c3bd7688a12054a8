//! A link's ends on loopback, for a guest that joins by address.

use super::bad_link::{Ends, MAX_PACKET_BYTES, Packet, Side};
use std::io;
use std::net::{SocketAddr, UdpSocket};

/// The IPv4 and UDP headers of a packet.
const HEADER_BYTES: usize = 28;

/// The socket that the guest takes for its host.
pub struct Proxy {
    socket: UdpSocket,
    host: SocketAddr,
    /// Known from its first packet on.
    guest: Option<SocketAddr>,
}

impl Proxy {
    pub fn new(host: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, host, guest: None })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

impl Ends for Proxy {
    fn take(&mut self) -> Option<Packet> {
        let mut buffer = [0; MAX_PACKET_BYTES];
        let (size, sender) = self.socket.recv_from(&mut buffer).ok()?;
        let from = if sender == self.host {
            Side::Host
        } else {
            self.guest = Some(sender);
            Side::Guest
        };
        Some(Packet { from, bytes: buffer[..size].to_vec(), size_on_wire: size + HEADER_BYTES })
    }

    fn deliver(&mut self, packet: &Packet) -> io::Result<()> {
        let receiver = match packet.from {
            Side::Host => self.guest,
            Side::Guest => Some(self.host),
        };
        if let Some(receiver) = receiver {
            self.socket.send_to(&packet.bytes, receiver)?;
        }
        Ok(())
    }
}
