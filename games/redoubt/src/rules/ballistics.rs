//! How a shot flies, and how to aim one.

use crate::data::{Gun, ProjectileKind};
use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_PI_2, PI};
use tickwright::{TICK_SECONDS, Vec2, math};

/// A missile flies straight at first, to get clear of its fort.
const UNGUIDED_TICKS: u8 = 30;
/// Drag treats a lighter shot as this heavy, so as not to divide by zero.
const MIN_MASS: f32 = 1e-3;
/// How many trial shots correct an aim for drag, and for how long each is followed.
const TRIAL_SHOTS: usize = 4;
const TRIAL_TICKS: usize = 900;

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
        let angle = if rightwards { -elevation } else { elevation - PI };
        Self { angle, power, target: Vec2::ZERO }
    }

    /// Straight from `pivot` at `target`, at full power.
    pub fn straight_at(pivot: Vec2, target: Vec2) -> Self {
        Self { angle: (target - pivot).to_angle(), power: 1.0, target }
    }

    /// The nearest aim that `gun` can take.
    pub fn within(self, gun: &Gun) -> Self {
        let direction = self.direction();
        let lowest = gun.min_fire_angle.to_radians();
        let highest = gun.max_fire_angle.to_radians();
        let wanted = math::atan2(-direction.y, direction.x.abs());
        let elevation = math::min(highest, math::max(lowest, wanted));

        let clamped = Self::raised(elevation, direction.x >= 0.0, self.power.clamp(0.0, 1.0));
        Self { target: self.target, ..clamped }
    }

    pub fn direction(self) -> Vec2 {
        Vec2::from_angle(self.angle)
    }
}

/// The motion of a shot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Flight {
    pub at: Vec2,
    pub velocity: Vec2,
    /// Where it steers to if it is guided, and the ticks until it begins to. Saves hold a pair.
    guidance: (Vec2, u8),
}

impl Flight {
    /// A shot at the start of its flight. If it is guided, it steers to `target`.
    pub fn new(at: Vec2, velocity: Vec2, target: Vec2) -> Self {
        Self { at, velocity, guidance: (target, UNGUIDED_TICKS) }
    }

    /// A shot as it leaves the barrel that turns about `pivot`.
    pub fn leaving(gun: &Gun, pivot: Vec2, aim: Aim) -> Self {
        let direction = aim.direction();
        let speed = gun.min_fire_speed + (gun.max_fire_speed - gun.min_fire_speed) * aim.power;
        Self::new(pivot + direction * gun.barrel.length, direction * speed, aim.target)
    }

    /// Moves on by a tick, and returns the segment that it flew along.
    pub fn advance(&mut self, kind: &ProjectileKind, wind: f32) -> [Vec2; 2] {
        let from = self.at;
        let (target, unguided_ticks) = self.guidance;

        // Drag acts on the velocity relative to the air.
        let air = Vec2::X * wind;
        let fall = Vec2::Y * (kind.gravity * TICK_SECONDS);
        let mass = math::max(kind.projectile_mass, MIN_MASS);
        let damping = 1.0 + TICK_SECONDS * kind.projectile_drag / mass;
        let mut velocity = air + (self.velocity - air + fall) / damping;

        if kind.is_guided() && unguided_ticks == 0 {
            let error = math::wrap_angle((target - from).to_angle() - velocity.to_angle());
            let max_turn = kind.turn_rate.to_radians() * TICK_SECONDS;
            velocity = Vec2::from_angle(error.clamp(-max_turn, max_turn)).rotate(velocity);
        }

        self.at = from + self.velocity.midpoint(velocity) * TICK_SECONDS;
        self.velocity = velocity;
        self.guidance = (target, unguided_ticks.saturating_sub(1));
        [from, self.at]
    }
}

