//! Rigid bodies, on Rapier.

mod backend;
mod body;
mod collider;
mod contact;
mod joint;
mod probe;
mod proxies;
mod sorted_map;
mod step;
mod stored;

pub use body::Body;
pub use collider::{Collider, Form};
pub use contact::Contact;
pub use joint::{Joint, JointKind};

use crate::range::is_bounded;
use crate::{Error, Hit, LinkId, Thing};
use backend::Backend;
use rapier2d::prelude::Ray;
use serde::{Deserialize, Serialize};
use sorted_map::SortedMap;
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
    bodies: SortedMap<BodyId, Body>,
    joints: SortedMap<JointId, Joint>,
    /// Bodies and joints take their ids from the same count.
    next_id: u64,
    /// `next_id` at the last step. A body with this id or a later one has not been stepped yet.
    #[serde(rename = "stepped")]
    first_new_id: u64,
    /// Bodies that have not yet parted from a link that they were added across. Sorted.
    #[serde(rename = "passing")]
    ignored_pairs: Vec<(BodyId, LinkId)>,
    /// The pairs that were in contact in the last step. Sorted.
    touching: Vec<(Thing, BodyId)>,
}

impl Description {
    fn allocate_id(&mut self) -> u64 {
        let id = self.next_id;
        self.next_id += 1;
        id
    }
}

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
    state: Description,
    /// `None` while there are no bodies, so that a world without any costs nothing to copy.
    backend: Option<Box<Backend>>,
    /// The memory of the last backend, for the next.
    spare_backend: Option<Box<Backend>>,
    contacts: Vec<Contact>,
    broken: Vec<(JointId, Joint)>,
}

impl Bodies {
    /// Adds a body.
    pub fn add(&mut self, body: Body) -> Result<BodyId, Error> {
        body.check()?;
        let id = BodyId(self.state.allocate_id());
        self.ensure_backend().add_body(id, &body);
        self.state.bodies.insert(id, body);
        Ok(id)
    }

    /// The backend, which is made empty if there is none.
    fn ensure_backend(&mut self) -> &mut Backend {
        self.backend.get_or_insert_with(|| {
            let mut backend = self.spare_backend.take().unwrap_or_default();
            backend.copy_from(&Backend::default());
            backend
        })
    }

    /// Removes a body and its joints.
    pub fn remove(&mut self, id: BodyId) {
        if self.state.bodies.remove(&id).is_none() {
            return;
        }
        let Some(backend) = &mut self.backend else { return };

        // Rapier removes its own joints with the body.
        for (joint, _) in self.state.joints.extract_if(|_, joint| joint.bodies.contains(&id)) {
            backend.joints.remove(&joint);
        }
        if let Some(handle) = backend.bodies.remove(&id) {
            backend.world.remove_body(handle);
        }
        self.state.ignored_pairs.retain(|(body, _)| *body != id);

        if self.state.bodies.is_empty() {
            self.spare_backend = self.backend.take();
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
        if bodies[0] == bodies[1] {
            return Err(Error::BadBodies);
        }
        let first = self.get(bodies[0]).ok_or(Error::BadBodies)?;
        let second = self.get(bodies[1]).ok_or(Error::BadBodies)?;
        let joint = Joint::new(bodies, [first, second], kind, strength);
        joint.check()?;

        let id = JointId(self.state.allocate_id());
        self.ensure_backend().add_joint(id, &joint);
        self.state.joints.insert(id, joint);
        Ok(id)
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, id: JointId) {
        self.state.joints.remove(&id);
        if let Some(backend) = &mut self.backend
            && let Some(handle) = backend.joints.remove(&id)
        {
            backend.world.remove_impulse_joint(handle);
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
        if is_bounded(point)
            && is_bounded(impulse)
            && let Some(body) = self.state.bodies.get_mut(&id)
            && let Some(backend) = &mut self.backend
        {
            backend.body_mut(id).apply_impulse_at_point(impulse, point, true);
            backend.read_back(id, body);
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
                None => (self.state.bodies[&id].position - centre).normalize_or_zero(),
            };
            let falloff = 1.0 - point.distance(centre) / radius;
            self.push(id, point, away * impulse * falloff);
        }
    }

    /// The bodies within `radius` of `centre`, each with its closest point.
    pub(crate) fn near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = (BodyId, Vec2)> {
        self.state.bodies.keys().filter_map(move |&id| {
            let closest = self.backend.as_ref()?.closest_point(id, centre)?;
            (closest.distance(centre) <= radius).then_some((id, closest))
        })
    }

    /// Where the path meets each collider of each body, or `None` if there are no bodies.
    pub(crate) fn ray_hits(&self, path: [Vec2; 2]) -> Option<impl Iterator<Item = Hit>> {
        let backend = self.backend.as_ref()?;
        let ray = Ray::new(path[0], path[1] - path[0]);
        let hits = backend.bodies.keys().flat_map(move |&id| {
            backend.shapes(id).filter_map(move |(shape, pose)| {
                let hit = shape.cast_ray_and_get_normal(&pose, &ray, 1.0, true)?;
                Some(Hit::on_path(path, Thing::Body(id), hit.time_of_impact, hit.normal))
            })
        });
        Some(hits)
    }
}
