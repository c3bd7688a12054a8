//! Playing a replay as a session.

use super::Replay;
use super::reader::RecordedTick;
use crate::peer::{Incoming, PeerId};
use crate::role::{Context, Role};
use crate::text::clean_occupant;
use crate::{
    Confirmed, Counters, DebugCommand, DebugError, Error, Notice, Observer, Phase, Playhead,
    Request, Status, TICK, Timeline,
};
use std::time::Duration;
use tickwright_sim::Tick;

const MIN_SPEED: f32 = 1.0 / 16.0;
const MAX_SPEED: f32 = 64.0;
/// The most ticks that run before requests are looked at again.
const MAX_TICKS_PER_UPDATE: u32 = 120;
/// Time that is lost beyond this is not made up for.
const MAX_CATCH_UP: Duration = TICK.saturating_mul(4);

/// What a replay is played for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It runs in real time, and follows its keyframes where it departs from its hashes.
    Watch,
    /// It runs as fast as it can, and fails on a wrong hash.
    Verify,
}

pub(crate) struct Playback {
    replay: Replay,
    purpose: Purpose,
    timeline: Timeline,
    /// What the viewer is told at the start.
    warnings: Vec<String>,
    /// The tick at which the session ends. With none, it waits at the end for a seek.
    until: Option<Tick>,
    phase: Phase,
    is_paused: bool,
    speed: f32,
    next_tick_at: Duration,
    /// Whether the viewer has been told that the replay departs from its hashes.
    has_warned_of_divergence: bool,
    max_ticks_per_update: u32,
}

impl Playback {
    pub fn new(replay: Replay, until: Option<Tick>, purpose: Purpose) -> Result<Self, Error> {
        let world = replay.keyframe_before(replay.first())?;
        let mut warnings = replay.warnings();
        if let Err(error) = replay.check_orders(replay.first(), until.unwrap_or(replay.last())) {
            match purpose {
                Purpose::Watch => warnings.push(error.to_string()),
                Purpose::Verify => return Err(error.into()),
            }
        }
        Ok(Self {
            timeline: Timeline::new(replay.program.clone(), world, Timeline::MIN_DEPTH),
            until: until.map(|until| until.min(replay.last())),
            replay,
            purpose,
            warnings,
            phase: Phase::Connecting,
            is_paused: false,
            speed: 1.0,
            next_tick_at: Duration::ZERO,
            has_warned_of_divergence: false,
            max_ticks_per_update: MAX_TICKS_PER_UPDATE,
        })
    }

    fn tick(&self) -> Tick {
        self.timeline.world().tick()
    }

    /// The real time that one tick takes.
    fn tick_length(&self) -> Duration {
        TICK.div_f32(self.speed)
    }

    fn is_running(&self) -> bool {
        let last = self.until.unwrap_or(self.replay.last());
        self.phase == Phase::Playing && !self.is_paused && self.tick() < last
    }

    fn begin(&mut self, context: &mut Context) -> Result<(), Error> {
        self.phase = Phase::Playing;
        self.next_tick_at = context.now + TICK;
        for warning in self.warnings.drain(..) {
            context.warn(warning);
        }
        context.observer.anchored(self.timeline.world())
    }

    fn step(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        let tick = self.tick() + 1;
        let RecordedTick { frame, hash } = self.replay.recorded_tick(tick)?;
        self.timeline.step(&frame)?;

        let keyframe = self.replay.differing_keyframe(self.timeline.world())?;
        let has_diverged =
            keyframe.is_some() || hash.is_some_and(|hash| hash != self.timeline.world().hash());
        if has_diverged && self.replay.has_same_rules() {
            self.report_divergence(observer, tick)?;
        }

        let world = Some(self.timeline.world());
        observer.confirmed(&Confirmed { tick, frame: &frame, check: hash, world })?;
        if let Some(keyframe) = keyframe {
            observer.anchored(&keyframe)?;
            self.timeline.anchor(keyframe);
        }
        Ok(())
    }

