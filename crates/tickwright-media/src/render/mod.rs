//! Draw lists into pixels.
//!
//! Sprites, shapes, triangles and glyphs are all instances of one quad with premultiplied
//! colour, so they share a draw call whatever their layers and blending. Only particles and
//! stamps need another. Colours are blended as sRGB values, as SVG and egui blend them.

mod atlas;
mod batch;
mod capture;
mod dds;
mod glyphs;
mod gpu;
mod instances;
mod overlay;
mod panes;
mod pipeline;
mod raster;
mod resources;
mod screen;
mod sprites;
mod svg;

use crate::Error;
use atlas::Atlas;
pub use atlas::Mips;
use batch::Batcher;
pub use capture::{Image, encode_png};
pub(crate) use dds::DdsError;
pub use gpu::Gpu;
pub use overlay::Overlay;
use overlay::OverlayPainter;
use panes::Scissor;
pub use panes::{Pane, paint_canvas};
use pipeline::{CanvasBuffers, Pipelines, Placement};
pub use screen::Screen;
pub use sprites::{SpriteLoader, Sprites};
use tickwright_sim::{Canvas, Color, Vec2};

/// Draws canvases to a window or into an [`Image`].
pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    mips: Mips,
    batcher: Batcher,
    pipelines: Pipelines,
    /// For the panes, and after them the canvases within the overlay.
    canvases: Vec<CanvasBuffers>,
    overlay_painter: OverlayPainter,
    /// For the panes that have an overlay. Each egui context numbers its own textures.
    pane_painters: Vec<OverlayPainter>,
}

impl Renderer {
    /// A renderer for `screen`, or without one for drawing into memory.
    pub fn new(gpu: Gpu, screen: Option<&Screen>, sprites: &Sprites) -> Result<Self, Error> {
        let is_slow = screen.is_some() && gpu.is_software();
        let mips = if is_slow { Mips::Nearest } else { Mips::Blended };
        Self::with_mips(gpu, screen, sprites, mips)
    }

    /// As [`new`](Self::new), which picks the nearest mip for a window on a software driver.
    pub fn with_mips(
        gpu: Gpu,
        screen: Option<&Screen>,
        sprites: &Sprites,
        mips: Mips,
    ) -> Result<Self, Error> {
        let format = screen.map_or(wgpu::TextureFormat::Rgba8Unorm, Screen::format);
        let atlas = Atlas::new(&gpu, sprites, mips)?;
        let pipelines = Pipelines::new(&gpu.device, format, &atlas);
        let overlay_painter = OverlayPainter::new(&gpu.device, format);
        gpu.check()?;
        Ok(Self {
            batcher: Batcher::new(atlas),
            gpu,
            format,
            mips,
            pipelines,
            canvases: Vec::new(),
            overlay_painter,
            pane_painters: Vec::new(),
        })
    }

    /// Draws with these from now on.
    pub fn set_sprites(&mut self, sprites: &Sprites) -> Result<(), Error> {
        let atlas = Atlas::new(&self.gpu, sprites, self.mips)?;
        self.pipelines = Pipelines::new(&self.gpu.device, self.format, &atlas);
        self.canvases.clear();
        self.batcher = Batcher::new(atlas);
        self.gpu.check()
    }

    /// How many draw calls the last canvas took.
    pub fn draw_calls(&self) -> usize {
        self.batcher.draw_calls.len()
    }

    /// Draws `panes` and then `overlay` to a window of `size` pixels. Returns false, having drawn
    /// nothing, while that is hidden or has no size.
    pub fn present(
        &mut self,
        screen: &mut Screen,
        size: Vec2,
        panes: &mut [Pane],
        overlay: &mut Overlay,
    ) -> Result<bool, Error> {
        check_sizes(panes, overlay)?;
        let Some(frame) = screen.acquire(&self.gpu, size.x as u32, size.y as u32)? else {
            return Ok(false);
        };

        self.draw(&frame.texture, size, panes, overlay);
        screen.present(&self.gpu, frame);
        self.gpu.check()?;
        Ok(true)
    }

    /// Draws into memory, at the canvas's size.
    pub fn capture(&mut self, canvas: &Canvas, overlay: &mut Overlay) -> Result<Image, Error> {
        self.capture_panes(canvas.viewport(), &mut [Pane::whole(canvas)], overlay)
    }

    /// Draws `panes` and then `overlay` into an image of `size` pixels.
    pub fn capture_panes(
        &mut self,
        size: Vec2,
        panes: &mut [Pane],
        overlay: &mut Overlay,
    ) -> Result<Image, Error> {
        self.gpu.check()?;
        check_sizes(panes, overlay)?;
        let target = capture::create_target(&self.gpu, self.format, size)?;
        self.draw(&target, size, panes, overlay);
        capture::read_back(&self.gpu, &target)
    }

    /// For a benchmark: draws `count` frames offscreen as a window does, each being made while the
    /// GPU draws the one before, and waits for the last.
    pub fn benchmark(
        &mut self,
        canvas: &mut Canvas,
        count: u32,
        mut fill: impl FnMut(&mut Canvas),
    ) -> Result<(), Error> {
        let target = capture::create_target(&self.gpu, self.format, canvas.viewport())?;
        let mut in_flight = None;
        for _ in 0..count {
            fill(canvas);
            let panes = &mut [Pane::whole(canvas)];
            let submission = self.draw(&target, canvas.viewport(), panes, &mut Overlay::default());
            if let Some(previous) = in_flight.replace(submission) {
                self.gpu.wait(Some(previous))?;
            }
        }
        self.gpu.wait(None)
    }

