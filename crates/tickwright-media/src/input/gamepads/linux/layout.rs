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
    /// The codes of its keys and buttons.
    pub keys: BTreeSet<u16>,
    /// By code.
    pub axes: BTreeMap<u16, AxisRange>,
}

#[derive(Clone, Copy)]
pub struct AxisRange {
    pub min: i32,
    pub max: i32,
    /// Whether the driver states any noise, dead zone or resolution for it.
    pub is_filtered: bool,
}

impl Hardware {
    pub fn of(device: &Device) -> Self {
        let id = device.input_id();
        let mut axes = BTreeMap::new();
        if let Ok(infos) = device.get_absinfo() {
            for (Axis(code), info) in infos {
                let is_filtered = info.fuzz() != 0 || info.flat() != 0 || info.resolution() != 0;
                let range = AxisRange { min: info.minimum(), max: info.maximum(), is_filtered };
                axes.insert(code, range);
            }
        }
        let keys = match device.supported_keys() {
            Some(keys) => keys.iter().map(|Key(code)| code).collect(),
            None => BTreeSet::new(),
        };
        Self {
            name: device.name().unwrap_or_default().into(),
            bus: id.bus_type().0,
            vendor: id.vendor(),
            product: id.product(),
            version: id.version(),
            keys,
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

impl AxisRange {
    /// Where `value` lies in the range, from -1 to 1.
    pub fn position(self, value: i32) -> f32 {
        let length = self.max as f32 - self.min as f32;
        if length > 0.0 { 2.0 * (value as f32 - self.min as f32) / length - 1.0 } else { 0.0 }
    }
}

/// What on a device moves a part of the gamepad.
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
pub struct Layout {
    bindings: Vec<(Source, Pad)>,
}

impl Layout {
    pub fn bind(&mut self, source: Source, part: Pad) {
        self.bindings.push((source, part));
    }

    /// Binds the two halves of a source to opposite directions.
    pub fn bind_both_ways(&mut self, source: Source, [negative, positive]: [Pad; 2]) {
        match source {
            Source::Key(_) => self.bind(source, positive),
            Source::Axis { axis, from, to } => {
                let middle = from.midpoint(to);
                self.bind(Source::Axis { axis, from: middle, to: from }, negative);
                self.bind(Source::Axis { axis, from: middle, to }, positive);
            }
        }
    }

    /// The parts that a key moves, each with its value from 0 to 1.
    pub fn key(&self, moved: Key, is_down: bool) -> Vec<(Pad, f32)> {
        let mut moves = Vec::new();
        for &(source, part) in &self.bindings {
            if let Source::Key(key) = source
                && key == moved
            {
                moves.push((part, f32::from(is_down)));
            }
        }
        moves
    }

    /// The parts that an axis moves when it is at a position from -1 to 1, each with its value.
    pub fn axis(&self, moved: Axis, position: f32) -> Vec<(Pad, f32)> {
        let mut moves = Vec::new();
        for &(source, part) in &self.bindings {
            if let Source::Axis { axis, from, to } = source
                && axis == moved
            {
                let travel = (position - from) / (to - from);
                moves.push((part, travel.clamp(0.0, 1.0)));
            }
        }
        moves
    }
}
