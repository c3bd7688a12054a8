//! Eight numbers at a time. Every implementation does the same IEEE operations in the same
//! order, so all give the same bits.
//!
//! Code that is generic over [`Lanes`] is compiled for their instructions only where it is inlined
//! into [`Lanes::vectorize`]. So it is `#[inline(always)]`, and keeps lanes out of other closures.

mod avx2;
mod portable;
mod vector;

#[cfg(test)]
pub use portable::Portable;
pub use vector::{Vector, small_rotation};

use crate::VectorPath;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

pub const LANES: usize = 8;

/// x and y of one node or link.
pub type Pair = [f32; 2];

/// The lane that [`Lanes::unzip`] gives to each of eight pairs, and the pair of each lane. It is
/// the order that is cheapest with AVX2.
pub const LANE_OF_PAIR: [usize; LANES] = [0, 1, 4, 5, 2, 3, 6, 7];

/// Four numbers about one thing, which are loaded together.
pub type Quad = [f32; 4];

/// A vector of [`LANES`] numbers.
pub trait Lanes:
    Copy
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// True or false for each lane.
    type Mask: Mask<Self>;

    /// Calls `work`, compiled for these instructions.
    fn vectorize<R>(work: impl FnOnce() -> R) -> R;

    fn load(values: &[f32; LANES]) -> Self;
    fn store(self) -> [f32; LANES];

    /// The same value in every lane.
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::load(&[value; LANES])
    }

    /// Takes a quad for each lane, and returns a vector for each of their four places.
    fn from_quads<'a>(quad_of_lane: impl Fn(usize) -> &'a Quad) -> [Self; 4];
    /// The opposite of [`from_quads`](Self::from_quads).
    fn to_quads(places: [Self; 4]) -> [Quad; LANES];

    /// The eight pairs that `pair` gives for 0 to 7, as two vectors in which x and y alternate.
    fn gather(pair: impl Fn(usize) -> Pair) -> [Self; 2];
    /// The x and the y of eight pairs, in the order of [`LANE_OF_PAIR`].
    fn unzip(pairs: [Self; 2]) -> [Self; 2];
    /// The reverse of [`unzip`](Self::unzip).
    fn zip(x_and_y: [Self; 2]) -> [Self; 2];

    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    /// `self` where it is greater than `floor`, otherwise `floor`.
    fn at_least(self, floor: Self) -> Self;
    /// `self` where it is less than `ceiling`, otherwise `ceiling`.
    fn at_most(self, ceiling: Self) -> Self;
    fn is_less(self, other: Self) -> Self::Mask;
    fn is_at_most(self, other: Self) -> Self::Mask;

    #[inline(always)]
    fn is_greater(self, other: Self) -> Self::Mask {
        other.is_less(self)
    }

    /// One over `self` where that is positive, otherwise 0.
    #[inline(always)]
    fn inverse_or_zero(self) -> Self {
        let zero = Self::splat(0.0);
        self.is_greater(zero).keep(Self::splat(1.0) / self)
    }
}

/// The result of comparing [`Lanes`].
pub trait Mask<L>:
    Copy + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    fn select(self, if_true: L, if_false: L) -> L;
    /// `value` where it is true, and 0 elsewhere.
    fn keep(self, value: L) -> L;
    /// A bit for each lane, from the lowest.
    fn bits(self) -> u8;
}

/// Work that can be done with any [`Lanes`].
pub trait Kernel {
    fn run<L: Lanes>(self);
}

impl VectorPath {
    /// Runs `kernel` with the lanes of this path.
    pub(crate) fn run(self, kernel: impl Kernel) {
        #[cfg(target_arch = "x86_64")]
        if self == Self::Best
            && let Some(processor) = avx2::Processor::detect()
        {
            return processor.run(kernel);
        }
        kernel.run::<portable::Portable>();
    }
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut rest: u64 = bits.into();
    std::iter::from_fn(move || {
        if rest == 0 {
            return None;
        }
        let lowest = rest.trailing_zeros();
        rest &= rest - 1;
        Some(lowest as usize)
    })
}
