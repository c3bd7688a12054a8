//! The overlay's pages of measurements.

use crate::client::style::accent;
use crate::devtools::readings::{Curve, Readings, SAMPLES, three_digits};
use crate::devtools::{DevTools, OptionChange};
use egui::{Align2, FontId, Rect, Sense, Shape, Slider, SliderClamping, Ui, pos2, vec2};

const GRAPH_HEIGHT: f32 = 54.0;
const BAR_HEIGHT: f32 = 18.0;
const CORNER_RADIUS: f32 = 4.0;

/// The time of a tick, and a bar for each system's part in it.
pub fn show_systems(ui: &mut Ui, readings: &Readings) {
    show_graphs(ui, &readings.ticks);
    if readings.systems.is_empty() {
        ui.weak("No tick has been timed yet.");
    }

    let times = readings.systems.iter().map(|system| system.milliseconds);
    let slowest = times.fold(f32::EPSILON, f32::max);
    ui.spacing_mut().item_spacing.y = 1.0;
    for system in &readings.systems {
        let rect = add_background(ui, BAR_HEIGHT);
        let (bar, _) = rect.split_left_right_at_fraction(system.milliseconds / slowest);
        ui.painter().rect_filled(bar, CORNER_RADIUS, ui.visuals().selection.bg_fill);
        let microseconds = 1e3 * system.milliseconds;
        paint_caption(ui, rect, &system.name, &format!("{microseconds:.0} µs"));
    }
}

/// The traffic, under sliders that make the network worse.
pub fn show_network(ui: &mut Ui, devtools: &mut DevTools) {
    if devtools.report.readings.network.is_empty() {
        ui.label("This match has no network. Host or join one to see its traffic.");
        return;
    }

    ui.spacing_mut().slider_width = 220.0;
    let mut options = devtools.options();
    let lag = whole_number_slider(&mut options.lag_ms, 500.0).suffix(" ms").text("Fake lag");
    if ui.add(lag).changed() {
        devtools.change_option(OptionChange::LagMs(options.lag_ms));
    }
    let loss = whole_number_slider(&mut options.loss_percent, 50.0).suffix("%").text("Fake loss");
    if ui.add(loss).changed() {
        devtools.change_option(OptionChange::LossPercent(options.loss_percent));
    }
    show_graphs(ui, &devtools.report.readings.network);
}

/// It leaves alone a larger value that the console has set.
fn whole_number_slider(value: &mut f32, maximum: f32) -> Slider<'_> {
    Slider::new(value, 0.0..=maximum).integer().clamping(SliderClamping::Edits)
}

/// The game's own numbers.
pub fn show_gauges(ui: &mut Ui, readings: &Readings) {
    if readings.game.is_empty() {
        ui.label("This game has no gauges.");
    }
    show_graphs(ui, &readings.game);
}

fn show_graphs(ui: &mut Ui, curves: &[Curve]) {
    for curve in curves {
        show_graph(ui, curve);
    }
}

/// The newest value is at the right, and the scale always takes in 0.
fn show_graph(ui: &mut Ui, curve: &Curve) {
    let lowest = curve.values.iter().copied().fold(0.0, f32::min);
    let highest = curve.values.iter().copied().fold(0.0, f32::max);
    let range = (highest - lowest).max(f32::EPSILON);

    let rect = add_background(ui, GRAPH_HEIGHT);
    let plot = Rect::from_min_max(rect.min + vec2(4.0, 19.0), rect.max - vec2(4.0, 4.0));
    let mut points = Vec::new();
    for (age, &value) in curve.values.iter().rev().enumerate() {
        let x = plot.right() - plot.width() * age as f32 / (SAMPLES - 1) as f32;
        let y = plot.bottom() - plot.height() * ((value - lowest) / range);
        points.push(pos2(x, y));
    }
    ui.painter().add(Shape::line(points, (1.5, accent(ui))));

    let newest = three_digits(curve.values.back().copied().unwrap_or(0.0));
    let peak = three_digits(highest);
    paint_caption(ui, rect, &curve.name, &format!("{newest}  (peak {peak})"));
}

/// Adds a dark strip across the page, and returns where.
fn add_background(ui: &mut Ui, height: f32) -> Rect {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    ui.painter().rect_filled(rect, CORNER_RADIUS, ui.visuals().extreme_bg_color);
    rect
}

fn paint_caption(ui: &Ui, rect: Rect, name: &str, value: &str) {
    let rect = rect.shrink2(vec2(6.0, 1.0));
    let font = FontId::proportional(13.0);
    let color = ui.visuals().text_color();
    ui.painter().text(rect.left_top(), Align2::LEFT_TOP, name, font.clone(), color);
    ui.painter().text(rect.right_top(), Align2::RIGHT_TOP, value, font, color);
}
