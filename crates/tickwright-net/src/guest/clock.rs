//! When a guest that runs ahead of its host sends each intent.

use crate::TICK;
use crate::wire::{STAMPS_PER_TICK, Timestamp};
use std::collections::VecDeque;
use std::time::Duration;
use tickwright_sim::Tick;

/// How many recent measurements count.
const WINDOW: usize = 120;
/// A relay's TCP turns each loss into a stall of several ticks. This is long enough to hold a few
/// of those, so that the clock does not forget them between one and the next.
const TUNNEL_WINDOW: usize = 480;
/// How many of the latest arrivals in a full window are not planned for. The very worst are
/// hiccups rather than the state of the link.
const OUTLIERS: usize = 3;
/// Ticks that an intent should arrive early. Each further one survives one more lost packet.
const MARGIN: f64 = 1.2;
const LOSSY_MARGIN: f64 = 3.2;
/// The clock steers so as to make up an error in this many ticks.
const CORRECTION_TICKS: f64 = 30.0;
/// The most that the clock runs fast or slow, which nobody sees.
const MAX_SLEW: f64 = 0.05;
/// Further behind than this many ticks, it jumps. Further ahead, it slows to `WAITING_RATE`.
const MAX_ERROR: f64 = 8.0;
const WAITING_RATE: f64 = 0.25;
/// A wake-up comes this much after a tick is due, so that rounding cannot make it early.
const WAKE_SLACK: Duration = Duration::from_micros(5);

/// A guest's input clock: it runs just far enough ahead of the host's for intents to arrive before
/// their tick is confirmed.
///
/// The host reports what its clock read when a datagram arrived, less the guest's stamp on it.
/// That does not depend on how the guest steers, so the steering cannot oscillate.
#[derive(Default)]
pub struct InputClock {
    pub is_tunnelled: bool,
    /// The host's recent reports, in ticks.
    leads: VecDeque<f64>,
    planned_lead: Option<f64>,
    reading: Option<Reading>,
    /// Its ticks for each real one.
    rate: f64,
}

#[derive(Clone, Copy)]
struct Reading {
    ticks: f64,
    taken_at: Duration,
}

fn in_ticks(time: Duration) -> f64 {
    time.div_duration_f64(TICK)
}

/// What a datagram that is sent now is stamped with.
pub fn timestamp(now: Duration) -> Timestamp {
    Timestamp::from_ticks(in_ticks(now))
}

impl InputClock {
    /// `host_tick` is roughly the host's tick, which tells how often `lead` has wrapped.
    pub fn measure(&mut self, now: Duration, lead: Timestamp, host_tick: Tick) {
        let rough = ((host_tick.0 as f64 - in_ticks(now)) * STAMPS_PER_TICK) as i64;
        let correction = lead.stamps().wrapping_sub(rough as u16) as i16;
        let exact = rough + i64::from(correction);
        while self.leads.len() >= self.window() {
            self.leads.pop_front();
        }
        self.leads.push_back(exact as f64 / STAMPS_PER_TICK);
        self.planned_lead = Some(self.greatest_lead_but_outliers());
    }

    fn window(&self) -> usize {
        if self.is_tunnelled { TUNNEL_WINDOW } else { WINDOW }
    }

    fn greatest_lead_but_outliers(&self) -> f64 {
        let mut buffer = [0.0; TUNNEL_WINDOW];
        let leads = &mut buffer[..self.leads.len()];
        for (slot, lead) in leads.iter_mut().zip(&self.leads) {
            *slot = *lead;
        }
        let rank = OUTLIERS * leads.len() / self.window();
        let (_, lead, _) = leads.select_nth_unstable_by(rank, |left, right| right.total_cmp(left));
        *lead
    }

    /// The last tick whose intent is due, once the match has a clock.
    pub fn advance(&mut self, now: Duration, is_lossy: bool) -> Option<Tick> {
        let margin = if is_lossy { LOSSY_MARGIN } else { MARGIN };
        let target = in_ticks(now) + self.planned_lead? + margin;
        let mut ticks = match self.reading {
            Some(last) => last.ticks + in_ticks(now - last.taken_at) * self.rate,
            None => target,
        };

        let behind = target - ticks;
        self.rate = if behind < -MAX_ERROR {
            WAITING_RATE
        } else {
            1.0 + (behind / CORRECTION_TICKS).clamp(-MAX_SLEW, MAX_SLEW)
        };
        if behind > MAX_ERROR {
            ticks = target;
        }
        self.reading = Some(Reading { ticks, taken_at: now });
        Some(Tick(ticks as u64))
    }

    /// When the reading next reaches a whole tick.
    pub fn next_tick(&self) -> Option<Duration> {
        let Reading { ticks, taken_at } = self.reading?;
        let remaining = ticks.floor() + 1.0 - ticks;
        Some(taken_at + TICK.mul_f64(remaining / self.rate) + WAKE_SLACK)
    }
}

#[test]
fn through_a_tunnel_a_stall_is_remembered_for_longer() {
    let lead_after_calm = |is_tunnelled, calm_ticks| {
        let mut clock = InputClock { is_tunnelled, ..InputClock::default() };
        let stall = [8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0];
        for lead in stall.into_iter().chain(std::iter::repeat_n(0.0, calm_ticks)) {
            clock.measure(Duration::ZERO, Timestamp::from_ticks(lead), Tick(0));
        }
        clock.planned_lead
    };
    assert_eq!(lead_after_calm(false, 180), Some(0.0));
    assert_eq!(lead_after_calm(true, 180), Some(7.0));
    assert_eq!(lead_after_calm(true, 480), Some(0.0));
}
