//! Gamepads through the page's `gamepads.js`.

use super::{Pad, Report};
use std::sync::mpsc::Sender;
use wasm_bindgen::prelude::{Closure, wasm_bindgen};

#[wasm_bindgen(raw_module = "./gamepads.js")]
extern "C" {
    fn watch(
        on_button: &OnMove,
        on_axis: &OnMove,
        on_plugged: &OnPad,
        on_unplugged: &OnPad,
        on_unknown: &OnPad,
    );
    /// Calls those for what has changed. Browsers have no events for it.
    #[wasm_bindgen(js_name = read)]
    pub fn read_pads();
}

/// It takes the pad's number, that of the button or the axis, and its value.
type OnMove = Closure<dyn Fn(usize, usize, f32)>;
type OnPad = Closure<dyn Fn(usize)>;

/// By their numbers in the W3C's standard layout.
const BUTTONS: [(usize, Pad); 14] = [
    (0, Pad::South),
    (1, Pad::East),
    (2, Pad::West),
    (3, Pad::North),
    (4, Pad::LeftBumper),
    (5, Pad::RightBumper),
    (6, Pad::LeftTrigger),
    (7, Pad::RightTrigger),
    (8, Pad::Select),
    (9, Pad::Start),
    (12, Pad::Up),
    (13, Pad::Down),
    (14, Pad::Left),
    (15, Pad::Right),
];

/// Each axis's negative direction and its positive one, in that layout's order.
const AXES: [[Pad; 2]; 4] = [
    [Pad::MoveLeft, Pad::MoveRight],
    [Pad::MoveUp, Pad::MoveDown],
    [Pad::AimLeft, Pad::AimRight],
    [Pad::AimUp, Pad::AimDown],
];

/// It returns at once. The browser has its own mappings.
pub fn listen(_mappings: &str, reports: &Sender<Report>) {
    let reporter = || {
        let reports = reports.clone();
        move |report| drop(reports.send(report))
    };

    let report = reporter();
    let on_button = OnMove::new(move |pad, button, value| {
        if let Some(&(_, part)) = BUTTONS.iter().find(|(number, _)| *number == button) {
            report(Report::Moved { pad, part, value });
        }
    });
    let report = reporter();
    let on_axis = OnMove::new(move |pad, axis: usize, position: f32| {
        if let Some(&[negative, positive]) = AXES.get(axis) {
            report(Report::Moved { pad, part: negative, value: (-position).max(0.0) });
            report(Report::Moved { pad, part: positive, value: position.max(0.0) });
        }
    });
    let report = reporter();
    let on_plugged = OnPad::new(move |pad| report(Report::Plugged(pad)));
    let report = reporter();
    let on_unplugged = OnPad::new(move |pad| report(Report::Unplugged(pad)));
    let report = reporter();
    let on_unknown = OnPad::new(move |_| {
        let warning = "the browser does not know this gamepad, so its buttons may be mixed up";
        report(Report::Warning(warning.into()));
    });

    watch(&on_button, &on_axis, &on_plugged, &on_unplugged, &on_unknown);
    // The script calls them for as long as the page is open.
    std::mem::forget((on_button, on_axis, on_plugged, on_unplugged, on_unknown));
}
