//! Peers that do not keep to the protocol, beside a match that does.

use crate::*;
use ring::signature::{Ed25519KeyPair, KeyPair};
use std::net::UdpSocket;
use std::time::Instant;
use tickwright_net::parts::{Incoming, Lane, Outgoing, PeerId, Transport};

/// A connection that sends whatever it is given.
struct Raw {
    transport: Transport,
    socket: UdpSocket,
    epoch: Instant,
    /// Of the TLS session, once there is one.
    binding: [u8; 32],
    lost: bool,
}

impl Raw {
    fn new(site: &Site) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        Self {
            transport: Transport::connect(Duration::ZERO, site.address, None).unwrap(),
            socket,
            epoch: Instant::now(),
            binding: [0; 32],
            lost: false,
        }
    }

    fn connected(site: &Site) -> Self {
        let mut raw = Self::new(site);
        raw.binding = eventually("it connects", || {
            raw.pump(true).iter().find_map(|incoming| match incoming {
                Incoming::Connected(credentials) => Some(credentials.binding),
                _ => None,
            })
        });
        raw
    }

    fn send(&mut self, message: Vec<u8>) {
        self.transport.send(
            self.epoch.elapsed(),
            PeerId(1),
            Outgoing::Message(Lane::Control, message.into()),
        );
    }

    /// It acknowledges packets even if it `reads` no stream.
    fn pump(&mut self, reads: bool) -> Vec<Incoming> {
        let now = self.epoch.elapsed();
        let mut packet = [0; 2048];
        while let Ok((size, from)) = self.socket.recv_from(&mut packet) {
            self.transport.handle(now, from.into(), &packet[..size]);
        }
        let all: Vec<_> = std::iter::from_fn(|| reads.then(|| self.transport.receive(now))?)
            .map(|(_, it)| it)
            .collect();
        self.lost |= all.iter().any(|it| matches!(it, Incoming::Lost(_)));
        let mut packet = Vec::new();
        while let Some(to) = self.transport.transmit(now, &mut packet) {
            let _ = self.socket.send_to(&packet, to.remote);
        }
        all
    }
}

fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

const JOIN: u8 = 0;
const OPEN: u8 = 3;

/// A spectator's, byte by byte as docs/protocol.md has it.
fn hello(raw: &Raw, errand: u8, room: &str, has_password: bool) -> Vec<u8> {
    let bytes = |bytes: &[u8]| [&[bytes.len() as u8], bytes].concat();
    let key = Ed25519KeyPair::from_seed_unchecked(&[9; 32]).unwrap();
    let fields = [
        vec![2],
        bytes(b"toy"),
        bytes(b"0"),
        varint(TOY.info().rules),
        vec![0],
        bytes(b"raw"),
        key.public_key().as_ref().to_vec(),
        bytes(key.sign(&raw.binding).as_ref()),
        // No bot, a spectator, and no mods.
        vec![0, 1, 0],
        vec![errand],
        bytes(room.as_bytes()),
        vec![has_password.into(), 1],
    ];
    fields.concat()
}

#[test]
fn garbage_is_never_answered_with_more_than_its_size() {
    let site = Site::new(|_| {});
    let mut rng = tickwright_sim::Rng::new(1);
    let mut first = Vec::new();
    Transport::connect(Duration::ZERO, site.address, None)
        .unwrap()
        .transmit(Duration::ZERO, &mut first);
    // This is answered with a list of versions, after all that came before it.
    let mut last = first.clone();
    last[1..5].fill(0x0a);
    let is_last_answer = |answer: &[u8]| answer.starts_with(&[answer[0], 0, 0, 0, 0]);
    let probe = UdpSocket::bind("127.0.0.1:0").unwrap();
    probe.set_read_timeout(Some(Duration::from_secs(60))).unwrap();

    let mut all = vec![first.clone()];
    for size in [30, 100, 1199, 1200, 1300] {
        let mut unknown_version = last.clone();
        unknown_version.resize(size, 0);
        all.push(unknown_version);
    }
    for size in (0..300).chain(1190..1210) {
        let mut garbage: Vec<u8> = (0..size).map(|_| rng.bits() as u8).collect();
        if size % 2 == 0 {
            garbage.iter_mut().zip(&first).skip(size % 3).for_each(|(byte, real)| *byte = *real);
        }
        all.push(garbage);
    }
    let mut answered = 0;
    let mut packet = [0; 2048];
    for garbage in &all {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        socket.send_to(garbage, site.address).unwrap();
        probe.send_to(&last, site.address).unwrap();
        let size = probe.recv(&mut packet).unwrap();
        assert!(size <= last.len() && is_last_answer(&packet[..size]));
        let mut answer = 0;
        while let Ok(size) = socket.recv(&mut packet) {
            answer += size;
        }
        assert!(answer <= garbage.len(), "{answer} bytes for {}", garbage.len());
        answered += usize::from(answer > 0);
    }
    assert!(answered >= 5, "only {answered} were answered, so little was compared");
    eventually("they are counted", || (site.metric("stray_packets_total") > 250.0).then_some(()));
    assert_eq!(site.metric("connections"), 0.0);
}

