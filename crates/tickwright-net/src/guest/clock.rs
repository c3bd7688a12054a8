use crate::{TICK, wire::STAMPS_PER_TICK};
use std::{collections::VecDeque, time::Duration};
use tickwright_sim::Tick;

/// How many recent measurements count, and which of them, from the latest arrival down, is
/// planned for. The very worst are hiccups rather than the state of the link.
const WINDOW: usize = 120;
const OUTLIERS: usize = 3;
/// Ticks that an intent should arrive early. Each further one survives one more lost packet.
const MARGINS: [f64; 2] = [1.2, 3.2];
/// The most that the clock runs fast or slow, which nobody sees.
const SLEW: f64 = 0.05;
/// Further off than this many ticks, it jumps or waits instead.
const JUMP: f64 = 8.0;

/// A rollback guest's input clock: it runs just far enough ahead of the host's for intents to
/// arrive before their tick closes.
///
/// The host reports what its clock read when a datagram arrived, less the guest's stamp on it.
/// That does not depend on how the guest steers, so the steering cannot oscillate.
#[derive(Default)]
pub struct Clock {
    leads: VecDeque<f64>,
    planned_lead: Option<f64>,
    /// The reading in ticks, and when it was taken.
    reading: Option<(f64, Duration)>,
    rate: f64,
}

fn ticks(time: Duration) -> f64 {
    time.div_duration_f64(TICK)
}

impl Clock {
    pub fn stamp(now: Duration) -> [u8; 2] {
        ((ticks(now) * STAMPS_PER_TICK) as u64 as u16).to_le_bytes()
    }

    /// `host` is roughly the host's tick, which tells how often the stamp has wrapped.
    pub fn measure(&mut self, now: Duration, lead: [u8; 2], host: Tick) {
        let rough = ((host.0 as f64 - ticks(now)) * STAMPS_PER_TICK) as i64;
        let exact = rough + i64::from(u16::from_le_bytes(lead).wrapping_sub(rough as u16) as i16);
        if self.leads.len() == WINDOW {
            self.leads.pop_front();
        }
        self.leads.push_back(exact as f64 / STAMPS_PER_TICK);
        let mut sorted = [0.0; WINDOW];
        let sorted = &mut sorted[..self.leads.len()];
        sorted.iter_mut().zip(&self.leads).for_each(|(slot, lead)| *slot = *lead);
        let rank = OUTLIERS * sorted.len() / WINDOW;
        self.planned_lead = Some(*sorted.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1);
    }

    /// The last tick whose intent is due, once the match has a clock.
    pub fn advance(&mut self, now: Duration, lossy: bool) -> Option<Tick> {
        let target = ticks(now) + self.planned_lead? + MARGINS[usize::from(lossy)];
        let reading = self.reading.map_or(target, |(then, at)| then + ticks(now - at) * self.rate);
        let behind = target - reading;
        self.rate = if behind < -JUMP { 0.25 } else { 1.0 + (behind / 30.0).clamp(-SLEW, SLEW) };
        let reading = if behind > JUMP { target } else { reading };
        self.reading = Some((reading, now));
        Some(Tick(reading as u64))
    }

    /// When the reading next reaches a whole tick.
    pub fn next_tick(&self) -> Option<Duration> {
        let (reading, at) = self.reading?;
        Some(
            at + TICK.mul_f64((reading.floor() + 1.0 - reading) / self.rate)
                + Duration::from_micros(5),
        )
    }
}
