//! One client's snapshots, on the host.

use super::bits::{Writer, cost};
use super::track::Track;
use super::truth::{Row, Truth};
use super::{INTERVAL, Sight, cues};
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
/// News of a row that takes more bits than this goes on the stream, and leaves the snapshot to others.
const LARGEST_RECORD: usize = 8 * DATAGRAM * 3 / 5;
/// Bytes that the stream may carry for each snapshot, which is 64 kB a second, and may save up.
const STREAM_INCOME: i64 = 3200;
const STREAM_SAVINGS: i64 = 20 * STREAM_INCOME;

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
    /// Whether `acked` is still on its way, on the stream. Until it is there, the client can make
    /// nothing of changes to it, even in a snapshot that arrives.
    is_streaming: bool,
}

/// One client's news of one tick.
pub struct Snapshot {
    pub bytes: Vec<u8>,
    /// Rows that are too large for a datagram, whole, if there are any.
    pub large_rows: Option<Vec<u8>>,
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
    /// The same for the stream, where a large row can leave it in debt.
    stream_credit: i64,
}

/// The terms on which one snapshot is made.
pub struct Terms<'a> {
    pub replication: &'a Replication,
    pub world: &'a World,
    pub truth: &'a Truth,
    pub seat: Option<Seat>,
    /// That seat's.
    pub sight: &'a Sight,
    /// Whether to repeat what is not yet acknowledged, as far as there is room.
    pub lossy: bool,
    /// Whether it goes on a stream, whole, with no budget.
    pub last: bool,
}

