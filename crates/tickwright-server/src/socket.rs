//! The UDP socket of a server, a host or a guest.

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Protocol, SockRef, Type};
use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use tickwright_net::parts::Route;

/// The system may join packets from one sender, up to the most that UDP carries.
const READ_SIZE: usize = 1 << 16;

/// A socket that never blocks, and that answers from the address at which it was reached. On a
/// machine with several addresses the system would choose its own, which the peer does not know.
pub struct Socket {
    socket: mio::net::UdpSocket,
    state: UdpSocketState,
    buffer: Box<[u8]>,
}

impl Socket {
    /// Takes a port. `[::]` takes it for IPv4 too, on every system.
    pub fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
        let domain = Domain::for_address(address);
        let socket = socket2::Socket::new(domain, Type::DGRAM, Some(Protocol::UDP))?;
        if address.is_ipv6() && address.ip().is_unspecified() {
            socket.set_only_v6(false)?;
        }
        socket.bind(&address.into())?;
        Ok(socket.into())
    }

    /// `poll` wakes with token 0 when a packet arrives.
    pub fn new(socket: UdpSocket, poll: &mio::Poll) -> io::Result<Self> {
        // This makes it non-blocking, too.
        let state = UdpSocketState::new((&socket).into())?;
        let mut socket = mio::net::UdpSocket::from_std(socket);
        poll.registry().register(&mut socket, mio::Token(0), mio::Interest::READABLE)?;
        Ok(Self { socket, state, buffer: vec![0; READ_SIZE].into() })
    }

    /// Where it is bound.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// A system that allows less gives what it can, or keeps its usual size.
    pub(crate) fn widen_receive_buffer(&self, bytes: usize) {
        let _ = SockRef::from(&self.socket).set_recv_buffer_size(bytes);
    }

    /// Passes on the packets that have arrived, stopping at about `most`. True if there may be more.
    pub fn receive(&mut self, most: usize, mut deliver: impl FnMut(Route, &[u8])) -> bool {
        let mut count = 0;
        while count < most {
            let mut meta = [RecvMeta::default()];
            let mut buffers = [IoSliceMut::new(&mut self.buffer)];
            let read = || self.state.recv((&self.socket).into(), &mut buffers, &mut meta);
            // Windows wakes the poll again only for a socket that was read through this.
            match self.socket.try_io(read) {
                Ok(_) => {
                    let [RecvMeta { addr, dst_ip, len, stride, .. }] = meta;
                    let packets = self.buffer[..len].chunks(stride.max(1));
                    count += packets.len().max(1);
                    for packet in packets {
                        deliver(Route { remote: addr, local: dst_ip }, packet);
                    }
                }
                Err(why) if why.kind() == ErrorKind::WouldBlock => return false,
                // Such as a report that an earlier packet found nobody.
                Err(_) => count += 1,
            }
        }
        true
    }

    /// A packet that cannot be sent is one more that was lost.
    pub fn send(&self, route: Route, packet: &[u8]) {
        let transmit = Transmit {
            destination: route.remote,
            src_ip: route.local,
            contents: packet,
            ecn: None,
            segment_size: None,
        };
        let _ = self.state.try_send((&self.socket).into(), &transmit);
    }
}
