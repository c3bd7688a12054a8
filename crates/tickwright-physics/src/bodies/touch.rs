//! What is remembered of two shapes that touch, or nearly do.

use super::BodyId;
use super::digest::digest;
use super::table::Row;
use crate::lanes::Quad;
use crate::{LinkId, Thing};
use serde::{Deserialize, Serialize};
use tickwright_sim::Vec2;

/// Names a collider of a body, a link or an edge of the terrain. They sort in that order, and
/// bodies oldest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ShapeKey(u64);

impl ShapeKey {
    /// The low bits number a body's colliders.
    const PART_BITS: u32 = 10;
    const FIRST_LINK: u64 = 1 << 62;
    const FIRST_EDGE: u64 = 1 << 63;
    /// The ids of bodies fit while they are below this.
    pub const ID_LIMIT: u64 = Self::FIRST_LINK >> Self::PART_BITS;

    #[inline]
    pub fn of_part(body: BodyId, part: usize) -> Self {
        Self(body.0 << Self::PART_BITS | part as u64)
    }

    pub fn of_link(link: LinkId) -> Self {
        Self(Self::FIRST_LINK | link.index() as u64)
    }

    pub fn of_edge(index: u32) -> Self {
        Self(Self::FIRST_EDGE | u64::from(index))
    }

    /// The first shape of `thing`.
    pub fn of_thing(thing: Thing) -> Self {
        match thing {
            Thing::Body(body) => Self::of_part(body, 0),
            Thing::Link(link) => Self::of_link(link),
            Thing::Ground => Self::of_edge(0),
        }
    }

    /// What the shape is part of.
    #[inline]
    pub fn thing(self) -> Thing {
        match self.0 {
            ..Self::FIRST_LINK => Thing::Body(self.body()),
            Self::FIRST_LINK..Self::FIRST_EDGE => Thing::Link(LinkId::at(self.0 as u32)),
            Self::FIRST_EDGE.. => Thing::Ground,
        }
    }

    /// The index of an edge of the terrain.
    pub fn edge(self) -> u32 {
        self.0 as u32
    }

    /// The number of a body's collider.
    pub fn part(self) -> usize {
        (self.0 % (1 << Self::PART_BITS)) as usize
    }

    /// For a shape that is not a body's, this is an id that no body has.
    #[inline]
    pub fn body(self) -> BodyId {
        BodyId(self.0 >> Self::PART_BITS)
    }
}

/// How impulses act on two shapes. A lever is the turning effect of a unit impulse.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Leverage {
    /// The x and y of the normal, from the first to the second, and the lever of friction on each.
    pub axes: Quad,
    /// That of the normal on each at the first point, and then at the second.
    pub levers: Quad,
}

impl Leverage {
    #[inline]
    pub fn normal(&self) -> Vec2 {
        Vec2::new(self.axes[0], self.axes[1])
    }
}

/// Two shapes that were close enough in the last step for the solver to keep them apart.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    /// The one with the greater key.
    pub other: ShapeKey,
    /// The other one, which is always a body's.
    pub own: ShapeKey,
    pub leverage: Leverage,
    /// What it passed on in the last substep: along the normal at each of two points, and by
    /// friction. The next step starts from those. Last, how fast they were closing when the tick began.
    pub results: Quad,
    /// Where on `other` they were closest, in the world.
    pub point: Vec2,
    /// Whether it passed on anything during the step.
    pub is_pressed: bool,
    /// The same for the step before.
    pub was_pressed: bool,
}

impl Touch {
    /// What touches are sorted by.
    #[inline]
    pub fn key(&self) -> u128 {
        u128::from(self.other.0) << u64::BITS | u128::from(self.own.0)
    }

    /// The two things that touch.
    pub fn things(&self) -> (Thing, BodyId) {
        (self.other.thing(), self.own.body())
    }

    pub fn speed(&self) -> f32 {
        self.results[3]
    }

    /// The same, with nothing closing.
    pub fn at_rest(mut self) -> Self {
        self.results[3] = 0.0;
        // One that has only just begun is reported when it wakes, and not in every tick until then.
        self.is_pressed &= self.was_pressed;
        self.was_pressed = self.is_pressed;
        self
    }

    #[inline]
    pub fn numbers(&self) -> [Quad; 4] {
        let point = [self.point.x, self.point.y, 0.0, 0.0];
        [self.leverage.axes, self.leverage.levers, self.results, point]
    }
}

impl Row for Touch {
    fn digest(&self, key: u64) -> u64 {
        let flags = u64::from(self.is_pressed) | u64::from(self.was_pressed) << 1;
        digest(&[key, self.other.0, self.own.0, flags], self.numbers().as_flattened())
    }
}
