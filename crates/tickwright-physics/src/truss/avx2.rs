//! [`Lanes`] in AVX2 registers.
//!
//! The type is private, and its only use is behind the check in [`try_run`]. That is what makes
//! each intrinsic here safe to call.
#![cfg(target_arch = "x86_64")]
#![expect(unsafe_code)]

use super::blocks::{Colours, LANES};
use super::lanes::{Lanes, Pair};
use super::solver::Scratch;
use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

/// Runs a tick's substeps, or returns false if this CPU lacks AVX2.
pub fn try_run(scratch: &mut Scratch, colours: &Colours) -> bool {
    #[target_feature(enable = "avx2")]
    fn run(scratch: &mut Scratch, colours: &Colours) {
        scratch.run::<Avx2>(colours);
    }
    let present = is_x86_feature_detected!("avx2");
    if present {
        // SAFETY: the CPU has AVX2.
        unsafe { run(scratch, colours) };
    }
    present
}

#[derive(Clone, Copy)]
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
        Self(unsafe { std::mem::transmute::<[f32; LANES], __m256>(*values) })
    }

    #[inline(always)]
    fn store(self) -> [f32; LANES] {
        // SAFETY: both are 32 bytes of plain numbers.
        unsafe { std::mem::transmute::<__m256, [f32; LANES]>(self.0) }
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
    fn across(pairs: &[Pair], [first, second]: &[[u32; LANES]; 2]) -> [Self; 2] {
        let mask = pairs.len().checked_sub(1).expect("there is a spare body");
        // SAFETY: a pair and an `f64` are both 8 bytes of plain numbers; and see the module's
        // comment.
        unsafe {
            let at = |index: u32| std::mem::transmute::<Pair, f64>(pairs[index as usize & mask]);
            // Lanes 0, 1, 4 and 5, or the other four, which is how the shuffles below want them.
            macro_rules! four {
                ($ends:ident, $lane:literal) => {
                    _mm256_castpd_ps(_mm256_setr_pd(
                        at($ends[$lane]),
                        at($ends[$lane + 1]),
                        at($ends[$lane + 4]),
                        at($ends[$lane + 5]),
                    ))
                };
            }
            let near = _mm256_sub_ps(four!(second, 0), four!(first, 0));
            let far = _mm256_sub_ps(four!(second, 2), four!(first, 2));
            [Self(_mm256_shuffle_ps::<0x88>(near, far)), Self(_mm256_shuffle_ps::<0xdd>(near, far))]
        }
    }

    #[inline(always)]
    fn zip(x: Self, y: Self) -> [Pair; LANES] {
        // SAFETY: both are 64 bytes of plain numbers; and see the module's comment.
        unsafe {
            let (near, far) = (_mm256_unpacklo_ps(x.0, y.0), _mm256_unpackhi_ps(x.0, y.0));
            let halves = [
                _mm256_permute2f128_ps::<0x20>(near, far),
                _mm256_permute2f128_ps::<0x31>(near, far),
            ];
            std::mem::transmute::<[__m256; 2], [Pair; LANES]>(halves)
        }
    }
}
