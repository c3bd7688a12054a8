//! [`Lanes`] in AVX2 registers.
//!
//! The type is private, and its only use is behind the check in [`try_run`]. That is what makes
//! each intrinsic here safe to call.
#![cfg(target_arch = "x86_64")]
#![expect(unsafe_code)]

use super::blocks::{Colours, LANES};
use super::lanes::{Lanes, Pair};
use super::solver::Work;
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, Div, Mul, Sub};

/// Runs a tick's substeps, or returns false if this CPU lacks AVX2.
pub fn try_run(work: &mut Work, colours: &Colours) -> bool {
    #[target_feature(enable = "avx2")]
    fn run(work: &mut Work, colours: &Colours) {
        work.run::<Avx2>(colours);
    }
    let present = is_x86_feature_detected!("avx2");
    if present {
        // SAFETY: the CPU has AVX2.
        unsafe { run(work, colours) };
    }
    present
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
    fn unless_zero(self, test: Self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe {
            _mm256_and_ps(self.0, _mm256_cmp_ps::<_CMP_NEQ_UQ>(test.0, _mm256_setzero_ps()))
        })
    }

    #[inline(always)]
    fn below(self, other: Self) -> u32 {
        // SAFETY: see the module's comment.
        unsafe { _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)).cast_unsigned() }
    }

    #[inline(always)]
    fn across(pair: impl Fn(usize, usize) -> Pair) -> [Self; 2] {
        let first = fetch(|lane| pair(0, lane));
        let second = fetch(|lane| pair(1, lane));
        let near = (second[0] - first[0]).0;
        let far = (second[1] - first[1]).0;
        // SAFETY: see the module's comment.
        unsafe {
            [Self(_mm256_shuffle_ps::<0x88>(near, far)), Self(_mm256_shuffle_ps::<0xdd>(near, far))]
        }
    }

    #[inline(always)]
    fn add_to(pair: impl Fn(usize) -> Pair, [x, y]: [Self; 2]) -> [Pair; LANES] {
        let [near, far] = fetch(pair);
        // SAFETY: each is 64 or 8 bytes of plain numbers; and see the module's comment.
        unsafe {
            let sums = [
                near + Self(_mm256_unpacklo_ps(x.0, y.0)),
                far + Self(_mm256_unpackhi_ps(x.0, y.0)),
            ];
            let [a, b, e, f, c, d, g, h] = transmute::<[Self; 2], [f64; LANES]>(sums);
            transmute::<[f64; LANES], [Pair; LANES]>([a, b, c, d, e, f, g, h])
        }
    }
}

/// The pairs of lanes 0, 1, 4 and 5, and of the other four, which is how the shuffles want them.
#[inline(always)]
fn fetch(pair: impl Fn(usize) -> Pair) -> [Avx2; 2] {
    // SAFETY: a pair and an `f64` are both 8 bytes of plain numbers; and see the module's comment.
    unsafe {
        let at = |lane| transmute::<Pair, f64>(pair(lane));
        let near = _mm256_setr_pd(at(0), at(1), at(4), at(5));
        let far = _mm256_setr_pd(at(2), at(3), at(6), at(7));
        [Avx2(_mm256_castpd_ps(near)), Avx2(_mm256_castpd_ps(far))]
    }
}
