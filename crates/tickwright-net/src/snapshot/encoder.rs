//! One client's snapshots, on the host.

use super::bits::BitWriter;
use super::client_row::{Arrivals, ClientRow, MAX_IN_FLIGHT};
use super::samples::{SampledRow, WorldSamples};
use super::{DeltaCache, INTERVAL, Visibility, cues};
use crate::Error;
use crate::wire::SnapshotAck;
use std::cmp::Ordering;
use std::collections::VecDeque;
use tickwright_sim::{
    Interest, Name, Replication, Scratch, Seat, TICK_RATE, Tick, World, prefetch,
};

/// The most bytes in a snapshot, leaving room for every header within 1,200.
const SNAPSHOT_LIMIT: usize = 1000;
/// Budget that is not used is saved up, to at most this many bytes.
const MAX_CREDIT: usize = 4 * SNAPSHOT_LIMIT;
/// A client that has sent nothing for this many snapshots, half a second, probably gets none either.
const SILENT_SNAPSHOTS: u32 = 10;
/// On a lossy link, a delta or a cue is sent this many times without waiting to hear whether it
/// arrived. A delta is sent more often while the credit is nearly full.
const LOSSY_COPIES: usize = 2;
/// The credit that a second copy of a delta has to leave, and that any further one has to, so that
/// it is there for a burst of changes.
const RESERVE_FOR_SECOND_COPY: usize = SNAPSHOT_LIMIT;
const RESERVE_FOR_FURTHER_COPIES: usize = MAX_CREDIT * 3 / 4;
/// The credit that is saved up for a silent client, which has everything to catch up on when it is back.
const RESERVE_FOR_RETURN: usize = MAX_CREDIT - SNAPSHOT_LIMIT / 2;
/// The longest that the count at the head of a list gets, in bits.
const MAX_COUNT_BITS: usize = 24;
/// A delta of more bits than this goes on the stream, and leaves the snapshot to others.
const MAX_DELTA_BITS: usize = 8 * SNAPSHOT_LIMIT * 3 / 5;
/// Bytes that the stream may carry for each snapshot, which is 64 kB a second, and may save up.
const STREAM_INCOME: i64 = 3200;
const MAX_STREAM_CREDIT: i64 = 20 * STREAM_INCOME;
/// The most unacknowledged snapshots that are remembered.
const MAX_UNACKED: usize = 4 * MAX_IN_FLIGHT;

/// The ranks of rows that have no distance. A lower rank goes first.
const RESOURCES_RANK: f32 = -2.0;
const OWN_ENTITY_RANK: f32 = -1.0;
const GONE_RANK: f32 = 0.0;
/// A row that has waited for this many snapshots has half its rank.
const SNAPSHOTS_TO_HALVE_RANK: f32 = 8.0;

/// What the snapshots of one tick are made from, for all clients alike.
pub struct SnapshotSource<'a> {
    pub replication: &'a Replication,
    pub world: &'a World,
    /// They must be up to date with `world`.
    pub samples: &'a WorldSamples,
}

/// How a snapshot will travel.
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    /// In a datagram, within the budget.
    Datagram,
    /// The same on a lossy link, so it repeats what is not yet acknowledged as far as there is space.
    LossyDatagram,
    /// It is the match's last, and goes whole on a stream, with no budget.
    Last,
}

/// What one client is sent of one tick.
pub struct EncodedSnapshot {
    pub bytes: Vec<u8>,
    /// Rows that are too large for a datagram, whole, if there are any.
    pub large_rows: Option<Vec<u8>>,
}

pub struct SnapshotEncoder {
    rows: Vec<ClientRow>,
    /// The newest snapshot that the client has.
    acked: Tick,
    /// The later ones, oldest first.
    unacked: VecDeque<SentSnapshot>,
    /// How many snapshots have been sent since the client was last heard from.
    snapshots_since_heard: u32,
    /// How many names of cues the client is known to have.
    known_names: usize,
    /// Bytes of budget in hand.
    credit: usize,
    /// The same for the stream, where a large row can leave it in debt.
    stream_credit: i64,
}

