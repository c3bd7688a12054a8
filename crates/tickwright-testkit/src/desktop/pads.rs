//! Gamepads, which a window takes from a file in place of the system's.

use super::Desktop;
use crate::wait::wait_until;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use tickwright_sim::{Vec2, math};

/// The window's dead zone, as a share of a stick's travel.
const DEAD_ZONE: f32 = 0.2;
/// How near to its goal a cursor is brought, in pixels.
const TOLERANCE: f32 = 4.0;
/// The distance in pixels from which the stick is pushed all the way.
const FULL_PUSH_DISTANCE: f32 = 200.0;

impl Desktop {
    /// It is made if it is not there.
    pub(super) fn pads_file(&self) -> PathBuf {
        let path = self.files.path().join("pads");
        File::options().create(true).append(true).open(&path).unwrap();
        path
    }

    /// Has a gamepad do something, such as `plugged` or `PadSouth 1`, and does not wait.
    pub fn pad(&self, pad: usize, event: &str) {
        let mut file = File::options().append(true).open(self.pads_file()).unwrap();
        file.write_all(format!("{pad} {event}\n").as_bytes()).unwrap();
    }

    /// Holds a part of a gamepad down for as long as `meanwhile` runs.
    pub fn hold_pad(&self, pad: usize, part: &str, meanwhile: impl FnOnce()) {
        self.pad(pad, &format!("{part} 1"));
        self.settle();
        meanwhile();
        self.pad(pad, &format!("{part} 0"));
        self.settle();
    }

    pub fn tap_pad(&self, pad: usize, part: &str) {
        self.hold_pad(pad, part, || {});
    }

    /// Steers the cursor of one of several players to `pixel`, with the right stick of their `pad`.
    #[track_caller]
    pub fn point_with_pad(&self, pad: usize, player: usize, pixel: Vec2) {
        let way_left = || {
            let cursor = self.readout()["cursors"][player].take();
            pixel - serde_json::from_value::<Vec2>(cursor).expect("that player has a cursor")
        };
        wait_until("the cursor gets there", || {
            let way = way_left();
            if way.length() > TOLERANCE {
                // The cursor's speed goes with the square of the push.
                let push = math::min((way.length() / FULL_PUSH_DISTANCE).sqrt(), 1.0);
                self.push_right_stick(pad, way.normalize() * push);
                return false;
            }
            self.push_right_stick(pad, Vec2::ZERO);
            self.settle();
            way_left().length() <= TOLERANCE
        });
    }

    fn push_right_stick(&self, pad: usize, push: Vec2) {
        let parts = [("Left", -push.x), ("Right", push.x), ("Up", -push.y), ("Down", push.y)];
        for (direction, share) in parts {
            let value = DEAD_ZONE + (1.0 - DEAD_ZONE) * share.clamp(0.0, 1.0);
            self.pad(pad, &format!("PadAim{direction} {value:.4}"));
        }
    }
}
