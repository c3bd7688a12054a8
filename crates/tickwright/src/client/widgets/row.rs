//! What all full-width widgets have in common: a background, a label and sounds.

use egui::{Align2, FontId, Id, Rect, Response, Sense, StrokeKind, Ui, Vec2, vec2};
use tickwright_sim::Name;

const HEIGHT: f32 = 38.0;
/// From the edge of a row to its text.
pub const PADDING: f32 = 14.0;
/// Where a row's value begins, as a share of its width.
const VALUE_START: f32 = 0.42;

pub fn size(ui: &Ui) -> Vec2 {
    vec2(ui.available_width(), HEIGHT)
}

/// The part of a row to the right of its label.
pub fn value_area(row: Rect) -> Rect {
    let (_label_area, value_area) = row.split_left_right_at_fraction(VALUE_START);
    value_area
}

/// Adds an empty row that can be clicked. `label` tells it from one that was there before.
pub fn clickable(ui: &mut Ui, label: &str) -> Response {
    let response = ui.allocate_response(size(ui), Sense::click());
    decorate(ui, &response, label);
    response
}

/// Gives a row that can be clicked its background and its sounds.
pub fn decorate(ui: &Ui, response: &Response, label: &str) {
    let visuals = ui.style().interact(response);
    ui.painter().rect(
        response.rect,
        visuals.corner_radius,
        visuals.bg_fill,
        visuals.bg_stroke,
        StrokeKind::Inside,
    );
    if response.gained_focus() {
        response.scroll_to_me(None);
    }

    let is_highlighted = response.hovered() || response.has_focus();
    let was_highlighted = ui.data_mut(|data| {
        let remembered = data.get_temp_mut_or(response.id.with(label), is_highlighted);
        std::mem::replace(remembered, is_highlighted)
    });
    if response.clicked() {
        response.request_focus();
        queue_sound(ui, "click");
    } else if is_highlighted && !was_highlighted {
        queue_sound(ui, "hover");
    }
}

/// Writes `label` at the left of a row.
pub fn paint_label(ui: &Ui, row: Rect, label: &str) {
    let position = row.left_center() + vec2(PADDING, 0.0);
    let font = FontId::proportional(17.0);
    ui.painter().text(position, Align2::LEFT_CENTER, label, font, ui.visuals().text_color());
}

fn sound_queue_id() -> Id {
    Id::unique("sounds")
}

fn queue_sound(ui: &Ui, name: &str) {
    ui.data_mut(|data| {
        let queue = data.get_temp_mut_or_default::<Vec<Name>>(sound_queue_id());
        queue.push(name.into());
    });
}

/// The sounds that widgets have made since the last call.
pub fn take_sounds(gui: &egui::Context) -> Vec<Name> {
    gui.data_mut(|data| std::mem::take(data.get_temp_mut_or_default(sound_queue_id())))
}
