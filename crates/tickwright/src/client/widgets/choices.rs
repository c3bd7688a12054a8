//! Rows whose value the player steps through, left and right.

use super::row;
use crate::client::style::{accent, bold};
use egui::{Align2, EventFilter, Key, Pos2, Rect, Response, Shape, Stroke, Ui, vec2};

/// From an arrow's tip to its base.
const ARROW_LENGTH: f32 = 9.0;

/// A value between two arrows. Returns by how many places the player has asked to move it, which is
/// negative for an earlier value.
pub fn stepper(ui: &mut Ui, label: &str, value: &str) -> isize {
    let response = row::blank_row(ui, label);
    let area = row::value_area(response.rect).shrink2(vec2(16.0, 0.0));
    row::paint_label(ui, response.rect, area.left() - 4.0, label);
    let between_arrows = area.shrink2(vec2(ARROW_LENGTH + 4.0, 0.0));
    row::paint_text(ui, between_arrows, Align2::CENTER_CENTER, value, bold(17.0), accent(ui));
    paint_arrow(ui, area.left_center(), ARROW_LENGTH);
    paint_arrow(ui, area.right_center(), -ARROW_LENGTH);

    let steps_by_keys = read_arrow_keys(ui, &response);
    if !response.clicked() {
        steps_by_keys
    } else if is_on_left_arrow(&response, area) {
        -1
    } else {
        1
    }
}

/// The base is `length` to the right of the tip.
fn paint_arrow(ui: &Ui, tip: Pos2, length: f32) {
    let half_width = 0.8 * length;
    let corners = vec![tip, tip + vec2(length, -half_width), tip + vec2(length, half_width)];
    ui.painter().add(Shape::convex_polygon(corners, ui.visuals().weak_text_color(), Stroke::NONE));
}

/// While the row has the focus, left and right change its value and do not move the focus.
fn read_arrow_keys(ui: &Ui, response: &Response) -> isize {
    if !response.has_focus() {
        return 0;
    }
    let filter = EventFilter { horizontal_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));

    let rights = ui.input(|input| input.num_presses(Key::ArrowRight));
    let lefts = ui.input(|input| input.num_presses(Key::ArrowLeft));
    rights as isize - lefts as isize
}

fn is_on_left_arrow(response: &Response, value_area: Rect) -> bool {
    let Some(pointer) = response.interact_pointer_pos() else { return false };
    let from = value_area.left() - 24.0;
    let to = value_area.center().x - 30.0;
    (from..to).contains(&pointer.x)
}

/// Steps through `options`, and round again. A value that is not among them becomes the first.
pub fn choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    options: &[T],
    name: impl Fn(&T) -> String,
) {
    let steps = stepper(ui, label, &name(value));
    if steps == 0 || options.is_empty() {
        return;
    }
    let index = match options.iter().position(|option| option == value) {
        Some(index) => (index as isize + steps).rem_euclid(options.len() as isize) as usize,
        None => 0,
    };
    *value = options[index].clone();
}

/// A [`choice`] between on and off.
pub fn toggle(ui: &mut Ui, label: &str, value: &mut bool) {
    choice(ui, label, value, &[false, true], |&is_on| if is_on { "On" } else { "Off" }.into());
}

/// A [`choice`] among numbers.
pub fn number_choice(ui: &mut Ui, label: &str, value: &mut u16, range: impl Iterator<Item = u16>) {
    let numbers: Vec<u16> = range.collect();
    choice(ui, label, value, &numbers, u16::to_string);
}
