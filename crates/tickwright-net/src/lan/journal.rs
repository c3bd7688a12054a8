//! What a simulated machine has observed.

use crate::{Confirmed, EndedMatch, Error, MatchInfo, Notice, Observer, Recorder};
use std::collections::BTreeMap;
use std::sync::Arc;
use tickwright_sim::{Frame, Program, Tick, World};

/// Everything that one station of a [`Lan`](crate::Lan) was told.
#[non_exhaustive]
pub struct Journal {
    /// The world that it began with.
    pub start: Option<World>,
    /// The hash after each confirmed tick that it simulated.
    pub hashes: BTreeMap<Tick, u64>,
    /// Each confirmed frame.
    #[doc(hidden)]
    pub frames: BTreeMap<Tick, Frame>,
    /// Chat, news, warnings and desync reports, oldest first. Each displays as a player sees it.
    pub notices: Vec<Notice>,
    /// What it was told before each time that it rejoined with another world, oldest first. The
    /// notices stay above.
    pub earlier: Vec<Journal>,
    /// What it was told in each match that is over while its session goes on, oldest first.
    pub finished: Vec<Journal>,
    /// In one of the `earlier` parts, whether the others may have played some of its ticks differently.
    pub has_diverged: bool,
    /// Whether it has confirmed a world with an outcome, in this match or an earlier one.
    pub(super) has_seen_result: bool,
    program: Arc<dyn Program>,
    recorder: Option<Recorder<Vec<u8>>>,
    /// Its replay, once that is finished.
    pub(super) recording: Vec<u8>,
}

impl Journal {
    pub(super) fn new(program: Arc<dyn Program>) -> Self {
        Self {
            start: None,
            hashes: BTreeMap::new(),
            frames: BTreeMap::new(),
            notices: Vec::new(),
            earlier: Vec::new(),
            finished: Vec::new(),
            has_diverged: false,
            has_seen_result: false,
            program,
            recorder: None,
            recording: Vec::new(),
        }
    }

    pub(super) fn start_recording(&mut self) {
        self.recorder = Some(Recorder::new(self.program.clone(), Vec::new()));
    }

    pub(super) fn finish_recording(&mut self) {
        let recorder = self.recorder.take().expect("the station was recording");
        self.recording = recorder.finish().expect("writing to memory cannot fail");
    }

    /// The hashes of a run of the same frames with no network.
    pub fn offline_hashes(&self, program: &Arc<dyn Program>) -> Result<BTreeMap<Tick, u64>, Error> {
        let mut hashes = BTreeMap::new();
        let Some(mut world) = self.start.clone() else { return Ok(hashes) };
        for (&tick, frame) in &self.frames {
            program.step(&mut world, frame)?;
            hashes.insert(tick, world.hash());
        }
        Ok(hashes)
    }

    /// Starts afresh, and returns what it has been told of the ticks so far.
    fn take_part(&mut self) -> Self {
        let mut part = std::mem::replace(self, Self::new(self.program.clone()));
        if part.recorder.is_some() {
            part.finish_recording();
            self.start_recording();
        }
        self.notices = std::mem::take(&mut part.notices);
        self.finished = std::mem::take(&mut part.finished);
        self.has_seen_result = part.has_seen_result;
        part
    }

    /// The tick of the last confirmed frame.
    pub(super) fn last_confirmed(&self) -> Option<Tick> {
        self.frames.keys().next_back().copied()
    }
}

impl Observer for Journal {
    fn anchored(&mut self, world: &World) -> Result<(), Error> {
        if self.start.is_none() {
            self.start = Some(world.clone());
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.keyframe(world).expect("writing to memory cannot fail");
        }
        Ok(())
    }

    fn rejoined(&mut self, world: &World, has_diverged: bool) -> Result<(), Error> {
        let mut part = self.take_part();
        part.has_diverged = has_diverged;
        self.earlier = std::mem::take(&mut part.earlier);
        self.earlier.push(part);
        self.anchored(world)
    }

    fn ended(&mut self, _: &EndedMatch) {
        let part = self.take_part();
        self.finished.push(part);
    }

    fn described(&mut self, info: &Arc<MatchInfo>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.describe(info).expect("writing to memory cannot fail");
        }
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), Error> {
        let tick = confirmed.tick;
        let previous = self.last_confirmed().or(self.start.as_ref().map(World::tick));
        assert_eq!(previous, Some(tick - 1), "each tick is confirmed once, in order");

        self.frames.insert(tick, confirmed.frame.clone());
        if let Some(world) = confirmed.world {
            self.hashes.insert(tick, world.hash());
            self.has_seen_result |= world.outcome().is_some();
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.frame(confirmed).expect("writing to memory cannot fail");
        }
        Ok(())
    }

    fn notice(&mut self, notice: Notice) {
        self.notices.push(notice);
    }
}
