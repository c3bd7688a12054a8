//! A player who hosts, and their guests, through the menus.

use super::player::{Player, is_playing, shows, status};
use tickwright_net::Phase;
use tickwright_runtime::MatchConfig;
use winit::keyboard::KeyCode;

/// A host who plays against a bot, and Bob, who has asked to join them.
fn host_and_stranger() -> (Player, Player) {
    let mut host = Player::at_menu();
    let address = host.host_on_loopback(&MatchConfig { bots: 1, ..MatchConfig::default() });
    host.wait_until(is_playing);

    let mut bob = Player::joining("Bob", &address);
    bob.wait_for_text("Asking the host");
    (host, bob)
}

#[test]
fn the_window_asks_before_a_stranger_joins_and_can_send_one_away() {
    let (mut host, mut bob) = host_and_stranger();
    host.wait_for_text("Bob asks to play");
    assert_eq!(status(&bob.app).phase, Phase::Connecting);
    host.click("Let in");
    bob.wait_until(is_playing);

    host.tap_key(KeyCode::Escape);
    host.click("Guests");
    host.click("Bob");
    host.click("Ban from this match");
    bob.wait_for_text("banned");
    host.wait_for_text("Nobody has joined.");
}

#[test]
fn a_guests_overlay_shows_no_world_and_the_hosts_is_no_secret() {
    let (mut host, mut bob) = host_and_stranger();
    host.click("Let in");
    bob.wait_until(is_playing);

    bob.tap_key(KeyCode::F12);
    bob.wait_for_text("needs the host's leave");
    assert!(!shows(&bob.app, "place"));

    host.tap_key(KeyCode::F12);
    host.wait_for_text("place");
    bob.wait_for_text("The host is inspecting the whole world");
}
