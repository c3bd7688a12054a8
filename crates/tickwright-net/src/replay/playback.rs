use super::Replay;
use crate::role::{Context, Incoming, PeerId, Role};
use crate::{
    Confirmed, Counters, Error, Notice, Observer, Phase, Playhead, Request, Status, Steer, TICK,
    Timeline,
};
use std::time::Duration;
use tickwright_sim::Tick;

const SPEEDS: [f32; 2] = [1.0 / 16.0, 64.0];
/// The most ticks run before requests are looked at again.
const TICKS_AT_ONCE: u32 = 120;

/// Plays a replay as a session.
pub(crate) struct Playback {
    replay: Replay,
    timeline: Timeline,
    /// What the viewer is told at the start.
    warnings: Vec<String>,
    /// The tick at which the session ends. With none, it waits at the end for a seek.
    until: Option<Tick>,
    /// Whether to run flat out, and fail on a wrong hash.
    verifying: bool,
    phase: Phase,
    paused: bool,
    speed: f32,
    due: Duration,
    /// Whether the viewer has been told that it departs from its hashes.
    warned: bool,
    ticks_at_once: u32,
}

impl Playback {
    pub fn new(replay: Replay, until: Option<Tick>, verifying: bool) -> Result<Self, Error> {
        let world = replay.keyframe_before(replay.first())?;
        let mut warnings = replay.warnings();
        match replay.check_orders(replay.first(), until.unwrap_or(replay.last())) {
            Ok(()) => {}
            Err(error) if verifying => return Err(error),
            Err(error) => warnings.push(error.to_string()),
        }
        Ok(Self {
            timeline: Timeline::new(replay.program.clone(), world, 2),
            warnings,
            until: until.map(|until| until.min(replay.last())),
            replay,
            verifying,
            phase: Phase::Connecting,
            paused: false,
            speed: 1.0,
            due: Duration::ZERO,
            warned: false,
            ticks_at_once: TICKS_AT_ONCE,
        })
    }

    fn tick(&self) -> Tick {
        self.timeline.world().tick()
    }

    fn is_running(&self) -> bool {
        self.phase == Phase::Playing
            && !self.paused
            && self.tick() < self.until.unwrap_or(self.replay.last())
    }

    fn step(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        let tick = self.tick() + 1;
        let (frame, check) = self.replay.frame(tick)?;
        self.timeline.step(&frame)?;
        let world = self.timeline.world();
        let correction = self.replay.correction(world)?;
        let departs = correction.is_some() || check.is_some_and(|check| check != world.hash());
        if departs && self.replay.has_same_rules() {
            if self.verifying {
                return Err(Error::ReplayDiverged(tick));
            }
            if !std::mem::replace(&mut self.warned, true) {
                observer.notice(Notice::Warning(format!(
                    "{}; following its keyframes",
                    Error::ReplayDiverged(tick)
                )));
            }
        }
        observer.confirmed(&Confirmed { tick, frame: &frame, check, world: Some(world) })?;
        if let Some(world) = correction {
            observer.anchored(&world)?;
            self.timeline.anchor(world);
        }
        Ok(())
    }

    fn seek(&mut self, target: Tick) -> Result<(), Error> {
        let target = target.clamp(self.replay.first(), self.replay.last());
        if !(self.replay.keyframe_tick(target)..=target).contains(&self.tick()) {
            self.timeline.forget_cues();
            self.timeline.anchor(self.replay.keyframe_before(target)?);
        }
        while self.tick() < target {
            self.step(&mut ())?;
        }
        Ok(())
    }
}

impl Role for Playback {
    fn handle(&mut self, _: &mut Context, _: PeerId, _: Incoming) -> Result<(), Error> {
        Ok(())
    }

    fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error> {
        match request {
            Request::Pause(paused) => (self.paused, self.due) = (paused, context.now),
            Request::Speed(speed) if speed > 0.0 => self.speed = speed.clamp(SPEEDS[0], SPEEDS[1]),
            Request::Seek(target) => {
                self.seek(target)?;
                self.due = context.now + TICK;
                if self.phase != Phase::Connecting {
                    context.observer.anchored(self.timeline.world())?;
                }
            }
            Request::Steer(steer) => {
                let reply = match steer {
                    Steer::Hold(paused) => self.request(context, Request::Pause(paused)).map(Ok),
                    Steer::Seek(tick) => self.request(context, Request::Seek(tick)).map(Ok),
                    Steer::Step(ticks) => {
                        self.paused = true;
                        self.request(context, Request::Seek(self.tick() + ticks.into())).map(Ok)
                    }
                    _ => Ok(Err("a replay cannot be changed".into())),
                };
                context
                    .observer
                    .notice(Notice::Reply(reply?.map(|()| format!("at tick {}", self.tick()))));
            }
            Request::Stepwise => self.ticks_at_once = 1,
            Request::Leave => self.phase = Phase::Done,
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.phase == Phase::Connecting {
            self.phase = Phase::Playing;
            self.due = context.now + TICK;
            for text in self.warnings.drain(..) {
                context.observer.notice(Notice::Warning(text));
            }
            context.observer.anchored(self.timeline.world())?;
        }
        for _ in 0..self.ticks_at_once {
            if !self.is_running() || (!self.verifying && context.now < self.due) {
                break;
            }
            self.due =
                self.due.max(context.now.saturating_sub(4 * TICK)) + TICK.div_f32(self.speed);
            self.step(context.observer)?;
        }
        if self.until.is_some_and(|until| self.tick() >= until) {
            self.phase = Phase::Done;
        }
        Ok(())
    }

    fn wake(&self) -> Duration {
        match self.verifying {
            _ if self.phase == Phase::Connecting => Duration::ZERO,
            _ if !self.is_running() => Duration::MAX,
            true => Duration::ZERO,
            false => self.due,
        }
    }

    fn status(&self) -> Status {
        let world = self.timeline.world();
        let name = |seat| crate::text::clean_occupant(world.occupant(seat).clone());
        Status {
            phase: self.phase,
            roster: world.seats().map(name).collect(),
            confirmed: self.tick(),
            ticked_at: self.due.saturating_sub(TICK.div_f32(self.speed)),
            paused: !self.is_running(),
            playhead: Some(Playhead {
                first: self.replay.first(),
                last: self.replay.last(),
                speed: self.speed,
            }),
            counters: Counters { steps: self.timeline.steps(), ..Counters::default() },
            ..Status::default()
        }
    }

    fn timeline(&self) -> Option<&Timeline> {
        Some(&self.timeline)
    }
}
