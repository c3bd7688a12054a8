//! The box that a menu is in.

use crate::client::style::{self, accent};
use egui::style::ScrollStyle;
use egui::{Align2, Area, Color32, Frame, Id, RichText, ScrollArea, Ui};

/// The least from the screen's edge to a panel's.
const MARGIN: f32 = 8.0;
/// From there to its rows.
const PADDING: f32 = 22.0;
const PHONE_PADDING: f32 = 12.0;
const COLUMN_GAP: f32 = 20.0;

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
    let is_phone = style::is_phone(ui.ctx());
    let padding = if is_phone { PHONE_PADDING } else { PADDING };
    let room = ui.ctx().content_rect().shrink(MARGIN + padding).size();
    let titled_contents = |ui: &mut Ui| {
        ui.set_width(width.min(room.x));
        ui.vertical_centered(|ui| ui.label(RichText::new(title).heading().color(accent(ui))));
        if !is_phone {
            ui.add_space(6.0);
        }
        let title_height = ui.cursor().top() - ui.min_rect().top();
        scroll_if_taller(ui, room.y - title_height, contents)
    };

    let area = Area::new(Id::unique(("panel", name)))
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .fade_in(false);
    let shown = area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(padding).show(ui, titled_contents).inner
    });
    shown.inner
}

/// A finger cannot hover, so the bar shows for as long as there is more to see.
pub fn scroll_if_taller<R>(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.spacing_mut().scroll = ScrollStyle { foreground_color: true, ..ScrollStyle::solid() };
    ui.spacing_mut().scroll.bar_width = 4.0;
    let area =
        ScrollArea::vertical().id_salt("panel").min_scrolled_height(height).max_height(height);
    area.show(ui, contents).inner
}

/// Calls `contents` with 0 and with 1: for two columns side by side, or on a phone for one above
/// the other.
pub fn columns(ui: &mut Ui, mut contents: impl FnMut(&mut Ui, usize)) {
    if style::is_phone(ui.ctx()) {
        for index in 0..2 {
            ui.push_id(index, |ui| contents(ui, index));
        }
        return;
    }
    let spacing = ui.spacing().item_spacing;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = COLUMN_GAP;
        ui.columns(2, |columns| {
            for (index, column) in columns.iter_mut().enumerate() {
                column.spacing_mut().item_spacing = spacing;
                column.push_id(index, |ui| ui.vertical(|ui| contents(ui, index)));
            }
        });
    });
}

/// Lays black over what the game has drawn. An `alpha` of 255 hides it.
pub fn dim_background(ui: &Ui, alpha: u8) {
    ui.painter().rect_filled(ui.ctx().content_rect(), 0.0, Color32::from_black_alpha(alpha));
}

/// The space between two groups of rows.
pub fn gap(ui: &mut Ui) {
    ui.add_space(8.0);
}
