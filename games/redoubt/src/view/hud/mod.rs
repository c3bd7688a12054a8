//! The HUD: resources, reactors, the toolbar, and a tooltip at the pointer.

mod sandbox;
mod status;
mod tool_info;
mod toolbar;
mod widgets;

use super::tool_state::{ToolState, Tooltip};
use super::tutorial::TutorialStep;
use crate::data::Data;
use crate::rules::{Resources, vital_health};
pub use sandbox::SandboxBar;
use tickwright::View;
use tickwright::egui::{Align2, Area, Frame, Id, Label, Sides, Ui, pos2, vec2};
use widgets::{ScreenShape, cost_row, error_label, heading};

const TUTORIAL_WIDTH: f32 = 620.0;

pub fn show(view: &View, ui: &mut Ui, tools: &mut ToolState) {
    ScreenShape::note_split(ui, view.local_seats.len() > 1);
    status::show_reactors(view, ui);
    let Some(seat) = view.seat else { return };
    let data = view.data::<Data>();

    if !data.rules.sandbox && vital_health(view, seat) == 0.0 {
        announce(ui, "Your reactor is lost");
        return;
    }
    let truce_left = data.rules.truce(data.team(seat)) - view.seconds();
    if truce_left > 0.0 {
        // Rounded up, so that it does not show 0:00 for its last second.
        announce(ui, &format!("Truce  {}", status::format_clock(truce_left + 1.0)));
    }

    if !data.rules.sandbox {
        status::show_resources(view, ui, seat);
    }
    if view.is_watching {
        return;
    }
    toolbar::show(view, ui, seat, tools);
    if let Some(tooltip) = tools.tooltip {
        show_tooltip(ui, tooltip);
    }
}

pub fn show_tutorial_step(ui: &Ui, step: &TutorialStep) {
    banner(ui, "tutorial", |ui| {
        let is_low = ScreenShape::of(ui) == ScreenShape::Low;
        let beside_the_fort = ui.ctx().content_rect().width() / 3.0;
        ui.set_width(if is_low { beside_the_fort } else { TUTORIAL_WIDTH });
        let title = heading(ui, step.title, 22.0);
        Sides::new().show(ui, |ui| ui.label(title), |ui| ui.weak(&step.progress));
        ui.label(&step.text);
    });
}

fn announce(ui: &Ui, text: &str) {
    banner(ui, "announcement", |ui| {
        ui.add(Label::new(heading(ui, text, 22.0)).extend());
    });
}

/// A panel under the top bar, which the pointer passes through.
fn banner(ui: &Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    // On a phone it keeps clear of the small buttons, which are under the top bar on the right.
    let area = Area::new(Id::unique(id)).interactable(false);
    let area = match ScreenShape::of(ui) {
        ScreenShape::Window | ScreenShape::Half => area.anchor(Align2::CENTER_TOP, [0.0, 78.0]),
        ScreenShape::Low => area.anchor(Align2::LEFT_TOP, [10.0, 78.0]),
        ScreenShape::Narrow => area.anchor(Align2::CENTER_TOP, [0.0, 226.0]),
    };
    area.show(ui.ctx(), |ui| Frame::window(ui.style()).show(ui, contents));
}

fn show_tooltip(ui: &Ui, Tooltip { pixel, cost }: Tooltip) {
    if cost == Ok(Resources::ZERO) || ui.ctx().is_pointer_over_egui() {
        return;
    }
    let contents = |ui: &mut Ui| match cost {
        Ok(cost) => cost_row(ui, cost),
        Err(refusal) => error_label(ui, &refusal.to_string()),
    };

    let at = pos2(pixel.x, pixel.y) / ui.ctx().pixels_per_point() + vec2(22.0, 20.0);
    let area = Area::new(Id::unique("tooltip")).fixed_pos(at).interactable(false).fade_in(false);
    let frame = Frame::window(ui.style()).inner_margin(vec2(8.0, 4.0)).corner_radius(6);
    area.show(ui.ctx(), |ui| frame.show(ui, |ui| ui.horizontal(contents)));
}
