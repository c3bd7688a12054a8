//! The HUD: stores, reactors, the toolbar, and a note at the pointer.

mod sandbox;
mod status;
mod toolbar;

use super::{tools::Hand, tutorial::Lesson};
use crate::data::Data;
use crate::rules::Goods;
pub use sandbox::Drafting;
use tickwright::egui::{
    self, Align2, Color32, FontFamily, FontId, Image, Rect, RichText, Ui, pos2, vec2,
};
use tickwright::{Color, View};

pub fn show(view: &View, ui: &mut Ui, hand: &mut Hand) {
    status::show_reactors(view, ui);
    let rules = &view.data::<Data>().rules;
    if let Some(seat) = view.seat {
        if !rules.sandbox && crate::rules::vital_health(view, seat) == 0.0 {
            return announce(ui, "Your reactor is lost".into());
        }
        let left = rules.truce(view.data::<Data>().team(seat)) - view.seconds();
        if left > 0.0 {
            announce(ui, format!("Truce  {}", status::clock(left + 1.0)));
        }
        if !rules.sandbox {
            status::show_stores(view, ui, seat);
        }
        toolbar::show(view, ui, seat, hand);
        show_note(ui, hand);
    }
}

fn announce(ui: &Ui, text: String) {
    let text = RichText::new(text).font(bold(22.0)).color(ui.visuals().hyperlink_color);
    let area = egui::Area::new(egui::Id::unique("news"))
        .anchor(Align2::CENTER_TOP, [0.0, 78.0])
        .interactable(false);
    area.show(ui.ctx(), |ui| {
        egui::Frame::window(ui.style()).show(ui, |ui| ui.add(egui::Label::new(text).extend()))
    });
}

pub fn show_lesson(ui: &Ui, lesson: &Lesson) {
    let contents = |ui: &mut Ui| {
        ui.set_width(620.0);
        let title =
            RichText::new(lesson.title).font(bold(22.0)).color(ui.visuals().hyperlink_color);
        egui::Sides::new().show(ui, |ui| ui.label(title), |ui| ui.weak(&lesson.progress));
        ui.label(&lesson.text);
    };
    let area = egui::Area::new(egui::Id::unique("lesson"))
        .anchor(Align2::CENTER_TOP, [0.0, 78.0])
        .interactable(false);
    area.show(ui.ctx(), |ui| egui::Frame::window(ui.style()).show(ui, contents));
}

fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

fn color(Color([r, g, b, a]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

fn icon(name: &str) -> Image<'static> {
    Image::new(format!("sprite://{name}")).texture_options(egui::TextureOptions::LINEAR)
}

/// A panel against an edge of the picture.
fn plate(ui: &Ui, name: &str, anchor: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::unique(name)).anchor(anchor, anchor.to_sign() * -10.0);
    area.show(ui.ctx(), |ui| {
        egui::Frame::window(ui.style()).inner_margin(8).show(ui, |ui| ui.horizontal(contents))
    });
}

fn gauge(ui: &Ui, rect: Rect, share: f32, fill: Color32) {
    ui.painter().rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    ui.painter().rect_filled(rect.split_left_right_at_fraction(share.clamp(0.0, 1.0)).0, 3.0, fill);
}

/// Icons and amounts in a row. What is gained has a plus.
fn amounts(ui: &mut Ui, cost: Goods) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (name, amount) in [("icon_metal", cost.metal), ("icon_energy", cost.energy)]
        .into_iter()
        .filter(|(_, amount)| amount.abs() >= 0.5)
    {
        ui.add(icon(name).fit_to_exact_size(vec2(20.0, 20.0)));
        ui.label(
            RichText::new(format!("{}{:.0} ", if amount < 0.0 { "+" } else { "" }, amount.abs()))
                .font(bold(16.0)),
        );
    }
}

fn show_note(ui: &Ui, hand: &Hand) {
    let Some((pixel, verdict)) = hand.note.filter(|(_, verdict)| *verdict != Ok(Goods::default()))
    else {
        return;
    };
    if ui.ctx().is_pointer_over_egui() {
        return;
    }
    let at = pos2(pixel.x, pixel.y) / ui.ctx().pixels_per_point() + vec2(22.0, 20.0);
    let contents = |ui: &mut Ui| match verdict {
        Ok(cost) => amounts(ui, cost),
        Err(refusal) => {
            _ = ui.add(
                egui::Label::new(
                    RichText::new(refusal.to_string()).color(ui.visuals().error_fg_color),
                )
                .extend(),
            )
        }
    };
    let frame = egui::Frame::window(ui.style()).inner_margin(vec2(8.0, 4.0)).corner_radius(6);
    egui::Area::new(egui::Id::unique("note"))
        .fixed_pos(at)
        .interactable(false)
        .fade_in(false)
        .show(ui.ctx(), |ui| frame.show(ui, |ui| ui.horizontal(contents)));
}
