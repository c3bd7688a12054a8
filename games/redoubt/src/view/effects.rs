//! Shots in flight, and what cues look like. Each effect is drawn from its cue's age alone.

use super::layer;
use crate::data::Data;
use crate::rules::{Beam, Burning, Ray, Shot, field, wind};
use tickwright::{
    Camera, Canvas, Color, Emitter, Entity, LiveCue, Name, TICK_SECONDS, Vec2, View, math,
};

const CLEAR: Color = Color::WHITE.faded(0.0);
const SMOKE: Emitter = Emitter::new("smoke", 14)
    .life(1.0, 2.6)
    .speed(40.0, 330.0)
    .drag(2.6)
    .gravity(60.0, -130.0)
    .scale(0.7, 2.0)
    .spin(0.8)
    .tint(Color::hex(0x4d4644).faded(0.85), Color::hex(0xa9a5a2).faded(0.0));
const DUST: Emitter = Emitter::new("smoke", 6)
    .life(0.5, 1.3)
    .speed(30.0, 160.0)
    .drag(3.0)
    .gravity(30.0, -30.0)
    .scale(0.3, 1.0)
    .spin(1.0)
    .tint(Color::hex(0xe9dcc3).faded(0.7), Color::hex(0xe9dcc3).faded(0.0));
const FLAMES: Emitter = Emitter::new("fireball", 9)
    .life(0.25, 0.6)
    .speed(60.0, 420.0)
    .drag(5.0)
    .scale(1.0, 0.25)
    .spin(3.0)
    .tint(Color::WHITE, Color::hex(0xff7a3c).faded(0.6));
const SPARKS: Emitter = Emitter::new("spark", 26)
    .life(0.25, 0.9)
    .speed(250.0, 1000.0)
    .drag(1.8)
    .gravity(0.0, 800.0)
    .scale(1.4, 0.5)
    .tint(Color::hex(0xfff0b0), Color::hex(0xff7a20).faded(0.0));
const GLINTS: Emitter = Emitter::new("spark", 5)
    .life(0.1, 0.3)
    .speed(150.0, 500.0)
    .spread(1.0)
    .scale(0.7, 0.3)
    .tint(Color::hex(0xffe9a0), CLEAR);
const SPLINTERS: Emitter = Emitter::new("splinter", 6)
    .life(0.7, 1.3)
    .speed(80.0, 380.0)
    .gravity(0.0, 981.0)
    .scale(1.1, 0.7)
    .spin(12.0)
    .tint(Color::WHITE, Color::WHITE.faded(0.4));
const SHARDS: Emitter = Emitter::new("shard", 10)
    .life(0.6, 1.3)
    .speed(150.0, 650.0)
    .gravity(0.0, 981.0)
    .scale(1.3, 0.8)
    .spin(10.0)
    .tint(Color::hex(0x8b8f9a), Color::hex(0x8b8f9a).faded(0.3));
const TWINKLE: Emitter = Emitter::new("glow", 12)
    .life(0.4, 0.9)
    .speed(60.0, 170.0)
    .drag(2.0)
    .scale(0.35, 0.05)
    .tint(Color::hex(0xaaffd0), CLEAR)
    .additive();

