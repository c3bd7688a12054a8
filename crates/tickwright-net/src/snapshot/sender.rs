//! One client's snapshots, on the host.

use super::bits::{Writer, cost};
use super::track::Track;
use super::truth::{Row, Truth};
use super::{INTERVAL, cues};
use crate::Error;
use crate::wire::Receipt;
use std::collections::VecDeque;
use tickwright_sim::{Interest, Replication, Seat, TICK_RATE, Tick, World};

/// The most bytes in a snapshot, leaving room for every header within 1,200.
pub const DATAGRAM: usize = 1000;
/// Budget that is not used is saved up, to at most this many full snapshots.
const SAVINGS: usize = 4;
/// On a lossy link, news is sent this many times without waiting to hear whether it arrived, and
/// more often while most of the savings are in hand.
const COPIES: usize = 2;
/// An acknowledgement covers this many snapshots. Of older ones, none will come.
const WINDOW: usize = 33;
/// The longest that a count at the head of a list gets, in bits.
const COUNT: usize = 24;

/// What the client may know of a row.
#[derive(Default)]
struct Knowledge {
    /// What it is certain to have had.
    acked: Track,
    /// What it has been sent since, and that is not known to be lost.
    in_flight: VecDeque<Track>,
    /// Whether it may hold something else again.
    in_doubt: bool,
    /// Snapshots that had no room for its news.
    waited: u32,
}

#[derive(Default)]
pub struct Sender {
    rows: Vec<Knowledge>,
    /// The newest snapshot that the client has.
    acked: Tick,
    /// For each later one, how many names of cues it would leave the client with.
    sent: VecDeque<(Tick, usize)>,
    known_names: usize,
    /// Bytes of budget in hand.
    credit: usize,
    /// Whether a row was too large for any snapshot.
    pub overflowed: bool,
}

/// The terms on which one snapshot is made.
pub struct Terms<'a> {
    pub replication: &'a Replication,
    pub world: &'a World,
    pub truth: &'a Truth,
    pub seat: Option<Seat>,
    /// Whether to repeat what is not yet acknowledged, as far as there is room.
    pub lossy: bool,
    /// Whether it goes on a stream, whole, with no budget.
    pub last: bool,
}

impl Sender {
    /// A sender with a full budget in hand, since there is everything to tell.
    pub fn new() -> Self {
        Self { credit: SAVINGS * DATAGRAM, ..Self::default() }
    }

    pub fn acknowledge(&mut self, newest: Tick, receipt: &Receipt) {
        // One that was never sent, or has been dealt with, tells nothing.
        let Some(&(_, names)) = self.sent.iter().find(|(tick, _)| *tick == newest) else { return };
        let arrived = |tick: Tick| match newest.since(tick) / INTERVAL {
            0 => true,
            back => back <= 32 && u32::from_le_bytes(receipt.earlier) >> (back - 1) & 1 == 1,
        };
        for row in &mut self.rows {
            while let Some(track) = row.in_flight.pop_front_if(|track| track.tick <= newest) {
                if arrived(track.tick) {
                    (row.acked, row.in_doubt) = (track, false);
                } else if newest.since(track.tick) > 32 * INTERVAL {
                    row.in_doubt = true;
                }
            }
        }
        for &row in &receipt.unknown {
            self.rows
                .get_mut(row as usize)
                .into_iter()
                .for_each(|row| *row = Knowledge { in_doubt: true, ..Knowledge::default() });
        }
        self.sent.retain(|(tick, _)| *tick > newest);
        (self.acked, self.known_names) = (newest, names);
    }

    /// The snapshot of the tick that `terms.truth` has just sampled.
    pub fn snapshot(&mut self, terms: &Terms) -> Result<Vec<u8>, Error> {
        let (tick, interest) =
            (terms.world.tick(), terms.replication.interest(terms.world, terms.seat)?);
        let income =
            (u64::from(terms.replication.budget) * INTERVAL / u64::from(TICK_RATE)) as usize;
        self.credit = (self.credit + income).min(SAVINGS * DATAGRAM);
        let room = if terms.last { usize::MAX / 2 } else { 8 * self.credit.min(DATAGRAM) };
        let mut bits = Writer::default();
        bits.number(tick.since(self.acked));
        let names = self.write_cues(&mut bits, terms, &interest, room / 3);
        let left = room.saturating_sub(bits.length + COUNT);
        self.write_rows(&mut bits, terms, &interest, left);
        self.sent.push_back((tick, names));
        self.sent.drain(..self.sent.len().saturating_sub(4 * WINDOW));
        self.credit = self.credit.saturating_sub(bits.bytes.len());
        Ok(bits.bytes)
    }

