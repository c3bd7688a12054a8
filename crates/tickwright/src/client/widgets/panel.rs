//! The box that a menu is in.

use crate::client::style::accent;
use egui::{Align2, Area, Color32, Frame, Id, RichText, ScrollArea, Ui};

/// Darkens the frame, and shows `contents` in a box in the middle of it.
pub fn panel<R>(ui: &mut Ui, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    named_panel(ui, title, title, width, contents)
}

/// A [`panel`] whose title can change without its buttons losing the focus.
pub fn named_panel<R>(
    ui: &mut Ui,
    name: &str,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    dim_background(ui, 90);
    let titled_contents = |ui: &mut Ui| {
        ui.set_width(width);
        ui.vertical_centered(|ui| ui.label(RichText::new(title).heading().color(accent(ui))));
        ui.add_space(6.0);
        contents(ui)
    };

    let area = Area::new(Id::unique(("panel", name)))
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .fade_in(false);
    let shown = area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(22).show(ui, titled_contents).inner
    });
    shown.inner
}

/// Lays black over what the game has drawn. An `alpha` of 255 hides it.
pub fn dim_background(ui: &Ui, alpha: u8) {
    ui.painter().rect_filled(ui.ctx().content_rect(), 0.0, Color32::from_black_alpha(alpha));
}

/// The space between two groups of rows.
pub fn gap(ui: &mut Ui) {
    ui.add_space(8.0);
}

/// A list that scrolls once it is taller than `height`.
pub fn scroll_area(height: f32) -> ScrollArea {
    ScrollArea::vertical().min_scrolled_height(height).max_height(height)
}
