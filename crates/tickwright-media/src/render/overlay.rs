//! Drawing what egui makes.

use super::stage::{self, Growing};
use super::{Gpu, atlas};
use bytemuck::{Pod, Zeroable};
use egui::epaint::{ImageDelta, Primitive};
use egui::{TextureFilter, TextureId, TextureWrapMode};
use image::RgbaImage;
use std::collections::HashMap;
use std::ops::Range;

pub const SHADER: &str = include_str!("overlay.wgsl");

type Copies = HashMap<TextureId, (RgbaImage, egui::TextureOptions)>;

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
    sent: Copies,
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

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Corner {
    /// In clip space, and in the texture from 0 to 1.
    at_and_within: [f32; 4],
    color: [u8; 4],
}

/// One draw call.
struct Mesh {
    bindings: wgpu::BindGroup,
    /// Left, top, right and bottom, in pixels.
    clip: [u32; 4],
    indices: Range<u32>,
}

pub struct Painter {
    pipeline: wgpu::RenderPipeline,
    textures: HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>,
    corners: Growing,
    indices: Growing,
    meshes: Vec<Mesh>,
}

impl Painter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let corners = wgpu::VertexBufferLayout {
            array_stride: size_of::<Corner>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Unorm8x4],
        };
        let vertex = wgpu::VertexState {
            module: &stage::shader(device, SHADER),
            entry_point: Some("corner"),
            compilation_options: Default::default(),
            buffers: &[Some(corners)],
        };
        Self {
            pipeline: stage::pipeline(device, None, vertex, format),
            textures: HashMap::new(),
            corners: Growing::new(device, wgpu::BufferUsages::VERTEX),
            indices: Growing::new(device, wgpu::BufferUsages::INDEX),
            meshes: Vec::new(),
        }
    }

    /// Gets ready to draw `overlay` on a target of this width and height.
    pub fn upload(&mut self, gpu: &Gpu, overlay: &mut Overlay, size: [u32; 2]) {
        // Those that went to another renderer, whose device was lost.
        for (&id, (pixels, options)) in &overlay.sent {
            if !self.textures.contains_key(&id) {
                self.add_texture(gpu, id, pixels, *options);
            }
        }
        for (id, deltas) in overlay.textures.set.drain() {
            for delta in &deltas {
                self.change_texture(gpu, id, delta, &mut overlay.sent);
            }
        }
        let scale = overlay.pixels_per_point;
        let size = egui::Vec2::from(size.map(|n| n as f32));
        let mut corners = Vec::new();
        let mut indices = Vec::new();
        self.meshes.clear();
        for egui::ClippedPrimitive { clip_rect, primitive } in &overlay.primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some((_, bindings)) = self.textures.get(&mesh.texture_id) else { continue };
            let [min, max] = [clip_rect.min, clip_rect.max]
                .map(|corner| (corner.to_vec2() * scale).round().min(size));
            let clip = [min.x, min.y, max.x, max.y].map(|edge| edge as u32);
            if clip[0] >= clip[2] || clip[1] >= clip[3] || mesh.indices.is_empty() {
                continue;
            }
            let start = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| corners.len() as u32 + index));
            corners.extend(mesh.vertices.iter().map(|vertex| {
                let at = vertex.pos.to_vec2() * (2.0 * scale) / size;
                Corner {
                    at_and_within: [at.x - 1.0, 1.0 - at.y, vertex.uv.x, vertex.uv.y],
                    color: vertex.color.to_array(),
                }
            }));
            let indices = start..indices.len() as u32;
            self.meshes.push(Mesh { bindings: bindings.clone(), clip, indices });
        }
        self.corners.write(gpu, bytemuck::cast_slice(&corners));
        self.indices.write(gpu, bytemuck::cast_slice(&indices));
        // A mesh keeps its texture alive until it has been drawn.
        for id in overlay.textures.free.drain() {
            self.textures.remove(&id);
            overlay.sent.remove(&id);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.corners.buffer.slice(..));
        pass.set_index_buffer(self.indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
        for Mesh { bindings, clip: [left, top, right, bottom], indices } in &self.meshes {
            pass.set_scissor_rect(*left, *top, right - left, bottom - top);
            pass.set_bind_group(0, bindings, &[]);
            pass.draw_indexed(indices.clone(), 0, 0..1);
        }
    }

    fn change_texture(&mut self, gpu: &Gpu, id: TextureId, delta: &ImageDelta, sent: &mut Copies) {
        let egui::ImageData::Color(image) = &delta.image;
        let [width, height] = image.resolution().map(|side| side as u32);
        let bytes = image.pixels().iter().flat_map(egui::Color32::to_array).collect();
        let pixels = RgbaImage::from_raw(width, height, bytes);
        let Some(pixels) = pixels.filter(|pixels| !pixels.is_empty()) else { return };
        let Some([x, y]) = delta.pos else {
            self.add_texture(gpu, id, &pixels, delta.options);
            sent.insert(id, (pixels, delta.options));
            return;
        };
        if let Some(((texture, _), (copy, _))) = self.textures.get(&id).zip(sent.get_mut(&id)) {
            let origin = wgpu::Origin3d { x: x as u32, y: y as u32, z: 0 };
            atlas::write(&gpu.queue, texture, 0, origin, &pixels);
            image::imageops::replace(copy, &pixels, x as i64, y as i64);
        }
    }

    fn add_texture(
        &mut self,
        gpu: &Gpu,
        id: TextureId,
        pixels: &RgbaImage,
        options: egui::TextureOptions,
    ) {
        let (width, height) = pixels.dimensions();
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let texture = atlas::texture(gpu, size, 1);
        atlas::write(&gpu.queue, &texture, 0, wgpu::Origin3d::ZERO, pixels);
        let layout = self.pipeline.get_bind_group_layout(0);
        let view = texture.create_view(&Default::default());
        let sampler = sampler(&gpu.device, options);
        let resources =
            [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        self.textures.insert(id, (texture, stage::bind(&gpu.device, &layout, resources)));
    }
}

fn sampler(device: &wgpu::Device, options: egui::TextureOptions) -> wgpu::Sampler {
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
