//! DirectDraw Surface files. The `image` crate reads DXT1 without its transparency, and neither
//! uncompressed files nor sides that are not a multiple of four.

use image::RgbaImage;

/// Where the header's fields are, in bytes from the start of the file.
const HEIGHT: usize = 12;
const WIDTH: usize = 16;
const FORMAT_FLAGS: usize = 80;
const FOUR_CC: usize = 84;
const BIT_COUNT: usize = 88;
const MASKS: usize = 92;
const DXGI_FORMAT: usize = 128;
/// The length of the header, without and with its Direct3D 10 extension.
const HEADER: usize = 128;
const LONG_HEADER: usize = 148;

const HAS_ALPHA: u32 = 0x1;
const HAS_FOUR_CC: u32 = 0x4;
const IS_RGB: u32 = 0x40;
const IS_LUMINANCE: u32 = 0x2_0000;

/// Four times what the atlas takes, and 256 MiB of pixels when square.
const LONGEST_SIDE: u32 = 8192;
const CUT_SHORT: &str = "the file is cut short";

enum Format {
    /// Squares of 4×4 pixels, each in this many bytes.
    Blocks { bytes: usize, decode: fn(&[u8], &mut [u8], usize) },
    /// With the bits of red, green, blue and opacity.
    Pixels { bytes: usize, masks: [u32; 4] },
}

const BC1: Format = Format::Blocks { bytes: 8, decode: bcdec_rs::bc1 };
const BC2: Format = Format::Blocks { bytes: 16, decode: bcdec_rs::bc2 };
const BC3: Format = Format::Blocks { bytes: 16, decode: bcdec_rs::bc3 };
const BC7: Format = Format::Blocks { bytes: 16, decode: bcdec_rs::bc7 };

/// The largest mip of the first surface.
pub fn decode(file: &[u8]) -> Result<RgbaImage, String> {
    if !file.starts_with(b"DDS ") {
        return Err("it is not a DDS file".into());
    }
    let width = word(file, WIDTH)?;
    let height = word(file, HEIGHT)?;
    if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
        return Err(format!("it is {width}x{height} pixels; a side must be 1 to {LONGEST_SIDE}"));
    }
    let (format, start) = format(file)?;
    let data = |length: usize| file.get(start..start + length).ok_or(CUT_SHORT);
    match format {
        Format::Blocks { bytes, decode } => {
            let across = width.div_ceil(4) as usize;
            let blocks = data(bytes * across * height.div_ceil(4) as usize)?;
            let mut padded = RgbaImage::new(width.next_multiple_of(4), height.next_multiple_of(4));
            let row = 16 * across;
            for (at, block) in blocks.chunks(bytes).enumerate() {
                let corner = at / across * 4 * row + at % across * 16;
                decode(block, &mut (*padded)[corner..], row);
            }
            if padded.dimensions() == (width, height) {
                return Ok(padded);
            }
            Ok(image::imageops::crop_imm(&padded, 0, 0, width, height).to_image())
        }
        Format::Pixels { bytes, masks } => {
            let packed = data(bytes * width as usize * height as usize)?;
            let mut image = RgbaImage::new(width, height);
            for (pixel, packed) in image.pixels_mut().zip(packed.chunks(bytes)) {
                let mut bits = [0; 4];
                bits[..bytes].copy_from_slice(packed);
                let [red, green, blue, opacity] =
                    masks.map(|mask| channel(u32::from_le_bytes(bits), mask));
                pixel.0 = [red, green, blue, if masks[3] == 0 { 255 } else { opacity }];
            }
            Ok(image)
        }
    }
}

fn word(file: &[u8], at: usize) -> Result<u32, &'static str> {
    let bytes = file.get(at..).and_then(<[u8]>::first_chunk).ok_or(CUT_SHORT)?;
    Ok(u32::from_le_bytes(*bytes))
}

fn channel(bits: u32, mask: u32) -> u8 {
    let scaled = u64::from(bits & mask) * 255 + u64::from(mask / 2);
    scaled.checked_div(mask.into()).unwrap_or(0) as u8
}

/// The format, and where the pixels begin.
fn format(file: &[u8]) -> Result<(Format, usize), String> {
    let unknown = |format: String| {
        format!("its DDS format, {format}, is not read; use DXT1, DXT3, DXT5, BC7 or plain RGBA")
    };
    let flags = word(file, FORMAT_FLAGS)?;
    if flags & HAS_FOUR_CC == 0 {
        let bit_count = word(file, BIT_COUNT)?;
        if flags & (IS_RGB | IS_LUMINANCE) == 0 || !matches!(bit_count, 8 | 16 | 24 | 32) {
            return Err(unknown(format!("{bit_count} bits with the flags {flags:#x}")));
        }
        let red = word(file, MASKS)?;
        let opacity = if flags & HAS_ALPHA == 0 { 0 } else { word(file, MASKS + 12)? };
        let masks = if flags & IS_LUMINANCE == 0 {
            [red, word(file, MASKS + 4)?, word(file, MASKS + 8)?, opacity]
        } else {
            [red, red, red, opacity]
        };
        return Ok((Format::Pixels { bytes: bit_count as usize / 8, masks }, HEADER));
    }
    match &word(file, FOUR_CC)?.to_le_bytes() {
        b"DXT1" => return Ok((BC1, HEADER)),
        b"DXT3" => return Ok((BC2, HEADER)),
        b"DXT5" => return Ok((BC3, HEADER)),
        b"DX10" => {}
        other => return Err(unknown(other.escape_ascii().to_string())),
    }
    // Each comes as typeless, linear and sRGB, which hold the same bytes.
    let format = match word(file, DXGI_FORMAT)? {
        27..=29 => Format::Pixels { bytes: 4, masks: [0xff, 0xff00, 0xff_0000, 0xff00_0000] },
        87 | 90 | 91 => Format::Pixels { bytes: 4, masks: [0xff_0000, 0xff00, 0xff, 0xff00_0000] },
        88 | 92 | 93 => Format::Pixels { bytes: 4, masks: [0xff_0000, 0xff00, 0xff, 0] },
        70..=72 => BC1,
        73..=75 => BC2,
        76..=78 => BC3,
        97..=99 => BC7,
        other => return Err(unknown(format!("DXGI {other}"))),
    };
    Ok((format, LONG_HEADER))
}
