//! DirectDraw Surface files. The `image` crate reads DXT1 without its transparency, and neither
//! uncompressed files nor sides that are not a multiple of four.

use super::Image;
use std::slice::Chunks;

/// Where the header's fields are, in bytes from the start of the file.
const HEIGHT: usize = 12;
const WIDTH: usize = 16;
const FORMAT_FLAGS: usize = 80;
const FOUR_CC: usize = 84;
const BIT_COUNT: usize = 88;
const RED_MASK: usize = 92;
const GREEN_MASK: usize = 96;
const BLUE_MASK: usize = 100;
const ALPHA_MASK: usize = 104;
const DXGI_FORMAT: usize = 128;
/// The length of the header, without and with its Direct3D 10 extension.
const HEADER: usize = 128;
const LONG_HEADER: usize = 148;

const HAS_ALPHA: u32 = 0x1;
const HAS_FOUR_CC: u32 = 0x4;
const IS_RGB: u32 = 0x40;
const IS_LUMINANCE: u32 = 0x2_0000;

/// Four times what the atlas takes, and 256 MiB of pixels when square.
const SIDE_LIMIT: u32 = 8192;
/// A compressed block is a square of this many pixels a side.
const BLOCK_SIDE: u32 = 4;

#[derive(Debug, thiserror::Error)]
pub enum DdsError {
    #[error("it is not a DDS file")]
    NotDds,
    #[error("the file is cut short")]
    Truncated,
    #[error("it is {width}x{height} pixels; a side must be 1 to {SIDE_LIMIT}")]
    BadSize { width: u32, height: u32 },
    #[error("its DDS format, {0}, is not read; use DXT1, DXT3, DXT5, BC7 or plain RGBA")]
    UnsupportedFormat(String),
}

/// Takes a block, where its top left pixel goes, and the length of a row there in bytes.
type DecodeBlock = fn(&[u8], &mut [u8], usize);

enum Format {
    /// Compressed, with each block in this many bytes.
    Blocks { bytes: usize, decode: DecodeBlock },
    /// Not compressed, with each pixel in this many bytes.
    Pixels { bytes: usize, masks: Masks },
}

/// Which bits of a pixel each channel has.
struct Masks {
    red: u32,
    green: u32,
    blue: u32,
    /// 0 if the image is opaque.
    alpha: u32,
}

const BC1: Format = Format::Blocks { bytes: 8, decode: bcdec_rs::bc1 };
const BC2: Format = Format::Blocks { bytes: 16, decode: bcdec_rs::bc2 };
const BC3: Format = Format::Blocks { bytes: 16, decode: bcdec_rs::bc3 };
const BC7: Format = Format::Blocks { bytes: 16, decode: bcdec_rs::bc7 };

const RGBA: Masks = Masks { red: 0xff, green: 0xff00, blue: 0xff_0000, alpha: 0xff00_0000 };
const BGRA: Masks = Masks { red: 0xff_0000, blue: 0xff, ..RGBA };
const BGRX: Masks = Masks { alpha: 0, ..BGRA };

/// The largest mip of the first surface.
pub fn decode(file: &[u8]) -> Result<Image, DdsError> {
    if !file.starts_with(b"DDS ") {
        return Err(DdsError::NotDds);
    }
    let width = read_u32(file, WIDTH)?;
    let height = read_u32(file, HEIGHT)?;
    if width.min(height) == 0 || width.max(height) > SIDE_LIMIT {
        return Err(DdsError::BadSize { width, height });
    }

    let (format, header_length) = read_format(file)?;
    let data =
        |length: usize| file.get(header_length..header_length + length).ok_or(DdsError::Truncated);
    match format {
        Format::Blocks { bytes, decode } => {
            let count = width.div_ceil(BLOCK_SIDE) * height.div_ceil(BLOCK_SIDE);
            let blocks = data(bytes * count as usize)?.chunks(bytes);
            Ok(decode_blocks(width, height, blocks, decode))
        }
        Format::Pixels { bytes, masks } => {
            let pixels = data(bytes * width as usize * height as usize)?.chunks(bytes);
            Ok(decode_pixels(width, height, pixels, &masks))
        }
    }
}

