//! How a shot flies, and how to aim one.

use crate::data::{Gun, ProjectileKind};
use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_PI_2, PI};
use tickwright::{TICK_SECONDS, Vec2, math};

/// A missile flies straight at first, to get clear of its fort.
const UNGUIDED_TICKS: u8 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    /// Radians clockwise from the right.
    pub angle: f32,
    /// From 0 for the gun's least speed to 1 for its greatest.
    pub power: f32,
    /// Where a guided shot steers to.
    pub target: Vec2,
}

impl Aim {
    /// `elevation` is in radians above the horizontal.
    pub fn raised(elevation: f32, rightwards: bool, power: f32) -> Self {
        Self {
            angle: if rightwards { -elevation } else { elevation - PI },
            power,
            target: Vec2::ZERO,
        }
    }

    /// The nearest aim that `gun` can take.
    pub fn within(self, gun: &Gun) -> Self {
        let direction = self.direction();
        let [least, most] = [gun.min_fire_angle, gun.max_fire_angle].map(f32::to_radians);
        let elevation =
            math::min(most, math::max(least, math::atan2(-direction.y, direction.x.abs())));
        Self {
            target: self.target,
            ..Self::raised(elevation, direction.x >= 0.0, self.power.clamp(0.0, 1.0))
        }
    }

    pub fn direction(self) -> Vec2 {
        Vec2::from_angle(self.angle)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Flight {
    pub at: Vec2,
    pub velocity: Vec2,
    /// Where it steers to, if it is guided, once it has flown for this many more ticks.
    guidance: (Vec2, u8),
}

impl Flight {
    /// A shot as it leaves the barrel that turns about `pivot`.
    pub fn leaving(gun: &Gun, pivot: Vec2, aim: Aim) -> Self {
        let speed = gun.min_fire_speed + (gun.max_fire_speed - gun.min_fire_speed) * aim.power;
        Self {
            at: pivot + aim.direction() * gun.barrel.length,
            velocity: aim.direction() * speed,
            guidance: (aim.target, UNGUIDED_TICKS),
        }
    }

    /// A shot that no gun fired.
    pub fn thrown(at: Vec2, velocity: Vec2, target: Vec2) -> Self {
        Self { at, velocity, guidance: (target, UNGUIDED_TICKS) }
    }

    /// Moves on by a tick, and returns the path that it took.
    pub fn advance(&mut self, kind: &ProjectileKind, wind: f32) -> [Vec2; 2] {
        let slowing =
            1.0 + TICK_SECONDS * kind.projectile_drag / math::max(kind.projectile_mass, 1e-3);
        let air = Vec2::X * wind;
        let mut velocity =
            air + (self.velocity - air + Vec2::Y * (kind.gravity * TICK_SECONDS)) / slowing;
        let (target, waiting) = self.guidance;
        let from = self.at;
        if kind.is_guided() && waiting == 0 {
            let off = math::wrap_angle((target - from).to_angle() - velocity.to_angle());
            let most = kind.turn_rate.to_radians() * TICK_SECONDS;
            velocity = Vec2::from_angle(off.clamp(-most, most)).rotate(velocity);
        }
        *self = Self {
            at: from + self.velocity.midpoint(velocity) * TICK_SECONDS,
            velocity,
            guidance: (target, waiting.saturating_sub(1)),
        };
        [from, self.at]
    }
}

/// An aim that carries a shot from `pivot` through `target`. `loft`, from 0 to 1, chooses among a
/// gun's elevations if it has the choice.
pub fn solve(
    gun: &Gun,
    kind: &ProjectileKind,
    wind: f32,
    pivot: Vec2,
    target: Vec2,
    loft: f32,
) -> Option<Aim> {
    if kind.is_guided() {
        let elevation =
            (gun.min_fire_angle + (gun.max_fire_angle - gun.min_fire_angle) * loft).to_radians();
        return Some(Aim { target, ..Aim::raised(elevation, target.x >= pivot.x, 1.0) });
    }
    let mut mark = target;
    // Drag has no neat answer: fly the shot, and aim off by as much as it misses.
    for _ in 0..if kind.projectile_drag > 0.0 { 4 } else { 0 } {
        let mut flight =
            Flight::leaving(gun, pivot, solve_in_a_vacuum(gun, kind, pivot, mark, loft)?);
        let passes = (0..900)
            .map(|_| flight.advance(kind, wind))
            .map(|[a, b]| a.lerp(b, math::closest_along(a, b, target)));
        mark += target
            - passes
                .min_by(|a, b| a.distance_squared(target).total_cmp(&b.distance_squared(target)))?;
    }
    solve_in_a_vacuum(gun, kind, pivot, mark, loft)
}

fn solve_in_a_vacuum(
    gun: &Gun,
    kind: &ProjectileKind,
    pivot: Vec2,
    target: Vec2,
    loft: f32,
) -> Option<Aim> {
    let [least, most] = [gun.min_fire_angle, gun.max_fire_angle].map(f32::to_radians);
    let gravity = kind.gravity;
    let rightwards = target.x >= pivot.x;
    let speeds = gun.max_fire_speed - gun.min_fire_speed;
    let from_muzzle = |elevation: f32| {
        let offset = target
            - pivot
            - Aim::raised(elevation, rightwards, 0.0).direction() * gun.barrel.length;
        (offset.x.abs(), -offset.y)
    };
    if speeds > 0.0 && gravity > 0.0 {
        let elevation = least + (math::min(most, FRAC_PI_2) - least) * loft;
        let (far, up) = from_muzzle(elevation);
        let cosine = math::cos(elevation);
        let squared =
            gravity * far * far / (2.0 * cosine * cosine * (far * math::tan(elevation) - up));
        let power = (math::max(0.0, squared).sqrt() - gun.min_fire_speed) / speeds;
        return (0.0..=1.0).contains(&power).then(|| Aim::raised(elevation, rightwards, power));
    }
    // The lower of the two arcs. The muzzle moves with the aim, hence a second go.
    let squared = gun.max_fire_speed * gun.max_fire_speed;
    let mut elevation = 0.0;
    for _ in 0..2 {
        let (far, up) = from_muzzle(elevation);
        let slack = squared * squared - gravity * (gravity * far * far + 2.0 * up * squared);
        let root = Some(slack).filter(|slack| *slack >= 0.0)?.sqrt();
        elevation = math::atan2(gravity * far * far + 2.0 * up * squared, far * (squared + root));
    }
    (least..=most).contains(&elevation).then(|| Aim::raised(elevation, rightwards, 1.0))
}
