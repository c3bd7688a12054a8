//! The GPU's side of drawing instances.

use super::Gpu;
use super::atlas::{Atlas, Mips};
use super::batch::{Batcher, DrawCall, InstanceKind};
use super::instances::{Burst, PARTICLES_PER_BURST, Quad, STAMP_ATTRIBUTES, STAMP_SIZE};
use super::resources::{self, GrowableBuffer};
use bytemuck::{Pod, Zeroable};
use tickwright_sim::Canvas;
use wgpu::VertexStepMode;
use wgpu::util::DeviceExt;

pub const SHADER: &str = include_str!("canvas.wgsl");
/// The corners of a quad's two triangles.
const QUAD_INDICES: [u16; 6] = [0, 1, 2, 2, 1, 3];

/// The shader's `Camera`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CameraUniform {
    centre: [f32; 2],
    /// From world units to clip space.
    scale: [f32; 2],
    /// The size of a pixel in world units.
    pixel: f32,
    padding: [f32; 3],
}

pub struct Pipelines {
    bindings: wgpu::BindGroup,
    camera: wgpu::Buffer,
    quads: InstancePipeline,
    bursts: InstancePipeline,
    stamps: InstancePipeline,
}

/// What it takes to draw one kind of instance.
struct InstancePipeline {
    pipeline: wgpu::RenderPipeline,
    instances: GrowableBuffer,
    /// The corners of one instance.
    indices: wgpu::Buffer,
    index_count: u32,
}

/// What the three pipelines have in common.
struct PipelineBuilder<'a> {
    device: &'a wgpu::Device,
    layout: wgpu::PipelineLayout,
    shader: wgpu::ShaderModule,
    format: wgpu::TextureFormat,
    mips: Mips,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, atlas: &Atlas) -> Self {
        let camera_size = size_of::<CameraUniform>() as u64;
        let camera = resources::buffer(device, camera_size, wgpu::BufferUsages::UNIFORM);
        let bindings_layout = bind_group_layout(device);
        let bindings = bind_group(device, &bindings_layout, &camera, &atlas.texture);

        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bindings_layout)],
            ..Default::default()
        });
        let shader = resources::shader(device, SHADER);
        let builder = PipelineBuilder { device, layout, shader, format, mips: atlas.mips };

        let quad = buffer_layout(VertexStepMode::Instance, size_of::<Quad>(), &Quad::ATTRIBUTES);
        let burst = buffer_layout(VertexStepMode::Instance, size_of::<Burst>(), &Burst::ATTRIBUTES);
        let stamp = buffer_layout(VertexStepMode::Instance, STAMP_SIZE, &STAMP_ATTRIBUTES);
        let template = buffer_layout(VertexStepMode::Vertex, size_of::<Quad>(), &Quad::ATTRIBUTES);
        Self {
            bindings,
            camera,
            quads: builder.build("quad", &[Some(quad)], 1),
            bursts: builder.build("particle", &[Some(burst)], PARTICLES_PER_BURST),
            stamps: builder.build("stamp", &[Some(stamp), Some(template)], 1),
        }
    }

    pub fn upload(&mut self, gpu: &Gpu, canvas: &Canvas, batcher: &Batcher) {
        let scale = 2.0 / (canvas.viewport() * canvas.pixel());
        let camera = CameraUniform {
            centre: canvas.camera.centre.into(),
            scale: [scale.x, -scale.y],
            pixel: canvas.pixel(),
            padding: [0.0; 3],
        };
        gpu.queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&camera));

        self.quads.instances.write(gpu, bytemuck::cast_slice(&batcher.quads));
        self.bursts.instances.write(gpu, bytemuck::cast_slice(&batcher.bursts));
        self.stamps.instances.write(gpu, bytemuck::cast_slice(canvas.stamps()));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, call: &DrawCall) {
        let chosen = match call.kind {
            InstanceKind::Quads => &self.quads,
            InstanceKind::Bursts => &self.bursts,
            InstanceKind::Stamps { template } => {
                let start = u64::from(template) * size_of::<Quad>() as u64;
                pass.set_vertex_buffer(1, self.quads.instances.buffer.slice(start..));
                &self.stamps
            }
        };
        pass.set_pipeline(&chosen.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, chosen.instances.buffer.slice(..));
        pass.set_index_buffer(chosen.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..chosen.index_count, 0, call.instances.clone());
    }
}

impl PipelineBuilder<'_> {
    fn build(
        &self,
        entry_point: &str,
        buffers: &[Option<wgpu::VertexBufferLayout>],
        quads_per_instance: u32,
    ) -> InstancePipeline {
        let constants = &[("NEAREST_MIP", f64::from(self.mips == Mips::Nearest))];
        let vertex = wgpu::VertexState {
            module: &self.shader,
            entry_point: Some(entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                ..Default::default()
            },
            buffers,
        };

        let mut indices = Vec::new();
        for quad in 0..quads_per_instance as u16 {
            indices.extend(QUAD_INDICES.map(|corner| 4 * quad + corner));
        }
        let index_buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&indices),
            usage: wgpu::BufferUsages::INDEX,
        });

        InstancePipeline {
            pipeline: resources::pipeline(self.device, Some(&self.layout), vertex, self.format),
            instances: GrowableBuffer::new(self.device, wgpu::BufferUsages::VERTEX),
            indices: index_buffer,
            index_count: indices.len() as u32,
        }
    }
}

fn buffer_layout(
    step_mode: VertexStepMode,
    stride: usize,
    attributes: &[wgpu::VertexAttribute],
) -> wgpu::VertexBufferLayout<'_> {
    wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes }
}

fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let camera = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let atlas = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2Array,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[entry(0, camera), entry(1, atlas), entry(2, sampler)],
    })
}

fn bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    camera: &wgpu::Buffer,
    atlas: &wgpu::Texture,
) -> wgpu::BindGroup {
    let pages = atlas.create_view(&Default::default());
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    let bound = [
        camera.as_entire_binding(),
        wgpu::BindingResource::TextureView(&pages),
        wgpu::BindingResource::Sampler(&sampler),
    ];
    resources::bind_group(device, layout, bound)
}
