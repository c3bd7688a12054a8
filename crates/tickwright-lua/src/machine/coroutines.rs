//! Coroutines. One that yields is copied off the stack, and back on when it is resumed.

use super::calls::Frame;
use super::upvalues::OpenUpvalue;
use super::{Fault, Machine};
use crate::heap::Upvalue;
use crate::op::Op;
use crate::{Value, size};

/// The state of a coroutine, which Lua calls a thread.
#[derive(Clone)]
pub(crate) enum Thread {
    /// It has yet to call this function.
    New(Value),
    Suspended(Box<Suspended>),
    /// It is running, or has resumed another.
    Running,
    Dead,
}

/// A coroutine's part of the machine, with every slot counted from where its stack began.
#[derive(Clone)]
pub(crate) struct Suspended {
    stack: Vec<Value>,
    frames: Vec<Frame>,
    open_upvalues: Vec<OpenUpvalue>,
}

/// The coroutine that was last resumed and has not yet yielded.
#[derive(Clone, Copy)]
pub(super) struct RunningThread {
    /// An index into `Heap::threads`.
    index: u32,
    /// The machine's `native_depth` while the coroutine's own Lua runs.
    native_depth: u32,
}

impl Machine<'_> {
    /// Runs a coroutine, and leaves what it yields or returns in `results`.
    pub(crate) fn resume(&mut self, index: u32, args: &[Value]) -> Result<(), Fault> {
        let thread = match &mut self.heap.threads[index as usize] {
            Thread::Running => return Err(self.error("cannot resume non-suspended coroutine")),
            Thread::Dead => return Err(self.error("cannot resume dead coroutine")),
            thread => std::mem::replace(thread, Thread::Running),
        };

        let resumer = self.running;
        self.running = Some(RunningThread { index, native_depth: self.native_depth + 1 });
        let outcome =
            self.nested(|machine, outer_frames| machine.run_thread(thread, args, outer_frames));
        self.running = resumer;

        match outcome {
            Ok(thread) => {
                self.heap.threads[index as usize] = thread;
                Ok(())
            }
            Err(fault) => {
                self.heap.threads[index as usize] = Thread::Dead;
                Err(fault)
            }
        }
    }

    /// The index of the coroutine that is running.
    pub(crate) fn running_thread(&self) -> Option<u32> {
        self.running.map(|running| running.index)
    }

    /// Whether nothing written in Rust stands between here and a `resume`.
    pub(crate) fn can_yield(&self) -> bool {
        self.running.is_some_and(|running| running.native_depth == self.native_depth)
    }

    /// Runs a coroutine until it yields or ends, and returns its state then.
    fn run_thread(
        &mut self,
        thread: Thread,
        args: &[Value],
        outer_frames: usize,
    ) -> Result<Thread, Fault> {
        let start = self.top;
        let outcome = match thread {
            Thread::New(function) => self.push_and_run(function, args, outer_frames),
            Thread::Suspended(suspended) => {
                self.restore(*suspended, args)?;
                self.run(outer_frames)
            }
            Thread::Running | Thread::Dead => Ok(()),
        };

        match outcome {
            Err(Fault::Yield) if self.frames.len() > outer_frames => {
                let suspended = self.suspend(start, outer_frames)?;
                Ok(Thread::Suspended(Box::new(suspended)))
            }
            // With no frame of its own, its function was `yield` itself, and nothing is left to run.
            Ok(()) | Err(Fault::Yield) => Ok(Thread::Dead),
            Err(fault) => Err(fault),
        }
    }

    /// Takes the running coroutine, whose stack begins at the slot `start`, off the machine.
    fn suspend(&mut self, start: usize, outer_frames: usize) -> Result<Suspended, Fault> {
        let slot_count = self.top - start;
        let frame_count = self.frames.len() - outer_frames;
        self.allocate(size::VALUE * slot_count + size::FRAME * frame_count)?;

        self.save_pc();
        let mut frames = self.frames.split_off(outer_frames);
        for frame in &mut frames {
            frame.function_slot -= start;
            frame.base -= start;
        }

        let first_own = self.open_upvalues.partition_point(|open| open.slot < start);
        let mut open_upvalues = self.open_upvalues[first_own..].to_vec();
        for open in &mut open_upvalues {
            open.slot -= start;
        }

        let length = frames.last().map_or(0, Frame::top);
        let stack = self.stack[start..][..length].to_vec();
        Ok(Suspended { stack, frames, open_upvalues })
    }

    /// Puts a coroutine back on top of the machine, with `args` as the results of its `yield`.
    fn restore(&mut self, suspended: Suspended, args: &[Value]) -> Result<(), Fault> {
        let Suspended { stack, frames, open_upvalues } = suspended;
        let start = self.top;
        self.reserve(start + stack.len())?;
        self.stack[start..][..stack.len()].copy_from_slice(&stack);

        // Its upvalues were closed meanwhile, and other closures may have assigned them.
        for OpenUpvalue { slot, upvalue } in open_upvalues {
            let slot = start + slot;
            self.stack[slot] = self.heap.closed_value(upvalue);
            self.heap.upvalues[upvalue as usize] = Upvalue::Open(slot);
            self.open_upvalues.push(OpenUpvalue { slot, upvalue });
        }

        self.save_pc();
        self.frames.reserve(frames.len());
        for mut frame in frames {
            frame.function_slot += start;
            frame.base += start;
            self.frames.push(frame);
        }

        let frame = self.frames[self.frames.len() - 1];
        let last_op = self.heap.chunk(frame.chunk).ops[frame.saved_pc - 1];
        let Op::Call { function, results, .. } = last_op else {
            unreachable!("it yielded in a call")
        };
        self.pc = frame.saved_pc;
        self.return_values(args)?;
        self.store_results(frame.slot(function), results)
    }
}
