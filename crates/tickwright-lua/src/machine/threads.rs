//! Coroutines. One that yields is copied off the stack, and back on when it is resumed.

use super::calls::Frame;
use super::{Fault, Machine};
use crate::Value;
use crate::chunk::Op;
use crate::heap::Cell;

#[derive(Clone)]
pub(crate) enum Thread {
    New(Value),
    /// With every place on the stack counted from where it began.
    Suspended(Box<Suspended>),
    Running,
    Dead,
}

#[derive(Clone)]
pub(crate) struct Suspended {
    stack: Vec<Value>,
    frames: Vec<Frame>,
    open: Vec<(usize, u32)>,
}

impl Machine<'_> {
    /// Leaves what the coroutine yields or returns in `results`.
    pub(crate) fn resume(&mut self, thread: u32, args: &[Value]) -> Result<(), Fault> {
        let state = match &mut self.heap.threads[thread as usize] {
            Thread::Running => return Err(self.error("cannot resume non-suspended coroutine")),
            Thread::Dead => return Err(self.error("cannot resume dead coroutine")),
            state => std::mem::replace(state, Thread::Running),
        };
        let outer = self.running.replace((thread, self.depth + 1));
        let after = self.nested(|machine, floor| {
            let start = machine.top;
            let ran = match state {
                Thread::Suspended(suspended) => {
                    machine.restore(*suspended, args).and_then(|()| machine.run(floor))
                }
                Thread::New(function) => machine
                    .push(function, args)
                    .and_then(|at| machine.finish_call(at, args.len(), floor)),
                _ => Ok(()),
            };
            match ran {
                Err(Fault::Yield) if machine.frames.len() > floor => machine.suspend(start, floor),
                Ok(()) | Err(Fault::Yield) => Ok(Thread::Dead),
                Err(fault) => Err(fault),
            }
        });
        self.running = outer;
        self.heap.threads[thread as usize] = Thread::Dead;
        after.map(|after| self.heap.threads[thread as usize] = after)
    }

    /// Whether nothing written in Rust stands between here and a `resume`.
    pub(crate) fn can_yield(&self) -> bool {
        self.running.is_some_and(|(_, depth)| depth == self.depth)
    }

    fn suspend(&mut self, start: usize, floor: usize) -> Result<Thread, Fault> {
        self.allocate(8 * (self.top - start) + 48 * (self.frames.len() - floor))?;
        let mut frames = self.frames.split_off(floor);
        frames.last_mut().into_iter().for_each(|frame| frame.next = self.next);
        frames
            .iter_mut()
            .for_each(|it| (it.function, it.base) = (it.function - start, it.base - start));
        let end = frames.last().map_or(0, |frame| frame.base + usize::from(frame.registers));
        let own = &self.open[self.open.partition_point(|(at, _)| *at < start)..];
        let open = own.iter().map(|&(at, cell)| (at - start, cell)).collect();
        Ok(Thread::Suspended(Box::new(Suspended {
            stack: self.stack[start..][..end].to_vec(),
            frames,
            open,
        })))
    }

    fn restore(
        &mut self,
        Suspended { stack, frames, open }: Suspended,
        args: &[Value],
    ) -> Result<(), Fault> {
        let start = self.top;
        self.reserve(start + stack.len())?;
        self.stack[start..][..stack.len()].copy_from_slice(&stack);
        for (at, cell) in open {
            self.stack[start + at] = self.heap.closed(cell);
            self.heap.cells[cell as usize] = Cell::Open(start + at);
            self.open.push((start + at, cell));
        }
        self.frames.last_mut().into_iter().for_each(|caller| caller.next = self.next);
        self.frames.extend(frames.iter().map(|it| Frame {
            function: it.function + start,
            base: it.base + start,
            ..*it
        }));
        let frame = self.frames[self.frames.len() - 1];
        let Op::Call(function, _, wanted) =
            self.heap.code[frame.code as usize].chunk.ops[frame.next - 1]
        else {
            unreachable!("it yielded in a call")
        };
        self.next = frame.next;
        self.give(args)?;
        self.deliver(frame.base + usize::from(function), wanted)
    }
}
