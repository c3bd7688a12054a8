//! `tickwright relay`.

use crate::error::Error;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;
use tickwright_relay::{Limits, Relay, RelayConfig, TlsFiles};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

#[derive(clap::Args)]
pub struct Options {
    /// Its TCP port, and the same one for UDP; with 80 or 443, UDP is on 7842
    #[arg(long, value_name = "ADDR:PORT")]
    listen: SocketAddr,
    /// A certificate chain in PEM, for https. It is read again when it has been renewed
    #[arg(long, value_name = "FILE", requires = "key")]
    cert: Option<PathBuf>,
    /// The certificate's private key in PEM
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
    /// Serve metrics for Prometheus, over HTTP
    #[arg(long, value_name = "ADDR:PORT")]
    metrics: Option<SocketAddr>,
    /// The most clients at once. A guest is one, and a host is two
    #[arg(long, value_name = "N", default_value_t = Limits::default().connections)]
    max_connections: NonZeroU32,
    /// The most new connections in a second. A join takes about four
    #[arg(long, value_name = "N", default_value_t = Limits::default().connection_rate)]
    connection_rate: NonZeroU32,
    /// The most that one client sends, in KiB a second
    #[arg(long, value_name = "KIB", default_value_t = Limits::default().client_rate)]
    client_rate: NonZeroU32,
}

/// Runs a relay until the process is asked to end.
pub fn run(options: Options) -> Result<(), Error> {
    start_log();
    let (sender, signals) = std::sync::mpsc::channel();
    ctrlc::set_handler(move || _ = sender.send(())).map_err(Error::Signals)?;

    let relay = Relay::start(config(options))?;
    tracing::info!("listening on {}", relay.url());
    tracing::info!("address discovery on {} (UDP)", relay.discovery_address());
    if let Some(address) = relay.metrics_address() {
        tracing::info!("metrics on http://{address}/metrics");
    }

    let _ = signals.recv();
    drop(relay);
    tracing::info!("stopped");
    Ok(())
}

fn config(options: Options) -> RelayConfig {
    let mut config = RelayConfig::new(options.listen);
    if let Some(certificate) = options.cert
        && let Some(key) = options.key
    {
        config.tls = Some(TlsFiles::new(certificate, key));
    }
    config.metrics = options.metrics;
    config.limits = Limits {
        connections: options.max_connections,
        connection_rate: options.connection_rate,
        client_rate: options.client_rate,
    };
    config
}

/// Leaves iroh out, since any stranger could fill the log through it.
fn start_log() {
    let ours = Targets::new().with_target("tickwright", Level::INFO);
    let lines = tracing_subscriber::fmt::layer()
        .without_time()
        .with_level(false)
        .with_target(false)
        .with_writer(std::io::stderr)
        .log_internal_errors(false);
    let subscriber = tracing_subscriber::registry().with(lines).with(ours);
    let _ = tracing::subscriber::set_global_default(subscriber);
}