    /// Returns how many names the client will have.
    fn write_cues(
        &self,
        bits: &mut Writer,
        terms: &Terms,
        interest: &Interest,
        room: usize,
    ) -> usize {
        let (tick, all) = (terms.world.tick(), &terms.truth.names);
        let names = &all[..all.len().min(self.known_names + room / 128)];
        if bits.flag(names.len() > self.known_names) {
            [self.known_names, names.len() - self.known_names]
                .into_iter()
                .for_each(|count| bits.number(count as u64));
            names[self.known_names..].iter().for_each(|name| bits.bits(name.0.into(), 64));
        }
        let copies = if terms.lossy { COPIES } else { 1 };
        let since = self.sent.iter().nth_back(copies - 1).map_or(self.acked, |(tick, _)| *tick);
        let (mut list, mut count) = (Writer::default(), 0);
        for (then, cue) in terms.truth.cues.iter().rev().take_while(|(then, _)| *then > since) {
            let is_news = (cue.predicted_by.is_none() || cue.predicted_by != terms.seat)
                && cue.source.is_none_or(|source| interest.of(source.index()).is_some());
            let name = names.iter().position(|name| *name == cue.name);
            if let Some(name) = name.filter(|_| is_news && bits.length + list.length < room) {
                cues::write(&mut list, tick.since(*then), name, cue);
                count += 1;
            }
        }
        bits.number(count);
        bits.append(&list);
        names.len()
    }

    fn write_rows(
        &mut self,
        bits: &mut Writer,
        terms: &Terms,
        interest: &Interest,
        mut room: usize,
    ) {
        let tick = terms.world.tick();
        // With its rank: lower goes first. Far things are many, so it grows faster than distance.
        let truth = |row: u32| {
            let truth = terms.truth.row(row, terms.seat);
            match row.checked_sub(1).map(|index| interest.of(index)) {
                None => (truth, -2.0),
                _ if truth.owned => (truth, -1.0),
                Some(Some(distance)) if !truth.now.is_empty() => {
                    (truth, distance.abs() * distance.abs().sqrt())
                }
                _ => (Row::gone(tick), 0.0),
            }
        };
        self.rows.resize_with(
            self.rows.len().max(Replication::rows(terms.world) as usize),
            Knowledge::default,
        );
        let mut due = Vec::new();
        for (row, known) in (0..).zip(&mut self.rows) {
            let (truth, rank) = truth(row);
            let held = [&known.acked].into_iter().chain(&known.in_flight).rev();
            let copies = held.take_while(|track| truth.agrees_with(track)).count();
            let is_certain = copies > known.in_flight.len() && !known.in_doubt;
            let copies = copies.min(known.in_flight.len());
            if !is_certain && (copies == 0 || terms.lossy || terms.last) {
                // What waits draws nearer, so that nothing starves.
                due.push((copies, rank / (1.0 + known.waited as f32 / 8.0), row));
                known.waited += u32::from(copies == 0);
            }
        }
        due.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        // The room that a further copy must leave, so that the savings are there for a burst of news.
        let whole = room;
        let kept = |savings: usize| whole.saturating_sub(8 * self.credit.saturating_sub(savings));
        let (mut chosen, kept) =
            (Vec::new(), [0, kept(DATAGRAM), kept(SAVINGS * DATAGRAM * 3 / 4)]);
        for (copies, _, row) in due {
            if copies > 0 && room <= kept[copies.min(COPIES)] && !terms.last {
                break;
            }
            let (known, mut body) =
                (&mut self.rows[row as usize], Writer { bytes: Vec::with_capacity(64), length: 0 });
            let record = truth(row).0.record(&known.acked);
            record.write(&mut body, tick, self.acked);
            let size = body.length + cost(row);
            if size > 8 * DATAGRAM * 3 / 5 && !terms.last {
                self.overflowed = true;
                continue;
            }
            let Some(left) = room.checked_sub(size) else { break };
            known.in_flight.extend(record.apply(Some(&known.acked), tick));
            if known.in_flight.len() > WINDOW {
                known.in_flight.pop_front();
                known.in_doubt = true;
            }
            (room, known.waited) = (left, 0);
            chosen.push((row, body));
        }
        chosen.sort_unstable_by_key(|(row, _)| *row);
        bits.number(chosen.len() as u64);
        let mut next = 0;
        for (row, body) in chosen {
            bits.number((row - std::mem::replace(&mut next, row + 1)).into());
            bits.append(&body);
        }
    }
}
