//! A dedicated server, through the menus.

use super::clicker::{self, Clicker, LOOPBACK};
use super::player::{Player, STOCK, is_playing, shows, status, world};
use super::sprint::{Course, Sprint};
use crate::serve::{self, ServeConfig};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;
use tempfile::TempDir;
use tickwright_net::Phase;
use tickwright_runtime::{Launcher, MatchConfig};
use tickwright_sim::{Game, Seat, Tick};
use winit::keyboard::KeyCode;

/// A server on a thread of its own, which stops when this is dropped.
struct RunningServer {
    address: String,
    should_stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    _home: TempDir,
}

impl RunningServer {
    fn start<G: Game>() -> Self {
        let home = tempfile::tempdir().unwrap();
        let launcher =
            Launcher::new(tickwright_mods::program::<G>(), clicker::run_config(home.path()))
                .unwrap();
        let (mut server, _fingerprint) =
            serve::start(launcher, &serve_config(), MatchConfig::default(), None).unwrap();
        let address = server.address().to_string();

        let should_stop = Arc::new(AtomicBool::new(false));
        let told_to_stop = should_stop.clone();
        let thread =
            std::thread::spawn(
                move || {
                    while server.turn() && !told_to_stop.load(Ordering::Relaxed) {}
                },
            );
        Self { address, should_stop, thread: Some(thread), _home: home }
    }
}

impl Drop for RunningServer {
    fn drop(&mut self) {
        self.should_stop.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            let has_panicked = thread.join().is_err();
            assert!(!has_panicked || std::thread::panicking(), "the server has panicked");
        }
    }
}

fn serve_config() -> ServeConfig {
    ServeConfig {
        listen: Some(LOOPBACK.into()),
        code: false,
        metrics: None,
        workers: None,
        max_rooms: 128,
        max_connections: 1024,
        max_per_address: 64,
        max_handshakes: 256,
        match_ticks: 864_000,
        replay_quota_bytes: 1 << 30,
        save_quota_bytes: 1 << 30,
        bans: None,
        drain: Duration::ZERO,
    }
}

fn at_list_of_rooms(name: &str, server: &RunningServer) -> Player {
    let mut player = Player::joining(name, &server.address);
    player.wait_for_text("Refresh");
    player
}

#[test]
fn a_room_is_opened_found_and_started_when_both_are_ready() {
    let server = RunningServer::start::<Clicker>();
    let mut ann = at_list_of_rooms("Ann", &server);
    ann.click("Open a room");
    ann.click("None"); // The empty field for a password
    ann.type_text("secret");
    ann.click("Open");
    ann.wait_until(|app| shows(app, "Ann (you)") && shows(app, "not ready"));
    ann.click("Team 2");
    ann.wait_until(|app| status(app).seat == Some(Seat(1)));
    assert!(shows(&ann.app, &format!("Friends can join at {}/ann", server.address)));

    let mut bob = at_list_of_rooms("Bob", &server);
    bob.click("password · waiting · 1 of 2");
    bob.type_text("secret");
    bob.click("Join");
    bob.click("Ready");
    ann.find("ready");
    assert_eq!(status(&ann.app).phase, Phase::Lobby);

    ann.click("Ready");
    for player in [&mut ann, &mut bob] {
        player.wait_until(|app| is_playing(app) && world(app).tick() > Tick(5));
    }
    assert_eq!(world(&bob.app).occupant(Seat(1)).to_string(), "Ann");
}

#[test]
fn a_room_is_opened_with_the_games_options_and_its_leader_changes_the_map_after_a_match() {
    let server = RunningServer::start::<Sprint>();
    let mut ann = Player::of::<Sprint>(STOCK);
    ann.click("Join a match");
    ann.type_line(&server.address);
    for label in ["Open a room", "Calm", "Open", "Start with bots"] {
        ann.click(label);
    }
    ann.wait_until(is_playing);
    assert_eq!(world(&ann.app).data::<Course>().wind, "gale");
    ann.tap_key(KeyCode::KeyJ);

    ann.click("Lobby");
    ann.click("The usual");
    ann.wait_until(|app| world(app).data::<Course>().map == "beach");
    ann.click("Ready");
    ann.wait_until(is_playing);
    assert_eq!(world(&ann.app).data::<Course>().wind, "gale");
}
