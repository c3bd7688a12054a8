//! Pausing, stepping and scrubbing.

use super::give;
use crate::console::Desk;
use egui::{Button, Slider, Ui};
use tickwright_net::Status;

#[derive(Default)]
pub struct Timeline {
    /// The tick under the pointer while the handle is held. The match follows a little later.
    held: Option<u64>,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, desk: &Desk) {
        let now = status.confirmed.0;
        let span = status.history.or(status.playhead.map(|it| [it.first, it.last]));
        if let Some([first, last]) = span {
            let mut tick = self.held.unwrap_or(now);
            ui.spacing_mut().slider_width = ui.available_width();
            let slider =
                Slider::new(&mut tick, first.0..=last.0).show_value(false).smart_aim(false);
            let slider = ui.add(slider.clamping(egui::SliderClamping::Edits));
            if slider.changed() {
                (!status.paused).then(|| give(desk, "pause on".into()));
                give(desk, format!("seek {tick}"));
            }
            self.held = slider.dragged().then_some(tick);
        }
        let ahead = status.history.map_or(0, |[_, last]| last.since(status.confirmed));
        ui.horizontal(|ui| {
            let pause = if status.paused { ("Play", "resume") } else { ("Pause", "pause on") };
            for ((label, command), is_enabled) in [
                (pause, true),
                (("Step", "step"), true),
                (("Back 10 s", "rewind"), span.is_some()),
                (("Take over", "branch"), ahead > 0),
            ] {
                if ui
                    .add_enabled(is_enabled, Button::new(label).min_size([54.0, 0.0].into()))
                    .clicked()
                {
                    give(desk, command.into());
                }
            }
            ui.label(if ahead > 0 {
                format!("{now} of {}", now + ahead)
            } else {
                format!("tick {now}")
            });
        });
    }
}
