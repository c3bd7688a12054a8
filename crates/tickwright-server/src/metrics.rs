//! What `/metrics` and `/healthz` say. No label holds anything that a guest has chosen.

use std::fmt::Write;
use std::time::{Duration, Instant};
use tickwright_net::parts::Totals;

/// The upper bounds of the buckets of tick times, in seconds.
const BOUNDS: [f64; 9] = [0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.0167, 0.1];
/// The thread with the socket is taken for hung after this long.
const PULSE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub enum Ending {
    Finished,
    Stopped,
    Failed,
}

#[derive(Clone, Default)]
pub struct Metrics {
    pub totals: Totals,
    pub connections: usize,
    pub rooms: usize,
    /// How many rooms there have been.
    pub opened: u64,
    pub players: usize,
    pub spectators: usize,
    /// By [`Ending`].
    pub endings: [u64; 3],
    pub desyncs: u64,
    pub late_ticks: u64,
    tick_counts: [u64; BOUNDS.len() + 1],
    tick_time: Duration,
    /// Threads that are lost in a room that never returned, and how many may be.
    pub stuck: [usize; 2],
    pub draining: bool,
    /// When the rest was last brought up to date.
    pub pulse: Option<Instant>,
}

impl Metrics {
    pub fn add_ticks(&mut self, count: u32, time: Duration) {
        let each = time.as_secs_f64() / f64::from(count);
        self.tick_counts[BOUNDS.partition_point(|&bound| bound < each)] += u64::from(count);
        self.tick_time += time;
    }

    pub fn health(&self) -> Result<&'static str, &'static str> {
        match self.pulse {
            Some(pulse) if pulse.elapsed() > PULSE => Err("the server does not respond"),
            _ if self.stuck[0] > self.stuck[1] => Err("too many threads are stuck in rooms"),
            _ => Ok(if self.draining { "draining" } else { "ok" }),
        }
    }

    /// In Prometheus's text format.
    pub fn text(&self) -> String {
        let mut text = String::new();
        let totals = &self.totals;
        let mut family = |name: &str, kind: &str, help: &str, samples: &[(&str, f64)]| {
            let _ =
                writeln!(text, "# HELP tickwright_{name} {help}\n# TYPE tickwright_{name} {kind}");
            samples
                .iter()
                .for_each(|(rest, value)| _ = writeln!(text, "tickwright_{name}{rest} {value}"));
        };
        for (name, help, [received, sent]) in [
            ("bytes_total", "Bytes of UDP payload.", totals.bytes),
            ("packets_total", "UDP packets.", totals.packets),
            ("dropped_datagrams_total", "Datagrams that did not arrive.", totals.dropped),
        ] {
            family(
                name,
                "counter",
                help,
                &[("{direction=\"in\"}", received as f64), ("{direction=\"out\"}", sent as f64)],
            );
        }
        for (name, help, count) in [
            ("duplicate_packets_total", "Packets that arrived again.", totals.duplicates),
            (
                "out_of_order_datagrams_total",
                "Datagrams that arrived after a later one.",
                totals.reordered,
            ),
            ("stray_packets_total", "Packets that belong to no connection.", totals.strays),
            ("refused_connections_total", "Connections that were over a limit.", totals.refused),
            ("desyncs_total", "Times that a guest was out of sync.", self.desyncs),
            (
                "late_ticks_total",
                "Ticks that were not done when the next was due.",
                self.late_ticks,
            ),
        ] {
            family(name, "counter", help, &[("", count as f64)]);
        }
        for (name, help, count) in [
            ("connections", "Open connections.", self.connections),
            ("rooms", "Open rooms.", self.rooms),
            ("players", "People who have a seat.", self.players),
            ("spectators", "People who watch.", self.spectators),
            ("stuck_threads", "Threads lost in a room that never returned.", self.stuck[0]),
            ("draining", "1 once the server opens no more rooms.", self.draining.into()),
        ] {
            family(name, "gauge", help, &[("", count as f64)]);
        }
        let labels = ["{how=\"finished\"}", "{how=\"stopped\"}", "{how=\"failed\"}"];
        let endings: Vec<_> =
            labels.into_iter().zip(self.endings.map(|count| count as f64)).collect();
        family("rooms_ended_total", "counter", "Rooms that have ended.", &endings);

        let bounds = BOUNDS.iter().map(f64::to_string).chain(["+Inf".into()]);
        let (buckets, mut count): (Vec<_>, _) =
            (bounds.map(|it| format!("_bucket{{le=\"{it}\"}}")).collect(), 0.0);
        let bucket = |(name, &more): (_, &u64)| {
            count += more as f64;
            (String::as_str(name), count)
        };
        let mut samples: Vec<_> = buckets.iter().zip(&self.tick_counts).map(bucket).collect();
        samples.extend([("_sum", self.tick_time.as_secs_f64()), ("_count", count)]);
        family("tick_seconds", "histogram", "The time that a room takes for a tick.", &samples);
        text
    }
}
