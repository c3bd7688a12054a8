//! Packets between the peers of a rendezvous.

use crate::stranger::{self, Stranger};
use crate::*;
use std::collections::BTreeSet;
use tickwright_net::parts::Secret;

#[test]
fn full_packets_pass_at_once_and_receiving_stops_at_its_limit() {
    let relay = start_relay();
    let Match { mut host, mut guest, .. } = Match::at(&relay);
    for number in 0..40 {
        guest.send(host.key().address(), &[number; 1200]);
    }
    let mut numbers = BTreeSet::new();
    wait_until("every packet", || {
        let before = numbers.len();
        let has_more = host.receive(3, &mut |_, packet| {
            assert_eq!(packet.len(), 1200);
            numbers.insert(packet[0]);
        });
        assert_eq!(has_more, numbers.len() == before + 3);
        numbers.len() == 40
    });
}

#[test]
fn a_direct_connection_outlives_the_relay() {
    let relay = start_relay();
    let mut game = Match::at(&relay);
    game.wait_until_direct();
    drop(relay);
    for number in 0..20 {
        pass_on(&mut game.guest, &mut game.host, &[number]);
        pass_on(&mut game.host, &mut game.guest, &[number]);
    }
    game.wait_until_direct();
}

#[test]
fn two_peers_dial_each_other_at_once_before_either_is_at_the_relay() {
    let relay = start_relay();
    let code = JoinCode::random(0, 1);
    let rendezvous = Rendezvous { relay: relay.url(), code, pass: Secret::random() };
    let mut first = tunnel_at(&relay);
    let mut second = tunnel_at(&relay);
    first.introduce(second.key());
    second.introduce(first.key());
    first.send(second.key().address(), b"from the first");
    second.send(first.key().address(), b"from the second");
    assert_eq!(first.path(second.key().address()), None);

    first.enter(&rendezvous);
    second.enter(&rendezvous);
    assert_eq!(wait_for("a packet", || received(&mut first).pop()).1, b"from the second");
    assert_eq!(wait_for("a packet", || received(&mut second).pop()).1, b"from the first");

    // Entering again changes nothing.
    first.enter(&rendezvous);
    pass_on(&mut first, &mut second, b"still there");
    assert!(first.next_event().is_none());
}

#[test]
fn a_peer_that_comes_late_is_reached_and_gets_only_the_last_few_packets() {
    let relay = start_relay();
    let mut host = tunnel_at(&relay);
    let mut late = tunnel_at(&relay);
    host.introduce(late.key());
    for number in 0..=255 {
        host.send(late.key().address(), &[number]);
    }
    let rendezvous = open(&mut host);
    late.enter(&rendezvous);
    assert_eq!(wait_for("a packet", || received(&mut late).into_iter().next()).1, [240]);
    pass_on(&mut late, &mut host, b"nobody introduced you");
}

#[test]
fn a_connection_that_has_ended_is_made_again() {
    let relay = start_relay();
    let Match { mut host, mut guest, rendezvous } = Match::at(&relay);
    guest.enter(&Rendezvous { pass: Secret::random(), ..rendezvous.clone() });
    wait_until("the end", || host.path(guest.key().address()).is_none());
    guest.enter(&rendezvous);
    pass_on(&mut host, &mut guest, b"again");
}

#[test]
fn the_last_packet_arrives_when_a_tunnel_is_dropped() {
    let relay = start_relay();
    let Match { mut host, mut guest, .. } = Match::at(&relay);
    let address = host.key().address();
    host.send(guest.key().address(), b"goodbye");
    let start = Instant::now();
    drop(host);
    assert!(start.elapsed() < Duration::from_secs(2));
    assert_eq!(wait_for("a packet", || received(&mut guest).pop()), (address, b"goodbye".to_vec()));
    wait_until("the end", || guest.path(address).is_none());
}

#[test]
fn nothing_passes_without_the_pass() {
    let relay = start_relay();
    let mut host = tunnel_at(&relay);
    open(&mut host);
    stranger::run(async {
        let stranger = Stranger::new(&relay.url()).await;
        let connection = stranger.dial_peer(host.key()).await;
        connection.send_datagram(b"let me in"[..].into()).unwrap();
        let mut output = connection.open_uni().await.unwrap();
        stranger::write(&mut output, &Secret::random()).await;
        connection.closed().await;
    });
    assert_eq!(received(&mut host), []);
}

#[test]
fn connections_that_say_nothing_keep_nobody_out() {
    let relay = start_relay();
    let mut host = tunnel_at(&relay);
    let code = open(&mut host).code;
    stranger::run(async {
        let stranger = Stranger::new(&relay.url()).await;
        let mut connections = Vec::new();
        for _ in 0..6 {
            connections.push(stranger.dial_peer(host.key()).await);
            let code_key = stranger::code_key(code).public();
            connections.push(stranger.dial(code_key, stranger::CODE_PROTOCOL).await);
        }
        for oldest in &connections[..4] {
            oldest.closed().await;
        }
        look_up(&mut tunnel_at(&relay), code).unwrap();
    });
}

#[cfg(target_os = "linux")]
#[test]
fn with_a_relay_on_loopback_no_socket_faces_outwards() {
    let relay = start_relay();
    let game = Match::at(&relay);
    game.wait_until_direct();

    let mut ours = BTreeSet::new();
    for descriptor in std::fs::read_dir("/proc/self/fd").unwrap() {
        if let Ok(target) = std::fs::read_link(descriptor.unwrap().path()) {
            ours.insert(target.display().to_string());
        }
    }
    let loopback = format!("{:08X}:", u32::from_ne_bytes(Ipv4Addr::LOCALHOST.octets()));
    let mut count = 0;
    for table in ["udp", "udp6", "tcp", "tcp6"] {
        let text = std::fs::read_to_string(format!("/proc/net/{table}")).unwrap_or_default();
        for line in text.lines().skip(1) {
            let columns: Vec<&str> = line.split_whitespace().collect();
            if ours.contains(&format!("socket:[{}]", columns[9])) {
                assert!(columns[1].starts_with(&loopback), "{table}: {line}");
                count += 1;
            }
        }
    }
    assert!(count >= 4);
}
