//! Fingers in a match: gestures, sticks and buttons.

use super::phone::ON_ITS_SIDE;
use super::player::{Player, is_playing, shows, window_launcher};
use crate::client::Screen;
use crate::client::app::App;
use crate::devtools::DevTools;
use crate::driver::Driver;
use std::cell::RefCell;
use tickwright_media::Pad;
use tickwright_runtime::{MatchConfig, Venue};
use tickwright_sim::touch::{Button, Layout};
use tickwright_sim::{Actions, Game, Orders, Rules, Vec2, View};
use winit::event::TouchPhase::{Cancelled, Ended, Moved, Started};
use winit::keyboard::KeyCode;

const SCALE: f32 = 2.0;
/// No control is near it.
const OPEN_GROUND: Vec2 = Vec2::new(400.0, 150.0);
const STICK: Vec2 = Vec2::new(80.0, 298.0);
const MENU_BUTTON: Vec2 = Vec2::new(816.0, 28.0);
const TRAY_BUTTON: Vec2 = Vec2::new(768.0, 28.0);

const OWN_LAYOUT: Layout =
    Layout::DEFAULT.with_buttons(&[Button::new("fire", "Zap"), Button::new("dcuk", "Down")]);

thread_local! {
    /// What the game was given in each frame.
    static SEEN: RefCell<Vec<Actions>> = const { RefCell::new(Vec::new()) };
}

/// Notes what it is given. With `HAS_OWN_LAYOUT` it has a toolbar in the bottom right corner too.
#[derive(Default)]
struct Watcher<const HAS_OWN_LAYOUT: bool>;

impl<const HAS_OWN_LAYOUT: bool> Game for Watcher<HAS_OWN_LAYOUT> {
    const NAME: &str = "watcher";
    const ACTIONS: &[(&str, &str)] = &[
        ("use", "MouseLeft"),
        ("grab", "MouseMiddle"),
        ("left", "KeyA"),
        ("right", "KeyD"),
        ("fire", "Space"),
        ("duck", "KeyC"),
        ("reload", "KeyR"),
        ("cancel", "MouseRight"),
        ("wave", "KeyV"),
    ];
    const TOUCH: Layout = if HAS_OWN_LAYOUT { OWN_LAYOUT } else { Layout::DEFAULT };
    type Input = ();
    type Command = ();

    fn rules(_: &mut Rules<Self>) {}

    fn control(&mut self, _: &View, actions: &Actions, _: &mut Orders<Self>) {
        SEEN.with_borrow_mut(|seen| seen.push(actions.clone()));
    }

    fn hud(&mut self, view: &View, ui: &mut egui::Ui, _: &mut Orders<Self>) {
        if HAS_OWN_LAYOUT {
            let area = egui::Area::new(egui::Id::unique("toolbar"));
            area.anchor(egui::Align2::RIGHT_BOTTOM, [0.0, 0.0]).show(ui.ctx(), |ui| {
                ui.label(format!("Press {}", view.label("fire")));
                ui.allocate_space(egui::vec2(300.0, 200.0));
            });
        }
    }
}

/// Its HUD is one area over the whole screen, or one button that is in no area.
#[derive(Default)]
struct Cards<const FILLS_SCREEN: bool> {
    has_dealt: bool,
}

impl<const FILLS_SCREEN: bool> Game for Cards<FILLS_SCREEN> {
    const NAME: &str = "cards";
    type Input = ();
    type Command = ();

    fn rules(_: &mut Rules<Self>) {}

    fn hud(&mut self, _: &View, ui: &mut egui::Ui, _: &mut Orders<Self>) {
        if FILLS_SCREEN {
            let size = ui.ctx().content_rect().size();
            let area = egui::Area::new(egui::Id::unique("table")).fixed_pos([0.0, 0.0]);
            area.show(ui.ctx(), |ui| ui.allocate_space(size));
        } else if ui.button(if self.has_dealt { "Dealt" } else { "Deal" }).clicked() {
            self.has_dealt = true;
        }
    }
}

fn untouched_match<G: Game>() -> Player {
    let home = tempfile::tempdir().unwrap();
    let mut launcher = window_launcher::<G>(home.path());
    let mut devtools = DevTools::default();
    let config = MatchConfig::default();
    let driver = Driver::host(&mut launcher, &mut devtools, &config, &Venue::Local).unwrap();
    let mut player = Player::new(
        App::new(launcher, devtools, Some(driver), super::player::STOCK).unwrap(),
        home,
    );
    player.wait_until(is_playing);
    player.hold_phone(ON_ITS_SIDE, SCALE);
    player
}

