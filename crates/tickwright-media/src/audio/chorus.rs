//! The chorus effect, which kira lacks.

use kira::effect::{Effect, EffectBuilder};
use kira::{Frame, info::Info};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

const DELAY_SECONDS: f32 = 0.018;
/// How far the delay sweeps to either side.
const DEPTH_SECONDS: f32 = 0.004;
const SWEEPS_PER_SECOND: f32 = 0.8;
/// The mix follows a change at this rate, so that it does not click.
const MIX_CHANGE_PER_SECOND: f32 = 20.0;
/// In samples: enough for the longest delay at 192 kHz.
const HISTORY_LENGTH: usize = 8192;

/// Mixes in a copy of the sound whose delay sweeps, differently in each ear.
#[derive(Default)]
pub struct ChorusEffect {
    handle: ChorusHandle,
    /// From 0 to 1.
    mix: f32,
    /// A ring buffer, with the latest sample at `written`.
    history: Vec<Frame>,
    written: usize,
    /// Of the sweep, from 0 to 1.
    phase: f32,
}

/// Controls a [`ChorusEffect`] from another thread.
#[derive(Clone, Default)]
pub struct ChorusHandle {
    mix_bits: Arc<AtomicU32>,
}

impl ChorusHandle {
    /// From 0 to 1.
    pub fn set_mix(&self, mix: f32) {
        self.mix_bits.store(mix.to_bits(), Ordering::Relaxed);
    }

    fn mix(&self) -> f32 {
        f32::from_bits(self.mix_bits.load(Ordering::Relaxed))
    }
}

impl EffectBuilder for ChorusEffect {
    type Handle = ChorusHandle;

    fn build(mut self) -> (Box<dyn Effect>, ChorusHandle) {
        self.history = vec![Frame::ZERO; HISTORY_LENGTH];
        let handle = self.handle.clone();
        (Box::new(self), handle)
    }
}

impl ChorusEffect {
    /// The sound this many samples ago, interpolated between two of them.
    fn delayed(&self, samples: f32) -> Frame {
        let past = |age: usize| self.history[self.written.wrapping_sub(age) % HISTORY_LENGTH];
        let newer = past(samples as usize);
        let older = past(samples as usize + 1);
        newer * (1.0 - samples.fract()) + older * samples.fract()
    }
}

impl Effect for ChorusEffect {
    fn process(&mut self, input: &mut [Frame], dt: f64, _: &Info) {
        let dt = dt as f32;
        let target_mix = self.handle.mix();
        let step_limit = MIX_CHANGE_PER_SECOND * dt;
        for frame in input {
            self.written = self.written.wrapping_add(1);
            self.history[self.written % HISTORY_LENGTH] = *frame;
            self.mix += (target_mix - self.mix).clamp(-step_limit, step_limit);
            if self.mix > 0.0 {
                self.phase = (self.phase + SWEEPS_PER_SECOND * dt).fract();
                let (left_sweep, right_sweep) = (std::f32::consts::TAU * self.phase).sin_cos();
                let left = self.delayed((DELAY_SECONDS + DEPTH_SECONDS * left_sweep) / dt).left;
                let right = self.delayed((DELAY_SECONDS + DEPTH_SECONDS * right_sweep) / dt).right;
                *frame += (Frame::new(left, right) - *frame) * (self.mix / 2.0);
            }
        }
    }
}
