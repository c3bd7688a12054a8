//! A guest that has the world: it runs confirmed frames, sends intents and, under rollback,
//! runs ahead.

use super::predicted_frames::PredictedFrames;
use super::resync::SyncState;
use super::uplink::Uplink;
use crate::carryover::{Carryover, ConfirmedState};
use crate::controls::LocalSeats;
use crate::frame_log::FrameLog;
use crate::role::Context;
use crate::round::RoundTag;
use crate::sliding_window::{ReceiveWindow, ReceivedTick};
use crate::text::{clean_name, clean_occupant};
use crate::wire::{CHECK_INTERVAL, ConfirmedFrame, HostDatagram, decode};
use crate::{Confirmed, Counters, Error, Phase, ProtocolError, Status, TICK, Timeline};
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Frame, Mode, Occupant, Program, Seat, Tick, World};

/// The most ticks that a guest runs ahead of the confirmed one.
const MAX_PREDICTED_TICKS: u64 = 30;
/// With more frames than this in hand, a guest runs them at once instead of at the tick rate.
const MAX_BUFFERED_FRAMES: u64 = 6;
/// The time between two frames, in ticks. It is a little short, so that frames kept in hand against
/// jitter drain when that has passed, and shorter with more than `FEW_BUFFERED_FRAMES` in hand.
const FRAME_INTERVAL: f32 = 0.99;
const HURRIED_FRAME_INTERVAL: f32 = 0.9;
const FEW_BUFFERED_FRAMES: u64 = 2;
/// The most confirmed ticks that run before packets are looked at again.
const MAX_TICKS_PER_UPDATE: u32 = 60;
/// The most bytes of frames that wait to be run.
const FRAME_BUFFER_LIMIT: usize = 64 << 20;

/// A confirmed frame that is about to be run.
pub(super) struct NextFrame {
    pub tick: Tick,
    pub frame: Frame,
    pub check: Option<u64>,
    /// Whether the timeline has already run exactly this frame.
    pub was_predicted: bool,
}

pub struct FrameClient {
    pub program: Arc<dyn Program>,
    pub timeline: Timeline,
    pub frames: ReceiveWindow,
    /// The frames that have been taken from there.
    pub log: FrameLog,
    pub local: LocalSeats,
    pub uplink: Uplink,
    /// Whether the match has left its lobby.
    pub has_begun: bool,
    pub(super) confirmed: Tick,
    pub(super) sync: SyncState,
    pub(super) predicted: PredictedFrames,
    pub(super) counters: Counters,
    pub(super) mode: Mode,
    /// `None` until the host has said.
    input_delay: Option<u8>,
    waiting_for: Option<Seat>,
    /// Whether a confirmed frame has ended the match.
    is_decided: bool,
    /// When the newest tick was first simulated.
    ticked_at: Duration,
    /// When the next confirmed frame is due, unless we predict.
    next_frame_at: Duration,
}

impl FrameClient {
    pub fn new(
        now: Duration,
        program: Arc<dyn Program>,
        confirmed: ConfirmedState,
        round: RoundTag,
        local: LocalSeats,
        mode: Mode,
    ) -> Self {
        let ConfirmedState { world, log } = confirmed;
        let tick = world.tick();
        // A report of a desync needs every world since the last check.
        let predicted_ticks = if mode == Mode::Rollback { MAX_PREDICTED_TICKS } else { 0 };
        let depth = CHECK_INTERVAL + predicted_ticks + 1;
        let mut predicted = PredictedFrames::default();
        if mode == Mode::Rollback {
            predicted.set_seats(local.seats(), |_| false);
        }
        Self {
            timeline: Timeline::new(program.clone(), world, depth as usize),
            program,
            frames: ReceiveWindow::new(tick, FRAME_BUFFER_LIMIT),
            log,
            local,
            uplink: Uplink::new(now, round, tick),
            has_begun: false,
            confirmed: tick,
            sync: SyncState::InSync,
            predicted,
            counters: Counters::default(),
            mode,
            input_delay: None,
            waiting_for: None,
            is_decided: false,
            ticked_at: now,
            next_frame_at: now,
        }
    }

    pub fn inherit(&mut self, carryover: Carryover) {
        self.timeline.inherit(carryover.timeline);
        self.counters = carryover.counters;
        self.local.inherit(&carryover.controls);
    }

    /// It has to be in sync.
    pub fn confirmed_state(&self) -> ConfirmedState {
        ConfirmedState { world: self.confirmed_world().clone(), log: self.log.clone() }
    }

