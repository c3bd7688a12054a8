//! Measurements of a running match, for `metrics`, the debug overlay and Tracy.

use std::collections::VecDeque;
use tickwright_runtime::tracy;

/// How many values a curve keeps, which is half a minute's.
pub const SAMPLES: usize = 120;

/// One number over time, oldest first.
#[derive(Clone)]
pub struct Curve {
    pub name: String,
    pub values: VecDeque<f32>,
}

/// What one system takes of a tick.
#[derive(Clone)]
pub struct SystemTime {
    pub name: String,
    pub milliseconds: f32,
}

#[derive(Clone, Default)]
pub struct Readings {
    /// Milliseconds of systems in a tick.
    pub ticks: Vec<Curve>,
    /// Empty in a match that has no network.
    pub network: Vec<Curve>,
    /// The game's gauges.
    pub game: Vec<Curve>,
    /// In the order in which they run.
    pub systems: Vec<SystemTime>,
    pub entities: usize,
}

impl Readings {
    /// The newest of each of the engine's numbers, with its name.
    pub fn summary(&self) -> Vec<String> {
        let mut lines = vec![format!("entities {}", self.entities)];
        for curve in self.ticks.iter().chain(&self.network) {
            if let Some(&newest) = curve.values.back() {
                lines.push(format!("{} {}", curve.name, three_digits(newest)));
            }
        }
        lines
    }
}

/// A number with about three significant digits.
pub fn three_digits(value: f32) -> String {
    let size = value.abs();
    let decimals = if value.fract() == 0.0 || size >= 100.0 {
        0
    } else if size >= 10.0 {
        1
    } else if size >= 1.0 {
        2
    } else {
        3
    };
    format!("{value:.decimals$}")
}

/// Adds each value to the curve of its name. A curve that gets no value is dropped.
pub(super) fn extend_curves(curves: &mut Vec<Curve>, samples: Vec<(impl Into<String>, f32)>) {
    let mut old = std::mem::take(curves);
    for (name, value) in samples {
        let name = name.into();
        tracy::plot(&name, value);
        let mut curve = match old.iter().position(|curve| curve.name == name) {
            Some(index) => old.swap_remove(index),
            None => Curve { name, values: VecDeque::new() },
        };
        if curve.values.len() == SAMPLES {
            curve.values.pop_front();
        }
        curve.values.push_back(if value.is_finite() { value } else { 0.0 });
        curves.push(curve);
    }
}
