//! What cues look like. Each effect is drawn from its cue's age alone, in seconds.

use super::{cover_field, layer, sprites};
use crate::data::blueprints;
use crate::data::components::Sprite;
use crate::rules::{Act, Progress, stage};
use std::f32::consts::PI;
use tickwright::{Canvas, Color, Emitter, LiveCue, Name, Rng, Vec2, View, math};

const BURNT_OUT: Color = Color::hex(0xff4a20).faded(0.0);
const FIRE: Emitter = Emitter::new("glow", 14)
    .life(0.25, 0.6)
    .speed(30.0, 230.0)
    .drag(4.0)
    .scale(0.9, 0.3)
    .tint(Color::hex(0xff7428).faded(0.7), BURNT_OUT)
    .additive();
const SPARKS: Emitter = Emitter::new("spark", 20)
    .life(0.25, 0.8)
    .speed(150.0, 560.0)
    .drag(2.5)
    .scale(1.0, 0.4)
    .tint(Color::hex(0xfff0c0), BURNT_OUT)
    .additive();
const DEBRIS: Emitter = Emitter::new("debris", 7)
    .life(0.5, 1.2)
    .speed(60.0, 260.0)
    .gravity(-120.0, 0.0)
    .scale(0.9, 0.5)
    .spin(9.0);
const SMOKE: Emitter = Emitter::new("smoke", 6)
    .life(0.6, 1.2)
    .speed(20.0, 110.0)
    .drag(2.0)
    .gravity(-130.0, 0.0)
    .scale(0.6, 1.5)
    .spin(1.0)
    .tint(Color::hex(0x5a5470).faded(0.5), Color::hex(0x2a2840).faded(0.0));
const GLINTS: Emitter = Emitter::new("spark", 6)
    .life(0.1, 0.3)
    .speed(120.0, 420.0)
    .spread(1.1)
    .scale(0.7, 0.3)
    .tint(Color::hex(0xd8f4ff), Color::hex(0x4aa8ff).faded(0.0))
    .additive();

/// A boss goes up in a chain of small blasts, and after this many seconds in one great one.
const FUSE_SECONDS: f32 = 0.95;
const CHAIN_BLASTS: u8 = 12;
const EXPLOSION_SECONDS: f32 = 1.2;
const SHAKE_SECONDS: f32 = 0.35;
const GLINT_SECONDS: f32 = 0.3;
const FLASH_SECONDS: f32 = 0.15;
const RING_SECONDS: f32 = 0.4;

#[derive(Clone, Copy)]
enum Effect {
    /// A drone's has a size of 1.
    Explosion {
        size: f32,
    },
    BossExplosion,
    Glints,
    Flash {
        color: Color,
        size: f32,
    },
    Ring {
        color: Color,
    },
}

/// The effect of each cue that has one.
const EFFECTS: [(Name, Effect); 12] = [
    (Name::new("burst"), Effect::Explosion { size: 1.0 }),
    (Name::new("blast"), Effect::Explosion { size: 1.9 }),
    (Name::new("ship_lost"), Effect::Explosion { size: 2.3 }),
    (Name::new("boss_blast"), Effect::BossExplosion),
    (Name::new("hit"), Effect::Glints),
    (Name::new("deflect"), Effect::Glints),
    (Name::new("enemy_shot"), Effect::Flash { color: Color::hex(0xff5aa8), size: 0.6 }),
    (Name::new("lance_1"), Effect::Flash { color: Color::hex(0x8fdcff), size: 0.9 }),
    (Name::new("lance_2"), Effect::Flash { color: Color::hex(0x8fdcff), size: 1.5 }),
    (Name::new("lance_3"), Effect::Flash { color: Color::hex(0xc8ecff), size: 2.4 }),
    (Name::new("pickup"), Effect::Ring { color: Color::hex(0x8dffc0) }),
    (Name::new("pod_dock"), Effect::Ring { color: Color::hex(0x8fdcff) }),
];

fn effect_of(live: &LiveCue) -> Option<Effect> {
    let (_, effect) = EFFECTS.iter().find(|(name, _)| *name == live.cue.name)?;
    Some(*effect)
}

/// How far the larger explosions throw the camera.
pub fn shake(view: &View) -> Vec2 {
    let strength = math::min(2.0, view.cues.iter().map(shake_strength).sum());
    let now = view.seconds();
    Vec2::new(math::sin(now * 71.0), math::cos(now * 53.0)) * 3.0 * strength
}

fn shake_strength(live: &LiveCue) -> f32 {
    let strength = match effect_of(live) {
        Some(Effect::Explosion { size }) => (size - 1.0) * (1.0 - live.age / SHAKE_SECONDS),
        Some(Effect::BossExplosion) => 2.0 - 2.0 * (live.age - FUSE_SECONDS).abs(),
        _ => 0.0,
    };
    math::max(0.0, strength)
}

