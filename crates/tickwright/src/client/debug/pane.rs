//! The box that each debugging tool is in.

use crate::client::style::bold;
use egui::style::ScrollStyle;
use egui::{Align2, Area, FontId, Frame, Id, Order, TextStyle, Ui, Vec2, vec2};

/// Shows `contents` over the HUD, `offset` points from a corner or an edge of the window.
pub fn pane(ui: &Ui, name: &str, anchor: Align2, offset: Vec2, contents: impl FnOnce(&mut Ui)) {
    let area =
        Area::new(Id::unique(name)).anchor(anchor, offset).order(Order::Foreground).fade_in(false);
    area.show(ui.ctx(), |ui| {
        make_compact(ui.style_mut());
        Frame::window(ui.style()).inner_margin(10).show(ui, contents);
    });
}

/// Sets the game's theme tighter.
fn make_compact(style: &mut egui::Style) {
    style.text_styles.insert(TextStyle::Body, FontId::proportional(14.0));
    style.text_styles.insert(TextStyle::Button, bold(14.0));
    style.spacing.item_spacing = vec2(5.0, 4.0);
    style.spacing.button_padding = vec2(7.0, 2.0);
    style.spacing.scroll = ScrollStyle::solid();

    let widgets = &mut style.visuals.widgets;
    widgets.inactive.corner_radius = 4.into();
    widgets.hovered.corner_radius = 4.into();
    widgets.active.corner_radius = 4.into();
    widgets.open.corner_radius = 4.into();
}
