//! Drawing one device, with its smoke and its status bars.

use super::forts::{ABANDONED_SOOT, SOOT};
use super::{layer, palette, team_color};
use crate::data::{Data, DeviceKind, Overlays, Rotor};
use crate::rules::{Aim, Condition, Device, Pose, Weapon};
use std::f32::consts::TAU;
use tickwright::{Canvas, Color, Emitter, Entity, Name, TICK_SECONDS, Vec2, View, math};

const RECOIL_SECONDS: f32 = 0.45;
/// The damage from which a device shows its health bar, and from which it smokes.
const HEALTH_BAR_DAMAGE: f32 = 0.01;
const SMOKING_DAMAGE: f32 = 0.45;
/// How long a puff of smoke can last, and how many there are at a time.
const SMOKE_SECONDS: f32 = 1.8;
const SMOKE_PUFFS: u32 = 3;
const SMOKE: Emitter = Emitter::new("smoke", 3)
    .life(1.2, SMOKE_SECONDS)
    .speed(30.0, 70.0)
    .spread(0.4)
    .scale(0.2, 0.8)
    .spin(1.0)
    .tint(Color::hex(0x45403f).faded(0.6), Color::hex(0x8d8a88).faded(0.0));
const BAR_WIDTH: f32 = 56.0;

/// How one device looks at the moment.
pub struct Appearance {
    pub tint: Color,
    pub team_color: Color,
    /// From 0 to 1.
    pub damage: f32,
    /// Where its barrel points.
    pub aim: Option<Aim>,
    /// From 1 just after a shot down to 0.
    pub recoil: f32,
    /// The clock that its rotor turns by.
    pub rotor_seconds: f32,
}

impl Appearance {
    fn opacity(&self) -> f32 {
        let Color([.., alpha]) = self.tint;
        f32::from(alpha) / 255.0
    }
}

pub fn draw_device(
    view: &View,
    canvas: &mut Canvas,
    entity: Entity,
    device: &Device,
    condition: &Condition,
    pose: Pose,
) {
    let kind = view.data::<Data>().device(device.kind);
    let weapon = view.get::<Weapon>(entity).as_deref().copied();
    let aim = match weapon {
        Some(weapon) => weapon.aim,
        // The barrel of a wreck lies along it.
        None => Aim { angle: pose.up.perp().to_angle(), power: 0.0, target: Vec2::ZERO },
    };
    let seconds_working = if condition.working_for().is_some() { view.seconds() } else { 0.0 };
    let appearance = Appearance {
        tint: device_tint(condition),
        team_color: team_color(view, condition.owner),
        damage: condition.damage(),
        aim: Some(aim),
        recoil: weapon.map_or(0.0, |weapon| recoil(view, &weapon)),
        // Rotors are out of step with each other.
        rotor_seconds: entity.index() as f32 * 0.37 + seconds_working,
    };
    draw_sprites(canvas, kind, pose, &appearance);

    let top = pose.above(kind.selection_height + 10.0);
    let own_weapon = if condition.owner == view.seat { weapon } else { None };
    if own_weapon.is_some_and(|weapon| weapon.automatic) {
        canvas.sprite("icon_auto", top + Vec2::X * 42.0).scale(0.4).layer(layer::GUIDES);
    }
    if condition.damage() > SMOKING_DAMAGE {
        draw_smoke(view, canvas, entity, pose.above(0.7 * kind.selection_height));
    }
    if condition.owner.is_some() {
        let reload = own_weapon.and_then(|weapon| reload_progress(view, &weapon));
        draw_status_bars(canvas, top, condition, reload);
    }
}

/// Draws a device's barrel, its body with its overlays, and its rotor.
pub fn draw_sprites(canvas: &mut Canvas, kind: &DeviceKind, pose: Pose, appearance: &Appearance) {
    let right = pose.up.perp();
    let aims_left = appearance.aim.is_some_and(|aim| aim.direction().dot(right) < 0.0);
    let mirror = if aims_left { -1.0 } else { 1.0 };

    if let Some(gun) = &kind.gun
        && let Some(aim) = appearance.aim
    {
        let kick = aim.direction() * (0.2 * gun.barrel.length * appearance.recoil);
        canvas
            .sprite(&gun.barrel.sprite, pose.pivot(gun) - kick)
            .stretch(1.0, mirror)
            .face(aim.direction())
            .tint(appearance.tint);
    }

    let mut draw_body = |sprite: Name, tint: Color| {
        let Color([.., alpha]) = tint;
        if alpha > 0 {
            canvas.sprite(sprite, pose.foot).stretch(mirror, 1.0).face(right).tint(tint);
        }
    };
    let sprite = Name::from(&kind.sprite);
    draw_body(sprite, appearance.tint);
    if kind.overlays.team {
        let tint = appearance.team_color.faded(appearance.opacity());
        draw_body(sprite.then(Overlays::TEAM_SUFFIX), tint);
    }
    if kind.overlays.damage {
        let tint = appearance.tint.faded(1.8 * appearance.damage);
        draw_body(sprite.then(Overlays::DAMAGE_SUFFIX), tint);
    }

    if let Some(rotor) = &kind.rotor {
        draw_rotor(canvas, rotor, pose, appearance);
    }
}

