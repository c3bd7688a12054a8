//! What `/metrics` and `/healthz` say. No label holds anything that a guest has chosen.

use crate::threads::lock;
use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use tickwright_net::parts::{ByDirection, Totals};

/// The upper bounds of the buckets of tick times, in seconds.
const TICK_BUCKETS: [f64; 9] =
    [0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.0167, 0.1];
/// The main thread counts as hung if it publishes nothing for this long.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(5);

/// Counters that one label, a name and a value, tells apart.
type LabelledCounters = Family<[(&'static str, &'static str); 1], Counter>;

pub struct Metrics {
    pub desyncs: Counter,
    pub late_ticks: Counter,
    /// Workers that are lost in a room that never returned.
    pub stuck_threads: Gauge,
    max_stuck_threads: usize,
    rooms_ended: LabelledCounters,
    tick_seconds: Histogram,
    /// These are replaced together, so that a reader sees them all as of one moment.
    stats: Mutex<ServerStats>,
}

/// The figures that only the main thread knows.
#[derive(Clone, Default)]
pub struct ServerStats {
    pub totals: Totals,
    pub connections: usize,
    pub rooms: usize,
    /// How many rooms there have been since the start.
    pub rooms_opened: u64,
    pub players: usize,
    pub spectators: usize,
    pub is_draining: bool,
    /// `None` until the first are published.
    pub published_at: Option<Instant>,
}

/// How a room has ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// Its match has a result.
    Finished,
    /// It ended in good order, with no result.
    Stopped,
    Failed,
}

#[derive(Clone, Copy)]
pub enum Health {
    Ok,
    Draining,
    Unresponsive,
    TooManyStuckThreads,
}

impl Metrics {
    pub fn new(max_stuck_threads: usize) -> Self {
        // Each series is there from the start, at zero.
        let rooms_ended = LabelledCounters::default();
        for ending in [Ending::Finished, Ending::Stopped, Ending::Failed] {
            rooms_ended.get_or_create(&[("how", ending.label())]).inc_by(0);
        }

        Self {
            desyncs: Counter::default(),
            late_ticks: Counter::default(),
            stuck_threads: Gauge::default(),
            max_stuck_threads,
            rooms_ended,
            tick_seconds: Histogram::new(TICK_BUCKETS),
            stats: Mutex::default(),
        }
    }

    pub fn publish(&self, stats: ServerStats) {
        *lock(&self.stats) = stats;
    }

    /// The figures that were last published.
    pub fn stats(&self) -> ServerStats {
        lock(&self.stats).clone()
    }

    pub fn count_ended_room(&self, ending: Ending) {
        self.rooms_ended.get_or_create(&[("how", ending.label())]).inc();
    }

    /// Counts `ticks` ticks that took `total` together.
    pub fn observe_ticks(&self, ticks: u32, total: Duration) {
        let seconds_each = total.as_secs_f64() / f64::from(ticks);
        for _ in 0..ticks {
            self.tick_seconds.observe(seconds_each);
        }
    }

    pub fn health(&self) -> Health {
        let stats = self.stats();
        if stats.published_at.is_some_and(|time| time.elapsed() > HEARTBEAT_TIMEOUT) {
            Health::Unresponsive
        } else if self.stuck_threads.get() > self.max_stuck_threads as i64 {
            Health::TooManyStuckThreads
        } else if stats.is_draining {
            Health::Draining
        } else {
            Health::Ok
        }
    }

    /// Every series, in the format that [`prometheus_text::CONTENT_TYPE`] names.
    pub fn encode(&self) -> String {
        // The library ends each help text with a full stop, and each counter's name with `_total`.
        let mut registry = Registry::with_prefix("tickwright");
        let stats = self.stats();
        register_traffic(&mut registry, &stats.totals);
        register_gauges(&mut registry, &stats);
        self.register_rooms(&mut registry);

        let mut text = String::new();
        prometheus_text::encode(&mut text, &registry).expect("writing to a string does not fail");
        text
    }