    fn report_divergence(&mut self, observer: &mut dyn Observer, tick: Tick) -> Result<(), Error> {
        let error = Error::ReplayDiverged(tick);
        if self.purpose == Purpose::Verify {
            return Err(error);
        }
        if !self.has_warned_of_divergence {
            self.has_warned_of_divergence = true;
            observer.notice(Notice::Warning(format!("{error}; following its keyframes")));
        }
        Ok(())
    }

    fn set_paused(&mut self, now: Duration, is_paused: bool) {
        self.is_paused = is_paused;
        self.next_tick_at = now;
    }

    fn seek(&mut self, context: &mut Context, target: Tick) -> Result<(), Error> {
        let target = target.clamp(self.replay.first(), self.replay.last());
        let is_on_the_way = (self.replay.keyframe_tick(target)..=target).contains(&self.tick());
        if !is_on_the_way {
            self.timeline.forget_cues();
            self.timeline.anchor(self.replay.keyframe_before(target)?);
        }
        // The observer hears only where the seek ends.
        while self.tick() < target {
            self.step(&mut ())?;
        }

        self.next_tick_at = context.now + TICK;
        if self.phase != Phase::Connecting {
            context.observer.anchored(self.timeline.world())?;
        }
        Ok(())
    }

    fn run_debug_command(
        &mut self,
        context: &mut Context,
        command: DebugCommand,
    ) -> Result<(), Error> {
        match command {
            DebugCommand::Pause(is_paused) => self.set_paused(context.now, is_paused),
            DebugCommand::Seek(target) => self.seek(context, target)?,
            DebugCommand::Step(ticks) => {
                self.is_paused = true;
                self.seek(context, self.tick() + ticks.into())?;
            }
            DebugCommand::Branch | DebugCommand::RunLine(_) | DebugCommand::Reload(_) => {
                context.reply(Err(DebugError::ReplayIsReadOnly));
                return Ok(());
            }
        }
        context.reply(Ok(format!("at tick {}", self.tick())));
        Ok(())
    }
}

impl Role for Playback {
    fn handle(&mut self, _: &mut Context, _: PeerId, _: Incoming) -> Result<(), Error> {
        Ok(())
    }

    fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error> {
        match request {
            Request::Pause(is_paused) => self.set_paused(context.now, is_paused),
            Request::Speed(speed) if speed > 0.0 => self.speed = speed.clamp(MIN_SPEED, MAX_SPEED),
            Request::Seek(target) => self.seek(context, target)?,
            Request::Debug(command) => self.run_debug_command(context, command)?,
            Request::Stepwise => self.max_ticks_per_update = 1,
            Request::Leave | Request::EndMatch => self.phase = Phase::Done,
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.phase == Phase::Connecting {
            self.begin(context)?;
        }
        for _ in 0..self.max_ticks_per_update {
            let is_due = self.purpose == Purpose::Verify || context.now >= self.next_tick_at;
            if !self.is_running() || !is_due {
                break;
            }
            let was_due_at = self.next_tick_at.max(context.now.saturating_sub(MAX_CATCH_UP));
            self.next_tick_at = was_due_at + self.tick_length();
            self.step(context.observer)?;
        }
        if self.until.is_some_and(|until| self.tick() >= until) {
            self.phase = Phase::Done;
        }
        Ok(())
    }

    fn wake(&self) -> Duration {
        if self.phase == Phase::Connecting {
            return Duration::ZERO;
        }
        if !self.is_running() {
            return Duration::MAX;
        }
        match self.purpose {
            Purpose::Watch => self.next_tick_at,
            Purpose::Verify => Duration::ZERO,
        }
    }

    fn status(&self) -> Status {
        let world = self.timeline.world();
        let roster = world.seats().map(|seat| clean_occupant(world.occupant(seat).clone()));
        let playhead =
            Playhead { first: self.replay.first(), last: self.replay.last(), speed: self.speed };
        Status {
            phase: self.phase,
            roster: roster.collect(),
            confirmed: self.tick(),
            ticked_at: self.next_tick_at.saturating_sub(self.tick_length()),
            paused: !self.is_running(),
            playhead: Some(playhead),
            counters: Counters { steps: self.timeline.steps(), ..Counters::default() },
            ..Status::default()
        }
    }

    fn timeline(&self) -> Option<&Timeline> {
        Some(&self.timeline)
    }
}
