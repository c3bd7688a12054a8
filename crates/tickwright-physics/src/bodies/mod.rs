//! Rigid bodies and their joints.

mod body;
mod collider;
mod collision;
mod contact;
mod digest;
mod geometry;
mod joint;
mod probe;
mod queries;
mod record;
mod rod;
mod sleep;
mod solver;
mod step;
mod stored;
mod table;
mod touch;
mod tuning;

pub use body::Body;
pub use collider::{Collider, Form};
pub use contact::Contact;
pub use joint::{Joint, JointKind};

use crate::range::is_bounded;
use crate::{Error, LinkId};
use contact::ContactList;
use record::{BodyRecord, JointRecord};
use serde::{Deserialize, Serialize};
use step::Workspace;
use table::{Slot, Table};
use tickwright_sim::{Revision, Scratch, Vec2};
use touch::Touch;

/// Names one of the [`Bodies`]. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BodyId(u64);

/// Names a joint between two [`Bodies`]. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JointId(u64);

/// Every rigid body and joint of a match. Register it with `rules.state::<Bodies>("bodies")` and
/// [`step`](Self::step) it once a tick.
///
/// A method that is given the id of something that has gone does nothing.
///
/// ```
/// # use tickwright_physics::*;
/// # use tickwright_sim::Vec2;
/// let ground = [Vec2::new(-10.0, 0.0), Vec2::new(10.0, 0.0), Vec2::new(0.0, -5.0)];
/// let terrain = Terrain::new([&ground[..]])?;
/// let environment = Environment::new(Vec2::new(0.0, -10.0), 0.1);
///
/// // Drop a ball with a radius of 0.5 from a height of 3.
/// let mut bodies = Bodies::default();
/// let circle = Collider::new(Form::Circle(Vec2::ZERO, 0.5), 1.0);
/// let ball = bodies.add(Body::new(Vec2::new(0.0, 3.0), [circle]))?;
/// for _ in 0..180 {
///     bodies.step(&terrain, &environment);
/// }
///
/// let height = bodies.get(ball).unwrap().position.y;
/// assert!((height - 0.5).abs() < 0.05);
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct Bodies {
    /// By id.
    bodies: Table<BodyRecord>,
    /// By id.
    joints: Table<JointRecord>,
    /// Those of the bodies that are awake. Sorted.
    touches: Vec<Touch>,
    /// Those of the bodies that sleep, by their island.
    sleeping_touches: Table<Touch>,
    /// Islands that the next step wakes, and fixed bodies that have been taken from under some.
    disturbed: Vec<BodyId>,
    /// Bodies that have not yet parted from a link that they were added across. Sorted.
    ignored_pairs: Vec<(BodyId, LinkId)>,
    counters: Counters,

    // These follow from the above.
    /// Sorted. Until the next step, some may be gaps.
    awake_bodies: Vec<Slot>,
    /// Likewise, the joints of those.
    awake_joints: Vec<Slot>,
    /// Changes with the slots, the places or the touches of the bodies that are fixed or asleep.
    resting_revision: Option<Revision>,

    // These last until the next step.
    contact_list: ContactList,
    broken: Vec<(JointId, Joint)>,
    /// Made by the first step that has work to do, so that a copy does not pay for it.
    workspace: Option<Box<Workspace>>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Counters {
    /// Bodies and joints take their ids from the same count.
    next_id: u64,
    /// `next_id` at the last step. A body with this id or a later one has not been stepped yet.
    first_new_id: u64,
    /// The steps in which something was awake. It wraps.
    steps: u8,
    /// The hash of the ground and the conditions of the last step.
    surroundings: u64,
}

impl Bodies {
    /// Adds a body.
    pub fn add(&mut self, body: Body) -> Result<BodyId, Error> {
        let record = BodyRecord::new(body)?;
        let id = BodyId(self.allocate_id());
        self.insert_body(id, record);
        Ok(id)
    }

    fn allocate_id(&mut self) -> u64 {
        let id = self.counters.next_id;
        self.counters.next_id += 1;
        id
    }

    /// Stores a body that is newer than all others.
    fn insert_body(&mut self, id: BodyId, record: BodyRecord) {
        let is_awake = record.activity.is_awake();
        let slot = self.bodies.push(id.0, record);
        if is_awake {
            self.awake_bodies.push(slot);
        } else {
            self.note_change_at_rest();
        }
    }

    /// Removes a body and its joints.
    pub fn remove(&mut self, id: BodyId) {
        let Some(slot) = self.bodies.find(id.0) else { return };
        let joint_count = self.bodies[slot].joint_count as usize;
        let its_joints = self.joints().filter(|(_, joint)| joint.bodies.contains(&id));
        let its_joints: Scratch<JointId> = its_joints.take(joint_count).map(|(id, _)| id).collect();
        for &joint in &its_joints {
            self.remove_joint(joint);
        }
        self.ignored_pairs.retain(|(body, _)| *body != id);

        let activity = self.bodies.remove(slot).activity;
        if !activity.is_awake() {
            self.disturbed.push(activity.island().unwrap_or(id));
            self.note_change_at_rest();
        }
    }

    /// Joins two bodies. The joint breaks when it bears a force of more than `strength`, which
    /// may be infinite. Bodies that are welded, hinged or on a slider pass through each other.
    pub fn join(
        &mut self,
        bodies: [BodyId; 2],
        kind: JointKind,
        strength: f32,
    ) -> Result<JointId, Error> {
        let slots = self.slots_of_joint(bodies)?;
        let joint = Joint::new(bodies, slots.map(|slot| &self.bodies[slot].body), kind, strength);
        let record = JointRecord::new(joint, slots)?;

        let id = JointId(self.allocate_id());
        self.insert_joint(id, record);
        for slot in slots {
            self.disturb(slot);
        }
        Ok(id)
    }

    fn slots_of_joint(&self, bodies: [BodyId; 2]) -> Result<[Slot; 2], Error> {
        match bodies.map(|id| self.bodies.find(id.0)) {
            [Some(first), Some(second)] if first != second => Ok([first, second]),
            _ => Err(Error::BadBodies),
        }
    }

    /// Stores a joint that is newer than all others.
    fn insert_joint(&mut self, id: JointId, record: JointRecord) {
        for slot in record.slots {
            self.bodies[slot].joint_count += 1;
        }
        let is_awake = record.is_awake(&self.bodies);
        let slot = self.joints.push(id.0, record);
        if is_awake {
            self.awake_joints.push(slot);
        }
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, id: JointId) {
        let Some(slot) = self.joints.find(id.0) else { return };
        for body in self.joints.remove(slot).slots {
            self.bodies[body].joint_count -= 1;
            self.disturb(body);
        }
    }

    /// A body as it stands.
    pub fn get(&self, id: BodyId) -> Option<&Body> {
        self.bodies.find(id.0).map(|slot| &self.bodies[slot].body)
    }

    /// Every body, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.bodies.iter().map(|(id, record)| (BodyId(id), &record.body))
    }

    /// A joint as it stands.
    pub fn joint(&self, id: JointId) -> Option<&Joint> {
        self.joints.find(id.0).map(|slot| &self.joints[slot].joint)
    }

    /// Every joint, oldest first.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &Joint)> {
        self.joints.iter().map(|(id, record)| (JointId(id), &record.joint))
    }

    /// Gives a body momentum at a point in the world, which wakes it. Numbers that are not finite
    /// do nothing.
    pub fn push(&mut self, id: BodyId, point: Vec2, impulse: Vec2) {
        let Some(slot) = self.bodies.find(id.0) else { return };
        let record = &self.bodies[slot];
        let angular_impulse = (point - record.centre()).perp_dot(impulse);
        let velocity = record.body.velocity + impulse * record.bulk.inverse_mass;
        let spin = record.body.spin + angular_impulse * record.bulk.inverse_inertia;

        let is_valid = [point, impulse, velocity, Vec2::splat(spin)].into_iter().all(is_bounded);
        if is_valid && !record.body.fixed && impulse != Vec2::ZERO {
            let body = &mut self.bodies[slot].body;
            body.velocity = velocity;
            body.spin = spin;
            self.disturb(slot);
        }
    }

    /// Throws each body within `radius` away from `centre`, with a momentum that falls evenly from
    /// `impulse` there to nothing at the edge.
    pub fn explode(&mut self, centre: Vec2, radius: f32, impulse: f32) {
        let caught: Scratch<(BodyId, Vec2)> = self.near(centre, radius).collect();
        for &(id, point) in &caught {
            let away = match (point - centre).try_normalize() {
                Some(away) => away,
                // The centre is inside the body.
                None => self
                    .get(id)
                    .map_or(Vec2::ZERO, |body| (body.position - centre).normalize_or_zero()),
            };
            let falloff = 1.0 - point.distance(centre) / radius;
            self.push(id, point, away * impulse * falloff);
        }
    }
}
