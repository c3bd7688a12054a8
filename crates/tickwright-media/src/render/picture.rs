use super::{Gpu, stage};
use crate::Error;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use tickwright_sim::Vec2;

/// Pixels in memory.
pub type Picture = image::RgbaImage;

/// The picture as a PNG file.
pub fn encode_png(picture: &Picture) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive);
    picture.write_with_encoder(encoder).expect("writing to memory cannot fail");
    file
}

pub fn target(gpu: &Gpu, format: wgpu::TextureFormat, size: Vec2) -> Result<wgpu::Texture, Error> {
    let [width, height] = size.to_array().map(|side| side as u32);
    let most = gpu.device.limits().max_texture_dimension_2d;
    if !(1..=most).contains(&width) || !(1..=most).contains(&height) {
        return Err(Error::Gpu(format!(
            "it cannot draw {width}x{height} pixels; each side must be 1 to {most}"
        )));
    }
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    Ok(stage::texture(&gpu.device, size, 1, format, usage))
}

pub fn read(gpu: &Gpu, target: &wgpu::Texture) -> Result<Picture, Error> {
    let width = target.width();
    let height = target.height();
    let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let size = u64::from(stride) * u64::from(height);
    let buffer = stage::buffer(&gpu.device, size, wgpu::BufferUsages::MAP_READ);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(stride),
        rows_per_image: None,
    };
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        target.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    gpu.wait(None)?;
    let rows = buffer.get_mapped_range(..).map_err(|why| Error::Gpu(why.to_string()))?;
    let swapped = target.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm;
    Ok(Picture::from_fn(width, height, |x, y| {
        let pixel = &rows[y as usize * stride as usize + 4 * x as usize..];
        if swapped {
            [pixel[2], pixel[1], pixel[0], 255]
        } else {
            [pixel[0], pixel[1], pixel[2], 255]
        }
        .into()
    }))
}
