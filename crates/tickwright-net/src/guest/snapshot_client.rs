//! A snapshot client. It shows the world a little in the past, between the snapshots on either
//! side, and its own entities ahead of the host.

use super::JoinOptions;
use super::predicted_entities::PredictedEntities;
use super::rows::Rows;
use super::uplink::Uplink;
use crate::controls::LocalSeats;
use crate::role::Context;
use crate::round::RoundTag;
use crate::snapshot::{INTERVAL, Scene, SnapshotDecoder};
use crate::wire::{SnapshotHeader, decode_head};
use crate::{Counters, Error, Phase, ProtocolError, Status, Timeline};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{
    Content, Cue, Level, Mode, Occupant, Outcome, Program, Replication, Seat, Tick, World,
};

/// Every this many ticks, delay that was not needed in all that time is cut by a tick.
const REVIEW_INTERVAL: u32 = 60;
/// With more ticks than this in hand, as after a blackout, it skips to the present.
const MAX_BUFFERED_TICKS: u64 = 24;
/// The most snapshots that are kept.
const MAX_SCENES: usize = 24;
/// Later ticks count as this one, which keeps arithmetic on ticks far from overflow.
const MAX_TICK: Tick = Tick(1 << 40);

pub struct SnapshotClient {
    program: Arc<dyn Program>,
    pub timeline: Timeline,
    pub local: LocalSeats,
    pub uplink: Uplink,
    decoder: SnapshotDecoder,
    /// The snapshots from the last one before the tick that is shown.
    scenes: VecDeque<Scene>,
    /// The host's cues that have yet to be presented.
    cues: VecDeque<(Tick, Cue)>,
    /// `None` for a spectator.
    prediction: Option<PredictedEntities>,
    /// Whether a snapshot has come that the prediction has not started from.
    has_new_snapshot: bool,
    /// A world with no entities, but with the game data, the roster and the outcome.
    empty_world: World,
    /// Where the next world to show is put together, and the one of the tick before. They are kept
    /// for their memory.
    draft: World,
    previous_draft: World,
    /// The tick that is shown, once one is.
    shown: Option<Tick>,
    /// The tick that the input clock last reached.
    input_tick: Tick,
    review: DelayReview,
    /// Whether the last snapshot has come.
    has_ended: bool,
    skips_snapshots: bool,
    input_delay: u8,
    late_inputs: u64,
    ticked_at: Duration,
}

/// What has been seen of the interpolation delay since it was last reviewed.
struct DelayReview {
    ticks: u32,
    /// The fewest ticks that were in hand at any time.
    least_buffered: u64,
}

impl DelayReview {
    const NEW: Self = Self { ticks: 0, least_buffered: u64::MAX };
}

impl SnapshotClient {
    /// `tick` is the host's when it let us in.
    pub fn new(
        now: Duration,
        program: Arc<dyn Program>,
        empty_world: World,
        round: RoundTag,
        tick: Tick,
        seats: &[Seat],
        options: &JoinOptions,
    ) -> Self {
        let mut prediction = None;
        if !seats.is_empty() {
            prediction = Some(PredictedEntities::new(program.clone(), seats, empty_world.clone()));
        }
        Self {
            timeline: Timeline::new(program.clone(), empty_world.clone(), Timeline::MIN_DEPTH),
            program,
            local: LocalSeats::new(options.pilot, seats),
            uplink: Uplink::new(now, round, tick),
            decoder: SnapshotDecoder::default(),
            scenes: VecDeque::new(),
            cues: VecDeque::new(),
            prediction,
            has_new_snapshot: false,
            draft: empty_world.clone(),
            previous_draft: empty_world.clone(),
            empty_world,
            shown: None,
            input_tick: tick,
            review: DelayReview::NEW,
            has_ended: false,
            skips_snapshots: options.skips_snapshots,
            input_delay: 0,
            late_inputs: 0,
            ticked_at: now,
        }
    }

    /// Takes the place of the client of an earlier connection, and goes on showing its last tick.
    pub fn inherit(&mut self, old: Self) {
        self.shown = old.shown.map(|shown| shown.min(self.input_tick));
        self.late_inputs = old.late_inputs;
        self.local.inherit(&old.local.controls());
        self.timeline = old.timeline;
    }

    pub fn receive(&mut self, now: Duration, datagram: &[u8]) -> Result<(), ProtocolError> {
        let (header, snapshot) = decode_head::<SnapshotHeader>(datagram)?;
        if header.round != self.uplink.round {
            return Ok(());
        }
        let tick = header.tick.min(MAX_TICK);
        let ack = Tick(tick.0.saturating_add_signed(header.ack.into()));
        self.uplink.note_datagram(now, tick, ack, header.lead);
        self.input_delay = header.input_delay;
        self.late_inputs = self.late_inputs.max(header.late_inputs);

        // One that was overtaken is dropped, and the host hears that it was lost.
        if !snapshot.is_empty() && tick > self.decoder.newest.tick && self.is_current(tick) {
            self.add_snapshot(tick, snapshot)?;
        }
        Ok(())
    }

