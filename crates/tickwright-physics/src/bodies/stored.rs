//! Rigid bodies as part of the world: copied, hashed, encoded, and checked when decoded.
//!
//! They are stored in two parts. One describes them as a game sees them, and any release can read
//! it. The other is what the solver remembers, under the name of its layout: with that a match goes
//! on bit for bit, and without it the bodies start awake and with no impulses.

use super::record::{Activity, BodyRecord, JointRecord};
use super::solver::MAX_IMPULSE;
use super::table::Row;
use super::touch::{ShapeKey, Touch};
use super::{Bodies, Body, BodyId, Joint, JointId};
use crate::{Error, LinkId, Thing};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_bytes::ByteBuf;
use std::borrow::Cow;
use std::collections::BTreeMap;
use tickwright_sim::{State, StateHasher};

/// Names the layout of [`Memory`], and the meaning of its numbers.
const LAYOUT: &str = "tickwright 1";
/// A greater count of ids is damage. It leaves as many again to be given out.
const MAX_NEXT_ID: u64 = ShapeKey::ID_LIMIT / 2;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    state: Description<'a>,
    /// The name of the memory's layout, and its bytes.
    exact: Option<(Cow<'a, str>, ByteBuf)>,
}

#[derive(Serialize, Deserialize)]
struct Description<'a> {
    bodies: BTreeMap<BodyId, Cow<'a, Body>>,
    joints: BTreeMap<JointId, Joint>,
    next_id: u64,
    #[serde(rename = "stepped")]
    first_new_id: u64,
    #[serde(rename = "passing")]
    ignored_pairs: Vec<(BodyId, LinkId)>,
    /// The pairs that were in contact in the last step. Sorted.
    touching: Vec<(Thing, BodyId)>,
}

/// What the solver remembers. The fields are those of [`Bodies`].
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Memory {
    /// One for each body.
    activities: Vec<Activity>,
    /// One for each joint.
    joint_impulses: Vec<[f32; 3]>,
    touches: Vec<Touch>,
    sleeping_touches: Vec<(BodyId, Touch)>,
    disturbed: Vec<BodyId>,
    steps: u8,
    surroundings: u64,
}

impl State for Bodies {
    fn copy_from(&mut self, other: &Self) {
        self.bodies.copy_from(&other.bodies);
        self.joints.copy_from(&other.joints);
        self.touches.clone_from(&other.touches);
        self.sleeping_touches.copy_from(&other.sleeping_touches);
        self.disturbed.clone_from(&other.disturbed);
        self.ignored_pairs.clone_from(&other.ignored_pairs);
        self.counters = other.counters;
        self.awake_bodies.clone_from(&other.awake_bodies);
        self.awake_joints.clone_from(&other.awake_joints);
        self.resting_revision = other.resting_revision;
        self.contact_list.forget();
        self.contact_list.parted.clone_from(&other.contact_list.parted);
        self.broken.clone_from(&other.broken);
    }

    fn hash(&self, hasher: &mut StateHasher) {
        let touches = self.touches.iter().map(|touch| touch.digest(0)).fold(0, u64::wrapping_add);
        let sleeping_touches = self.sleeping_touches.digest();
        hasher.value(&[self.bodies.digest(), self.joints.digest(), touches, sleeping_touches]);
        hasher.value(&(&self.disturbed, &self.ignored_pairs, self.counters));
    }

    // Not part of every game's probe, so that a game with no bodies is built without their solver.
    fn probe(hasher: &mut StateHasher) {
        super::probe::hash_fallen_blocks(hasher);
    }
}

impl Bodies {
    fn describe(&self) -> Description<'_> {
        let sleeping = self.sleeping_touches.iter().map(|(_, touch)| touch);
        let pressed = sleeping.chain(&self.touches).filter(|touch| touch.is_pressed);
        let mut touching: Vec<_> = pressed.map(Touch::things).collect();
        touching.sort_unstable();
        touching.dedup();

        Description {
            bodies: self.iter().map(|(id, body)| (id, Cow::Borrowed(body))).collect(),
            joints: self.joints().map(|(id, joint)| (id, *joint)).collect(),
            next_id: self.counters.next_id,
            first_new_id: self.counters.first_new_id,
            ignored_pairs: self.ignored_pairs.clone(),
            touching,
        }
    }

    fn memory(&self) -> Memory {
        let sleeping_touches = self.sleeping_touches.iter();
        Memory {
            activities: self.bodies.iter().map(|(_, record)| record.activity).collect(),
            joint_impulses: self.joints.iter().map(|(_, record)| record.impulses).collect(),
            touches: self.touches.clone(),
            sleeping_touches: sleeping_touches.map(|(id, touch)| (BodyId(id), *touch)).collect(),
            disturbed: self.disturbed.clone(),
            steps: self.counters.steps,
            surroundings: self.counters.surroundings,
        }
    }
}

