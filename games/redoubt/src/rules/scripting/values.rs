//! The types that scripts' arguments and results have.

use crate::data::Data;
use crate::rules::Condition;
use serde::{Deserialize, Serialize};
use tickwright::physics::{NodeId, Truss};
use tickwright::scripts::Id;
use tickwright::{Entity, Seat, Vec2, World};

/// Joints are numbered from here, above every entity, since shots count as nodes too.
const FIRST_JOINT: u64 = 1 << 23;
/// Nothing more is made in a world this full.
const ENTITY_LIMIT: usize = 30_000;

/// A place or a velocity.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(try_from = "Plane", into = "Vec3")]
pub struct Point(pub Vec2);

#[derive(Deserialize)]
#[serde(expecting = "a Vec3")]
struct Plane {
    x: f32,
    y: f32,
}

#[derive(Serialize)]
struct Vec3 {
    x: f32,
    y: f32,
    z: f32,
}

impl TryFrom<Plane> for Point {
    type Error = String;

    fn try_from(Plane { x, y }: Plane) -> Result<Self, String> {
        let point = Vec2::new(x, y);
        (point.abs().max_element() <= 1e6)
            .then_some(Self(point))
            .ok_or(format!("{point} is further than a million from the origin"))
    }
}

impl From<Point> for Vec3 {
    fn from(Point(Vec2 { x, y }): Point) -> Self {
        Self { x, y, z: 0.0 }
    }
}

/// Damage, metal or energy.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "f32")]
pub struct Amount(pub f32);

impl From<f32> for Amount {
    fn from(amount: f32) -> Self {
        // Mods say "all of it" with any huge number.
        Self(amount.clamp(-1e9, 1e9))
    }
}

/// A joint, or a shot by its [`Id`].
#[derive(Clone, Copy, Deserialize)]
pub struct Node(f64);

impl Node {
    pub fn number(joint: NodeId) -> i64 {
        (FIRST_JOINT + joint.index() as u64) as i64
    }

    pub fn joint(self, truss: &Truss) -> Option<NodeId> {
        let index = u32::try_from((self.0 as u64).checked_sub(FIRST_JOINT)?).ok()?;
        Some(NodeId::at(index)).filter(|&joint| truss.has_node(joint))
    }

    pub fn entity(self) -> Entity {
        Id::from(self.0).0
    }
}

/// An id, or -1 for none.
pub fn id_or_none(entity: Option<Entity>) -> i64 {
    entity.map_or(-1, |entity| u64::from(Id(entity)) as i64)
}

/// 0 for what belongs to nobody.
pub fn team_of(world: &World, entity: Entity) -> u16 {
    world
        .get::<Condition>(entity)
        .and_then(|it| it.owner)
        .map_or(0, |seat| world.data::<Data>().team(seat))
}

pub fn seats_of(world: &World, team: u16) -> impl Iterator<Item = Seat> {
    world.seats().filter(move |&seat| world.data::<Data>().team(seat) == team)
}

pub fn has_room(world: &World) -> bool {
    world.entity_count() < ENTITY_LIMIT
}
