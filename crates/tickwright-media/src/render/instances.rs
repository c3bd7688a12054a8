//! Instance data, laid out as `canvas.wgsl` reads it.

use super::atlas::Region;
use super::raster::premultiply;
use bytemuck::{Pod, Zeroable};
use tickwright_sim::{Color, Emitter, Item, Vec2};

/// How many particles one [`Burst`] draws. The shader has the same number.
pub const PARTICLES_PER_BURST: u32 = 32;

/// A canvas's stamps go to the GPU as they are: a position and an axis, and then a tint.
pub const STAMP_SIZE: usize = 2 * size_of::<Vec2>() + size_of::<Color>();
pub const STAMP_ATTRIBUTES: [wgpu::VertexAttribute; 2] =
    wgpu::vertex_attr_array![5 => Float32x4, 6 => Unorm8x4];

/// The cases of the shader's `fill`.
#[derive(Clone, Copy)]
pub enum QuadKind {
    Sprite,
    Rounded,
    Glyph,
    Triangle,
    TexturedTriangle,
}

/// A parallelogram, or the half of it that its three corners enclose.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// Top left, top right and bottom left.
    corners: [[f32; 2]; 3],
    /// A rounded box's radius and stroke, a texture's size, or the offset of stamps.
    detail: [f32; 2],
    pixels: [u16; 4],
    color: [u8; 4],
    page: u16,
    kind: u16,
}

impl Quad {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] = wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Uint16x4, 3 => Unorm8x4, 4 => Uint16x2
    ];

    #[inline]
    pub fn new(
        item: &Item,
        kind: QuadKind,
        corners: [Vec2; 3],
        region: &Region,
        detail: Vec2,
    ) -> Self {
        Self {
            corners: corners.map(Vec2::into),
            detail: detail.into(),
            pixels: region.pixels,
            color: blend_color(item.tint, item.additive),
            page: region.page as u16,
            kind: kind as u16,
        }
    }

    /// The rectangle of `region`, with its pivot `at` a point and its sides along two axes.
    #[inline]
    pub fn placed(
        item: &Item,
        kind: QuadKind,
        at: Vec2,
        [across, down]: [Vec2; 2],
        region: &Region,
        detail: Vec2,
    ) -> Self {
        let top_left = at + across * region.corner.x + down * region.corner.y;
        let top_right = top_left + across * region.size.x;
        let bottom_left = top_left + down * region.size.y;
        Self::new(item, kind, [top_left, top_right, bottom_left], region, detail)
    }
}

/// Up to [`PARTICLES_PER_BURST`] of an emitter's particles. The shader reads the fields four at a time.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Burst {
    at: [f32; 2],
    gravity: [f32; 2],

    life: [f32; 2],
    speed: [f32; 2],

    heading: f32,
    spread: f32,
    drag: f32,
    spin: f32,

    scale: [f32; 2],
    age: f32,
    padding: f32,

    corner: [f32; 2],
    size: [f32; 2],

    seed: u32,
    first_particle: u32,
    /// Of the whole emitter.
    particle_count: u32,
    page: u32,

    pixels: [u16; 4],
    colors: [[u8; 4]; 2],
}

impl Burst {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 9] = wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4,
        5 => Uint32x4, 6 => Uint16x4, 7 => Unorm8x4, 8 => Unorm8x4
    ];

    /// The emitter's first burst.
    #[inline]
    pub fn new(
        emitter: &Emitter,
        region: &Region,
        at: Vec2,
        heading: f32,
        age: f32,
        seed: u32,
    ) -> Self {
        Self {
            at: at.into(),
            gravity: emitter.gravity.into(),
            life: emitter.life,
            speed: emitter.speed,
            heading,
            spread: emitter.spread,
            drag: emitter.drag,
            spin: emitter.spin,
            scale: emitter.scale,
            age,
            padding: 0.0,
            corner: region.corner.into(),
            size: region.size.into(),
            seed,
            first_particle: 0,
            particle_count: emitter.count,
            page: region.page,
            pixels: region.pixels,
            colors: emitter.tint.map(|tint| blend_color(tint, emitter.additive)),
        }
    }

    #[inline]
    pub fn starting_at(self, first_particle: u32) -> Self {
        Self { first_particle, ..self }
    }
}

/// With premultiplied colour, light that is added is simply colour with no opacity.
#[inline]
fn blend_color(Color(rgba): Color, is_additive: bool) -> [u8; 4] {
    let [red, green, blue, opacity] = premultiply(rgba);
    [red, green, blue, if is_additive { 0 } else { opacity }]
}
