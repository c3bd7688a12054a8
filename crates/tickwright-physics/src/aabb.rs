use tickwright_sim::{Vec2, math};

/// An axis-aligned bounding box: its least x and y, and then minus its greatest, so that one
/// vector `min` joins two boxes.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Aabb(pub [f32; 4]);

impl Aabb {
    pub const EMPTY: Self = Self([f32::INFINITY; 4]);

    #[inline]
    pub fn of_point(point: Vec2) -> Self {
        Self([point.x, point.y, -point.x, -point.y])
    }

    #[inline]
    pub fn of_segment(a: Vec2, b: Vec2) -> Self {
        Self::of_point(a).union(Self::of_point(b))
    }

    #[inline]
    pub fn min(self) -> Vec2 {
        Vec2::new(self.0[0], self.0[1])
    }

    #[inline]
    pub fn max(self) -> Vec2 {
        Vec2::new(-self.0[2], -self.0[3])
    }

    /// Its width and its height together, or 0 if it is empty.
    #[inline]
    pub fn half_perimeter(self) -> f32 {
        math::max(0.0, (self.max() - self.min()).element_sum())
    }

    /// How far a point is outside it, along x or y. That is negative for a point inside.
    #[inline]
    pub fn distance_outside(self, point: Vec2) -> f32 {
        (self.min() - point).max(point - self.max()).max_element()
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|side| math::min(self.0[side], other.0[side])))
    }

    #[inline]
    pub fn padded(self, margin: f32) -> Self {
        Self(std::array::from_fn(|side| self.0[side] - margin))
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

    /// Wider by `margin`, and by more than rounding can take from a distance.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        let largest_coordinate = self.min().abs().max(self.max().abs()).max_element();
        self.padded(1.01 * margin + 1e-5 * largest_coordinate)
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        (0..4).fold(true, |all, side| all & (self.0[side] <= other.0[side]))
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let [min_x, min_y, minus_max_x, minus_max_y] = other.0;
        let opposite_sides = [-minus_max_x, -minus_max_y, -min_x, -min_y];
        // With no early exit, this is one vector comparison.
        (0..4).fold(true, |all, side| all & (self.0[side] <= opposite_sides[side]))
    }
}
