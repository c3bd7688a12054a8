//! Turning intents into confirmed frames.

use super::member::Downlink;
use super::seat_state::InputSource;
use super::{END_TIMEOUT, Host};
use crate::role::Context;
use crate::snapshot::INTERVAL;
use crate::wire::{CHECK_INTERVAL, ConfirmedFrame, encode};
use crate::{Confirmed, Error, Phase, TICK};
use bytes::Bytes;
use std::time::Duration;
use tickwright_sim::{Frame, Mode, Occupant, Seat, Tick};

/// The most ticks that run before packets and requests are looked at again.
const MAX_TICKS_PER_UPDATE: u32 = 30;
/// Time that is lost beyond this is not made up for.
const MAX_CATCH_UP: Duration = Duration::from_millis(500);
/// The same after a stall, when racing to catch up would only run into the next one.
const MAX_CATCH_UP_AFTER_STALL: Duration = TICK.saturating_mul(3);
/// A shorter stall is not worth naming anybody for.
const NOTICEABLE_STALL: Duration = Duration::from_millis(200);

/// A lockstep match's wait for one seat's intent.
#[derive(Clone, Copy)]
pub struct Stall {
    pub seat: Seat,
    pub since: Duration,
}

/// Ticks that are run in a row. Unless the host groups its ticks, it is just one.
pub struct TickGroup {
    pub last: Tick,
    /// When that tick is due, and all of them are run.
    pub due: Duration,
}

/// Whether anything happened in a frame.
#[derive(Clone, Copy, PartialEq)]
pub enum FrameKind {
    Empty,
    Eventful,
}

impl Host {
    /// The seat to name to the players as holding the match up.
    pub(super) fn waiting_for(&self, now: Duration) -> Option<Seat> {
        let stall = self.stall?;
        (now >= stall.since + NOTICEABLE_STALL).then_some(stall.seat)
    }

    pub(super) fn is_over(&self) -> bool {
        self.timeline.world().outcome().is_some()
            || self.options.last_tick.is_some_and(|last| self.tick() >= last)
    }

    pub(super) fn next_group(&self) -> TickGroup {
        let next = self.tick() + 1;
        let last = if self.groups_ticks { Tick(next.0.next_multiple_of(INTERVAL)) } else { next };
        TickGroup { last, due: self.next_tick_at + TICK * last.since(next) as u32 }
    }

    pub(super) fn run_due_ticks(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.phase != Phase::Playing {
            return Ok(());
        }
        let max_ticks = if self.debug.is_stepwise { 1 } else { MAX_TICKS_PER_UPDATE };
        for _ in 0..max_ticks {
            if self.is_over() {
                // One that is stopped at a tick is for a script, or has had its time.
                self.options.lasts &= self.timeline.world().outcome().is_some();
                return self.end(context, END_TIMEOUT);
            }
            let is_due = self.options.flat_out || context.now >= self.next_group().due;
            if self.is_time_stopped() || !is_due {
                break;
            }
            if let Some(seat) = self.seat_to_wait_for() {
                if self.stall.is_none_or(|stall| stall.seat != seat) {
                    self.stall = Some(Stall { seat, since: context.now });
                }
                break;
            }

            self.schedule_next_tick(context.now);
            let kind = match self.confirm_tick(context) {
                Ok(kind) => kind,
                Err(error) => return self.halt(context, error),
            };
            self.count_debug_step(context);
            self.send_after_tick(context, kind)?;
        }
        Ok(())
    }

    /// In lockstep, a seat whose intent for the next tick has not arrived.
    fn seat_to_wait_for(&self) -> Option<Seat> {
        if self.options.mode != Mode::Lockstep {
            return None;
        }
        let tick = self.tick() + 1;
        self.members.values().find(|member| member.is_late(tick))?.seats.first().copied()
    }

    /// Call it as a tick begins, which ends any stall.
    fn schedule_next_tick(&mut self, now: Duration) {
        let max_catch_up = match self.stall.take() {
            Some(_) => MAX_CATCH_UP_AFTER_STALL,
            None => MAX_CATCH_UP,
        };
        self.next_tick_at = self.next_tick_at.max(now.saturating_sub(max_catch_up)) + TICK;
    }

    /// Sends the guests the tick that has just been confirmed, or has this update do so.
    fn send_after_tick(&mut self, context: &mut Context, kind: FrameKind) -> Result<(), Error> {
        if self.options.mode == Mode::Snapshot {
            return self.replicate(context);
        }
        // Under rollback an empty frame is what guests have guessed, so it can wait for the next.
        let can_wait = self.options.mode == Mode::Rollback
            && kind == FrameKind::Empty
            && self.next_send >= self.next_tick_at - TICK / 4;
        if !can_wait {
            self.next_send = context.now;
        }
        Ok(())
    }

