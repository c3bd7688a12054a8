//! What goes to standard error.

use super::{Spool, progress};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Duration;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, format::Writer};
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, registry::LookupSpan};

/// How long a reader that takes nothing holds up the end of the process.
const PATIENCE: Duration = Duration::from_secs(10);

static SPOOL: OnceLock<Spool> = OnceLock::new();

/// A line is its message, after `warning:` or `error:` if it is one.
struct Plain;

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static>
    FormatEvent<S, N> for Plain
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

/// It is given one whole line at a time.
struct Queued(Spool);

impl Write for Queued {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        own_up(&self.0);
        self.0.push(line.into());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn own_up(spool: &Spool) {
    let count = spool.take_left_out();
    if count > 0 {
        spool.push(format!("warning: nobody read the log, which lacks {count} lines\n").into());
    }
}

/// Dropping it writes what is left, also after a panic.
pub struct Log;

impl Drop for Log {
    fn drop(&mut self) {
        flush();
    }
}

pub fn flush() {
    if let Some(spool) = SPOOL.get() {
        // A log that cannot be written has nowhere to say so.
        let _ = spool.flush(PATIENCE);
        own_up(spool);
        let _ = spool.flush(PATIENCE);
    }
}

pub fn start() -> io::Result<Log> {
    let spool = Spool::start("log", |lines| progress::make_way(|| io::stderr().write_all(lines)))?;
    let spool = SPOOL.get_or_init(|| spool);
    // These would let any stranger's packet, or any X server's quirk, fill the log.
    let quiet = ["quinn_proto", "winit", "calloop"]
        .map(|target| (target, tracing::level_filters::LevelFilter::OFF));
    let lines = tracing_subscriber::fmt::layer()
        .event_format(Plain)
        .with_writer(|| Queued(spool.clone()))
        .log_internal_errors(false);
    let subscriber = tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_default(Level::INFO).with_targets(quiet));
    // A game that has set up its own logging keeps it.
    let _ = tracing::subscriber::set_global_default(subscriber);
    Ok(Log)
}
