//! The GPU's side of drawing instances.

use super::Gpu;
use super::atlas::{Atlas, Mips};
use super::batch::{Batcher, DrawCall, InstanceKind};
use super::instances::{Burst, PARTICLES_PER_BURST, Quad, STAMP_ATTRIBUTES, STAMP_SIZE};
use super::panes::Scissor;
use super::resources::{self, GrowableBuffer};
use bytemuck::{Pod, Zeroable};
use tickwright_sim::{Canvas, Vec2};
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
    bindings_layout: wgpu::BindGroupLayout,
    atlas: wgpu::Texture,
    quads: InstancePipeline,
    bursts: InstancePipeline,
    stamps: InstancePipeline,
}

/// One canvas as the GPU has it. Each canvas of a frame needs its own, since all are drawn in one
/// pass.
pub struct CanvasBuffers {
    bindings: wgpu::BindGroup,
    camera: wgpu::Buffer,
    quads: GrowableBuffer,
    bursts: GrowableBuffer,
    stamps: GrowableBuffer,
    draw_calls: Vec<DrawCall>,
    /// `None` if nothing of it is on the target.
    scissor: Option<Scissor>,
}

/// Where a canvas goes.
pub struct Placement {
    /// Where its middle is, in pixels.
    pub middle: Vec2,
    pub scissor: Option<Scissor>,
    /// In pixels.
    pub target_size: Vec2,
}

/// What it takes to draw one kind of instance.
struct InstancePipeline {
    pipeline: wgpu::RenderPipeline,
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
        let bindings_layout = bind_group_layout(device);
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
            bindings_layout,
            atlas: atlas.texture.clone(),
            quads: builder.build("quad", &[Some(quad)], 1),
            bursts: builder.build("particle", &[Some(burst)], PARTICLES_PER_BURST),
            stamps: builder.build("stamp", &[Some(stamp), Some(template)], 1),
        }
    }

    pub fn new_buffers(&self, device: &wgpu::Device) -> CanvasBuffers {
        let camera_size = size_of::<CameraUniform>() as u64;
        let camera = resources::buffer(device, camera_size, wgpu::BufferUsages::UNIFORM);
        CanvasBuffers {
            bindings: bind_group(device, &self.bindings_layout, &camera, &self.atlas),
            camera,
            quads: GrowableBuffer::new(device, wgpu::BufferUsages::VERTEX),
            bursts: GrowableBuffer::new(device, wgpu::BufferUsages::VERTEX),
            stamps: GrowableBuffer::new(device, wgpu::BufferUsages::VERTEX),
            draw_calls: Vec::new(),
            scissor: None,
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, canvas: &CanvasBuffers) {
        let Some(scissor) = canvas.scissor else { return };
        scissor.apply(pass);
        for call in &canvas.draw_calls {
            let (chosen, instances) = match call.kind {
                InstanceKind::Quads => (&self.quads, &canvas.quads),
                InstanceKind::Bursts => (&self.bursts, &canvas.bursts),
                InstanceKind::Stamps { template } => {
                    let start = u64::from(template) * size_of::<Quad>() as u64;
                    pass.set_vertex_buffer(1, canvas.quads.buffer.slice(start..));
                    (&self.stamps, &canvas.stamps)
                }
            };
            pass.set_pipeline(&chosen.pipeline);
            pass.set_bind_group(0, &canvas.bindings, &[]);
            pass.set_vertex_buffer(0, instances.buffer.slice(..));
            pass.set_index_buffer(chosen.indices.slice(..), wgpu::IndexFormat::Uint16);
            pass.draw_indexed(0..chosen.index_count, 0, call.instances.clone());
        }
    }
}

impl CanvasBuffers {
    /// `batcher` has been filled from `canvas`.
    pub fn upload(&mut self, gpu: &Gpu, canvas: &Canvas, batcher: &Batcher, place: &Placement) {
        // The shader's camera looks at the middle of the whole target.
        let to_middle_of_target = place.target_size / 2.0 - place.middle;
        let centre = canvas.camera.centre + to_middle_of_target * canvas.pixel();
        let scale = 2.0 / (place.target_size * canvas.pixel());
        let camera = CameraUniform {
            centre: centre.into(),
            scale: [scale.x, -scale.y],
            pixel: canvas.pixel(),
            padding: [0.0; 3],
        };
        gpu.queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&camera));

        self.quads.write(gpu, bytemuck::cast_slice(&batcher.quads));
        self.bursts.write(gpu, bytemuck::cast_slice(&batcher.bursts));
        self.stamps.write(gpu, bytemuck::cast_slice(canvas.stamps()));
        self.draw_calls.clone_from(&batcher.draw_calls);
        self.scissor = place.scissor;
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
