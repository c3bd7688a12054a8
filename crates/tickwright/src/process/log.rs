//! What goes to standard error.

use super::progress;
use super::spool::Spool;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::registry::LookupSpan;

/// How long a reader that takes nothing holds up the end of the process.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(10);
/// These would let any stranger's packet, or any X server's quirk, fill the log.
const SILENCED_CRATES: [&str; 3] = ["quinn_proto", "winit", "calloop"];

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
    let mut filter = Targets::new().with_default(Level::INFO);
    for name in SILENCED_CRATES {
        filter = filter.with_target(name, LevelFilter::OFF);
    }
    let lines = tracing_subscriber::fmt::layer()
        .event_format(PlainFormat)
        .with_writer(|| SpoolWriter)
        .log_internal_errors(false);
    let subscriber = tracing_subscriber::registry().with(lines).with(filter);
    // A game that has set up its own logging keeps it.
    let _ = tracing::subscriber::set_global_default(subscriber);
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

/// A line is its message, after `warning:` or `error:` if it is one.
struct PlainFormat;

impl<S, N> FormatEvent<S, N> for PlainFormat
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<S, N>,
        mut line: Writer,
        event: &Event,
    ) -> std::fmt::Result {
        match *event.metadata().level() {
            Level::ERROR => line.write_str("error: ")?,
            Level::WARN => line.write_str("warning: ")?,
            _ => {}
        }
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}
