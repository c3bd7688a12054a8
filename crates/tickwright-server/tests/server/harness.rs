//! A server on a thread of its own, and the steps that tests take with its guests.

use crate::toy::{TOY, ToyHosting};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::Duration;
use tempfile::TempDir;
use tickwright_net::parts::Limits;
use tickwright_net::{
    HostKey, JoinOptions, Listing, Phase, RoomOptions, RoomRequest, encode_save_with,
};
use tickwright_server::{CommandError, Config, Server, Timeouts};
use tickwright_sim::Tick;
use tickwright_testkit::{Client, metric};

pub const MAX_ROOMS: usize = 16;

/// It stops, without draining, when it is dropped.
pub struct TestServer {
    pub address: SocketAddr,
    pub metrics_address: SocketAddr,
    pub home: Arc<TempDir>,
    console: Sender<ConsoleLine>,
    thread: JoinHandle<()>,
}

struct ConsoleLine {
    text: String,
    reply_to: Sender<Result<String, CommandError>>,
}

impl TestServer {
    pub fn start() -> Self {
        Self::start_with(|_| {})
    }

    pub fn start_with(configure: impl FnOnce(&mut Config)) -> Self {
        Self::start_in(Arc::new(tempfile::tempdir().unwrap()), configure)
    }

    pub fn start_in(home: Arc<TempDir>, configure: impl FnOnce(&mut Config)) -> Self {
        let mut config = default_config(home.path());
        configure(&mut config);
        let server = Server::start(config, Box::new(ToyHosting)).unwrap();

        let (console, lines) = channel();
        Self {
            address: server.address(),
            metrics_address: server.metrics_address().unwrap(),
            home,
            console,
            thread: std::thread::spawn(move || serve(server, &lines)),
        }
    }

    /// Drains it, and starts another in its home folder.
    pub fn restart(self, configure: impl FnOnce(&mut Config)) -> Self {
        Self::start_in(self.quit(), configure)
    }

    /// Drains it, and returns its home folder.
    pub fn quit(self) -> Arc<TempDir> {
        self.command("quit").unwrap();
        self.wait_for_exit()
    }

    /// Waits until it has drained, and returns its home folder.
    pub fn wait_for_exit(self) -> Arc<TempDir> {
        self.thread.join().unwrap();
        self.home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn command(&self, line: &str) -> Result<String, CommandError> {
        let (reply_to, reply) = channel();
        self.console.send(ConsoleLine { text: line.into(), reply_to }).unwrap();
        reply.recv().unwrap()
    }

    pub fn metric(&self, name: &str) -> f64 {
        metric(self.metrics_address, name)
    }

    /// A guest that has yet to be pumped.
    pub fn connect(&self, options: JoinOptions) -> Client {
        Client::new(TOY.clone(), self.address, options)
    }

    /// A guest that has played a tick, or has got a refusal or a listing.
    pub fn visit(&self, options: JoinOptions) -> Client {
        let mut client = self.connect(options);
        wait_for_play_or_end(&mut client);
        client
    }

    /// The same, for a guest who has no password.
    pub fn join(&self, name: &str, room: &str) -> Client {
        self.visit(guest(name, join(room)))
    }

    /// The list of rooms that the guest called `name` gets.
    pub fn listing_for(&self, name: &str) -> Arc<Listing> {
        self.visit(guest(name, RoomRequest::Browse)).status().listing.unwrap()
    }
}

fn serve(mut server: Server, console: &Receiver<ConsoleLine>) {
    while server.turn() {
        match console.try_recv() {
            Ok(line) => {
                let _ = line.reply_to.send(server.command(&line.text));
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => break,
        }
    }
}

fn server_key() -> HostKey {
    HostKey::of(&[1; 32])
}

fn default_config(home: &Path) -> Config {
    let loopback = SocketAddr::from(([127, 0, 0, 1], 0));
    let mut offer = Listing::default();
    offer.max_seats = 4;
    offer.defaults.seats = 1;

    Config {
        program: TOY.clone(),
        probe: 0,
        listen: loopback,
        metrics: Some(loopback),
        agones: None,
        key: server_key(),
        password: None,
        offer,
        limits: Limits {
            connections: 1024,
            per_address: 1024,
            handshakes: 256,
            always_retry: true,
        },
        rooms: MAX_ROOMS,
        workers: 3,
        overrun: Duration::from_secs(30),
        drain: Duration::from_secs(600),
        timeouts: Timeouts::default(),
        load: None,
        saves: home.join("saves"),
        saved_rooms: home.join("rooms"),
        save_quota: 1 << 20,
        encode: |program, world, info| Ok(encode_save_with(program, world, info)),
        scores: home.join("scores"),
        bans: home.join("bans"),
    }
}

/// A guest's options. Guests whose names start with the same letter are the same player.
pub fn guest(name: &str, room_request: RoomRequest) -> JoinOptions {
    let mut options = JoinOptions::default();
    options.name = name.into();
    options.room_request = room_request;
    options.secret = [name.as_bytes()[0]; 32];
    options.pin = Some(server_key().fingerprint());
    options
}

pub fn guest_with_password(name: &str, room_request: RoomRequest, password: &str) -> JoinOptions {
    let mut options = guest(name, room_request);
    options.password = Some(password.into());
    options
}

pub fn join(room: &str) -> RoomRequest {
    RoomRequest::Join(room.into())
}

pub fn create(room: &str, room_options: RoomOptions) -> RoomRequest {
    RoomRequest::Create(room.into(), room_options)
}

pub fn seats(count: u16) -> RoomOptions {
    let mut room_options = RoomOptions::default();
    room_options.seats = count;
    room_options
}

#[track_caller]
pub fn wait_for_play_or_end(client: &mut Client) {
    client.run_until(|client| {
        let status = client.status();
        status.confirmed > Tick(0) || status.phase > Phase::Playing
    });
}

pub fn is_done(client: &Client) -> bool {
    client.status().phase == Phase::Done
}

pub fn has_failed(client: &Client) -> bool {
    !client.failure().is_empty()
}

pub fn has_notice(client: &Client, text: &str) -> bool {
    client.notices.iter().any(|notice| notice == text)
}

/// Pumps two guests until both have played beyond `tick`.
#[track_caller]
pub fn play_past(tick: Tick, clients: [&mut Client; 2]) {
    Client::run(clients, |clients| clients.iter().all(|client| client.status().confirmed > tick));
}

/// Checks that a guest can play half a second more, and stays in sync.
#[track_caller]
pub fn assert_plays_on(client: &mut Client) {
    let later = client.status().confirmed + 30;
    client.run_until(|client| client.status().confirmed > later);
    assert_eq!(client.failure(), "");
    assert_eq!(client.status().counters.desyncs, 0);
}

#[track_caller]
pub fn assert_failure_contains(client: &Client, expected: &str) {
    let failure = client.failure();
    assert!(failure.contains(expected), "{failure:?} does not contain {expected:?}");
}

#[track_caller]
pub fn assert_failure_ends_with(client: &Client, expected: &str) {
    let failure = client.failure();
    assert!(failure.ends_with(expected), "{failure:?} does not end with {expected:?}");
}
