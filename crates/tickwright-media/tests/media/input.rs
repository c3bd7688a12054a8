//! Controls, the actions that they are bound to, and their labels.

use tickwright_media::{Bindings, Control, Devices, KeyLabels, Pad};
use tickwright_sim::Vec2;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

const KEY_W: Control = Control::Key(KeyCode::KeyW);

#[test]
fn an_action_follows_its_strongest_control_and_a_tap_is_held_until_a_tick_has_used_it() {
    let bindings = Bindings::parse(&[("up", "KeyW PadMoveUp")]).unwrap();
    let mut devices = Devices::default();
    devices.set(Control::Pad(Pad::MoveUp), 0.25);
    let (nudged, first_reading) = devices.read(&bindings, 0);
    assert_eq!(nudged.value("up"), 0.25);

    devices.set(KEY_W, 1.0);
    devices.set(KEY_W, 0.0);
    let (tapped, tap_reading) = devices.read(&bindings, first_reading);
    assert!(tapped.pressed("up"));
    assert!(tapped.released("up"));
    assert!(tapped.held("up"));

    let (before_a_tick, _) = devices.read(&bindings, tap_reading - 1);
    assert!(before_a_tick.held("up"));
    assert!(!before_a_tick.pressed("up"));

    let (after_a_tick, _) = devices.read(&bindings, tap_reading);
    assert!(!after_a_tick.held("up"));

    devices.set(KEY_W, 1.0);
    devices.release_all();
    let (let_go, _) = devices.read(&bindings, u64::MAX);
    assert!(!let_go.held("up"));
}

#[test]
fn controls_read_back_as_they_are_written_and_a_wrong_one_is_named() {
    for name in ["KeyW", "Digit1", "ArrowUp", "F11", "MouseMiddle", "PadRightTrigger"] {
        assert_eq!(name.parse::<Control>().unwrap().to_string(), name);
    }
    let error = Bindings::parse(&[("up", "W")]).unwrap_err().to_string();
    assert!(error.starts_with("action `up`: `W` is not a key"), "{error}");
}

#[test]
fn labels_follow_the_layout() {
    let mut labels = KeyLabels::default();
    assert_eq!(labels.of(KEY_W), "W");
    assert_eq!(labels.of(Control::Key(KeyCode::BracketRight)), "]");
    assert_eq!(labels.of(Control::Key(KeyCode::Numpad1)), "Num1");
    assert_eq!(labels.of(Control::Pad(Pad::LeftBumper)), "Pad Left Bumper");

    // French, and then Russian.
    for (typed_by_w, typed_by_1, label_of_w) in [("z", "&", "Z"), ("ц", "1", "Ц")] {
        labels.learn(KeyCode::KeyW, typed_by_w);
        labels.learn(KeyCode::Digit1, typed_by_1);
        assert_eq!(labels.of(KEY_W), label_of_w);
        assert_eq!(labels.of(Control::Key(KeyCode::Digit1)), "1");
    }
}

#[test]
fn outside_its_area_the_mouse_only_finishes_a_drag() {
    const LEFT: Control = Control::Mouse(MouseButton::Left);
    let bindings = Bindings::parse(&[("use", "MouseLeft")]).unwrap();
    let mut devices = Devices::default();
    let right_half = egui::Rect::from_min_max(egui::pos2(100.0, 0.0), egui::pos2(200.0, 100.0));
    devices.set_area(Some(right_half));
    let mut act_at = |x, value| {
        devices.point(Some(Vec2::new(x, 50.0)));
        devices.set(LEFT, value);
        let (actions, _) = devices.read(&bindings, u64::MAX);
        (actions.pointer.map(|pointer| pointer.x), actions.held("use"))
    };

    assert_eq!(act_at(50.0, 1.0), (None, false));
    assert_eq!(act_at(150.0, 1.0), (Some(50.0), true));
    assert_eq!(act_at(50.0, 0.0), (Some(-50.0), false));
    assert_eq!(act_at(50.0, 0.0), (None, false));
}
