//! Every gamepad, as one.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

use super::Pad;
use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};

/// A stick or trigger that is pushed less than this is at rest.
const DEAD_ZONE: f32 = 0.2;

/// What the system reports, with a number for the pad.
#[derive(Clone, Copy, Debug)]
pub enum Report {
    /// A button or trigger, from 0 to 1.
    Button(usize, Pad, f32),
    /// An axis from -1, which is the first direction, to 1.
    Axis(usize, [Pad; 2], f32),
    Unplugged(usize),
}

/// Listens for gamepads, which may come and go at any time. With none it reports nothing.
pub struct Gamepads {
    reports: Receiver<Report>,
    values: HashMap<(usize, Pad), f32>,
}

impl Gamepads {
    /// Starts listening.
    pub fn open() -> Self {
        let (sender, pads) = Self::unconnected();
        std::thread::spawn(move || system::listen(&sender));
        pads
    }

    fn unconnected() -> (Sender<Report>, Self) {
        let (sender, reports) = channel();
        (sender, Self { reports, values: HashMap::new() })
    }

    /// What has moved since the last call, each with its value from 0 to 1, oldest first.
    pub fn poll(&mut self) -> Vec<(Pad, f32)> {
        let mut changes = Vec::new();
        while let Ok(report) = self.reports.try_recv() {
            let moves = match report {
                Report::Button(pad, part, value) => vec![(pad, part, value)],
                Report::Axis(pad, [less, more], value) => {
                    vec![(pad, less, -value), (pad, more, value)]
                }
                Report::Unplugged(pad) => self
                    .values
                    .keys()
                    .filter(|(of, _)| *of == pad)
                    .map(|&(_, part)| (pad, part, 0.0))
                    .collect(),
            };
            for (pad, part, value) in moves {
                let before = self.value(part);
                self.values
                    .insert((pad, part), ((value - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0));
                changes.extend(Some((part, self.value(part))).filter(|(_, now)| *now != before));
            }
        }
        changes
    }

    fn value(&self, part: Pad) -> f32 {
        self.values
            .iter()
            .filter(|((_, known), _)| *known == part)
            .map(|(_, value)| *value)
            .fold(0.0, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDEWAYS: [Pad; 2] = [Pad::MoveLeft, Pad::MoveRight];

    #[test]
    fn a_stick_is_still_within_its_dead_zone_and_reaches_one() {
        let (system, mut pads) = Gamepads::unconnected();
        [0.15, -0.19, -1.0, 0.0]
            .into_iter()
            .for_each(|value| system.send(Report::Axis(0, SIDEWAYS, value)).unwrap());
        assert_eq!(pads.poll(), [(Pad::MoveLeft, 1.0), (Pad::MoveLeft, 0.0)]);
    }

    #[test]
    fn unplugging_a_pad_lets_go_of_what_only_it_held() {
        let (system, mut pads) = Gamepads::unconnected();
        let reports = [
            Report::Button(0, Pad::South, 1.0),
            Report::Button(1, Pad::South, 1.0),
            Report::Axis(1, SIDEWAYS, 1.0),
        ];
        reports.into_iter().for_each(|report| system.send(report).unwrap());
        assert_eq!(pads.poll(), [(Pad::South, 1.0), (Pad::MoveRight, 1.0)]);
        system.send(Report::Unplugged(1)).unwrap();
        assert_eq!(pads.poll(), [(Pad::MoveRight, 0.0)]);
    }
}
