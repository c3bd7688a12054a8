//! The debugging switches, which the console and the overlay can both change.

use std::time::Duration;
use tickwright_runtime::network::FakeConditions;

/// They last from one match to the next.
#[derive(Clone, Copy, Default)]
pub struct DebugOptions {
    pub overlay: bool,
    pub metrics: bool,
    pub hitboxes: bool,
    /// Added to the round trip.
    pub lag_ms: f32,
    /// Of the packets in each direction.
    pub loss_percent: f32,
}

/// A new value for one of the [`DebugOptions`].
#[derive(Clone, Copy)]
pub enum OptionChange {
    Overlay(bool),
    Metrics(bool),
    Hitboxes(bool),
    LagMs(f32),
    LossPercent(f32),
}

impl DebugOptions {
    pub(super) fn apply(&mut self, change: OptionChange) {
        match change {
            OptionChange::Overlay(is_on) => self.overlay = is_on,
            OptionChange::Metrics(is_on) => self.metrics = is_on,
            OptionChange::Hitboxes(is_on) => self.hitboxes = is_on,
            OptionChange::LagMs(lag) => self.lag_ms = lag,
            OptionChange::LossPercent(loss) => self.loss_percent = loss,
        }
    }

    pub(super) fn fake_conditions(&self) -> FakeConditions {
        let one_way_seconds = self.lag_ms / 2000.0;
        FakeConditions {
            delay: Duration::from_secs_f32(one_way_seconds),
            loss: self.loss_percent / 100.0,
        }
    }
}
