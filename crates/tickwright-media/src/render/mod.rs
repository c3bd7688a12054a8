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
use pipeline::Pipelines;
pub use screen::Screen;
pub use sprites::{SpriteLoader, Sprites};
use tickwright_sim::Canvas;

/// Draws canvases to a window or into an [`Image`].
pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    mips: Mips,
    batcher: Batcher,
    pipelines: Pipelines,
    overlay_painter: OverlayPainter,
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
        Ok(Self { batcher: Batcher::new(atlas), gpu, format, mips, pipelines, overlay_painter })
    }

    /// Draws with these from now on.
    pub fn set_sprites(&mut self, sprites: &Sprites) -> Result<(), Error> {
        let atlas = Atlas::new(&self.gpu, sprites, self.mips)?;
        self.pipelines = Pipelines::new(&self.gpu.device, self.format, &atlas);
        self.batcher = Batcher::new(atlas);
        self.gpu.check()
    }

    /// How many draw calls the last canvas took.
    pub fn draw_calls(&self) -> usize {
        self.batcher.draw_calls.len()
    }

    /// Draws to the window. Returns false, having drawn nothing, while that is hidden or has no
    /// size.
    pub fn present(
        &mut self,
        screen: &mut Screen,
        canvas: &Canvas,
        overlay: &mut Overlay,
    ) -> Result<bool, Error> {
        batch::check_size(canvas)?;
        let width = canvas.viewport().x as u32;
        let height = canvas.viewport().y as u32;
        let Some(frame) = screen.acquire(&self.gpu, width, height)? else { return Ok(false) };

        self.draw(&frame.texture, canvas, overlay);
        screen.present(&self.gpu, frame);
        self.gpu.check()?;
        Ok(true)
    }

    /// Draws into memory, at the canvas's size.
    pub fn capture(&mut self, canvas: &Canvas, overlay: &mut Overlay) -> Result<Image, Error> {
        self.gpu.check()?;
        batch::check_size(canvas)?;
        let target = capture::create_target(&self.gpu, self.format, canvas.viewport())?;
        self.draw(&target, canvas, overlay);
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
            let submission = self.draw(&target, canvas, &mut Overlay::default());
            if let Some(previous) = in_flight.replace(submission) {
                self.gpu.wait(Some(previous))?;
            }
        }
        self.gpu.wait(None)
    }

    fn draw(
        &mut self,
        target: &wgpu::Texture,
        canvas: &Canvas,
        overlay: &mut Overlay,
    ) -> wgpu::SubmissionIndex {
        let Gpu { device, queue, .. } = &self.gpu;
        self.batcher.fill(queue, canvas);
        self.pipelines.upload(&self.gpu, canvas, &self.batcher);
        self.overlay_painter.upload(
            &self.gpu,
            overlay,
            egui::vec2(target.width() as f32, target.height() as f32),
        );

        let [r, g, b, _] = canvas.background.0.map(|channel| f64::from(channel) / 255.0);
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

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&descriptor);
        for call in &self.batcher.draw_calls {
            self.pipelines.draw(&mut pass, call);
        }
        self.overlay_painter.draw(&mut pass);
        drop(pass);
        queue.submit([encoder.finish()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tickwright_sim::{Color, Vec2};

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
