use crate::lanes::Quad;
use tickwright_sim::{Vec2, math};

/// An axis-aligned bounding box: its least x and y, and then minus its greatest, so that one
/// vector `min` joins two boxes.
#[derive(Clone, Copy)]
pub struct Aabb(pub Quad);

impl Aabb {
    pub const EMPTY: Self = Self([f32::INFINITY; 4]);

    #[inline]
    pub fn new(min: Vec2, max: Vec2) -> Self {
        Self([min.x, min.y, -max.x, -max.y])
    }

    #[inline]
    pub fn of_point(point: Vec2) -> Self {
        Self::new(point, point)
    }

    #[inline]
    pub fn min(self) -> Vec2 {
        Vec2::new(self.0[0], self.0[1])
    }

    #[inline]
    pub fn max(self) -> Vec2 {
        -Vec2::new(self.0[2], self.0[3])
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|side| math::min(self.0[side], other.0[side])))
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min().cmple(other.max()).all() && other.min().cmple(self.max()).all()
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self(self.0.map(|side| side - margin))
    }

    #[inline]
    pub fn moved(self, movement: Vec2) -> Self {
        let shifts = Self::of_point(movement);
        Self(std::array::from_fn(|side| self.0[side] + shifts.0[side]))
    }

    /// All that it passes over by making this movement.
    #[inline]
    pub fn swept(self, movement: Vec2) -> Self {
        self.union(self.moved(movement))
    }
}