struct SentSnapshot {
    tick: Tick,
    /// How many names of cues it would leave the client with.
    names: usize,
}

/// One tick of the world, as one client may see it.
struct ClientView<'a> {
    source: &'a SnapshotSource<'a>,
    tick: Tick,
    seats: &'a [Seat],
    visibility: &'a Visibility,
    interest: &'a Interest,
    delivery: Delivery,
}

impl ClientView<'_> {
    /// A row as the client should have it, and its rank.
    fn row(&self, row: u32) -> (SampledRow<'_>, f32) {
        let sampled = self.source.samples.row(row, self.seats, self.visibility);
        let Some(entity_index) = row.checked_sub(1) else { return (sampled, RESOURCES_RANK) };
        if sampled.is_owned {
            return (sampled, OWN_ENTITY_RANK);
        }
        match self.interest.of(entity_index) {
            // Far things are many, so the rank grows faster than the distance.
            Some(distance) if !sampled.is_gone() => {
                (sampled, distance.abs() * distance.abs().sqrt())
            }
            _ => (SampledRow::gone(self.tick), GONE_RANK),
        }
    }
}

/// A row that the client may be wrong about.
struct DueRow {
    row: u32,
    /// How often its present state has been sent.
    copies: usize,
    rank: f32,
}

impl DueRow {
    /// The more urgent is the lesser.
    fn compare(&self, other: &Self) -> Ordering {
        let by_copies = self.copies.cmp(&other.copies);
        by_copies.then(self.rank.total_cmp(&other.rank)).then(self.row.cmp(&other.row))
    }
}

/// The bytes of budget that come with each snapshot.
fn income(replication: &Replication) -> usize {
    (u64::from(replication.budget) * INTERVAL / u64::from(TICK_RATE)) as usize
}

impl SnapshotEncoder {
    /// An encoder with a full budget in hand, since there is everything to tell.
    pub fn new() -> Self {
        Self {
            rows: Vec::new(),
            acked: Tick(0),
            unacked: VecDeque::new(),
            snapshots_since_heard: 0,
            known_names: 0,
            credit: MAX_CREDIT,
            stream_credit: MAX_STREAM_CREDIT,
        }
    }

    pub fn prefetch(&self) {
        prefetch(self.rows.as_slice());
        prefetch(self.unacked.as_slices().0);
    }

    /// It reads what [`prefetch`](Self::prefetch) has asked for.
    pub fn prefetch_tracks(&self) {
        for row in &self.rows {
            row.prefetch_tracks();
        }
    }

    /// `newest` is the newest snapshot that the client has.
    pub fn acknowledge(&mut self, newest: Tick, ack: &SnapshotAck) {
        self.snapshots_since_heard = 0;

        // One that was never sent, or has been dealt with, tells nothing.
        let Some(sent) = self.unacked.iter().find(|sent| sent.tick == newest) else { return };
        self.known_names = sent.names;
        self.acked = newest;
        self.unacked.retain(|sent| sent.tick > newest);

        let arrivals = Arrivals { newest, earlier: u32::from_le_bytes(ack.earlier) };
        for row in &mut self.rows {
            row.acknowledge(&arrivals);
        }
        for &row in &ack.unknown {
            if let Some(row) = self.rows.get_mut(row as usize)
                && !row.is_streaming
            {
                *row = ClientRow::unknown();
            }
        }
        for row in &mut self.rows {
            row.acknowledge_stream(ack.streamed);
        }
    }

