use kira::effect::{Effect, EffectBuilder};
use kira::{Frame, info::Info};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Seconds.
const DELAY: f32 = 0.018;
const DEPTH: f32 = 0.004;
const SWEEPS_PER_SECOND: f32 = 0.8;
/// Enough for the longest delay at 192 kHz.
const HISTORY: usize = 8192;

/// Mixes in a copy whose delay sways, differently in each ear. kira has no chorus of its own.
#[derive(Default)]
pub struct Chorus {
    /// The bits of the wanted share, from 0 to 1.
    wanted: Arc<AtomicU32>,
    share: f32,
    history: Vec<Frame>,
    written: usize,
    phase: f32,
}

impl EffectBuilder for Chorus {
    type Handle = Arc<AtomicU32>;

    fn build(self) -> (Box<dyn Effect>, Self::Handle) {
        let handle = self.wanted.clone();
        (Box::new(Self { history: vec![Frame::ZERO; HISTORY], ..self }), handle)
    }
}

impl Chorus {
    fn past(&self, frames: f32) -> Frame {
        let at = |back: usize| self.history[self.written.wrapping_sub(back) % HISTORY];
        at(frames as usize) * (1.0 - frames.fract()) + at(frames as usize + 1) * frames.fract()
    }
}

impl Effect for Chorus {
    fn process(&mut self, input: &mut [Frame], dt: f64, _: &Info) {
        let wanted = f32::from_bits(self.wanted.load(Ordering::Relaxed));
        let dt = dt as f32;
        for frame in input {
            self.written = self.written.wrapping_add(1);
            self.history[self.written % HISTORY] = *frame;
            self.share += (wanted - self.share).clamp(-20.0 * dt, 20.0 * dt);
            if self.share > 0.0 {
                self.phase = (self.phase + SWEEPS_PER_SECOND * dt).fract();
                let (left, right) = (std::f32::consts::TAU * self.phase).sin_cos();
                let [left, right] =
                    [left, right].map(|sway| self.past((DELAY + DEPTH * sway) / dt));
                *frame += (Frame::new(left.left, right.right) - *frame) * (self.share / 2.0);
            }
        }
    }
}
