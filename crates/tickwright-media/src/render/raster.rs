//! PNG, JPEG, TGA and DDS files as pixels.

use super::dds;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;

/// The picture the right way up. Files are often misnamed, so `path` tells the format only if the
/// bytes do not, as with TGA.
pub fn decode(path: &str, bytes: &[u8]) -> Result<RgbaImage, String> {
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path));
    match format {
        Ok(ImageFormat::Dds) => dds::decode(bytes),
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Tga)) => {
            decode_as(format, bytes).map_err(|why| why.to_string())
        }
        Ok(other) => Err(format!("it is in the format {other:?}, which is not read; use PNG")),
        Err(_) => Err("it is not a picture".into()),
    }
}

fn decode_as(format: ImageFormat, bytes: &[u8]) -> image::ImageResult<RgbaImage> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}
