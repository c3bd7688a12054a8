//! Measuring a running match, for `metrics`, the debug overlay and Tracy.

mod profiler;
pub mod tracy;

use crate::console::Desk;
pub use profiler::PROFILER;
use std::collections::VecDeque;
use std::time::Duration;
use tickwright_net::{Health, Session, Status};

const INTERVAL: Duration = Duration::from_millis(250);
/// Half a minute.
pub const SAMPLES: usize = 120;

/// One number over time, oldest first.
#[derive(Clone)]
pub struct Curve {
    pub name: String,
    pub values: VecDeque<f32>,
}

#[derive(Clone, Default)]
pub struct Readings {
    /// Milliseconds of systems in a tick.
    pub ticks: Vec<Curve>,
    /// Empty in a match that has no network.
    pub network: Vec<Curve>,
    /// The game's gauges.
    pub game: Vec<Curve>,
    /// Milliseconds in a tick, in the order in which they run.
    pub systems: Vec<(String, f32)>,
    pub entities: usize,
}

impl Readings {
    /// The newest of each, with its name.
    pub fn summary(&self) -> Vec<String> {
        let newest =
            |curve: &Curve| Some(format!("{} {}", curve.name, figure(*curve.values.back()?)));
        let curves = self.ticks.iter().chain(&self.network).filter_map(newest);
        [format!("entities {}", self.entities)].into_iter().chain(curves).collect()
    }
}

/// With about three digits.
pub fn figure(value: f32) -> String {
    let decimals = [100.0, 10.0, 1.0].into_iter().filter(|&limit| value.abs() < limit).count();
    format!("{value:.*}", if value.fract() == 0.0 { 0 } else { decimals })
}

fn extend(curves: &mut Vec<Curve>, samples: impl IntoIterator<Item = (impl Into<String>, f32)>) {
    let mut old = std::mem::take(curves);
    for (name, value) in samples {
        let name = name.into();
        tracy::plot(&name, value);
        let found = old.iter().position(|curve| curve.name == name).map(|at| old.swap_remove(at));
        let curve = curves.push_mut(found.unwrap_or(Curve { name, values: VecDeque::new() }));
        curve.values.push_back(if value.is_finite() { value } else { 0.0 });
        curve.values.drain(..curve.values.len().saturating_sub(SAMPLES));
    }
}

/// What only ever counts up.
#[derive(Clone, Copy, Default)]
struct Totals {
    now: Duration,
    /// Received and sent.
    bytes: [u64; 2],
    health: Health,
    tick: u64,
    steps: u64,
    rollbacks: u64,
}

/// Takes the readings, on the match's thread.
#[derive(Default)]
pub struct Sampler {
    last: Totals,
    count: u32,
}

impl Sampler {
    pub fn update(
        &mut self,
        now: Duration,
        desk: &Desk,
        session: &Session,
        status: &Status,
        bytes: [u64; 2],
    ) {
        let Some(timeline) = session.timeline().filter(|_| now >= self.last.now + INTERVAL) else {
            return;
        };
        let world = timeline.world();
        let health = session.health();
        let counters = status.counters;
        let tick = world.tick().0;
        let steps = counters.steps;
        let rollbacks = counters.rollbacks;
        let totals =
            Totals { now, bytes, health: health.unwrap_or_default(), tick, steps, rollbacks };
        let last = std::mem::replace(&mut self.last, totals);
        let since = |read: fn(&Totals) -> u64| read(&totals).saturating_sub(read(&last)) as f32;
        let steps = since(|it| it.steps);
        let seconds = (now - last.now).as_secs_f32();
        let systems = PROFILER.take();
        // They can tell what the other side has.
        let gauges = if status.is_inspection_refused {
            Vec::new()
        } else {
            timeline.program().gauges(world)
        };

        let mut board = desk.board();
        PROFILER.switch(board.debug || board.metrics);
        let readings = &mut board.readings;
        if self.count == 0 {
            *readings = Readings::default();
        }
        readings.entities = world.entity_count();
        if steps > 0.0 {
            extend(&mut readings.game, gauges);
        }
        if steps > 0.0 && !systems.is_empty() {
            let each =
                systems.into_iter().map(|(name, time)| (name, 1e3 * time.as_secs_f32() / steps));
            readings.systems = each.collect();
            extend(
                &mut readings.ticks,
                [("ms a tick", readings.systems.iter().map(|(_, ms)| ms).sum())],
            );
        }
        let network = [
            ("round trip, ms", 1e3 * totals.health.round_trip.as_secs_f32()),
            (
                "loss, %",
                (100.0 * since(|it| it.health.lost) / since(|it| it.health.sent).max(1.0))
                    .min(100.0),
            ),
            ("in, kB/s", since(|it| it.bytes[0]) / seconds / 1e3),
            ("out, kB/s", since(|it| it.bytes[1]) / seconds / 1e3),
            (
                "rollback depth, ticks",
                (steps - since(|it| it.tick)).max(0.0) / since(|it| it.rollbacks),
            ),
        ];
        extend(&mut readings.network, network.into_iter().filter(|_| health.is_some()));
        self.count += 1;
        if board.metrics && self.count.is_multiple_of(4) {
            board.print(format!("metrics: tick {tick}; {}", board.readings.summary().join("; ")));
        }
    }
}
