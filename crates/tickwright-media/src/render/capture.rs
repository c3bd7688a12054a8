//! Drawing into memory.

use super::{Gpu, resources};
use crate::Error;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use tickwright_sim::Vec2;

const BYTES_PER_PIXEL: usize = 4;

/// Pixels in memory.
pub type Image = image::RgbaImage;

/// The image as a PNG file.
pub fn encode_png(image: &Image) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive);
    image.write_with_encoder(encoder).expect("writing to memory cannot fail");
    file
}

/// A texture that can be drawn to and then read back.
pub fn create_target(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    size: Vec2,
) -> Result<wgpu::Texture, Error> {
    let width = size.x as u32;
    let height = size.y as u32;
    let limit = gpu.device.limits().max_texture_dimension_2d;
    if !(1..=limit).contains(&width) || !(1..=limit).contains(&height) {
        return Err(Error::Gpu(format!(
            "it cannot draw {width}x{height} pixels; each side must be 1 to {limit}"
        )));
    }

    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    Ok(resources::texture(&gpu.device, size, 1, format, usage))
}

/// Waits for the GPU, and returns what is in `target`, with no transparency.
pub fn read_back(gpu: &Gpu, target: &wgpu::Texture) -> Result<Image, Error> {
    let row_length = BYTES_PER_PIXEL as u32 * target.width();
    let stride = row_length.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = copy_to_buffer(gpu, target, stride);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    gpu.wait(None)?;
    let rows = buffer.get_mapped_range(..).map_err(Error::gpu)?;

    let is_bgra = target.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm;
    Ok(Image::from_fn(target.width(), target.height(), |x, y| {
        let pixel = &rows[y as usize * stride as usize + BYTES_PER_PIXEL * x as usize..];
        if is_bgra {
            image::Rgba([pixel[2], pixel[1], pixel[0], 255])
        } else {
            image::Rgba([pixel[0], pixel[1], pixel[2], 255])
        }
    }))
}

fn copy_to_buffer(gpu: &Gpu, texture: &wgpu::Texture, stride: u32) -> wgpu::Buffer {
    let size = u64::from(stride) * u64::from(texture.height());
    let buffer = resources::buffer(&gpu.device, size, wgpu::BufferUsages::MAP_READ);
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(stride),
        rows_per_image: None,
    };

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    buffer
}
