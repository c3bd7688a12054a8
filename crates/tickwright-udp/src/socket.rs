//! The UDP socket of a server, a host or a guest.

use crate::event_loop::Registry;
use noq_udp::{BATCH_SIZE, RecvMeta, Transmit, UdpSocketState};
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
    /// [`READ_SIZE`] bytes for each packet of a batch. Only the pages that are written take memory.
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
        Ok(Self { socket, state, buffer: vec![0; BATCH_SIZE * READ_SIZE].into() })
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
        let mut metas = [RecvMeta::default(); BATCH_SIZE];
        let mut count = 0;
        while count < limit {
            let filled = match self.read_batch(&mut metas) {
                Ok(filled) => filled,
                Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
                // Such as a report that an earlier packet found nobody.
                Err(_) => {
                    count += 1;
                    continue;
                }
            };

            for (meta, buffer) in metas[..filled].iter().zip(self.buffer.chunks(READ_SIZE)) {
                let route = Route { remote: meta.addr, local: meta.dst_ip };
                let packets = buffer[..meta.len].chunks(meta.stride.max(1));
                count += packets.len().max(1);
                // Only a tunnel's peers have such addresses, so this one is forged.
                if is_tunnelled(route.remote) {
                    continue;
                }
                for packet in packets {
                    deliver(route, packet);
                }
            }
        }
        true
    }

    /// Reads as many packets as the system gives in one call, and returns how many of `metas` it
    /// has filled. Each stands for one packet, or for several that the system has joined.
    fn read_batch(&mut self, metas: &mut [RecvMeta; BATCH_SIZE]) -> io::Result<usize> {
        let mut parts = self.buffer.chunks_mut(READ_SIZE);
        let mut buffers: [IoSliceMut; BATCH_SIZE] =
            std::array::from_fn(|_| IoSliceMut::new(parts.next().unwrap_or_default()));
        // Windows wakes the poll again only for a socket that was read through `try_io`.
        self.socket.try_io(|| self.state.recv((&self.socket).into(), &mut buffers, metas))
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

#[test]
fn packets_that_fill_several_batches_all_come_whole_and_in_order() {
    let mut event_loop = crate::EventLoop::new().unwrap();
    let loopback = SocketAddr::from(([127, 0, 0, 1], 0));
    let mut socket = Socket::bind(loopback, event_loop.registry()).unwrap();
    let sender = UdpSocket::bind(loopback).unwrap();
    let sent: Vec<Vec<u8>> = (1..=70).map(|number| vec![number; number.into()]).collect();
    for packet in &sent {
        sender.send_to(packet, socket.local_addr().unwrap()).unwrap();
    }

    let mut received = Vec::new();
    for _ in 0..100 {
        socket.receive(usize::MAX, |_, packet| received.push(packet.to_vec()));
        if received.len() >= sent.len() {
            break;
        }
        event_loop.wait(std::time::Duration::from_millis(100));
    }
    assert_eq!(received, sent);
}