#[test]
fn half_open_oversized_flooding_and_deaf_peers_are_dropped_while_a_match_plays() {
    let site = Site::new(|it| it.limits.handshakes = 20);
    let mut player = site.join("a", "heavy");
    let [mut stranger, mut big, mut flooder, mut deaf] = [(); 4].map(|()| Raw::connected(&site));
    for raw in [&mut big, &mut flooder, &mut deaf] {
        raw.send(hello(raw, JOIN, "heavy", false));
    }
    stranger.send(vec![0; 40_000]);
    let mut half_open: Vec<_> = (0..60).map(|_| Raw::new(&site)).collect();
    // Each answers the retry, and then says no more.
    for _ in 0..2 {
        half_open.iter_mut().for_each(|it| _ = it.pump(true));
        plays_on(&mut player);
    }
    assert!(site.metric("refused_connections_total") >= 40.0 && site.metric("connections") <= 25.0);

    [&mut big, &mut flooder].into_iter().for_each(|it| _ = it.pump(true));
    plays_on(&mut player);
    big.send(vec![1; 3 << 20]);
    // Lines of chat, and requests for the world.
    (0..5000).for_each(|_| flooder.send(vec![1, 1, b'x']));
    let mut next = Instant::now();
    let mut was_in = false;
    Client::run([&mut player], |_| {
        [&mut stranger, &mut big, &mut flooder].into_iter().for_each(|it| _ = it.pump(true));
        deaf.pump(false);
        if Instant::now() < next {
            return false;
        }
        next = Instant::now() + Duration::from_millis(200);
        deaf.send(vec![2, 1, 0]);
        was_in |= site.metric("desyncs_total") > 5.0;
        site.metric("connections") == 1.0
    });
    assert!(stranger.lost && big.lost && flooder.lost && was_in);
    assert!(
        player.heard.0.iter().any(|it| it == "raw does not read what it is sent"),
        "{:?}",
        player.heard.0
    );
    assert!(player.heard.0.iter().filter(|it| *it == "raw: x").count() <= 10);
    plays_on(&mut player);
}

#[test]
fn duplicates_and_losses_are_counted() {
    let site = Site::new(|_| {});
    let mut client = site.join("a", "one");
    client.copies = |number| [0, 1, 2][number as usize % 3];
    let counted = || {
        ["duplicate_packets_total", "dropped_datagrams_total{direction=\"in\"}"]
            .map(|name| site.metric(name))
    };
    assert_eq!(counted(), [0.0; 2]);
    Client::run([&mut client], |_| counted().iter().all(|&count| count >= 10.0));
    assert!(
        site.metric("tick_seconds_count") > 20.0
            && site.metric("bytes_total{direction=\"out\"}") > 0.0
    );
}

#[test]
fn a_password_that_was_given_for_a_new_room_is_a_counted_guess_at_another() {
    let site = Site::new(|_| {});
    let lock = |it: &mut JoinOptions| it.password = Some("right".into());
    let mut owner = settled(site.visit("a", Errand::Open("locked".into()), lock));
    let mut answer = |room: &str| {
        let mut raw = Raw::connected(&site);
        raw.send(hello(&raw, OPEN, "unused", true));
        raw.send(vec![7; 32]);
        raw.send(hello(&raw, JOIN, room, false));
        eventually("it is refused", || {
            owner.pump();
            raw.pump(true).into_iter().find_map(|incoming| match incoming {
                Incoming::Message(bytes) if bytes[0] == 0 => {
                    Some(String::from_utf8_lossy(&bytes).to_string())
                }
                _ => None,
            })
        })
    };
    assert!(answer("main").contains("it has no password"));
    assert!((0..12).any(|_| answer("locked").contains("too many wrong passwords")));
}
