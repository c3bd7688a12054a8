//! Tunnels and relays, on real sockets. Every test runs a relay of its own on loopback.

#![allow(clippy::disallowed_methods, reason = "these tests keep to real time")]

mod codes;
mod guesses;
mod packets;
mod relay;
mod stranger;
mod tls;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_net::tunnel::{Invitation, Path, Rendezvous, Tunnel, TunnelEvent};
use tickwright_net::{CodeError, Fingerprint, HostKey, JoinCode};
use tickwright_relay::{Relay, RelayConfig};
use tickwright_tunnel::{IrohTunnel, TunnelConfig};

const GAME: &str = "test";
const TIME_LIMIT: Duration = Duration::from_secs(30);
const ANY_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

fn start_relay() -> Relay {
    Relay::start(RelayConfig::new(ANY_PORT)).unwrap()
}

fn try_tunnel(relays: &[&str]) -> Result<IrohTunnel, CodeError> {
    assert!(!relays.is_empty(), "that would mean the public relays");
    let relays = relays.iter().map(|url| url.to_string()).collect();
    IrohTunnel::new(TunnelConfig { game: GAME.into(), relays, wake: Arc::new(|| {}) })
}

fn tunnel_at(relay: &Relay) -> IrohTunnel {
    try_tunnel(&[&relay.url()]).unwrap()
}

fn fingerprint(number: u8) -> Fingerprint {
    HostKey::of(&[number; 32]).fingerprint()
}

#[track_caller]
fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(start.elapsed() < TIME_LIMIT, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

#[track_caller]
fn next_event(tunnel: &mut IrohTunnel) -> TunnelEvent {
    wait_for("an event", || tunnel.next_event())
}

#[track_caller]
fn failure(tunnel: &mut IrohTunnel) -> CodeError {
    match next_event(tunnel) {
        TunnelEvent::Failed(error) => error,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn open(host: &mut IrohTunnel) -> Rendezvous {
    host.open_code(fingerprint(1));
    match next_event(host) {
        TunnelEvent::CodeOpened(rendezvous) => rendezvous,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn look_up(guest: &mut IrohTunnel, code: JoinCode) -> Result<Invitation, CodeError> {
    guest.look_up(code);
    match next_event(guest) {
        TunnelEvent::Found(invitation) => Ok(invitation),
        TunnelEvent::Failed(error) => Err(error),
        other => panic!("{other:?}"),
    }
}

fn received(tunnel: &mut IrohTunnel) -> Vec<(SocketAddr, Vec<u8>)> {
    let mut packets = Vec::new();
    tunnel.receive(usize::MAX, &mut |from, packet| packets.push((from, packet.to_vec())));
    packets
}

/// Sends `packet` until it arrives.
#[track_caller]
fn pass_on(sender: &mut IrohTunnel, receiver: &mut IrohTunnel, packet: &[u8]) {
    let expected = (sender.key().address(), packet.to_vec());
    wait_until("a packet", || {
        sender.send(receiver.key().address(), packet);
        received(receiver).contains(&expected)
    });
}

/// A host with an open code, and a guest that has found it.
struct Match {
    host: IrohTunnel,
    guest: IrohTunnel,
    rendezvous: Rendezvous,
}

impl Match {
    fn at(relay: &Relay) -> Self {
        let mut host = tunnel_at(relay);
        let mut guest = tunnel_at(relay);
        let rendezvous = open(&mut host);
        look_up(&mut guest, rendezvous.code).unwrap();
        wait_until("the pass", || host.path(guest.key().address()).is_some());
        Self { host, guest, rendezvous }
    }

    fn wait_until_direct(&self) {
        wait_until("a direct path", || {
            self.host.path(self.guest.key().address()) == Some(Path::Direct)
                && self.guest.path(self.host.key().address()) == Some(Path::Direct)
        });
    }
}

/// A port that refuses connections, and that nobody else can take meanwhile.
struct ClosedPort(tokio::net::TcpSocket);

impl ClosedPort {
    fn new() -> Self {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind(ANY_PORT).unwrap();
        Self(socket)
    }

    fn url(&self) -> String {
        format!("http://{}", self.0.local_addr().unwrap())
    }
}

/// A port that takes connections and says nothing.
struct BlackHole(std::net::TcpListener);

impl BlackHole {
    fn new() -> Self {
        let listener = std::net::TcpListener::bind(ANY_PORT).unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn url(&self) -> String {
        format!("http://{}", self.0.local_addr().unwrap())
    }

    fn was_contacted(&self) -> bool {
        self.0.accept().is_ok()
    }
}
