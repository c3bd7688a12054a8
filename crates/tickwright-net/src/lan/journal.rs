//! What a simulated machine has observed.

use crate::{Confirmed, Error, MatchInfo, Notice, Observer, Recorder};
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
    pub(super) recorder: Option<Recorder<Vec<u8>>>,
}

impl Journal {
    pub(super) fn new() -> Self {
        Self {
            start: None,
            hashes: BTreeMap::new(),
            frames: BTreeMap::new(),
            notices: Vec::new(),
            recorder: None,
        }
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
