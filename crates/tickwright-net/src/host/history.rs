//! The recent past of a local match, to go back to and to play again under other code.

use crate::TickSpan;
use std::collections::VecDeque;
use std::sync::Arc;
use tickwright_sim::{Error, Frame, Program, TICK_RATE, Tick, World, migrate};

/// Ticks between checkpoints.
const CHECKPOINT_INTERVAL: usize = 30;
/// How far back the history reaches.
const KEPT_TICKS: u64 = 30 * TICK_RATE as u64;

/// A world, with the code that it belongs to. It migrates to other code only when it is wanted.
#[derive(Clone)]
pub struct Checkpoint {
    pub program: Arc<dyn Program>,
    pub world: World,
}

#[derive(Default)]
pub struct History {
    /// Oldest first. Empty if no history is kept.
    checkpoints: VecDeque<Checkpoint>,
    /// The frames from the first checkpoint to the present.
    past: VecDeque<Frame>,
    /// The frames that were rewound, which are played again before any new input.
    future: VecDeque<Frame>,
}

impl History {
    /// Starts to keep a history, from this world on.
    pub fn begin(&mut self, program: &Arc<dyn Program>, world: &World) {
        self.checkpoints.push_back(Checkpoint { program: program.clone(), world: world.clone() });
    }

    /// The ticks that can be reached, if a history is kept.
    pub fn span(&self) -> Option<TickSpan> {
        let first = self.checkpoints.front()?.world.tick();
        let length = self.past.len() + self.future.len();
        Some(TickSpan { first, last: first + length as u64 })
    }

    pub fn has_future(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn take_future_frame(&mut self) -> Option<Frame> {
        self.future.pop_front()
    }

    /// Has a frame that could not be run come next again.
    pub fn put_back(&mut self, frame: Frame) {
        self.future.push_front(frame);
    }

    pub fn clear_future(&mut self) {
        self.future.clear();
    }

    /// Notes a confirmed frame, and the `world` that it has led to.
    pub fn add(&mut self, program: &Arc<dyn Program>, frame: &Frame, world: &World) {
        let Some(span) = self.span() else { return };
        self.past.push_back(frame.clone());
        let age = world.tick().since(span.first);
        if !age.is_multiple_of(CHECKPOINT_INTERVAL as u64) {
            return;
        }

        let copy = if age > KEPT_TICKS
            && let Some(mut oldest) = self.checkpoints.pop_front()
        {
            self.past.drain(..CHECKPOINT_INTERVAL);
            // This reuses its memory.
            oldest.world.clone_from(world);
            oldest.world
        } else {
            world.clone()
        };
        self.checkpoints.push_back(Checkpoint { program: program.clone(), world: copy });
    }

    /// The world of an earlier tick within the span. A failure leaves the history as it was.
    pub fn go_back(&mut self, program: &Arc<dyn Program>, target: Tick) -> Result<World, Error> {
        let kept_frames = target.since(self.checkpoints[0].world.tick()) as usize;
        let index = kept_frames / CHECKPOINT_INTERVAL;
        let checkpoint = &self.checkpoints[index];
        let mut world = if Arc::ptr_eq(&checkpoint.program, program) {
            checkpoint.world.clone()
        } else {
            migrate(&checkpoint.world, &*checkpoint.program, &**program)?
        };
        for frame in self.past.range(index * CHECKPOINT_INTERVAL..kept_frames) {
            program.step(&mut world, frame)?;
        }

        self.checkpoints.truncate(index + 1);
        for frame in self.past.drain(kept_frames..).rev() {
            // It is played again with the newest data, and levels begin where the rules then ask.
            self.future.push_front(Frame { level: None, reload: None, ..frame });
        }
        Ok(world)
    }

    /// Puts the frames into the encoding of the new code's inputs and commands.
    pub fn reencode(&mut self, old: &dyn Program, new: &dyn Program) {
        for frame in self.past.iter_mut().chain(&mut self.future) {
            if !frame.is_empty() {
                *frame = new.frame_from_file(&old.frame_to_file(frame));
            }
        }
    }
}
