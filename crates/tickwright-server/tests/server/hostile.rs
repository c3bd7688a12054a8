//! Peers that do not keep to the protocol, beside a match that does.

use crate::harness::*;
use crate::toy::TOY;
use ring::signature::{Ed25519KeyPair, KeyPair};
use std::net::UdpSocket;
use std::time::{Duration, Instant};
use tickwright_net::RoomRequest;
use tickwright_net::parts::{Channel, Incoming, Outgoing, PeerId, Transport};
use tickwright_sim::Rng;
use tickwright_testkit::{eventually, wait_until};

const MAX_PACKET_BYTES: usize = 2048;

// Messages and their parts, byte by byte as docs/protocol.md has them.
const PROTOCOL_VERSION: u8 = 6;
const JOIN: u8 = 0;
const OPEN: u8 = 3;
const CHAT_X: [u8; 3] = [1, 1, b'x'];
const WORLD_REQUEST: [u8; 3] = [2, 1, 0];
const REFUSAL_TAG: u8 = 0;

/// A connection that sends whatever it is given.
struct RawPeer {
    transport: Transport,
    socket: UdpSocket,
    epoch: Instant,
    /// The channel binding of the TLS session, once there is one.
    binding: [u8; 32],
    is_lost: bool,
}

impl RawPeer {
    /// A peer that has yet to send its first packet.
    fn new(server: &TestServer) -> Self {
        Self {
            transport: Transport::connect(Duration::ZERO, server.address, None).unwrap(),
            socket: nonblocking_socket(),
            epoch: Instant::now(),
            binding: [0; 32],
            is_lost: false,
        }
    }

    fn connected(server: &TestServer) -> Self {
        let mut peer = Self::new(server);
        peer.binding = eventually("it connects", || {
            peer.pump().iter().find_map(|incoming| match incoming {
                Incoming::Connected(credentials) => Some(credentials.binding),
                _ => None,
            })
        });
        peer
    }

    fn send(&mut self, message: Vec<u8>) {
        let outgoing = Outgoing::Message(Channel::Control, message.into());
        self.transport.send(self.epoch.elapsed(), PeerId(1), outgoing);
    }

    /// Asks to watch in `room`, with no password.
    fn send_join(&mut self, room: &str) {
        let has_password = false;
        self.send(self.hello(JOIN, room, has_password));
    }

    /// Asks to open `room`, and gives the hash of a password for it.
    fn send_open_with_password(&mut self, room: &str) {
        let has_password = true;
        self.send(self.hello(OPEN, room, has_password));
        self.send(vec![7; 32]);
    }

    fn hello(&self, room_request: u8, room: &str, has_password: bool) -> Vec<u8> {
        let key = Ed25519KeyPair::from_seed_unchecked(&[9; 32]).unwrap();
        let fields = [
            vec![PROTOCOL_VERSION],
            // The game, its version, its rules and its probe.
            with_length(b"toy"),
            with_length(b"0"),
            varint(TOY.info().rules),
            vec![0],
            // The player's name, no loadout and no companions, and their key and signature.
            with_length(b"raw"),
            vec![0, 0],
            key.public_key().as_ref().to_vec(),
            with_length(key.sign(&self.binding).as_ref()),
            // No bot, a spectator, and no mods.
            vec![0, 1, 0],
            vec![room_request],
            with_length(room.as_bytes()),
            // It is ready, and does not stay.
            vec![has_password.into(), 1, 0],
            // Its session and its fingerprint; no tunnel, not on loopback, and nothing to resume.
            vec![7; 8 + 16],
            vec![0, 0, 0],
        ];
        fields.concat()
    }

    /// Exchanges packets, and returns what has arrived.
    fn pump(&mut self) -> Vec<Incoming> {
        let now = self.epoch.elapsed();
        self.receive_packets(now);
        let mut arrived = Vec::new();
        while let Some((_, incoming)) = self.transport.receive(now) {
            if matches!(incoming, Incoming::Lost(_)) {
                self.is_lost = true;
            }
            arrived.push(incoming);
        }
        self.send_packets(now);
        arrived
    }

    /// Exchanges packets, and so acknowledges them, but reads no stream.
    fn pump_without_reading(&mut self) {
        let now = self.epoch.elapsed();
        self.receive_packets(now);
        self.send_packets(now);
    }

    fn receive_packets(&mut self, now: Duration) {
        let mut buffer = [0; MAX_PACKET_BYTES];
        while let Ok((size, sender)) = self.socket.recv_from(&mut buffer) {
            self.transport.handle(now, sender.into(), &buffer[..size]);
        }
    }

    fn send_packets(&mut self, now: Duration) {
        let mut packet = Vec::new();
        while let Some(route) = self.transport.transmit(now, &mut packet) {
            let _ = self.socket.send_to(&packet, route.remote);
        }
    }
}

fn nonblocking_socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

/// Seven bits to a byte, the lowest first. The top bit says that more follow.
fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

fn with_length(bytes: &[u8]) -> Vec<u8> {
    [&varint(bytes.len() as u64), bytes].concat()
}

/// Where a QUIC packet with a long header has its version.
const VERSION_BYTES: std::ops::Range<usize> = 1..5;

/// A real first packet, copies of one of an unknown version at several sizes, and random bytes.
fn garbage_packets(initial: &[u8], unknown_version: &[u8]) -> Vec<Vec<u8>> {
    let mut packets = vec![initial.to_vec()];
    for size in [30, 100, 1199, 1200, 1300] {
        let mut packet = unknown_version.to_vec();
        packet.resize(size, 0);
        packets.push(packet);
    }

    let mut rng = Rng::new(1);
    for size in (0..300).chain(1190..1210) {
        let mut packet: Vec<u8> = (0..size).map(|_| rng.bits() as u8).collect();
        // Every other one is a real packet but for its first few bytes and its length.
        if size % 2 == 0 {
            for (byte, real_byte) in packet.iter_mut().zip(initial).skip(size % 3) {
                *byte = *real_byte;
            }
        }
        packets.push(packet);
    }
    packets
}

