//! Rows that do something when they are chosen.

use super::row;
use crate::client::style::{accent, bold};
use egui::{Align2, Key, Response, Ui, vec2};

pub fn button(ui: &mut Ui, label: &str) -> Response {
    let response = row::clickable(ui, label);
    let color = if response.has_focus() { accent(ui) } else { ui.visuals().text_color() };
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, label, bold(19.0), color);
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
    let response = row::clickable(ui, label);
    row::paint_label(ui, response.rect, label);
    let position = response.rect.right_center() - vec2(row::PADDING, 0.0);
    ui.painter().text(position, Align2::RIGHT_CENTER, value, bold(15.0), accent(ui));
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
