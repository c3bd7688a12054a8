//! The boxes of a grid, and the cells that they lie in.

use crate::Entity;

/// A value for each side of a box. `left` and `top` are the least x and y.
#[derive(Clone, Copy, Default)]
pub(super) struct Sides<T> {
    pub left: T,
    pub top: T,
    pub right: T,
    pub bottom: T,
}

impl<T> Sides<T> {
    #[inline(always)]
    pub fn map<'a, U>(&'a self, convert: impl Fn(&'a T) -> U) -> Sides<U> {
        Sides {
            left: convert(&self.left),
            top: convert(&self.top),
            right: convert(&self.right),
            bottom: convert(&self.bottom),
        }
    }
}

/// One box, as it was inserted.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub entity: Entity,
    pub sides: Sides<f32>,
    pub layers: u32,
    pub mask: u32,
}

impl Entry {
    /// The first and last columns and rows that it covers. Rounding towards zero keeps their order.
    #[inline]
    pub fn cells(&self, cells_per_unit: f32) -> Sides<i32> {
        self.sides.map(|side| (side * cells_per_unit) as i32)
    }

    #[inline]
    pub fn can_meet(&self, other: &Self) -> bool {
        (self.mask & other.layers) | (other.mask & self.layers) != 0
    }

    /// A key to sort by. Boxes with the same key can meet the same others.
    pub fn layer_key(&self) -> (u32, u32) {
        (self.layers, self.mask)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    /// Its position when rows of `stride` cells lie end to end. The low bits are its bucket.
    #[inline]
    pub fn position(self, stride: u32) -> u32 {
        self.x.cast_unsigned().wrapping_add(self.y.cast_unsigned().wrapping_mul(stride))
    }
}

/// The numbers of two boxes, packed so that pairs sort quickly into the order of insertion.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair(u64);

impl Pair {
    #[inline]
    pub fn new(one: u32, other: u32) -> Self {
        Self(u64::from(one.min(other)) << 32 | u64::from(one.max(other)))
    }

    /// The number of the box that was inserted first.
    #[inline]
    pub fn first(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    pub fn second(self) -> usize {
        self.0 as u32 as usize
    }
}
