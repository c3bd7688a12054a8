//! Held keys, lost focus, and mistakes in a game's actions.

use super::clicker::{clicks, jumps};
use super::player::{Player, shows, window_launcher};
use crate::client::Screen;
use crate::client::app::App;
use crate::client::input::KeyChange;
use crate::devtools::DevTools;
use crate::driver::Driver;
use egui::Key;
use tickwright_media::Pad;
use tickwright_runtime::{MatchConfig, Venue};
use tickwright_sim::{Actions, Game, Orders, Rules, View};
use winit::keyboard::KeyCode;

/// One key, as winit and egui name it.
#[derive(Clone, Copy)]
struct KeyNames {
    winit: KeyCode,
    egui: Key,
}

const DOWN: KeyNames = KeyNames { winit: KeyCode::ArrowDown, egui: Key::ArrowDown };
const SPACE: KeyNames = KeyNames { winit: KeyCode::Space, egui: Key::Space };

/// Passes a key on as the window does: to the game's devices, and to egui if they allow it.
fn change_key(player: &mut Player, key: KeyNames, change: KeyChange) {
    let is_for_gui = player.app.state.input.on_key(&player.app.gui, key.winit, change);
    if is_for_gui {
        let [press, release] = tickwright_testkit::tap(key.egui);
        let event = if matches!(change, KeyChange::Released) { release } else { press };
        player.send_to_gui([event]);
    }
    player.run_frames(3);
}

/// Down and Space go down in a match, and are still held when its menu has opened.
fn check_that_held_keys_press_nothing(in_match: KeyChange, in_menu: KeyChange) {
    let mut player = Player::in_match();
    for key in [DOWN, SPACE] {
        change_key(&mut player, key, in_match);
    }
    player.tap_pad(&[Pad::Start]);
    for key in [DOWN, SPACE] {
        change_key(&mut player, key, in_menu);
        change_key(&mut player, key, KeyChange::Released);
    }
    assert_eq!(player.app.screen(), Screen::Pause);
    assert!(player.app.state.message.is_none());

    // "Resume" still has the focus.
    change_key(&mut player, SPACE, KeyChange::Pressed);
    assert_eq!(player.app.screen(), Screen::Playing);
}

#[test]
fn a_key_that_is_held_from_the_match_presses_nothing() {
    check_that_held_keys_press_nothing(KeyChange::Pressed, KeyChange::Repeated);
}

#[test]
fn a_key_that_is_held_from_another_window_presses_nothing() {
    check_that_held_keys_press_nothing(KeyChange::FoundDown, KeyChange::Pressed);
}

#[test]
fn in_a_menu_a_held_arrow_moves_on_and_a_held_space_chooses_once() {
    let mut player = Player::at_menu();
    for change in [KeyChange::Pressed, KeyChange::Repeated, KeyChange::Repeated] {
        change_key(&mut player, SPACE, change);
    }
    assert_eq!(player.app.screen(), Screen::PlaySetup);
    player.tap_pad(&[Pad::East]);

    for change in [KeyChange::Pressed, KeyChange::Repeated, KeyChange::Released] {
        change_key(&mut player, DOWN, change);
    }
    player.tap_pad(&[Pad::South]);
    assert_eq!(player.app.screen(), Screen::Join);
}

#[test]
fn without_the_focus_a_pad_is_let_go_and_not_heard() {
    let mut player = Player::in_match();
    player.move_pad(Pad::AimRight, 0.1);
    player.move_pad(Pad::North, 1.0);
    player.wait_ticks(3);

    player.app.state.input.set_focus(&player.app.gui, false);
    let cursor = player.app.state.input.pad_cursor(&player.app.gui).unwrap();
    let before = player.wait_ticks(6);
    let jumps_before = jumps(before);
    let clicks_before = clicks(before);
    player.tap_pad(&[Pad::South, Pad::North, Pad::Start]);
    player.app.state.input.set_focus(&player.app.gui, true);

    let after = player.wait_ticks(6);
    assert_eq!(jumps(after), jumps_before);
    assert_eq!(clicks(after), clicks_before);
    assert_eq!(player.app.state.input.pad_cursor(&player.app.gui), Some(cursor));
}

/// Makes the mistakes of a first game.
#[derive(Default)]
struct Careless;

impl Game for Careless {
    const NAME: &str = "careless";
    const ACTIONS: &[(&str, &str)] = &[("jump", "Space"), ("confirm", "Enter"), ("spare", "")];
    type Input = bool;
    type Command = ();

    fn rules(_: &mut Rules<Self>) {}

    fn control(&mut self, view: &View, actions: &Actions, orders: &mut Orders<Self>) {
        orders.input = actions.held("jmup") || actions.held("spare");
        assert_eq!(view.label("confrim"), "");
        assert_eq!(view.label("spare"), "");
    }
}

#[test]
fn a_misspelt_action_and_a_key_that_the_engine_has_too_are_named() {
    let home = tempfile::tempdir().unwrap();
    let mut launcher = window_launcher::<Careless>(home.path());
    let mut devtools = DevTools::default();
    let config = MatchConfig::default();
    let driver = Driver::host(&mut launcher, &mut devtools, &config, &Venue::Local).unwrap();
    let app = App::new(launcher, devtools, Some(driver), super::player::STOCK).unwrap();
    let mut player = Player::new(app, home);

    player.wait_for_text("Enter is bound to `confirm` and also to the engine's `chat`");
    player.wait_for_text("no action `jmup`; did you mean `jump`?");
    player.wait_for_text("no action `confrim`; did you mean `confirm`?");
    assert!(!shows(&player.app, "spare"));
    assert!(!shows(&player.app, "replay_pause"));
}