fn touched_match() -> Player {
    let mut player = untouched_match::<Watcher<false>>();
    player.tap_screen(OPEN_GROUND);
    wait_for(&mut player, |actions| !actions.held("use"));
    SEEN.take();
    player
}

/// Runs frames until the game is given such actions.
#[track_caller]
fn wait_for(player: &mut Player, is_wanted: impl Fn(&Actions) -> bool) {
    player.run_frames(1);
    player.wait_until(|_| SEEN.with_borrow(|seen| seen.last().is_some_and(&is_wanted)));
}

/// Where the pointer was in each frame that had such actions.
fn places_where(is_wanted: impl Fn(&Actions) -> bool) -> Vec<Option<Vec2>> {
    let mut places = Vec::new();
    for actions in SEEN.with_borrow(Vec::clone) {
        if is_wanted(&actions) {
            places.push(actions.pointer.map(|pixel| pixel / SCALE));
        }
    }
    places
}

fn presses(action: &str) -> Vec<Option<Vec2>> {
    places_where(|actions| actions.pressed(action))
}

fn releases(action: &str) -> Vec<Option<Vec2>> {
    places_where(|actions| actions.released(action))
}

#[test]
fn taps_within_one_frame_each_click_where_they_were_and_then_the_pointer_goes() {
    let mut player = touched_match();
    let second = OPEN_GROUND + 50.0;
    for at in [OPEN_GROUND, second] {
        player.touch(0, Started, at);
        player.touch(0, Ended, at + 3.0);
    }
    wait_for(&mut player, |actions| actions.pointer.is_none());
    assert_eq!(presses("use"), [Some(OPEN_GROUND), Some(second)]);
    assert_eq!(releases("use"), presses("use"));
}

#[test]
fn a_drag_presses_where_it_began_and_lets_go_where_it_ended() {
    let mut player = touched_match();
    let end = OPEN_GROUND + Vec2::X * 100.0;
    player.swipe(OPEN_GROUND, end);
    assert_eq!(presses("use"), [Some(OPEN_GROUND)]);
    assert_eq!(releases("use"), [Some(end)]);
}

#[test]
fn a_pinch_zooms_in_proportion_and_pans_and_clicks_nothing() {
    let mut player = touched_match();
    player.touch(0, Started, OPEN_GROUND + Vec2::X * 20.0);
    player.touch(0, Moved, OPEN_GROUND);
    player.run_frames(1);
    player.touch(1, Started, OPEN_GROUND + Vec2::X * 100.0);
    for spread in [120.0, 160.0, 200.0] {
        player.touch(1, Moved, OPEN_GROUND + Vec2::X * spread);
        player.run_frames(2);
    }
    player.touch(1, Ended, OPEN_GROUND + Vec2::X * 200.0);
    player.touch(0, Ended, OPEN_GROUND);
    player.run_frames(8);

    let notches: f32 = SEEN.with_borrow(|seen| seen.iter().map(|actions| actions.scroll).sum());
    assert!((0.86_f32.powf(notches) - 0.5).abs() < 0.001, "{notches} notches");
    assert_eq!(presses("grab"), [Some(OPEN_GROUND + Vec2::X * 50.0)]);
    assert_eq!(releases("grab"), [Some(OPEN_GROUND + Vec2::X * 100.0)]);
    assert_eq!(presses("use"), []);
}

#[test]
fn a_second_finger_ends_a_drag_with_nowhere_to_drop() {
    let mut player = touched_match();
    player.touch(0, Started, OPEN_GROUND);
    player.touch(0, Moved, OPEN_GROUND + 40.0);
    wait_for(&mut player, |actions| actions.held("use"));
    player.touch(1, Started, OPEN_GROUND);
    wait_for(&mut player, |actions| actions.held("grab"));
    assert_eq!(releases("use"), [None]);
}

#[test]
fn a_long_press_is_the_right_button_unless_it_goes_on_to_drag() {
    for distance in [0.0, 60.0] {
        let mut player = touched_match();
        player.touch(0, Started, OPEN_GROUND);
        player.app.state.input.advance_touch(&player.app.gui, 1.0);
        player.run_frames(2);
        player.touch(0, Ended, OPEN_GROUND + distance);
        player.run_frames(4);

        let is_drag = distance > 0.0;
        assert_eq!(presses("use").len(), usize::from(is_drag));
        assert_eq!(presses("cancel").len(), usize::from(!is_drag));
    }
}

