//! Every sprite in one array texture, so that no draw call ends for a change of sprite.

use super::resources::{sampled_texture, write_image};
use super::sprites::{Bitmap, SIDE_LIMIT, placeholder};
use super::{Gpu, Image, Sprites};
use crate::Error;
use etagere::{AtlasAllocator, size2};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Once};
use tickwright_sim::{Name, Vec2};

/// The side of a page: the largest texture that every device has.
pub const PAGE: u32 = 2048;
const MIP_LEVELS: u32 = 4;
/// Each sprite's edge is repeated this far, one pixel of the smallest mip, so that nothing
/// bleeds in from its neighbours.
const BORDER: u32 = 1 << (MIP_LEVELS - 1);
const _: () = assert!(SIDE_LIMIT + 2 * BORDER <= PAGE);
/// The first page is kept for glyphs.
pub const GLYPH_PAGE: u32 = 0;
const FIRST_SPRITE_PAGE: u32 = 1;
const PLACEHOLDER_NAME: &str = "";

/// How a sprite that is drawn small gets its colours from its mips.
#[derive(Clone, Copy, PartialEq)]
pub enum Mips {
    /// From the two nearest its size.
    Blended,
    /// From the nearest alone. A software driver is twice as fast with a texture that has no mips,
    /// so they lie side by side in a layer of their own after each page.
    Nearest,
}

/// Where an image is in the atlas, and how it lies around its pivot.
#[derive(Clone, Copy, Default)]
pub struct Region {
    /// Left, top, right and bottom, in pixels.
    pub pixels: [u16; 4],
    pub page: u32,
    /// Its top left corner from its pivot, and its size, in world units.
    pub corner: Vec2,
    pub size: Vec2,
}

pub struct Atlas {
    pub texture: wgpu::Texture,
    pub mips: Mips,
    queue: wgpu::Queue,
    /// The images of each sprite: one, or the frames of its animation.
    sprites: HashMap<Name, Vec<Arc<Slot>>>,
    placeholder: Arc<Slot>,
    /// What was last asked for, which is what is most often asked for next.
    last_asked: Option<(Name, u32)>,
    last_region: Region,
}

/// An image's room in the atlas, which is filled when it is first drawn.
struct Slot {
    region: Region,
    bitmap: Arc<Bitmap>,
    filled: Once,
}

impl Atlas {
    pub fn new(gpu: &Gpu, sprites: &Sprites, mips: Mips) -> Result<Self, Error> {
        let mut bitmaps: Vec<(&str, Arc<Bitmap>)> =
            sprites.bitmaps.iter().map(|(name, bitmap)| (name.as_str(), bitmap.clone())).collect();
        bitmaps.push((PLACEHOLDER_NAME, placeholder()));
        bitmaps.sort_by_key(|(_, bitmap)| Reverse(bitmap.height));

        let mut pages = Vec::new();
        let mut slots = HashMap::new();
        for (name, bitmap) in bitmaps {
            let region = allocate(&mut pages, &bitmap);
            slots.insert(name, Arc::new(Slot { region, bitmap, filled: Once::new() }));
        }

        Ok(Self {
            texture: create_pages(gpu, FIRST_SPRITE_PAGE + pages.len() as u32, mips)?,
            mips,
            queue: gpu.queue.clone(),
            sprites: frames_by_sprite(&slots),
            placeholder: slots[PLACEHOLDER_NAME].clone(),
            last_asked: None,
            last_region: Region::default(),
        })
    }

    /// Where a frame of a sprite is, or the placeholder if there is no such sprite.
    #[inline]
    pub fn region(&mut self, name: Name, frame: u32) -> &Region {
        if self.last_asked != Some((name, frame)) {
            self.last_region = self.look_up(name, frame);
            self.last_asked = Some((name, frame));
        }
        &self.last_region
    }

    fn look_up(&self, name: Name, frame: u32) -> Region {
        let slot = match self.sprites.get(&name) {
            Some(frames) => &frames[frame as usize % frames.len()],
            None => &self.placeholder,
        };
        slot.filled.call_once(|| self.write_with_mips(&slot.region, &slot.bitmap.pixels));
        slot.region
    }

