//! The gamepads, each known by a number.

#[cfg(not(target_family = "wasm"))]
mod script;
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
    Plugged(usize),
    Unplugged(usize),
    /// Why a pad does not work as it should.
    Warning(String),
}

/// What has happened to one gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PadEvent {
    /// No two pads that are plugged in have the same number. One that comes back may have another.
    pub pad: usize,
    /// What it did.
    pub change: PadChange,
}

/// What a gamepad can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadChange {
    /// It has been plugged in, or was found.
    Plugged,
    /// A part has moved to this value, from 0 to 1.
    Moved(Pad, f32),
    /// It has gone, and holds nothing any more.
    Unplugged,
}

/// Listens for gamepads, which may come and go at any time. With none it reports nothing.
pub struct Gamepads {
    reports: Receiver<Report>,
    /// How far each part is pushed, for each pad that is plugged in.
    values: HashMap<usize, HashMap<Pad, f32>>,
    warnings: Vec<String>,
}

impl Gamepads {
    /// Starts listening. `mappings` are SDL's, one to a line. Those in the environment variable
    /// `SDL_GAMECONTROLLERCONFIG` are added. If `TICKWRIGHT_PADS` names a file, its lines take the
    /// place of the system's pads.
    pub fn open(mappings: String) -> Self {
        let (sender, pads) = Self::unconnected();
        #[cfg(target_family = "wasm")]
        system::listen(&mappings, &sender);
        #[cfg(not(target_family = "wasm"))]
        std::thread::spawn(move || match std::env::var_os(script::VARIABLE) {
            Some(path) if !path.is_empty() => script::follow(path.as_ref(), &sender),
            _ => system::listen(&mappings, &sender),
        });
        pads
    }

    fn unconnected() -> (Sender<Report>, Self) {
        let (sender, reports) = channel();
        (sender, Self { reports, values: HashMap::new(), warnings: Vec::new() })
    }

    /// What has happened since the last call, oldest first.
    pub fn poll(&mut self) -> Vec<PadEvent> {
        #[cfg(target_family = "wasm")]
        system::read_pads();

        let mut events = Vec::new();
        while let Ok(report) = self.reports.try_recv() {
            match report {
                Report::Plugged(pad) => {
                    self.values.entry(pad).or_default();
                    events.push(PadEvent { pad, change: PadChange::Plugged });
                }
                Report::Moved { pad, part, value } => events.extend(self.set(pad, part, value)),
                Report::Unplugged(pad) => {
                    if self.values.remove(&pad).is_some() {
                        events.push(PadEvent { pad, change: PadChange::Unplugged });
                    }
                }
                Report::Warning(text) => self.warnings.push(text),
            }
        }
        events
    }

    /// What polling has turned up that the player should be told.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// `None` if that changes nothing.
    fn set(&mut self, pad: usize, part: Pad, value: f32) -> Option<PadEvent> {
        let past_dead_zone = ((value - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
        let before = self.values.entry(pad).or_default().insert(part, past_dead_zone);
        let change = PadChange::Moved(part, past_dead_zone);
        (past_dead_zone != before.unwrap_or(0.0)).then_some(PadEvent { pad, change })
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
        let moved = |value| PadEvent { pad: 0, change: PadChange::Moved(Pad::MoveLeft, value) };
        assert_eq!(pads.poll(), [moved(1.0), moved(0.0)]);
    }

    #[test]
    fn pads_are_told_apart_and_only_one_that_was_there_is_unplugged() {
        let (system, mut pads) = Gamepads::unconnected();
        for pad in [1, 2] {
            system.send(Report::Moved { pad, part: Pad::South, value: 1.0 }).unwrap();
        }
        let pressed = |pad| PadEvent { pad, change: PadChange::Moved(Pad::South, 1.0) };
        assert_eq!(pads.poll(), [pressed(1), pressed(2)]);

        system.send(Report::Unplugged(0)).unwrap();
        system.send(Report::Unplugged(2)).unwrap();
        assert_eq!(pads.poll(), [PadEvent { pad: 2, change: PadChange::Unplugged }]);
    }
}
