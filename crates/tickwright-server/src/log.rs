//! A log that guests cannot flood, and that cannot hold up a match when nobody reads it.

use crate::{Error, lock};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tickwright_net::parts::clean_line;

/// Guests can cause this many lines at once, and then one in each interval.
const BURST: u32 = 200;
const INTERVAL: Duration = Duration::from_millis(50);
const QUEUE: usize = 4096;

enum Entry {
    /// A warning is an `Err`.
    Line(Result<String, String>),
    Flush(SyncSender<()>),
}

#[derive(Clone)]
pub struct Log {
    entries: SyncSender<Entry>,
    /// When the whole burst is back, and how many lines have been left out.
    allowance: Arc<Mutex<(Instant, u64)>>,
}

impl Log {
    pub fn start() -> Result<Self, Error> {
        let (entries, written) = sync_channel(QUEUE);
        crate::spawn("log", move || {
            for entry in written {
                match entry {
                    Entry::Line(Ok(text)) => tracing::info!("{}", clean_line(&text)),
                    Entry::Line(Err(text)) => tracing::warn!("{}", clean_line(&text)),
                    Entry::Flush(done) => _ = done.send(()),
                }
            }
        })?;
        Ok(Self { entries, allowance: Arc::new(Mutex::new((Instant::now(), 0))) })
    }

    /// For what the server itself does.
    pub fn always(&self, line: Result<String, String>) {
        if self.entries.try_send(Entry::Line(line)).is_err() {
            lock(&self.allowance).1 += 1;
        }
    }

    /// For what a guest can bring about.
    pub fn limited(&self, line: Result<String, String>) {
        let (now, mut allowance) = (Instant::now(), lock(&self.allowance));
        if allowance.0 >= now + INTERVAL * BURST {
            allowance.1 += 1;
            return;
        }
        allowance.0 = allowance.0.max(now) + INTERVAL;
        drop(allowance);
        self.always(line);
    }

    /// Says how many lines have been left out, if any.
    pub fn own_up(&self) {
        let count = std::mem::take(&mut lock(&self.allowance).1);
        if count > 0 {
            self.always(Err(format!("{count} lines were left out of the log")));
        }
    }

    /// Waits a moment for what has been said to be written.
    pub fn flush(&self) {
        let (done, flushed) = sync_channel(1);
        self.own_up();
        if self.entries.try_send(Entry::Flush(done)).is_ok() {
            let _ = flushed.recv_timeout(Duration::from_secs(2));
        }
    }
}
