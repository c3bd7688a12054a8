//! A canvas as instances, in drawing order.

use super::atlas::{Atlas, Region};
use super::glyphs::Glyphs;
use crate::Error;
use bytemuck::{Pod, Zeroable};
use std::ops::Range;
use tickwright_sim::{Align, Canvas, Color, Emitter, Item, Shape, Vec2};

/// How many particles one [`Burst`] instance draws. The shader has the same number.
pub const PARTICLES_PER_BURST: u32 = 32;

/// Each kind of instance has one buffer, and every device allows a buffer of this size.
const BUFFER_LIMIT: u64 = 256 << 20;
const MOST_QUADS: u64 = 4_000_000;
const MOST_STAMPS: u64 = 10_000_000;
const MOST_BURSTS: u64 = 2_000_000;
const _: () = assert!(MOST_QUADS * size_of::<Quad>() as u64 <= BUFFER_LIMIT);
const _: () = assert!(MOST_STAMPS * size_of::<[u32; 5]>() as u64 <= BUFFER_LIMIT);
const _: () = assert!(MOST_BURSTS * size_of::<Burst>() as u64 <= BUFFER_LIMIT);

/// Refuses a canvas whose instances would not fit, before any memory is taken for them.
pub fn check_size(canvas: &Canvas) -> Result<(), Error> {
    let mut quads = 0;
    let mut bursts = 0;
    for item in canvas.items() {
        match item.shape {
            Shape::Sprites { .. } => quads += 4,
            Shape::Text { text, .. } => {
                quads += canvas.texts()[text as usize].chars().count() as u64
            }
            Shape::Particles { emitter, .. } => {
                let count = canvas.emitters()[emitter as usize].count;
                bursts += u64::from(count.div_ceil(PARTICLES_PER_BURST));
            }
            _ => quads += 1,
        }
    }
    let per_burst = u64::from(PARTICLES_PER_BURST);
    for (what, count, limit) in [
        ("shapes and letters", quads, MOST_QUADS),
        ("stamps", canvas.stamps().len() as u64, MOST_STAMPS),
        ("particles", bursts * per_burst, MOST_BURSTS * per_burst),
    ] {
        if count > limit {
            return Err(Error::TooMuch { what, count, limit });
        }
    }
    Ok(())
}

