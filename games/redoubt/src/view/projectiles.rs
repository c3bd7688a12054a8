//! Drawing shots in flight, and rays.

use super::effects::SPARKS;
use super::layer;
use crate::data::Data;
use crate::rules::{Ray, Shot};
use tickwright::{Canvas, Color, Entity, TICK_SECONDS, Vec2, View, math};

const RAY_COLOR: Color = Color::hex(0xff4f7b);
/// How many bursts of sparks a second fly from where a ray lands.
const SPARK_RATE: f32 = 5.0;
/// A smoke trail is at most this long, and at most a second old.
const MAX_TRAIL_LENGTH: f32 = 900.0;
const TRAIL_PUFFS: u32 = 48;

pub fn draw(view: &View, canvas: &mut Canvas) {
    canvas.layer(layer::SHOTS);
    for (entity, shot) in &mut view.query::<(Entity, &Shot)>() {
        draw_shot(view, canvas, entity, shot);
    }
    for ray in &mut view.query::<&Ray>() {
        draw_ray(view, canvas, ray);
    }
}

fn draw_shot(view: &View, canvas: &mut Canvas, entity: Entity, shot: &Shot) {
    let kind = view.data::<Data>().projectile(shot.kind);
    let at = view.smooth(entity, shot, |shot| shot.flight.at);
    // From afar a shell would be a speck.
    let scale = math::max(1.0, 0.55 * canvas.pixel());

    if kind.projectile_splash_damage > 0.0 {
        draw_trail(view, canvas, shot, at, scale);
    }
    canvas.sprite(&kind.sprite, at).scale(scale).face(shot.flight.velocity.normalize_or(Vec2::X));
}

/// Draws smoke along the parabola that leads to a shot, which is now `at`.
fn draw_trail(view: &View, canvas: &mut Canvas, shot: &Shot, at: Vec2, scale: f32) {
    let gravity = view.data::<Data>().projectile(shot.kind).gravity;
    let velocity = shot.flight.velocity;
    let seconds_flown = (view.tick().since(shot.fired_at) as f32 + view.blend) * TICK_SECONDS;
    let max_seconds = MAX_TRAIL_LENGTH / math::max(MAX_TRAIL_LENGTH, velocity.length());
    let trail_seconds = math::min(seconds_flown, max_seconds);

    for puff in 1..TRAIL_PUFFS {
        let fraction = puff as f32 / TRAIL_PUFFS as f32;
        let age = trail_seconds * fraction;
        canvas
            .sprite("smoke", at - velocity * age + Vec2::Y * (gravity * age * age / 2.0))
            .scale(scale * (0.16 + 0.34 * fraction))
            .rotate(puff as f32)
            .tint(Color::WHITE.faded(0.5 * (1.0 - fraction)));
    }
}

fn draw_ray(view: &View, canvas: &mut Canvas, Ray(points): &Ray) {
    let flicker = 1.0 + 0.2 * math::sin(view.seconds() * 90.0);
    let width = math::max(9.0, 3.0 * canvas.pixel()) * flicker;
    let bursts = view.seconds() * SPARK_RATE;
    let spark_age = 0.06 + bursts.fract() / SPARK_RATE;

    for (index, &[from, to]) in (0..).zip(points.array_windows()) {
        if from == to {
            continue;
        }
        canvas.line(from, to, 3.2 * width, RAY_COLOR.faded(0.3));
        canvas.line(from, to, 1.4 * width, RAY_COLOR);
        canvas.line(from, to, 0.5 * width, Color::WHITE);
        for end in [from, to] {
            canvas.sprite("glow", end).scale(1.8).tint(RAY_COLOR).additive();
        }
        canvas.particles(&SPARKS.sized(0.7), to, spark_age, bursts as u32 * 7 + index);
    }
}