    fn register_rooms(&self, registry: &mut Registry) {
        registry.register("desyncs", "Times that a guest was out of sync", self.desyncs.clone());
        registry.register(
            "late_ticks",
            "Ticks that were not done a tick after their time",
            self.late_ticks.clone(),
        );
        registry.register(
            "stuck_threads",
            "Threads lost in a room that never returned",
            self.stuck_threads.clone(),
        );
        registry.register("rooms_ended", "Rooms that have ended", self.rooms_ended.clone());
        registry.register(
            "tick_seconds",
            "The time that a room takes for a tick",
            self.tick_seconds.clone(),
        );
    }
}

fn register_traffic(registry: &mut Registry, totals: &Totals) {
    for (name, help, ByDirection { received, sent }) in [
        ("bytes", "Bytes of UDP payload", totals.bytes),
        ("packets", "UDP packets", totals.packets),
        ("dropped_datagrams", "Datagrams that did not arrive", totals.dropped),
    ] {
        let counters = LabelledCounters::default();
        counters.get_or_create(&[("direction", "in")]).inc_by(received);
        counters.get_or_create(&[("direction", "out")]).inc_by(sent);
        registry.register(name, help, counters);
    }

    for (name, help, count) in [
        ("duplicate_packets", "Packets that arrived again", totals.duplicates),
        ("out_of_order_datagrams", "Datagrams that arrived after a later one", totals.reordered),
        ("stray_packets", "Packets that belong to no connection", totals.strays),
        ("refused_connections", "Connections that were over a limit", totals.refused),
    ] {
        registry.register(name, help, ConstCounter::new(count));
    }
}

fn register_gauges(registry: &mut Registry, stats: &ServerStats) {
    for (name, help, value) in [
        ("connections", "Open connections", stats.connections),
        ("rooms", "Open rooms", stats.rooms),
        ("players", "People who have a seat", stats.players),
        ("spectators", "People who watch", stats.spectators),
        ("draining", "1 once the server opens no more rooms", usize::from(stats.is_draining)),
    ] {
        registry.register(name, help, ConstGauge::new(value));
    }
}

impl Ending {
    fn label(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Stopped => "stopped",
            Self::Failed => "failed",
        }
    }
}

impl Health {
    pub fn is_healthy(self) -> bool {
        matches!(self, Self::Ok | Self::Draining)
    }

    /// What `/healthz` answers.
    pub fn description(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Draining => "draining",
            Self::Unresponsive => "the server does not respond",
            Self::TooManyStuckThreads => "too many threads are stuck in rooms",
        }
    }
}

#[test]
fn every_documented_series_has_its_name_its_labels_and_its_value() {
    let metrics = Metrics::new(1);
    metrics.publish(ServerStats { rooms: 2, is_draining: true, ..ServerStats::default() });
    metrics.count_ended_room(Ending::Failed);
    metrics.observe_ticks(2, Duration::from_micros(1500));

    let expected = r#"
        bytes_total{direction="in"} 0
        bytes_total{direction="out"} 0
        packets_total{direction="in"} 0
        packets_total{direction="out"} 0
        dropped_datagrams_total{direction="in"} 0
        dropped_datagrams_total{direction="out"} 0
        duplicate_packets_total 0
        out_of_order_datagrams_total 0
        stray_packets_total 0
        refused_connections_total 0
        connections 0
        rooms 2
        players 0
        spectators 0
        stuck_threads 0
        draining 1
        rooms_ended_total{how="finished"} 0
        rooms_ended_total{how="stopped"} 0
        rooms_ended_total{how="failed"} 1
        tick_seconds_bucket{le="5e-05"} 0
        tick_seconds_bucket{le="0.0005"} 0
        tick_seconds_bucket{le="0.001"} 2
        tick_seconds_bucket{le="+Inf"} 2
        tick_seconds_count 2
        late_ticks_total 0
        desyncs_total 0"#;
    let text = metrics.encode();
    for sample in expected.trim().lines() {
        let line = format!("\ntickwright_{}\n", sample.trim());
        assert!(text.contains(&line), "{line}is not in\n{text}");
    }
}