/// The cases of the shader's `fill`.
#[derive(Clone, Copy)]
enum Kind {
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
    /// A rounded box's radius and stroke, or a texture's size.
    detail: [f32; 2],
    pixels: [u16; 4],
    color: [u8; 4],
    page_and_kind: [u16; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Burst {
    at_and_gravity: [f32; 4],
    life_and_speed: [f32; 4],
    heading_spread_drag_spin: [f32; 4],
    scales_and_age: [f32; 4],
    corner_and_size: [f32; 4],
    /// The first particle's number and the burst's count.
    seed_range_page: [u32; 4],
    pixels: [u16; 4],
    colors: [[u8; 4]; 2],
}

/// What a draw call draws.
#[derive(Clone, Copy, PartialEq)]
pub enum Instances {
    Quads,
    Bursts,
    /// The canvas's, each a copy of the quad with this number. That is there once for each corner.
    Stamps(u32),
}

/// One draw call.
pub struct Run {
    pub kind: Instances,
    pub instances: Range<u32>,
}

pub struct Batcher {
    atlas: Atlas,
    glyphs: Glyphs,
    /// Items in a row that share a layer, and are all particles or all not.
    order: Vec<((i16, bool), Range<usize>)>,
    pub quads: Vec<Quad>,
    pub bursts: Vec<Burst>,
    pub runs: Vec<Run>,
}

/// With premultiplied colour, light that is added is simply colour with no opacity.
fn premultiply(Color([colour @ .., opacity]): Color, additive: bool) -> [u8; 4] {
    let [r, g, b] =
        colour.map(|channel| ((u16::from(channel) * u16::from(opacity) + 127) / 255) as u8);
    [r, g, b, if additive { 0 } else { opacity }]
}

impl Quad {
    fn new(item: &Item, kind: Kind, corners: [Vec2; 3], region: &Region, detail: Vec2) -> Self {
        Self {
            corners: corners.map(Vec2::into),
            detail: detail.into(),
            pixels: region.pixels,
            color: premultiply(item.tint, item.additive),
            page_and_kind: [region.page as u16, kind as u16],
        }
    }

    fn placed(
        item: &Item,
        kind: Kind,
        at: Vec2,
        [across, down]: [Vec2; 2],
        region: &Region,
        detail: Vec2,
    ) -> Self {
        let origin = at + across * region.corner.x + down * region.corner.y;
        Self::new(
            item,
            kind,
            [origin, origin + across * region.size.x, origin + down * region.size.y],
            region,
            detail,
        )
    }
}

impl Batcher {
    pub fn new(atlas: Atlas) -> Self {
        Self {
            atlas,
            glyphs: Glyphs::new(),
            order: Vec::new(),
            quads: Vec::new(),
            bursts: Vec::new(),
            runs: Vec::new(),
        }
    }

    pub fn fill(&mut self, queue: &wgpu::Queue, canvas: &Canvas) {
        self.quads.clear();
        self.bursts.clear();
        self.runs.clear();
        // Particles go last within their layer, so that they do not split its draw call.
        let key = |item: &Item| (item.layer, matches!(item.shape, Shape::Particles { .. }));
        let mut order = std::mem::take(&mut self.order);
        let mut end = 0;
        order.extend(canvas.items().chunk_by(|a, b| key(a) == key(b)).map(|row| {
            end += row.len();
            (key(&row[0]), end - row.len()..end)
        }));
        order.sort_unstable_by_key(|(key, row)| (*key, row.start));
        let mut listed = [0; 2];
        for (_, row) in order.drain(..) {
            for item in &canvas.items()[row] {
                match &item.shape {
                    Shape::Sprites { name, copies, offset, axes, frame, .. } => {
                        let instances = copies.start..copies.end.min(canvas.stamps().len() as u32);
                        if instances.is_empty() {
                            continue;
                        }
                        self.end_run(&mut listed);
                        let region = self.atlas.region(*name, *frame);
                        self.quads.extend(
                            [Quad::placed(item, Kind::Sprite, Vec2::ZERO, *axes, region, *offset);
                                4],
                        );
                        self.runs.push(Run { kind: Instances::Stamps(listed[0]), instances });
                        listed[0] += 4;
                    }
                    _ => self.add(queue, canvas, item),
                }
            }
            self.end_run(&mut listed);
        }
        self.order = order;
    }

    /// Has the quads or bursts drawn that come after those already `listed`.
    fn end_run(&mut self, listed: &mut [u32; 2]) {
        let ends = [(Instances::Quads, self.quads.len()), (Instances::Bursts, self.bursts.len())];
        for ((kind, end), listed) in ends.into_iter().zip(listed) {
            let instances = std::mem::replace(listed, end as u32)..end as u32;
            match self.runs.last_mut() {
                _ if instances.is_empty() => {}
                Some(run) if run.kind == kind => run.instances.end = instances.end,
                _ => self.runs.push(Run { kind, instances }),
            }
        }
    }

    fn add(&mut self, queue: &wgpu::Queue, canvas: &Canvas, item: &Item) {
        match item.shape {
            Shape::Sprite { name, at, axes, frame, .. } => {
                self.quads.push(Quad::placed(
                    item,
                    Kind::Sprite,
                    at,
                    axes,
                    self.atlas.region(name, frame),
                    Vec2::ZERO,
                ));
            }
            Shape::Triangle { corners, texture: None, .. } => {
                self.quads.push(Quad::new(
                    item,
                    Kind::Triangle,
                    corners,
                    &Region::default(),
                    Vec2::ONE,
                ));
            }
            Shape::Triangle { corners, texture: Some(name), .. } => {
                let region = self.atlas.region(name, 0);
                self.quads.push(Quad::new(
                    item,
                    Kind::TexturedTriangle,
                    corners,
                    region,
                    region.size,
                ));
            }
            Shape::Rounded { centre, half, facing, radius, stroke, .. } => {
                // The shader takes this pixel off again; it is room to smooth the edge.
                let reach = half + canvas.pixel();
                let region = Region { corner: -reach, size: 2.0 * reach, ..Region::default() };
                self.quads.push(Quad::placed(
                    item,
                    Kind::Rounded,
                    centre,
                    [facing, facing.perp()],
                    &region,
                    Vec2::new(radius, stroke),
                ));
            }
            Shape::Text { text, at, size, align, .. } => {
                self.add_text(queue, item, &canvas.texts()[text as usize], at, size, align)
            }
            Shape::Particles { emitter, at, heading, age, seed, .. } => {
                self.add_burst(&canvas.emitters()[emitter as usize], at, heading, age, seed);
            }
            _ => {}
        }
    }

    fn add_text(
        &mut self,
        queue: &wgpu::Queue,
        item: &Item,
        text: &str,
        at: Vec2,
        size: f32,
        align: Align,
    ) {
        let glyphs: Vec<_> = text
            .chars()
            .map(|letter| self.glyphs.get(queue, &self.atlas.texture, letter))
            .collect();
        let width: f32 = glyphs.iter().map(|glyph| glyph.advance).sum();
        let before = match align {
            Align::Left => 0.0,
            Align::Centre => 0.5,
            Align::Right => 1.0,
        };
        let mut pen = at + Vec2::new(-before * width, self.glyphs.cap_height / 2.0) * size;
        for glyph in glyphs {
            let axes = [Vec2::X * size, Vec2::Y * size];
            self.quads.extend(
                glyph
                    .region
                    .map(|region| Quad::placed(item, Kind::Glyph, pen, axes, &region, Vec2::ZERO)),
            );
            pen.x += glyph.advance * size;
        }
    }

    fn add_burst(&mut self, emitter: &Emitter, at: Vec2, heading: f32, age: f32, seed: u32) {
        if !(0.0..emitter.life[0].max(emitter.life[1])).contains(&age) {
            return;
        }
        let region = self.atlas.region(emitter.sprite, 0);
        self.bursts.extend((0..emitter.count).step_by(PARTICLES_PER_BURST as usize).map(|first| {
            Burst {
                at_and_gravity: [at.x, at.y, emitter.gravity.x, emitter.gravity.y],
                life_and_speed: [
                    emitter.life[0],
                    emitter.life[1],
                    emitter.speed[0],
                    emitter.speed[1],
                ],
                heading_spread_drag_spin: [heading, emitter.spread, emitter.drag, emitter.spin],
                scales_and_age: [emitter.scale[0], emitter.scale[1], age, 0.0],
                corner_and_size: [region.corner.x, region.corner.y, region.size.x, region.size.y],
                seed_range_page: [seed, first, emitter.count, region.page],
                pixels: region.pixels,
                colors: emitter.tint.map(|tint| premultiply(tint, emitter.additive)),
            }
        }));
    }
}