    /// Whether rows of this tick are still of use.
    fn is_current(&self, tick: Tick) -> bool {
        !self.has_ended && tick >= self.empty_world.level().began
    }

    fn add_snapshot(&mut self, tick: Tick, snapshot: &[u8]) -> Result<(), ProtocolError> {
        if self.skips_snapshots {
            self.decoder.newest.tick = tick;
            self.shown = Some(tick);
            return Ok(());
        }
        self.cues.extend(self.decoder.decode(tick, snapshot)?);
        self.scenes.push_back(self.decoder.newest.clone());
        self.has_new_snapshot = true;

        // While the clock stands, nothing else would drop them.
        if self.scenes.len() > MAX_SCENES {
            self.scenes.pop_front();
        }
        let before_oldest = self.scenes[0].tick - INTERVAL;
        self.cues.retain(|(tick, _)| *tick > before_oldest);
        Ok(())
    }

    /// Takes in rows that came on the stream.
    pub fn receive_large_rows(&mut self, tick: Tick, rows: &[u8]) -> Result<(), ProtocolError> {
        if self.is_current(tick) {
            self.decoder.decode_large_rows(tick.min(MAX_TICK), rows)?;
        }
        Ok(())
    }

    /// Takes in the last snapshot, which is of `tick`. It shows that tick, or `last` if the player
    /// stops earlier, with nothing predicted.
    pub fn finish(
        &mut self,
        tick: Tick,
        outcome: Option<Outcome>,
        snapshot: &[u8],
        last: Tick,
    ) -> Result<(), Error> {
        let tick = tick.min(MAX_TICK);
        self.add_snapshot(tick, snapshot)?;
        self.has_ended = true;

        let outcome = if tick <= last { outcome } else { None };
        Replication::set_roster_and_outcome(&mut self.empty_world, &[], outcome);
        if !self.skips_snapshots {
            let shown = tick.min(last);
            self.show(shown, shown)?;
        }
        Ok(())
    }

    /// Changes seats in the lobby, or adds some in the match.
    pub fn change_seats(&mut self, seats: &[Seat]) {
        self.local.change_to(seats);
        if let Some(prediction) = &mut self.prediction {
            prediction.set_seats(seats);
        }
    }

    pub fn reload(&mut self, content: &Content) {
        self.set_map(content, self.empty_world.level());
    }

    /// No row of the last level may meet the new game data, so the snapshots start afresh. The last
    /// world stays in sight until the first of them.
    pub fn begin_level(&mut self, content: &Content, level: Level) {
        self.set_map(content, level);
        self.decoder = SnapshotDecoder::after(&self.decoder);
        self.scenes.clear();
        self.cues.clear();
        self.has_new_snapshot = false;
        if let Some(prediction) = &mut self.prediction {
            prediction.forget_entities();
        }
    }

    fn set_map(&mut self, content: &Content, level: Level) {
        self.empty_world = self.program.empty(content, self.empty_world.seats().len() as u16);
        self.empty_world.set_level(level);
    }

    pub fn has_begun(&self) -> bool {
        self.shown.is_some()
    }

    pub fn has_finished(&self, last: Tick) -> bool {
        self.has_ended || self.shown.is_some_and(|shown| shown >= last)
    }

    /// Sends and shows what is due, up to the tick `last`.
    pub fn update(
        &mut self,
        context: &mut Context,
        roster: &[Occupant],
        last: Tick,
    ) -> Result<(), Error> {
        if let Some(input_tick) = self.uplink.advance_clock(context.now)
            && input_tick > self.input_tick
            && !self.has_ended
        {
            let elapsed = input_tick.since(self.input_tick);
            self.input_tick = input_tick;
            Replication::set_roster_and_outcome(&mut self.empty_world, roster, None);
            self.issue_intent_and_predict(context)?;
            if self.prediction.is_some() {
                self.uplink.hold_back_if_idle(context.now, self.decoder.newest.tick);
            }
            if self.advance_shown_tick(elapsed, last)? {
                self.ticked_at = context.now;
            }
        }
        let level = self.empty_world.level().number;
        self.uplink.send(context, self.decoder.newest.tick, || self.decoder.ack(level));
        Ok(())
    }

    /// Sends our intent for the input clock's tick, and runs our own entities on.
    fn issue_intent_and_predict(&mut self, context: &mut Context) -> Result<(), Error> {
        let Some(prediction) = &mut self.prediction else { return Ok(()) };
        let program = &*self.program;
        let tick = self.input_tick;
        if self.skips_snapshots {
            let intents = self.local.sample(program, &self.empty_world, context.observer)?;
            self.uplink.issue(context.now, tick, &intents);
            return Ok(());
        }

        let scene = &self.decoder.newest;
        let target = tick - self.input_delay.into();
        let host_rows = self.scenes.iter().map(Scene::row_count).max().unwrap_or(0);
        if self.has_new_snapshot {
            self.has_new_snapshot = false;
            prediction.rebase(scene, &self.empty_world)?;
        }
        prediction.run_to(target - 1, host_rows)?;

        let mut intents = Vec::new();
        if !self.scenes.is_empty() {
            // Only a bot looks at this world. It aims by where things will be, as a person would.
            let world = &mut self.previous_draft;
            if self.local.has_bots() {
                let mut rows = Rows::of(scene, scene, prediction.tick());
                prediction.overlay(&mut rows, 0);
                world.clone_from(&self.empty_world);
                rows.fill(program, world, prediction.tick())?;
            }
            intents = self.local.sample(program, world, context.observer)?;
        }
        self.uplink.issue(context.now, tick, &intents);
        prediction.note_intents(tick, intents);
        prediction.run_to(target, host_rows)
    }

