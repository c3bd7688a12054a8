//! What the on-screen controls look like.

use super::placement::{Face, PlacedButton, STICK_RADIUS};
use crate::client::style::{accent, bold};
use egui::text::LayoutJob;
use egui::{
    Align, Color32, Id, LayerId, Order, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2,
    vec2,
};
use tickwright_sim::touch::Stick;

const KNOB_RADIUS: f32 = 25.0;
const SMALL_CORNER_RADIUS: f32 = 12.0;
const EDGE_WIDTH: f32 = 1.5;
/// It shows around the finger.
const LONG_PRESS_RADIUS: f32 = 38.0;
const SMALLEST_FONT: f32 = 9.0;

/// Paints in the game's colours, at places and sizes that are in dots.
pub struct Brush {
    painter: Painter,
    points_per_dot: f32,
    panel: Color32,
    accent: Color32,
    text: Color32,
}

/// The colours of one control.
struct Look {
    fill: Color32,
    edge: Color32,
    mark: Color32,
}

impl Brush {
    pub fn new(ui: &Ui, points_per_dot: f32) -> Self {
        let layer = LayerId::new(Order::Foreground, Id::unique("touch"));
        Self {
            painter: ui.ctx().layer_painter(layer),
            points_per_dot,
            panel: ui.visuals().panel_fill,
            accent: accent(ui),
            text: ui.visuals().text_color(),
        }
    }

    fn look(&self, is_pressed: bool) -> Look {
        if is_pressed {
            return Look {
                fill: self.accent.gamma_multiply(0.85),
                edge: self.accent,
                mark: self.panel,
            };
        }
        Look {
            fill: self.panel.gamma_multiply(0.6),
            edge: self.text.gamma_multiply(0.35),
            mark: self.text.gamma_multiply(0.92),
        }
    }

    /// `knob` is how far a thumb has moved the knob, if one holds it.
    pub fn stick(&self, stick: Stick, centre: Pos2, knob: Option<Vec2>) {
        let offset = knob.unwrap_or_default();
        let base = Look { fill: self.panel.gamma_multiply(0.4), ..self.look(false) };
        self.disc(centre, STICK_RADIUS, &base);

        let arrows = [
            (stick.left, Vec2::LEFT),
            (stick.right, Vec2::RIGHT),
            (stick.up, Vec2::UP),
            (stick.down, Vec2::DOWN),
        ];
        for (action, direction) in arrows {
            if action.is_some() {
                let tip = centre + direction * (STICK_RADIUS - 11.0);
                let back = tip - direction * 6.0;
                let side = direction.rot90() * 7.0;
                self.line(&[back - side, tip, back + side], self.text.gamma_multiply(0.6));
            }
        }

        let mut look = self.look(knob.is_some());
        if knob.is_none() {
            look.fill = self.panel.lerp_to_gamma(self.accent, 0.3).gamma_multiply(0.75);
            look.edge = self.accent.gamma_multiply(0.75);
        }
        self.disc(centre + offset, KNOB_RADIUS, &look);
    }

    pub fn button(&self, button: &PlacedButton, is_pressed: bool) {
        let rect = button.rect;
        let mut look = self.look(is_pressed);
        if matches!(button.face, Face::Round(_)) {
            if !is_pressed {
                look.edge = self.accent.gamma_multiply(0.75);
            }
            self.disc(rect.center(), rect.width() / 2.0, &look);
        } else {
            self.rounded_box(rect, SMALL_CORNER_RADIUS, &look);
        }

        match &button.face {
            Face::Round(round) => {
                self.label(&round.label, rect.shrink(7.0), 0.22 * rect.width(), look.mark);
            }
            Face::Small(small) => self.label(&small.label, rect.shrink(4.0), 13.0, look.mark),
            Face::Menu => self.menu_icon(rect.center(), look.mark),
            Face::Chat => self.chat_icon(rect.center(), look.mark),
            Face::Tray => self.tray_icon(rect.center(), look.mark),
        }
    }

    pub fn long_press(&self, at: Pos2) {
        let fill = self.accent.gamma_multiply(0.2);
        self.disc(at, LONG_PRESS_RADIUS, &Look { fill, ..self.look(true) });
    }

    fn menu_icon(&self, centre: Pos2, color: Color32) {
        for y in [-6.0, 0.0, 6.0] {
            self.line(&[centre + vec2(-9.0, y), centre + vec2(9.0, y)], color);
        }
    }

    fn chat_icon(&self, centre: Pos2, color: Color32) {
        let bubble = Rect::from_center_size(centre - vec2(0.0, 1.5), vec2(20.0, 14.0));
        self.rounded_box(bubble, 4.0, &Look { fill: color, edge: color, mark: color });
        let mut tail = Vec::new();
        for corner in [vec2(-6.0, 5.0), vec2(0.0, 5.0), vec2(-6.0, 10.0)] {
            tail.push((centre + corner) * self.points_per_dot);
        }
        self.painter.add(Shape::convex_polygon(tail, color, Stroke::NONE));
    }

    fn tray_icon(&self, centre: Pos2, color: Color32) {
        for x in [-7.0, 0.0, 7.0] {
            let dot = (centre + vec2(x, 0.0)) * self.points_per_dot;
            self.painter.circle_filled(dot, 2.2 * self.points_per_dot, color);
        }
    }

    fn disc(&self, centre: Pos2, radius: f32, look: &Look) {
        let scale = self.points_per_dot;
        let edge = Stroke::new(EDGE_WIDTH * scale, look.edge);
        self.painter.circle(centre * scale, radius * scale, look.fill, edge);
    }

    fn rounded_box(&self, rect: Rect, radius: f32, look: &Look) {
        let scale = self.points_per_dot;
        let edge = Stroke::new(EDGE_WIDTH * scale, look.edge);
        self.painter.rect(rect * scale, radius * scale, look.fill, edge, StrokeKind::Inside);
    }

    fn line(&self, corners: &[Pos2], color: Color32) {
        let points = corners.iter().map(|&corner| corner * self.points_per_dot).collect();
        self.painter.line(points, Stroke::new(2.0 * self.points_per_dot, color));
    }

    /// It takes up to two lines, and shrinks until its longest word fits on one.
    fn label(&self, text: &str, area: Rect, font_size: f32, color: Color32) {
        let scale = self.points_per_dot;
        let width = area.width() * scale;
        let mut size = font_size * scale;
        for word in text.split(' ') {
            let word_width = self.painter.layout_no_wrap(word.into(), bold(size), color).size().x;
            if word_width > width {
                size = (size * width / word_width).floor().max(SMALLEST_FONT * scale);
            }
        }

        let mut job = LayoutJob::simple(text.into(), bold(size), color, width);
        job.halign = Align::Center;
        job.wrap.max_rows = 2;
        let galley = self.painter.layout_job(job);
        let top = area.center() * scale - vec2(0.0, galley.size().y / 2.0);
        self.painter.galley(top, galley, color);
    }
}
