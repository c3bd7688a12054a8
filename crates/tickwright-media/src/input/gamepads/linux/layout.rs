//! What a device has, and which part of a gamepad each of those is.

use crate::Pad;
use evdev::{AbsoluteAxisCode as Axis, Device, KeyCode as Key};
use std::collections::{BTreeMap, BTreeSet};

/// Sony's and Nintendo's drivers set this bit of the version, since they rearrange the pad.
pub const OWN_DRIVER: u16 = 0x8000;

/// What the kernel says of a device.
pub struct Hardware {
    pub name: String,
    pub bus: u16,
    pub vendor: u16,
    pub product: u16,
    pub version: u16,
    pub keys: BTreeSet<u16>,
    pub axes: BTreeMap<u16, Range>,
}

#[derive(Clone, Copy)]
pub struct Range {
    pub least: i32,
    pub most: i32,
    /// Whether the driver states any noise, dead zone or resolution for it.
    pub is_filtered: bool,
}

impl Hardware {
    pub fn of(device: &Device) -> Self {
        let id = device.input_id();
        let mut axes = BTreeMap::new();
        for (axis, info) in device.get_absinfo().into_iter().flatten() {
            let is_filtered = [info.fuzz(), info.flat(), info.resolution()] != [0; 3];
            axes.insert(axis.0, Range { least: info.minimum(), most: info.maximum(), is_filtered });
        }
        Self {
            name: device.name().unwrap_or_default().into(),
            bus: id.bus_type().0,
            vendor: id.vendor(),
            product: id.product(),
            version: id.version(),
            keys: device.supported_keys().into_iter().flatten().map(|key| key.0).collect(),
            axes,
        }
    }

    /// Whether it has any button of a joystick or of a gamepad.
    pub fn is_joystick(&self) -> bool {
        self.keys.range(Key::BTN_TRIGGER.0..=Key::BTN_THUMBR.0).next().is_some()
    }

    pub fn has_key(&self, key: Key) -> bool {
        self.keys.contains(&key.0)
    }

    pub fn has_axes(&self, axes: [Axis; 2]) -> bool {
        axes.iter().all(|axis| self.axes.contains_key(&axis.0))
    }

    pub fn has_own_driver(&self) -> bool {
        self.version & OWN_DRIVER != 0
    }
}

impl Range {
    /// From -1 to 1.
    pub fn position(self, value: i32) -> f32 {
        let length = self.most as f32 - self.least as f32;
        if length > 0.0 { 2.0 * (value as f32 - self.least as f32) / length - 1.0 } else { 0.0 }
    }
}

#[derive(Clone, Copy)]
pub enum Source {
    Key(Key),
    /// At rest at the position `from`, and fully pressed at `to`.
    Axis {
        axis: Axis,
        from: f32,
        to: f32,
    },
}

impl Source {
    pub fn whole(axis: Axis) -> Self {
        Self::Axis { axis, from: -1.0, to: 1.0 }
    }
}

#[derive(Default)]
pub struct Layout(Vec<(Source, Pad)>);

impl Layout {
    pub fn bind(&mut self, source: Source, part: Pad) {
        self.0.push((source, part));
    }

    /// Binds the two halves of a source to opposite directions.
    pub fn bind_both_ways(&mut self, source: Source, [less, more]: [Pad; 2]) {
        match source {
            Source::Key(_) => self.bind(source, more),
            Source::Axis { axis, from, to } => {
                let middle = from.midpoint(to);
                self.bind(Source::Axis { axis, from: middle, to: from }, less);
                self.bind(Source::Axis { axis, from: middle, to }, more);
            }
        }
    }

    /// The parts that a key moves, each with its value from 0 to 1.
    pub fn key(&self, moved: Key, is_down: bool) -> Vec<(Pad, f32)> {
        let value = |&(source, part): &(Source, Pad)| match source {
            Source::Key(key) if key == moved => Some((part, f32::from(is_down))),
            _ => None,
        };
        self.0.iter().filter_map(value).collect()
    }

    /// The same for an axis, at a position from -1 to 1.
    pub fn axis(&self, moved: Axis, position: f32) -> Vec<(Pad, f32)> {
        let value = |&(source, part): &(Source, Pad)| match source {
            Source::Axis { axis, from, to } if axis == moved => {
                Some((part, ((position - from) / (to - from)).clamp(0.0, 1.0)))
            }
            _ => None,
        };
        self.0.iter().filter_map(value).collect()
    }
}
