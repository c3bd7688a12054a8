//! The host's world over the last few ticks, as rows of numbers. It serves every client.

use super::delta::{Change, Delta, MAX_DEVIATIONS};
use super::track::{Deviation, HEADER_NUMBERS, RATE_UNIT, Ramp, TICKS_BETWEEN, Track};
use super::{INTERVAL, Visibility};
use std::ops::Range;
use tickwright_sim::{Entity, Owner, Reading, Replication, RowDetail, Seat, Tick, World};

/// Steps that a number may be off between two snapshots. At a snapshot it is off by less than one.
const TOLERANCE_BETWEEN: f64 = 4.0;

/// The world at one tick.
#[derive(Default)]
struct Sample {
    tick: Tick,
    /// The numbers of all the rows, one after another.
    readings: Vec<Reading>,
    rows: Vec<RowLayout>,
}

/// Where one row's numbers are among those of a [`Sample`].
#[derive(Clone, Default)]
struct RowLayout {
    owner: Option<Seat>,
    /// The row as everyone but its owner is sent it.
    public: Range<usize>,
    /// The row as its owner is sent it. Empty if it has none.
    private: Range<usize>,
}

impl Sample {
    /// Overwrites the sample, and reuses its memory.
    fn take(&mut self, replication: &Replication, world: &World) {
        self.tick = world.tick();
        self.readings.clear();
        self.rows.clear();
        self.rows.resize(Replication::rows(world) as usize, RowLayout::default());
        for (entity, owner) in &mut world.query::<(Entity, &Owner)>() {
            if let Some(layout) = self.rows.get_mut(entity.index() as usize + 1) {
                layout.owner = Some(owner.seat);
            }
        }

        let types_by_row = replication.types_by_row(world);
        for (row, layout) in (0..).zip(&mut self.rows) {
            let types = types_by_row[row as usize];
            if types.is_empty() {
                continue;
            }
            let start = self.readings.len();
            replication.write_types(world, row, types, RowDetail::Rounded, &mut self.readings);
            layout.public = start..self.readings.len();
            if layout.owner.is_some() {
                replication.write_types(world, row, types, RowDetail::Owner, &mut self.readings);
                layout.private = layout.public.end..self.readings.len();
            }
        }
    }

    fn owner(&self, row: u32) -> Option<Seat> {
        self.rows.get(row as usize)?.owner
    }

    fn readings(&self, row: u32, is_for_owner: bool) -> &[Reading] {
        let Some(layout) = self.rows.get(row as usize) else { return &[] };
        let range = if is_for_owner { &layout.private } else { &layout.public };
        &self.readings[range.clone()]
    }
}

#[derive(Default)]
pub struct WorldSamples {
    /// The newest first.
    samples: [Sample; INTERVAL as usize],
}

impl WorldSamples {
    /// Samples `world`, unless its tick was the last one sampled.
    pub fn update(&mut self, replication: &Replication, world: &World) {
        let newest = &self.samples[0];
        if newest.tick == world.tick() && !newest.rows.is_empty() {
            return;
        }
        self.samples.rotate_right(1);
        self.samples[0].take(replication, world);
    }

    /// A row as the client with these `seats` is sent it. A rate would give away where an entity was while
    /// it was hidden, so the row has no past from before it became visible.
    pub(super) fn row(&self, row: u32, seats: &[Seat], visibility: &Visibility) -> SampledRow<'_> {
        let newest = &self.samples[0];
        let is_owned = newest.owner(row).is_some_and(|owner| seats.contains(&owner));
        let now = newest.readings(row, is_owned);
        if now.is_empty() {
            return SampledRow { is_owned, ..SampledRow::gone(newest.tick) };
        }

        let mut past: [&[Reading]; TICKS_BETWEEN] = [&[]; TICKS_BETWEEN];
        for (ticks_back, slot) in (1..).zip(&mut past) {
            let sample = &self.samples[ticks_back];
            let is_of_that_tick = sample.tick + ticks_back as u64 == newest.tick;
            let was_hidden = row > 0 && visibility.was_hidden(row - 1, ticks_back);
            if is_of_that_tick && !was_hidden {
                *slot = comparable_part(sample.readings(row, is_owned), now);
            }
        }
        SampledRow { tick: newest.tick, now, past, is_owned }
    }
}