fn draw_rotor(canvas: &mut Canvas, rotor: &Rotor, pose: Pose, appearance: &Appearance) {
    let hub = pose.above(rotor.height);
    let turns = appearance.rotor_seconds * rotor.turns_per_second;
    canvas.sprite(&rotor.sprite, hub).rotate(TAU * turns.fract()).tint(appearance.tint);

    if rotor.glows {
        let brightness = 0.42 + 0.12 * math::sin(3.0 * appearance.rotor_seconds);
        let glow = Color::hex(0x7dffe0).faded(appearance.opacity() * brightness);
        canvas.sprite("glow", hub).scale(2.1).tint(glow).additive();
    }
}

fn device_tint(condition: &Condition) -> Color {
    if condition.owner.is_none() {
        Color::WHITE.mix(SOOT, ABANDONED_SOOT)
    } else if condition.is_finished() {
        Color::WHITE
    } else {
        Color::hex(0xcfe2ff).faded(0.4 + 0.45 * condition.built)
    }
}

fn recoil(view: &View, weapon: &Weapon) -> f32 {
    let has_never_fired = weapon.fired_at.0 == 0;
    if has_never_fired {
        return 0.0;
    }
    let seconds = (view.tick().since(weapon.fired_at) as f32 + view.blend) * TICK_SECONDS;
    math::pow(math::max(0.0, 1.0 - seconds / RECOIL_SECONDS), 2.0)
}

/// From 0 to 1, or `None` if it is not reloading.
fn reload_progress(view: &View, weapon: &Weapon) -> Option<f32> {
    if weapon.rounds > 0 || view.tick() >= weapon.ready_at {
        return None;
    }
    let elapsed = view.tick().since(weapon.fired_at);
    let total = weapon.ready_at.since(weapon.fired_at);
    Some(elapsed as f32 / total as f32)
}

fn draw_smoke(view: &View, canvas: &mut Canvas, entity: Entity, at: Vec2) {
    let nearly_upwards = -1.4;
    for puff in 0..SMOKE_PUFFS {
        let cycles = view.seconds() / SMOKE_SECONDS + puff as f32 / SMOKE_PUFFS as f32;
        let seed = entity.index() * 977 + cycles as u32 * SMOKE_PUFFS + puff;
        canvas.particles(&SMOKE, at, SMOKE_SECONDS * cycles.fract(), seed).rotate(nearly_upwards);
    }
}

/// Stacks whichever of the bars for building, health and reloading apply, from `bottom` upwards.
fn draw_status_bars(canvas: &mut Canvas, bottom: Vec2, condition: &Condition, reload: Option<f32>) {
    let height = math::max(6.0, 4.0 * canvas.pixel());
    let mut centre = bottom;
    let mut draw_bar = |fraction: f32, color: Color| {
        let backing_size = Vec2::new(BAR_WIDTH, height) + 0.4 * height;
        canvas
            .rect(centre, backing_size, palette::BACKING.faded(0.85))
            .round(height)
            .layer(layer::GUIDES);
        let fill_centre = centre - Vec2::X * (BAR_WIDTH / 2.0) * (1.0 - fraction);
        canvas
            .rect(fill_centre, Vec2::new(BAR_WIDTH * fraction, height), color)
            .round(height)
            .layer(layer::GUIDES);
        centre.y -= 1.4 * height;
    };

    if !condition.is_finished() {
        draw_bar(condition.built, Color::hex(0x6fc3ff));
    }
    if condition.damage() > HEALTH_BAR_DAMAGE {
        draw_bar(condition.health, palette::BAD.mix(Color::hex(0x7be06a), condition.health));
    }
    if let Some(progress) = reload {
        draw_bar(progress, palette::ACCENT);
    }
}
