//! Eight numbers at a time. Every implementation does the same IEEE operations in the same
//! order, so all give the same bits.

use super::blocks::LANES;
use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

/// x and y of one node or link.
pub type Pair = [f32; 2];

pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn load(values: &[f32; LANES]) -> Self;
    fn store(self) -> [f32; LANES];
    fn sqrt(self) -> Self;
    /// `self` where it is greater than `floor`, otherwise `floor`.
    fn at_least(self, floor: Self) -> Self;

    /// x and y of each link's second end less its first. Indices are taken modulo the length of
    /// `pairs`, which is a power of two.
    fn across(pairs: &[Pair], ends: &[[u32; LANES]; 2]) -> [Self; 2];
    /// x and y of each lane, side by side.
    fn zip(x: Self, y: Self) -> [Pair; LANES];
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
        Self(from_fn(|lane| tickwright_sim::math::max(floor.0[lane], self.0[lane])))
    }

    #[inline(always)]
    fn across(pairs: &[Pair], [first, second]: &[[u32; LANES]; 2]) -> [Self; 2] {
        let mask = pairs.len().checked_sub(1).expect("there is a spare body");
        let at = |index: u32| pairs[index as usize & mask];
        from_fn(|axis| Self(from_fn(|lane| at(second[lane])[axis] - at(first[lane])[axis])))
    }

    #[inline(always)]
    fn zip(x: Self, y: Self) -> [Pair; LANES] {
        from_fn(|lane| [x.0[lane], y.0[lane]])
    }
}
