//! Fires, and what cues look like. Each effect is drawn from its age alone, and keeps no state.

use super::interpolation::Interpolated;
use super::layer;
use crate::rules::{Beam, Burning, field, wind};
use tickwright::physics::Terrain;
use tickwright::{Camera, Canvas, Color, Emitter, Entity, LiveCue, Name, Vec2, View, math};

/// The most that [`blast_intensity`] can be.
pub const MAX_BLAST_INTENSITY: f32 = 4.0;
/// How long an explosion of size 1 shakes the camera for.
const SHAKE_SECONDS: f32 = 0.35;
const MUZZLE_FLASH_SECONDS: f32 = 0.09;
const EXPLOSION_FLASH_SECONDS: f32 = 0.3;
const FLAMES_PER_BEAM: u32 = 4;
/// A fire gives off one puff of smoke in this time, which is as long as a puff can last.
const FIRE_SMOKE_SECONDS: f32 = 2.6;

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
pub const SPARKS: Emitter = Emitter::new("spark", 26)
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
    /// A mortar shell's has size 1.
    Explosion { size: f32 },
    /// A flash and smoke, in the cue's direction.
    Muzzle { size: f32 },
    /// A beam breaks. The cue's direction runs from one of its ends to the other.
    Breakage { debris: &'static Emitter },
    /// One burst of particles.
    Puff { emitter: &'static Emitter, size: f32 },
}

/// The effect for each cue that has one.
const EFFECTS: [(Name, Effect); 26] = [
    (Name::new("minigun_fire"), Effect::Muzzle { size: 0.55 }),
    (Name::new("sniper_fire"), Effect::Muzzle { size: 0.7 }),
    (Name::new("missile_fire"), Effect::Muzzle { size: 1.1 }),
    (Name::new("flak_fire"), Effect::Muzzle { size: 0.9 }),
    (Name::new("flak_burst"), Effect::Puff { emitter: &SMOKE, size: 0.45 }),
    (Name::new("ricochet"), Effect::Puff { emitter: &GLINTS, size: 2.0 }),
    (Name::new("shield_down"), Effect::Puff { emitter: &TWINKLE, size: 1.6 }),
    (Name::new("thud"), Effect::Puff { emitter: &DUST, size: 1.0 }),
    (Name::new("ignite"), Effect::Puff { emitter: &FLAMES, size: 0.3 }),
    (Name::new("mortar_hit"), Effect::Explosion { size: 1.0 }),
    (Name::new("cannon_hit"), Effect::Explosion { size: 1.25 }),
    (Name::new("shell_burst"), Effect::Explosion { size: 0.45 }),
    (Name::new("device_blast"), Effect::Explosion { size: 0.9 }),
    (Name::new("reactor_blast"), Effect::Explosion { size: 3.0 }),
    (Name::new("machinegun_fire"), Effect::Muzzle { size: 0.5 }),
    (Name::new("mortar_fire"), Effect::Muzzle { size: 1.0 }),
    (Name::new("cannon_fire"), Effect::Muzzle { size: 1.9 }),
    (Name::new("snap"), Effect::Breakage { debris: &SPLINTERS }),
    (Name::new("clang"), Effect::Breakage { debris: &SHARDS }),
    (Name::new("bullet_hit"), Effect::Puff { emitter: &GLINTS, size: 1.0 }),
    (Name::new("build"), Effect::Puff { emitter: &DUST, size: 0.6 }),
    (Name::new("place"), Effect::Puff { emitter: &DUST, size: 0.9 }),
    (Name::new("scrap"), Effect::Puff { emitter: &DUST, size: 1.0 }),
    (Name::new("collapse"), Effect::Puff { emitter: &DUST, size: 3.5 }),
    (Name::new("complete"), Effect::Puff { emitter: &TWINKLE, size: 1.0 }),
    (Name::new("repair"), Effect::Puff { emitter: &TWINKLE, size: 1.5 }),
];

fn effect_of(live: &LiveCue) -> Option<Effect> {
    let (_, effect) = EFFECTS.iter().find(|(name, _)| *name == live.cue.name)?;
    Some(*effect)
}

pub fn is_explosion(live: &LiveCue) -> bool {
    matches!(effect_of(live), Some(Effect::Explosion { .. }))
}

/// How hard the recent explosions in sight strike, from 0 to [`MAX_BLAST_INTENSITY`].
pub fn blast_intensity(view: &View, camera: &Camera) -> f32 {
    let mut intensity = 0.0;
    for live in view.cues {
        if let Some(Effect::Explosion { size }) = effect_of(live)
            && live.cue.at.distance(camera.centre) < camera.height
        {
            let remaining = math::max(0.0, 1.0 - live.age / (SHAKE_SECONDS * size));
            intensity += size * size * math::pow(remaining, 2.0);
        }
    }
    math::min(MAX_BLAST_INTENSITY, intensity)
}

/// How far those explosions throw the camera.
pub fn camera_shake(view: &View, camera: &Camera) -> Vec2 {
    let wobble = Vec2::new(math::sin(view.seconds() * 71.0), math::cos(view.seconds() * 53.0));
    wobble * (5.0 * blast_intensity(view, camera))
}

pub fn draw(view: &View, canvas: &mut Canvas) {
    canvas.layer(layer::SHOTS);
    draw_fires(view, canvas);

    let field = field(view);
    for live in view.cues {
        match effect_of(live) {
            Some(Effect::Explosion { size }) => {
                draw_scorch_mark(canvas, &field.terrain, live, size);
                draw_explosion(canvas, live, size);
            }
            Some(Effect::Muzzle { size }) => draw_muzzle(canvas, live, size),
            Some(Effect::Breakage { debris }) => draw_breakage(canvas, live, debris),
            Some(Effect::Puff { emitter, size }) => draw_puff(canvas, live, &emitter.sized(size)),
            None => {}
        }
    }
}

fn draw_scorch_mark(canvas: &mut Canvas, terrain: &Terrain, live: &LiveCue, size: f32) {
    let Some(ground) = terrain.nearest(live.cue.at, 70.0 * size) else { return };
    canvas
        .sprite("scorch", ground.point - ground.normal * 26.0 * size)
        .stretch(1.2 * size, 0.4 * size)
        .face(ground.normal.perp())
        .tint(Color::WHITE.faded(2.0 - live.age / 2.0))
        .layer(layer::GROUND);
}

fn draw_explosion(canvas: &mut Canvas, live: &LiveCue, size: f32) {
    let at = live.cue.at;
    // Big things take longer.
    let age = live.age / math::max(1.0, size).sqrt();
    for (index, emitter) in (0..).zip([SMOKE, SHARDS, FLAMES, SPARKS]) {
        canvas.particles(&emitter.sized(size), at, age, live.seed() * 4 + index);
    }

    let flash = 1.0 - age / EXPLOSION_FLASH_SECONDS;
    if flash > 0.0 {
        canvas
            .sprite("glow", at)
            .scale(7.0 * size)
            .tint(Color::hex(0xffb050).faded(0.8 * flash))
            .additive()
            .layer(layer::BLASTS);
        canvas
            .sprite("ring", at)
            .scale(size * (3.0 - 2.6 * flash * flash))
            .tint(Color::WHITE.faded(0.7 * flash))
            .layer(layer::BLASTS);
    }
}

fn draw_muzzle(canvas: &mut Canvas, live: &LiveCue, size: f32) {
    if live.age < MUZZLE_FLASH_SECONDS {
        canvas
            .sprite("muzzle_flash", live.cue.at)
            .scale(size * (1.0 + 4.0 * live.age))
            .face(live.cue.direction)
            .layer(layer::BLASTS);
    }
    let smoke = DUST.spread(0.5).speed(60.0, 380.0).sized(0.7 * size);
    draw_puff(canvas, live, &smoke);
}

/// Debris flies from three points along the beam.
fn draw_breakage(canvas: &mut Canvas, live: &LiveCue, debris: &Emitter) {
    for (index, from_centre) in (0..).zip([-0.3, 0.0, 0.3]) {
        let at = live.cue.at + live.cue.direction * from_centre;
        canvas.particles(debris, at, live.age, live.seed() * 3 + index);
    }
    canvas.particles(&DUST, live.cue.at, live.age, live.seed());
}

fn draw_puff(canvas: &mut Canvas, live: &LiveCue, emitter: &Emitter) {
    let angle = live.cue.direction.to_angle();
    canvas.particles(emitter, live.cue.at, live.age, live.seed()).rotate(angle);
}

fn draw_fires(view: &View, canvas: &mut Canvas) {
    let interpolated = Interpolated::new(view);
    let lean = (wind(view) / 500.0).clamp(-0.5, 0.5);
    for (entity, burning, beam) in &mut view.query::<(Entity, &Burning, &Beam)>() {
        let age_in_ticks = view.tick().since(burning.since) as f32;
        let fire = Fire {
            segment: interpolated.segment(beam.link),
            size: math::min(1.0, 0.3 + age_in_ticks / 120.0),
            lean,
            seed: entity.index(),
        };
        fire.draw_flames(canvas, view.seconds());
        fire.draw_smoke(canvas, view.seconds());
    }
}

/// How the fire on one beam looks.
struct Fire {
    segment: [Vec2; 2],
    /// It grows to 1 as it takes hold.
    size: f32,
    /// How far the wind tilts it, in radians.
    lean: f32,
    /// Keeps it out of step with other fires.
    seed: u32,
}

impl Fire {
    fn draw_flames(&self, canvas: &mut Canvas, seconds: f32) {
        let [a, b] = self.segment;
        canvas
            .sprite("glow", a.midpoint(b))
            .scale(2.6 * self.size)
            .tint(Color::hex(0xff7a20).faded(0.3))
            .additive();

        for flame in 0..FLAMES_PER_BEAM {
            let phase =
                seconds * (7.0 + flame as f32) + self.seed as f32 * 1.7 + flame as f32 * 2.1;
            let at = a.lerp(b, 0.14 + 0.24 * flame as f32) + Vec2::Y * 6.0;
            // Every other one is mirrored.
            let width = if flame % 2 == 0 { self.size } else { -self.size };
            let height = self.size * (0.85 + 0.25 * math::sin(phase));
            canvas
                .sprite("flame", at)
                .animate(phase / 8.0, 12.0)
                .stretch(width, height)
                .rotate(self.lean + 0.12 * math::sin(0.7 * phase));
        }
    }

    fn draw_smoke(&self, canvas: &mut Canvas, seconds: f32) {
        let smoke = Emitter::new("smoke", 4)
            .life(1.8, FIRE_SMOKE_SECONDS)
            .speed(60.0, 130.0)
            .spread(0.3)
            .gravity(80.0 * self.lean, -30.0)
            .scale(0.4, 1.5)
            .spin(0.8)
            .tint(Color::hex(0x3a3432).faded(0.55), Color::hex(0x8d8a88).faded(0.0));

        let [a, b] = self.segment;
        let at = a.midpoint(b) - Vec2::Y * 40.0;
        let puffs = seconds / FIRE_SMOKE_SECONDS + self.seed as f32 * 0.37;
        let age = FIRE_SMOKE_SECONDS * puffs.fract();
        let upwards = -1.57;
        canvas.particles(&smoke, at, age, self.seed * 131 + puffs as u32).rotate(upwards);
    }
}
