//! What all full-width widgets have in common: a background, a label and sounds.

use crate::client::style;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Id, Rect, Response, Sense, StrokeKind, Ui, Vec2, vec2};
use tickwright_sim::Name;

const HEIGHT: f32 = 38.0;
const PHONE_HEIGHT: f32 = 44.0;
/// Text shrinks to this to fit, and is then cut short.
const SMALLEST_FONT: f32 = 12.0;
/// From the edge of a row to its text.
pub const PADDING: f32 = 14.0;
/// Where a row's value begins, as a share of its width.
const VALUE_START: f32 = 0.42;

pub fn size(ui: &Ui) -> Vec2 {
    let height = if style::is_phone(ui.ctx()) { PHONE_HEIGHT } else { HEIGHT };
    vec2(ui.available_width(), height)
}

/// The part of a row to the right of its label.
pub fn value_area(row: Rect) -> Rect {
    let (_label_area, value_area) = row.split_left_right_at_fraction(VALUE_START);
    value_area
}

/// Adds an empty row that can be clicked, to paint on. `label` tells it from one that was there before.
pub fn blank_row(ui: &mut Ui, label: &str) -> Response {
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
    // A finger scrolls for itself, and would have the list jump back to its default button.
    if response.gained_focus() && !style::is_touched(ui.ctx()) {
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

/// Writes `label` at the left of a row, before `value_start`. Returns where it ends.
pub fn paint_label(ui: &Ui, row: Rect, value_start: f32, label: &str) -> f32 {
    let area = row.with_min_x(row.left() + PADDING).with_max_x(value_start);
    let font = FontId::proportional(17.0);
    paint_text(ui, area, Align2::LEFT_CENTER, label, font, ui.visuals().text_color()).right()
}

/// Returns where the text is. It shrinks to fit `area`, and is then cut short.
pub fn paint_text(
    ui: &Ui,
    area: Rect,
    align: Align2,
    text: &str,
    mut font: FontId,
    color: Color32,
) -> Rect {
    let width = ui.painter().layout_no_wrap(text.into(), font.clone(), color).size().x;
    if width > area.width() {
        font.size = (font.size * area.width() / width).floor().max(SMALLEST_FONT);
    }
    paint_line(ui, area, align, text, font, color)
}

/// Writes one line in `area`, cut short if it is wider. Returns where it is.
pub fn paint_line(
    ui: &Ui,
    area: Rect,
    align: Align2,
    text: &str,
    font: FontId,
    color: Color32,
) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.into(), font, color);
    job.wrap = TextWrapping::truncate_at_width(area.width());
    let galley = ui.painter().layout_job(job);
    let rect = align.align_size_within_rect(galley.size(), area);
    ui.painter().galley(rect.min, galley, color);
    rect
}

fn sound_queue_id() -> Id {
    Id::unique("sounds")
}

pub fn queue_sound(ui: &Ui, name: &str) {
    ui.data_mut(|data| {
        let queue = data.get_temp_mut_or_default::<Vec<Name>>(sound_queue_id());
        queue.push(name.into());
    });
}

/// The sounds that widgets have made since the last call.
pub fn take_sounds(gui: &egui::Context) -> Vec<Name> {
    gui.data_mut(|data| std::mem::take(data.get_temp_mut_or_default(sound_queue_id())))
}
