//! A world with its recent past, and the cues that came of it.

use crate::Error;
use crate::old_cues::OldCues;
use std::collections::VecDeque;
use std::sync::Arc;
use tickwright_sim::{Cue, Frame, Program, TICK_RATE, Tick, World};

/// How long a cue stays on the list.
const CUE_TICKS: u64 = 4 * TICK_RATE as u64;
/// A timeline that copies rarely leaves out this many ticks in a row.
const MAX_UNCOPIED_TICKS: usize = TICK_RATE as usize - 1;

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
    newest: World,
    /// Indexed by tick, modulo its length.
    ring: Vec<Option<World>>,
    /// The ring holds nothing of use from before this tick.
    oldest: Tick,
    copies_rarely: bool,
    /// The frames since the last copy, which lead from that to the newest world.
    uncopied: Vec<Frame>,
    cues: VecDeque<PresentedCue>,
    /// Cues of ticks that were rewound, oldest first, until those are simulated again.
    rewound_cues: VecDeque<PresentedCue>,
    last_cue_id: u64,
    steps: u64,
    /// How often it has been given another world to go on from.
    anchors: u64,
}

impl Timeline {
    /// The fewest ticks that are kept: the two between which a rendered frame is interpolated.
    pub(crate) const MIN_DEPTH: usize = 2;

    /// Starts from `world`, and will keep `depth` ticks, the newest included.
    pub fn new(program: Arc<dyn Program>, world: World, depth: usize) -> Self {
        let mut timeline = Self {
            program,
            oldest: world.tick(),
            newest: world,
            ring: vec![None; depth.max(Self::MIN_DEPTH)],
            copies_rarely: false,
            uncopied: Vec::new(),
            cues: VecDeque::new(),
            rewound_cues: VecDeque::new(),
            last_cue_id: 0,
            steps: 0,
            anchors: 0,
        };
        timeline.keep_copy();
        timeline
    }

    /// The newest world, which under rollback is a guess.
    pub fn world(&self) -> &World {
        &self.newest
    }

    /// The world after `tick`, if it is still kept.
    pub fn at(&self, tick: Tick) -> Option<&World> {
        if tick < self.oldest || tick > self.newest.tick() {
            return None;
        }
        if tick == self.newest.tick() && !self.uncopied.is_empty() {
            return Some(&self.newest);
        }
        self.ring[self.slot(tick)].as_ref().filter(|world| world.tick() == tick)
    }

    /// The cues of the last four seconds, oldest first. One that proves wrong leaves the list.
    pub fn cues(&self) -> impl Iterator<Item = &PresentedCue> {
        self.cues.iter()
    }

    /// How many ticks have been simulated, counting each time that one was simulated again.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// A number that changes whenever the newest world does.
    pub fn version(&self) -> u64 {
        self.steps + self.anchors
    }

    /// The code that steps it.
    pub fn program(&self) -> &Arc<dyn Program> {
        &self.program
    }

    /// Simulates the next tick and keeps a copy.
    pub fn step(&mut self, frame: &Frame) -> Result<(), Error> {
        let last_good = self.newest.tick();
        if let Err(error) = self.program.step(&mut self.newest, frame) {
            self.recover_uncopied_ticks(last_good);
            return Err(error.into());
        }
        self.steps += 1;
        if self.copies_rarely && self.uncopied.len() < MAX_UNCOPIED_TICKS {
            self.uncopied.push(frame.clone());
        } else {
            self.keep_copy();
        }
        self.list_simulated_cues();
        Ok(())
    }

    /// Whether to keep only the newest tick, for a host that never rewinds. It then makes a copy
    /// once a second, from which it gets back to the last good tick if a step fails.
    pub(crate) fn copy_rarely(&mut self, copies_rarely: bool) {
        self.copies_rarely = copies_rarely;
        if !copies_rarely && !self.uncopied.is_empty() {
            self.keep_copy();
        }
    }

