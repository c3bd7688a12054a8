//! The GPU's side of drawing instances.

use super::Gpu;
use super::batch::{Batcher, Burst, Instances, PARTICLES_PER_BURST, Quad, Run};
use tickwright_sim::Canvas;

const SHADER: &str = include_str!("canvas.wgsl");

pub struct Pipelines {
    bindings: wgpu::BindGroup,
    camera: wgpu::Buffer,
    /// For quads, particles and stamps.
    stages: [Stage; 3],
}

struct Stage {
    pipeline: wgpu::RenderPipeline,
    instances: wgpu::Buffer,
    /// The corners of one instance.
    indices: wgpu::Buffer,
    index_count: u32,
}

fn buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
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
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });
    (layout, group)
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, atlas: &wgpu::Texture) -> Self {
        let camera = buffer(device, 32, wgpu::BufferUsages::UNIFORM);
        let (layout, bindings) = bind(device, &camera, atlas);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("canvas"), source });
        let stage =
            |entry_point: &str, buffers: &[Option<wgpu::VertexBufferLayout>], quads: u32| {
                let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
                let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(entry_point),
                    layout: Some(&layout),
                    vertex: wgpu::VertexState {
                        module: &module,
                        entry_point: Some(entry_point),
                        compilation_options: Default::default(),
                        buffers,
                    },
                    fragment: Some(wgpu::FragmentState {
                        module: &module,
                        entry_point: Some("fill"),
                        compilation_options: Default::default(),
                        targets: &[Some(wgpu::ColorTargetState {
                            format,
                            blend,
                            write_mask: wgpu::ColorWrites::COLOR,
                        })],
                    }),
                    primitive: Default::default(),
                    depth_stencil: None,
                    multisample: Default::default(),
                    multiview_mask: None,
                    cache: None,
                });
                let corners: Vec<u16> = (0..quads as u16)
                    .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner))
                    .collect();
                let indices = wgpu::util::BufferInitDescriptor {
                    label: None,
                    contents: bytemuck::cast_slice(&corners),
                    usage: wgpu::BufferUsages::INDEX,
                };
                Stage {
                    pipeline,
                    instances: buffer(device, 1 << 16, wgpu::BufferUsages::VERTEX),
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
        let (centre, scale) = (canvas.camera.centre, 2.0 / (canvas.viewport() * canvas.pixel()));
        let camera = [centre.x, centre.y, scale.x, -scale.y, canvas.pixel(), 0.0, 0.0, 0.0];
        gpu.queue.write_buffer(&self.camera, 0, bytemuck::cast_slice(&camera));
        let contents: [&[u8]; 3] = [
            bytemuck::cast_slice(&batcher.quads),
            bytemuck::cast_slice(&batcher.bursts),
            bytemuck::cast_slice(canvas.stamps()),
        ];
        for (stage, bytes) in self.stages.iter_mut().zip(contents) {
            if stage.instances.size() < bytes.len() as u64 {
                stage.instances = buffer(
                    &gpu.device,
                    bytes.len().next_power_of_two() as u64,
                    wgpu::BufferUsages::VERTEX,
                );
            }
            gpu.queue.write_buffer(&stage.instances, 0, bytes);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, run: &Run) {
        let [quads, bursts, stamps] = &self.stages;
        let stage = match run.kind {
            Instances::Quads => quads,
            Instances::Bursts => bursts,
            Instances::Stamps(quad) => {
                let start = u64::from(quad) * size_of::<Quad>() as u64;
                pass.set_vertex_buffer(1, quads.instances.slice(start..));
                stamps
            }
        };
        pass.set_pipeline(&stage.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, stage.instances.slice(..));
        pass.set_index_buffer(stage.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..stage.index_count, 0, run.instances.clone());
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn the_shader_is_valid_with_no_optional_capability() {
        let module = wgpu::naga::front::wgsl::parse_str(super::SHADER).unwrap();
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        assert_eq!(module.entry_points.len(), 4);
    }
}
