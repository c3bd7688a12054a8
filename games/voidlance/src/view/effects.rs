//! What cues look like. Each effect is drawn from its cue's age alone.

use super::{layer, things};
use crate::data::{Data, parts::Sprite};
use crate::rules::{Act, FIELD, Progress, stage};
use tickwright::{Canvas, Color, Emitter, LiveCue, Name, Rng, Vec2, View, math};

const CLEAR: Color = Color::hex(0xff4a20).faded(0.0);
const FIRE: Emitter = Emitter::new("glow", 14)
    .life(0.25, 0.6)
    .speed(30.0, 230.0)
    .drag(4.0)
    .scale(0.9, 0.3)
    .tint(Color::hex(0xff7428).faded(0.7), CLEAR)
    .additive();
const SPARKS: Emitter = Emitter::new("spark", 20)
    .life(0.25, 0.8)
    .speed(150.0, 560.0)
    .drag(2.5)
    .scale(1.0, 0.4)
    .tint(Color::hex(0xfff0c0), CLEAR)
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
const FUSE: f32 = 0.95;

#[derive(Clone, Copy)]
enum Effect {
    /// Of this size, where 1 is a drone's.
    Explosion(f32),
    Boss,
    Glints,
    /// Of this colour and size.
    Flash(u32, f32),
    Ring(u32),
}

const EFFECTS: [(Name, Effect); 12] = [
    (Name::new("burst"), Effect::Explosion(1.0)),
    (Name::new("blast"), Effect::Explosion(1.9)),
    (Name::new("ship_lost"), Effect::Explosion(2.3)),
    (Name::new("boss_blast"), Effect::Boss),
    (Name::new("hit"), Effect::Glints),
    (Name::new("deflect"), Effect::Glints),
    (Name::new("enemy_shot"), Effect::Flash(0xff5aa8, 0.6)),
    (Name::new("lance_1"), Effect::Flash(0x8fdcff, 0.9)),
    (Name::new("lance_2"), Effect::Flash(0x8fdcff, 1.5)),
    (Name::new("lance_3"), Effect::Flash(0xc8ecff, 2.4)),
    (Name::new("pickup"), Effect::Ring(0x8dffc0)),
    (Name::new("pod_dock"), Effect::Ring(0x8fdcff)),
];

fn effect(live: &LiveCue) -> Option<Effect> {
    EFFECTS.iter().find(|(name, _)| *name == live.cue.name).map(|(_, effect)| *effect)
}

/// How far the larger explosions throw the camera.
pub fn shake(view: &View) -> Vec2 {
    let jolt = |live: &LiveCue| match effect(live) {
        Some(Effect::Explosion(size)) => math::max(0.0, (size - 1.0) * (1.0 - live.age / 0.35)),
        Some(Effect::Boss) => math::max(0.0, 2.0 - 2.0 * (live.age - FUSE).abs()),
        _ => 0.0,
    };
    let strength = math::min(2.0, view.cues.iter().map(jolt).sum());
    Vec2::new(math::sin(view.seconds() * 71.0), math::cos(view.seconds() * 53.0)) * 3.0 * strength
}

pub fn draw(view: &View, canvas: &mut Canvas) {
    canvas.layer(layer::EFFECTS);
    for live in view.cues {
        let at = live.cue.at;
        let age = live.age;
        let seed = live.seed();
        match effect(live) {
            Some(Effect::Explosion(size)) => explode(canvas, at, age, seed, size),
            Some(Effect::Boss) => {
                draw_hulk(view, canvas, at, age);
                let mut rng = Rng::new(seed.into());
                for link in 0..12 {
                    let offset = Vec2::new(rng.range(-160.0..160.0), rng.range(-190.0..190.0));
                    explode(canvas, at + offset, age - FUSE * link as f32 / 12.0, rng.bits(), 1.8);
                }
                explode(canvas, at, age - FUSE, seed, 6.0);
                if age > FUSE {
                    canvas
                        .rect(
                            FIELD / 2.0,
                            FIELD + 100.0,
                            Color::WHITE.faded(0.6 - 1.2 * (age - FUSE)),
                        )
                        .additive();
                }
            }
            Some(Effect::Glints) if age < 0.3 => {
                _ = canvas.particles(&GLINTS, at, age, seed).rotate(std::f32::consts::PI)
            }
            Some(Effect::Flash(color, size)) if age < 0.15 => {
                canvas
                    .sprite("flash", at)
                    .scale(size)
                    .tint(Color::hex(color).faded(1.0 - age / 0.15))
                    .additive();
            }
            Some(Effect::Ring(color)) if age < 0.4 => {
                canvas
                    .sprite("ring", at)
                    .scale(0.2 + 2.2 * age)
                    .tint(Color::hex(color).faded(1.0 - age / 0.4))
                    .additive();
            }
            _ => {}
        }
    }
}

/// The boss has left the world, but its hull shudders and burns until the great blast.
fn draw_hulk(view: &View, canvas: &mut Canvas, at: Vec2, age: f32) {
    let stage = stage(view);
    let opacity = 1.0 - (age - FUSE) / 0.2;
    let boss = stage.boss.filter(|_| view.resource::<Progress>().act == Act::Cleared);
    let sprite = boss.and_then(|boss| view.data::<Data>().blueprints.get::<Sprite>(boss));
    let Some(sprite) = sprite.filter(|_| opacity > 0.0) else { return };
    let shudder = Vec2::new(math::sin(age * 83.0), math::cos(age * 61.0)) * 4.0 * age;
    let heat = Color::WHITE.mix(Color::hex(0xff8a58), math::min(1.0, age / FUSE));
    canvas
        .sprite(things::texture(sprite, Name::from(&stage.scenery)), at + shudder)
        .rotate(-0.08 * age * age)
        .tint(heat.faded(opacity))
        .layer(layer::EFFECTS - 1);
}

fn explode(canvas: &mut Canvas, at: Vec2, age: f32, seed: u32, size: f32) {
    // Big things take longer.
    let age = age / size.sqrt();
    if !(0.0..1.2).contains(&age) {
        return;
    }
    // Particles that add light would add up to a white disc while they are all in one place.
    let flown = age + 0.04;
    let swell = math::min(1.0, 0.25 + 6.0 * age);
    let [fire, sparks] = [FIRE, SPARKS].map(|it| it.tint(it.tint[0].faded(swell), CLEAR));
    for (number, emitter) in (0..).zip([
        SMOKE.sized(size),
        DEBRIS.sized(size.sqrt()),
        fire.sized(size),
        sparks.sized(size),
    ]) {
        canvas.particles(&emitter, at, flown, seed.wrapping_mul(4).wrapping_add(number));
    }
    let fading = 1.0 - age / 0.3;
    if fading > 0.0 {
        canvas
            .sprite("flash", at)
            .scale(size * (1.5 - fading))
            .tint(Color::hex(0xffd090).faded(fading))
            .additive();
        canvas
            .sprite("ring", at)
            .scale(size * (1.1 - fading * fading))
            .tint(Color::hex(0xffb070).faded(fading))
            .additive();
    }
}
