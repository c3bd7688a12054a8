//! The pieces that the HUD's panels are made of.

use crate::rules::Resources;
use crate::view::team_color;
use tickwright::egui::{
    Align2, Area, Color32, FontFamily, FontId, Frame, Id, Image, Label, Rect, RichText,
    TextureOptions, Ui, vec2,
};
use tickwright::{Color, Seat, World};

/// From a panel to the edges of the window, in points.
const PANEL_MARGIN: f32 = 10.0;
const TOP_ROW_HEIGHT: f32 = 66.0;
/// Only a phone or a part of a split screen has fewer points than these.
const NARROW_WIDTH: f32 = 900.0;
const LOW_HEIGHT: f32 = 600.0;

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// The theme's accent, which egui has as the colour of links.
pub fn accent_color(ui: &Ui) -> Color32 {
    ui.visuals().hyperlink_color
}

/// The colour of `seat`'s team.
pub fn seat_color(world: &World, seat: Seat) -> Color32 {
    let Color([red, green, blue, alpha]) = team_color(world, Some(seat));
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn heading(ui: &Ui, text: &str, size: f32) -> RichText {
    RichText::new(text).font(bold(size)).color(accent_color(ui))
}

/// It never wraps.
pub fn error_label(ui: &mut Ui, text: &str) {
    let text = RichText::new(text).color(ui.visuals().error_fg_color);
    ui.add(Label::new(text).extend());
}

pub fn icon(sprite: &str) -> Image<'static> {
    Image::new(format!("sprite://{sprite}")).texture_options(TextureOptions::LINEAR)
}

/// What the HUD is laid out for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScreenShape {
    Window,
    /// A phone on its side, or a quarter of a window.
    Low,
    /// An upright phone, on which the top bar takes two rows.
    Narrow,
    /// Half of a split window. It is as narrow, but has no fingers to make room for.
    Half,
}

impl ScreenShape {
    pub fn of(ui: &Ui) -> Self {
        let size = ui.ctx().content_rect().size();
        if size.x < NARROW_WIDTH && size.x < size.y {
            let is_split = ui.data(|data| data.get_temp(Id::unique("is_split"))).unwrap_or(false);
            if is_split { Self::Half } else { Self::Narrow }
        } else if size.y < LOW_HEIGHT {
            Self::Low
        } else {
            Self::Window
        }
    }

    /// Has [`of`](Self::of) know whether `ui` is one part of a split screen.
    pub fn note_split(ui: &Ui, is_split: bool) {
        ui.data_mut(|data| data.insert_temp(Id::unique("is_split"), is_split));
    }

    /// How far down what is in the second row of the top bar has to move. The sandbox's bar leaves
    /// no room beside it in half a window.
    pub fn second_row(self, is_sandbox: bool) -> f32 {
        let has_two_rows = self == Self::Narrow || (self == Self::Half && is_sandbox);
        if has_two_rows { TOP_ROW_HEIGHT } else { 0.0 }
    }
}

/// A panel against an edge of the window, with its contents in a row.
pub fn panel(ui: &Ui, id: &str, anchor: Align2, contents: impl FnOnce(&mut Ui)) {
    lowered_panel(ui, id, anchor, 0.0, contents);
}

/// A [`panel`] that is `drop` points further down.
pub fn lowered_panel(ui: &Ui, id: &str, anchor: Align2, drop: f32, contents: impl FnOnce(&mut Ui)) {
    let offset = anchor.to_sign() * -PANEL_MARGIN + vec2(0.0, drop);
    let area = Area::new(Id::unique(id)).anchor(anchor, offset);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(8).show(ui, |ui| ui.horizontal(contents))
    });
}

/// Fills `fraction` of `rect`, from the left.
pub fn bar(ui: &Ui, rect: Rect, fraction: f32, color: Color32) {
    let (filled, _) = rect.split_left_right_at_fraction(fraction.clamp(0.0, 1.0));
    ui.painter().rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    ui.painter().rect_filled(filled, 3.0, color);
}

/// An icon and an amount for each part of `cost` that does not round to 0. A refund has a plus.
pub fn cost_row(ui: &mut Ui, cost: Resources) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (sprite, amount) in [("icon_metal", cost.metal), ("icon_energy", cost.energy)] {
        if amount.abs() >= 0.5 {
            let sign = if amount < 0.0 { "+" } else { "" };
            ui.add(icon(sprite).fit_to_exact_size(vec2(20.0, 20.0)));
            ui.label(RichText::new(format!("{sign}{:.0} ", amount.abs())).font(bold(16.0)));
        }
    }
}
