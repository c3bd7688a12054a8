//! A host that goes, through the menus.

use super::player::{Player, is_playing, shows, status};
use crate::client::Screen;
use crate::devtools::OptionChange;
use egui::Key;
use tickwright_runtime::MatchConfig;
use winit::keyboard::KeyCode;

fn host_and_guest() -> (Player, Player) {
    let mut host = Player::at_menu();
    let address = host.host_on_loopback(&MatchConfig::default());
    let mut bob = Player::joining("Bob", &address);
    bob.wait_until(is_playing);
    host.wait_until(|app| is_playing(app) && status(app).can_hand_over);
    (host, bob)
}

#[test]
fn a_guest_that_becomes_the_host_gets_the_hosts_menu() {
    let (mut host, mut bob) = host_and_guest();
    bob.tap_key(KeyCode::Escape);
    bob.wait_for_text("Your connection to the host is direct");
    assert!(!shows(&bob.app, "Guests"));

    host.tap_key(KeyCode::Escape);
    host.click("Leave; the others play on");
    bob.wait_for_text("Guests");
    bob.wait_for_text("Friends can join at 127.0.0.1:");
    assert!(!shows(&bob.app, "Your connection"));
    bob.click("Resume");
    bob.wait_ticks(10);
}

#[test]
fn a_host_can_end_the_match_for_everyone() {
    let (mut host, mut bob) = host_and_guest();
    host.tap_key(KeyCode::Escape);
    host.click("End the match for everyone");
    for player in [&mut host, &mut bob] {
        player.wait_until(|app| app.screen() == Screen::Results);
    }
}

#[test]
fn a_guest_that_is_cut_off_sees_a_banner_and_then_can_play_on_alone() {
    let (_host, mut bob) = host_and_guest();
    bob.app.state.devtools.change_option(OptionChange::LossPercent(100.0));
    bob.wait_for_text("Reconnecting…");
    assert!(is_playing(&bob.app));

    bob.wait_for_text("Play on alone");
    bob.type_key(Key::Enter);
    assert!(!status(&bob.app).is_host, "a key that was meant for the game has chosen");
    bob.run_frames(90);
    bob.type_key(Key::Enter);
    bob.wait_until(|app| is_playing(app) && status(app).is_host);
    bob.wait_ticks(10);
}