    /// The snapshot for the client with these `seats`. Its `visibility` and the `deltas` must be of
    /// the world's tick.
    pub fn encode(
        &mut self,
        source: &SnapshotSource,
        deltas: &mut DeltaCache,
        seats: &[Seat],
        visibility: &Visibility,
        delivery: Delivery,
    ) -> Result<EncodedSnapshot, Error> {
        let tick = source.world.tick();
        let interest = match visibility.interest() {
            Some(interest) => interest,
            // In a game with no secrets it only ranks, and is not needed between snapshots.
            None => &source.replication.interest(source.world, seats)?,
        };
        let view = ClientView { source, tick, seats, visibility, interest, delivery };

        self.add_credit(source.replication);
        let space = match delivery {
            Delivery::Datagram | Delivery::LossyDatagram => 8 * self.allowance(source.replication),
            Delivery::Last => usize::MAX / 2,
        };
        let space_for_cues = space / 3;

        let mut bits = BitWriter::with_capacity(SNAPSHOT_LIMIT);
        bits.number(tick.since(self.acked));
        let names = self.write_names(&mut bits, &visibility.names, space_for_cues);
        self.write_cues(&mut bits, &view, names, space_for_cues);
        let space_for_rows = space.saturating_sub(bits.length + MAX_COUNT_BITS);
        let too_large = self.write_rows(&mut bits, &view, deltas, space_for_rows);
        let large_rows = self.stream_rows(&view, deltas, &too_large);

        self.unacked.push_back(SentSnapshot { tick, names: names.len() });
        if self.unacked.len() > MAX_UNACKED {
            self.unacked.pop_front();
        }
        self.snapshots_since_heard = self.snapshots_since_heard.saturating_add(1);
        self.credit = self.credit.saturating_sub(bits.bytes.len());
        Ok(EncodedSnapshot { bytes: bits.bytes, large_rows })
    }

    fn add_credit(&mut self, replication: &Replication) {
        self.credit = (self.credit + income(replication)).min(MAX_CREDIT);
        self.stream_credit = (self.stream_credit + STREAM_INCOME).min(MAX_STREAM_CREDIT);
    }

    /// The most bytes that the next snapshot may have.
    fn allowance(&self, replication: &Replication) -> usize {
        let in_hand = self.credit.min(SNAPSHOT_LIMIT);
        if self.snapshots_since_heard < SILENT_SNAPSHOTS {
            return in_hand;
        }
        let spare = self.credit.saturating_sub(RESERVE_FOR_RETURN);
        in_hand.min(spare.max(income(replication) / 2))
    }

