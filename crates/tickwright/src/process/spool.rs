//! Output on a thread of its own, so that no tick waits for whoever reads it.
//!
//! `tracing-appender` has the queue and the thread. This adds waiting for a slow reader at the end,
//! where the library's guard would give up after a second.

use super::shutdown;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tracing_appender::non_blocking::{NonBlocking, NonBlockingBuilder};

/// Past so many texts or bytes that wait for a reader, more are dropped.
const QUEUE_LIMIT: usize = 128_000;
const BYTE_LIMIT: usize = 64 << 20;
/// With so many bytes waiting, whoever can wait for the reader should.
const BACKLOG_BYTES: usize = 16 << 20;
/// How long a reader that takes nothing holds up a process that a signal has told to end.
const TIMEOUT_AFTER_SIGNAL: Duration = Duration::from_secs(2);

/// A queue of text for one stream. It is cheap to clone, and its thread lasts as long as the process.
#[derive(Clone)]
pub struct Spool {
    queue: NonBlocking,
    backlog: Arc<Mutex<Backlog>>,
}

/// What has been pushed and not yet written.
struct Backlog {
    texts: usize,
    bytes: usize,
    /// When the reader last took something, or was first given something.
    last_progress: Instant,
    dropped_lines: usize,
    failure: Option<io::Error>,
}

fn lock(backlog: &Mutex<Backlog>) -> MutexGuard<'_, Backlog> {
    backlog.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Spool {
    pub fn start(thread_name: &str, write: fn(&[u8]) -> io::Result<()>) -> Self {
        let backlog = Arc::new(Mutex::new(Backlog {
            texts: 0,
            bytes: 0,
            last_progress: Instant::now(),
            dropped_lines: 0,
            failure: None,
        }));
        let (queue, guard) = NonBlockingBuilder::default()
            .buffered_lines_limit(QUEUE_LIMIT)
            .thread_name(thread_name)
            .finish(Stream { write, backlog: backlog.clone() });
        std::mem::forget(guard);
        Self { queue, backlog }
    }

    /// Adds whole lines.
    pub fn push(&self, text: &[u8]) {
        let mut backlog = lock(&self.backlog);
        if backlog.texts >= QUEUE_LIMIT || backlog.bytes > BYTE_LIMIT {
            backlog.dropped_lines += text.iter().filter(|&&byte| byte == b'\n').count();
            return;
        }
        // There is room, so it takes the whole text.
        let _ = self.queue.clone().write(text);
        if backlog.texts == 0 {
            backlog.last_progress = Instant::now();
        }
        backlog.texts += 1;
        backlog.bytes += text.len();
    }

    /// Whether whoever can wait for the reader should.
    pub fn is_backed_up(&self) -> bool {
        let backlog = lock(&self.backlog);
        backlog.bytes > BACKLOG_BYTES || backlog.texts > QUEUE_LIMIT / 2
    }

    /// How many lines have been dropped since the last call, once there is room to say so.
    pub fn take_dropped(&self) -> usize {
        let mut backlog = lock(&self.backlog);
        let has_room = backlog.texts <= QUEUE_LIMIT / 2 && backlog.bytes <= BYTE_LIMIT / 2;
        if has_room { std::mem::take(&mut backlog.dropped_lines) } else { 0 }
    }

    /// Waits until all is written, however slowly, unless the reader takes nothing for `timeout`.
    pub fn flush(&self, mut timeout: Duration) -> io::Result<()> {
        while lock(&self.backlog).texts > 0 {
            if shutdown::is_interrupted() {
                timeout = timeout.min(TIMEOUT_AFTER_SIGNAL);
            }
            if lock(&self.backlog).last_progress.elapsed() > timeout {
                return Err(io::Error::other("nobody reads it"));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        match lock(&self.backlog).failure.take() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

/// The thread's end, which is given one pushed text at a time.
struct Stream {
    write: fn(&[u8]) -> io::Result<()>,
    backlog: Arc<Mutex<Backlog>>,
}

impl Write for Stream {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        // Line by line, by which a slow reader is told from one that has stopped.
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let written = (self.write)(line);
            let mut backlog = lock(&self.backlog);
            backlog.bytes -= line.len();
            backlog.last_progress = Instant::now();
            if let Err(error) = written {
                backlog.failure.get_or_insert(error);
            }
        }
        lock(&self.backlog).texts -= 1;
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
