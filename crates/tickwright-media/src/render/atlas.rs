//! Every sprite in one array texture, so that no draw call ends for a change of picture.

use super::sprites::{Bitmap, LARGEST, stand_in};
use super::stage;
use super::{Gpu, Sprites};
use crate::Error;
use etagere::{AtlasAllocator, size2};
use image::RgbaImage;
use std::collections::HashMap;
use std::sync::{Arc, Once};
use tickwright_sim::{Name, Vec2};

/// The side of a page: the largest texture that every device has.
pub const PAGE: u32 = 2048;
const MIP_LEVELS: u32 = 4;
/// Each sprite's edge is repeated this far, one pixel of the smallest mip, so that nothing
/// bleeds in from its neighbours.
const BORDER: u32 = 1 << (MIP_LEVELS - 1);
const _: () = assert!(LARGEST + 2 * BORDER <= PAGE);
/// The first page is kept for glyphs.
pub const GLYPH_PAGE: u32 = 0;

/// How a picture that is drawn small gets its colours from its mips.
#[derive(Clone, Copy, PartialEq)]
pub enum Mips {
    /// From the two nearest its size.
    Blended,
    /// From the nearest alone. A software driver is twice as fast with a texture that has no mips,
    /// so they lie side by side in a layer of their own after each page.
    Nearest,
}

/// Where a picture is in the atlas, and how it lies around its pivot.
#[derive(Clone, Copy, Default)]
pub struct Region {
    /// Left, top, right and bottom, in pixels.
    pub pixels: [u16; 4],
    pub page: u32,
    pub corner: Vec2,
    pub size: Vec2,
}

pub struct Atlas {
    pub texture: wgpu::Texture,
    pub mips: Mips,
    queue: wgpu::Queue,
    /// The pictures of each sprite: one, or those of its animation.
    sprites: HashMap<Name, Vec<Arc<Slot>>>,
    stand_in: Arc<Slot>,
    /// What was last asked for, which is what is most often asked for next.
    last: Option<((Name, u32), Region)>,
}

/// A picture's room in the atlas, which is filled when it is first drawn.
struct Slot {
    region: Region,
    bitmap: Arc<Bitmap>,
    filled: Once,
}

impl Atlas {
    pub fn new(gpu: &Gpu, sprites: &Sprites, mips: Mips) -> Result<Self, Error> {
        let mut bitmaps: Vec<(&str, Arc<Bitmap>)> =
            sprites.bitmaps.iter().map(|(name, bitmap)| (&**name, bitmap.clone())).collect();
        bitmaps.push(("", stand_in()));
        bitmaps.sort_by_key(|(_, bitmap)| std::cmp::Reverse(bitmap.dimensions.1));
        let mut pages: Vec<AtlasAllocator> = Vec::new();
        let slot = |(name, bitmap): (_, Arc<Bitmap>)| {
            (
                name,
                Arc::new(Slot { region: place(&mut pages, &bitmap), bitmap, filled: Once::new() }),
            )
        };
        let slots: HashMap<&str, Arc<Slot>> = bitmaps.into_iter().map(slot).collect();
        let mut by_name: HashMap<Name, Vec<_>> =
            slots.iter().map(|(&name, slot)| (name.into(), vec![slot.clone()])).collect();
        for name in slots.keys().filter_map(|name| name.strip_suffix(".0")) {
            let frames = (0..).map_while(|frame| slots.get(&*format!("{name}.{frame}")).cloned());
            by_name.insert(name.into(), frames.collect());
        }
        Ok(Self {
            texture: create_pages(gpu, 1 + pages.len() as u32, mips)?,
            mips,
            queue: gpu.queue.clone(),
            sprites: by_name,
            stand_in: slots[""].clone(),
            last: None,
        })
    }

    #[inline]
    pub fn region(&mut self, name: Name, frame: u32) -> &Region {
        if self.last.as_ref().is_none_or(|(asked, _)| *asked != (name, frame)) {
            self.last = Some(((name, frame), *self.look_up(name, frame)));
        }
        self.last.as_ref().map_or(&self.stand_in.region, |(_, region)| region)
    }

