//! Gamepads through gilrs.

use super::{Pad, Report};
use gilrs::{Axis, Button, EventType, Gilrs};
use std::sync::mpsc::Sender;

const BUTTONS: [(Button, Pad); 14] = [
    (Button::South, Pad::South),
    (Button::East, Pad::East),
    (Button::West, Pad::West),
    (Button::North, Pad::North),
    (Button::LeftTrigger, Pad::LeftBumper),
    (Button::RightTrigger, Pad::RightBumper),
    (Button::LeftTrigger2, Pad::LeftTrigger),
    (Button::RightTrigger2, Pad::RightTrigger),
    (Button::Select, Pad::Select),
    (Button::Start, Pad::Start),
    (Button::DPadUp, Pad::Up),
    (Button::DPadDown, Pad::Down),
    (Button::DPadLeft, Pad::Left),
    (Button::DPadRight, Pad::Right),
];

/// In gilrs, up is positive.
const AXES: [(Axis, [Pad; 2]); 4] = [
    (Axis::LeftStickX, [Pad::MoveLeft, Pad::MoveRight]),
    (Axis::LeftStickY, [Pad::MoveDown, Pad::MoveUp]),
    (Axis::RightStickX, [Pad::AimLeft, Pad::AimRight]),
    (Axis::RightStickY, [Pad::AimDown, Pad::AimUp]),
];

pub fn listen(reports: &Sender<Report>) {
    let Ok(mut gilrs) = Gilrs::new() else { return };
    loop {
        let Some(event) = gilrs.next_event_blocking(None) else { continue };
        let pad = usize::from(event.id);
        let report = match event.event {
            EventType::ButtonChanged(button, value, _) => BUTTONS
                .iter()
                .find(|(known, _)| *known == button)
                .map(|&(_, part)| Report::Button(pad, part, value)),
            EventType::AxisChanged(axis, value, _) => AXES
                .iter()
                .find(|(known, _)| *known == axis)
                .map(|&(_, parts)| Report::Axis(pad, parts, value)),
            EventType::Disconnected => Some(Report::Unplugged(pad)),
            _ => None,
        };
        if report.is_some_and(|report| reports.send(report).is_err()) {
            return;
        }
    }
}
