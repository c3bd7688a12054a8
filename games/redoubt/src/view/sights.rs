//! What is shown of the weapon under the pointer: its trajectories and its arc of fire.

use super::interpolation::Interpolated;
use super::palette::{ACCENT, BACKING, BAD};
use crate::data::{Data, Gun};
use crate::rules::{Aim, Beam, Device, Flight, Pose, Weapon, beams_ahead, field, stops_shot, wind};
use tickwright::{Canvas, Color, Entity, TICK_RATE, View};

/// How much of a lobbed shot's path is shown while aiming. The rest is the player's skill.
const LOB_PREVIEW_LENGTH: f32 = 1100.0;
/// No trajectory is followed for longer than this, or for more than this many viewport heights.
const MAX_TRAJECTORY_SECONDS: f32 = 15.0;
const MAX_TRAJECTORY_HEIGHTS: f32 = 8.0;
const DOT_SPACING_PIXELS: f32 = 14.0;
/// The radius of the arc of fire in viewport heights, and the straight pieces that it is made of.
const ARC_RADIUS: f32 = 0.22;
const ARC_SEGMENTS: u32 = 16;

/// Draws the path of a weapon's last shot. While the player is choosing an `aim`, it also draws the
/// arc of fire and the start of the next shot's path.
pub fn draw(
    view: &View,
    canvas: &mut Canvas,
    interpolated: &Interpolated,
    weapon: Entity,
    aim: Option<Aim>,
) {
    let data = view.data::<Data>();
    let Some(device) = view.get::<Device>(weapon) else { return };
    let Some(gun) = &data.device(device.kind).gun else { return };
    let Some(pose) = interpolated.pose(&device) else { return };
    let sights = Sights { view, gun, pose };
    let pixel = canvas.pixel();

    canvas.circle(pose.pivot(gun), 46.0, ACCENT).outline(2.5 * pixel);
    let Some(weapon) = view.get::<Weapon>(weapon) else { return };
    if let Some(last_aim) = weapon.ordered {
        sights.draw_trajectory(canvas, last_aim, f32::MAX, Color::WHITE.faded(0.7));
    }

    let Some(aim) = aim else { return };
    if data.projectile(gun.shot).is_guided() {
        canvas.circle(aim.target, 14.0 * pixel, BAD).outline(3.0 * pixel);
    }
    sights.draw_arc_of_fire(canvas, aim);
    let length = if gun.has_variable_speed() { LOB_PREVIEW_LENGTH } else { f32::MAX };
    sights.draw_trajectory(canvas, aim, length, ACCENT);
    sights.mark_blocking_beams(canvas, interpolated, aim);
}

struct Sights<'a> {
    view: &'a View<'a>,
    gun: &'a Gun,
    pose: Pose,
}

impl Sights<'_> {
    /// Shades the elevations that the gun can take, on the side that `aim` is on.
    fn draw_arc_of_fire(&self, canvas: &mut Canvas, aim: Aim) {
        let pivot = self.pose.pivot(self.gun);
        let radius = ARC_RADIUS * canvas.camera.height;
        let rightwards = aim.direction().x >= 0.0;

        let mut corners = Vec::new();
        for step in 0..=ARC_SEGMENTS {
            let elevation = self.gun.elevation(step as f32 / ARC_SEGMENTS as f32);
            corners.push(pivot + Aim::raised(elevation, rightwards, 0.0).direction() * radius);
        }
        corners.push(pivot);
        canvas.polygon(&corners, None, ACCENT.faded(0.2));
    }

    /// Draws dots along a shot's path, up to the ground and for at most `max_length`.
    fn draw_trajectory(&self, canvas: &mut Canvas, aim: Aim, max_length: f32, color: Color) {
        let kind = self.view.data::<Data>().projectile(self.gun.shot);
        let field = field(self.view);
        let wind = wind(self.view);
        let pixel = canvas.pixel();
        let ticks = (kind.max_age.clamp(0.0, MAX_TRAJECTORY_SECONDS) * TICK_RATE as f32) as u32;

        let mut flight = Flight::leaving(self.gun, self.pose.pivot(self.gun), aim);
        // Both are distances along the path.
        let mut travelled = 0.0;
        let mut next_dot = 0.0;
        for _ in 0..ticks {
            let [from, to] = flight.advance(kind, wind);
            let step = from.distance(to);
            let ground = field.terrain.cast(from, to);
            let end = travelled + step * ground.map_or(1.0, |hit| hit.fraction);
            while next_dot < end && next_dot < max_length {
                let at = from.lerp(to, (next_dot - travelled) / step);
                canvas.circle(at, 3.6 * pixel, BACKING.faded(0.45));
                canvas.circle(at, 2.4 * pixel, color);
                next_dot += DOT_SPACING_PIXELS * pixel;
            }
            travelled += step;

            let is_at_target = kind.is_guided() && to.distance(aim.target) < step;
            let is_long_enough =
                travelled > max_length || travelled > MAX_TRAJECTORY_HEIGHTS * canvas.camera.height;
            if ground.is_some() || is_at_target || is_long_enough {
                break;
            }
        }
    }

    /// Marks the beams of its own fort that the shot would hit. Doors open for it.
    fn mark_blocking_beams(&self, canvas: &mut Canvas, interpolated: &Interpolated, aim: Aim) {
        let view = self.view;
        let Some(seat) = view.seat else { return };
        let data = view.data::<Data>();
        let kind = data.projectile(self.gun.shot);
        let truss = &interpolated.truss;

        for &link in &beams_ahead(view, self.gun, self.pose, aim) {
            let is_door =
                Beam::material_of(view, truss, link).is_some_and(|material| material.is_door);
            if !is_door && stops_shot(view, truss, link, kind, data.team(seat)) {
                let [a, b] = interpolated.segment(link);
                canvas.line(a, b, 20.0, BAD.faded(0.7));
            }
        }
    }
}
