//! Opening a code, looking one up, and each way that those fail.

use crate::stranger::{self, Stranger};
use crate::*;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use tickwright_net::parts::Secret;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

#[test]
fn a_guest_finds_its_host_and_is_woken_for_events_and_packets() {
    let relay = start_relay();
    let mut host = tunnel_at(&relay);
    let rendezvous = open(&mut host);
    assert_eq!(rendezvous.relay, relay.url());

    let wakes = Arc::new(AtomicUsize::new(0));
    let counter = wakes.clone();
    let wake = Arc::new(move || _ = counter.fetch_add(1, Ordering::SeqCst));
    let relays = vec![relay.url() + "/"];
    let mut guest = IrohTunnel::new(TunnelConfig { game: GAME.into(), relays, wake }).unwrap();
    let invitation = look_up(&mut guest, rendezvous.code).unwrap();
    assert_eq!(invitation.host, host.key());
    assert_eq!(invitation.fingerprint, fingerprint(1));
    assert!(guest.path(host.key().address()).is_some());
    wait_until("a wake for the event", || wakes.load(Ordering::SeqCst) == 1);

    wait_until("the pass", || host.path(guest.key().address()).is_some());
    host.send(guest.key().address(), b"welcome");
    wait_until("a wake for the packet", || wakes.load(Ordering::SeqCst) == 2);
    assert_eq!(received(&mut guest), [(host.key().address(), b"welcome".to_vec())]);
}

#[test]
fn a_relay_is_named_by_a_plain_url() {
    let detail = |urls: &[&str]| match try_tunnel(urls) {
        Err(CodeError::BadRelay { detail, .. }) => detail,
        _ => panic!("{urls:?} is taken"),
    };
    assert!(detail(&["relay.invalid:3340"]).contains("http://HOST:PORT"));
    assert!(detail(&["http://a.invalid"; 9]).contains("at most 8"));
    for url in ["", "ws://a", "http://", "http://a:0", "http://a:99999", "http://a/b", "http://u@a"]
    {
        detail(&[url]);
    }
    for url in ["http://a.invalid", "https://a.invalid/", "HTTP://[::1]:3340", "https://a.:443"] {
        assert!(try_tunnel(&[url]).is_ok(), "{url}");
    }
}

#[test]
fn a_host_takes_the_relay_that_answers_and_its_code_leads_there() {
    let relay = start_relay();
    let closed = ClosedPort::new();
    let silent = BlackHole::new();
    let mut host = try_tunnel(&[&silent.url(), &closed.url(), &relay.url()]).unwrap();
    let rendezvous = open(&mut host);
    assert_eq!(rendezvous.relay, relay.url());

    let unused = BlackHole::new();
    let mut guest = try_tunnel(&[&unused.url(), &unused.url(), &relay.url()]).unwrap();
    look_up(&mut guest, rendezvous.code).unwrap();
    assert!(!unused.was_contacted());
}

#[test]
fn nothing_is_contacted_unasked_and_never_a_foreign_relay() {
    let ours = BlackHole::new();
    let foreign = BlackHole::new();
    let mut tunnel = try_tunnel(&[&ours.url()]).unwrap();
    let peer = try_tunnel(&[&ours.url()]).unwrap().key();
    tunnel.introduce(peer);
    tunnel.send(peer.address(), b"early");
    tunnel.close_code();

    for relay in [foreign.url(), "\u{1b}[2J\nnot a URL".into()] {
        let rendezvous = Rendezvous { relay, code: JoinCode::random(0, 1), pass: Secret::random() };
        tunnel.enter(&rendezvous);
        let CodeError::ForeignRelay { relay } = failure(&mut tunnel) else { panic!() };
        assert!(!relay.contains(char::is_control));
        tunnel.take_over_code(&rendezvous, fingerprint(1));
        assert!(matches!(failure(&mut tunnel), CodeError::ForeignRelay { .. }));
    }
    drop(tunnel);
    assert!(!ours.was_contacted());
    assert!(!foreign.was_contacted());
}

#[test]
fn a_relay_that_refuses_is_reported_with_the_reason() {
    let closed = ClosedPort::new();
    let mut tunnel = try_tunnel(&[&closed.url()]).unwrap();
    let code = JoinCode::random(0, 1);
    let assert_refused = |error| match error {
        CodeError::RelayUnreachable { relay, detail } => {
            assert_eq!(relay, closed.url());
            // Other systems are slow to refuse, or never do.
            assert!(detail.contains("refused") || !cfg!(target_os = "linux"), "{detail}");
        }
        other => panic!("{other}"),
    };
    tunnel.open_code(fingerprint(1));
    assert_refused(failure(&mut tunnel));
    tunnel.look_up(code);
    assert_refused(failure(&mut tunnel));
    tunnel.enter(&Rendezvous { relay: closed.url(), code, pass: Secret::random() });
    assert_refused(failure(&mut tunnel));
}

