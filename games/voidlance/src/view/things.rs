//! Everything that has a sprite.

use super::{layer, seat_color};
use crate::data::Data;
use crate::data::parts::Sprite;
use crate::rules::{Flipped, Heading, Place, Pod, Ship, stage};
use tickwright::data::Blueprint;
use tickwright::{Align, Canvas, Color, Entity, Name, Vec2, View, math};

const PICTURES_PER_SECOND: f32 = 10.0;
/// Seconds for which a thing that was hit glows.
const FLASH: f32 = 0.07;

pub fn draw(view: &View, canvas: &mut Canvas) {
    let blueprints = &view.data::<Data>().blueprints;
    let scenery = Name::from(&stage(view).scenery);
    let hits = view
        .cues
        .iter()
        .filter(|live| live.age < FLASH && live.cue.name == const { Name::new("hit") });
    let struck: Vec<Entity> = hits.filter_map(|live| live.cue.source).collect();
    let mut all = view.query::<(Entity, &Place, &Blueprint, Option<&Heading>, Option<&Flipped>)>();
    for (entity, place, &blueprint, heading, flipped) in &mut all {
        let Some(sprite) = blueprints.get::<Sprite>(blueprint) else { continue };
        let name = texture(sprite, scenery);
        let at = view.smooth(entity, place, |place| place.at);
        let mut angle = heading.map_or(0.0, |heading| view.smooth(entity, heading, |it| it.angle));
        let mut tint = view
            .get::<Pod>(entity)
            .map_or(Color::WHITE, |pod| seat_color(pod.seat).mix(Color::WHITE, 0.35));
        canvas.layer(sprite.layer.clamp(layer::BACKDROP + 1, layer::HUD - 2));
        if let Some(ship) = view.get::<Ship>(entity) {
            let moved =
                view.before.get::<Place>(entity).map_or(Vec2::ZERO, |then| place.at - then.at);
            angle = 0.018 * moved.y;
            tint = draw_around_ship(view, canvas, &ship, at, moved);
        }
        for is_flash in [false, true].into_iter().take(1 + usize::from(struck.contains(&entity))) {
            let item =
                canvas.sprite(name, at).stretch(1.0, if flipped.is_some() { -1.0 } else { 1.0 });
            item.rotate(angle)
                .tint(tint)
                .animate(view.seconds() + entity.index() as f32 * 0.13, PICTURES_PER_SECOND);
            item.additive = sprite.additive || is_flash;
        }
    }
}

pub fn texture(sprite: &Sprite, scenery: Name) -> Name {
    sprite
        .texture
        .strip_prefix('*')
        .map_or(Name::from(&*sprite.texture), |rest| scenery.then(&rest.to_lowercase()))
}

/// Its exhaust, its charge and its shield. Returns its tint.
fn draw_around_ship(view: &View, canvas: &mut Canvas, ship: &Ship, at: Vec2, moved: Vec2) -> Color {
    let color = seat_color(ship.seat);
    let level = ship.level(view);
    let now = view.seconds();
    let thrust = (1.0 + 0.1 * moved.x).clamp(0.5, 1.7);
    canvas
        .sprite("exhaust", at - Vec2::X * (28.0 + 20.0 * thrust))
        .stretch(thrust, 1.0)
        .animate(now, 24.0)
        .additive();
    if level > 0.35 {
        let nose = at + Vec2::X * 36.0;
        let glow = Color::hex(0x8fdcff).mix(Color::WHITE, level / 4.0);
        let size = 0.3 + 0.35 * level + 0.08 * math::sin(now * 40.0);
        canvas.sprite("glow", nose).scale(size).tint(glow).additive().layer(layer::EFFECTS);
        for mote in 0..7 {
            let way = Vec2::from_angle(mote as f32 * 0.9 + 2.0 * now);
            let left = 1.0 - (2.5 * now + mote as f32 * 0.37).fract();
            canvas
                .sprite("spark", nose + way * 55.0 * left)
                .face(way)
                .scale(0.7)
                .tint(glow.faded(1.2 - left))
                .additive();
        }
    }
    if ship.safe <= 0.0 {
        return Color::WHITE;
    }
    canvas.sprite("ring", at).stretch(0.75, 0.55).tint(color.faded(ship.safe / 60.0)).additive();
    if view.seats().len() > 1 {
        let name = if view.seat == Some(ship.seat) {
            "You".into()
        } else {
            view.occupant(ship.seat).to_string()
        };
        canvas
            .text(name, at + Vec2::new(50.0, -22.0), 17.0, color.faded(ship.safe / 30.0))
            .align(Align::Left);
    }
    Color::WHITE.faded(0.75 + 0.25 * math::sin(now * 18.0))
}
