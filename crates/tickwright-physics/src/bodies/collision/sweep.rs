//! When two moving shapes first meet, by conservative advancement.
//!
//! While some axis separates them, they cannot meet before the gap along it has closed. So time
//! moves on by the longest such wait, until no axis is left.

use super::shapes::{Corner, Shapes, box_corners, corner, normal_of, point_of};
use crate::bodies::tuning::Tuning;
use crate::lanes::small_rotation;
use tickwright_sim::{Vec2, math};

/// After so many advances, shapes count as having met.
const MAX_ADVANCES: usize = 24;
/// Shapes that touch already are kept apart by their contact. Lest that fail, the middle of the
/// moving one stays this share of its inner radius away.
const CORE_SHARE: f32 = 0.75;
/// If it is closer than that already, it keeps this share of its distance.
const DISTANCE_SHARE: f32 = 0.9;

/// A shape at one moment.
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    origin: Vec2,
    corners: &'a [Corner],
    radius: f32,
}

impl<'a> Outline<'a> {
    pub fn of(shapes: &'a Shapes, index: u32) -> Self {
        let shape = &shapes.list[index as usize];
        let corners = &shapes.corners_of(shape)[1..];
        Self { origin: shape.origin(), corners, radius: shape.radius() }
    }

    fn points(&self) -> impl Iterator<Item = Vec2> {
        self.corners.iter().map(point_of)
    }

    /// How far it reaches from its origin in this direction.
    fn extent(&self, direction: Vec2) -> f32 {
        self.points().map(|point| direction.dot(point)).fold(f32::MIN, math::max) + self.radius
    }
}

/// What a shape does in a tick.
#[derive(Clone, Copy, Default)]
pub struct Movement {
    pub shift: Vec2,
    /// In radians, about its origin.
    pub turn: f32,
}

impl Movement {
    /// No point within `radius` of the origin goes further.
    #[inline]
    pub fn travel(self, radius: f32) -> f32 {
        self.shift.length() + self.turn.abs() * radius
    }
}

#[derive(Clone, Copy)]
pub struct Moving<'a> {
    pub outline: Outline<'a>,
    pub movement: Movement,
}

impl<'a> Moving<'a> {
    /// The most that turning moves any of its corners.
    pub fn swing(&self) -> f32 {
        if self.movement.turn == 0.0 {
            return 0.0;
        }
        let radius_squared = self.outline.points().map(Vec2::length_squared).fold(0.0, math::max);
        self.movement.turn.abs() * radius_squared.sqrt()
    }

    /// Its outline at a `time` from 0 to 1.
    fn at(&self, time: f32, corners: &'a mut Vec<Corner>) -> Outline<'a> {
        let origin = self.outline.origin + self.movement.shift * time;
        let turn = self.movement.turn * time;
        if turn == 0.0 {
            return Outline { origin, ..self.outline };
        }

        let rotation = small_rotation(turn);
        corners.clear();
        for old in self.outline.corners {
            corners.push(corner(rotation.rotate(point_of(old)), rotation.rotate(normal_of(old))));
        }
        Outline { origin, corners, radius: self.outline.radius }
    }
}

/// Visits each direction from `a` to `b` in which they may be furthest apart, with the gap along it.
#[inline]
fn visit_axes(a: Outline, b: Outline, mut visit: impl FnMut(Vec2, f32)) {
    let offset = b.origin - a.origin;
    for side in a.corners {
        let axis = normal_of(side);
        visit(axis, axis.dot(offset - point_of(side)) - a.radius - b.extent(-axis));
    }
    for side in b.corners {
        let axis = -normal_of(side);
        visit(axis, axis.dot(offset + point_of(side)) - b.radius - a.extent(axis));
    }

    if a.radius + b.radius > 0.0 {
        let mut shortest = Vec2::MAX;
        for from in a.points() {
            for to in b.points() {
                let between = offset + to - from;
                if between.length_squared() < shortest.length_squared() {
                    shortest = between;
                }
            }
        }
        if let Some(axis) = shortest.try_normalize() {
            visit(axis, axis.dot(offset) - a.extent(axis) - b.extent(-axis));
        }
    }
}

/// The widest gap between two shapes along any axis, which is negative where they overlap.
pub fn separation(a: Outline, b: Outline) -> f32 {
    let mut widest = f32::MIN;
    visit_axes(a, b, |_, gap| widest = math::max(widest, gap));
    widest
}

/// Two shapes' first meeting.
#[derive(Clone, Copy)]
pub struct Impact {
    /// From 0 to 1.
    pub time: f32,
    /// From the obstacle to the moving shape.
    pub normal: Vec2,
}

/// Keeps its memory from one sweep to the next.
#[derive(Default)]
pub struct Sweeper {
    obstacle_corners: Vec<Corner>,
    moving_corners: Vec<Corner>,
}

impl Sweeper {
    /// When a shape with this inner radius has to stop for an obstacle, if it does.
    pub fn impact(
        &mut self,
        obstacle: Moving,
        moving: Moving,
        inner_radius: f32,
        tuning: &Tuning,
    ) -> Option<Impact> {
        if separation(obstacle.outline, moving.outline) > tuning.margin {
            // It stops a little inside, so that what merely slides along a surface does not.
            let depth = math::min(tuning.slop, inner_radius / 4.0);
            return self.advance(obstacle, moving, -depth, depth / 2.0);
        }

        let middle = moving.outline.points().sum::<Vec2>() / moving.outline.corners.len() as f32;
        let corners = &box_corners(middle, Vec2::X, Vec2::ZERO)[1..];
        let point = Outline { corners, radius: 0.0, ..moving.outline };
        let distance = separation(obstacle.outline, point);
        if distance <= 0.0 {
            return None;
        }
        let target = math::min(CORE_SHARE * inner_radius, DISTANCE_SHARE * distance);
        let tolerance = target * (1.0 - DISTANCE_SHARE) / 2.0;
        self.advance(obstacle, Moving { outline: point, ..moving }, target, tolerance)
    }

    /// When their separation comes within `tolerance` of `target`, if it does.
    fn advance(
        &mut self,
        obstacle: Moving,
        moving: Moving,
        target: f32,
        tolerance: f32,
    ) -> Option<Impact> {
        let approach = obstacle.movement.shift - moving.movement.shift;
        let swing = obstacle.swing() + moving.swing();
        let mut impact = Impact { time: 0.0, normal: Vec2::ZERO };
        for _ in 0..MAX_ADVANCES {
            let a = obstacle.at(impact.time, &mut self.obstacle_corners);
            let b = moving.at(impact.time, &mut self.moving_corners);

            let mut longest_wait = 0.0;
            visit_axes(a, b, |axis, gap| {
                let closing = math::max(0.0, axis.dot(approach) + swing);
                if gap > target + tolerance && gap - target > longest_wait * closing {
                    longest_wait = (gap - target) / closing;
                    impact.normal = axis;
                }
            });
            if longest_wait == 0.0 {
                break;
            }
            impact.time += longest_wait;
            if impact.time >= 1.0 {
                return None;
            }
        }
        Some(impact)
    }
}
