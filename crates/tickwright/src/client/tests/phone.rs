//! The menus on a phone, by touch.

use super::player::{Player, is_playing, shows};
use crate::client::Screen;
use tickwright_runtime::MatchConfig;
use tickwright_sim::Vec2;
use winit::event::TouchPhase;

pub const ON_ITS_SIDE: Vec2 = Vec2::new(844.0, 390.0);
const UPRIGHT: Vec2 = Vec2::new(390.0, 844.0);

fn at_menu(size: Vec2, display_scale: f32) -> Player {
    let mut player = Player::at_menu();
    player.hold_phone(size, display_scale);
    player
}

/// Swipes up from near the bottom of the panel, which is below any list that it has.
fn scroll_to(player: &mut Player, label: &str) {
    let size = player.viewport / player.display_scale;
    for _ in 0..3 {
        let is_in_reach = shows(&player.app, label) && player.place_of(label).y < size.y - 30.0;
        if is_in_reach {
            return;
        }
        let x = if player.app.screen() == Screen::MainMenu { 0.8 * size.x } else { size.x / 2.0 };
        player.swipe(Vec2::new(x, size.y - 30.0), Vec2::new(x, 60.0));
    }
    panic!("{label} is out of reach");
}

#[track_caller]
pub fn check_that_it_fits(player: &mut Player) {
    player.run_frames(20);
    let gui = &player.app.gui;
    let screen = gui.content_rect().expand(1.0);
    assert!(gui.pixels_per_point() / player.display_scale > 0.85, "it is too small to read");
    for layer in gui.memory(|memory| memory.areas().visible_layer_ids()) {
        if let Some(area) = gui.memory(|memory| memory.area_rect(layer.id)) {
            assert!(screen.contains_rect(area), "{area} is not within {screen}");
        }
    }
    for text in &player.app.texts {
        let is_within = text.rect.left() >= screen.left() && text.rect.right() <= screen.right();
        assert!(is_within, "{} is cut off", text.text);
    }
}

#[test]
fn every_menu_fits_a_phone_and_can_be_left_by_touch() {
    for (size, display_scale) in [(ON_ITS_SIDE, 3.0), (UPRIGHT, 2.0)] {
        let mut player = at_menu(size, display_scale);
        for entry in ["Play", "Host a match", "Join a match", "Replays", "Scores", "Settings"] {
            check_that_it_fits(&mut player);
            scroll_to(&mut player, entry);
            player.tap_label(entry);
            assert_ne!(player.app.screen(), Screen::MainMenu, "{entry} did not open");
            check_that_it_fits(&mut player);

            scroll_to(&mut player, "Back");
            player.tap_label("Back");
            assert_eq!(player.app.screen(), Screen::MainMenu, "{entry} did not close");
        }

        player.host_on_loopback(&MatchConfig::default());
        player.wait_for_text("Waiting for players");
        check_that_it_fits(&mut player);
    }
}

#[test]
fn a_drag_scrolls_a_tall_panel_and_changes_nothing() {
    let mut player = at_menu(ON_ITS_SIDE, 3.0);
    player.tap_label("Settings");
    let before = player.app.state.launcher.settings.current.clone();
    assert!(!shows(&player.app, "Back"));

    let from = player.place_of("Effects");
    player.swipe(from, from - Vec2::Y * 220.0);
    assert!(shows(&player.app, "Back"));
    assert_eq!(player.app.state.launcher.settings.current, before);
}

#[test]
fn a_tap_that_wobbles_clicks_and_leaves_no_hover_and_a_cancelled_one_does_not_click() {
    let mut player = at_menu(UPRIGHT, 3.0);
    let at = player.place_of("Play");
    player.touch(0, TouchPhase::Started, at);
    player.run_frames(2);
    player.touch(0, TouchPhase::Cancelled, at);
    player.run_frames(8);
    assert_eq!(player.app.screen(), Screen::MainMenu);

    player.touch(1, TouchPhase::Started, at);
    player.run_frames(2);
    player.touch(1, TouchPhase::Ended, at + Vec2::X * 8.0);
    player.run_frames(8);
    assert_eq!(player.app.screen(), Screen::PlaySetup);
    assert_eq!(player.app.gui.pointer_hover_pos(), None);
}

#[test]
fn a_tap_backs_out_of_choosing_a_key() {
    let mut player = at_menu(UPRIGHT, 3.0);
    for label in ["Settings", "Controls", "Click"] {
        player.tap_label(label);
    }
    assert!(shows(&player.app, "Press a key"));
    player.tap_label("Jump");
    assert!(!shows(&player.app, "Press a key"));
    assert!(player.app.state.launcher.settings.current.bindings.is_empty());
}

#[test]
fn chat_opens_by_its_button_and_shuts_by_a_tap_elsewhere() {
    let mut player = at_menu(UPRIGHT, 3.0);
    player.host_on_loopback(&MatchConfig::default());
    player.tap_label("Start with bots");
    player.wait_until(is_playing);
    player.run_frames(6);

    let second_from_the_corner = Vec2::new(UPRIGHT.x - 76.0, 28.0);
    player.tap_screen(second_from_the_corner);
    assert_eq!(player.app.screen(), Screen::Chat);
    check_that_it_fits(&mut player);
    player.tap_screen(UPRIGHT / 2.0);
    assert_eq!(player.app.screen(), Screen::Playing);
}

#[test]
fn a_small_window_on_a_desktop_keeps_its_layout() {
    for (size, display_scale) in [(ON_ITS_SIDE, 1.0), (Vec2::new(960.0, 540.0), 2.0)] {
        let player = at_menu(size, display_scale);
        assert!((player.app.gui.content_rect().height() - 720.0).abs() < 1.0);
    }
}
