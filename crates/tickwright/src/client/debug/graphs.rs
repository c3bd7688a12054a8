//! The overlay's pages of measurements.

use crate::client::widgets::accent;
use crate::console::Board;
use crate::instruments::{Curve, Readings, SAMPLES, figure};
use egui::{Align2, FontId, Rect, Sense, Shape, Slider, Ui, pos2, vec2};

fn strip(ui: &mut Ui, height: f32) -> Rect {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    ui.painter().rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
    rect
}

fn caption(ui: &Ui, rect: Rect, name: &str, value: &str) {
    let font = FontId::proportional(13.0);
    let rect = rect.shrink2(vec2(6.0, 1.0));
    ui.painter().text(
        rect.left_top(),
        Align2::LEFT_TOP,
        name,
        font.clone(),
        ui.visuals().text_color(),
    );
    ui.painter().text(rect.right_top(), Align2::RIGHT_TOP, value, font, ui.visuals().text_color());
}

/// The newest value is at the right, and the scale always takes in 0.
fn graph(ui: &mut Ui, curve: &Curve) {
    let rect = strip(ui, 54.0);
    let values = &curve.values;
    let (least, most) =
        values.iter().fold((0.0_f32, 0.0_f32), |(least, most), &it| (least.min(it), most.max(it)));
    let plot = Rect::from_min_max(rect.min + vec2(4.0, 19.0), rect.max - vec2(4.0, 4.0));
    let point = |(age, value): (usize, &f32)| {
        let height = (value - least) / (most - least).max(f32::EPSILON);
        pos2(
            plot.right() - plot.width() * age as f32 / (SAMPLES - 1) as f32,
            plot.bottom() - plot.height() * height,
        )
    };
    ui.painter()
        .add(Shape::line(values.iter().rev().enumerate().map(point).collect(), (1.5, accent(ui))));
    let newest = figure(values.back().copied().unwrap_or(0.0));
    caption(ui, rect, &curve.name, &format!("{newest}  (peak {})", figure(most)));
}

pub fn show_systems(ui: &mut Ui, readings: &Readings) {
    readings.ticks.iter().for_each(|curve| graph(ui, curve));
    if readings.systems.is_empty() {
        ui.weak("No tick has been timed yet.");
    }
    let slowest = readings.systems.iter().fold(f32::EPSILON, |most, (_, ms)| most.max(*ms));
    ui.spacing_mut().item_spacing.y = 1.0;
    for (name, ms) in &readings.systems {
        let rect = strip(ui, 18.0);
        let bar = rect.split_left_right_at_fraction(ms / slowest).0;
        ui.painter().rect_filled(bar, 4.0, ui.visuals().selection.bg_fill);
        caption(ui, rect, name, &format!("{:.0} µs", 1e3 * ms));
    }
}

pub fn show_network(ui: &mut Ui, board: &mut Board) {
    if board.readings.network.is_empty() {
        ui.label("This match has no network. Host or join one to see its traffic.");
        return;
    }
    ui.spacing_mut().slider_width = 220.0;
    ui.add(
        Slider::new(&mut board.lag, 0.0..=500.0)
            .integer()
            .suffix(" ms")
            .text("Fake lag")
            .clamping(egui::SliderClamping::Edits),
    );
    ui.add(
        Slider::new(&mut board.loss, 0.0..=50.0)
            .integer()
            .suffix("%")
            .text("Fake loss")
            .clamping(egui::SliderClamping::Edits),
    );
    board.readings.network.iter().for_each(|curve| graph(ui, curve));
}

pub fn show_gauges(ui: &mut Ui, readings: &Readings) {
    if readings.game.is_empty() {
        ui.label("This game has no gauges.");
    }
    readings.game.iter().for_each(|curve| graph(ui, curve));
}
