//! A player who hosts, and their guests, through the menus.

use super::*;
use tickwright_net::Phase;

impl Player {
    /// In a running match with a bot in the second seat. Returns the address too.
    fn hosting() -> (Self, String) {
        let mut host = Self::at_menu();
        let options = MatchOptions { bots: 1, ..MatchOptions::default() };
        let game =
            host.app.shell.launcher.start(&options, &Venue::Online(Some("127.0.0.1:0".into())));
        let address = game.as_ref().unwrap().listening.unwrap().to_string();
        assert!(host.app.shell.enter(game));
        host.app.scene = Scene::lobby();
        host.until(|app| matches!(app.scene, Scene::Play(_)));
        (host, address)
    }

    fn knocking(name: &str, address: &str) -> Self {
        let mut guest = Self::at_menu();
        guest.app.shell.launcher.settings.current.name = name.into();
        guest.press("Join a match");
        guest.enter(address);
        guest.until(shows("Asking the host"));
        guest
    }
}

#[test]
fn the_window_asks_before_a_stranger_joins_and_can_send_one_away() {
    let (mut host, address) = Player::hosting();
    let mut bob = Player::knocking("Bob", &address);
    host.until(shows("Bob asks to play"));
    assert_eq!(status(&bob.app).phase, Phase::Connecting);
    host.press("Let in");
    bob.until(|app| matches!(app.scene, Scene::Play(_)));

    host.tap(Control::Key(KeyCode::Escape));
    for label in ["Guests", "Bob", "Ban from this match"] {
        host.press(label);
    }
    bob.until(shows("banned"));
    host.until(shows("Nobody has joined."));
}

#[test]
fn a_guests_overlay_shows_no_world_and_the_hosts_is_no_secret() {
    let (mut host, address) = Player::hosting();
    let mut bob = Player::knocking("Bob", &address);
    host.press("Let in");
    bob.until(|app| matches!(app.scene, Scene::Play(_)));
    bob.tap(Control::Key(KeyCode::F12));
    bob.until(shows("needs the host's leave"));
    assert!(!shows("place")(&bob.app));

    host.tap(Control::Key(KeyCode::F12));
    host.until(shows("place"));
    bob.until(shows("The host is inspecting the whole world"));
}