impl Serialize for Bodies {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut stored = Stored { state: self.describe(), exact: None };
        let memory = self.memory();
        if memory != Memory::default() {
            let bytes = postcard::to_stdvec(&memory).map_err(ser::Error::custom)?;
            stored.exact = Some((LAYOUT.into(), bytes.into()));
        }
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bodies {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        restore(stored).map_err(de::Error::custom)
    }
}

#[derive(Debug, thiserror::Error)]
enum RestoreError {
    #[error("the id of a body or a joint is wrong")]
    WrongId,
    #[error("what the solver remembers of the bodies is damaged")]
    DamagedMemory,
    #[error(transparent)]
    Invalid(#[from] Error),
}

fn restore(Stored { state, exact }: Stored) -> Result<Bodies, RestoreError> {
    if !state.has_valid_ids() {
        return Err(RestoreError::WrongId);
    }
    let memory = match exact {
        Some((layout, bytes)) if layout == LAYOUT => postcard::from_bytes::<Memory>(&bytes)
            .ok()
            .filter(|memory| memory.fits(&state))
            .ok_or(RestoreError::DamagedMemory)?,
        _ => Memory::made_up_for(&state),
    };

    let mut bodies = Bodies::default();
    for ((id, body), activity) in state.bodies.into_iter().zip(memory.activities) {
        let mut record = BodyRecord::new(body.into_owned())?;
        record.activity = activity;
        bodies.insert_body(id, record);
    }
    for ((id, joint), impulses) in state.joints.into_iter().zip(memory.joint_impulses) {
        let slots = bodies.slots_of_joint(joint.bodies).map_err(|_| RestoreError::WrongId)?;
        let mut record = JointRecord::new(joint, slots)?;
        record.impulses = impulses;
        bodies.insert_joint(id, record);
    }
    for (island, touch) in memory.sleeping_touches {
        bodies.sleeping_touches.push(island.0, touch);
    }

    bodies.touches = memory.touches;
    bodies.disturbed = memory.disturbed;
    bodies.ignored_pairs = state.ignored_pairs;
    bodies.counters.next_id = state.next_id;
    bodies.counters.first_new_id = state.first_new_id;
    bodies.counters.steps = memory.steps;
    bodies.counters.surroundings = memory.surroundings;
    Ok(bodies)
}

impl Description<'_> {
    /// Whether every id has been given out, and every ignored pair has a body that exists.
    fn has_valid_ids(&self) -> bool {
        self.next_id <= MAX_NEXT_ID
            && self.bodies.keys().all(|id| id.0 < self.next_id)
            && self.joints.keys().all(|id| id.0 < self.next_id)
            && self.ignored_pairs.iter().all(|(body, _)| self.bodies.contains_key(body))
    }
}

impl Memory {
    /// It has only that the touching pairs were pressed, so that their contacts do not begin anew.
    fn made_up_for(state: &Description) -> Self {
        let pressed = state.touching.iter().map(|&(other, body)| Touch {
            other: ShapeKey::of_thing(other),
            own: ShapeKey::of_part(body, 0),
            is_pressed: true,
            was_pressed: true,
            ..Touch::default()
        });
        let mut touches: Vec<_> = pressed.collect();
        touches.sort_unstable_by_key(Touch::key);

        Self {
            activities: state.bodies.values().map(|body| Activity::of_new(body)).collect(),
            joint_impulses: vec![[0.0; 3]; state.joints.len()],
            touches,
            ..Self::default()
        }
    }

    /// Whether it goes with these bodies and joints, and has only numbers that a step could leave.
    fn fits(&self, state: &Description) -> bool {
        let sleeping = self.sleeping_touches.iter().map(|(_, touch)| touch);
        let touch_numbers = sleeping.chain(&self.touches).flat_map(Touch::numbers).flatten();
        let mut numbers = touch_numbers.chain(self.joint_impulses.iter().flatten().copied());
        let mut bodies = state.bodies.values().zip(&self.activities);

        self.activities.len() == state.bodies.len()
            && self.joint_impulses.len() == state.joints.len()
            && bodies.all(|(body, &activity)| body.fixed == (activity == Activity::Fixed))
            && self.touches.is_sorted_by_key(Touch::key)
            && numbers.all(|number| number.abs() < MAX_IMPULSE)
    }
}
