//! [`Lanes`] in AVX2 registers.
//!
//! The type is private, and its only use is behind the check in [`try_run`]. That is what makes
//! each intrinsic here safe to call.
#![cfg(target_arch = "x86_64")]
#![expect(unsafe_code)]

use super::blocks::{LANES, LinkBlocks};
use super::lanes::{Lanes, Pair};
use super::solver::Solver;
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, Div, Mul, Sub};

// Shuffles that take the x, or the y, of every pair in two registers.
const EVEN_ELEMENTS: i32 = 0b10_00_10_00;
const ODD_ELEMENTS: i32 = 0b11_01_11_01;

/// Runs a tick's substeps, or returns false if this CPU lacks AVX2.
pub fn try_run(solver: &mut Solver, blocks: &LinkBlocks) -> bool {
    #[target_feature(enable = "avx2")]
    fn run(solver: &mut Solver, blocks: &LinkBlocks) {
        solver.run::<Avx2>(blocks);
    }

    let has_avx2 = is_x86_feature_detected!("avx2");
    if has_avx2 {
        // SAFETY: the CPU has AVX2.
        unsafe { run(solver, blocks) };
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
    fn unless_zero(self, test: Self) -> Self {
        // SAFETY: see the module's comment.
        Self(unsafe {
            _mm256_and_ps(self.0, _mm256_cmp_ps::<_CMP_NEQ_UQ>(test.0, _mm256_setzero_ps()))
        })
    }

    #[inline(always)]
    fn less_mask(self, other: Self) -> u32 {
        // SAFETY: see the module's comment.
        unsafe { _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)).cast_unsigned() }
    }

    #[inline(always)]
    fn gather_difference(pair: impl Fn(usize, usize) -> Pair) -> [Self; 2] {
        let first = gather(|lane| pair(0, lane));
        let second = gather(|lane| pair(1, lane));
        let lanes_0145 = (second[0] - first[0]).0;
        let lanes_2367 = (second[1] - first[1]).0;
        // SAFETY: see the module's comment.
        unsafe {
            let x = _mm256_shuffle_ps::<EVEN_ELEMENTS>(lanes_0145, lanes_2367);
            let y = _mm256_shuffle_ps::<ODD_ELEMENTS>(lanes_0145, lanes_2367);
            [Self(x), Self(y)]
        }
    }

    #[inline(always)]
    fn gather_sum(pair: impl Fn(usize) -> Pair, [x, y]: [Self; 2]) -> [Pair; LANES] {
        let [lanes_0145, lanes_2367] = gather(pair);
        // SAFETY: each is 64 or 8 bytes of plain numbers; and see the module's comment.
        unsafe {
            let sums = [
                lanes_0145 + Self(_mm256_unpacklo_ps(x.0, y.0)),
                lanes_2367 + Self(_mm256_unpackhi_ps(x.0, y.0)),
            ];
            let [p0, p1, p4, p5, p2, p3, p6, p7] = transmute::<[Self; 2], [f64; LANES]>(sums);
            transmute::<[f64; LANES], [Pair; LANES]>([p0, p1, p2, p3, p4, p5, p6, p7])
        }
    }
}

/// The pairs of lanes 0, 1, 4 and 5, and of the other four, which is how the shuffles want them.
#[inline(always)]
fn gather(pair: impl Fn(usize) -> Pair) -> [Avx2; 2] {
    // SAFETY: a pair and an `f64` are both 8 bytes of plain numbers; and see the module's comment.
    unsafe {
        let packed = |lane| transmute::<Pair, f64>(pair(lane));
        let lanes_0145 = _mm256_setr_pd(packed(0), packed(1), packed(4), packed(5));
        let lanes_2367 = _mm256_setr_pd(packed(2), packed(3), packed(6), packed(7));
        [Avx2(_mm256_castpd_ps(lanes_0145)), Avx2(_mm256_castpd_ps(lanes_2367))]
    }
}
