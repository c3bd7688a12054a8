//! The types of scripts' arguments and results.

use crate::data::{Data, UnknownName};
use crate::rules::{Condition, NO_TEAM};
use serde::{Deserialize, Serialize};
use thiserror::Error;
use tickwright::physics::{self, NodeId, Truss};
use tickwright::scripts::Id;
use tickwright::{Entity, Seat, Vec2, World};

/// What a script is given in place of an id when there is none.
pub const NO_ID: i64 = -1;
/// Joints are numbered from here, above every entity, since shots count as nodes too.
const FIRST_JOINT: u64 = 1 << 23;
/// Scripts can create nothing more in a world with this many entities.
const MAX_ENTITIES: usize = 30_000;
const MAX_COORDINATE: f32 = 1e6;
const MAX_AMOUNT: f32 = 1e9;

/// A mistake in a script's call, which is raised in the script.
#[derive(Debug, Error)]
pub enum CallError {
    #[error("{0} is further than a million from the origin")]
    PointTooFar(Vec2),
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    #[error(transparent)]
    Physics(#[from] physics::Error),
}

// The engine takes a script function's error as text.
impl From<CallError> for String {
    fn from(error: CallError) -> Self {
        error.to_string()
    }
}

/// A position or a velocity. Scripts have a `Vec3`, whose z is ignored and given as 0.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(try_from = "PointArgument", into = "PointResult")]
pub struct Point(pub Vec2);

#[derive(Deserialize)]
#[serde(expecting = "a Vec3")]
struct PointArgument {
    x: f32,
    y: f32,
}

#[derive(Serialize)]
struct PointResult {
    x: f32,
    y: f32,
    z: f32,
}

impl TryFrom<PointArgument> for Point {
    type Error = CallError;

    fn try_from(PointArgument { x, y }: PointArgument) -> Result<Self, CallError> {
        let point = Vec2::new(x, y);
        if point.abs().max_element() <= MAX_COORDINATE {
            Ok(Self(point))
        } else {
            Err(CallError::PointTooFar(point))
        }
    }
}

impl From<Point> for PointResult {
    fn from(Point(Vec2 { x, y }): Point) -> Self {
        Self { x, y, z: 0.0 }
    }
}

/// Damage, metal or energy.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "f32")]
pub struct Amount(pub f32);

impl From<f32> for Amount {
    fn from(amount: f32) -> Self {
        // Mods say "all of it" with any huge number.
        Self(amount.clamp(-MAX_AMOUNT, MAX_AMOUNT))
    }
}

/// The id of a joint, or the [`Id`] of a shot.
#[derive(Clone, Copy, Deserialize)]
pub struct Node(f64);

impl Node {
    /// The id by which scripts know `joint`.
    pub fn id_of(joint: NodeId) -> i64 {
        (FIRST_JOINT + joint.index() as u64) as i64
    }

    /// `None` if it is not the id of a joint that exists.
    pub fn joint(self, truss: &Truss) -> Option<NodeId> {
        let index = (self.0 as u64).checked_sub(FIRST_JOINT)?;
        let joint = NodeId::at(u32::try_from(index).ok()?);
        truss.has_node(joint).then_some(joint)
    }

    pub fn entity(self) -> Entity {
        let Id(entity) = Id::from(self.0);
        entity
    }
}

/// The id by which scripts know `entity`.
pub fn entity_id(entity: Entity) -> i64 {
    u64::from(Id(entity)) as i64
}

/// What a function that may fail returns: 0 for success and -1 for failure.
pub fn status_code(succeeded: bool) -> i32 {
    if succeeded { 0 } else { -1 }
}

/// The team that owns a beam or a device.
pub fn team_of(world: &World, entity: Entity) -> u16 {
    match world.get::<Condition>(entity).and_then(|condition| condition.owner) {
        Some(seat) => world.data::<Data>().team(seat),
        None => NO_TEAM,
    }
}

pub fn seats_of(world: &World, team: u16) -> impl Iterator<Item = Seat> {
    world.seats().filter(move |&seat| world.data::<Data>().team(seat) == team)
}

pub fn is_world_full(world: &World) -> bool {
    world.entity_count() >= MAX_ENTITIES
}
