//! Making the GPU's buffers, textures and pipelines.

use super::{Gpu, Image};

const INITIAL_BUFFER_SIZE: u64 = 1 << 16;

/// A buffer that grows to hold what is written to it.
pub struct GrowableBuffer {
    pub buffer: wgpu::Buffer,
}

impl GrowableBuffer {
    pub fn new(device: &wgpu::Device, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: buffer(device, INITIAL_BUFFER_SIZE, usage) }
    }

    pub fn write(&mut self, gpu: &Gpu, bytes: &[u8]) {
        if self.buffer.size() < bytes.len() as u64 {
            let size = bytes.len().next_power_of_two() as u64;
            self.buffer = buffer(&gpu.device, size, self.buffer.usage());
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytes);
    }
}

pub fn buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

pub fn texture(
    device: &wgpu::Device,
    size: wgpu::Extent3d,
    mip_level_count: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

/// A texture that images are written to, and that a shader samples.
pub fn sampled_texture(
    device: &wgpu::Device,
    size: wgpu::Extent3d,
    mip_level_count: u32,
) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    texture(device, size, mip_level_count, wgpu::TextureFormat::Rgba8Unorm, usage)
}

pub fn write_image(
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    mip_level: u32,
    origin: wgpu::Origin3d,
    image: &Image,
) {
    let destination =
        wgpu::TexelCopyTextureInfo { texture, mip_level, origin, aspect: wgpu::TextureAspect::All };
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(4 * image.width()),
        rows_per_image: None,
    };
    queue.write_texture(destination, image, layout, extent_of(image));
}

pub fn extent_of(image: &Image) -> wgpu::Extent3d {
    wgpu::Extent3d { width: image.width(), height: image.height(), depth_or_array_layers: 1 }
}

/// Binds the resources in order, from 0.
pub fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub fn shader(device: &wgpu::Device, text: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(text.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

/// A pipeline that blends premultiplied colour. Its fragment shader is `fill`, in `vertex`'s module.
pub fn pipeline(
    device: &wgpu::Device,
    layout: Option<&wgpu::PipelineLayout>,
    vertex: wgpu::VertexState,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: vertex.entry_point,
        layout,
        fragment: Some(wgpu::FragmentState {
            module: vertex.module,
            entry_point: Some("fill"),
            compilation_options: vertex.compilation_options.clone(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::COLOR,
            })],
        }),
        vertex,
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

#[cfg(test)]
mod tests {
    use crate::render::{overlay, pipeline};
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn the_shaders_are_valid_with_no_optional_capability() {
        for (shader, entry_points) in [(pipeline::SHADER, 4), (overlay::SHADER, 2)] {
            let module = wgpu::naga::front::wgsl::parse_str(shader).unwrap();
            let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
            validator.validate(&module).unwrap();
            assert_eq!(module.entry_points.len(), entry_points);
        }
    }
}
