//! Gamepads through gilrs.

use super::{Pad, Report};
use gilrs::{Axis, Button, EventType, GilrsBuilder};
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

/// Each axis with its negative direction and its positive one. In gilrs, up is positive.
const AXES: [(Axis, [Pad; 2]); 4] = [
    (Axis::LeftStickX, [Pad::MoveLeft, Pad::MoveRight]),
    (Axis::LeftStickY, [Pad::MoveDown, Pad::MoveUp]),
    (Axis::RightStickX, [Pad::AimLeft, Pad::AimRight]),
    (Axis::RightStickY, [Pad::AimDown, Pad::AimUp]),
];

pub fn listen(mappings: &str, reports: &Sender<Report>) {
    let mut gilrs = match GilrsBuilder::new().add_mappings(mappings).build() {
        Ok(gilrs) => gilrs,
        Err(error) => {
            let _ = reports.send(Report::Warning(format!("gamepads cannot be used: {error}")));
            return;
        }
    };
    for (id, _) in gilrs.gamepads() {
        let _ = reports.send(Report::Plugged(usize::from(id)));
    }
    loop {
        let Some(event) = gilrs.next_event_blocking(None) else { continue };
        for report in translate(usize::from(event.id), event.event) {
            if reports.send(report).is_err() {
                return;
            }
        }
    }
}

fn translate(pad: usize, event: EventType) -> Vec<Report> {
    let mut reports = Vec::new();
    match event {
        EventType::ButtonChanged(moved, value, _) => {
            for (button, part) in BUTTONS {
                if button == moved {
                    reports.push(Report::Moved { pad, part, value });
                }
            }
        }
        EventType::AxisChanged(moved, position, _) => {
            for (axis, [negative, positive]) in AXES {
                if axis == moved {
                    reports.push(Report::Moved {
                        pad,
                        part: negative,
                        value: (-position).max(0.0),
                    });
                    reports.push(Report::Moved { pad, part: positive, value: position.max(0.0) });
                }
            }
        }
        EventType::Connected => reports.push(Report::Plugged(pad)),
        EventType::Disconnected => reports.push(Report::Unplugged(pad)),
        _ => {}
    }
    reports
}
