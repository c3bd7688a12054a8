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

/// In gilrs, up is positive.
const AXES: [(Axis, [Pad; 2]); 4] = [
    (Axis::LeftStickX, [Pad::MoveLeft, Pad::MoveRight]),
    (Axis::LeftStickY, [Pad::MoveDown, Pad::MoveUp]),
    (Axis::RightStickX, [Pad::AimLeft, Pad::AimRight]),
    (Axis::RightStickY, [Pad::AimDown, Pad::AimUp]),
];

pub fn listen(mappings: &str, reports: &Sender<Report>) {
    let mut gilrs = match GilrsBuilder::new().add_mappings(mappings).build() {
        Ok(gilrs) => gilrs,
        Err(why) => {
            let _ = reports.send(Report::Complaint(format!("gamepads cannot be used: {why}")));
            return;
        }
    };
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
    match event {
        EventType::ButtonChanged(button, value, _) => BUTTONS
            .iter()
            .filter(|(known, _)| *known == button)
            .map(|&(_, part)| Report::Moved(pad, part, value))
            .collect(),
        EventType::AxisChanged(axis, value, _) => AXES
            .iter()
            .filter(|(known, _)| *known == axis)
            .flat_map(|&(_, [less, more])| [(less, -value), (more, value)])
            .map(|(part, value)| Report::Moved(pad, part, value.max(0.0)))
            .collect(),
        EventType::Disconnected => vec![Report::Unplugged(pad)],
        _ => Vec::new(),
    }
}