    /// Changes seats in the lobby, or adds some in the match.
    pub fn change_seats(&mut self, seats: &[Seat]) {
        self.local.change_to(seats);
        if self.mode == Mode::Rollback {
            // The frame that gives us a seat can overtake the news of it.
            let world = self.timeline.at(self.confirmed).expect("the confirmed tick is kept");
            let is_seated =
                |seat| self.has_begun && matches!(world.occupant(seat), Occupant::Player(_));
            self.predicted.set_seats(seats, is_seated);
        }
    }

    /// Gives the observer the first world, unless it has had that.
    pub fn begin_once(&mut self, context: &mut Context) -> Result<(), Error> {
        if !self.has_begun {
            self.has_begun = true;
            context.observer.anchored(self.confirmed_world())?;
        }
        Ok(())
    }

    /// Whether this guest runs ahead for its seats.
    fn predicts(&self) -> bool {
        self.mode == Mode::Rollback && !self.local.seats().is_empty()
    }

    fn confirmed_world(&self) -> &World {
        self.timeline.at(self.confirmed).expect("the ring is deeper than the prediction")
    }

    /// The newest tick that has been simulated, be it only a prediction.
    fn newest(&self) -> Tick {
        self.timeline.world().tick()
    }

    pub fn is_in_sync(&self) -> bool {
        matches!(self.sync, SyncState::InSync)
    }

    pub fn has_finished(&self, last: Tick) -> bool {
        self.is_in_sync() && (self.is_decided || self.confirmed >= last)
    }

    pub fn has_frames_to_run(&self) -> bool {
        self.frames.ready() > 0 && !matches!(self.sync, SyncState::AwaitsWorld)
    }

    pub fn receive(&mut self, now: Duration, datagram: HostDatagram) -> Result<(), ProtocolError> {
        if datagram.round != self.uplink.round {
            return Ok(());
        }
        let host_tick = datagram.frames.last();
        self.frames.add(datagram.frames)?;
        self.uplink.note_datagram(now, host_tick, datagram.ack, datagram.lead);
        self.input_delay = Some(datagram.input_delay);
        // That the host waits for us is stale by the time that we can read it.
        self.waiting_for = datagram.waiting_for.filter(|seat| !self.local.seats().contains(seat));
        self.counters.late_inputs = self.counters.late_inputs.max(datagram.late_inputs);
        Ok(())
    }

    /// Runs what is due, up to the tick `last`.
    pub fn update(&mut self, context: &mut Context, last: Tick) -> Result<(), Error> {
        let shown = self.newest();
        self.apply_resync(context)?;
        self.run_confirmed(context, last)?;

        if let Some(tick) = self.due_intent_tick(context.now)
            && tick > self.uplink.newest_intent()
        {
            // A bot should see the present, not the tick that a rewind went back to.
            self.run_ahead(shown.min(last))?;
            self.issue_intent(context, tick)?;
        }

        if self.confirmed >= last && self.newest() > self.confirmed {
            // These ticks were predicted before the host said where the match ends.
            self.timeline.rewind(self.confirmed);
        }
        let present = self.uplink.newest_intent() - self.input_delay.unwrap_or(0).into();
        self.run_ahead(present.max(shown).min(last))?;
        if self.newest() > shown {
            self.ticked_at = context.now;
        }

        self.uplink.send(context, self.frames.through(), || ());
        Ok(())
    }

    /// What is left to do with no connection.
    pub fn run_frames_in_hand(&mut self, context: &mut Context, last: Tick) -> Result<(), Error> {
        self.apply_resync(context)?;
        self.run_confirmed(context, last)
    }

    /// The last tick whose intent should have been sent by now.
    fn due_intent_tick(&mut self, now: Duration) -> Option<Tick> {
        if self.predicts() {
            return self.uplink.advance_clock(now);
        }
        match (self.local.seats().first(), self.input_delay) {
            (Some(_), Some(delay)) => Some(self.confirmed + 1 + delay.into()),
            _ => None,
        }
    }

    /// When the frames in hand should next be run. Only a guest that does not predict paces them.
    fn frames_due_at(&self) -> Duration {
        if !self.predicts() && self.frames.ready() <= MAX_BUFFERED_FRAMES {
            self.next_frame_at
        } else {
            Duration::ZERO
        }
    }

    fn run_confirmed(&mut self, context: &mut Context, last: Tick) -> Result<(), Error> {
        for _ in 0..MAX_TICKS_PER_UPDATE {
            if context.now < self.frames_due_at() || self.is_decided || !self.is_in_sync() {
                break;
            }
            let buffered = self.frames.ready();
            let Some(next) = self.take_frame(last)? else { break };

            let is_hurried = buffered > FEW_BUFFERED_FRAMES;
            let interval = if is_hurried { HURRIED_FRAME_INTERVAL } else { FRAME_INTERVAL };
            let earliest = context.now.saturating_sub(TICK / 4);
            let was_due_at = self.next_frame_at.clamp(earliest, context.now);
            self.next_frame_at = was_due_at + TICK.mul_f32(interval);

            self.run_frame(context, next)?;
        }
        Ok(())
    }