    fn draw(
        &mut self,
        target: &wgpu::Texture,
        size: Vec2,
        panes: &mut [Pane],
        overlay: &mut Overlay,
    ) -> wgpu::SubmissionIndex {
        // Clearing is the cheapest way to a background, and serves a canvas that covers everything.
        let background = match panes {
            [only] if only.canvas.viewport() == size => Some(only.canvas.background),
            _ => None,
        };
        let target_size = egui::vec2(target.width() as f32, target.height() as f32);
        self.upload_canvases(size, target_size, panes, overlay, background.is_none());
        let overlaid_panes = self.upload_overlays(target_size, panes, overlay);

        let Color(channels) = background.unwrap_or(Color::BLACK);
        let [r, g, b, _] = channels.map(|channel| f64::from(channel) / 255.0);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                store: wgpu::StoreOp::Store,
            },
        };
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&descriptor);
        let mut canvases = self.canvases.iter();
        for canvas in canvases.by_ref().take(panes.len()) {
            self.pipelines.draw(&mut pass, canvas);
        }
        for painter in &self.pane_painters[..overlaid_panes] {
            painter.draw(&mut pass, |_| {});
        }
        self.overlay_painter.draw(&mut pass, |pass| {
            if let Some(canvas) = canvases.next() {
                self.pipelines.draw(pass, canvas);
            }
        });
        drop(pass);
        self.gpu.queue.submit([encoder.finish()])
    }

    /// The target is smaller than `size` only if the device allows no larger.
    fn upload_canvases(
        &mut self,
        size: Vec2,
        target_size: egui::Vec2,
        panes: &[Pane],
        overlay: &Overlay,
        panes_need_background: bool,
    ) {
        let placement = |area: egui::Rect, clip| Placement {
            middle: Vec2::new(area.center().x, area.center().y),
            scissor: Scissor::new(clip, target_size),
            target_size: size,
        };
        for (index, pane) in panes.iter().enumerate() {
            let place = placement(pane.area(), pane.area());
            self.upload_canvas(index, pane.canvas, &place, panes_need_background);
        }
        for (index, embedded) in overlay.canvases().iter().enumerate() {
            let place = placement(embedded.area, embedded.clip);
            let needs_background = true;
            self.upload_canvas(panes.len() + index, embedded.canvas, &place, needs_background);
        }
    }

    fn upload_canvas(
        &mut self,
        index: usize,
        canvas: &Canvas,
        place: &Placement,
        needs_background: bool,
    ) {
        if index == self.canvases.len() {
            self.canvases.push(self.pipelines.new_buffers(&self.gpu.device));
        }
        self.batcher.fill(&self.gpu.queue, canvas, needs_background);
        self.canvases[index].upload(&self.gpu, canvas, &self.batcher, place);
    }

    /// Returns how many of the panes have an overlay.
    fn upload_overlays(
        &mut self,
        target_size: egui::Vec2,
        panes: &mut [Pane],
        overlay: &mut Overlay,
    ) -> usize {
        let mut count = 0;
        for pane in panes {
            let area = pane.area();
            let Some(own_overlay) = &mut pane.overlay else { continue };
            if count == self.pane_painters.len() {
                self.pane_painters.push(OverlayPainter::new(&self.gpu.device, self.format));
            }
            self.pane_painters[count].upload(&self.gpu, own_overlay, area, target_size);
            count += 1;
        }
        let whole_target = egui::Rect::from_min_size(egui::Pos2::ZERO, target_size);
        self.overlay_painter.upload(&self.gpu, overlay, whole_target, target_size);
        count
    }
}

fn check_sizes(panes: &[Pane], overlay: &Overlay) -> Result<(), Error> {
    for pane in panes {
        batch::check_size(pane.canvas)?;
    }
    for embedded in overlay.canvases() {
        batch::check_size(embedded.canvas)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs a graphics driver"]
    fn a_lost_device_is_reported_and_a_new_one_draws_the_same_with_its_overlay() {
        let new_renderer =
            || Renderer::new(Gpu::offscreen().unwrap(), None, &Sprites::default()).unwrap();
        let mut canvas = Canvas::new(Vec2::splat(64.0));
        canvas.circle(Vec2::ZERO, 100.0, Color::WHITE);
        let context = egui::Context::default();
        let mut overlay = Overlay::default();
        let mut renderer = new_renderer();

        let mut texture = context.load_texture(
            "",
            egui::ColorImage::filled([2, 2], egui::Color32::RED),
            Default::default(),
        );
        let patch = egui::ColorImage::filled([1, 1], egui::Color32::GREEN);
        texture.set_partial([1, 1], patch, Default::default());
        let output = context.run_ui(Default::default(), |ui| {
            ui.image((texture.id(), egui::vec2(20.0, 20.0)));
        });
        overlay.update(&context, output);

        let before = renderer.capture(&canvas, &mut overlay).unwrap();
        let without_overlay = renderer.capture(&canvas, &mut Overlay::default()).unwrap();
        assert!(before != without_overlay);

        renderer.gpu.device.destroy();
        let lost = renderer.capture(&canvas, &mut overlay);
        assert!(matches!(lost, Err(Error::GpuLost(_))), "{:?}", lost.err());

        let after = new_renderer().capture(&canvas, &mut overlay).unwrap();
        assert!(after == before);
    }
}