/// These take four seconds each, so they share them.
#[test]
fn silence_of_a_relay_a_code_or_a_host_is_reported_in_time() {
    let relay = start_relay();
    let silent = BlackHole::new();
    let Match { mut host, guest: mut late_guest, rendezvous } = Match::at(&relay);
    host.close_code();
    pass_on(&mut late_guest, &mut host, b"the peers stay");

    let mut cut_off_host = try_tunnel(&[&silent.url()]).unwrap();
    let mut cut_off_guest = try_tunnel(&[&silent.url()]).unwrap();
    let mut misled_guest = tunnel_at(&relay);
    let misleading_code = JoinCode::random(0, 1);
    let start = stranger::run(async {
        let key = stranger::code_key(misleading_code);
        let impostor = Stranger::with_key(&relay.url(), key).await;
        impostor.endpoint.online().await;

        let start = Instant::now();
        cut_off_host.open_code(fingerprint(1));
        cut_off_guest.look_up(rendezvous.code);
        late_guest.look_up(rendezvous.code);
        misled_guest.look_up(misleading_code);
        impostor.pose_as_host(misleading_code).await;
        start
    });

    assert!(matches!(failure(&mut cut_off_host), CodeError::RelayUnreachable { .. }));
    assert!(matches!(failure(&mut cut_off_guest), CodeError::RelayUnreachable { .. }));
    assert_eq!(failure(&mut late_guest), CodeError::Expired { relay: relay.url() });
    assert_eq!(failure(&mut misled_guest), CodeError::HostUnreachable);
    assert!(start.elapsed() < Duration::from_secs(8));
    pass_on(&mut host, &mut late_guest, b"and outlast a time without packets");
}

#[test]
fn a_host_that_has_only_the_first_half_of_the_code_is_not_believed() {
    let relay = start_relay();
    let code = JoinCode::random(0, 1);
    let mut guest = tunnel_at(&relay);
    stranger::run(async {
        let impostor = Stranger::with_key(&relay.url(), stranger::code_key(code)).await;
        impostor.endpoint.online().await;
        guest.look_up(code);
        impostor.pose_as_host(code.with_another_secret()).await;
    });
    assert_eq!(failure(&mut guest), CodeError::Wrong);
}

#[test]
fn a_guest_reopens_the_same_code_and_displaces_its_host() {
    let relay = start_relay();
    let Match { host, guest: mut successor, rendezvous } = Match::at(&relay);
    assert_eq!(open(&mut successor), rendezvous);

    let mut newcomer = tunnel_at(&relay);
    assert_eq!(look_up(&mut newcomer, rendezvous.code).unwrap().host, successor.key());
    drop(host);
    assert_eq!(look_up(&mut newcomer, rendezvous.code).unwrap().host, successor.key());
}

#[test]
fn a_code_works_again_after_its_relay_restarts() {
    let relay = start_relay();
    let mut host = tunnel_at(&relay);
    let rendezvous = open(&mut host);
    let config = RelayConfig::new(relay.address());
    drop(relay);

    let relay = wait_for("the port", || Relay::start(config.clone()).ok());
    let mut guest = tunnel_at(&relay);
    let invitation = wait_for("the code", || look_up(&mut guest, rendezvous.code).ok());
    assert_eq!(invitation.host, host.key());
    pass_on(&mut guest, &mut host, b"hello");
}

/// Collects what tunnels' threads log at the levels that a player sees.
struct TunnelLog(Arc<Mutex<Vec<String>>>);

impl<S: tracing::Subscriber> Layer<S> for TunnelLog {
    fn on_event(&self, event: &tracing::Event, _context: Context<S>) {
        if std::thread::current().name() == Some("tunnel") {
            self.0.lock().unwrap().push(format!("{event:?}"));
        }
    }
}

#[test]
fn iroh_stays_out_of_the_log() {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let level = tracing::level_filters::LevelFilter::INFO;
    let subscriber = tracing_subscriber::registry().with(TunnelLog(lines.clone())).with(level);
    tracing::subscriber::set_global_default(subscriber).unwrap();

    let relay = start_relay();
    let Match { mut host, mut guest, .. } = Match::at(&relay);
    open(&mut guest);
    drop(relay);
    host.open_code(fingerprint(1));
    failure(&mut host);
    drop(host);
    drop(guest);
    assert_eq!(*lines.lock().unwrap(), [""; 0]);
}
