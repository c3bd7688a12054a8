//! How a shot flies, and how to aim one.

use crate::data::{Gun, ProjectileKind};
use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_PI_2, PI};
use tickwright::{TICK_SECONDS, Vec2, math};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    /// Radians clockwise from the right.
    pub angle: f32,
    /// From 0 for the gun's least speed to 1 for its greatest.
    pub power: f32,
}

impl Aim {
    /// `elevation` is in radians above the horizontal.
    pub fn raised(elevation: f32, rightwards: bool, power: f32) -> Self {
        Self { angle: if rightwards { -elevation } else { elevation - PI }, power }
    }

    /// The nearest aim that `gun` can take.
    pub fn within(self, gun: &Gun) -> Self {
        let direction = self.direction();
        let [least, most] = [gun.min_fire_angle, gun.max_fire_angle].map(f32::to_radians);
        let elevation =
            math::min(most, math::max(least, math::atan2(-direction.y, direction.x.abs())));
        Self::raised(elevation, direction.x >= 0.0, self.power.clamp(0.0, 1.0))
    }

    pub fn direction(self) -> Vec2 {
        Vec2::from_angle(self.angle)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Flight {
    pub at: Vec2,
    pub velocity: Vec2,
}

impl Flight {
    /// A shot as it leaves the barrel that turns about `pivot`.
    pub fn leaving(gun: &Gun, pivot: Vec2, aim: Aim) -> Self {
        let speed = gun.min_fire_speed + (gun.max_fire_speed - gun.min_fire_speed) * aim.power;
        Self { at: pivot + aim.direction() * gun.barrel.length, velocity: aim.direction() * speed }
    }

    /// Moves on by a tick, and returns the path that it took.
    pub fn advance(&mut self, kind: &ProjectileKind) -> [Vec2; 2] {
        let slowing =
            1.0 + TICK_SECONDS * kind.projectile_drag / math::max(kind.projectile_mass, 1e-3);
        let velocity = (self.velocity + Vec2::Y * (kind.gravity * TICK_SECONDS)) / slowing;
        let from = self.at;
        *self = Self { at: from + self.velocity.midpoint(velocity) * TICK_SECONDS, velocity };
        [from, self.at]
    }
}

/// An aim that carries a shot from `pivot` through `target`, leaving out drag. `loft`, from 0
/// to 1, chooses among a gun's elevations if it can vary its speed.
pub fn solve(
    gun: &Gun,
    kind: &ProjectileKind,
    pivot: Vec2,
    target: Vec2,
    loft: f32,
) -> Option<Aim> {
    let [least, most] = [gun.min_fire_angle, gun.max_fire_angle].map(f32::to_radians);
    let (gravity, rightwards, speeds) =
        (kind.gravity, target.x >= pivot.x, gun.max_fire_speed - gun.min_fire_speed);
    let from_muzzle = |elevation: f32| {
        let offset = target
            - pivot
            - Aim::raised(elevation, rightwards, 0.0).direction() * gun.barrel.length;
        (offset.x.abs(), -offset.y)
    };
    if speeds > 0.0 && gravity > 0.0 {
        let elevation = least + (math::min(most, FRAC_PI_2) - least) * loft;
        let ((far, up), cosine) = (from_muzzle(elevation), math::cos(elevation));
        let squared =
            gravity * far * far / (2.0 * cosine * cosine * (far * math::tan(elevation) - up));
        let power = (math::max(0.0, squared).sqrt() - gun.min_fire_speed) / speeds;
        return (0.0..=1.0).contains(&power).then(|| Aim::raised(elevation, rightwards, power));
    }
    // The lower of the two arcs. The muzzle moves with the aim, hence a second go.
    let (squared, mut elevation) = (gun.max_fire_speed * gun.max_fire_speed, 0.0);
    for _ in 0..2 {
        let (far, up) = from_muzzle(elevation);
        let slack = squared * squared - gravity * (gravity * far * far + 2.0 * up * squared);
        let root = Some(slack).filter(|slack| *slack >= 0.0)?.sqrt();
        elevation = math::atan2(gravity * far * far + 2.0 * up * squared, far * (squared + root));
    }
    (least..=most).contains(&elevation).then(|| Aim::raised(elevation, rightwards, 1.0))
}
