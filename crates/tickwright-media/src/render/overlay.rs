//! Drawing what egui makes.

use super::panes::Scissor;
use super::resources::{self, GrowableBuffer};
use super::{Gpu, Image};
use bytemuck::{Pod, Zeroable};
use egui::epaint::{ImageDelta, Primitive};
use egui::{TextureFilter, TextureId, TextureOptions, TextureWrapMode};
use std::collections::HashMap;
use std::ops::Range;
use tickwright_sim::Canvas;

pub const SHADER: &str = include_str!("overlay.wgsl");

/// What egui made of one frame, to be drawn over the canvas.
#[derive(Default)]
pub struct Overlay {
    /// Its triangles.
    pub primitives: Vec<egui::ClippedPrimitive>,
    /// Changes to its textures. They pile up until a frame is drawn.
    pub textures: egui::TexturesDelta,
    /// Its scale.
    pub pixels_per_point: f32,
    /// Each texture as a renderer last got it. egui sends one only once.
    copies: HashMap<TextureId, TextureCopy>,
}

/// What [`paint_canvas`](super::paint_canvas) has added. Its place is in pixels.
pub(super) struct EmbeddedCanvas<'a> {
    pub canvas: &'a Canvas,
    pub area: egui::Rect,
    pub clip: egui::Rect,
}

struct TextureCopy {
    pixels: Image,
    options: TextureOptions,
}

impl Overlay {
    /// Takes what is to be drawn from `output`, and returns the rest of it.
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

    /// Takes out what [`paint_canvas`](super::paint_canvas) has added.
    pub fn remove_canvases(&mut self) {
        self.primitives.retain(|clipped| matches!(clipped.primitive, Primitive::Mesh(_)));
    }

    /// The canvases among its shapes, in order.
    pub(super) fn canvases(&self) -> Vec<EmbeddedCanvas<'_>> {
        let mut canvases = Vec::new();
        for egui::ClippedPrimitive { clip_rect, primitive } in &self.primitives {
            if let Primitive::Callback(paint) = primitive
                && let Some(canvas) = paint.callback.downcast_ref()
            {
                let area = paint.rect * self.pixels_per_point;
                let clip = area.intersect(*clip_rect * self.pixels_per_point);
                canvases.push(EmbeddedCanvas { canvas, area, clip });
            }
        }
        canvases
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    /// In clip space. The shader reads it and `uv` as one vector.
    position: [f32; 2],
    uv: [f32; 2],
    color: [u8; 4],
}

/// One draw call.
struct Mesh {
    bindings: wgpu::BindGroup,
    scissor: Scissor,
    indices: Range<u32>,
}

enum Step {
    Mesh(Mesh),
    /// The next of the overlay's canvases.
    Canvas,
}

struct BoundTexture {
    texture: wgpu::Texture,
    bindings: wgpu::BindGroup,
}

pub struct OverlayPainter {
    pipeline: wgpu::RenderPipeline,
    textures: HashMap<TextureId, BoundTexture>,
    vertices: GrowableBuffer,
    indices: GrowableBuffer,
    steps: Vec<Step>,
}

