//! Distortion, muffling, chorus, echo and reverb.

use super::chorus::{ChorusEffect, ChorusHandle};
use super::tween_ms;
use kira::effect::delay::{DelayBuilder, DelayHandle};
use kira::effect::distortion::{DistortionBuilder, DistortionHandle};
use kira::effect::filter::{FilterBuilder, FilterHandle};
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::{Decibels, Mix, track::TrackBuilder};
use std::time::Duration;
use tickwright_sim::Soundscape;

/// What is done to the effects bus. Each effect is always there, and starts out dry.
pub struct Acoustics {
    distortion: DistortionHandle,
    low_pass: FilterHandle,
    chorus: ChorusHandle,
    echo: DelayHandle,
    reverb: ReverbHandle,
    amounts: Amounts,
}

/// How much of each effect there is, from 0 to 1.
#[derive(Clone, Copy, Default, PartialEq)]
struct Amounts {
    distortion: f32,
    muffle: f32,
    chorus: f32,
    echo: f32,
    reverb: f32,
}

impl Amounts {
    fn of(soundscape: &Soundscape) -> Self {
        // Unlike `clamp`, this turns NaN into 0.
        let in_range = |amount: f32| if amount > 0.0 { amount.min(1.0) } else { 0.0 };
        Self {
            distortion: in_range(soundscape.distortion),
            muffle: in_range(soundscape.muffle),
            chorus: in_range(soundscape.chorus),
            echo: in_range(soundscape.echo),
            reverb: in_range(soundscape.reverb),
        }
    }
}

impl Acoustics {
    pub fn add_to(bus: &mut TrackBuilder) -> Self {
        let distortion = DistortionBuilder::new().drive(Decibels(18.0));
        let low_pass = FilterBuilder::new().cutoff(500.0);
        let echo =
            DelayBuilder::new().delay_time(Duration::from_millis(300)).feedback(Decibels(-8.0));
        let reverb = ReverbBuilder::new().feedback(0.85).damping(0.4);

        // Sound passes through them in this order.
        Self {
            distortion: bus.add_effect(distortion.mix(Mix::DRY)),
            low_pass: bus.add_effect(low_pass.mix(Mix::DRY)),
            chorus: bus.add_effect(ChorusEffect::default()),
            echo: bus.add_effect(echo.mix(Mix::DRY)),
            reverb: bus.add_effect(reverb.mix(Mix::DRY)),
            amounts: Amounts::default(),
        }
    }

    pub fn update(&mut self, soundscape: &Soundscape) {
        let amounts = Amounts::of(soundscape);
        if amounts == self.amounts {
            return;
        }
        self.amounts = amounts;

        let fade = tween_ms(50);
        self.distortion.set_mix(Mix(amounts.distortion), fade);
        self.low_pass.set_mix(Mix(amounts.muffle), fade);
        self.chorus.set_mix(amounts.chorus);
        // Fully wet, these two would lose the sound itself.
        self.echo.set_mix(Mix(amounts.echo / 2.0), fade);
        self.reverb.set_mix(Mix(amounts.reverb / 2.0), fade);
    }
}