#[test]
fn a_stick_a_button_and_the_pointer_work_at_once_and_the_stick_is_analogue() {
    let mut player = touched_match();
    let fire = player.place_of("Fire");
    player.touch(0, Started, STICK);
    player.touch(0, Moved, STICK + Vec2::X * 30.0);
    player.touch(1, Started, fire);
    player.touch(2, Started, OPEN_GROUND);
    player.touch(2, Ended, OPEN_GROUND);
    player.run_frames(3);

    let actions = SEEN.with_borrow(|seen| seen.last().cloned()).unwrap();
    assert!((0.55..0.75).contains(&actions.axis("left", "right")));
    assert!(actions.held("fire"));
    assert_eq!(presses("use"), [Some(OPEN_GROUND)]);

    player.touch(0, Moved, STICK - Vec2::X * 70.0);
    player.touch(1, Ended, fire);
    wait_for(&mut player, |actions| actions.axis("left", "right") == -1.0 && !actions.held("fire"));
}

#[test]
fn a_cancelled_touch_and_a_lost_focus_let_go_of_everything() {
    for loses_focus in [false, true] {
        let mut player = touched_match();
        let fire = player.place_of("Fire");
        player.touch(0, Started, STICK + Vec2::X * 50.0);
        player.touch(1, Started, fire);
        player.touch(2, Started, OPEN_GROUND);
        wait_for(&mut player, |actions| actions.held("right") && actions.held("fire"));

        if loses_focus {
            player.app.state.input.set_focus(&player.app.gui, false);
        } else {
            player.touch(0, Cancelled, STICK);
        }
        player.touch(2, Ended, OPEN_GROUND);
        wait_for(&mut player, |actions| !actions.held("right") && !actions.held("fire"));
        assert_eq!(presses("use"), []);
    }
}

#[test]
fn the_controls_come_with_a_touch_and_go_with_a_key_the_mouse_or_a_pad() {
    let mut player = untouched_match::<Watcher<false>>();
    let other_devices: [fn(&mut Player); 3] = [
        |player| player.tap_key(KeyCode::KeyA),
        |player| player.app.state.input.on_pointer(Some(Vec2::ONE)),
        |player| player.tap_pad(&[Pad::North]),
    ];
    for use_device in other_devices {
        assert!(!shows(&player.app, "Fire"));
        player.tap_screen(OPEN_GROUND);
        assert!(shows(&player.app, "Fire"));
        use_device(&mut player);
        player.run_frames(2);
    }
    assert!(!shows(&player.app, "Fire"));
}

#[test]
fn the_menu_has_a_button_which_lets_go_of_the_others() {
    let mut player = touched_match();
    player.touch(1, Started, STICK + Vec2::X * 50.0);
    player.tap_screen(MENU_BUTTON);
    assert_eq!(player.app.screen(), Screen::Pause);
    player.tap_label("Resume");
    assert!(is_playing(&player.app));
    wait_for(&mut player, |actions| !actions.held("right"));
}

#[test]
fn actions_that_have_no_room_under_the_thumb_are_in_a_tray() {
    let mut player = touched_match();
    assert!(!shows(&player.app, "Wave"));
    player.tap_screen(TRAY_BUTTON);
    player.tap_label("Wave");
    assert_eq!(presses("wave").len(), 1);
}

#[test]
fn a_games_own_layout_is_shown_clear_of_its_hud_and_its_mistakes_are_named() {
    let mut player = untouched_match::<Watcher<true>>();
    player.wait_for_text("TOUCH, there is no action `dcuk`; did you mean `duck`?");
    assert!(shows(&player.app, "Press Space"));

    player.tap_screen(OPEN_GROUND);
    assert!(player.place_of("Zap").y + 40.0 < player.place_of("Press Zap").y);
    assert!(!shows(&player.app, "Reload"));
    player.tap_label("Zap");
    assert_eq!(presses("fire").len(), 1);
}

#[test]
fn a_widget_that_is_in_no_area_can_be_tapped() {
    let mut player = untouched_match::<Cards<false>>();
    player.tap_label("Deal");
    assert!(shows(&player.app, "Dealt"));
}

#[test]
fn the_menu_can_be_opened_over_a_hud_that_fills_the_screen() {
    let mut player = untouched_match::<Cards<true>>();
    player.tap_screen(OPEN_GROUND);
    player.tap_screen(MENU_BUTTON);
    assert_eq!(player.app.screen(), Screen::Pause);
}
