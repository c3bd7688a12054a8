//! What goes to standard error.

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, format::Writer};
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, registry::LookupSpan};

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

pub fn start() {
    // These would let any stranger's packet, or any X server's quirk, fill the log.
    let quiet = ["quinn_proto", "winit", "calloop"]
        .map(|target| (target, tracing::level_filters::LevelFilter::OFF));
    let lines = tracing_subscriber::fmt::layer()
        .event_format(Plain)
        .with_writer(std::io::stderr)
        .log_internal_errors(false);
    let subscriber = tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_default(Level::INFO).with_targets(quiet));
    // A game that has set up its own logging keeps it.
    let _ = tracing::subscriber::set_global_default(subscriber);
}
