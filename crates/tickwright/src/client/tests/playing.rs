//! Presses and clicks on their way to a match's ticks.

use super::clicker::{clicks, jumps};
use super::player::{HD, Player, world};
use crate::client::Screen;
use crate::client::style;
use std::time::{Duration, Instant};
use tickwright_media::{Control, Pad};
use tickwright_sim::Vec2;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

#[test]
fn a_tap_shorter_than_a_tick_counts_however_fast_frames_come() {
    let mut player = Player::in_match();
    let mut jumps_before = 0;
    for _ in 0..5 {
        player.tap_key(KeyCode::KeyJ);
        assert!(jumps(player.wait_ticks(4)) > jumps_before);
        jumps_before = jumps(player.wait_ticks(4));
    }
    assert_eq!(jumps(player.wait_ticks(4)), jumps_before, "and it does not stick");
}

#[test]
fn the_same_target_gives_the_same_world_point_at_each_scale_and_the_hud_takes_its_own_clicks() {
    let on_hud = Vec2::new(90.0, 90.0);
    let beside_hud = Vec2::new(110.0, 90.0);
    let near_centre = Vec2::new(740.0, 400.0);
    let mut player = Player::in_match();

    for scale in [1.0, 2.0, 1.5] {
        player.viewport = HD * scale;
        player.run_frames(3);
        // All before one frame, as on a slow machine.
        for pixel in [on_hud, beside_hud, near_centre] {
            player.app.state.input.on_pointer(Some(pixel * scale));
            player.tap(Control::Mouse(MouseButton::Left));
        }
        player.run_frames(8);
    }

    let at_each_scale = [Vec2::new(-530.0, -270.0), Vec2::new(100.0, 40.0)];
    assert_eq!(clicks(player.wait_ticks(3)), at_each_scale.repeat(3));
}

#[test]
fn ticks_go_on_with_no_frames_and_with_a_window_of_no_size() {
    let mut player = Player::in_match();
    player.viewport = Vec2::ZERO;
    let end = player.wait_ticks(10).tick() + 10;

    tickwright_testkit::eventually("ticks pass with no frames", || {
        player.app.poll(Instant::now());
        (world(&player.app).tick() >= end).then_some(())
    });

    assert_eq!(player.app.screen(), Screen::Playing);
}

#[test]
fn a_gamepad_drives_a_cursor_and_clicks_with_it() {
    let mut player = Player::in_match();
    player.move_pad(Pad::AimRight, 1.0);
    player.wait_ticks(6);
    player.move_pad(Pad::AimRight, 0.0);
    player.tap_pad(&[Pad::South]);

    let clicked = clicks(player.wait_ticks(3));
    assert_eq!(clicked.len(), 1, "{clicked:?}");
    assert!(clicked[0].x > 20.0, "{clicked:?}");
    assert_eq!(clicked[0].y, 0.0);
}

#[test]
fn the_time_between_frames_is_whole_although_the_match_was_polled_in_between() {
    let mut player = Player::in_match();
    let later = Instant::now() + Duration::from_millis(200);

    player.app.poll(later);
    player.app.build_frame(later, HD, style::offscreen_input(HD, 0.0));

    let game = player.app.state.game.as_mut().unwrap();
    let (view, _) = game.view(HD, &[]).unwrap();
    assert!(view.elapsed >= 0.2);
}
