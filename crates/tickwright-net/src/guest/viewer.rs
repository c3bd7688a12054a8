//! A snapshot client. It shows the world a little in the past, between the snapshots on either
//! side, and its own entities ahead of the host.

use super::{JoinOptions, prediction::Prediction, rows::Rows, uplink::Uplink};
use crate::local::Controls;
use crate::role::Context;
use crate::snapshot::{INTERVAL, Receiver, Scene};
use crate::wire::{Bulletin, decode_head};
use crate::{Counters, Error, Mode, Phase, Status, Timeline};
use std::collections::VecDeque;
use std::{sync::Arc, time::Duration};
use tickwright_sim::{Content, Cue, Occupant, Outcome, Program, Replication, Seat, Tick, World};

/// Every this many ticks, delay that was not needed in all that time is cut by a tick.
const REVIEW: u32 = 60;
/// With more ticks than this in hand, as after a blackout, it skips to the present.
const BACKLOG: u64 = 24;
/// Later ticks are refused, which keeps arithmetic on ticks far from overflow.
const LAST_TICK: Tick = Tick(1 << 40);

pub struct Viewer {
    program: Arc<dyn Program>,
    pub timeline: Timeline,
    pub controls: Controls,
    pub lossy: bool,
    seat: Option<Seat>,
    uplink: Uplink,
    receiver: Receiver,
    /// From the last one before the tick that is shown.
    scenes: VecDeque<Scene>,
    cues: VecDeque<(Tick, Cue)>,
    prediction: Option<Prediction>,
    /// Whether a snapshot has come that the prediction has not started from.
    fresh: bool,
    /// An empty world, with the roster and the outcome.
    standing: World,
    /// What it will show next, and the tick before. Kept for their memory.
    drafts: [World; 2],
    /// The tick that is shown, once one is, and the one that the input clock last reached.
    shown: Option<Tick>,
    clock: Tick,
    /// The fewest ticks that were in hand since the last review, and the ticks since.
    slack: (u64, u32),
    ended: bool,
    blind: bool,
    input_delay: u8,
    late_inputs: u64,
    ticked_at: Duration,
}

impl Viewer {
    pub fn new(
        now: Duration,
        program: Arc<dyn Program>,
        world: World,
        tick: Tick,
        seat: Option<Seat>,
        options: &JoinOptions,
    ) -> Self {
        Self {
            timeline: Timeline::new(program.clone(), world.clone(), 2),
            controls: seat
                .map(|seat| Controls::new(options.pilot, seat, Default::default()))
                .unwrap_or_default(),
            lossy: false,
            seat,
            uplink: Uplink::new(now, tick),
            receiver: Receiver::default(),
            scenes: VecDeque::new(),
            cues: VecDeque::new(),
            prediction: seat.map(|seat| Prediction::new(program.clone(), seat, world.clone())),
            fresh: false,
            drafts: [world.clone(), world.clone()],
            standing: world,
            shown: None,
            clock: tick,
            slack: (u64::MAX, 0),
            ended: false,
            blind: options.blind,
            input_delay: 0,
            late_inputs: 0,
            ticked_at: now,
            program,
        }
    }

    pub fn receive(&mut self, now: Duration, datagram: &[u8]) -> Result<(), Error> {
        let (Bulletin { tick, ack, lead, input_delay, late_inputs }, snapshot) =
            decode_head(datagram)?;
        let tick = tick.min(LAST_TICK);
        self.uplink.hear(now, tick, Tick(tick.0.saturating_add_signed(ack.into())), lead);
        (self.input_delay, self.late_inputs) = (input_delay, self.late_inputs.max(late_inputs));
        // One that was overtaken is dropped, and the host hears that it was lost.
        if !snapshot.is_empty() && tick > self.receiver.newest.tick && !self.ended {
            self.take(tick, snapshot)?;
        }
        Ok(())
    }

    fn take(&mut self, tick: Tick, snapshot: &[u8]) -> Result<(), Error> {
        if self.blind {
            self.receiver.newest.tick = tick;
            self.shown = Some(tick);
            return Ok(());
        }
        self.cues.extend(self.receiver.receive(tick, snapshot)?);
        self.scenes.push_back(self.receiver.newest.clone());
        // While the clock stands, nothing else would drop them.
        self.scenes.drain(..self.scenes.len().saturating_sub(BACKLOG as usize));
        let oldest = self.scenes[0].tick - INTERVAL;
        self.cues.retain(|(tick, _)| *tick > oldest);
        self.fresh = true;
        Ok(())
    }

    /// Takes in rows that came on the stream.
    pub fn take_large_rows(&mut self, tick: Tick, rows: &[u8]) -> Result<(), Error> {
        if self.ended {
            return Ok(());
        }
        self.receiver.receive_large_rows(tick.min(LAST_TICK), rows)
    }

    /// Shows the last tick of the match, with nothing predicted.
    pub fn finish(
        &mut self,
        tick: Tick,
        outcome: Option<Outcome>,
        snapshot: &[u8],
        last: Tick,
    ) -> Result<(), Error> {
        self.take(tick.min(LAST_TICK), snapshot)?;
        let tick = self.receiver.newest.tick;
        Replication::set_standing(&mut self.standing, &[], outcome.filter(|_| tick <= last));
        self.ended = true;
        if self.blind { Ok(()) } else { self.show(tick.min(last), tick.min(last)) }
    }

    /// Changes seats, in the lobby.
    pub fn sit(&mut self, seat: Seat, pilot: crate::Pilot) {
        self.seat = Some(seat);
        self.controls = Controls::new(pilot, seat, Default::default());
        self.prediction = Some(Prediction::new(self.program.clone(), seat, self.standing.clone()));
    }

