//! Rigid bodies as part of the world.
//!
//! They are described, and hashed, in our own terms. Rapier's exact state is stored beside that,
//! under its version: with it a match goes on bit for bit, and without it the bodies are built anew.

use super::backend::Backend;
use super::{Bodies, Description};
use crate::Error;
use rapier2d::prelude as rapier;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_bytes::ByteBuf;
use std::borrow::Cow;
use tickwright_sim::{State, StateHasher};

/// Names the layout of [`Backend`], and so of all of Rapier that is in it.
const LAYOUT: &str = "rapier 0.36.1, 1";
/// A greater count of ids is damage, and could overflow.
const MAX_NEXT_ID: u64 = 1 << 60;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    state: Cow<'a, Description>,
    /// The name of the backend's layout, and its bytes.
    exact: Option<(Cow<'a, str>, ByteBuf)>,
}

impl State for Bodies {
    fn copy_from(&mut self, other: &Self) {
        let Description { bodies, joints, next_id, first_new_id, ignored_pairs, touching } =
            &other.state;
        self.state.bodies.clone_from(bodies);
        self.state.joints.clone_from(joints);
        self.state.next_id = *next_id;
        self.state.first_new_id = *first_new_id;
        self.state.ignored_pairs.clone_from(ignored_pairs);
        self.state.touching.clone_from(touching);

        if self.backend.is_some() {
            self.spare_backend = self.backend.take();
        }
        if let Some(theirs) = &other.backend {
            let mut ours = self.spare_backend.take().unwrap_or_default();
            ours.copy_from(theirs);
            self.backend = Some(ours);
        }
    }

    fn hash(&self, hasher: &mut StateHasher) {
        hasher.value(&self.state);
    }

    // Not part of every game's probe, so that a game with no bodies is built without Rapier.
    fn probe(hasher: &mut StateHasher) {
        super::probe::hash_fallen_blocks(hasher);
    }
}

impl Serialize for Bodies {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut stored = Stored { state: Cow::Borrowed(&self.state), exact: None };
        if let Some(backend) = &self.backend {
            let bytes = postcard::to_stdvec(backend).map_err(ser::Error::custom)?;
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
    #[error("Rapier's state is damaged")]
    DamagedBackend,
    #[error(transparent)]
    Invalid(#[from] Error),
}

fn restore(stored: Stored) -> Result<Bodies, RestoreError> {
    let state = stored.state.into_owned();
    for body in state.bodies.values() {
        body.check()?;
    }
    for joint in state.joints.values() {
        joint.check()?;
    }
    if !state.has_valid_ids() {
        return Err(RestoreError::WrongId);
    }

    let backend = match stored.exact {
        _ if state.bodies.is_empty() => None,
        Some((layout, bytes)) if layout == LAYOUT => Some(decode_backend(&state, &bytes)?),
        _ => Some(rebuild_backend(&state)),
    };
    Ok(Bodies { state, backend, ..Bodies::default() })
}

impl Description {
    /// Whether every id has been given out, and every reference is to a body that exists.
    fn has_valid_ids(&self) -> bool {
        let exists = |body| self.bodies.get(body).is_some();
        let joins_two_bodies = self.joints.values().all(|joint| {
            let [first, second] = &joint.bodies;
            first != second && exists(first) && exists(second)
        });
        joins_two_bodies
            && self.next_id <= MAX_NEXT_ID
            && self.bodies.keys().all(|id| id.0 < self.next_id)
            && self.joints.keys().all(|id| id.0 < self.next_id)
            && self.ignored_pairs.iter().all(|(body, _)| exists(body))
    }
}

/// A backend that has the bodies and joints, and remembers no contacts.
fn rebuild_backend(state: &Description) -> Box<Backend> {
    let mut backend = Box::<Backend>::default();
    for (&id, body) in state.bodies.iter() {
        backend.add_body(id, body);
    }
    for (&id, joint) in state.joints.iter() {
        backend.add_joint(id, joint);
    }
    backend
}

/// Checks what our own code relies on. Rapier checks nothing; if it panics, the match ends with
/// an error.
fn decode_backend(state: &Description, bytes: &[u8]) -> Result<Box<Backend>, RestoreError> {
    let Ok(backend) = postcard::from_bytes::<Box<Backend>>(bytes) else {
        return Err(RestoreError::DamagedBackend);
    };

    let world = &backend.world;
    let is_valid = backend.bodies.keys().eq(state.bodies.keys())
        && backend.joints.keys().eq(state.joints.keys())
        && backend.bodies.values().all(|&body| exists_with_colliders(world, body))
        && backend.link_proxies.values().all(|&proxy| exists_with_colliders(world, proxy))
        && backend.joints.values().all(|&joint| world.impulse_joints.contains(joint));
    if is_valid { Ok(backend) } else { Err(RestoreError::DamagedBackend) }
}

fn exists_with_colliders(world: &rapier::PhysicsWorld, handle: rapier::RigidBodyHandle) -> bool {
    let Some(body) = world.bodies.get(handle) else { return false };
    let colliders = body.colliders();
    !colliders.is_empty() && colliders.iter().all(|&collider| world.colliders.contains(collider))
}