    fn look_up(&self, name: Name, frame: u32) -> &Region {
        let frames = self.sprites.get(&name);
        let slot = frames.map_or(&self.stand_in, |frames| &frames[frame as usize % frames.len()]);
        slot.filled.call_once(|| self.write_with_mips(&slot.region, &slot.bitmap.pixels));
        &slot.region
    }

    fn write_with_mips(&self, region: &Region, pixels: &RgbaImage) {
        let (width, height) = pixels.dimensions();
        let [outer_width, outer_height] =
            [width, height].map(|side| side.next_multiple_of(BORDER) + 2 * BORDER);
        let mut level = RgbaImage::from_fn(outer_width, outer_height, |x, y| {
            pixels[(
                x.saturating_sub(BORDER).min(width - 1),
                y.saturating_sub(BORDER).min(height - 1),
            )]
        });
        for mip in 0..MIP_LEVELS {
            let [x, y] = [0, 1].map(|axis| (u32::from(region.pixels[axis]) - BORDER) >> mip);
            // The shader's `sampled` looks for it here.
            let (mip, x, z) = match self.mips {
                Mips::Blended => (mip, x, region.page),
                Mips::Nearest if mip == 0 => (0, x, 2 * region.page),
                Mips::Nearest => (0, x + PAGE - ((2 * PAGE) >> mip), 2 * region.page + 1),
            };
            write(&self.queue, &self.texture, mip, wgpu::Origin3d { x, y, z }, &level);
            level = RgbaImage::from_fn(level.width() / 2, level.height() / 2, |x, y| {
                let four = [(0, 0), (1, 0), (0, 1), (1, 1)]
                    .map(|(right, down)| level[(2 * x + right, 2 * y + down)]);
                std::array::from_fn(|channel| {
                    ((four.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4)
                        as u8
                })
                .into()
            });
        }
    }
}

/// Finds room on a page, counting in borders so that every mip starts on a whole pixel.
fn place(pages: &mut Vec<AtlasAllocator>, bitmap: &Bitmap) -> Region {
    let (width, height) = bitmap.dimensions;
    let cells = size2((width.div_ceil(BORDER) + 2) as i32, (height.div_ceil(BORDER) + 2) as i32);
    loop {
        if let Some((page, room)) = (1..)
            .zip(pages.iter_mut())
            .find_map(|(page, shelves)| Some((page, shelves.allocate(cells)?)))
        {
            let [left, top] =
                [room.rectangle.min.x, room.rectangle.min.y].map(|cell| (cell as u32 + 1) * BORDER);
            let pixels = [left, top, left + width, top + height].map(|edge| edge as u16);
            return Region { pixels, page, corner: bitmap.corner, size: bitmap.size };
        }
        pages.push(AtlasAllocator::new(size2((PAGE / BORDER) as i32, (PAGE / BORDER) as i32)));
    }
}

fn create_pages(gpu: &Gpu, pages: u32, mips: Mips) -> Result<wgpu::Texture, Error> {
    let (layers, levels) = match mips {
        Mips::Blended => (pages, MIP_LEVELS),
        Mips::Nearest => (2 * pages, 1),
    };
    // OpenGL would take a multiple of six square layers for cube maps.
    let layers = layers + u32::from(layers.is_multiple_of(6));
    if layers > gpu.device.limits().max_texture_array_layers {
        return Err(Error::Gpu(format!("it cannot hold {pages} pages of sprites")));
    }
    Ok(texture(
        gpu,
        wgpu::Extent3d { width: PAGE, height: PAGE, depth_or_array_layers: layers },
        levels,
    ))
}

pub fn texture(gpu: &Gpu, size: wgpu::Extent3d, mip_level_count: u32) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    stage::texture(&gpu.device, size, mip_level_count, wgpu::TextureFormat::Rgba8Unorm, usage)
}

pub fn write(
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    mip_level: u32,
    origin: wgpu::Origin3d,
    pixels: &RgbaImage,
) {
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { texture, mip_level, origin, aspect: wgpu::TextureAspect::All },
        pixels,
        wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(4 * pixels.width()),
            rows_per_image: None,
        },
        wgpu::Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 },
    );
}