#[derive(Clone, Copy)]
enum Effect {
    /// Of this size, where 1 is a mortar shell's.
    Explosion(f32),
    Muzzle(f32),
    /// Spread along the cue's direction.
    Breakage(&'static Emitter),
    Puff(&'static Emitter, f32),
}

const EFFECTS: [(Name, Effect); 26] = [
    (Name::new("minigun_fire"), Effect::Muzzle(0.55)),
    (Name::new("sniper_fire"), Effect::Muzzle(0.7)),
    (Name::new("missile_fire"), Effect::Muzzle(1.1)),
    (Name::new("flak_fire"), Effect::Muzzle(0.9)),
    (Name::new("flak_burst"), Effect::Puff(&SMOKE, 0.45)),
    (Name::new("ricochet"), Effect::Puff(&GLINTS, 2.0)),
    (Name::new("shield_down"), Effect::Puff(&TWINKLE, 1.6)),
    (Name::new("thud"), Effect::Puff(&DUST, 1.0)),
    (Name::new("ignite"), Effect::Puff(&FLAMES, 0.3)),
    (Name::new("mortar_hit"), Effect::Explosion(1.0)),
    (Name::new("cannon_hit"), Effect::Explosion(1.25)),
    (Name::new("shell_burst"), Effect::Explosion(0.45)),
    (Name::new("device_blast"), Effect::Explosion(0.9)),
    (Name::new("reactor_blast"), Effect::Explosion(3.0)),
    (Name::new("machinegun_fire"), Effect::Muzzle(0.5)),
    (Name::new("mortar_fire"), Effect::Muzzle(1.0)),
    (Name::new("cannon_fire"), Effect::Muzzle(1.9)),
    (Name::new("snap"), Effect::Breakage(&SPLINTERS)),
    (Name::new("clang"), Effect::Breakage(&SHARDS)),
    (Name::new("bullet_hit"), Effect::Puff(&GLINTS, 1.0)),
    (Name::new("build"), Effect::Puff(&DUST, 0.6)),
    (Name::new("place"), Effect::Puff(&DUST, 0.9)),
    (Name::new("scrap"), Effect::Puff(&DUST, 1.0)),
    (Name::new("collapse"), Effect::Puff(&DUST, 3.5)),
    (Name::new("complete"), Effect::Puff(&TWINKLE, 1.0)),
    (Name::new("repair"), Effect::Puff(&TWINKLE, 1.5)),
];

fn effect(cue: &LiveCue) -> Option<Effect> {
    EFFECTS.iter().find(|(name, _)| *name == cue.cue.name).map(|(_, effect)| *effect)
}

pub fn is_explosion(cue: &LiveCue) -> bool {
    matches!(effect(cue), Some(Effect::Explosion(_)))
}

/// How hard recent explosions in sight strike, from 0 to 4.
pub fn tremor(view: &View, camera: &Camera) -> f32 {
    let jolt = |cue: &LiveCue| match effect(cue) {
        Some(Effect::Explosion(size)) if cue.cue.at.distance(camera.centre) < camera.height => {
            size * size * math::pow(math::max(0.0, 1.0 - cue.age / (0.35 * size)), 2.0)
        }
        _ => 0.0,
    };
    math::min(4.0, view.cues.iter().map(jolt).sum())
}

/// How far they throw the camera.
pub fn shake(view: &View, camera: &Camera) -> Vec2 {
    let strength = tremor(view, camera);
    Vec2::new(math::sin(view.seconds() * 71.0), math::cos(view.seconds() * 53.0)) * (5.0 * strength)
}

pub fn draw(view: &View, canvas: &mut Canvas) {
    canvas.layer(layer::SHOTS);
    view.query::<(Entity, &Shot)>()
        .iter()
        .for_each(|(entity, shot)| draw_shot(view, canvas, entity, shot));
    view.query::<&Ray>().iter().for_each(|ray| draw_ray(view, canvas, ray));
    draw_fires(view, canvas);
    let field = field(view);
    for live in view.cues {
        let LiveCue { cue, age, .. } = *live;
        let seed = live.seed();
        match effect(live) {
            Some(Effect::Explosion(size)) => {
                if let Some(ground) = field.terrain.nearest(cue.at, 70.0 * size) {
                    canvas
                        .sprite("scorch", ground.point - ground.normal * 26.0 * size)
                        .stretch(1.2 * size, 0.4 * size)
                        .face(ground.normal.perp())
                        .tint(Color::WHITE.faded(2.0 - age / 2.0))
                        .layer(layer::GROUND);
                }
                draw_explosion(canvas, cue.at, age, seed, size)
            }
            Some(Effect::Muzzle(size)) => {
                if age < 0.09 {
                    canvas
                        .sprite("muzzle_flash", cue.at)
                        .scale(size * (1.0 + 4.0 * age))
                        .face(cue.direction)
                        .layer(layer::BLASTS);
                }
                let smoke = DUST.spread(0.5).speed(60.0, 380.0).sized(0.7 * size);
                canvas.particles(&smoke, cue.at, age, seed).rotate(cue.direction.to_angle());
            }
            Some(Effect::Breakage(pieces)) => {
                for (part, share) in (0..).zip([-0.3, 0.0, 0.3]) {
                    canvas.particles(pieces, cue.at + cue.direction * share, age, seed * 3 + part);
                }
                canvas.particles(&DUST, cue.at, age, seed);
            }
            Some(Effect::Puff(emitter, size)) => {
                _ = canvas
                    .particles(&emitter.sized(size), cue.at, age, seed)
                    .rotate(cue.direction.to_angle())
            }
            None => {}
        }
    }
}

fn draw_ray(view: &View, canvas: &mut Canvas, Ray(corners): &Ray) {
    let width =
        math::max(9.0, 3.0 * canvas.pixel()) * (1.0 + 0.2 * math::sin(view.seconds() * 90.0));
    let color = Color::hex(0xff4f7b);
    for (number, &[from, to]) in
        (0..).zip(corners.array_windows()).filter(|(_, [from, to])| from != to)
    {
        canvas.line(from, to, 3.2 * width, color.faded(0.3));
        canvas.line(from, to, 1.4 * width, color);
        canvas.line(from, to, 0.5 * width, Color::WHITE);
        [from, to]
            .into_iter()
            .for_each(|at| _ = canvas.sprite("glow", at).scale(1.8).tint(color).additive());
        let phase = view.seconds() * 5.0;
        canvas.particles(
            &SPARKS.sized(0.7),
            to,
            0.06 + phase.fract() / 5.0,
            phase as u32 * 7 + number,
        );
    }
}

fn draw_fires(view: &View, canvas: &mut Canvas) {
    let frame = super::forts::Frame::new(view);
    let lean = (wind(view) / 500.0).clamp(-0.5, 0.5);
    for (entity, burning, beam) in &mut view.query::<(Entity, &Burning, &Beam)>() {
        let [a, b] = frame.segment(beam.link);
        let grown = math::min(1.0, 0.3 + view.tick().since(burning.since) as f32 / 120.0);
        canvas
            .sprite("glow", a.midpoint(b))
            .scale(2.6 * grown)
            .tint(Color::hex(0xff7a20).faded(0.3))
            .additive();
        for tongue in 0..4 {
            let phase = view.seconds() * (7.0 + tongue as f32)
                + entity.index() as f32 * 1.7
                + tongue as f32 * 2.1;
            let at = a.lerp(b, 0.14 + 0.24 * tongue as f32) + Vec2::Y * 6.0;
            let height = grown * (0.85 + 0.25 * math::sin(phase));
            canvas
                .sprite("flame", at)
                .animate(phase / 8.0, 12.0)
                .stretch(if tongue % 2 == 0 { grown } else { -grown }, height)
                .rotate(lean + 0.12 * math::sin(0.7 * phase));
        }
        let phase = view.seconds() / 2.6 + entity.index() as f32 * 0.37;
        let smoke = Emitter::new("smoke", 4)
            .life(1.8, 2.6)
            .speed(60.0, 130.0)
            .spread(0.3)
            .gravity(80.0 * lean, -30.0)
            .scale(0.4, 1.5)
            .spin(0.8);
        let smoke = smoke.tint(Color::hex(0x3a3432).faded(0.55), Color::hex(0x8d8a88).faded(0.0));
        canvas
            .particles(
                &smoke,
                a.midpoint(b) - Vec2::Y * 40.0,
                2.6 * phase.fract(),
                entity.index() * 131 + phase as u32,
            )
            .rotate(-1.57);
    }
}

fn draw_explosion(canvas: &mut Canvas, at: Vec2, age: f32, seed: u32, size: f32) {
    // Big things take longer.
    let age = age / math::max(1.0, size).sqrt();
    for (number, emitter) in (0..).zip([SMOKE, SHARDS, FLAMES, SPARKS]) {
        canvas.particles(&emitter.sized(size), at, age, seed * 4 + number);
    }
    let fading = 1.0 - age / 0.3;
    if fading > 0.0 {
        canvas
            .sprite("glow", at)
            .scale(7.0 * size)
            .tint(Color::hex(0xffb050).faded(0.8 * fading))
            .additive()
            .layer(layer::BLASTS);
        canvas
            .sprite("ring", at)
            .scale(size * (3.0 - 2.6 * fading * fading))
            .tint(Color::WHITE.faded(0.7 * fading))
            .layer(layer::BLASTS);
    }
}

fn draw_shot(view: &View, canvas: &mut Canvas, entity: Entity, shot: &Shot) {
    let kind = view.data::<Data>().projectile(shot.kind);
    let at = view.smooth(entity, shot, |shot| shot.flight.at);
    let velocity = shot.flight.velocity;
    // From afar a shell would be a speck.
    let scale = math::max(1.0, 0.55 * canvas.pixel());
    if kind.projectile_splash_damage > 0.0 {
        let flown = (view.tick().since(shot.fired_at) as f32 + view.blend) * TICK_SECONDS;
        let span = math::min(flown, 900.0 / math::max(900.0, velocity.length()));
        let past = |share: f32| {
            at - velocity * (span * share)
                + Vec2::Y * (kind.gravity * span * span * share * share / 2.0)
        };
        for step in 1..48 {
            let share = step as f32 / 48.0;
            let puff = canvas
                .sprite("smoke", past(share))
                .scale(scale * (0.16 + 0.34 * share))
                .rotate(step as f32);
            puff.tint(Color::WHITE.faded(0.5 * (1.0 - share)));
        }
    }
    canvas.sprite(&kind.sprite, at).scale(scale).face(velocity.normalize_or(Vec2::X));
}
