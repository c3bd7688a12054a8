//! The picture and the sound. It reads only what is replicated, and keeps no state.

mod backdrop;
mod effects;
mod hud;
mod things;

use crate::data::{Data, parts::Collider};
use crate::rules::{Act, FIELD, Place, Progress, stage};
use tickwright::data::Blueprint;
use tickwright::{Camera, Canvas, Color, Entity, Name, Seat, Soundscape, Vec2, View};

/// Drawing order, from the back. Blueprints' layers lie between the first two.
mod layer {
    pub const BACKDROP: i16 = -100;
    pub const EFFECTS: i16 = 5;
    pub const HUD: i16 = 100;
}

const PRIORITIES: [(&str, i8); 7] = [
    ("boss_blast", 3),
    ("warning", 3),
    ("ship_lost", 2),
    ("pickup", 1),
    ("hit", -1),
    ("deflect", -2),
    ("enemy_shot", -2),
];

/// Each ship also has a shape of its own, so nothing is told by colour alone.
fn seat_color(seat: Seat) -> Color {
    Color::hex([0x56b4e9, 0xe69f00, 0xe8eef7, 0xcc79a7][seat.index() % 4])
}

/// Seconds since the present act began.
fn act_seconds(view: &View) -> f32 {
    view.seconds() - view.resource::<Progress>().since.seconds()
}

pub fn draw(view: &View, canvas: &mut Canvas, is_backdrop: bool) {
    canvas.camera = Camera::framing(Vec2::ZERO, FIELD, view.viewport);
    canvas.background = Color::BLACK;
    let shake = effects::shake(view);
    canvas.camera.centre += shake;
    backdrop::draw(view, canvas);
    things::draw(view, canvas);
    effects::draw(view, canvas);
    // What follows keeps still while the field shakes.
    canvas.layer(layer::HUD);
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let size = Vec2::splat(20_000.0);
        canvas.rect(FIELD / 2.0 + shake + side * (FIELD + size + 1.0) / 2.0, size, Color::BLACK);
    }
    // A lobby shows the world before its first tick.
    if !is_backdrop && view.tick().0 > 0 {
        hud::draw(view, canvas, shake);
    }
}

/// By their blueprints, since a snapshot client has no colliders.
pub fn draw_hitboxes(view: &View, canvas: &mut Canvas) {
    let blueprints = &view.data::<Data>().blueprints;
    let width = 1.5 * canvas.pixel();
    for (entity, &blueprint, place) in &mut view.query::<(Entity, &Blueprint, &Place)>() {
        let own = view.get::<Collider>(entity).map(|it| it.size());
        if let Some(size) = own.or(blueprints.get(blueprint).map(Collider::size)) {
            canvas
                .rect(view.smooth(entity, place, |it| it.at), size, Color::hex(0x5cff8a))
                .outline(width);
        }
    }
}

pub fn sound(view: &View, soundscape: &mut Soundscape) {
    soundscape.music = match view.resource::<Progress>().act {
        Act::Boss => Some("boss".into()),
        Act::Cleared => None,
        Act::Flight | Act::Down => Some(Name::from(&stage(view).scenery)),
    };
    soundscape.reverb = 0.08;
    soundscape.priorities.extend(PRIORITIES.map(|(name, priority)| (Name::new(name), priority)));
}
