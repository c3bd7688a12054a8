//! Canvases that fill only a rectangle of the target: the parts of a split screen, and those
//! within a menu.

use super::Overlay;
use std::sync::Arc;
use tickwright_sim::{Canvas, Color, Vec2};

/// A canvas and its place. Its size is the canvas's viewport.
pub struct Pane<'a> {
    /// Its top left corner, in pixels.
    pub corner: Vec2,
    /// What it shows.
    pub canvas: &'a Canvas,
    /// What lies over the canvas, measured from that corner and clipped to the pane. Give a pane the
    /// overlay of the same egui context in each frame.
    pub overlay: Option<&'a mut Overlay>,
}

impl<'a> Pane<'a> {
    /// A canvas at the target's top left corner, with no overlay of its own.
    pub fn whole(canvas: &'a Canvas) -> Self {
        Self { corner: Vec2::ZERO, canvas, overlay: None }
    }

    pub(super) fn area(&self) -> egui::Rect {
        let size = self.canvas.viewport();
        let corner = egui::pos2(self.corner.x, self.corner.y);
        egui::Rect::from_min_size(corner, egui::vec2(size.x, size.y))
    }
}

/// Has `canvas` drawn in `rect`, in its turn among egui's shapes and clipped like them. Its viewport
/// should be the size of `rect` in pixels.
pub fn paint_canvas(painter: &egui::Painter, rect: egui::Rect, canvas: Canvas) {
    painter.add(egui::PaintCallback { rect, callback: Arc::new(canvas) });
}

/// A canvas that only covers what `canvas` shows with its background.
pub(super) fn background_of(canvas: &Canvas) -> Canvas {
    let Color([red, green, blue, _]) = canvas.background;
    let mut background = Canvas::new(canvas.viewport());
    background.camera = canvas.camera;
    let generous_size = 2.0 * canvas.viewport() * canvas.pixel();
    background.rect(canvas.camera.centre, generous_size, Color([red, green, blue, u8::MAX]));
    background
}

/// The part of the target that something is clipped to, in pixels.
#[derive(Clone, Copy)]
pub struct Scissor {
    left: u32,
    top: u32,
    width: u32,
    height: u32,
}

impl Scissor {
    /// `None` if nothing of `clip` lies on the target.
    pub fn new(clip: egui::Rect, target_size: egui::Vec2) -> Option<Self> {
        let min = clip.min.to_vec2().round().min(target_size);
        let max = clip.max.to_vec2().round().min(target_size);
        let left = min.x as u32;
        let top = min.y as u32;
        let width = (max.x as u32).saturating_sub(left);
        let height = (max.y as u32).saturating_sub(top);
        (width > 0 && height > 0).then_some(Self { left, top, width, height })
    }

    pub fn apply(self, pass: &mut wgpu::RenderPass) {
        pass.set_scissor_rect(self.left, self.top, self.width, self.height);
    }
}
