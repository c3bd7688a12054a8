//! A 2D vector in each lane.

use super::{Lanes, Mask};
use std::ops::{Add, Mul, Neg, Sub};
use tickwright_sim::Vec2;

/// The series of tan(x / 2): the factors of x, x³ and x⁵.
const HALF_TANGENT: [f32; 3] = [1.0 / 2.0, 1.0 / 24.0, 1.0 / 240.0];

/// A unit vector at this angle. It is within 0.0002 radians up to an eighth of a turn, and
/// approaches half a turn as the angle grows.
#[inline]
pub fn small_rotation(radians: f32) -> Vec2 {
    let [first, third, fifth] = HALF_TANGENT;
    let square = radians * radians;
    let tangent = radians * (first + square * (third + square * fifth));
    let scale = 2.0 / (1.0 + tangent * tangent);
    Vec2::new(scale - 1.0, scale * tangent)
}

/// Its methods are those of `Vec2`.
#[derive(Clone, Copy)]
pub struct Vector<L> {
    pub x: L,
    pub y: L,
}

impl<L: Lanes> Vector<L> {
    #[inline(always)]
    pub fn new(x: L, y: L) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, if_true: Self, if_false: Self) -> Self {
        Self::new(mask.select(if_true.x, if_false.x), mask.select(if_true.y, if_false.y))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> L {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self::new(self.x * other.x - self.y * other.y, self.y * other.x + self.x * other.y)
    }

    #[inline(always)]
    pub fn length(self) -> L {
        self.dot(self).sqrt()
    }

    /// [`small_rotation`] in each lane.
    #[inline(always)]
    pub fn small_rotation(radians: L) -> Self {
        let [first, third, fifth] = HALF_TANGENT;
        let square = radians * radians;
        let series = L::splat(first) + square * (L::splat(third) + square * L::splat(fifth));
        let tangent = radians * series;
        let scale = L::splat(2.0) / (L::splat(1.0) + tangent * tangent);
        Self::new(scale - L::splat(1.0), scale * tangent)
    }
}

impl<L: Lanes> Add for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<L: Lanes> Sub for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<L: Lanes> Mul<L> for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<L: Lanes> Neg for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
