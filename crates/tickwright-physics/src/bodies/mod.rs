//! Rigid bodies, on Rapier.

mod body;
mod engine;
mod joint;
mod sorted;
mod stand_ins;
mod stepping;
mod stored;

use crate::range::moderate;
use crate::{Error, LinkId, Thing};
pub use body::{Body, Collider, Form};
use engine::Engine;
pub use joint::{Joint, JointKind};
use rapier2d::prelude::Ray;
use serde::{Deserialize, Serialize};
use sorted::Sorted;
pub use stepping::Contact;
use tickwright_sim::{Scratch, Vec2};

/// Names one of the [`Bodies`]. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BodyId(u64);

/// Names a joint between two [`Bodies`]. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JointId(u64);

/// The bodies in our own terms: what is hashed, and what any release can read.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Description {
    bodies: Sorted<BodyId, Body>,
    joints: Sorted<JointId, Joint>,
    next_id: u64,
    /// `next_id` at the last step.
    stepped: u64,
    /// Bodies that have not yet parted from a link that they were added across. Sorted.
    passing: Vec<(BodyId, LinkId)>,
    /// The contacts of the last step. Sorted.
    touching: Vec<(Thing, BodyId)>,
}

/// Every rigid body and joint of a match. Register it with `rules.state::<Bodies>("bodies")` and
/// [`step`](Self::step) it once a tick.
///
/// A method that is given the id of something that has gone does nothing.
#[derive(Default)]
pub struct Bodies {
    state: Description,
    /// `None` while there are no bodies, so that a world without any costs nothing to copy.
    engine: Option<Box<Engine>>,
    /// The memory of the last engine, for the next.
    spare: Option<Box<Engine>>,
    contacts: Vec<Contact>,
    broken: Vec<(JointId, Joint)>,
}

impl Bodies {
    /// Adds a body.
    pub fn add(&mut self, body: Body) -> Result<BodyId, Error> {
        body.check()?;
        let id = BodyId(self.state.next_id);
        self.state.next_id += 1;
        self.engine().add(id, &body);
        self.state.bodies.add(id, body);
        Ok(id)
    }

    fn engine(&mut self) -> &mut Engine {
        self.engine.get_or_insert_with(|| {
            let mut engine = self.spare.take().unwrap_or_default();
            engine.copy_from(&Engine::default());
            engine
        })
    }

    /// Removes a body and its joints.
    pub fn remove(&mut self, id: BodyId) {
        let (Some(_), Some(engine)) = (self.state.bodies.remove(&id), &mut self.engine) else {
            return;
        };
        for (joint, _) in self.state.joints.extract_if(|_, joint| joint.bodies.contains(&id)) {
            engine.joints.remove(&joint);
        }
        engine.bodies.remove(&id).and_then(|handle| engine.world.remove_body(handle));
        self.state.passing.retain(|(body, _)| *body != id);
        if self.state.bodies.is_empty() {
            self.spare = self.engine.take();
            self.state.touching.clear();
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
        let ends = self.get(bodies[0]).zip(self.get(bodies[1])).filter(|_| bodies[0] != bodies[1]);
        let joint = Joint::new(bodies, ends.ok_or(Error::BadBodies)?.into(), kind, strength);
        joint.check()?;
        let id = JointId(self.state.next_id);
        self.state.next_id += 1;
        self.engine().join(id, &joint);
        self.state.joints.add(id, joint);
        Ok(id)
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, id: JointId) {
        if let (Some(_), Some(engine)) = (self.state.joints.remove(&id), &mut self.engine) {
            engine.joints.remove(&id).and_then(|handle| engine.world.remove_impulse_joint(handle));
        }
    }

    /// A body as it stands.
    pub fn get(&self, id: BodyId) -> Option<&Body> {
        self.state.bodies.get(&id)
    }

    /// Every body, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.state.bodies.iter().map(|(&id, body)| (id, body))
    }

    /// A joint as it stands.
    pub fn joint(&self, id: JointId) -> Option<&Joint> {
        self.state.joints.get(&id)
    }

    /// Every joint, oldest first.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &Joint)> {
        self.state.joints.iter().map(|(&id, joint)| (id, joint))
    }

    /// Gives a body momentum at a point in the world. Numbers that are not finite do nothing.
    pub fn push(&mut self, id: BodyId, point: Vec2, impulse: Vec2) {
        if let (Some(body), Some(engine)) = (self.state.bodies.get_mut(&id), &mut self.engine)
            && moderate("", point).and(moderate("", impulse)).is_ok()
        {
            engine.body_mut(id).apply_impulse_at_point(impulse, point, true);
            engine.read(id, body);
        }
    }

    /// Throws each body within `radius` away from `centre`, with a momentum that falls evenly from
    /// `impulse` there to nothing at the edge.
    pub fn explode(&mut self, centre: Vec2, radius: f32, impulse: f32) {
        for &(id, point) in &self.near(centre, radius).collect::<Scratch<_>>() {
            let away = (point - centre).try_normalize();
            let away =
                away.unwrap_or((self.state.bodies[&id].position - centre).normalize_or_zero());
            self.push(id, point, away * impulse * (1.0 - point.distance(centre) / radius));
        }
    }

    /// The bodies within `radius` of `centre`, each with its closest point.
    pub(crate) fn near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = (BodyId, Vec2)> {
        self.state.bodies.keys().filter_map(move |&id| {
            let shapes = self.engine.as_ref()?.shapes(id);
            let points = shapes.map(|(shape, at)| shape.project_point(&at, centre, true).point);
            let closest =
                points.min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)))?;
            (closest.distance(centre) <= radius).then_some((id, closest))
        })
    }

    /// Each part of a body that the path meets: how far along it, and the normal there.
    pub(crate) fn crossed(
        &self,
        [from, to]: [Vec2; 2],
    ) -> impl Iterator<Item = (BodyId, f32, Vec2)> {
        let ray = Ray::new(from, to - from);
        self.engine.iter().flat_map(move |engine| {
            engine.bodies.keys().flat_map(move |&id| {
                engine.shapes(id).filter_map(move |(shape, at)| {
                    let hit = shape.cast_ray_and_get_normal(&at, &ray, 1.0, true)?;
                    Some((id, hit.time_of_impact, hit.normal))
                })
            })
        })
    }
}
