//! Takes the readings, on the match's thread.

use super::console::Outbox;
use super::messages::Event;
use super::options::DebugOptions;
use super::profiler::PROFILER;
use super::readings::{Readings, SystemTime, extend_curves};
use std::time::Duration;
use tickwright_net::{Health, Status};
use tickwright_runtime::Match;
use tickwright_runtime::network::ByteCounts;

const INTERVAL: Duration = Duration::from_millis(250);
/// `metrics` prints a line a second.
const SAMPLES_PER_LINE: u32 = 4;

#[derive(Default)]
pub struct Sampler {
    readings: Readings,
    last: Totals,
    count: u32,
}

/// What only ever counts up.
#[derive(Clone, Copy, Default)]
struct Totals {
    time: Duration,
    bytes: ByteCounts,
    health: Health,
    tick: u64,
    steps: u64,
    rollbacks: u64,
}

fn growth(before: u64, after: u64) -> f32 {
    after.saturating_sub(before) as f32
}

impl Sampler {
    pub fn update(
        &mut self,
        now: Duration,
        game: &Match,
        status: &Status,
        options: &DebugOptions,
        outbox: &Outbox,
    ) {
        if now < self.last.time + INTERVAL {
            return;
        }
        let Some(timeline) = game.session().timeline() else { return };
        let world = timeline.world();
        let health = game.session().health();
        let totals = Totals {
            time: now,
            bytes: game.byte_counts(),
            health: health.unwrap_or_default(),
            tick: world.tick().0,
            steps: status.counters.steps,
            rollbacks: status.counters.rollbacks,
        };
        let last = std::mem::replace(&mut self.last, totals);
        let system_times = PROFILER.take();
        PROFILER.set_enabled(options.overlay || options.metrics);

        self.readings.entities = world.entity_count();
        let steps = growth(last.steps, totals.steps);
        if steps > 0.0 {
            // Gauges can tell what the other side has.
            let gauges = if status.is_inspection_refused {
                Vec::new()
            } else {
                timeline.program().gauges(world)
            };
            extend_curves(&mut self.readings.game, gauges);
            self.record_systems(system_times, steps);
        }
        if health.is_some() {
            extend_curves(&mut self.readings.network, network_samples(&last, &totals));
        }

        self.count += 1;
        if options.metrics && self.count.is_multiple_of(SAMPLES_PER_LINE) {
            let summary = self.readings.summary().join("; ");
            outbox.print(&format!("metrics: tick {}; {summary}", totals.tick));
        }
        outbox.show(Event::Readings(self.readings.clone()));
    }

    fn record_systems(&mut self, times: Vec<(String, Duration)>, steps: f32) {
        if times.is_empty() {
            return;
        }
        self.readings.systems.clear();
        let mut total = 0.0;
        for (name, time) in times {
            let milliseconds = 1e3 * time.as_secs_f32() / steps;
            total += milliseconds;
            self.readings.systems.push(SystemTime { name, milliseconds });
        }
        extend_curves(&mut self.readings.ticks, vec![("ms a tick", total)]);
    }
}

fn network_samples(before: &Totals, after: &Totals) -> Vec<(&'static str, f32)> {
    let seconds = (after.time - before.time).as_secs_f32();
    let packets_sent = growth(before.health.sent, after.health.sent).max(1.0);
    let packets_lost = growth(before.health.lost, after.health.lost);
    let steps = growth(before.steps, after.steps);
    let repeated_steps = (steps - growth(before.tick, after.tick)).max(0.0);
    vec![
        ("round trip, ms", 1e3 * after.health.round_trip.as_secs_f32()),
        ("loss, %", (100.0 * packets_lost / packets_sent).min(100.0)),
        ("in, kB/s", growth(before.bytes.received, after.bytes.received) / seconds / 1e3),
        ("out, kB/s", growth(before.bytes.sent, after.bytes.sent) / seconds / 1e3),
        ("rollback depth, ticks", repeated_steps / growth(before.rollbacks, after.rollbacks)),
    ]
}
