//! A relay's ports, limits and metrics.

use crate::stranger::{self, Stranger};
use crate::*;
use if_addrs::Interface;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::num::NonZeroU32;
use tickwright_relay::{Limits, RelayError};

fn start_with(limits: Limits) -> Relay {
    let config = RelayConfig { limits, metrics: Some(ANY_PORT), ..RelayConfig::new(ANY_PORT) };
    Relay::start(config).unwrap()
}

fn limit(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).unwrap()
}

/// The whole response, which is empty if the connection is closed instead.
fn get(address: SocketAddr, path: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(TIME_LIMIT)).unwrap();
    let request = format!("GET {path} HTTP/1.1\r\nHost: relay\r\nConnection: close\r\n\r\n");
    let mut response = String::new();
    let _ = stream.write_all(request.as_bytes());
    let _ = stream.read_to_string(&mut response);
    response
}

pub fn metric(relay: &Relay, name: &str) -> u64 {
    let page = get(relay.metrics_address().unwrap(), "/metrics");
    let value = page.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    value.unwrap_or_else(|| panic!("no {name} in {page}")).parse().unwrap()
}

/// Waits until two clients have asked for their addresses. iroh does not ask on a machine that has
/// only loopback.
pub fn wait_for_discovery(relay: &Relay) {
    let is_outward = |interface: &Interface| interface.ip().is_ipv4() && !interface.is_loopback();
    if if_addrs::get_if_addrs().unwrap().iter().any(is_outward) {
        wait_until("discovery", || metric(relay, "relayserver_qad_connections_total") >= 2);
    }
}

#[test]
fn a_relay_without_a_certificate_tells_clients_their_addresses() {
    let relay = start_with(Limits::default());
    assert_eq!(relay.discovery_address(), relay.address());
    let _game = Match::at(&relay);
    wait_for_discovery(&relay);
    wait_until("three clients", || metric(&relay, "relay_clients") == 3);
    assert!(metric(&relay, "relayserver_bytes_sent_total") > 0);
    assert!(get(relay.address(), "/healthz").starts_with("HTTP/1.1 200"));
    assert_eq!(start_relay().metrics_address(), None);
}

#[test]
fn a_full_relay_says_so_until_a_client_leaves() {
    let relay = start_with(Limits { connections: limit(1), ..Limits::default() });
    stranger::run(async {
        let occupant = Stranger::new(&relay.url()).await;
        occupant.endpoint.online().await;
        let error = look_up(&mut tunnel_at(&relay), JoinCode::random(0, 1)).unwrap_err();
        assert!(error.to_string().contains("the relay is full"), "{error}");
    });
    assert!(metric(&relay, "relay_refused_full_total") > 0);
    wait_until("room", || metric(&relay, "relay_clients") == 0);
    stranger::run(async { Stranger::new(&relay.url()).await.endpoint.online().await });
}

#[test]
fn connections_beyond_the_rate_are_closed() {
    let relay = start_with(Limits { connection_rate: limit(3), ..Limits::default() });
    for _ in 0..3 {
        assert!(get(relay.address(), "/healthz").starts_with("HTTP/1.1 200"));
    }
    wait_until("a refusal", || get(relay.address(), "/healthz").is_empty());
    assert_eq!(metric(&relay, "relay_refused_rate_total"), 1);
}

#[test]
fn a_client_that_sends_too_much_is_held_back() {
    let relay = start_with(Limits { client_rate: limit(1), ..Limits::default() });
    let mut guest = tunnel_at(&relay);
    guest.look_up(JoinCode::random(0, 1));
    wait_until("the limit", || metric(&relay, "relayserver_conns_rx_ratelimited_total") > 0);
}

#[test]
#[ignore = "waits ten seconds for a time limit"]
fn a_client_that_never_authenticates_is_closed() {
    let relay = start_relay();
    let mut idler = TcpStream::connect(relay.address()).unwrap();
    idler.set_read_timeout(Some(TIME_LIMIT)).unwrap();
    let upgrade = "GET /relay HTTP/1.1\r\nHost: relay\r\nUpgrade: websocket\r\n\
        Connection: upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\
        Sec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: iroh-relay-v2\r\n\r\n";
    idler.write_all(upgrade.as_bytes()).unwrap();
    let mut response = Vec::new();
    idler.read_to_end(&mut response).unwrap();
    assert!(response.starts_with(b"HTTP/1.1 101"));
}

#[test]
fn a_port_that_is_taken_is_named() {
    let tcp = TcpListener::bind(ANY_PORT).unwrap();
    let taken = tcp.local_addr().unwrap();
    let error = Relay::start(RelayConfig::new(taken)).err().unwrap();
    assert!(error.to_string().starts_with(&format!("cannot listen on {taken} (TCP)")), "{error}");

    let config = RelayConfig { metrics: Some(taken), ..RelayConfig::new(ANY_PORT) };
    assert!(matches!(Relay::start(config), Err(RelayError::ListenMetrics { .. })));

    wait_until("a port that is taken only for UDP", || {
        let udp = UdpSocket::bind(ANY_PORT).unwrap();
        let config = RelayConfig::new(udp.local_addr().unwrap());
        matches!(Relay::start(config), Err(RelayError::ListenUdp { .. }))
    });
}
