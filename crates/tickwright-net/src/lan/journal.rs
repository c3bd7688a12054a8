use crate::{Confirmed, Error, Notice, Observer, Recorder};
use std::{collections::BTreeMap, sync::Arc};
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
        let Some(mut world) = self.start.clone() else { return Ok(BTreeMap::new()) };
        let step = |(&tick, frame): (&Tick, &Frame)| {
            program.step(&mut world, frame)?;
            Ok((tick, world.hash()))
        };
        self.frames.iter().map(step).collect()
    }
}

impl Observer for Journal {
    fn anchored(&mut self, world: &World) -> Result<(), Error> {
        self.start.get_or_insert_with(|| world.clone());
        self.recorder
            .iter_mut()
            .for_each(|recorder| recorder.keyframe(world).expect("memory takes it"));
        Ok(())
    }

    fn described(&mut self, info: &Arc<crate::MatchInfo>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.describe(info).expect("memory takes it");
        }
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), Error> {
        let tick = confirmed.tick;
        let previous =
            self.frames.keys().next_back().copied().or(self.start.as_ref().map(World::tick));
        assert_eq!(previous, Some(tick - 1), "each tick is confirmed once, in order");
        self.frames.insert(tick, confirmed.frame.clone());
        self.hashes.extend(confirmed.world.map(|world| (tick, world.hash())));
        self.recorder
            .iter_mut()
            .for_each(|recorder| recorder.frame(confirmed).expect("memory takes it"));
        Ok(())
    }

    fn notice(&mut self, notice: Notice) {
        self.notices.push(notice);
    }
}