    /// Makes the next frame, runs it, and queues it for the guests.
    pub(super) fn confirm_tick(&mut self, context: &mut Context) -> Result<FrameKind, Error> {
        let tick = self.tick() + 1;
        self.collect_guest_intents(context, tick);
        self.report_rewind(context.observer)?;
        let mut frame = match self.history.take_future_frame() {
            Some(recorded) => recorded,
            None => self.assemble_frame(context, tick)?,
        };
        if let Err(error) = self.add_requested_level(&mut frame) {
            self.history.put_back(frame);
            return Err(error);
        }
        let reloaded = self.add_pending_reload(context, &mut frame);
        self.report_reload(context, reloaded);
        self.check_recorded_line(context, &mut frame);
        self.add_pending_line(context, &mut frame);

        if let Err(error) = self.timeline.step(&frame) {
            if self.options.swappable {
                // The tick is tried again with the next code.
                let before = self.timeline.at(tick - 1).expect("it is kept").clone();
                self.timeline.anchor(before);
                self.history.put_back(Frame { level: None, ..frame });
            }
            return Err(error);
        }
        self.debug.before_swap = None;
        self.rounds.has_edited_data |= frame.reload.is_some();
        if frame.console.is_some() || frame.reload.is_some() {
            self.description.note_edit();
        }
        if frame.level.is_some() {
            self.begin_level(context);
        }
        self.update_own_view()?;
        self.relay_banners(context);

        let world = self.timeline.world();
        self.history.add(&self.program, &frame, world);
        let has_check = tick.0.is_multiple_of(CHECK_INTERVAL) || self.is_over();
        let check = has_check.then(|| world.hash());
        let confirmed = Confirmed { tick, frame: &frame, check, world: Some(world) };
        context.observer.confirmed(&confirmed)?;

        let kind = if frame.is_empty() { FrameKind::Empty } else { FrameKind::Eventful };
        self.queue_frame(tick, frame, check);
        Ok(kind)
    }

    /// Takes every intent that is meant for `tick` or was late for an earlier one.
    fn collect_guest_intents(&mut self, context: &mut Context, tick: Tick) {
        let mut offenders = Vec::new();
        for (&peer, member) in self.members.iter_mut().filter(|(_, member)| member.has_loaded) {
            if member.has_missed(tick) {
                self.counters.late_inputs += 1;
            }
            if let Err(error) = member.move_intents(tick, &mut self.seats) {
                offenders.push((peer, error));
            }
        }
        for (peer, error) in offenders {
            self.refuse(context, peer, error.into());
        }
    }

    fn assemble_frame(&mut self, context: &mut Context, tick: Tick) -> Result<Frame, Error> {
        let mut frame = Frame::default();
        let world = self.timeline.world();
        for (seat, state) in world.seats().zip(&mut self.seats) {
            if std::mem::take(&mut state.changed_hands) {
                frame.seats.push((seat, state.occupant.clone()));
                if let Some(loadout) = &state.claim.loadout
                    && matches!(state.occupant, Occupant::Player(_))
                {
                    frame.loadouts.push((seat, loadout.clone()));
                }
            }
            match &mut state.source {
                InputSource::Bot(controls) => {
                    self.is_seating_stale |= state.claim.count_bot_tick();
                    let intent = controls.sample(&*self.program, world, context.observer)?;
                    state.schedule(tick, intent);
                }
                InputSource::Local(controls) => {
                    let intent = controls.sample(&*self.program, world, context.observer)?;
                    state.schedule(tick + self.input_delay.ticks().into(), intent);
                }
                InputSource::Remote => state.claim.before_newcomer = None,
                InputSource::Open => {}
            }
            frame.add(seat, state.take_intent(tick));
        }
        Ok(frame)
    }

    fn queue_frame(&mut self, tick: Tick, frame: Frame, check: Option<u64>) {
        if !self.options.online || self.options.mode == Mode::Snapshot {
            return;
        }
        let mut record = None;
        if !frame.is_empty() || check.is_some() {
            let confirmed = ConfirmedFrame::new(frame, check);
            record = Some(Bytes::from(encode(&confirmed)));
        }
        self.log.push(tick, record.as_deref());
        let round = self.round();
        for member in self.members.values_mut() {
            if let Downlink::Frames(frames) = &mut member.downlink
                && member.round == round
            {
                frames.push(tick, record.clone());
            }
        }
    }
}