#[test]
fn garbage_is_never_answered_with_more_than_its_size() {
    let server = TestServer::start();
    let mut initial = Vec::new();
    let mut transport = Transport::connect(Duration::ZERO, server.address, None).unwrap();
    transport.transmit(Duration::ZERO, &mut initial);
    let mut unknown_version = initial.clone();
    unknown_version[VERSION_BYTES].fill(0x0a);

    let marker_socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    marker_socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let mut buffer = [0; MAX_PACKET_BYTES];
    let mut answered = 0;
    for garbage in garbage_packets(&initial, &unknown_version) {
        let socket = nonblocking_socket();
        socket.send_to(&garbage, server.address).unwrap();

        // This is answered with a list of versions, after all that came before it.
        marker_socket.send_to(&unknown_version, server.address).unwrap();
        let size = marker_socket.recv(&mut buffer).unwrap();
        assert!(size <= unknown_version.len());
        assert_eq!(buffer[..size][VERSION_BYTES], [0; 4]);

        let mut answer_size = 0;
        while let Ok(size) = socket.recv(&mut buffer) {
            answer_size += size;
        }
        assert!(answer_size <= garbage.len(), "{answer_size} bytes for {}", garbage.len());
        if answer_size > 0 {
            answered += 1;
        }
    }

    assert!(answered >= 5, "only {answered} were answered, so little was compared");
    wait_until("they are counted", || server.metric("stray_packets_total") > 250.0);
    assert_eq!(server.metric("connections"), 0.0);
}

#[test]
fn half_open_oversized_flooding_and_deaf_peers_are_dropped_while_a_match_plays() {
    let server = TestServer::start_with(|config| config.limits.handshakes = 20);
    let mut player = server.join("a", "heavy");
    let mut oversized_hello = RawPeer::connected(&server);
    let mut oversized_message = RawPeer::connected(&server);
    let mut flooder = RawPeer::connected(&server);
    let mut deaf = RawPeer::connected(&server);
    oversized_message.send_join("heavy");
    flooder.send_join("heavy");
    deaf.send_join("heavy");
    oversized_hello.send(vec![0; 40_000]);

    // Each answers the retry, and then says no more.
    let mut half_open: Vec<_> = (0..60).map(|_| RawPeer::new(&server)).collect();
    for _ in 0..2 {
        for peer in &mut half_open {
            peer.pump();
        }
        assert_plays_on(&mut player);
    }
    assert!(server.metric("refused_connections_total") >= 40.0);
    assert!(server.metric("connections") <= 25.0);

    oversized_message.pump();
    flooder.pump();
    assert_plays_on(&mut player);
    oversized_message.send(vec![1; 3 << 20]);
    for _ in 0..5000 {
        flooder.send(CHAT_X.into());
    }

    // The deaf peer keeps asking for the world, until all but the player have been dropped.
    let mut next_request = Instant::now();
    let mut has_deaf_peer_got_in = false;
    player.run_until(|_| {
        oversized_hello.pump();
        oversized_message.pump();
        flooder.pump();
        deaf.pump_without_reading();
        if Instant::now() < next_request {
            return false;
        }

        next_request = Instant::now() + Duration::from_millis(200);
        deaf.send(WORLD_REQUEST.into());
        if server.metric("desyncs_total") > 5.0 {
            has_deaf_peer_got_in = true;
        }
        server.metric("connections") == 1.0
    });

    assert!(oversized_hello.is_lost);
    assert!(oversized_message.is_lost);
    assert!(flooder.is_lost);
    assert!(has_deaf_peer_got_in);
    assert!(has_notice(&player, "raw does not read what it is sent"), "{:?}", player.notices);
    let chat_lines = player.notices.iter().filter(|notice| *notice == "raw: x").count();
    assert!(chat_lines <= 10);
    assert_plays_on(&mut player);
}

#[test]
fn duplicates_and_losses_are_counted() {
    let server = TestServer::start();
    let mut client = server.join("a", "one");
    let duplicates = || server.metric("duplicate_packets_total");
    let losses = || server.metric("dropped_datagrams_total{direction=\"in\"}");
    assert_eq!(duplicates(), 0.0);
    assert_eq!(losses(), 0.0);

    // Of every three packets, one is lost and one goes out twice.
    client.copies_of_packet = |number| number as usize % 3;
    client.run_until(|_| duplicates() >= 10.0 && losses() >= 10.0);
    assert!(server.metric("tick_seconds_count") > 20.0);
    assert!(server.metric("bytes_total{direction=\"out\"}") > 0.0);
}

#[test]
fn a_password_that_was_given_for_a_new_room_is_a_counted_guess_at_another() {
    let server = TestServer::start();
    let mut owner =
        server.visit(guest_with_password("a", RoomRequest::Open("locked".into()), "right"));

    let mut refusal_from = |room: &str| {
        let mut peer = RawPeer::connected(&server);
        peer.send_open_with_password("unused");
        peer.send_join(room);
        eventually("it is refused", || {
            owner.pump();
            peer.pump().into_iter().find_map(|incoming| match incoming {
                Incoming::Message(bytes) if bytes[0] == REFUSAL_TAG => {
                    Some(String::from_utf8_lossy(&bytes).into_owned())
                }
                _ => None,
            })
        })
    };

    assert!(refusal_from("main").contains("it has no password"));
    let is_limited = (0..12).any(|_| refusal_from("locked").contains("too many wrong passwords"));
    assert!(is_limited);
}