    /// After a step that has failed, simulates the ticks since the last copy again and keeps a copy
    /// of `last_good`.
    fn recover_uncopied_ticks(&mut self, last_good: Tick) {
        let frames = std::mem::take(&mut self.uncopied);
        if frames.is_empty() {
            return;
        }
        let Some(mut world) = self.at(last_good - frames.len() as u64).cloned() else { return };
        for frame in &frames {
            // Only a game that is not deterministic fails here.
            if self.program.step(&mut world, frame).is_err() {
                return;
            }
        }
        let slot = self.slot(last_good);
        self.ring[slot] = Some(world);
    }

    /// Goes back to `tick`, which must still be kept.
    pub fn rewind(&mut self, tick: Tick) {
        assert!(self.at(tick).is_some(), "tick {tick} is no longer kept");
        let slot = self.slot(tick);
        self.newest.clone_from(self.ring[slot].as_ref().expect("just checked"));
        self.withdraw_later_cues();
    }

    /// Goes on from another world.
    pub fn anchor(&mut self, world: World) {
        self.oldest = world.tick();
        self.newest = world;
        self.anchors += 1;
        self.keep_copy();
        self.withdraw_later_cues();
    }

    /// Takes the place of `old`, with its counts and with its cues as far as they still hold.
    pub(crate) fn inherit(&mut self, old: &Self) {
        self.cues.clone_from(&old.cues);
        self.last_cue_id = old.last_cue_id;
        self.steps = old.steps;
        self.anchors = old.anchors + 1;
        self.withdraw_later_cues();
    }

    /// Takes the place of the timeline of an earlier match, whose versions and cues' ids it leaves behind.
    pub(crate) fn follow(&mut self, earlier: &Self) {
        self.last_cue_id = earlier.last_cue_id;
        self.anchors = earlier.version() + 1;
    }

    /// Goes on with other code, from a world of that code's.
    pub(crate) fn swap(&mut self, program: Arc<dyn Program>, world: World) {
        self.program = program;
        self.anchor(world);
    }

    /// Takes two ticks in a row that were not simulated here, and the cues that go with them.
    pub(crate) fn show(
        &mut self,
        previous: &World,
        current: &World,
        cues: impl Iterator<Item = (Tick, Cue)>,
    ) {
        self.oldest = previous.tick();
        for world in [previous, current] {
            self.newest.clone_from(world);
            self.keep_copy();
        }
        self.steps += 1;
        self.list_given_cues(cues);
    }

    /// Takes the one tick that follows the newest, which was not simulated here, and its cues.
    pub(crate) fn show_next(&mut self, world: World, cues: impl Iterator<Item = (Tick, Cue)>) {
        self.newest = world;
        self.keep_copy();
        self.steps += 1;
        self.list_given_cues(cues);
    }

    /// Forgets all cues, for a jump after which they should be heard again.
    pub(crate) fn forget_cues(&mut self) {
        self.cues.clear();
        self.rewound_cues.clear();
    }

    fn slot(&self, tick: Tick) -> usize {
        (tick.0 % self.ring.len() as u64) as usize
    }

    /// Copies the newest world into the ring, reusing the memory of the one that it replaces.
    fn keep_copy(&mut self) {
        self.uncopied.clear();
        let slot = self.slot(self.newest.tick());
        match &mut self.ring[slot] {
            Some(copy) => copy.clone_from(&self.newest),
            empty => *empty = Some(self.newest.clone()),
        }
    }

    fn withdraw_later_cues(&mut self) {
        let first_later = self.cues.partition_point(|cue| cue.tick <= self.newest.tick());
        for cue in self.cues.drain(first_later..).rev() {
            self.rewound_cues.push_front(cue);
        }
    }