    fn write_with_mips(&self, region: &Region, pixels: &Image) {
        let [left, top, ..] = region.pixels;
        let mut image = with_border(pixels);
        for mip in 0..MIP_LEVELS {
            let x = (u32::from(left) - BORDER) >> mip;
            let y = (u32::from(top) - BORDER) >> mip;
            // The shader's `sampled` looks for it here.
            let (level, origin) = match self.mips {
                Mips::Blended => (mip, wgpu::Origin3d { x, y, z: region.page }),
                Mips::Nearest if mip == 0 => (0, wgpu::Origin3d { x, y, z: 2 * region.page }),
                Mips::Nearest => {
                    let width_of_larger_mips = PAGE - ((2 * PAGE) >> mip);
                    (0, wgpu::Origin3d { x: x + width_of_larger_mips, y, z: 2 * region.page + 1 })
                }
            };
            write_image(&self.queue, &self.texture, level, origin, &image);
            image = halved(&image);
        }
    }
}

/// Each image is a sprite of its own, and those named `NAME.0`, `NAME.1` and so on are also the
/// frames of `NAME`.
fn frames_by_sprite(slots: &HashMap<&str, Arc<Slot>>) -> HashMap<Name, Vec<Arc<Slot>>> {
    let mut sprites = HashMap::new();
    for (&name, slot) in slots {
        sprites.insert(name.into(), vec![slot.clone()]);
    }
    for name in slots.keys().filter_map(|name| name.strip_suffix(".0")) {
        let frames = (0..).map_while(|frame| slots.get(format!("{name}.{frame}").as_str()));
        sprites.insert(name.into(), frames.cloned().collect());
    }
    sprites
}

/// `image` with its edges repeated outwards, to a size that every mip divides.
fn with_border(image: &Image) -> Image {
    let (width, height) = image.dimensions();
    let outer_width = width.next_multiple_of(BORDER) + 2 * BORDER;
    let outer_height = height.next_multiple_of(BORDER) + 2 * BORDER;
    Image::from_fn(outer_width, outer_height, |x, y| {
        let inner_x = x.saturating_sub(BORDER).min(width - 1);
        let inner_y = y.saturating_sub(BORDER).min(height - 1);
        image[(inner_x, inner_y)]
    })
}

/// The next mip, in which each pixel is the rounded mean of four.
fn halved(image: &Image) -> Image {
    Image::from_fn(image.width() / 2, image.height() / 2, |x, y| {
        let square = [
            image[(2 * x, 2 * y)],
            image[(2 * x + 1, 2 * y)],
            image[(2 * x, 2 * y + 1)],
            image[(2 * x + 1, 2 * y + 1)],
        ];
        image::Rgba(std::array::from_fn(|channel| {
            let sum: u16 = square.iter().map(|pixel| u16::from(pixel[channel])).sum();
            ((sum + 2) / 4) as u8
        }))
    })
}

/// Finds room on a page, and adds a page if none has any. Room is counted in cells as wide as the
/// border, so that every mip starts on a whole pixel.
fn allocate(pages: &mut Vec<AtlasAllocator>, bitmap: &Bitmap) -> Region {
    const CELLS_PER_PAGE: i32 = (PAGE / BORDER) as i32;
    let cells_with_borders = |side: u32| (side.div_ceil(BORDER) + 2) as i32;
    let cells = size2(cells_with_borders(bitmap.width), cells_with_borders(bitmap.height));
    loop {
        for (page, allocator) in (FIRST_SPRITE_PAGE..).zip(pages.iter_mut()) {
            let Some(room) = allocator.allocate(cells) else { continue };
            let left = (room.rectangle.min.x as u32 + 1) * BORDER;
            let top = (room.rectangle.min.y as u32 + 1) * BORDER;
            let edges = [left, top, left + bitmap.width, top + bitmap.height];
            let pixels = edges.map(|edge| edge as u16);
            return Region { pixels, page, corner: bitmap.corner, size: bitmap.size };
        }
        pages.push(AtlasAllocator::new(size2(CELLS_PER_PAGE, CELLS_PER_PAGE)));
    }
}

fn create_pages(gpu: &Gpu, pages: u32, mips: Mips) -> Result<wgpu::Texture, Error> {
    let (mut layers, levels) = match mips {
        Mips::Blended => (pages, MIP_LEVELS),
        Mips::Nearest => (2 * pages, 1),
    };
    // OpenGL would take a multiple of six square layers for cube maps.
    if layers.is_multiple_of(6) {
        layers += 1;
    }
    if layers > gpu.device.limits().max_texture_array_layers {
        return Err(Error::Gpu(format!("it cannot hold {pages} pages of sprites")));
    }

    let size = wgpu::Extent3d { width: PAGE, height: PAGE, depth_or_array_layers: layers };
    Ok(sampled_texture(&gpu.device, size, levels))
}
