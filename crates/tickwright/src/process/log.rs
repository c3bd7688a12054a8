//! What goes to standard error.

use super::spool::Spool;
use super::{log_format, progress};
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

/// How long a reader that takes nothing holds up the end of the process.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(10);
static SPOOL: LazyLock<Spool> = LazyLock::new(|| Spool::start("log", write_to_stderr));

fn write_to_stderr(line: &[u8]) -> io::Result<()> {
    progress::suspend(|| io::stderr().write_all(line))
}

/// Dropping it writes what is left of the log, also after a panic.
pub struct FlushGuard;

impl Drop for FlushGuard {
    fn drop(&mut self) {
        flush();
    }
}

pub fn start() -> FlushGuard {
    // Now, since its thread takes the priority of the one that starts it.
    LazyLock::force(&SPOOL);
    log_format::install(|| SpoolWriter, &[]);
    FlushGuard
}

/// Waits until what has been logged is written.
pub fn flush() {
    // A log that cannot be written has nowhere to say so.
    let _ = SPOOL.flush(FLUSH_TIMEOUT);
    report_dropped_lines();
    let _ = SPOOL.flush(FLUSH_TIMEOUT);
}

fn report_dropped_lines() {
    let count = SPOOL.take_dropped();
    if count > 0 {
        SPOOL.push(format!("warning: nobody read the log, which lacks {count} lines\n").as_bytes());
    }
}

/// It is given one whole line at a time.
struct SpoolWriter;

impl Write for SpoolWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        report_dropped_lines();
        SPOOL.push(line);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
