//! Drawing and sound. They read only what is replicated, and keep no state.

mod backdrop;
mod effects;
mod hud;
mod sprites;

use crate::data::blueprints;
use crate::data::components::Collider;
use crate::rules::{Act, FIELD, Place, Progress, stage};
use tickwright::data::Blueprint;
use tickwright::{Camera, Canvas, Color, Entity, Item, Name, Seat, Soundscape, Vec2, View};

/// Drawing order, from the back. Blueprints' layers lie between the first and the last.
mod layer {
    pub const BACKDROP: i16 = -100;
    pub const EFFECTS: i16 = 5;
    pub const HUD: i16 = 100;
}

/// Which sounds are kept when too many play at once. The rest have 0.
const SOUND_PRIORITIES: [(Name, i8); 7] = [
    (Name::new("boss_blast"), 3),
    (Name::new("warning"), 3),
    (Name::new("ship_lost"), 2),
    (Name::new("pickup"), 1),
    (Name::new("hit"), -1),
    (Name::new("deflect"), -2),
    (Name::new("enemy_shot"), -2),
];

/// Each ship also has a shape of its own, so nothing is told by colour alone.
pub const SEAT_COLORS: [Color; 4] =
    [Color::hex(0x56b4e9), Color::hex(0xe69f00), Color::hex(0xe8eef7), Color::hex(0xcc79a7)];
const HITBOX_COLOR: Color = Color::hex(0x5cff8a);

fn seat_color(seat: Seat) -> Color {
    SEAT_COLORS[seat.index() % SEAT_COLORS.len()]
}

/// Seconds since the present act began.
fn act_seconds(view: &View) -> f32 {
    view.seconds() - view.resource::<Progress>().since.seconds()
}

/// A rectangle over the whole field, however that shakes.
fn cover_field(canvas: &mut Canvas, color: Color) -> &mut Item {
    canvas.rect(FIELD / 2.0, FIELD + 100.0, color)
}

pub fn draw(view: &View, canvas: &mut Canvas, wants_hud: bool) {
    let shake = effects::shake(view);
    canvas.camera = Camera::framing(Vec2::ZERO, FIELD, view.viewport);
    canvas.camera.centre += shake;
    canvas.background = Color::BLACK;

    backdrop::draw(view, canvas);
    sprites::draw(view, canvas);
    effects::draw(view, canvas);

    // What follows moves with the camera, and so keeps still while the field shakes.
    canvas.layer(layer::HUD);
    draw_letterbox(canvas, FIELD / 2.0 + shake);
    // A lobby shows the world before its first tick, and the results take the HUD's place.
    if wants_hud && view.tick().0 > 0 && view.outcome().is_none() {
        hud::draw(view, canvas, shake);
    }
}

/// Blacks out what a window of another shape would show around the field.
fn draw_letterbox(canvas: &mut Canvas, centre: Vec2) {
    let size = Vec2::splat(20_000.0);
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        canvas.rect(centre + side * (FIELD + size + 1.0) / 2.0, size, Color::BLACK);
    }
}

pub fn draw_hitboxes(view: &View, canvas: &mut Canvas) {
    let line_width = 1.5 * canvas.pixel();
    for (entity, &blueprint, place) in &mut view.query::<(Entity, &Blueprint, &Place)>() {
        // A snapshot client has no colliders, and goes by the blueprint's.
        let size = match view.get::<Collider>(entity) {
            Some(collider) => Some(collider.size()),
            None => blueprints(view).get(blueprint).map(Collider::size),
        };
        if let Some(size) = size {
            let at = view.smooth(entity, place, |place| place.at);
            canvas.rect(at, size, HITBOX_COLOR).outline(line_width);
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
    soundscape.priorities.extend(SOUND_PRIORITIES);
}
