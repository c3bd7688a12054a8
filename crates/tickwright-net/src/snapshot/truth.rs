//! The host's world over the last few ticks, as rows of numbers. It serves every client.

use super::record::{MOST_DETOURS, Record};
use super::track::{BETWEEN, Line, RATE_UNIT, Track};
use super::{INTERVAL, Sight};
use tickwright_sim::{Entity, Owner, Reading, Replication, Seat, Tick, World};

/// Steps that a number may be off between two snapshots. At one, it is less than a step.
const LEEWAY: f64 = 4.0;

#[derive(Default)]
struct Sample {
    tick: Tick,
    readings: Vec<Reading>,
    /// Where each row ends: first as everyone is sent it, and then as its owner is.
    ends: Vec<usize>,
    owners: Vec<Option<Seat>>,
}

impl Sample {
    fn row(&self, row: u32, owned: bool) -> &[Reading] {
        let at = 2 * row as usize + usize::from(owned);
        let start = at.checked_sub(1).and_then(|before| self.ends.get(before));
        self.ends.get(at).map_or(&[], |&end| &self.readings[*start.unwrap_or(&0)..end])
    }
}

#[derive(Default)]
pub struct Truth {
    /// The newest first.
    samples: [Sample; INTERVAL as usize],
}

impl Truth {
    /// Notes the tick of `world`, unless that was the last one noted.
    pub fn sample(&mut self, replication: &Replication, world: &World) {
        if self.samples[0].tick == world.tick() && !self.samples[0].ends.is_empty() {
            return;
        }
        self.samples.rotate_right(1);
        let Sample { tick, readings, ends, owners } = &mut self.samples[0];
        *tick = world.tick();
        readings.clear();
        ends.clear();
        owners.clear();
        owners.resize(Replication::rows(world) as usize, None);
        for (entity, owner) in &mut world.query::<(Entity, &Owner)>() {
            if let Some(seat) = owners.get_mut(entity.index() as usize + 1) {
                *seat = Some(owner.seat);
            }
        }
        for (row, owner) in (0..).zip(owners) {
            replication.write(world, row, false, readings);
            ends.push(readings.len());
            if owner.is_some() {
                replication.write(world, row, true, readings);
            }
            ends.push(readings.len());
        }
    }

    /// A row as the client in `seat` is sent it. A rate would give away where an entity was while
    /// it was hidden, so the row has no past from before it came into sight.
    pub(super) fn row(&self, row: u32, seat: Option<Seat>, sight: &Sight) -> Row<'_> {
        let owned = seat.is_some() && self.samples[0].owners.get(row as usize) == Some(&seat);
        let tick = self.samples[0].tick;
        let now = self.samples[0].row(row, owned);
        let past = std::array::from_fn(|back| {
            let sample = &self.samples[back + 1];
            let then = self.samples[back + 1].row(row, owned);
            // An option or a list that changes its length shifts all that follows it, but is
            // itself told by an exact number.
            let is_in_step = |pair: &(&Reading, &Reading)| {
                pair.0 == pair.1 || matches!(pair.0, Reading::Smooth(_))
            };
            let is_same = then.get(..2) == now.get(..2) && sample.tick + (back as u64 + 1) == tick;
            let was_hidden = row > 0 && sight.missed(row - 1, back + 1);
            match is_same && !was_hidden {
                true if then.len() == now.len() => then,
                true => &then[..then.iter().zip(now).take_while(is_in_step).count()],
                false => &[],
            }
        });
        Row { tick, now, past, owned }
    }
}

/// One row as it is, and as it was one tick before, and two, as far as its numbers meant the same.
pub(super) struct Row<'a> {
    pub tick: Tick,
    pub now: &'a [Reading],
    pub past: [&'a [Reading]; BETWEEN],
    pub owned: bool,
}

impl<'a> Row<'a> {
    pub fn gone(tick: Tick) -> Self {
        Self { tick, now: &[], past: [&[]; BETWEEN], owned: false }
    }

    /// How far from `line` a number was at the ticks between, if that is too far.
    fn detour(&self, place: usize, line: &Line) -> Option<[i64; BETWEEN]> {
        let off = std::array::from_fn(|back| match self.past[back].get(place) {
            Some(Reading::Smooth(then)) => then - line.at(self.tick - (back as u64 + 1)) as f64,
            _ => 0.0,
        });
        // What a client owns is predicted, not interpolated.
        (!self.owned && off.iter().any(|off| off.abs() > LEEWAY))
            .then(|| off.map(|off| off.round() as i64))
    }

    fn follows(&self, place: usize, line: &Line) -> bool {
        match self.now[place] {
            Reading::Exact(value) => line.rate == 0 && line.start == value,
            Reading::Smooth(value) => {
                (value - line.at(self.tick) as f64).abs() < 1.0
                    && self.detour(place, line).is_none()
            }
        }
    }

    /// Whether a client that holds `track` is right.
    pub fn agrees_with(&self, track: &Track) -> bool {
        self.now.len() == track.lines.len()
            && track.lines.iter().enumerate().all(|(place, line)| self.follows(place, line))
    }

    /// What makes a client right, if it has `baseline`.
    pub fn record(&self, baseline: &Track) -> Record {
        let usable = !self.now.is_empty() && self.now.len() == baseline.lines.len();
        let mut record = Record { baseline: usable.then_some(baseline.tick), ..Record::default() };
        for (place, reading) in self.now.iter().enumerate() {
            let old = baseline.lines.get(place).filter(|_| usable);
            if old.is_some_and(|old| self.follows(place, old)) {
                continue;
            }
            let (start, rate) = match (*reading, self.past[0].get(place)) {
                (Reading::Exact(value), _) => (value, 0.0),
                (Reading::Smooth(value), Some(Reading::Smooth(then))) => {
                    (value.round() as i64, value - then)
                }
                (Reading::Smooth(value), _) => (value.round() as i64, 0.0),
            };
            let line =
                Line { start, rate: (rate * RATE_UNIT as f64).round() as i64, since: self.tick };
            let old = old.copied().unwrap_or_default();
            record.changes.push((
                place,
                start.wrapping_sub(old.at(self.tick)),
                line.rate.wrapping_sub(old.rate),
            ));
            let detour = self.detour(place, &line).filter(|_| record.detours.len() < MOST_DETOURS);
            record.detours.extend(detour.map(|by| (place, by)));
        }
        record
    }
}