    fn run_frame(&mut self, context: &mut Context, next: NextFrame) -> Result<(), Error> {
        let NextFrame { tick, frame, check, was_predicted } = next;
        if !was_predicted {
            if self.newest() > self.confirmed {
                self.timeline.rewind(self.confirmed);
                self.counters.rollbacks += 1;
            }
            self.timeline.step(&frame)?;
        }
        self.confirmed = tick;

        let world = self.confirmed_world();
        if check.is_some_and(|hosts_hash| hosts_hash != world.hash()) {
            context.observer.confirmed(&Confirmed { tick, frame: &frame, check, world: None })?;
            self.report_desync(context);
            return Ok(());
        }
        context.observer.confirmed(&Confirmed {
            tick,
            frame: &frame,
            check,
            world: Some(world),
        })?;
        // The last tick has a check. An outcome with none may be ours alone.
        self.is_decided = check.is_some() && world.outcome().is_some();
        Ok(())
    }

    /// The next confirmed frame, if it has arrived and is no later than `limit`.
    pub(super) fn take_frame(&mut self, limit: Tick) -> Result<Option<NextFrame>, ProtocolError> {
        let Some(ReceivedTick { tick, record }) = self.frames.take(limit) else { return Ok(None) };
        self.log.push(tick, record.as_ref().map(|record| &record[..]));
        let confirmed = match record {
            Some(record) => decode(&record)?,
            None => ConfirmedFrame::default(),
        };
        let check = confirmed.check();
        let frame = confirmed.into_frame();
        let was_predicted = self.predicted.confirm(tick, &frame);
        Ok(Some(NextFrame { tick, frame, check, was_predicted }))
    }

    fn issue_intent(&mut self, context: &mut Context, tick: Tick) -> Result<(), Error> {
        let world = self.timeline.world();
        let intents = self.local.sample(&*self.program, world, context.observer)?;
        self.uplink.issue(context.now, tick, &intents);
        for (&seat, intent) in self.local.seats().iter().zip(intents) {
            self.predicted.note_intent(seat, tick, intent);
        }
        Ok(())
    }

    /// Predicts the ticks up to `target`, as far as it may.
    fn run_ahead(&mut self, target: Tick) -> Result<(), Error> {
        // Predicting is pointless while confirmed frames wait.
        if !self.predicts() || !self.is_in_sync() || self.frames.ready() > 0 {
            return Ok(());
        }
        let target = target.min(self.confirmed + MAX_PREDICTED_TICKS);
        while self.newest() < target && can_be_predicted(self.timeline.world()) {
            let tick = self.newest() + 1;
            self.timeline.step(self.predicted.predict(tick))?;
        }
        Ok(())
    }

    pub fn next_frame_due(&self) -> Duration {
        if self.has_frames_to_run() { self.frames_due_at() } else { Duration::MAX }
    }

    /// `lobby_roster` is what to show until frames say who sits where.
    pub fn status(&self, lobby_roster: &[Occupant]) -> Status {
        let world = self.timeline.world();
        let is_playing = self.timeline.steps() > 0;
        let roster = if is_playing {
            world.seats().map(|seat| clean_occupant(world.occupant(seat).clone())).collect()
        } else {
            lobby_roster.to_vec()
        };

        let name_of = |seat: Seat| {
            let occupant = lobby_roster.get(seat.index()).unwrap_or(world.occupant(seat));
            clean_name(&occupant.to_string())
        };
        let waiting_for = match self.uplink.waiting_for_host() {
            Some(host) if is_playing => Some(host),
            _ => self.waiting_for.map(name_of),
        };

        Status {
            phase: if is_playing { Phase::Playing } else { Phase::Lobby },
            mode: self.mode,
            seat: self.local.seats().first().copied(),
            seats: self.local.seats().to_vec(),
            roster,
            waiting_for,
            confirmed: self.confirmed,
            ticked_at: self.ticked_at,
            input_delay: self.input_delay.unwrap_or(0),
            counters: Counters {
                steps: self.timeline.steps(),
                inputs_taken: self.local.samples(),
                ..self.counters
            },
            ..Status::default()
        }
    }
}

/// Whether the tick after `world` can be run on a guess. A new level needs the host's game data.
fn can_be_predicted(world: &World) -> bool {
    world.outcome().is_none() && world.requested_level().is_none()
}
