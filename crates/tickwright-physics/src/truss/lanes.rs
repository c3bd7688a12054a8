//! Eight numbers at a time. Every implementation does the same IEEE operations in the same
//! order, so all give the same bits.

use super::blocks::LANES;
use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};
use tickwright_sim::math;

/// x and y of one node or link.
pub type Pair = [f32; 2];

/// A vector of [`LANES`] numbers.
pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn load(values: &[f32; LANES]) -> Self;

    /// The same value in every lane.
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::load(&[value; LANES])
    }

    fn store(self) -> [f32; LANES];
    fn sqrt(self) -> Self;
    /// `self` where it is greater than `floor`, otherwise `floor`.
    fn at_least(self, floor: Self) -> Self;
    /// `self` where `test` is not 0, otherwise 0.
    fn unless_zero(self, test: Self) -> Self;
    /// A bit for each lane that is less than that of `other`.
    fn less_mask(self, other: Self) -> u32;

    /// Gathers two pairs for each lane, by `pair(end, lane)`. Returns the x and the y of the second
    /// minus the first.
    fn gather_difference(pair: impl Fn(usize, usize) -> Pair) -> [Self; 2];
    /// Gathers a pair for each lane, and returns each with that lane of `x_and_y` added.
    fn gather_sum(pair: impl Fn(usize) -> Pair, x_and_y: [Self; 2]) -> [Pair; LANES];
}

/// Plain arrays, which the compiler turns into SSE2 or NEON.
#[derive(Clone, Copy)]
pub struct Portable([f32; LANES]);

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Portable {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Lanes for Portable {
    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        Self(*values)
    }

    #[inline(always)]
    fn store(self) -> [f32; LANES] {
        self.0
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(from_fn(|lane| self.0[lane].sqrt()))
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self(from_fn(|lane| math::max(floor.0[lane], self.0[lane])))
    }

    #[inline(always)]
    fn unless_zero(self, test: Self) -> Self {
        Self(from_fn(|lane| if test.0[lane] == 0.0 { 0.0 } else { self.0[lane] }))
    }

    #[inline(always)]
    fn less_mask(self, other: Self) -> u32 {
        let mut mask = 0;
        for lane in 0..LANES {
            mask |= u32::from(self.0[lane] < other.0[lane]) << lane;
        }
        mask
    }

    #[inline(always)]
    fn gather_difference(pair: impl Fn(usize, usize) -> Pair) -> [Self; 2] {
        from_fn(|axis| Self(from_fn(|lane| pair(1, lane)[axis] - pair(0, lane)[axis])))
    }

    #[inline(always)]
    fn gather_sum(pair: impl Fn(usize) -> Pair, [x, y]: [Self; 2]) -> [Pair; LANES] {
        from_fn(|lane| [pair(lane)[0] + x.0[lane], pair(lane)[1] + y.0[lane]])
    }
}
