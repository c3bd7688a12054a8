//! Every gamepad, as one.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_family = "wasm", path = "page.rs")]
#[cfg_attr(not(any(target_os = "linux", target_family = "wasm")), path = "other.rs")]
mod system;

use super::Pad;
use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};

/// A stick or trigger that is pushed less than this is at rest.
const DEAD_ZONE: f32 = 0.2;

/// What the system reports, with a number for the pad.
#[derive(Debug)]
pub enum Report {
    /// A button, a trigger or one direction of a stick, from 0 to 1.
    Moved {
        pad: usize,
        part: Pad,
        value: f32,
    },
    Unplugged(usize),
    /// Why a pad does not work as it should.
    Warning(String),
}

/// Listens for gamepads, which may come and go at any time. With none it reports nothing.
pub struct Gamepads {
    reports: Receiver<Report>,
    /// How far each part of each pad is pushed, by the pad's number and the part.
    values: HashMap<(usize, Pad), f32>,
    warnings: Vec<String>,
}

impl Gamepads {
    /// Starts listening. `mappings` are SDL's, one to a line. Those in the environment variable
    /// `SDL_GAMECONTROLLERCONFIG` are added.
    pub fn open(mappings: String) -> Self {
        let (sender, pads) = Self::unconnected();
        #[cfg(target_family = "wasm")]
        system::listen(&mappings, &sender);
        #[cfg(not(target_family = "wasm"))]
        std::thread::spawn(move || system::listen(&mappings, &sender));
        pads
    }

    fn unconnected() -> (Sender<Report>, Self) {
        let (sender, reports) = channel();
        (sender, Self { reports, values: HashMap::new(), warnings: Vec::new() })
    }

    /// What has moved since the last call, each with its value from 0 to 1, oldest first.
    pub fn poll(&mut self) -> Vec<(Pad, f32)> {
        #[cfg(target_family = "wasm")]
        system::read_pads();

        let mut changes = Vec::new();
        while let Ok(report) = self.reports.try_recv() {
            match report {
                Report::Moved { pad, part, value } => changes.extend(self.set(pad, part, value)),
                Report::Unplugged(pad) => {
                    for part in self.parts_of(pad) {
                        changes.extend(self.set(pad, part, 0.0));
                    }
                }
                Report::Warning(text) => self.warnings.push(text),
            }
        }
        changes
    }

    /// What polling has turned up that the player should be told.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Returns the change that this makes to all pads taken as one.
    fn set(&mut self, pad: usize, part: Pad, value: f32) -> Option<(Pad, f32)> {
        let before = self.combined_value(part);
        let past_dead_zone = (value - DEAD_ZONE) / (1.0 - DEAD_ZONE);
        self.values.insert((pad, part), past_dead_zone.clamp(0.0, 1.0));
        let after = self.combined_value(part);
        (after != before).then_some((part, after))
    }

    /// The furthest that `part` is pushed on any pad.
    fn combined_value(&self, part: Pad) -> f32 {
        let mut furthest = 0.0;
        for (&(_, moved), &value) in &self.values {
            if moved == part {
                furthest = f32::max(furthest, value);
            }
        }
        furthest
    }

    /// The parts of one pad that have ever moved.
    fn parts_of(&self, pad: usize) -> Vec<Pad> {
        self.values.keys().filter(|&&(owner, _)| owner == pad).map(|&(_, part)| part).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_is_still_within_its_dead_zone_and_reaches_one() {
        let (system, mut pads) = Gamepads::unconnected();
        for value in [0.15, 0.19, 1.0, 0.0] {
            system.send(Report::Moved { pad: 0, part: Pad::MoveLeft, value }).unwrap();
        }
        assert_eq!(pads.poll(), [(Pad::MoveLeft, 1.0), (Pad::MoveLeft, 0.0)]);
    }

    #[test]
    fn unplugging_a_pad_lets_go_of_what_only_it_held() {
        let (system, mut pads) = Gamepads::unconnected();
        for (pad, part) in [(0, Pad::South), (1, Pad::South), (1, Pad::MoveRight)] {
            system.send(Report::Moved { pad, part, value: 1.0 }).unwrap();
        }
        assert_eq!(pads.poll(), [(Pad::South, 1.0), (Pad::MoveRight, 1.0)]);

        system.send(Report::Unplugged(1)).unwrap();
        assert_eq!(pads.poll(), [(Pad::MoveRight, 0.0)]);
    }
}
