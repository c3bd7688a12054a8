//! Rows to type in.

use super::buttons::button;
use super::row;
use egui::{FocusDirection, Key, Response, Sense, TextEdit, Ui, UiBuilder, vec2};

const CHARACTER_LIMIT: usize = 200;
const TEXT_HEIGHT: f32 = 22.0;
/// The share of its row that a field takes beside a button.
const FIELD_SHARE: f32 = 0.8;

/// A row to type in. With an empty `label`, the field takes the whole row.
pub fn text_field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Response {
    labelled(ui, label, TextEdit::singleline(text).hint_text(hint))
}

/// A field, and a button to its right. Returns them in that order.
pub fn field_with_button(
    ui: &mut Ui,
    text: &mut String,
    hint: &str,
    label: &str,
) -> (Response, Response) {
    let (_, rect) = ui.allocate_space(row::size(ui));
    let (left, mut right) = rect.split_left_right_at_fraction(FIELD_SHARE);
    right.min.x += ui.spacing().item_spacing.x;
    let field = text_field(&mut ui.new_child(UiBuilder::new().max_rect(left)), "", text, hint);
    let button = button(&mut ui.new_child(UiBuilder::new().max_rect(right)), label);
    (field, button)
}

/// A field for a password, which may be left out.
pub fn password_field(ui: &mut Ui, text: &mut String) -> Response {
    labelled(ui, "Password", TextEdit::singleline(text).hint_text("None").password(true))
}

/// Whether Enter was just pressed in a field.
pub fn submitted(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

fn labelled(ui: &mut Ui, label: &str, edit: TextEdit) -> Response {
    let (rect, _) = ui.allocate_exact_size(row::size(ui), Sense::hover());
    let area = if label.is_empty() { rect } else { row::value_area(rect) };
    row::paint_label(ui, rect, row::value_area(rect).left() - 4.0, label);
    let margin = vec2(10.0, (rect.height() - TEXT_HEIGHT) / 2.0);
    let edit = edit.char_limit(CHARACTER_LIMIT).margin(margin).id_salt(label);
    let response = ui.put(area, edit);

    // One line has no use for up and down, and a gamepad has no other way out.
    if response.has_focus() && !response.gained_focus() {
        move_focus_on(ui, Key::ArrowUp, FocusDirection::Up);
        move_focus_on(ui, Key::ArrowDown, FocusDirection::Down);
    }
    response
}

fn move_focus_on(ui: &Ui, key: Key, direction: FocusDirection) {
    if ui.input(|input| input.key_pressed(key)) {
        ui.memory_mut(|memory| memory.move_focus(direction));
    }
}
