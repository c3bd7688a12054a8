//! The UDP socket of a server, a host or a guest.

use crate::event_loop::Registry;
use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Protocol, SockRef, Type};
use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use tickwright_net::parts::Route;
use tickwright_net::tunnel::is_tunnelled;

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
    /// Binds a port, whose packets wake an event loop. `[::]` binds it for IPv4 too, on every system.
    pub fn bind(address: SocketAddr, registry: &Registry) -> io::Result<Self> {
        let domain = Domain::for_address(address);
        let socket = socket2::Socket::new(domain, Type::DGRAM, Some(Protocol::UDP))?;
        if address.is_ipv6() && address.ip().is_unspecified() {
            socket.set_only_v6(false)?;
        }
        socket.bind(&address.into())?;

        let socket = UdpSocket::from(socket);
        // This makes it non-blocking, too.
        let state = UdpSocketState::new((&socket).into())?;
        let mut socket = mio::net::UdpSocket::from_std(socket);
        registry.register(&mut socket)?;
        Ok(Self { socket, state, buffer: vec![0; READ_SIZE].into() })
    }

    /// Where it is bound.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Asks for a larger buffer. A system that allows less gives what it can, or keeps its usual size.
    pub fn widen_receive_buffer(&self, bytes: usize) {
        let _ = SockRef::from(&self.socket).set_recv_buffer_size(bytes);
    }

    /// Passes on the packets that have arrived, up to about `limit`. True if there may be more.
    pub fn receive(&mut self, limit: usize, mut deliver: impl FnMut(Route, &[u8])) -> bool {
        let mut count = 0;
        while count < limit {
            let meta = match self.read() {
                Ok(meta) => meta,
                Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
                // Such as a report that an earlier packet found nobody.
                Err(_) => {
                    count += 1;
                    continue;
                }
            };

            let route = Route { remote: meta.addr, local: meta.dst_ip };
            let packets = self.buffer[..meta.len].chunks(meta.stride.max(1));
            count += packets.len().max(1);
            // Only a tunnel's peers have such addresses, so this one is forged.
            if is_tunnelled(route.remote) {
                continue;
            }
            for packet in packets {
                deliver(route, packet);
            }
        }
        true
    }

    /// Reads a packet into the buffer, or several that the system has joined.
    fn read(&mut self) -> io::Result<RecvMeta> {
        let mut metas = [RecvMeta::default()];
        let mut buffers = [IoSliceMut::new(&mut self.buffer)];
        // Windows wakes the poll again only for a socket that was read through `try_io`.
        self.socket.try_io(|| self.state.recv((&self.socket).into(), &mut buffers, &mut metas))?;
        Ok(metas[0])
    }

    /// Sends a packet. One that cannot be sent is lost, as any packet may be.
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
