//! What `metrics on` shows.

use super::pane::pane;
use crate::devtools::readings::Readings;
use egui::{Align2, Id, Label, Ui, vec2};

/// The weight of the newest frame in the mean frame time.
const SMOOTHING: f32 = 0.1;
/// In seconds.
const SHORTEST_FRAME_TIME: f32 = 0.001;

pub fn show(ui: &Ui, readings: &Readings) {
    let mut lines = vec![format!("frames a second {:.0}", frame_rate(ui))];
    lines.extend(readings.summary());
    pane(ui, "metrics", Align2::LEFT_TOP, vec2(10.0, 130.0), |ui| {
        ui.add(Label::new(lines.join("\n")).extend());
    });
}

/// Smoothed. egui's `stable_dt` is only a guess, unless egui itself asked for the frame.
fn frame_rate(ui: &Ui) -> f32 {
    let frame_time = ui.input(|input| input.unstable_dt);
    let mean_frame_time = ui.data_mut(|data| {
        let mean = data.get_temp_mut_or(Id::unique("frame time"), frame_time);
        *mean += SMOOTHING * (frame_time - *mean);
        *mean
    });
    1.0 / mean_frame_time.max(SHORTEST_FRAME_TIME)
}

#[cfg(test)]
mod tests {
    use super::frame_rate;

    #[test]
    fn the_frame_rate_is_the_real_one() {
        let frames_a_second: f32 = 8.0;
        let gui = egui::Context::default();
        let mut measured = 0.0;
        for frame in 0..60 {
            let time = f64::from(frame) / f64::from(frames_a_second);
            let input = egui::RawInput { time: Some(time), ..Default::default() };
            let mut output = gui.run_ui(input, |ui| measured = frame_rate(ui));
            output.textures_delta.clear();
        }
        assert_eq!(measured.round(), frames_a_second);
    }
}