/// The start of an `earlier` row, as far as its numbers mean the same as those of `now`.
fn comparable_part<'a>(earlier: &'a [Reading], now: &[Reading]) -> &'a [Reading] {
    if earlier.get(..HEADER_NUMBERS) != now.get(..HEADER_NUMBERS) {
        return &[];
    }
    if earlier.len() == now.len() {
        return earlier;
    }
    // An option or a list that changes its length shifts all that follows it, but is itself told
    // by an exact number.
    let pairs = earlier.iter().zip(now);
    let in_step = pairs.take_while(|(then, now)| then == now || matches!(then, Reading::Smooth(_)));
    &earlier[..in_step.count()]
}

/// One row as it is, and as it was in the ticks since the last snapshot.
pub(super) struct SampledRow<'a> {
    tick: Tick,
    now: &'a [Reading],
    /// One tick before, and two, as far as its numbers meant the same.
    past: [&'a [Reading]; TICKS_BETWEEN],
    /// Whether the client that it is for owns it.
    pub is_owned: bool,
}

impl SampledRow<'_> {
    pub fn gone(tick: Tick) -> Self {
        Self { tick, now: &[], past: [&[]; TICKS_BETWEEN], is_owned: false }
    }

    pub fn is_gone(&self) -> bool {
        self.now.is_empty()
    }

    /// Whether a client that holds `track` is right.
    pub fn agrees_with(&self, track: &Track) -> bool {
        self.now.len() == track.ramps.len()
            && track.ramps.iter().enumerate().all(|(index, ramp)| self.follows(index, ramp))
    }

    /// Whether it can be told as a change to `track`.
    pub fn can_build_on(&self, track: &Track) -> bool {
        !self.is_gone() && self.now.len() == track.ramps.len()
    }

    /// What makes a client right, if it has `baseline`. With none it tells the whole row.
    pub fn delta_from(&self, baseline: Option<&Track>) -> Delta {
        let mut delta = Delta { changes: Vec::with_capacity(self.now.len()), ..Delta::default() };
        let mut old_ramps: &[Ramp] = &[];
        if let Some(baseline) = baseline {
            delta.baseline = Some(baseline.tick);
            old_ramps = &baseline.ramps;
        }

        for index in 0..self.now.len() {
            let old = match old_ramps.get(index) {
                Some(old) if self.follows(index, old) => continue,
                Some(old) => *old,
                None => Ramp::default(),
            };
            let new = self.fit_ramp(index);
            let value = new.start.wrapping_sub(old.at(self.tick));
            delta.changes.push(Change { index, value, rate: new.rate.wrapping_sub(old.rate) });

            if delta.deviations.len() < MAX_DEVIATIONS
                && let Some(deviation) = self.deviation(index, &new)
            {
                delta.deviations.push(deviation);
            }
        }
        delta
    }

    /// A ramp through a number's present value, at the rate of its last tick.
    fn fit_ramp(&self, index: usize) -> Ramp {
        match self.now[index] {
            Reading::Exact(value) => Ramp { start: value, rate: 0, since: self.tick },
            Reading::Smooth(value) => {
                let steps_per_tick = match self.past[0].get(index) {
                    Some(Reading::Smooth(previous)) => value - previous,
                    _ => 0.0,
                };
                let rate = (steps_per_tick * RATE_UNIT as f64).round() as i64;
                Ramp { start: value.round() as i64, rate, since: self.tick }
            }
        }
    }

    /// Whether `ramp` is close enough to a number, now and in the ticks since the last snapshot.
    fn follows(&self, index: usize, ramp: &Ramp) -> bool {
        match self.now[index] {
            Reading::Exact(value) => ramp.rate == 0 && ramp.start == value,
            Reading::Smooth(value) => {
                let error = value - ramp.at(self.tick) as f64;
                error.abs() < 1.0 && self.deviation(index, ramp).is_none()
            }
        }
    }

    /// How far from `ramp` a number was in the ticks since the last snapshot, if that is too far.
    fn deviation(&self, index: usize, ramp: &Ramp) -> Option<Deviation> {
        // What a client owns is predicted, not interpolated.
        if self.is_owned {
            return None;
        }
        let mut errors = [0.0; TICKS_BETWEEN];
        for (slot, error) in errors.iter_mut().enumerate() {
            if let Some(Reading::Smooth(value)) = self.past[slot].get(index) {
                let tick = self.tick - (slot as u64 + 1);
                *error = value - ramp.at(tick) as f64;
            }
        }
        if errors.iter().any(|error| error.abs() > TOLERANCE_BETWEEN) {
            Some(Deviation { index, offsets: errors.map(|error| error.round() as i64) })
        } else {
            None
        }
    }
}
