//! [`Lanes`] in AVX2 registers.
//!
//! The type is private, and its only use is behind the check in [`try_run`]. That is what makes
//! each intrinsic here safe to call.
#![cfg(target_arch = "x86_64")]
#![expect(unsafe_code)]

use super::Conditions;
use super::lanes::{LANES, Lanes, Pair};
use super::part::{Part, Stage};
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, Div, Mul, Sub};

// Shuffles that take the x, or the y, of every pair in two registers.
const EVEN_ELEMENTS: i32 = 0b10_00_10_00;
const ODD_ELEMENTS: i32 = 0b11_01_11_01;

/// Runs a stage of a tick, or returns false if this CPU lacks AVX2.
pub fn try_run(part: &mut Part, stage: Stage, conditions: &Conditions) -> bool {
    #[target_feature(enable = "avx2")]
    fn run(part: &mut Part, stage: Stage, conditions: &Conditions) {
        part.run_with::<Avx2>(stage, conditions);
    }

    let has_avx2 = is_x86_feature_detected!("avx2");
    if has_avx2 {
        // SAFETY: the CPU has AVX2.
        unsafe { run(part, stage, conditions) };
    }
    has_avx2
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx2(__m256);

macro_rules! operators {
    ($($trait:ident $method:ident $intrinsic:ident),*) => {$(
        impl $trait for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the module's comment.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}
operators!(Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);

impl Lanes for Avx2 {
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
    fn sqrt(self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe { _mm256_sqrt_ps(self.0) })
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
    fn if_positive(self, then: Self, otherwise: Self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe {
            let is_positive = _mm256_cmp_ps::<_CMP_GT_OQ>(self.0, _mm256_setzero_ps());
            _mm256_blendv_ps(otherwise.0, then.0, is_positive)
        })
    }

    #[inline(always)]
    fn less_mask(self, other: Self) -> u32 {
        // SAFETY: see the module's comment.
        unsafe { _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)).cast_unsigned() }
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
}