    /// Lists the cues of the newest tick. One that was rewound and has come again keeps its id.
    fn list_simulated_cues(&mut self) {
        let tick = self.newest.tick();
        let past_count = self.rewound_cues.partition_point(|old| old.tick <= tick);
        let of_this_tick = self.rewound_cues.drain(..past_count).filter(|old| old.tick == tick);
        let mut old_cues = OldCues::new(of_this_tick.map(|old| (old.cue, old.id)));

        for &cue in self.newest.cues().iter() {
            let id = old_cues.take_id_of(&cue).unwrap_or_else(|| {
                self.last_cue_id += 1;
                self.last_cue_id
            });
            self.cues.push_back(PresentedCue { id, tick, cue });
        }
        self.forget_old_cues();
    }

    fn list_given_cues(&mut self, cues: impl Iterator<Item = (Tick, Cue)>) {
        for (tick, cue) in cues {
            self.last_cue_id += 1;
            self.cues.push_back(PresentedCue { id: self.last_cue_id, tick, cue });
        }
        self.forget_old_cues();
    }

    fn forget_old_cues(&mut self) {
        let tick = self.newest.tick();
        while self.cues.front().is_some_and(|cue| cue.tick + CUE_TICKS < tick) {
            self.cues.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::tests::new_world;
    use tickwright_sim::{Game, Orders, Rules, Seat, Vec2, program};

    const FATAL_TICK: Tick = Tick(100);

    /// It sums its inputs, and panics after it has changed the world.
    #[derive(Default)]
    struct Doomed;

    impl Game for Doomed {
        const NAME: &str = "doomed";
        type Input = u8;
        type Command = ();

        fn rules(rules: &mut Rules<Self>) {
            rules.resource::<u64>("sum");
            rules.system(|step| {
                *step.resource_mut::<u64>() += u64::from(step.input(Seat(0)));
                assert!(step.tick() < FATAL_TICK, "it was meant to");
            });
        }
    }

    /// It cues as many thuds as its input says, and then a bell.
    #[derive(Default)]
    struct Noisy;

    impl Game for Noisy {
        const NAME: &str = "noisy";
        type Input = u8;
        type Command = ();

        fn rules(rules: &mut Rules<Self>) {
            rules.system(|step| {
                for _ in 0..step.input(Seat(0)) {
                    step.cue(Cue::new("thud", Vec2::ZERO));
                }
                step.cue(Cue::new("bell", Vec2::ZERO));
            });
        }
    }

    #[test]
    fn cues_that_come_again_keep_their_ids_and_only_the_others_get_new_ones() {
        let program = program::<Noisy>();
        let mut timeline = Timeline::new(program.clone(), new_world(&*program, 1, 0), 8);
        let mut play_from = |from: u64, inputs: &[u8]| {
            timeline.rewind(Tick(from));
            for &input in inputs {
                let mut orders = Orders::<Noisy>::default();
                orders.input = input;
                let mut frame = Frame::default();
                frame.add(Seat(0), orders.encode());
                timeline.step(&frame).unwrap();
            }
            timeline.cues().map(|cue| cue.id).collect::<Vec<_>>()
        };

        assert_eq!(play_from(0, &[2, 2, 1]), [1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(play_from(0, &[3, 1]), [1, 2, 9, 3, 4, 6]);
        assert_eq!(play_from(1, &[2, 1]), [1, 2, 9, 3, 4, 10, 6, 7, 8]);
    }

    #[test]
    fn one_that_copies_rarely_has_the_last_good_tick_after_a_panic() {
        let program = program::<Doomed>();
        let mut timeline = Timeline::new(program.clone(), new_world(&*program, 1, 0), 2);
        timeline.copy_rarely(true);

        for tick in 1..=FATAL_TICK.0 {
            let mut orders = Orders::<Doomed>::default();
            orders.input = tick as u8;
            let mut frame = Frame::default();
            frame.add(Seat(0), orders.encode());
            assert_eq!(timeline.step(&frame).is_ok(), tick < FATAL_TICK.0);
        }
        let last_good = timeline.at(FATAL_TICK - 1).unwrap();
        assert_eq!(*last_good.resource::<u64>(), (1..FATAL_TICK.0).sum::<u64>());
    }
}
