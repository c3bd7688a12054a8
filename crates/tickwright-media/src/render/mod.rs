//! Draw lists into pixels.
//!
//! Sprites, shapes, triangles and glyphs are all instances of one quad with premultiplied
//! colour, so they share a draw call whatever their layers and blending. Only particles and
//! stamps need another. Colours are blended as sRGB values, as SVG and egui blend them.

mod atlas;
mod batch;
mod glyphs;
mod gpu;
mod picture;
mod pipeline;
mod screen;
mod sprites;

use crate::Error;
use atlas::Atlas;
use batch::{Batcher, Run};
pub use gpu::Gpu;
pub use picture::{Picture, encode_png};
use pipeline::Pipelines;
pub use screen::Screen;
pub use sprites::{SpriteLoader, Sprites};
use tickwright_sim::Canvas;

/// What egui made of one frame, to be drawn over the canvas.
#[derive(Default)]
pub struct Overlay {
    /// Its triangles.
    pub primitives: Vec<egui::ClippedPrimitive>,
    /// Changes to its textures. They pile up until a frame is drawn.
    pub textures: egui::TexturesDelta,
    /// Its scale.
    pub pixels_per_point: f32,
}

impl Overlay {
    /// Replaces the picture with that of `output`, and returns the rest of it.
    pub fn update(
        &mut self,
        context: &egui::Context,
        output: egui::FullOutput,
    ) -> egui::PlatformOutput {
        self.primitives = context.tessellate(output.shapes, output.pixels_per_point);
        self.textures.append(output.textures_delta);
        self.pixels_per_point = output.pixels_per_point;
        output.platform_output
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

/// Draws canvases to a window or into a [`Picture`].
pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    batcher: Batcher,
    pipelines: Pipelines,
    egui: egui_wgpu::Renderer,
}

impl Renderer {
    /// A renderer for `screen`, or without one for pictures.
    pub fn new(gpu: Gpu, screen: Option<&Screen>, sprites: &Sprites) -> Result<Self, Error> {
        let format = screen.map_or(wgpu::TextureFormat::Rgba8Unorm, Screen::format);
        let atlas = Atlas::new(&gpu, sprites)?;
        let pipelines = Pipelines::new(&gpu.device, format, &atlas.texture);
        let egui =
            egui_wgpu::Renderer::new(&gpu.device, format, egui_wgpu::RendererOptions::default());
        gpu.check()?;
        Ok(Self { batcher: Batcher::new(atlas), gpu, format, pipelines, egui })
    }

    /// Draws with these from now on.
    pub fn set_sprites(&mut self, sprites: &Sprites) -> Result<(), Error> {
        let atlas = Atlas::new(&self.gpu, sprites)?;
        self.pipelines = Pipelines::new(&self.gpu.device, self.format, &atlas.texture);
        self.batcher = Batcher::new(atlas);
        self.gpu.check()
    }

    /// How many draw calls the last canvas took.
    pub fn draw_calls(&self) -> usize {
        self.batcher.runs.len()
    }

    /// Draws to the window. Returns false, having drawn nothing, while that is hidden or has no
    /// size.
    pub fn present(
        &mut self,
        screen: &mut Screen,
        canvas: &Canvas,
        overlay: &mut Overlay,
    ) -> Result<bool, Error> {
        let Some(frame) =
            screen.acquire(&self.gpu, canvas.viewport().to_array().map(|side| side as u32))?
        else {
            return Ok(false);
        };
        self.draw(&frame.texture, canvas, overlay);
        self.gpu.queue.present(frame);
        self.gpu.check().map(|()| true)
    }

    /// Draws into memory, at the canvas's size.
    pub fn capture(&mut self, canvas: &Canvas, overlay: &mut Overlay) -> Result<Picture, Error> {
        let target = picture::target(&self.gpu, self.format, canvas.viewport())?;
        self.draw(&target, canvas, overlay);
        picture::read(&self.gpu, &target)
    }

    /// For a benchmark: draws `count` frames offscreen as a window does, each being made while the
    /// GPU draws the one before, and waits for the last.
    pub fn rehearse(
        &mut self,
        canvas: &mut Canvas,
        count: u32,
        mut fill: impl FnMut(&mut Canvas),
    ) -> Result<(), Error> {
        let (target, mut last) =
            (picture::target(&self.gpu, self.format, canvas.viewport())?, None);
        for _ in 0..count {
            fill(canvas);
            let frame = self.draw(&target, canvas, &mut Overlay::default());
            last.replace(frame).into_iter().try_for_each(|before| self.gpu.wait(Some(before)))?;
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
        for (id, deltas) in overlay.textures.set.drain() {
            deltas.iter().for_each(|delta| self.egui.update_texture(device, queue, id, delta));
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        let pixels_per_point =
            if overlay.pixels_per_point > 0.0 { overlay.pixels_per_point } else { 1.0 };
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.width(), target.height()],
            pixels_per_point,
        };
        let preparation =
            self.egui.update_buffers(device, queue, &mut encoder, &overlay.primitives, &screen);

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
        let mut pass = encoder.begin_render_pass(&descriptor).forget_lifetime();
        self.batcher.runs.iter().for_each(|run: &Run| self.pipelines.draw(&mut pass, run));
        self.egui.render(&mut pass, &overlay.primitives, &screen);
        drop(pass);
        let submitted = queue.submit(preparation.into_iter().chain([encoder.finish()]));
        overlay.textures.free.drain().for_each(|id| self.egui.free_texture(&id));
        submitted
    }
}
