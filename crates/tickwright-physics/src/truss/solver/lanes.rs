//! Eight numbers at a time. Every implementation does the same IEEE operations in the same
//! order, so all give the same bits.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

pub const LANES: usize = 8;

/// x and y of one node or link.
pub type Pair = [f32; 2];

/// The lane that [`Lanes::unzip`] gives to each of eight pairs, and the pair of each lane. It is
/// the order that is cheapest with AVX2.
pub const LANE_OF_PAIR: [usize; LANES] = [0, 1, 4, 5, 2, 3, 6, 7];

/// A vector of [`LANES`] numbers. Eight pairs take two vectors, in which x and y alternate.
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
    /// `self` where it is less than `ceiling`, otherwise `ceiling`.
    fn at_most(self, ceiling: Self) -> Self;
    /// `then` where `self` is greater than 0, otherwise `otherwise`.
    fn if_positive(self, then: Self, otherwise: Self) -> Self;
    /// A bit for each lane that is less than that of `other`.
    fn less_mask(self, other: Self) -> u32;

    /// The eight pairs that `pair` gives for 0 to 7.
    fn gather(pair: impl Fn(usize) -> Pair) -> [Self; 2];
    /// The x and the y of eight pairs, in the order of [`LANE_OF_PAIR`].
    fn unzip(pairs: [Self; 2]) -> [Self; 2];
    /// The reverse of [`unzip`](Self::unzip).
    fn zip(x_and_y: [Self; 2]) -> [Self; 2];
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
        Self(from_fn(
            |lane| if self.0[lane] > floor.0[lane] { self.0[lane] } else { floor.0[lane] },
        ))
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self(from_fn(
            |lane| if self.0[lane] < ceiling.0[lane] { self.0[lane] } else { ceiling.0[lane] },
        ))
    }

    #[inline(always)]
    fn if_positive(self, then: Self, otherwise: Self) -> Self {
        Self(from_fn(|lane| if self.0[lane] > 0.0 { then.0[lane] } else { otherwise.0[lane] }))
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
    fn gather(pair: impl Fn(usize) -> Pair) -> [Self; 2] {
        let four_from = |first: usize| {
            let [a, b, c, d] = [pair(first), pair(first + 1), pair(first + 2), pair(first + 3)];
            Self([a[0], a[1], b[0], b[1], c[0], c[1], d[0], d[1]])
        };
        [four_from(0), four_from(4)]
    }

    #[inline(always)]
    fn unzip([Self(a), Self(b)]: [Self; 2]) -> [Self; 2] {
        let x = Self([a[0], a[2], b[0], b[2], a[4], a[6], b[4], b[6]]);
        let y = Self([a[1], a[3], b[1], b[3], a[5], a[7], b[5], b[7]]);
        [x, y]
    }

    #[inline(always)]
    fn zip([Self(x), Self(y)]: [Self; 2]) -> [Self; 2] {
        let first = Self([x[0], y[0], x[1], y[1], x[4], y[4], x[5], y[5]]);
        let second = Self([x[2], y[2], x[3], y[3], x[6], y[6], x[7], y[7]]);
        [first, second]
    }
}
