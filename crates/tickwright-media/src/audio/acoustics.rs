use super::{chorus::Chorus, over};
use kira::effect::delay::{DelayBuilder, DelayHandle};
use kira::effect::distortion::{DistortionBuilder, DistortionHandle};
use kira::effect::filter::{FilterBuilder, FilterHandle};
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::{Decibels, Mix, track::TrackBuilder};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use tickwright_sim::Soundscape;

/// What is done to the effects bus. Each stage is always there, and starts out dry.
pub struct Acoustics {
    distortion: DistortionHandle,
    filter: FilterHandle,
    chorus: Arc<AtomicU32>,
    echo: DelayHandle,
    reverb: ReverbHandle,
    shares: [f32; 5],
}

impl Acoustics {
    pub fn add_to(bus: &mut TrackBuilder) -> Self {
        Self {
            distortion: bus
                .add_effect(DistortionBuilder::new().drive(Decibels(18.0)).mix(Mix::DRY)),
            filter: bus.add_effect(FilterBuilder::new().cutoff(500.0).mix(Mix::DRY)),
            chorus: bus.add_effect(Chorus::default()),
            echo: bus.add_effect(
                DelayBuilder::new()
                    .delay_time(Duration::from_millis(300))
                    .feedback(Decibels(-8.0))
                    .mix(Mix::DRY),
            ),
            reverb: bus.add_effect(ReverbBuilder::new().feedback(0.85).damping(0.4).mix(Mix::DRY)),
            shares: [0.0; 5],
        }
    }

    pub fn follow(&mut self, wanted: &Soundscape) {
        let shares = [wanted.distortion, wanted.muffle, wanted.chorus, wanted.echo, wanted.reverb];
        let shares = shares.map(|share| if share > 0.0 { share.min(1.0) } else { 0.0 });
        if std::mem::replace(&mut self.shares, shares) != shares {
            let [distortion, muffle, chorus, echo, reverb] = shares;
            self.distortion.set_mix(Mix(distortion), over(50));
            self.filter.set_mix(Mix(muffle), over(50));
            self.chorus.store(chorus.to_bits(), Ordering::Relaxed);
            // Fully wet, these two would lose the sound itself.
            self.echo.set_mix(Mix(echo / 2.0), over(50));
            self.reverb.set_mix(Mix(reverb / 2.0), over(50));
        }
    }
}
