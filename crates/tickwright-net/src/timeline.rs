use crate::Error;
use std::{collections::VecDeque, sync::Arc};
use tickwright_sim::{Cue, Frame, Program, TICK_RATE, Tick, World};

/// How long a cue stays on the list.
const CUE_TICKS: u64 = 4 * TICK_RATE as u64;

/// A cue that happened, as far as anyone knows yet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PresentedCue {
    /// Greater for each new cue. A cue keeps its id however often its tick is simulated.
    pub id: u64,
    /// When it happened.
    pub tick: Tick,
    /// What happened.
    pub cue: Cue,
}

/// A world that moves on, with copies of its last few ticks to go back to.
pub struct Timeline {
    program: Arc<dyn Program>,
    live: World,
    /// Indexed by tick, modulo its length.
    ring: Vec<Option<World>>,
    /// The ring holds nothing of use from before this tick.
    oldest: Tick,
    cues: VecDeque<PresentedCue>,
    /// Cues of ticks that were rewound, until those are simulated again.
    doubted: Vec<PresentedCue>,
    cue_count: u64,
    steps: u64,
    anchors: u64,
}

impl Timeline {
    /// Starts from `world`, and will keep `depth` ticks, the newest included.
    pub fn new(program: Arc<dyn Program>, world: World, depth: usize) -> Self {
        let ring = std::iter::repeat_with(|| None).take(depth.max(2)).collect();
        let oldest = world.tick();
        let cues = VecDeque::new();
        let doubted = Vec::new();
        let mut timeline = Self {
            program,
            live: world,
            ring,
            oldest,
            cues,
            doubted,
            cue_count: 0,
            steps: 0,
            anchors: 0,
        };
        timeline.save();
        timeline
    }

    /// The newest world, which under rollback is a guess.
    pub fn world(&self) -> &World {
        &self.live
    }

    /// The world after `tick`, if it is still kept.
    pub fn at(&self, tick: Tick) -> Option<&World> {
        let kept = self.ring[self.slot(tick)].as_ref();
        kept.filter(|world| {
            world.tick() == tick && (self.oldest..=self.live.tick()).contains(&tick)
        })
    }

    /// The cues of the last four seconds, oldest first. One that proves wrong leaves the list.
    pub fn cues(&self) -> impl Iterator<Item = &PresentedCue> {
        self.cues.iter()
    }

    /// How many ticks have been simulated, counting each time that one was simulated again.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Differs whenever the newest world does.
    pub fn version(&self) -> u64 {
        self.steps + self.anchors
    }

    /// Simulates the next tick and keeps a copy.
    pub fn step(&mut self, frame: &Frame) -> Result<(), Error> {
        self.program.step(&mut self.live, frame)?;
        self.steps += 1;
        self.save();
        self.list_cues();
        Ok(())
    }

    /// Goes back to `tick`, which must still be kept.
    pub fn rewind(&mut self, tick: Tick) {
        assert!(self.at(tick).is_some(), "tick {tick} is no longer kept");
        let slot = self.slot(tick);
        self.live.clone_from(self.ring[slot].as_ref().expect("just checked"));
        self.doubt_cues();
    }

    /// Goes on from another world.
    pub fn anchor(&mut self, world: World) {
        self.oldest = world.tick();
        self.live = world;
        self.anchors += 1;
        self.save();
        self.doubt_cues();
    }

    /// The code that steps it.
    pub fn program(&self) -> &Arc<dyn Program> {
        &self.program
    }

    /// Goes on with other code, from a world of that code's.
    pub(crate) fn swap(&mut self, program: Arc<dyn Program>, world: World) {
        self.program = program;
        self.anchor(world);
    }

    /// Takes two ticks in a row that were not simulated here, and the cues that go with them.
    pub(crate) fn show(&mut self, worlds: &[World; 2], cues: impl Iterator<Item = (Tick, Cue)>) {
        self.oldest = worlds[0].tick();
        for world in worlds {
            self.live.clone_from(world);
            self.save();
        }
        self.add_shown_cues(cues);
    }

    /// The same for the one tick that follows the newest.
    pub(crate) fn show_next(&mut self, world: World, cues: impl Iterator<Item = (Tick, Cue)>) {
        self.live = world;
        self.save();
        self.add_shown_cues(cues);
    }

    fn add_shown_cues(&mut self, cues: impl Iterator<Item = (Tick, Cue)>) {
        self.steps += 1;
        for (tick, cue) in cues {
            self.cue_count += 1;
            self.cues.push_back(PresentedCue { id: self.cue_count, tick, cue });
        }
        self.forget_old_cues();
    }

    /// Forgets all cues, for a jump after which they should be heard again.
    pub(crate) fn forget_cues(&mut self) {
        self.cues.clear();
        self.doubted.clear();
    }

    fn slot(&self, tick: Tick) -> usize {
        (tick.0 % self.ring.len() as u64) as usize
    }

    fn save(&mut self) {
        let slot = self.slot(self.live.tick());
        match &mut self.ring[slot] {
            Some(copy) => copy.clone_from(&self.live),
            empty => *empty = Some(self.live.clone()),
        }
    }

    fn doubt_cues(&mut self) {
        let first = self.cues.partition_point(|cue| cue.tick <= self.live.tick());
        self.doubted.splice(..0, self.cues.drain(first..));
    }

    fn list_cues(&mut self) {
        let tick = self.live.tick();
        for &cue in self.live.cues().iter() {
            let same = |old: &PresentedCue| {
                (old.tick, old.cue.name, old.cue.source) == (tick, cue.name, cue.source)
            };
            let id = match self.doubted.iter().position(same) {
                Some(at) => self.doubted.remove(at).id,
                None => {
                    self.cue_count += 1;
                    self.cue_count
                }
            };
            self.cues.push_back(PresentedCue { id, tick, cue });
        }
        self.doubted.retain(|cue| cue.tick > tick);
        self.forget_old_cues();
    }

    fn forget_old_cues(&mut self) {
        while self.cues.pop_front_if(|cue| cue.tick + CUE_TICKS < self.live.tick()).is_some() {}
    }
}