pub fn draw(view: &View, canvas: &mut Canvas) {
    canvas.layer(layer::EFFECTS);
    for live in view.cues {
        let Some(effect) = effect_of(live) else { continue };
        let at = live.cue.at;
        let age = live.age;
        match effect {
            Effect::Explosion { size } => draw_explosion(canvas, at, age, live.seed(), size),
            Effect::BossExplosion => {
                draw_wreck(view, canvas, at, age);
                draw_boss_blasts(canvas, at, age, live.seed());
            }
            Effect::Glints if age < GLINT_SECONDS => {
                canvas.particles(&GLINTS, at, age, live.seed()).rotate(PI);
            }
            Effect::Flash { color, size } if age < FLASH_SECONDS => {
                let color = color.faded(1.0 - age / FLASH_SECONDS);
                canvas.sprite("flash", at).scale(size).tint(color).additive();
            }
            Effect::Ring { color } if age < RING_SECONDS => {
                let color = color.faded(1.0 - age / RING_SECONDS);
                canvas.sprite("ring", at).scale(0.2 + 2.2 * age).tint(color).additive();
            }
            Effect::Glints | Effect::Flash { .. } | Effect::Ring { .. } => {}
        }
    }
}

/// The boss has left the world, but its hull shudders and burns until the great blast.
fn draw_wreck(view: &View, canvas: &mut Canvas, at: Vec2, age: f32) {
    let opacity = 1.0 - (age - FUSE_SECONDS) / 0.2;
    if opacity <= 0.0 || view.resource::<Progress>().act != Act::Cleared {
        return;
    }
    let stage = stage(view);
    let Some(boss) = stage.boss else { return };
    let Some(sprite) = blueprints(view).get::<Sprite>(boss) else { return };

    let shudder = Vec2::new(math::sin(age * 83.0), math::cos(age * 61.0)) * 4.0 * age;
    let heat = Color::WHITE.mix(Color::hex(0xff8a58), math::min(1.0, age / FUSE_SECONDS));
    canvas
        .sprite(sprites::texture(sprite, Name::from(&stage.scenery)), at + shudder)
        .rotate(-0.08 * age * age)
        .tint(heat.faded(opacity))
        .layer(layer::EFFECTS - 1);
}

fn draw_boss_blasts(canvas: &mut Canvas, at: Vec2, age: f32, seed: u32) {
    let mut rng = Rng::new(seed.into());
    for number in 0..CHAIN_BLASTS {
        let offset = Vec2::new(rng.range(-160.0..160.0), rng.range(-190.0..190.0));
        let delay = FUSE_SECONDS * f32::from(number) / f32::from(CHAIN_BLASTS);
        draw_explosion(canvas, at + offset, age - delay, rng.bits(), 1.8);
    }

    let great_blast_age = age - FUSE_SECONDS;
    draw_explosion(canvas, at, great_blast_age, seed, 6.0);
    if great_blast_age > 0.0 {
        cover_field(canvas, Color::WHITE.faded(0.6 - 1.2 * great_blast_age)).additive();
    }
}

fn draw_explosion(canvas: &mut Canvas, at: Vec2, age: f32, seed: u32, size: f32) {
    // Big ones take longer.
    let age = age / size.sqrt();
    if !(0.0..EXPLOSION_SECONDS).contains(&age) {
        return;
    }

    // Particles that add light would add up to a white disc while they are all in one place, so
    // they start a little apart and dim.
    let particle_age = age + 0.04;
    let brightness = math::min(1.0, 0.25 + 6.0 * age);
    let emitters = [
        SMOKE.sized(size),
        DEBRIS.sized(size.sqrt()),
        dimmed(FIRE, brightness).sized(size),
        dimmed(SPARKS, brightness).sized(size),
    ];
    for (number, emitter) in (0..).zip(&emitters) {
        let own_seed = seed.wrapping_mul(emitters.len() as u32).wrapping_add(number);
        canvas.particles(emitter, at, particle_age, own_seed);
    }

    let opacity = 1.0 - age / 0.3;
    if opacity > 0.0 {
        let flash = Color::hex(0xffd090).faded(opacity);
        canvas.sprite("flash", at).scale(size * (1.5 - opacity)).tint(flash).additive();
        let ring = Color::hex(0xffb070).faded(opacity);
        canvas.sprite("ring", at).scale(size * (1.1 - opacity * opacity)).tint(ring).additive();
    }
}

fn dimmed(emitter: Emitter, brightness: f32) -> Emitter {
    let [start, end] = emitter.tint;
    emitter.tint(start.faded(brightness), end)
}
