//! A guest that has the world: it runs confirmed frames, sends intents and, under rollback,
//! runs ahead.

use super::{guesses::Guesses, resync::Repair, uplink::Uplink};
use crate::feed::Inbox;
use crate::local::Controls;
use crate::role::Context;
use crate::text::{clean_name, clean_occupant};
use crate::wire::{CHECK_INTERVAL, Closed, Down, decode};
use crate::{Confirmed, Counters, Error, Mode, Phase, Pilot, Status, TICK, Timeline};
use std::{sync::Arc, time::Duration};
use tickwright_sim::{Frame, Occupant, Program, Seat, Tick, World};

/// The most ticks that a guest runs ahead of the confirmed one.
const PREDICTION: u64 = 30;
/// With more frames than this in hand, a guest runs them at once instead of at the tick rate.
const BUFFER: u64 = 6;
/// The most confirmed ticks run before packets are looked at again.
const TICKS_AT_ONCE: u32 = 60;

/// A confirmed frame, out of the inbox.
pub(super) struct Taken {
    pub tick: Tick,
    pub frame: Frame,
    pub check: Option<u64>,
    /// Whether the timeline has already run exactly this frame.
    pub guessed: bool,
}

pub struct Follower {
    pub program: Arc<dyn Program>,
    pub timeline: Timeline,
    pub frames: Inbox,
    pub controls: Controls,
    pub lossy: bool,
    pub(super) confirmed: Tick,
    pub(super) repair: Repair,
    pub(super) guesses: Guesses,
    pub(super) counters: Counters,
    seat: Option<Seat>,
    mode: Mode,
    uplink: Uplink,
    /// `None` until the host has said.
    input_delay: Option<u8>,
    waiting_for: Option<Seat>,
    /// Whether a confirmed frame has ended the match.
    finished: bool,
    /// When the newest tick was first simulated.
    ticked_at: Duration,
    /// When the next confirmed frame is due, unless we predict.
    due: Duration,
}

impl Follower {
    pub fn new(
        now: Duration,
        program: Arc<dyn Program>,
        world: World,
        seat: Option<Seat>,
        mode: Mode,
        pilot: Pilot,
    ) -> Self {
        let tick = world.tick();
        let depth = CHECK_INTERVAL + if mode == Mode::Rollback { PREDICTION } else { 0 } + 1;
        Self {
            timeline: Timeline::new(program.clone(), world, depth as usize),
            program,
            frames: Inbox::new(tick, 64 << 20),
            controls: seat
                .map(|seat| Controls::new(pilot, seat, Default::default()))
                .unwrap_or_default(),
            lossy: false,
            confirmed: tick,
            repair: Repair::None,
            guesses: Guesses::default(),
            counters: Counters::default(),
            seat,
            mode,
            uplink: Uplink::new(now, tick),
            input_delay: None,
            waiting_for: None,
            finished: false,
            ticked_at: now,
            due: now,
        }
    }

    /// Changes seats, in the lobby.
    pub fn sit(&mut self, seat: Seat, pilot: Pilot) {
        self.seat = Some(seat);
        self.controls = Controls::new(pilot, seat, Default::default());
    }

    /// The seat, if this guest runs ahead for it.
    fn predicts(&self) -> Option<Seat> {
        self.seat.filter(|_| self.mode == Mode::Rollback)
    }

    pub fn confirmed_world(&self) -> &World {
        self.timeline.at(self.confirmed).expect("the ring is deeper than the prediction")
    }

    fn head(&self) -> Tick {
        self.timeline.world().tick()
    }

    pub fn receive(&mut self, now: Duration, down: Down) -> Result<(), Error> {
        let host = down.frames.last();
        self.frames.add(down.frames)?;
        self.uplink.hear(now, host, down.ack, down.lead);
        self.input_delay = Some(down.input_delay);
        // That the host waits for us is stale by the time that we can read it.
        self.waiting_for = down.waiting_for.filter(|seat| Some(*seat) != self.seat);
        self.counters.late_inputs = self.counters.late_inputs.max(down.late_inputs);
        Ok(())
    }

    pub fn has_finished(&self, last: Tick) -> bool {
        matches!(self.repair, Repair::None) && (self.finished || self.confirmed >= last)
    }

    pub fn has_frames_to_run(&self) -> bool {
        self.frames.ready() > 0 && !matches!(self.repair, Repair::Asked)
    }

