//! What the engine adds to every game's HUD.

use crate::client::style::{accent, bold};
use egui::{Align2, Area, Color32, Frame, Id, Label, LayerId, Order, Pos2, RichText, Ui, vec2};
use tickwright_mods::Scripts;
use tickwright_net::Status;
use tickwright_sim::World;

/// A gamepad's pointer.
pub fn cursor(ui: &Ui, position: Pos2) {
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, Id::unique("cursor")));
    painter.circle_stroke(position, 9.0, (5.0, Color32::from_black_alpha(160)));
    painter.circle_stroke(position, 10.0, (2.5, accent(ui)));
    painter.circle_filled(position, 1.8, Color32::WHITE);
}

/// The lines that scripts keep at the top of the screen.
pub fn banners(ui: &Ui, world: &World, status: &Status) {
    // A partial world lacks the scripts, so the host sends their banners beside it.
    let text = if world.is_partial() {
        status.banners.join("\n")
    } else {
        Scripts::banners(world).join("\n")
    };
    if text.is_empty() {
        return;
    }

    let label = Label::new(RichText::new(text).font(bold(17.0))).extend();
    let area = Area::new(Id::unique("banners"))
        .anchor(Align2::CENTER_TOP, [0.0, 78.0])
        .interactable(false);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(vec2(14.0, 5.0)).show(ui, |ui| ui.add(label));
    });
}