    /// Writes new names of cues into half of `space` bits at most. Returns all that the client will
    /// then have.
    fn write_names<'a>(&self, bits: &mut BitWriter, all: &'a [Name], space: usize) -> &'a [Name] {
        let max_new = space / 2 / u64::BITS as usize;
        let names = &all[..all.len().min(self.known_names + max_new)];
        let new = &names[self.known_names..];
        bits.flag(!new.is_empty());
        if !new.is_empty() {
            bits.number(self.known_names as u64);
            bits.number(new.len() as u64);
            for name in new {
                bits.bits(name.0.into(), u64::BITS);
            }
        }
        names
    }

    /// Writes cues, the newest first, until `bits` has reached `space` bits.
    fn write_cues(&self, bits: &mut BitWriter, view: &ClientView, names: &[Name], space: usize) {
        let copies = if view.delivery == Delivery::Datagram { 1 } else { LOSSY_COPIES };
        let sent_enough_through = match self.unacked.iter().nth_back(copies - 1) {
            Some(sent) => sent.tick,
            None => self.acked,
        };

        let mut list = BitWriter::default();
        let mut count = 0;
        for (tick, cue) in view.visibility.cues.iter().rev() {
            if *tick <= sent_enough_through || bits.length + list.length >= space {
                break;
            }
            let client_has_predicted_it =
                cue.predicted_by.is_some_and(|seat| view.seats.contains(&seat));
            if !client_has_predicted_it
                && let Some(name_index) = names.iter().position(|name| *name == cue.name)
            {
                cues::write(&mut list, view.tick.since(*tick), name_index, cue);
                count += 1;
            }
        }
        bits.number(count);
        bits.append(&list);
    }

    /// The rows to send if there is space, the most urgent first.
    fn due_rows(&mut self, view: &ClientView) -> Scratch<DueRow> {
        let row_count = Replication::rows(view.source.world) as usize;
        if self.rows.len() < row_count {
            self.rows.resize_with(row_count, ClientRow::default);
        }

        let mut due = Scratch::default();
        for (row, known) in (0..).zip(&mut self.rows) {
            if view.delivery == Delivery::Last && known.is_streaming {
                // The last snapshot may overtake it.
                *known = ClientRow::unknown();
            }
            let (actual, rank) = view.row(row);
            let Some(copies) = known.copies_in_flight(&actual) else { continue };
            if copies > 0 && view.delivery == Delivery::Datagram {
                continue;
            }
            // What waits draws nearer, so that nothing starves.
            let rank = rank / (1.0 + known.snapshots_waited as f32 / SNAPSHOTS_TO_HALVE_RANK);
            due.push(DueRow { row, copies, rank });
            if copies == 0 {
                known.snapshots_waited += 1;
            }
        }
        due.sort_unstable_by(DueRow::compare);
        due
    }

    /// Writes as many deltas as fit in `space` bits. Returns the rows whose deltas are too large for
    /// any snapshot, the most urgent first.
    fn write_rows(
        &mut self,
        bits: &mut BitWriter,
        view: &ClientView,
        deltas: &mut DeltaCache,
        space: usize,
    ) -> Vec<u32> {
        let has_budget = view.delivery != Delivery::Last;
        let mut used = 0;
        let due_rows = self.due_rows(view);
        let mut chosen = Vec::with_capacity(due_rows.len());
        let mut too_large = Vec::new();
        for &DueRow { row, copies, .. } in &due_rows {
            if has_budget && copies > 0 && used >= self.space_for_repeat(copies).min(space) {
                break;
            }

            let known = &mut self.rows[row as usize];
            let (actual, _) = view.row(row);
            let (delta, track) = deltas.encode(row, &actual, known.acked.as_ref(), self.acked);
            let size = delta.length_in_list();
            if has_budget && size > MAX_DELTA_BITS {
                too_large.push(row);
                continue;
            }
            if used + size > space {
                break;
            }

            used += size;
            known.note_sent(track);
            chosen.push(delta);
        }
        deltas.write_list(bits, chosen);
        too_large
    }

    /// A delta that has been sent `copies` times goes again only within this many bits of rows.
    fn space_for_repeat(&self, copies: usize) -> usize {
        let reserve = if copies < LOSSY_COPIES {
            RESERVE_FOR_SECOND_COPY
        } else {
            RESERVE_FOR_FURTHER_COPIES
        };
        8 * self.credit.saturating_sub(reserve)
    }

    /// Encodes these rows whole, for the stream, as far as its credit goes. A row goes again only
    /// when it has arrived, so one that keeps changing cannot pile up.
    fn stream_rows(
        &mut self,
        view: &ClientView,
        deltas: &mut DeltaCache,
        rows: &[u32],
    ) -> Option<Vec<u8>> {
        let mut chosen = Vec::new();
        for &row in rows {
            let known = &mut self.rows[row as usize];
            if known.is_streaming || self.stream_credit <= 0 {
                continue;
            }
            let (actual, _) = view.row(row);
            let (whole, track) = deltas.encode(row, &actual, None, view.tick);
            *known = ClientRow::streaming(track);
            self.stream_credit -= whole.length().div_ceil(8) as i64;
            chosen.push(whole);
        }
        if chosen.is_empty() {
            return None;
        }

        let mut bits = BitWriter::default();
        deltas.write_list(&mut bits, chosen);
        Some(bits.bytes)
    }
}
