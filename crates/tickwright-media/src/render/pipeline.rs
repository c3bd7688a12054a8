//! The GPU's side of drawing instances.

use super::Gpu;
use super::atlas::{Atlas, Mips};
use super::batch::{Batcher, Burst, Instances, PARTICLES_PER_BURST, Quad, Run};
use super::stage::{self, Growing};
use tickwright_sim::Canvas;

pub const SHADER: &str = include_str!("canvas.wgsl");

pub struct Pipelines {
    bindings: wgpu::BindGroup,
    camera: wgpu::Buffer,
    /// For quads, particles and stamps.
    stages: [Stage; 3],
}

struct Stage {
    pipeline: wgpu::RenderPipeline,
    instances: Growing,
    /// The corners of one instance.
    indices: wgpu::Buffer,
    index_count: u32,
}

fn bind(
    device: &wgpu::Device,
    camera: &wgpu::Buffer,
    atlas: &wgpu::Texture,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let kinds = [
        wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        },
        wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    ];
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (0..)
        .zip(kinds)
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    });
    let pages = atlas.create_view(&Default::default());
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    let resources = [
        camera.as_entire_binding(),
        wgpu::BindingResource::TextureView(&pages),
        wgpu::BindingResource::Sampler(&sampler),
    ];
    let group = stage::bind(device, &layout, resources);
    (layout, group)
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, atlas: &Atlas) -> Self {
        let camera = stage::buffer(device, 32, wgpu::BufferUsages::UNIFORM);
        let (layout, bindings) = bind(device, &camera, &atlas.texture);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let module = stage::shader(device, SHADER);
        let constants = &[("NEAREST_MIP", f64::from(atlas.mips == Mips::Nearest))];
        let stage =
            |entry_point: &str, buffers: &[Option<wgpu::VertexBufferLayout>], quads: u32| {
                let vertex = wgpu::VertexState {
                    module: &module,
                    entry_point: Some(entry_point),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants,
                        ..Default::default()
                    },
                    buffers,
                };
                let corners: Vec<u16> = (0..quads as u16)
                    .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner))
                    .collect();
                let indices = wgpu::util::BufferInitDescriptor {
                    label: None,
                    contents: bytemuck::cast_slice(&corners),
                    usage: wgpu::BufferUsages::INDEX,
                };
                Stage {
                    pipeline: stage::pipeline(device, Some(&layout), vertex, format),
                    instances: Growing::new(device, wgpu::BufferUsages::VERTEX),
                    indices: wgpu::util::DeviceExt::create_buffer_init(device, &indices),
                    index_count: corners.len() as u32,
                }
            };
        let quad = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Uint16x4, 3 => Unorm8x4, 4 => Uint16x2];
        let burst = wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4,
            5 => Uint32x4, 6 => Uint16x4, 7 => Unorm8x4, 8 => Unorm8x4
        ];
        let stamp = wgpu::vertex_attr_array![5 => Float32x4, 6 => Unorm8x4];
        let each = |step_mode, stride: usize, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        use wgpu::VertexStepMode::{Instance, Vertex};
        let stages = [
            stage("quad", &[each(Instance, size_of::<Quad>(), &quad[..])], 1),
            stage("particle", &[each(Instance, size_of::<Burst>(), &burst)], PARTICLES_PER_BURST),
            stage(
                "stamp",
                &[
                    each(Instance, size_of::<[u32; 5]>(), &stamp),
                    each(Vertex, size_of::<Quad>(), &quad),
                ],
                1,
            ),
        ];
        Self { bindings, camera, stages }
    }

    pub fn upload(&mut self, gpu: &Gpu, canvas: &Canvas, batcher: &Batcher) {
        let centre = canvas.camera.centre;
        let scale = 2.0 / (canvas.viewport() * canvas.pixel());
        let camera = [centre.x, centre.y, scale.x, -scale.y, canvas.pixel(), 0.0, 0.0, 0.0];
        gpu.queue.write_buffer(&self.camera, 0, bytemuck::cast_slice(&camera));
        let contents: [&[u8]; 3] = [
            bytemuck::cast_slice(&batcher.quads),
            bytemuck::cast_slice(&batcher.bursts),
            bytemuck::cast_slice(canvas.stamps()),
        ];
        for (stage, bytes) in self.stages.iter_mut().zip(contents) {
            stage.instances.write(gpu, bytes);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, run: &Run) {
        let [quads, bursts, stamps] = &self.stages;
        let stage = match run.kind {
            Instances::Quads => quads,
            Instances::Bursts => bursts,
            Instances::Stamps(quad) => {
                let start = u64::from(quad) * size_of::<Quad>() as u64;
                pass.set_vertex_buffer(1, quads.instances.buffer.slice(start..));
                stamps
            }
        };
        pass.set_pipeline(&stage.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, stage.instances.buffer.slice(..));
        pass.set_index_buffer(stage.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..stage.index_count, 0, run.instances.clone());
    }
}
