//! Output on a thread of its own, so that no tick waits for whoever reads it.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Past so many bytes that wait for a reader, lines are left out.
const LIMIT: usize = 64 << 20;
/// A long text goes out in pieces, by which a slow reader is told from one that has stopped.
const PIECE: usize = 4096;
/// How long a reader that takes nothing holds up a process that a signal has told to end.
const HURRIED: Duration = Duration::from_secs(2);

/// Cheap to clone. Its thread lasts as long as the process.
#[derive(Clone)]
pub struct Spool(Arc<Shared>);

struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

struct Queue {
    texts: VecDeque<Vec<u8>>,
    /// Of those, and of the one that is being written.
    bytes: usize,
    /// When the reader last took something, or was first given something.
    moved: Instant,
    left_out: u64,
    failure: Option<io::Error>,
}

impl Spool {
    pub fn start(name: &str, write: fn(&[u8]) -> io::Result<()>) -> io::Result<Self> {
        let queue = Queue {
            texts: VecDeque::new(),
            bytes: 0,
            moved: Instant::now(),
            left_out: 0,
            failure: None,
        };
        let spool = Self(Arc::new(Shared { queue: Mutex::new(queue), changed: Condvar::new() }));
        let writer = spool.clone();
        std::thread::Builder::new().name(name.into()).spawn(move || writer.run(write))?;
        Ok(spool)
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds whole lines.
    pub fn push(&self, text: Vec<u8>) {
        let mut queue = self.queue();
        if queue.bytes > LIMIT {
            queue.left_out += text.iter().filter(|&&byte| byte == b'\n').count() as u64;
            return;
        }
        if queue.bytes == 0 {
            queue.moved = Instant::now();
        }
        queue.bytes += text.len();
        queue.texts.push_back(text);
        self.0.changed.notify_all();
    }

    /// Whether whoever can wait for the reader should.
    pub fn is_backed_up(&self) -> bool {
        self.queue().bytes > LIMIT / 4
    }

    fn run(&self, write: fn(&[u8]) -> io::Result<()>) {
        loop {
            let text = self.next_text();
            let mut rest = &text[..];
            while !rest.is_empty() {
                let line_end = rest.iter().skip(PIECE).position(|&byte| byte == b'\n');
                let (piece, after) =
                    rest.split_at(line_end.map_or(rest.len(), |at| PIECE + at + 1));
                rest = after;
                let written = write(piece);
                let mut queue = self.queue();
                queue.bytes -= piece.len();
                queue.moved = Instant::now();
                if let Err(why) = written {
                    queue.failure.get_or_insert(why);
                }
                self.0.changed.notify_all();
            }
        }
    }

    fn next_text(&self) -> Vec<u8> {
        let mut queue = self.queue();
        loop {
            if let Some(text) = queue.texts.pop_front() {
                return text;
            }
            queue = self.0.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// How many lines have been left out since the last call, once there is room to say so.
    pub fn take_left_out(&self) -> u64 {
        let mut queue = self.queue();
        if queue.bytes > LIMIT / 2 { 0 } else { std::mem::take(&mut queue.left_out) }
    }

    /// Waits until all is written, however slowly, unless the reader takes nothing for `patience`.
    pub fn flush(&self, patience: Duration) -> io::Result<()> {
        let mut queue = self.queue();
        while queue.bytes > 0 {
            let patience = if crate::run::signalled() { patience.min(HURRIED) } else { patience };
            if queue.moved.elapsed() > patience {
                return Err(io::Error::other("nobody reads it"));
            }
            let woken = self.0.changed.wait_timeout(queue, Duration::from_millis(50));
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        queue.failure.take().map_or(Ok(()), Err)
    }
}
