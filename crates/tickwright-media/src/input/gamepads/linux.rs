//! Gamepads through evdev, by the kernel's gamepad layout.

use super::{Pad, Report};
use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, KeyCode as Key};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

const BUTTONS: [(Key, Pad); 14] = [
    (Key::BTN_SOUTH, Pad::South),
    (Key::BTN_EAST, Pad::East),
    (Key::BTN_WEST, Pad::West),
    (Key::BTN_NORTH, Pad::North),
    (Key::BTN_TL, Pad::LeftBumper),
    (Key::BTN_TR, Pad::RightBumper),
    (Key::BTN_TL2, Pad::LeftTrigger),
    (Key::BTN_TR2, Pad::RightTrigger),
    (Key::BTN_SELECT, Pad::Select),
    (Key::BTN_START, Pad::Start),
    (Key::BTN_DPAD_UP, Pad::Up),
    (Key::BTN_DPAD_DOWN, Pad::Down),
    (Key::BTN_DPAD_LEFT, Pad::Left),
    (Key::BTN_DPAD_RIGHT, Pad::Right),
];

/// Looks for new pads once a second, and reads each on a thread of its own.
pub fn listen(reports: &Sender<Report>) {
    let mut readers: HashMap<PathBuf, JoinHandle<()>> = HashMap::new();
    // Opening a device is slow, so one is tried again only when its node has changed.
    let mut tried: HashMap<PathBuf, Option<SystemTime>> = HashMap::new();
    let mut plugged = 0;
    // No pad has this number, so the report changes nothing; it fails once nobody listens.
    while reports.send(Report::Unplugged(0)).is_ok() {
        readers.retain(|_, reader| !reader.is_finished());
        for entry in std::fs::read_dir("/dev/input").into_iter().flatten().flatten() {
            let (path, made) =
                (entry.path(), entry.metadata().and_then(|node| node.modified()).ok());
            if !entry.file_name().to_string_lossy().starts_with("event")
                || readers.contains_key(&path)
                || tried.get(&path) == Some(&made)
            {
                continue;
            }
            let Ok(device) = Device::open(&path) else { continue };
            tried.insert(path.clone(), made);
            if device.supported_keys().is_some_and(|keys| keys.contains(Key::BTN_SOUTH)) {
                plugged += 1;
                let reports = reports.clone();
                readers.insert(path, std::thread::spawn(move || read(device, plugged, &reports)));
            }
        }
        std::thread::sleep(Duration::from_secs(1));
    }
}

fn read(mut device: Device, pad: usize, reports: &Sender<Report>) {
    let ranges: HashMap<u16, [i32; 2]> = device
        .get_absinfo()
        .into_iter()
        .flatten()
        .map(|(axis, info)| (axis.0, [info.minimum(), info.maximum()]))
        .collect();
    while let Ok(events) = device.fetch_events() {
        if events
            .filter_map(|event| translate(pad, event.destructure(), &ranges))
            .any(|report| reports.send(report).is_err())
        {
            return;
        }
    }
    let _ = reports.send(Report::Unplugged(pad));
}

fn translate(pad: usize, event: EventSummary, ranges: &HashMap<u16, [i32; 2]>) -> Option<Report> {
    match event {
        EventSummary::Key(_, key, value) => BUTTONS
            .iter()
            .find(|(known, _)| *known == key)
            .map(|&(_, part)| Report::Button(pad, part, value.min(1) as f32)),
        EventSummary::AbsoluteAxis(_, axis, value) => {
            let [least, most] =
                ranges.get(&axis.0).filter(|[least, most]| least < most)?.map(|end| end as f32);
            let share = (value as f32 - least) / (most - least);
            let both_ways = |directions| Report::Axis(pad, directions, 2.0 * share - 1.0);
            Some(match axis {
                Axis::ABS_X => both_ways([Pad::MoveLeft, Pad::MoveRight]),
                Axis::ABS_Y => both_ways([Pad::MoveUp, Pad::MoveDown]),
                Axis::ABS_RX => both_ways([Pad::AimLeft, Pad::AimRight]),
                Axis::ABS_RY => both_ways([Pad::AimUp, Pad::AimDown]),
                Axis::ABS_HAT0X => both_ways([Pad::Left, Pad::Right]),
                Axis::ABS_HAT0Y => both_ways([Pad::Up, Pad::Down]),
                Axis::ABS_Z => Report::Button(pad, Pad::LeftTrigger, share),
                Axis::ABS_RZ => Report::Button(pad, Pad::RightTrigger, share),
                _ => return None,
            })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evdev::{EventType, InputEvent};

    #[test]
    fn kernel_events_are_scaled_by_each_axis_range() {
        let ranges = HashMap::from([(Axis::ABS_Y.0, [0, 255]), (Axis::ABS_RZ.0, [0, 1000])]);
        let report = |kind: EventType, code, value| {
            format!(
                "{:?}",
                translate(7, InputEvent::new(kind.0, code, value).destructure(), &ranges)
            )
        };
        assert_eq!(
            report(EventType::ABSOLUTE, Axis::ABS_Y.0, 0),
            "Some(Axis(7, [MoveUp, MoveDown], -1.0))"
        );
        assert_eq!(
            report(EventType::ABSOLUTE, Axis::ABS_RZ.0, 500),
            "Some(Button(7, RightTrigger, 0.5))"
        );
        assert_eq!(report(EventType::KEY, Key::BTN_START.0, 1), "Some(Button(7, Start, 1.0))");
        assert_eq!(report(EventType::ABSOLUTE, Axis::ABS_X.0, 5), "None");
    }
}
