//! Pausing, stepping and scrubbing.

use super::run_command;
use crate::devtools::DevTools;
use egui::{Button, Slider, SliderClamping, Ui, vec2};
use std::ops::RangeInclusive;
use tickwright_net::{Status, TickSpan};

const BUTTON_WIDTH: f32 = 54.0;

#[derive(Default)]
pub struct Timeline {
    /// The tick under the pointer while the handle is held. The match follows a little later.
    dragged_to: Option<u64>,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, devtools: &DevTools) {
        if let Some(ticks) = seekable_ticks(status) {
            self.show_slider(ui, ticks, status, devtools);
        }
        ui.horizontal(|ui| show_buttons(ui, status, devtools));
    }

    fn show_slider(
        &mut self,
        ui: &mut Ui,
        ticks: RangeInclusive<u64>,
        status: &Status,
        devtools: &DevTools,
    ) {
        let mut tick = self.dragged_to.unwrap_or(status.confirmed.0);
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = Slider::new(&mut tick, ticks).show_value(false).smart_aim(false);
        let response = ui.add(slider.clamping(SliderClamping::Edits));

        if response.changed() {
            if !status.paused {
                run_command(devtools, "pause on");
            }
            run_command(devtools, format!("seek {tick}"));
        }
        self.dragged_to = response.dragged().then_some(tick);
    }
}

/// Those of a local match's history, or of a replay. An online match has none.
fn seekable_ticks(status: &Status) -> Option<RangeInclusive<u64>> {
    if let Some(TickSpan { first, last }) = status.history {
        return Some(first.0..=last.0);
    }
    let playhead = status.playhead?;
    Some(playhead.first.0..=playhead.last.0)
}

fn show_buttons(ui: &mut Ui, status: &Status, devtools: &DevTools) {
    let can_seek = seekable_ticks(status).is_some();
    let recorded_ticks_ahead = status.history.map_or(0, |span| span.last.since(status.confirmed));

    let (label, command) = if status.paused { ("Play", "resume") } else { ("Pause", "pause on") };
    if ui.add(button(label)).clicked() {
        run_command(devtools, command);
    }
    if ui.add(button("Step")).clicked() {
        run_command(devtools, "step");
    }
    if ui.add_enabled(can_seek, button("Back 10 s")).clicked() {
        run_command(devtools, "rewind");
    }
    if ui.add_enabled(recorded_ticks_ahead > 0, button("Take over")).clicked() {
        run_command(devtools, "branch");
    }

    let tick = status.confirmed.0;
    if recorded_ticks_ahead > 0 {
        ui.label(format!("{tick} of {}", tick + recorded_ticks_ahead));
    } else {
        ui.label(format!("tick {tick}"));
    }
}

fn button(label: &str) -> Button<'_> {
    Button::new(label).min_size(vec2(BUTTON_WIDTH, 0.0))
}