impl OverlayPainter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let vertex_layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Unorm8x4],
        };
        let vertex = wgpu::VertexState {
            module: &resources::shader(device, SHADER),
            entry_point: Some("corner"),
            compilation_options: Default::default(),
            buffers: &[Some(vertex_layout)],
        };
        Self {
            pipeline: resources::pipeline(device, None, vertex, format),
            textures: HashMap::new(),
            vertices: GrowableBuffer::new(device, wgpu::BufferUsages::VERTEX),
            indices: GrowableBuffer::new(device, wgpu::BufferUsages::INDEX),
            steps: Vec::new(),
        }
    }

    /// Gets ready to draw `overlay` in `area` of a target of this size. Both are in pixels.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        overlay: &mut Overlay,
        area: egui::Rect,
        target_size: egui::Vec2,
    ) {
        // Some may have gone to another renderer, whose device was lost.
        for (&id, copy) in &overlay.copies {
            if !self.textures.contains_key(&id) {
                self.add_texture(gpu, id, copy);
            }
        }
        for (id, deltas) in overlay.textures.set.drain() {
            for delta in &deltas {
                self.change_texture(gpu, id, delta, &mut overlay.copies);
            }
        }

        self.upload_meshes(gpu, overlay, area, target_size);

        // A mesh keeps its texture alive until it has been drawn.
        for id in overlay.textures.free.drain() {
            self.textures.remove(&id);
            overlay.copies.remove(&id);
        }
    }

    fn upload_meshes(
        &mut self,
        gpu: &Gpu,
        overlay: &Overlay,
        area: egui::Rect,
        target_size: egui::Vec2,
    ) {
        let scale = overlay.pixels_per_point;
        let corner = area.min.to_vec2();
        let to_clip_space = |vertex: &egui::epaint::Vertex| {
            let from_top_left = (corner + vertex.pos.to_vec2() * scale) * 2.0 / target_size;
            Vertex {
                position: [from_top_left.x - 1.0, 1.0 - from_top_left.y],
                uv: [vertex.uv.x, vertex.uv.y],
                color: vertex.color.to_array(),
            }
        };

        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        self.steps.clear();
        for egui::ClippedPrimitive { clip_rect, primitive } in &overlay.primitives {
            let mesh = match primitive {
                Primitive::Mesh(mesh) => mesh,
                Primitive::Callback(paint) if paint.callback.is::<Canvas>() => {
                    self.steps.push(Step::Canvas);
                    continue;
                }
                _ => continue,
            };
            let clip = (*clip_rect * scale).translate(corner).intersect(area);
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let Some(scissor) = Scissor::new(clip, target_size) else { continue };
            if mesh.indices.is_empty() {
                continue;
            }

            let first_index = indices.len() as u32;
            let first_vertex = vertices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
            vertices.extend(mesh.vertices.iter().map(to_clip_space));
            self.steps.push(Step::Mesh(Mesh {
                bindings: texture.bindings.clone(),
                scissor,
                indices: first_index..indices.len() as u32,
            }));
        }
        self.vertices.write(gpu, bytemuck::cast_slice(&vertices));
        self.indices.write(gpu, bytemuck::cast_slice(&indices));
    }

    /// `draw_canvas` is called for each of the overlay's canvases in turn.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        mut draw_canvas: impl FnMut(&mut wgpu::RenderPass),
    ) {
        self.bind(pass);
        for step in &self.steps {
            match step {
                Step::Mesh(Mesh { bindings, scissor, indices }) => {
                    scissor.apply(pass);
                    pass.set_bind_group(0, bindings, &[]);
                    pass.draw_indexed(indices.clone(), 0, 0..1);
                }
                Step::Canvas => {
                    draw_canvas(pass);
                    self.bind(pass);
                }
            }
        }
    }

    fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.vertices.buffer.slice(..));
        pass.set_index_buffer(self.indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
    }

    /// Replaces a whole texture or a part of it, and its copy likewise.
    fn change_texture(
        &mut self,
        gpu: &Gpu,
        id: TextureId,
        delta: &ImageDelta,
        copies: &mut HashMap<TextureId, TextureCopy>,
    ) {
        let Some(pixels) = pixels_of(delta) else { return };
        let Some([x, y]) = delta.pos else {
            let copy = TextureCopy { pixels, options: delta.options };
            self.add_texture(gpu, id, &copy);
            copies.insert(id, copy);
            return;
        };

        if let Some(bound) = self.textures.get(&id)
            && let Some(copy) = copies.get_mut(&id)
        {
            let origin = wgpu::Origin3d { x: x as u32, y: y as u32, z: 0 };
            resources::write_image(&gpu.queue, &bound.texture, 0, origin, &pixels);
            image::imageops::replace(&mut copy.pixels, &pixels, x as i64, y as i64);
        }
    }

    fn add_texture(&mut self, gpu: &Gpu, id: TextureId, copy: &TextureCopy) {
        let texture =
            resources::sampled_texture(&gpu.device, resources::extent_of(&copy.pixels), 1);
        resources::write_image(&gpu.queue, &texture, 0, wgpu::Origin3d::ZERO, &copy.pixels);

        let layout = self.pipeline.get_bind_group_layout(0);
        let view = texture.create_view(&Default::default());
        let sampler = sampler(&gpu.device, copy.options);
        let bound =
            [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        let bindings = resources::bind_group(&gpu.device, &layout, bound);
        self.textures.insert(id, BoundTexture { texture, bindings });
    }
}

/// `None` if it has none.
fn pixels_of(delta: &ImageDelta) -> Option<Image> {
    let egui::ImageData::Color(image) = &delta.image;
    let [width, height] = image.resolution();
    let bytes = image.pixels().iter().flat_map(egui::Color32::to_array).collect();
    Image::from_raw(width as u32, height as u32, bytes).filter(|pixels| !pixels.is_empty())
}

fn sampler(device: &wgpu::Device, options: TextureOptions) -> wgpu::Sampler {
    let filter = |filter| match filter {
        TextureFilter::Nearest => wgpu::FilterMode::Nearest,
        TextureFilter::Linear => wgpu::FilterMode::Linear,
    };
    let wrap = match options.wrap_mode {
        TextureWrapMode::ClampToEdge => wgpu::AddressMode::ClampToEdge,
        TextureWrapMode::Repeat => wgpu::AddressMode::Repeat,
        TextureWrapMode::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
    };
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wrap,
        address_mode_v: wrap,
        mag_filter: filter(options.magnification),
        min_filter: filter(options.minification),
        ..Default::default()
    })
}
