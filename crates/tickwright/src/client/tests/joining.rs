//! The join screen, and a host's code.

use super::player::{Player, is_playing, shows};
use crate::client::Screen;
use crate::driver::HAS_CODES;
use egui::Key;
use tickwright_net::JoinCode;
use tickwright_runtime::MatchConfig;

fn last_server(player: &Player) -> &str {
    &player.app.state.launcher.settings.current.network.last_server
}

#[test]
fn with_the_lan_off_the_list_says_so_and_an_empty_box_is_pointed_out() {
    let mut player = Player::at_menu();
    player.click("Join a match");
    player.wait_for_text("Searching the LAN is turned off.");
    player.click("Join");
    player.wait_for_text("Say where to join");
}

#[test]
fn a_code_that_fails_stays_in_the_box_and_out_of_the_settings() {
    let code = JoinCode::random(0, 1).to_string();
    let too_short = &code[..code.len() - 1];
    let mut player = Player::joining("Bob", too_short);
    player.wait_for_text("it has 11 characters");
    assert_eq!(last_server(&player), "");

    player.click(too_short);
    player.type_key(Key::End);
    player.type_line(&code[code.len() - 1..]);
    let failure = if HAS_CODES { "relay" } else { "no join codes" };
    player.wait_until(|app| app.screen() == Screen::Join && shows(app, failure));
    assert!(shows(&player.app, &code));

    player.click("Back");
    assert_eq!(last_server(&player), "");
    let settings = std::fs::read_to_string(player.home.path().join("settings.json"));
    assert!(!settings.unwrap_or_default().contains(&code));
}

#[test]
fn a_guest_who_is_refused_is_back_at_the_form_and_can_mend_it() {
    let mut host = Player::at_menu();
    let locked = MatchConfig { password: Some("secret".into()), ..MatchConfig::default() };
    let address = host.host_on_loopback(&locked);

    let mut bob = Player::joining("Bob", &address);
    bob.wait_until(|app| app.screen() == Screen::Join && shows(app, "password"));
    assert_eq!(last_server(&bob), address);
    bob.click("None"); // The empty field for a password
    bob.type_line("secret");
    bob.wait_until(is_playing);
}

#[test]
fn the_lobby_says_how_each_guest_is_connected() {
    let mut host = Player::at_menu();
    let address = host.host_on_loopback(&MatchConfig { players: Some(3), ..Default::default() });
    let mut bob = Player::joining("Bob", &address);
    host.wait_until(|app| shows(app, "Bob") && shows(app, "direct · "));
    bob.wait_until(|app| shows(app, "Bob (you)") && shows(app, "direct · "));
    assert!(!shows(&bob.app, "Get a code"));

    host.click("Guests");
    host.wait_for_text("Seat 2 · direct");
}

#[test]
#[cfg(feature = "codes")]
fn a_code_that_cannot_be_opened_says_why_and_keeps_the_focus_for_another_try() {
    use super::player::status;
    use tickwright_net::CodeState;

    let mut host = Player::at_menu();
    host.host_on_loopback(&MatchConfig::default());
    host.find("Get a code");
    // From the line of chat, past both seats.
    for key in [Key::ArrowUp, Key::ArrowUp, Key::ArrowUp, Key::ArrowLeft, Key::Enter] {
        host.type_key(key);
    }
    let focus = host.app.gui.memory(|memory| memory.focused());
    host.find("Try again");
    assert!(matches!(status(&host.app).code, CodeState::Failed(_)));
    assert!(shows(&host.app, "Bad relay"));
    assert_eq!(host.app.gui.memory(|memory| memory.focused()), focus);
}
