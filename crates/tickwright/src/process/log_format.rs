//! Which lines are logged, and how they read.

use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, MakeWriter};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::registry::LookupSpan;

/// These would let any stranger's packet, or any X server's quirk, fill the log.
const SILENCED_CRATES: [&str; 3] = ["quinn_proto", "winit", "calloop"];

/// Sends the log to `writer`, one whole line at a time, less that of `silenced_crates`.
pub fn install(
    writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static,
    silenced_crates: &[&str],
) {
    let mut filter = Targets::new().with_default(Level::INFO);
    for &name in SILENCED_CRATES.iter().chain(silenced_crates) {
        filter = filter.with_target(name, LevelFilter::OFF);
    }
    let lines = tracing_subscriber::fmt::layer()
        .event_format(PlainFormat)
        .with_writer(writer)
        .log_internal_errors(false);
    let subscriber = tracing_subscriber::registry().with(lines).with(filter);
    // A game that has set up its own logging keeps it.
    let _ = tracing::subscriber::set_global_default(subscriber);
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