fn decode_blocks(width: u32, height: u32, blocks: Chunks<u8>, decode: DecodeBlock) -> Image {
    let mut padded =
        Image::new(width.next_multiple_of(BLOCK_SIDE), height.next_multiple_of(BLOCK_SIDE));
    let blocks_per_row = width.div_ceil(BLOCK_SIDE) as usize;
    let row_length = 4 * padded.width() as usize;
    let bytes: &mut [u8] = &mut padded;
    for (index, block) in blocks.enumerate() {
        let x = index % blocks_per_row * BLOCK_SIDE as usize;
        let y = index / blocks_per_row * BLOCK_SIDE as usize;
        decode(block, &mut bytes[y * row_length + 4 * x..], row_length);
    }

    if padded.dimensions() == (width, height) {
        return padded;
    }
    image::imageops::crop_imm(&padded, 0, 0, width, height).to_image()
}

fn decode_pixels(width: u32, height: u32, packed_pixels: Chunks<u8>, masks: &Masks) -> Image {
    let mut image = Image::new(width, height);
    for (pixel, packed) in image.pixels_mut().zip(packed_pixels) {
        let mut bytes = [0; 4];
        bytes[..packed.len()].copy_from_slice(packed);
        let bits = u32::from_le_bytes(bytes);

        let red = channel(bits, masks.red);
        let green = channel(bits, masks.green);
        let blue = channel(bits, masks.blue);
        let alpha = if masks.alpha == 0 { 255 } else { channel(bits, masks.alpha) };
        *pixel = image::Rgba([red, green, blue, alpha]);
    }
    image
}

/// The bits under `mask`, scaled to the range of a byte.
fn channel(bits: u32, mask: u32) -> u8 {
    let scaled = u64::from(bits & mask) * 255 + u64::from(mask / 2);
    scaled.checked_div(mask.into()).unwrap_or(0) as u8
}

fn read_u32(file: &[u8], offset: usize) -> Result<u32, DdsError> {
    let bytes = file.get(offset..).and_then(<[u8]>::first_chunk).ok_or(DdsError::Truncated)?;
    Ok(u32::from_le_bytes(*bytes))
}

/// The format, and the length of the header.
fn read_format(file: &[u8]) -> Result<(Format, usize), DdsError> {
    let flags = read_u32(file, FORMAT_FLAGS)?;
    if flags & HAS_FOUR_CC == 0 {
        return Ok((read_uncompressed_format(file, flags)?, HEADER));
    }
    match &read_u32(file, FOUR_CC)?.to_le_bytes() {
        b"DXT1" => Ok((BC1, HEADER)),
        b"DXT3" => Ok((BC2, HEADER)),
        b"DXT5" => Ok((BC3, HEADER)),
        b"DX10" => Ok((read_dxgi_format(file)?, LONG_HEADER)),
        other => Err(DdsError::UnsupportedFormat(other.escape_ascii().to_string())),
    }
}

fn read_uncompressed_format(file: &[u8], flags: u32) -> Result<Format, DdsError> {
    let bit_count = read_u32(file, BIT_COUNT)?;
    if flags & (IS_RGB | IS_LUMINANCE) == 0 || !matches!(bit_count, 8 | 16 | 24 | 32) {
        let description = format!("{bit_count} bits with the flags {flags:#x}");
        return Err(DdsError::UnsupportedFormat(description));
    }

    let red = read_u32(file, RED_MASK)?;
    let alpha = if flags & HAS_ALPHA == 0 { 0 } else { read_u32(file, ALPHA_MASK)? };
    let masks = if flags & IS_LUMINANCE == 0 {
        Masks { red, green: read_u32(file, GREEN_MASK)?, blue: read_u32(file, BLUE_MASK)?, alpha }
    } else {
        Masks { red, green: red, blue: red, alpha }
    };
    Ok(Format::Pixels { bytes: bit_count as usize / 8, masks })
}

fn read_dxgi_format(file: &[u8]) -> Result<Format, DdsError> {
    // Each comes as typeless, linear and sRGB, which hold the same bytes.
    match read_u32(file, DXGI_FORMAT)? {
        27..=29 => Ok(Format::Pixels { bytes: 4, masks: RGBA }),
        87 | 90 | 91 => Ok(Format::Pixels { bytes: 4, masks: BGRA }),
        88 | 92 | 93 => Ok(Format::Pixels { bytes: 4, masks: BGRX }),
        70..=72 => Ok(BC1),
        73..=75 => Ok(BC2),
        76..=78 => Ok(BC3),
        97..=99 => Ok(BC7),
        other => Err(DdsError::UnsupportedFormat(format!("DXGI {other}"))),
    }
}
