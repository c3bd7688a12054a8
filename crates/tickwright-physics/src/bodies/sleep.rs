//! Sleeping and waking.
//!
//! Bodies that touch or are joined make an *island*. When all of an island have been still for a
//! while it falls asleep, and costs nothing until something disturbs any of it.

use super::record::Activity;
use super::solver::{FIRST_BODY, Mover, Movers, STILL};
use super::table::Slot;
use super::touch::Touch;
use super::{Bodies, BodyId};
use crate::disjoint_sets::DisjointSets;
use tickwright_sim::Revision;

/// For how long an island must have been still.
const TICKS_TO_SLEEP: u8 = 30;
/// Islands are only looked for in one step out of so many.
const STEPS_PER_SEARCH: u8 = 8;

/// The movers of a tick as disjoint sets, each of which goes by its first.
#[derive(Default)]
pub struct Islands {
    sets: DisjointSets,
    /// For the first of each set, whether any of it must stay awake.
    is_restless: Vec<bool>,
}

impl Islands {
    fn separate(&mut self, mover_count: usize) {
        self.sets.reset(mover_count);
        self.is_restless.clear();
        self.is_restless.resize(mover_count, false);
    }

    fn join(&mut self, [a, b]: [Mover; 2]) {
        if a != STILL && b != STILL {
            self.sets.join(a, b);
        }
    }

    fn keep_awake(&mut self, mover: Mover) {
        let first = self.sets.find(mover);
        self.is_restless[first as usize] = true;
    }

    /// The first of its set, if that may sleep.
    fn sleeping_first_of(&mut self, mover: Mover) -> Option<Mover> {
        let first = self.sets.find(mover);
        (first >= FIRST_BODY && !self.is_restless[first as usize]).then_some(first)
    }
}

impl Bodies {
    /// Has the next step wake a body, or else starts its wait for sleep again.
    pub(super) fn disturb(&mut self, slot: Slot) {
        match self.bodies[slot].activity {
            Activity::Awake { .. } => self.bodies[slot].activity = Activity::JUST_WOKEN,
            Activity::Asleep { island } if self.disturbed.last() != Some(&island) => {
                self.disturbed.push(island);
            }
            Activity::Asleep { .. } | Activity::Fixed => {}
        }
    }

    pub(super) fn disturb_each(&mut self, bodies: &[BodyId]) {
        for body in bodies {
            self.disturb(self.bodies.find(body.0).expect("the body exists"));
        }
    }

    pub(super) fn note_change_at_rest(&mut self) {
        self.resting_revision = Some(Revision::unique());
    }

    pub(super) fn wake_all(&mut self) {
        self.wake(|_| true);
    }

    /// Returns whether anything had been disturbed.
    pub(super) fn wake_disturbed(&mut self) -> bool {
        if self.disturbed.is_empty() {
            return false;
        }
        let mut disturbed = std::mem::take(&mut self.disturbed);
        disturbed.sort_unstable();

        // Those that are fixed bodies stand for the islands that rested on them.
        let known_count = disturbed.len();
        for (island, touch) in self.sleeping_touches.iter() {
            let is_disturbed = |body| disturbed[..known_count].binary_search(&body).is_ok();
            let has_lost_support =
                is_disturbed(touch.other.body()) || is_disturbed(touch.own.body());
            if has_lost_support && disturbed.last() != Some(&BodyId(island)) {
                disturbed.push(BodyId(island));
            }
        }
        disturbed.sort_unstable();
        disturbed.dedup();

        self.wake(|island| disturbed.binary_search(&island).is_ok());
        disturbed.clear();
        self.disturbed = disturbed;
        true
    }

    fn wake(&mut self, is_wanted: impl Fn(BodyId) -> bool) {
        for slot in 0..self.bodies.end() {
            if let Some(record) = self.bodies.get(slot)
                && record.activity.island().is_some_and(&is_wanted)
            {
                self.bodies[slot].activity = Activity::JUST_WOKEN;
            }
        }

        for slot in 0..self.sleeping_touches.end() {
            let island = BodyId(self.sleeping_touches.key(slot));
            if is_wanted(island) && self.sleeping_touches.get(slot).is_some() {
                self.touches.push(self.sleeping_touches.remove(slot));
            }
        }
        self.touches.sort_unstable_by_key(Touch::key);
        self.list_awake();
    }

    /// Lists what is awake anew, after any change to the slots or to what sleeps.
    pub(super) fn list_awake(&mut self) {
        let Self { bodies, joints, .. } = self;
        self.awake_bodies.clear();
        self.awake_bodies.extend(bodies.slots().filter(|&slot| bodies[slot].activity.is_awake()));
        self.awake_joints.clear();
        self.awake_joints.extend(joints.slots().filter(|&slot| joints[slot].is_awake(bodies)));
        self.note_change_at_rest();
    }

    /// Ends a step, which had these movers for each touch and each joint.
    pub(super) fn let_islands_sleep(
        &mut self,
        islands: &mut Islands,
        movers: &Movers,
        touches: &[[Mover; 2]],
        joints: &[[Mover; 2]],
    ) {
        if self.awake_bodies.is_empty() {
            return;
        }
        self.counters.steps = self.counters.steps.wrapping_add(1);
        let is_drowsy = |slot: Slot| {
            matches!(self.bodies[slot].activity, Activity::Awake { still_ticks: TICKS_TO_SLEEP.. })
        };
        // A body that is about to wake may be what holds up others.
        let is_time =
            self.counters.steps.is_multiple_of(STEPS_PER_SEARCH) && self.disturbed.is_empty();
        if !is_time || !self.awake_bodies.iter().copied().any(is_drowsy) {
            return;
        }

        islands.separate(movers.len());
        for &pair in touches.iter().chain(joints) {
            islands.join(pair);
        }
        for (mover, &slot) in (FIRST_BODY..).zip(&self.awake_bodies) {
            if !is_drowsy(slot) {
                islands.keep_awake(mover);
            }
        }
        // A link has to go on bearing the weight.
        for rod in movers.first_rod..movers.len() as Mover {
            islands.keep_awake(rod);
        }

        if (FIRST_BODY..movers.first_rod).any(|mover| islands.sleeping_first_of(mover).is_some()) {
            self.put_to_sleep(islands, touches);
        }
    }

    fn put_to_sleep(&mut self, islands: &mut Islands, touch_movers: &[[Mover; 2]]) {
        let Self { bodies, awake_bodies, sleeping_touches, .. } = self;
        let slot_of = |mover: Mover| awake_bodies[(mover - FIRST_BODY) as usize];

        for (mover, &slot) in (FIRST_BODY..).zip(&*awake_bodies) {
            let Some(first) = islands.sleeping_first_of(mover) else { continue };
            let island = BodyId(bodies.key(slot_of(first)));
            let record = &mut bodies[slot];
            record.activity = Activity::Asleep { island };
            record.body.velocity = Default::default();
            record.body.spin = 0.0;
        }

        let mut touch_movers = touch_movers.iter();
        self.touches.retain(|touch| {
            let [a, b] = *touch_movers.next().expect("each touch has movers");
            let Some(first) = islands.sleeping_first_of(a.max(b)) else { return true };
            sleeping_touches.push(bodies.key(slot_of(first)), touch.at_rest());
            false
        });

        self.awake_bodies.retain(|&slot| self.bodies[slot].activity.is_awake());
        self.awake_joints.retain(|&slot| self.joints[slot].is_awake(&self.bodies));
        self.note_change_at_rest();
    }
}
