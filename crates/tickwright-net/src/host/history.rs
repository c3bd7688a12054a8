//! The recent past of a local match, to go back to and to play again under other code.

use crate::Error;
use std::{collections::VecDeque, sync::Arc};
use tickwright_sim::{Frame, Program, TICK_RATE, Tick, World, migrate};

/// Ticks between kept worlds.
const INTERVAL: u64 = 30;
const KEPT_TICKS: u64 = 30 * TICK_RATE as u64;

#[derive(Default)]
pub struct History {
    /// Each with the code that it belongs to. It migrates when it is wanted.
    worlds: VecDeque<(Arc<dyn Program>, World)>,
    /// The frames from the first world to the present.
    past: VecDeque<Frame>,
    /// Those that were gone back over, which are played before any new input.
    pub future: VecDeque<Frame>,
}

impl History {
    /// Starts to keep one.
    pub fn begin(&mut self, program: &Arc<dyn Program>, world: &World) {
        self.worlds.push_back((program.clone(), world.clone()));
    }

    /// The first and the last tick that can be reached, if one is kept.
    pub fn span(&self) -> Option<[Tick; 2]> {
        let first = self.worlds.front()?.1.tick();
        Some([first, first + (self.past.len() + self.future.len()) as u64])
    }

    /// `world` is what `frame` led to.
    pub fn add(&mut self, program: &Arc<dyn Program>, frame: &Frame, world: &World) {
        let Some([first, _]) = self.span() else { return };
        self.past.push_back(frame.clone());
        if !world.tick().since(first).is_multiple_of(INTERVAL) {
            return;
        }
        let copy = match self.worlds.pop_front_if(|_| world.tick() > first + KEPT_TICKS) {
            Some((_, mut oldest)) => {
                self.past.drain(..INTERVAL as usize);
                oldest.clone_from(world);
                oldest
            }
            None => world.clone(),
        };
        self.worlds.push_back((program.clone(), copy));
    }

    /// The world of an earlier tick within the span. A failure leaves the history as it was.
    pub fn go_back(&mut self, program: &Arc<dyn Program>, target: Tick) -> Result<World, Error> {
        let count = target.since(self.worlds[0].1.tick()) as usize;
        let at = count / INTERVAL as usize;
        let (owner, kept) = &self.worlds[at];
        let mut world = if Arc::ptr_eq(owner, program) {
            kept.clone()
        } else {
            migrate(kept, &**owner, &**program)?
        };
        for frame in self.past.range(at * INTERVAL as usize..count) {
            program.step(&mut world, frame)?;
        }
        self.worlds.truncate(at + 1);
        for frame in self.past.drain(count..).rev() {
            // It is played again with the newest data, from the start.
            self.future.push_front(Frame { reload: None, ..frame });
        }
        Ok(world)
    }

    /// Puts the frames into the encoding of the new code's inputs and commands.
    pub fn recode(&mut self, old: &dyn Program, new: &dyn Program) {
        for frame in self.past.iter_mut().chain(&mut self.future).filter(|frame| !frame.is_empty())
        {
            *frame = new.frame_from_file(&old.frame_to_file(frame));
        }
    }
}
