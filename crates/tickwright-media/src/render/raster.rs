//! PNG, JPEG, TGA and DDS files as pixels.

use super::{Image, dds};
use crate::error::DecodeError;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::io::Cursor;

/// The image, the right way up. Files are often misnamed, so `path` tells the format only if the
/// bytes do not, as with TGA.
pub fn decode(path: &str, bytes: &[u8]) -> Result<Image, DecodeError> {
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path));
    let Ok(format) = format else { return Err(DecodeError::NotAnImage) };
    match format {
        ImageFormat::Dds => Ok(dds::decode(bytes)?),
        ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Tga => Ok(decode_as(format, bytes)?),
        _ => Err(DecodeError::UnsupportedFormat(format)),
    }
}

fn decode_as(format: ImageFormat, bytes: &[u8]) -> image::ImageResult<Image> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

/// A pixel with its colours multiplied by its opacity.
#[inline]
pub fn premultiply([red, green, blue, opacity]: [u8; 4]) -> [u8; 4] {
    let scale = |channel: u8| ((u16::from(channel) * u16::from(opacity) + 127) / 255) as u8;
    [scale(red), scale(green), scale(blue), opacity]
}
