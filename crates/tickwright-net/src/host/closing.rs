//! Turning intents into confirmed frames.

use super::{Driver, FAREWELLS, Host};
use crate::role::{Context, PeerId};
use crate::wire::{CHECK_INTERVAL, Closed, decode, encode};
use crate::{Confirmed, Error, Mode, Phase, TICK};
use std::time::Duration;
use tickwright_sim::{Frame, Intent, Seat, Tick};

/// The most ticks closed before packets and requests are looked at again.
const TICKS_AT_ONCE: u32 = 30;
/// Time lost beyond this is not made up for.
const CATCH_UP: Duration = Duration::from_millis(500);
/// A shorter wait is not worth naming anybody for.
const NOTICEABLE: Duration = Duration::from_millis(200);

impl Host {
    pub(super) fn waiting_for(&self, now: Duration) -> Option<Seat> {
        self.stall.filter(|(_, since)| now >= *since + NOTICEABLE).map(|(seat, _)| seat)
    }

    pub(super) fn is_over(&self) -> bool {
        self.timeline.world().outcome().is_some()
            || self.options.last_tick.is_some_and(|last| self.tick() >= last)
    }

    pub(super) fn close_due_ticks(&mut self, context: &mut Context) -> Result<(), Error> {
        for _ in 0..if self.steering.is_stepwise { 1 } else { TICKS_AT_ONCE } {
            if self.phase != Phase::Playing {
                break;
            }
            if self.is_over() {
                self.end(context, FAREWELLS[0])?;
                break;
            }
            if self.stands_still() || (context.now < self.due && !self.options.flat_out) {
                break;
            }
            let tick = self.tick() + 1;
            let late = self
                .members
                .values()
                .find(|member| member.is_late(tick))
                .and_then(|member| member.seat);
            if let Some(seat) = late.filter(|_| self.options.mode == Mode::Lockstep) {
                let since = self
                    .stall
                    .filter(|(slow, _)| *slow == seat)
                    .map_or(context.now, |(_, since)| since);
                self.stall = Some((seat, since));
                break;
            }
            // After a wait, racing to catch up would only run into the next one.
            let slack = if self.stall.take().is_some() { 3 * TICK } else { CATCH_UP };
            self.due = self.due.max(context.now.saturating_sub(slack)) + TICK;
            let eventful = match self.close(context, tick) {
                Ok(eventful) => eventful,
                Err(error) => return self.halt(context, error),
            };
            self.count_step(context);
            // Under rollback an empty frame is what guests have guessed, so it can wait for the next.
            if self.options.mode == Mode::Snapshot {
                self.replicate(context)?;
            } else if eventful
                || self.options.mode == Mode::Lockstep
                || self.next_send < self.due - TICK / 4
            {
                self.next_send = context.now;
            }
        }
        Ok(())
    }

    /// Returns whether anything happened in the frame.
    pub(super) fn close(&mut self, context: &mut Context, tick: Tick) -> Result<bool, Error> {
        self.collect_from_guests(context, tick);
        self.tell_of_rewind(context.observer)?;
        let mut frame = match self.history.future.pop_front() {
            Some(again) => again,
            None => self.assemble(context, tick)?,
        };
        let refusal = self.add_reload(context, &mut frame).err();
        self.answer_reload(context, refusal);
        self.add_line(context, &mut frame);
        if let Err(error) = self.timeline.step(&frame) {
            if self.options.swappable {
                self.timeline.anchor(self.timeline.at(tick - 1).expect("it is kept").clone());
                self.history.future.push_front(frame);
            }
            return Err(error);
        }
        self.steering.unswapped = None;
        if frame.console.is_some() || frame.reload.is_some() {
            self.description.note_edit();
        }
        self.tend_own_view()?;
        self.relay_banners(context);
        let world = self.timeline.world();
        self.history.add(&self.program, &frame, world);
        let check = (tick.0.is_multiple_of(CHECK_INTERVAL) || self.is_over()).then(|| world.hash());
        context.observer.confirmed(&Confirmed {
            tick,
            frame: &frame,
            check,
            world: Some(world),
        })?;
        let eventful = !frame.is_empty();
        if !self.members.is_empty() && self.options.mode != Mode::Snapshot {
            let closed = Closed { frame, check: check.map(u64::to_le_bytes) };
            let record = (eventful || check.is_some()).then(|| bytes::Bytes::from(encode(&closed)));
            self.members.values_mut().for_each(|member| member.frames.push(tick, record.clone()));
        }
        Ok(eventful)
    }

    /// Takes every intent that is meant for `tick` or was late for an earlier one.
    fn collect_from_guests(&mut self, context: &mut Context, tick: Tick) {
        let mut faults: Vec<(PeerId, Error)> = Vec::new();
        for (&peer, member) in self.members.iter_mut().filter(|(_, member)| member.ready) {
            let Some(seat) = member.seat else { continue };
            self.counters.late_inputs += u64::from(member.is_late(tick));
            let mut records =
                std::iter::from_fn(|| member.intents.take(tick)).filter_map(|(_, record)| record);
            let taken = records.try_for_each(|record| {
                let intent: Intent = decode(&record)?;
                crate::local::check_input(intent.input.as_ref())?;
                let fits = self.places[seat.index()].want(intent);
                if fits {
                    Ok(())
                } else {
                    Err(Error::Protocol("too many commands are waiting".into()))
                }
            });
            faults.extend(taken.err().map(|error| (peer, error)));
        }
        for (peer, error) in faults {
            self.dismiss(context, peer, error.to_string());
        }
    }

    fn assemble(&mut self, context: &mut Context, tick: Tick) -> Result<Frame, Error> {
        let mut frame = Frame::default();
        let world = self.timeline.world();
        for (seat, place) in world.seats().zip(&mut self.places) {
            if std::mem::take(&mut place.changed_hands) {
                frame.seats.push((seat, place.occupant.clone()));
            }
            match place.driver {
                Driver::Bot(_) => self.is_seating_stale |= place.claim.count_bot_tick(),
                Driver::Remote => place.claim.before_newcomer = None,
                Driver::Local(_) | Driver::Open => {}
            }
            let delay =
                if matches!(place.driver, Driver::Local(_)) { self.delay.ticks() } else { 0 };
            if let Driver::Bot(controls) | Driver::Local(controls) = &mut place.driver {
                let intent = controls.sample(&*self.program, world, context.observer)?;
                place.delayed.push_back((tick + delay.into(), intent));
            }
            while let Some((_, intent)) =
                place.delayed.pop_front_if(|(meant_for, _)| *meant_for <= tick)
            {
                place.want(intent);
            }
            frame.add(seat, place.take());
        }
        Ok(frame)
    }
}
