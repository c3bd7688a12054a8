//! [`Lanes`] with what every CPU of the target has, such as SSE2 or NEON.
//!
//! It uses only those of `wide`'s operations that are exact on all of them.

use super::{LANES, Lanes, Mask, Pair, Quad};
use wide::bytemuck::cast;
use wide::{f32x4, f32x8};

pub type Portable = f32x8;

impl Lanes for f32x8 {
    /// All bits are set in a lane that is true.
    type Mask = Self;

    #[inline]
    fn vectorize<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn load(values: &[f32; LANES]) -> Self {
        Self::from_array(*values)
    }

    #[inline]
    fn store(self) -> [f32; LANES] {
        self.to_array()
    }

    #[inline]
    fn from_quads<'a>(quad_of_lane: impl Fn(usize) -> &'a Quad) -> [Self; 4] {
        let quad = |lane| f32x4::from_array(*quad_of_lane(lane));
        let low = f32x4::transpose([quad(0), quad(1), quad(2), quad(3)]);
        let high = f32x4::transpose([quad(4), quad(5), quad(6), quad(7)]);
        cast([low[0], high[0], low[1], high[1], low[2], high[2], low[3], high[3]])
    }

    #[inline]
    fn to_quads(places: [Self; 4]) -> [Quad; LANES] {
        let [a, b, c, d]: [[f32x4; 2]; 4] = cast(places);
        let low = f32x4::transpose([a[0], b[0], c[0], d[0]]);
        let high = f32x4::transpose([a[1], b[1], c[1], d[1]]);
        cast([low, high])
    }

    #[inline]
    fn gather(pair: impl Fn(usize) -> Pair) -> [Self; 2] {
        cast([pair(0), pair(1), pair(2), pair(3), pair(4), pair(5), pair(6), pair(7)])
    }

    #[inline]
    fn unzip(pairs: [Self; 2]) -> [Self; 2] {
        let [a, b]: [[f32; LANES]; 2] = cast(pairs);
        let x = [a[0], a[2], b[0], b[2], a[4], a[6], b[4], b[6]];
        let y = [a[1], a[3], b[1], b[3], a[5], a[7], b[5], b[7]];
        cast([x, y])
    }

    #[inline]
    fn zip(x_and_y: [Self; 2]) -> [Self; 2] {
        let [x, y]: [[f32; LANES]; 2] = cast(x_and_y);
        let first = [x[0], y[0], x[1], y[1], x[4], y[4], x[5], y[5]];
        let second = [x[2], y[2], x[3], y[3], x[6], y[6], x[7], y[7]];
        cast([first, second])
    }

    #[inline]
    fn sqrt(self) -> Self {
        Self::sqrt(self)
    }

    #[inline]
    fn abs(self) -> Self {
        Self::abs(self)
    }

    #[inline]
    fn at_least(self, floor: Self) -> Self {
        floor.simd_lt(self).bitselect(self, floor)
    }

    #[inline]
    fn at_most(self, ceiling: Self) -> Self {
        self.simd_lt(ceiling).bitselect(self, ceiling)
    }

    #[inline]
    fn is_less(self, other: Self) -> Self {
        self.simd_lt(other)
    }

    #[inline]
    fn is_at_most(self, other: Self) -> Self {
        self.simd_le(other)
    }
}

impl Mask<Self> for f32x8 {
    #[inline]
    fn select(self, if_true: Self, if_false: Self) -> Self {
        self.bitselect(if_true, if_false)
    }

    #[inline]
    fn keep(self, value: Self) -> Self {
        self & value
    }

    #[inline]
    fn bits(self) -> u8 {
        self.to_bitmask() as u8
    }
}
