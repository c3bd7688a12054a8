//! Rigid bodies as part of the world.
//!
//! They are described, and hashed, in our own terms. Rapier's exact state rides along under its
//! version: with it a match goes on bit for bit, and without it the bodies are built anew.

use super::engine::Engine;
use super::{Bodies, Description};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_bytes::ByteBuf;
use std::borrow::Cow;
use tickwright_sim::{State, StateHasher};

/// Names the layout of [`Engine`], and so of all of Rapier that is in it.
const LAYOUT: &str = "rapier 0.36.1, 1";

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    state: Cow<'a, Description>,
    exact: Option<(Cow<'a, str>, ByteBuf)>,
}

impl State for Bodies {
    fn copy_from(&mut self, other: &Self) {
        let Description { bodies, joints, next_id, stepped, passing, touching } = &other.state;
        self.state.bodies.clone_from(bodies);
        self.state.joints.clone_from(joints);
        self.state.next_id = *next_id;
        self.state.stepped = *stepped;
        self.state.passing.clone_from(passing);
        self.state.touching.clone_from(touching);
        self.spare = self.engine.take().or(self.spare.take());
        if let Some(theirs) = &other.engine {
            self.engine.insert(self.spare.take().unwrap_or_default()).copy_from(theirs);
        }
    }

    fn hash(&self, hasher: &mut StateHasher) {
        hasher.value(&self.state);
    }
}

impl Serialize for Bodies {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = self.engine.as_ref().map(postcard::to_stdvec).transpose();
        let exact = bytes.map_err(ser::Error::custom)?.map(|bytes| (LAYOUT.into(), bytes.into()));
        Stored { state: Cow::Borrowed(&self.state), exact }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bodies {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        restore(Stored::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

fn restore(Stored { state, exact }: Stored) -> Result<Bodies, Box<dyn std::error::Error>> {
    let state = state.into_owned();
    state.bodies.values().try_for_each(super::Body::check)?;
    state.joints.values().try_for_each(super::Joint::check)?;
    let ids = || state.bodies.keys().map(|id| id.0).chain(state.joints.keys().map(|id| id.0));
    let named = || {
        (state.joints.values().flat_map(|joint| joint.bodies))
            .chain(state.passing.iter().map(|(body, _)| *body))
    };
    if state.next_id > 1 << 60
        || ids().any(|id| id >= state.next_id)
        || named().any(|body| state.bodies.get(&body).is_none())
        || state.joints.values().any(|joint| joint.bodies[0] == joint.bodies[1])
    {
        return Err("the id of a body or a joint is wrong".into());
    }
    let engine = match exact.filter(|(layout, _)| layout == LAYOUT) {
        _ if state.bodies.is_empty() => None,
        Some((_, bytes)) => Some(read_exact(&state, &bytes).ok_or("Rapier's state is damaged")?),
        None => {
            let mut engine = Box::<Engine>::default();
            state.bodies.iter().for_each(|(&id, body)| engine.add(id, body));
            state.joints.iter().for_each(|(&id, joint)| engine.join(id, joint));
            Some(engine)
        }
    };
    Ok(Bodies { state, engine, ..Bodies::default() })
}

/// Checks what our own code relies on. Rapier checks nothing; if it panics, the match ends with
/// an error.
fn read_exact(state: &Description, bytes: &[u8]) -> Option<Box<Engine>> {
    let engine: Box<Engine> = postcard::from_bytes(bytes).ok()?;
    let world = &engine.world;
    let is_whole = |&handle| {
        world.bodies.get(handle).map(|body| body.colliders()).is_some_and(|parts| {
            !parts.is_empty() && parts.iter().all(|&part| world.colliders.contains(part))
        })
    };
    let sound = engine.bodies.keys().eq(state.bodies.keys())
        && engine.joints.keys().eq(state.joints.keys())
        && engine.bodies.values().chain(engine.links.values()).all(is_whole)
        && engine.joints.values().all(|&joint| world.impulse_joints.contains(joint));
    sound.then_some(engine)
}
