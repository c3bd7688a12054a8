use tickwright_media::{Bindings, Control, Devices, KeyLabels, Pad};
use winit::keyboard::KeyCode;

const W: Control = Control::Key(KeyCode::KeyW);

#[test]
fn an_action_follows_its_strongest_control_and_a_tap_is_held_until_a_tick_has_used_it() {
    let bindings = Bindings::parse(&[("up", "KeyW PadMoveUp")]).unwrap();
    let mut devices = Devices::default();
    devices.set(Control::Pad(Pad::MoveUp), 0.25);
    assert_eq!(devices.read(&bindings, 0).0.value("up"), 0.25);

    [1.0, 0.0].into_iter().for_each(|value| devices.set(W, value));
    let (tap, reading) = devices.read(&bindings, 1);
    assert!(tap.pressed("up") && tap.released("up") && tap.held("up"));
    let (waiting, _) = devices.read(&bindings, reading - 1);
    assert!(waiting.held("up") && !waiting.pressed("up"));
    assert!(!devices.read(&bindings, reading).0.held("up"));

    devices.set(W, 1.0);
    devices.release_all();
    assert!(!devices.read(&bindings, u64::MAX).0.held("up"));
}

#[test]
fn controls_read_back_as_they_are_written_and_a_wrong_one_is_named() {
    for name in ["KeyW", "Digit1", "ArrowUp", "F11", "MouseMiddle", "PadRightTrigger"] {
        assert_eq!(name.parse::<Control>().unwrap().to_string(), name);
    }
    assert!(
        Bindings::parse(&[("up", "W")]).unwrap_err().starts_with("action `up`: `W` is not a key")
    );
}

#[test]
fn labels_follow_the_layout() {
    let mut labels = KeyLabels::default();
    let one = Control::Key(KeyCode::Digit1);
    assert_eq!([labels.of(W), labels.of(Control::Pad(Pad::LeftBumper))], ["W", "Pad Left Bumper"]);
    for (letter, digit, expected) in [("z", "&", ["Z", "1"]), ("ц", "1", ["Ц", "1"])] {
        labels.learn(KeyCode::KeyW, letter);
        labels.learn(KeyCode::Digit1, digit);
        assert_eq!([labels.of(W), labels.of(one)], expected);
    }
}
