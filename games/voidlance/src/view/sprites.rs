//! Every entity that has a sprite.

use super::{layer, seat_color};
use crate::data::blueprints;
use crate::data::components::Sprite;
use crate::rules::{Flipped, Heading, Place, Pod, Ship, stage};
use tickwright::data::Blueprint;
use tickwright::{Align, Canvas, Color, Entity, Name, Vec2, View, math};

/// Frames of an animation in a second.
const ANIMATION_RATE: f32 = 10.0;
/// Each entity's animation is this many seconds ahead of the last one's, so that none are in step.
const ANIMATION_STAGGER: f32 = 0.13;
/// How long an entity that was hit glows.
const HIT_GLOW_SECONDS: f32 = 0.07;
const HIT_CUE: Name = Name::new("hit");
/// Radians that a ship tilts for each pixel that it climbs or dives in a tick.
const SHIP_TILT: f32 = 0.018;
/// Below this level of charge nothing shows, so that a tap does not flicker.
const MIN_VISIBLE_CHARGE: f32 = 0.35;
const CHARGE_SPARKS: u8 = 7;

pub fn draw(view: &View, canvas: &mut Canvas) {
    let blueprints = blueprints(view);
    let scenery = Name::from(&stage(view).scenery);
    let just_hit = just_hit(view);

    let mut all = view.query::<(Entity, &Place, &Blueprint, Option<&Heading>, Option<&Flipped>)>();
    for (entity, place, &blueprint, heading, flipped) in &mut all {
        let Some(sprite) = blueprints.get::<Sprite>(blueprint) else { continue };
        canvas.layer(sprite.layer.clamp(layer::BACKDROP + 1, layer::HUD - 2));
        let at = view.smooth(entity, place, |place| place.at);

        let mut angle = 0.0;
        let mut tint = Color::WHITE;
        if let Some(heading) = heading {
            angle = view.smooth(entity, heading, |heading| heading.angle);
        }
        if let Some(pod) = view.get::<Pod>(entity) {
            tint = seat_color(pod.seat).mix(Color::WHITE, 0.35);
        }
        if let Some(ship) = view.get::<Ship>(entity) {
            let moved = last_move(view, entity, place);
            angle = SHIP_TILT * moved.y;
            tint = ship_tint(view, &ship);
            draw_exhaust(view, canvas, at, moved);
            draw_charge(view, canvas, &ship, at);
            draw_shield(view, canvas, &ship, at);
        }

        let name = texture(sprite, scenery);
        let y_scale = if flipped.is_some() { -1.0 } else { 1.0 };
        let seconds = view.seconds() + entity.index() as f32 * ANIMATION_STAGGER;
        let mut draw_sprite = |is_additive: bool| {
            let item = canvas.sprite(name, at).stretch(1.0, y_scale).rotate(angle).tint(tint);
            item.animate(seconds, ANIMATION_RATE);
            item.additive = is_additive;
        };
        draw_sprite(sprite.additive);
        // A second copy, which adds light, makes it glow.
        if just_hit.contains(&entity) {
            draw_sprite(true);
        }
    }
}

/// The name of a sprite's texture, with a leading `*` replaced by the stage's scenery.
pub fn texture(sprite: &Sprite, scenery: Name) -> Name {
    match sprite.texture.strip_prefix('*') {
        Some(rest) => scenery.then(&rest.to_lowercase()),
        None => Name::from(&*sprite.texture),
    }
}

fn just_hit(view: &View) -> Vec<Entity> {
    view.cues
        .iter()
        .filter(|live| live.cue.name == HIT_CUE && live.age < HIT_GLOW_SECONDS)
        .filter_map(|live| live.cue.source)
        .collect()
}

/// How far an entity moved in the last tick.
fn last_move(view: &View, entity: Entity, place: &Place) -> Vec2 {
    match view.before.get::<Place>(entity) {
        Some(before) => place.at - before.at,
        None => Vec2::ZERO,
    }
}

/// A ship flickers while it is safe.
fn ship_tint(view: &View, ship: &Ship) -> Color {
    if ship.safe <= 0.0 {
        return Color::WHITE;
    }
    Color::WHITE.faded(0.75 + 0.25 * math::sin(view.seconds() * 18.0))
}

fn draw_exhaust(view: &View, canvas: &mut Canvas, ship_at: Vec2, moved: Vec2) {
    let thrust = (1.0 + 0.1 * moved.x).clamp(0.5, 1.7);
    let at = ship_at - Vec2::X * (28.0 + 20.0 * thrust);
    canvas.sprite("exhaust", at).stretch(thrust, 1.0).animate(view.seconds(), 24.0).additive();
}

/// A glow at the nose, with sparks that spiral into it.
fn draw_charge(view: &View, canvas: &mut Canvas, ship: &Ship, ship_at: Vec2) {
    let level = ship.level(view);
    if level <= MIN_VISIBLE_CHARGE {
        return;
    }
    let now = view.seconds();
    let nose = ship_at + Vec2::X * 36.0;
    let glow = Color::hex(0x8fdcff).mix(Color::WHITE, level / 4.0);
    let size = 0.3 + 0.35 * level + 0.08 * math::sin(now * 40.0);
    canvas.sprite("glow", nose).scale(size).tint(glow).additive().layer(layer::EFFECTS);

    for spark in 0..CHARGE_SPARKS {
        let direction = Vec2::from_angle(f32::from(spark) * 0.9 + 2.0 * now);
        let share_left = 1.0 - (2.5 * now + f32::from(spark) * 0.37).fract();
        let at = nose + direction * 55.0 * share_left;
        let color = glow.faded(1.2 - share_left);
        canvas.sprite("spark", at).face(direction).scale(0.7).tint(color).additive();
    }
}

/// A new ship's shield and, in company, whose ship it is.
fn draw_shield(view: &View, canvas: &mut Canvas, ship: &Ship, at: Vec2) {
    if ship.safe <= 0.0 {
        return;
    }
    let color = seat_color(ship.seat);
    canvas.sprite("ring", at).stretch(0.75, 0.55).tint(color.faded(ship.safe / 60.0)).additive();

    if view.seats().len() > 1 {
        // Several at one screen have to be told apart by name.
        let is_own =
            view.seat == Some(ship.seat) && view.local_seats.len() <= 1 && !view.is_watching;
        let name = if is_own { "You".into() } else { view.occupant(ship.seat).to_string() };
        let label_at = at + Vec2::new(50.0, -22.0);
        canvas.text(name, label_at, 17.0, color.faded(ship.safe / 30.0)).align(Align::Left);
    }
}
