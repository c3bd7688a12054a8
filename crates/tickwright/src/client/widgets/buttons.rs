//! Rows that do something when they are chosen.

use super::row;
use crate::client::style::{accent, bold};
use egui::{Align2, Key, Response, Ui, vec2};

/// A button as wide as its menu.
pub fn button(ui: &mut Ui, label: &str) -> Response {
    let response = row::blank_row(ui, label);
    let color = if response.has_focus() { accent(ui) } else { ui.visuals().text_color() };
    let area = response.rect.shrink2(vec2(6.0, 0.0));
    row::paint_text(ui, area, Align2::CENTER_CENTER, label, bold(19.0), color);
    response
}

/// The button that has the focus until the player moves it. Returns whether it was pressed.
pub fn default_button(ui: &mut Ui, label: &str) -> bool {
    let response = button(ui, label);
    focus_by_default(&response);
    response.clicked()
}

/// A button that Escape also presses. Returns whether it was pressed.
pub fn back_button(ui: &mut Ui, label: &str) -> bool {
    button(ui, label).clicked() || escape_pressed(ui)
}

/// A [`default_button`] that Escape also presses.
pub fn default_back_button(ui: &mut Ui, label: &str) -> bool {
    default_button(ui, label) || escape_pressed(ui)
}

/// A button with a name on the left and a value on the right.
pub fn entry(ui: &mut Ui, label: &str, value: &str) -> Response {
    let response = row::blank_row(ui, label);
    let inside = response.rect.shrink2(vec2(row::PADDING, 0.0));
    // Where both do not fit, the value can count on half of the row.
    let value_width = ui.painter().layout_no_wrap(value.into(), bold(15.0), accent(ui)).size().x;
    let value_start = inside.center().x.max(inside.right() - value_width);
    let label_end = row::paint_label(ui, response.rect, value_start - row::PADDING, label);
    let area = inside.with_min_x(label_end + row::PADDING / 2.0);
    row::paint_text(ui, area, Align2::RIGHT_CENTER, value, bold(15.0), accent(ui));
    response
}

/// Gives a widget the focus if no other has it.
pub fn focus_by_default(widget: &Response) {
    let is_focus_free = widget.ctx.memory(|memory| memory.focused().is_none());
    if is_focus_free && widget.enabled() {
        widget.request_focus();
    }
}

fn escape_pressed(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Escape))
}