    pub fn update(&mut self, context: &mut Context, last: Tick) -> Result<(), Error> {
        let shown = self.head();
        self.pass_over_repaired(context)?;
        self.run_confirmed(context, last)?;
        let delay = self.input_delay.map(u64::from);
        let intent_due = match self.predicts() {
            Some(_) => self.uplink.clock.advance(context.now, self.lossy),
            None => self.seat.and(delay).map(|delay| self.confirmed + 1 + delay),
        };
        if let Some(tick) = intent_due.filter(|&tick| tick > self.uplink.intents.newest()) {
            // A bot should see the present, not the tick that a rewind went back to.
            self.run_ahead(shown.min(last))?;
            self.issue(context, tick)?;
        }
        if self.confirmed >= last && self.head() > self.confirmed {
            // These ticks were guessed before the host said where the match ends.
            self.timeline.rewind(self.confirmed);
        }
        self.run_ahead((self.uplink.intents.newest() - delay.unwrap_or(0)).max(shown).min(last))?;
        if self.head() > shown {
            self.ticked_at = context.now;
        }
        self.uplink.send(context, self.frames.through(), || ());
        Ok(())
    }

    fn run_confirmed(&mut self, context: &mut Context, last: Tick) -> Result<(), Error> {
        for _ in 0..TICKS_AT_ONCE {
            let in_hand = self.frames.ready();
            let due = self.predicts().is_some() || context.now >= self.due || in_hand > BUFFER;
            if !due || self.finished || !matches!(self.repair, Repair::None) {
                break;
            }
            let Some(Taken { tick, frame, check, guessed }) = self.take_frame(last)? else { break };
            // A little fast, so that frames kept in hand against jitter drain when it has passed.
            let pace = TICK.mul_f32(if in_hand > 2 { 0.9 } else { 0.99 });
            self.due = self.due.clamp(context.now.saturating_sub(TICK / 4), context.now) + pace;
            if !guessed {
                if self.head() > self.confirmed {
                    self.timeline.rewind(self.confirmed);
                    self.counters.rollbacks += 1;
                }
                self.timeline.step(&frame)?;
            }
            self.confirmed = tick;
            let world = self.confirmed_world();
            let agrees = check.is_none_or(|check| check == world.hash());
            let finished = agrees && check.is_some() && world.outcome().is_some();
            context.observer.confirmed(&Confirmed {
                tick,
                frame: &frame,
                check,
                world: Some(world).filter(|_| agrees),
            })?;
            self.finished = finished;
            if !agrees {
                self.ask_for_repair(context);
            }
        }
        Ok(())
    }

    /// The next confirmed tick up to `limit`.
    pub(super) fn take_frame(&mut self, limit: Tick) -> Result<Option<Taken>, Error> {
        let Some((tick, record)) = self.frames.take(limit) else { return Ok(None) };
        let Closed { frame, check } =
            record.map(|record| decode(&record)).transpose()?.unwrap_or_default();
        let guessed = self.predicts().is_some_and(|seat| self.guesses.confirm(seat, tick, &frame));
        Ok(Some(Taken { tick, frame, check: check.map(u64::from_le_bytes), guessed }))
    }

    fn issue(&mut self, context: &mut Context, tick: Tick) -> Result<(), Error> {
        let intent =
            self.controls.sample(&*self.program, self.timeline.world(), context.observer)?;
        self.uplink.issue(context.now, tick, &intent);
        if self.predicts().is_some() {
            self.guesses.sent(tick, intent);
        }
        Ok(())
    }

    fn run_ahead(&mut self, target: Tick) -> Result<(), Error> {
        let Some(seat) = self.predicts().filter(|_| matches!(self.repair, Repair::None)) else {
            return Ok(());
        };
        // Guessing is pointless while confirmed frames wait.
        while self.frames.ready() == 0
            && self.head() < target.min(self.confirmed + PREDICTION)
            && self.timeline.world().outcome().is_none()
        {
            let tick = self.head() + 1;
            self.timeline.step(self.guesses.guess(seat, tick))?;
        }
        Ok(())
    }

    pub fn wake(&self) -> Duration {
        let frames = match (self.has_frames_to_run(), self.predicts()) {
            (false, _) => Duration::MAX,
            (true, None) if self.frames.ready() <= BUFFER => self.due,
            (true, _) => Duration::ZERO,
        };
        self.uplink.wake().min(frames)
    }

    /// `lobby` is the roster to show until frames say who sits where.
    pub fn status(&self, lobby: &[Occupant]) -> Status {
        let world = self.timeline.world();
        let playing = self.timeline.steps() > 0;
        let name = |seat: Seat| {
            clean_name(&lobby.get(seat.index()).unwrap_or(world.occupant(seat)).to_string())
        };
        let seats = world.seats().map(|seat| clean_occupant(world.occupant(seat).clone()));
        Status {
            phase: if playing { Phase::Playing } else { Phase::Lobby },
            mode: self.mode,
            seat: self.seat,
            roster: if playing { seats.collect() } else { lobby.to_vec() },
            waiting_for: self.uplink.silence().filter(|_| playing).or(self.waiting_for.map(name)),
            confirmed: self.confirmed,
            predicted: None,
            snapshot: None,
            ticked_at: self.ticked_at,
            input_delay: self.input_delay.unwrap_or(0),
            paused: false,
            counters: Counters {
                steps: self.timeline.steps(),
                inputs_taken: self.controls.samples,
                ..self.counters
            },
            ..Status::default()
        }
    }
}
