//! The HUD of one part of a split screen. It has an egui context of its own, to which that part is
//! the whole screen.

use crate::client::input::{ScreenPart, is_on_hud};
use crate::client::style;
use egui::{Event, Galley, Pos2, RawInput, Rect, Ui, ViewportId};
use std::sync::Arc;
use tickwright_media::{Overlay, Sprites};
use tickwright_sim::Theme;

/// egui cannot lay out text at a scale near zero.
const SMALLEST_SCALE: f32 = 0.1;

pub struct SplitHud {
    pub gui: egui::Context,
    pub overlay: Overlay,
    pub texts: Vec<HudText>,
}

/// A text in the last frame.
pub struct HudText {
    pub galley: Arc<Galley>,
    /// In the window's pixels.
    pub rect: Rect,
}

/// What a HUD is told of one frame.
pub struct HudFrame {
    /// In the window's pixels.
    pub area: Rect,
    /// Pixels to a point.
    pub scale: f32,
    pub time: f64,
    pub events: Vec<Event>,
}

impl SplitHud {
    pub fn new(theme: Theme, sprites: &Sprites) -> Self {
        Self { gui: style::context(theme, sprites), overlay: Overlay::default(), texts: Vec::new() }
    }

    /// Returns what `contents` has returned in each of egui's passes.
    pub fn show<R>(&mut self, frame: HudFrame, mut contents: impl FnMut(&mut Ui) -> R) -> Vec<R> {
        let scale = frame.scale.max(SMALLEST_SCALE);
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, frame.area.size() / scale)),
            time: Some(frame.time),
            events: frame.events,
            ..Default::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);

        let mut results = Vec::new();
        let output = self.gui.run_ui(input, |ui| results.push(contents(ui)));

        self.texts.clear();
        for clipped in &output.shapes {
            if let egui::Shape::Text(text) = &clipped.shape {
                let rect =
                    (text.visual_bounding_rect() * scale).translate(frame.area.min.to_vec2());
                self.texts.push(HudText { galley: text.galley.clone(), rect });
            }
        }
        self.overlay.update(&self.gui, output);
        results
    }

    /// Shows nothing in this frame.
    pub fn hide(&mut self) {
        self.overlay.primitives.clear();
        self.texts.clear();
    }
}

/// This frame's events of the window's context `gui`, as the HUD of `part` is to have them.
pub fn events_within(gui: &egui::Context, part: &ScreenPart) -> Vec<Event> {
    let is_typing_elsewhere = gui.text_edit_focused();
    let to_part = |position: Pos2| part.point_at(position * gui.pixels_per_point());

    let mut events = Vec::new();
    for mut event in gui.input(|input| input.events.clone()) {
        match &mut event {
            // The console, or another panel of the engine's, lies over the HUD there.
            Event::PointerMoved(position)
            | Event::PointerButton { pos: position, pressed: true, .. }
                if is_on_hud(gui, *position) =>
            {
                event = Event::PointerGone;
            }
            Event::PointerMoved(position)
            | Event::PointerButton { pos: position, .. }
            | Event::Touch { pos: position, .. } => *position = to_part(*position),
            Event::Key { .. } | Event::Text(_) | Event::Paste(_) if is_typing_elsewhere => continue,
            _ => {}
        }
        events.push(event);
    }
    events
}