/// An aim that carries a shot from `pivot` through `target`. `loft`, from 0 to 1, chooses among a
/// gun's elevations if it has the choice.
pub fn solve_aim(
    gun: &Gun,
    kind: &ProjectileKind,
    wind: f32,
    pivot: Vec2,
    target: Vec2,
    loft: f32,
) -> Option<Aim> {
    if kind.is_guided() {
        let aim = Aim::raised(gun.elevation(loft), target.x >= pivot.x, 1.0);
        return Some(Aim { target, ..aim });
    }

    // Drag has no closed form: fly the shot, and aim off by as much as it misses.
    let mut aim_point = target;
    if kind.projectile_drag > 0.0 {
        for _ in 0..TRIAL_SHOTS {
            let aim = solve_in_vacuum(gun, kind, pivot, aim_point, loft)?;
            let flight = Flight::leaving(gun, pivot, aim);
            aim_point += target - closest_approach(flight, kind, wind, target)?;
        }
    }
    solve_in_vacuum(gun, kind, pivot, aim_point, loft)
}

/// The point of a flight that is nearest to `target`.
fn closest_approach(
    mut flight: Flight,
    kind: &ProjectileKind,
    wind: f32,
    target: Vec2,
) -> Option<Vec2> {
    let nearest_in_each_tick = (0..TRIAL_TICKS).map(|_| {
        let [a, b] = flight.advance(kind, wind);
        a.lerp(b, math::closest_along(a, b, target))
    });
    nearest_in_each_tick
        .min_by(|a, b| a.distance_squared(target).total_cmp(&b.distance_squared(target)))
}

fn solve_in_vacuum(
    gun: &Gun,
    kind: &ProjectileKind,
    pivot: Vec2,
    target: Vec2,
    loft: f32,
) -> Option<Aim> {
    let problem = VacuumShot { gun, gravity: kind.gravity, to_target: target - pivot };
    if gun.has_variable_speed() && kind.gravity > 0.0 {
        problem.solve_for_power(loft)
    } else {
        problem.solve_for_elevation()
    }
}

/// The problem of hitting a point when there is no drag.
struct VacuumShot<'a> {
    gun: &'a Gun,
    gravity: f32,
    /// From the barrel's pivot.
    to_target: Vec2,
}

impl VacuumShot<'_> {
    fn aim(&self, elevation: f32, power: f32) -> Aim {
        Aim::raised(elevation, self.to_target.x >= 0.0, power)
    }

    /// How far the target is across from the muzzle (x) and above it (y), at this elevation.
    fn target_from_muzzle(&self, elevation: f32) -> Vec2 {
        let barrel = self.aim(elevation, 0.0).direction() * self.gun.barrel.length;
        let offset = self.to_target - barrel;
        Vec2::new(offset.x.abs(), -offset.y)
    }

    /// Fixes the elevation by `loft`, and finds the speed.
    fn solve_for_power(&self, loft: f32) -> Option<Aim> {
        let gun = self.gun;
        let lowest = gun.min_fire_angle.to_radians();
        let highest = math::min(gun.max_fire_angle.to_radians(), FRAC_PI_2);
        let elevation = lowest + (highest - lowest) * loft;

        let Vec2 { x, y } = self.target_from_muzzle(elevation);
        let cosine = math::cos(elevation);
        let drop = x * math::tan(elevation) - y;
        let speed_squared = self.gravity * x * x / (2.0 * cosine * cosine * drop);
        let speed = math::max(0.0, speed_squared).sqrt();

        let power = (speed - gun.min_fire_speed) / (gun.max_fire_speed - gun.min_fire_speed);
        (0.0..=1.0).contains(&power).then(|| self.aim(elevation, power))
    }

    /// Fires at full speed, and finds the lower of the two arcs.
    fn solve_for_elevation(&self) -> Option<Aim> {
        let gun = self.gun;
        let speed_squared = gun.max_fire_speed * gun.max_fire_speed;

        // The muzzle moves with the aim, hence a second pass.
        let mut elevation = 0.0;
        for _ in 0..2 {
            let Vec2 { x, y } = self.target_from_muzzle(elevation);
            let rise = self.gravity * x * x + 2.0 * y * speed_squared;
            let discriminant = speed_squared * speed_squared - self.gravity * rise;
            let is_in_range = discriminant >= 0.0;
            if !is_in_range {
                return None;
            }
            elevation = math::atan2(rise, x * (speed_squared + discriminant.sqrt()));
        }

        let possible = gun.min_fire_angle.to_radians()..=gun.max_fire_angle.to_radians();
        possible.contains(&elevation).then(|| self.aim(elevation, 1.0))
    }
}