    pub fn reload(&mut self, content: &Content) {
        self.standing = self.program.empty(content, self.standing.seats().len() as u16);
    }

    pub fn has_finished(&self, last: Tick) -> bool {
        self.ended || self.shown >= Some(last)
    }

    pub fn update(
        &mut self,
        context: &mut Context,
        roster: &[Occupant],
        last: Tick,
    ) -> Result<(), Error> {
        let due =
            self.uplink.clock.advance(context.now, self.lossy).filter(|&tick| tick > self.clock);
        if let Some(tick) = due.filter(|_| !self.ended) {
            let passed = tick.since(std::mem::replace(&mut self.clock, tick));
            Replication::set_standing(&mut self.standing, roster, None);
            self.predict(context, tick)?;
            if let Some((before, now)) = self.pace(passed) {
                self.show(before.min(last), now.min(last))?;
                self.ticked_at = context.now;
            }
        }
        self.uplink.send(context, self.receiver.newest.tick, || self.receiver.receipt());
        Ok(())
    }

    /// Sends our intent for `tick`, and runs our own entities on.
    fn predict(&mut self, context: &mut Context, tick: Tick) -> Result<(), Error> {
        let Some(prediction) = &mut self.prediction else { return Ok(()) };
        if self.blind {
            let intent = self.controls.sample(&*self.program, &self.standing, context.observer)?;
            self.uplink.issue(context.now, tick, &intent);
            return Ok(());
        }
        let scene = &self.receiver.newest;
        let target = tick - self.input_delay.into();
        let end = self.scenes.iter().map(Scene::end).max().unwrap_or(0);
        if std::mem::take(&mut self.fresh) {
            prediction.rebase(scene, &self.standing)?;
        }
        prediction.run_to(target - 1, end)?;
        let intent = if self.scenes.is_empty() {
            Default::default()
        } else {
            if self.controls.is_bot() {
                // A bot aims by where things will be, as a person would.
                let mut rows = Rows::default();
                scene.each_row(scene, prediction.tick(), |row, numbers| rows.add(row, numbers));
                rows.disown();
                prediction.add_to(&mut rows, 0);
                self.drafts[0].clone_from(&self.standing);
                rows.fill(&*self.program, &mut self.drafts[0], prediction.tick())?;
            }
            self.controls.sample(&*self.program, &self.drafts[0], context.observer)?
        };
        self.uplink.issue(context.now, tick, &intent);
        prediction.sent(tick, intent);
        prediction.run_to(target, end)
    }

    /// The ticks to show now that `passed` more have gone by: the one before and the newest. It
    /// waits when the snapshots run out, which is how its delay grows to what the link needs.
    fn pace(&mut self, passed: u64) -> Option<(Tick, Tick)> {
        let oldest = self.scenes.front()?.tick;
        let newest = self.scenes.back()?.tick;
        let shown = self.shown.unwrap_or(oldest);
        let mut next = (shown + passed).clamp(oldest, newest);
        self.slack = (self.slack.0.min(newest.since(next)), self.slack.1 + 1);
        if newest.since(next) > BACKLOG {
            next = newest - INTERVAL;
        } else if self.slack.1 >= REVIEW {
            let spare = if self.lossy { INTERVAL + 1 } else { 1 };
            next = next + u64::from(std::mem::replace(&mut self.slack, (u64::MAX, 0)).0 > spare);
        }
        Some((shown.max(next - 1), next))
    }

    fn show(&mut self, before: Tick, now: Tick) -> Result<(), Error> {
        while self.scenes.get(1).is_some_and(|next| next.tick < before) {
            self.scenes.pop_front();
        }
        for (back, (draft, tick)) in self.drafts.iter_mut().zip([before, now]).rev().enumerate() {
            let at = self
                .scenes
                .iter()
                .position(|scene| scene.tick >= tick)
                .unwrap_or(self.scenes.len() - 1);
            let scene = &self.scenes[at];
            let earlier = &self.scenes[at.saturating_sub(1)];
            let mut rows = Rows::default();
            scene.each_row(earlier, tick, |row, numbers| rows.add(row, numbers));
            if let Some(prediction) = self.prediction.as_ref().filter(|_| !self.ended) {
                rows.disown();
                prediction.add_to(&mut rows, back);
            }
            draft.clone_from(&self.standing);
            rows.fill(&*self.program, draft, now - back as u64)?;
        }
        let due = std::iter::from_fn(|| self.cues.pop_front_if(|(tick, _)| *tick <= now));
        let own = self.prediction.iter_mut().flat_map(|prediction| prediction.cues.drain(..));
        self.timeline.show(&self.drafts, due.chain(own.map(|cue| (now, cue))));
        self.shown = Some(now);
        Ok(())
    }

    pub fn wake(&self) -> Duration {
        self.uplink.wake()
    }

    pub fn status(&self, roster: &[Occupant]) -> Status {
        let (rollbacks, steps) =
            self.prediction.as_ref().map_or((0, 0), |it| (it.corrections, it.steps));
        Status {
            phase: if self.shown.is_some() { Phase::Playing } else { Phase::Lobby },
            mode: Mode::Snapshot,
            seat: self.seat,
            roster: roster.to_vec(),
            waiting_for: self.shown.and(self.uplink.silence()),
            confirmed: self.shown.unwrap_or_default(),
            predicted: self.prediction.as_ref().filter(|_| !self.ended).map(Prediction::tick),
            snapshot: self.scenes.back().map(|scene| scene.tick),
            ticked_at: self.ticked_at,
            input_delay: self.input_delay,
            paused: false,
            counters: Counters {
                rollbacks,
                steps,
                late_inputs: self.late_inputs,
                inputs_taken: self.controls.samples,
                desyncs: 0,
                snapshot_bytes: self.receiver.bytes,
            },
            ..Status::default()
        }
    }
}