    /// Moves on by `elapsed` ticks, and returns whether there is anything to show yet. It waits when
    /// the snapshots run out, which is how its delay grows to what the link needs.
    fn advance_shown_tick(&mut self, elapsed: u64, last: Tick) -> Result<bool, Error> {
        let Some(oldest) = self.scenes.front().map(|scene| scene.tick) else { return Ok(false) };
        let newest = self.scenes[self.scenes.len() - 1].tick;
        let shown = self.shown.unwrap_or(oldest);
        let mut next = (shown + elapsed).clamp(oldest, newest);

        let buffered = newest.since(next);
        self.review.ticks += 1;
        self.review.least_buffered = self.review.least_buffered.min(buffered);
        if buffered > MAX_BUFFERED_TICKS {
            next = newest - INTERVAL;
        } else if self.review.ticks >= REVIEW_INTERVAL {
            // A lossy link keeps enough in hand to bridge one lost snapshot.
            let reserve = if self.uplink.is_lossy { INTERVAL + 1 } else { 1 };
            if self.review.least_buffered > reserve {
                next = next + 1;
            }
            self.review = DelayReview::NEW;
        }

        let previous = shown.max(next - 1);
        self.show(previous.min(last), next.min(last))?;
        Ok(true)
    }

    /// Shows `tick`. Rendering interpolates towards it from the state at `previous`.
    fn show(&mut self, previous: Tick, tick: Tick) -> Result<(), Error> {
        while self.scenes.get(1).is_some_and(|second| second.tick < previous) {
            self.scenes.pop_front();
        }

        let rows = self.rows_at(tick, 0);
        self.draft.clone_from(&self.empty_world);
        rows.fill(&*self.program, &mut self.draft, tick)?;

        let rows = self.rows_at(previous, 1);
        self.previous_draft.clone_from(&self.empty_world);
        rows.fill(&*self.program, &mut self.previous_draft, tick - 1)?;

        let due = self.cues.iter().take_while(|(cue_tick, _)| *cue_tick <= tick).count();
        let hosts_cues = self.cues.drain(..due);
        let own_cues = self.prediction.iter_mut().flat_map(|prediction| prediction.cues.drain(..));
        let cues = hosts_cues.chain(own_cues.map(|cue| (tick, cue)));
        self.timeline.show(&self.previous_draft, &self.draft, cues);
        self.shown = Some(tick);
        Ok(())
    }

    /// The host's rows at `tick`, with our own entities as they were predicted `back` ticks before
    /// the newest prediction.
    fn rows_at(&self, tick: Tick, back: usize) -> Rows {
        let first_not_before = self.scenes.iter().position(|scene| scene.tick >= tick);
        let index = first_not_before.unwrap_or(self.scenes.len() - 1);
        let earlier = &self.scenes[index.saturating_sub(1)];
        let mut rows = Rows::of(&self.scenes[index], earlier, tick);
        if let Some(prediction) = self.running_prediction() {
            prediction.overlay(&mut rows, back);
        }
        rows
    }

    fn running_prediction(&self) -> Option<&PredictedEntities> {
        if self.has_ended { None } else { self.prediction.as_ref() }
    }

    pub fn status(&self, roster: &[Occupant]) -> Status {
        let mut counters = Counters {
            late_inputs: self.late_inputs,
            inputs_taken: self.local.samples(),
            snapshot_bytes: self.decoder.bytes,
            ..Counters::default()
        };
        if let Some(prediction) = &self.prediction {
            counters.rollbacks = prediction.corrections;
            counters.steps = prediction.steps;
        }

        let is_playing = self.shown.is_some();
        Status {
            phase: if is_playing { Phase::Playing } else { Phase::Lobby },
            mode: Mode::Snapshot,
            seat: self.local.seats().first().copied(),
            seats: self.local.seats().to_vec(),
            roster: roster.to_vec(),
            waiting_for: if is_playing { self.uplink.waiting_for_host() } else { None },
            confirmed: self.shown.unwrap_or_default(),
            predicted: self.running_prediction().map(PredictedEntities::tick),
            snapshot: self.scenes.back().map(|scene| scene.tick),
            ticked_at: self.ticked_at,
            input_delay: self.input_delay,
            counters,
            ..Status::default()
        }
    }
}