impl Sender {
    /// A sender with a full budget in hand, since there is everything to tell.
    pub fn new() -> Self {
        Self { credit: SAVINGS * DATAGRAM, stream_credit: STREAM_SAVINGS, ..Self::default() }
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
                if row.is_streaming {
                    row.in_doubt = true;
                } else if arrived(track.tick) {
                    row.acked = track;
                    row.in_doubt = false;
                } else if newest.since(track.tick) > 32 * INTERVAL {
                    row.in_doubt = true;
                }
            }
        }
        for &row in &receipt.unknown {
            if let Some(row) = self.rows.get_mut(row as usize)
                && !row.is_streaming
            {
                *row = Knowledge { in_doubt: true, ..Knowledge::default() };
            }
        }
        for row in &mut self.rows {
            if row.is_streaming && row.acked.tick <= receipt.streamed {
                row.is_streaming = false;
                row.in_doubt |= !row.in_flight.is_empty();
                row.in_flight.clear();
            }
        }
        self.sent.retain(|(tick, _)| *tick > newest);
        self.acked = newest;
        self.known_names = names;
    }

    /// The snapshot of the tick that `terms.truth` and `terms.sight` have just noted.
    pub fn snapshot(&mut self, terms: &Terms) -> Result<Snapshot, Error> {
        let tick = terms.world.tick();
        let ranking;
        let interest = match terms.sight.interest() {
            Some(interest) => interest,
            None => {
                ranking = terms.replication.interest(terms.world, terms.seat)?;
                &ranking
            }
        };
        self.stream_credit = (self.stream_credit + STREAM_INCOME).min(STREAM_SAVINGS);
        let income =
            (u64::from(terms.replication.budget) * INTERVAL / u64::from(TICK_RATE)) as usize;
        self.credit = (self.credit + income).min(SAVINGS * DATAGRAM);
        let room = if terms.last { usize::MAX / 2 } else { 8 * self.credit.min(DATAGRAM) };
        let mut bits = Writer::default();
        bits.number(tick.since(self.acked));
        let names = self.write_cues(&mut bits, terms, room / 3);
        let left = room.saturating_sub(bits.length + COUNT);
        let too_large = self.write_rows(&mut bits, terms, interest, left);
        let large_rows = self.stream_rows(terms, &too_large);
        self.sent.push_back((tick, names));
        self.sent.drain(..self.sent.len().saturating_sub(4 * WINDOW));
        self.credit = self.credit.saturating_sub(bits.bytes.len());
        Ok(Snapshot { bytes: bits.bytes, large_rows })
    }

    /// Returns how many names the client will have.
    fn write_cues(&self, bits: &mut Writer, terms: &Terms, room: usize) -> usize {
        let tick = terms.world.tick();
        let all = &terms.sight.names;
        let names = &all[..all.len().min(self.known_names + room / 128)];
        if bits.flag(names.len() > self.known_names) {
            [self.known_names, names.len() - self.known_names]
                .into_iter()
                .for_each(|count| bits.number(count as u64));
            names[self.known_names..].iter().for_each(|name| bits.bits(name.0.into(), 64));
        }
        let copies = if terms.lossy { COPIES } else { 1 };
        let since = self.sent.iter().nth_back(copies - 1).map_or(self.acked, |(tick, _)| *tick);
        let mut list = Writer::default();
        let mut count = 0;
        for (then, cue) in terms.sight.cues.iter().rev().take_while(|(then, _)| *then > since) {
            let is_news = cue.predicted_by.is_none() || cue.predicted_by != terms.seat;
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

    /// Returns the rows whose news is too large, the most pressing first.
    fn write_rows(
        &mut self,
        bits: &mut Writer,
        terms: &Terms,
        interest: &Interest,
        mut room: usize,
    ) -> Vec<u32> {
        let tick = terms.world.tick();
        // With its rank: lower goes first. Far things are many, so it grows faster than distance.
        let truth = |row: u32| {
            let truth = terms.truth.row(row, terms.seat, terms.sight);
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
            if terms.last && known.is_streaming {
                // The last snapshot may overtake it.
                *known = Knowledge { in_doubt: true, ..Knowledge::default() };
            }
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
        let mut chosen = Vec::new();
        let kept = [0, kept(DATAGRAM), kept(SAVINGS * DATAGRAM * 3 / 4)];
        let mut too_large = Vec::new();
        for (copies, _, row) in due {
            if copies > 0 && room <= kept[copies.min(COPIES)] && !terms.last {
                break;
            }
            let known = &mut self.rows[row as usize];
            let mut body = Writer { bytes: Vec::with_capacity(64), length: 0 };
            let record = truth(row).0.record(&known.acked);
            record.write(&mut body, tick, self.acked);
            let size = body.length + cost(row);
            if size > LARGEST_RECORD && !terms.last {
                too_large.push(row);
                continue;
            }
            let Some(left) = room.checked_sub(size) else { break };
            known.in_flight.extend(record.apply(Some(&known.acked), tick));
            if known.in_flight.len() > WINDOW {
                known.in_flight.pop_front();
                known.in_doubt = true;
            }
            room = left;
            known.waited = 0;
            chosen.push((row, body));
        }
        write_list(bits, chosen);
        too_large
    }

    /// A row goes again only when it has arrived, so one that keeps changing cannot pile up.
    fn stream_rows(&mut self, terms: &Terms, rows: &[u32]) -> Option<Vec<u8>> {
        let tick = terms.world.tick();
        let mut chosen = Vec::new();
        for &row in rows {
            let known = &mut self.rows[row as usize];
            if known.is_streaming || self.stream_credit <= 0 {
                continue;
            }
            let record = terms.truth.row(row, terms.seat, terms.sight).record(&Track::default());
            let acked = record.apply(None, tick).expect("a whole row needs no baseline");
            *known = Knowledge { acked, is_streaming: true, ..Knowledge::default() };
            let mut body = Writer::default();
            record.write(&mut body, tick, tick);
            self.stream_credit -= body.bytes.len() as i64;
            chosen.push((row, body));
        }
        if chosen.is_empty() {
            return None;
        }
        let mut bits = Writer::default();
        write_list(&mut bits, chosen);
        Some(bits.bytes)
    }
}

/// Writes records in the order of their rows.
fn write_list(bits: &mut Writer, mut records: Vec<(u32, Writer)>) {
    records.sort_unstable_by_key(|(row, _)| *row);
    bits.number(records.len() as u64);
    let mut next = 0;
    for (row, body) in records {
        bits.number((row - next).into());
        bits.append(&body);
        next = row + 1;
    }
}
