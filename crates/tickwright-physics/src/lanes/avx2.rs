//! [`Lanes`] in AVX2 registers.
//!
//! The types are private, and are only handed out by a [`Processor`], which has been seen to have
//! AVX2. That is what makes each intrinsic here safe to call.
#![cfg(target_arch = "x86_64")]
#![expect(unsafe_code)]

use super::{Kernel, LANES, Lanes, Mask, Pair, Quad};
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

// Shuffles that take the first two, or the last two, of every four numbers in two registers.
const LOW_PAIRS: i32 = 0b01_00_01_00;
const HIGH_PAIRS: i32 = 0b11_10_11_10;

// Shuffles that take the x, or the y, of every pair in two registers.
const EVEN_ELEMENTS: i32 = 0b10_00_10_00;
const ODD_ELEMENTS: i32 = 0b11_01_11_01;

/// Proof that this CPU has AVX2.
pub struct Processor(());

impl Processor {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    pub fn run(self, kernel: impl Kernel) {
        kernel.run::<Avx2>();
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx2(__m256);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx2Mask(__m256);

macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident $intrinsic:ident),*) => {$(
        impl $trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the module's comment.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}
operators!(Avx2: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(Avx2Mask: BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps);

impl Neg for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe { _mm256_xor_ps(self.0, _mm256_set1_ps(-0.0)) })
    }
}

impl Not for Avx2Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe { _mm256_xor_ps(self.0, _mm256_castsi256_ps(_mm256_set1_epi32(-1))) })
    }
}

impl Lanes for Avx2 {
    type Mask = Avx2Mask;

    #[inline(always)]
    fn vectorize<R>(work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2")]
        fn call<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        // SAFETY: see the module's comment.
        unsafe { call(work) }
    }

    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        // SAFETY: both are 32 bytes of plain numbers.
        Self(unsafe { transmute::<[f32; LANES], __m256>(*values) })
    }

    #[inline(always)]
    fn store(self) -> [f32; LANES] {
        // SAFETY: both are 32 bytes of plain numbers.
        unsafe { transmute::<__m256, [f32; LANES]>(self.0) }
    }

    #[inline(always)]
    fn from_quads<'a>(quad_of_lane: impl Fn(usize) -> &'a Quad) -> [Self; 4] {
        transpose([
            join(quad_of_lane(0), quad_of_lane(4)),
            join(quad_of_lane(1), quad_of_lane(5)),
            join(quad_of_lane(2), quad_of_lane(6)),
            join(quad_of_lane(3), quad_of_lane(7)),
        ])
    }

    #[inline(always)]
    fn to_quads(places: [Self; 4]) -> [Quad; LANES] {
        let [a, b, c, d] = transpose(places);
        let [lane_0, lane_4] = split(a);
        let [lane_1, lane_5] = split(b);
        let [lane_2, lane_6] = split(c);
        let [lane_3, lane_7] = split(d);
        [lane_0, lane_1, lane_2, lane_3, lane_4, lane_5, lane_6, lane_7]
    }

    #[inline(always)]
    fn gather(pair: impl Fn(usize) -> Pair) -> [Self; 2] {
        // SAFETY: a pair and an `f64` are both 8 bytes of plain numbers; and see the module's comment.
        unsafe {
            let packed = |index| transmute::<Pair, f64>(pair(index));
            let first = _mm256_setr_pd(packed(0), packed(1), packed(2), packed(3));
            let second = _mm256_setr_pd(packed(4), packed(5), packed(6), packed(7));
            [Self(_mm256_castpd_ps(first)), Self(_mm256_castpd_ps(second))]
        }
    }

    #[inline(always)]
    fn unzip([first, second]: [Self; 2]) -> [Self; 2] {
        // SAFETY: see the module's comment.
        unsafe {
            let x = _mm256_shuffle_ps::<EVEN_ELEMENTS>(first.0, second.0);
            let y = _mm256_shuffle_ps::<ODD_ELEMENTS>(first.0, second.0);
            [Self(x), Self(y)]
        }
    }

    #[inline(always)]
    fn zip([x, y]: [Self; 2]) -> [Self; 2] {
        // SAFETY: see the module's comment.
        unsafe { [Self(_mm256_unpacklo_ps(x.0, y.0)), Self(_mm256_unpackhi_ps(x.0, y.0))] }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe { _mm256_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn abs(self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe { _mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0) })
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe { _mm256_max_ps(self.0, floor.0) })
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe { _mm256_min_ps(self.0, ceiling.0) })
    }

    #[inline(always)]
    fn is_less(self, other: Self) -> Avx2Mask {
        // SAFETY: see the module's comment.
        Avx2Mask(unsafe { _mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0) })
    }

    #[inline(always)]
    fn is_at_most(self, other: Self) -> Avx2Mask {
        // SAFETY: see the module's comment.
        Avx2Mask(unsafe { _mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0) })
    }
}

impl Mask<Avx2> for Avx2Mask {
    #[inline(always)]
    fn select(self, if_true: Avx2, if_false: Avx2) -> Avx2 {
        // SAFETY: see the module's comment.
        Avx2(unsafe { _mm256_blendv_ps(if_false.0, if_true.0, self.0) })
    }

    #[inline(always)]
    fn keep(self, value: Avx2) -> Avx2 {
        // SAFETY: see the module's comment.
        Avx2(unsafe { _mm256_and_ps(self.0, value.0) })
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        // SAFETY: see the module's comment.
        unsafe { _mm256_movemask_ps(self.0) as u8 }
    }
}

/// A register with one quad in each half.
#[inline(always)]
fn join(low: &Quad, high: &Quad) -> Avx2 {
    // SAFETY: each is four numbers long; and see the module's comment.
    Avx2(unsafe { _mm256_loadu2_m128(high.as_ptr(), low.as_ptr()) })
}

/// The opposite of [`join`].
#[inline(always)]
fn split(Avx2(both): Avx2) -> [Quad; 2] {
    // SAFETY: both are 32 bytes of plain numbers; and see the module's comment.
    unsafe {
        let halves = [_mm256_castps256_ps128(both), _mm256_extractf128_ps::<1>(both)];
        transmute::<[__m128; 2], [Quad; 2]>(halves)
    }
}

/// Transposes the four-by-four matrix in the registers' low halves, and that in their high ones.
#[inline(always)]
fn transpose([a, b, c, d]: [Avx2; 4]) -> [Avx2; 4] {
    // SAFETY: see the module's comment.
    unsafe {
        let ab_low = _mm256_unpacklo_ps(a.0, b.0);
        let ab_high = _mm256_unpackhi_ps(a.0, b.0);
        let cd_low = _mm256_unpacklo_ps(c.0, d.0);
        let cd_high = _mm256_unpackhi_ps(c.0, d.0);
        [
            Avx2(_mm256_shuffle_ps::<LOW_PAIRS>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<HIGH_PAIRS>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<LOW_PAIRS>(ab_high, cd_high)),
            Avx2(_mm256_shuffle_ps::<HIGH_PAIRS>(ab_high, cd_high)),
        ]
    }
}
