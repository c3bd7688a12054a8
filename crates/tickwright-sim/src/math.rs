//! Maths that gives the same bits on every platform.
//!
//! `+ - * /` and `sqrt` already do, and so do the methods of [`Vec2`].

pub use glam::Vec2;
pub use libm::{
    acosf as acos, asinf as asin, atan2f as atan2, atanf as atan, cosf as cos, expf as exp,
    logf as ln, powf as pow, sinf as sin, tanf as tan,
};
use std::f32::consts::{PI, TAU};

/// The smaller number; `a` when they are equal.
#[inline]
pub fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// The larger number; `a` when they are equal.
#[inline]
pub fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// The same direction as `radians`, between -π and π.
pub fn wrap_angle(radians: f32) -> f32 {
    radians - TAU * ((radians + PI) / TAU).floor()
}

/// How far along the segment from `a` to `b`, from 0 to 1, its closest point to `point` lies.
#[inline]
pub fn closest_along(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    let span = b - a;
    let length_squared = span.length_squared();
    if length_squared > 0.0 {
        ((point - a).dot(span) / length_squared).clamp(0.0, 1.0)
    } else {
        0.0
    }
}

/// The distance from `point` to the segment from `a` to `b`.
#[inline]
pub fn distance_to_segment(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    a.lerp(b, closest_along(a, b, point)).distance(point)
}

/// How far along `path`, from 0 to 1, it crosses `segment`, if it does.
#[inline]
pub fn crossing(path: [Vec2; 2], segment: [Vec2; 2]) -> Option<f32> {
    let travel = path[1] - path[0];
    let span = segment[1] - segment[0];
    let determinant = travel.perp_dot(span);
    if determinant == 0.0 {
        return None;
    }

    let offset = segment[0] - path[0];
    let on_path = offset.perp_dot(span) / determinant;
    let on_segment = offset.perp_dot(travel) / determinant;
    let crosses = (0.0..=1.0).contains(&on_path) && (0.0..=1.0).contains(&on_segment);
    crosses.then_some(on_path)
}

/// How far along `path`, from 0 to 1, it first comes within `radius` of `centre`, if it does.
#[inline]
pub fn sweep_circle(path: [Vec2; 2], centre: Vec2, radius: f32) -> Option<f32> {
    let travel = path[1] - path[0];
    let offset = centre - path[0];
    if offset.length_squared() <= radius * radius {
        return Some(0.0);
    }

    let length = travel.length();
    let direction = travel.try_normalize()?;
    let ahead = offset.dot(direction);
    let aside = offset.perp_dot(direction);
    let half_chord_squared = radius * radius - aside * aside;
    if ahead < 0.0 || half_chord_squared < 0.0 {
        return None;
    }

    let entry = ahead - half_chord_squared.sqrt();
    if entry <= length { Some(max(0.0, entry / length)) } else { None }
}

/// How far along `path`, from 0 to 1, it first comes within `radius` of `segment`, if it does.
pub fn sweep_capsule(path: [Vec2; 2], segment: [Vec2; 2], radius: f32) -> Option<f32> {
    let [a, b] = segment;
    if distance_to_segment(a, b, path[0]) <= radius {
        return Some(0.0);
    }

    let side = (b - a).perp().normalize_or_zero() * radius;
    let hits = [
        crossing(path, [a + side, b + side]),
        crossing(path, [a - side, b - side]),
        sweep_circle(path, a, radius),
        sweep_circle(path, b, radius),
    ];
    hits.into_iter().flatten().reduce(min)
}
