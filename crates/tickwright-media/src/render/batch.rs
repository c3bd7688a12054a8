//! A canvas as instances, in drawing order.

use super::atlas::{Atlas, Region};
use super::glyphs::Glyphs;
use super::instances::{Burst, PARTICLES_PER_BURST, Quad, QuadKind, STAMP_SIZE};
use super::panes;
use crate::Error;
use std::ops::Range;
use tickwright_sim::{Align, Canvas, Emitter, Item, Name, Shape, Vec2};

/// Each kind of instance has one buffer, and every device allows a buffer of this size.
const BUFFER_LIMIT: u64 = 256 << 20;
const QUAD_LIMIT: u64 = 4_000_000;
const STAMP_LIMIT: u64 = 10_000_000;
const BURST_LIMIT: u64 = 2_000_000;
const _: () = assert!(QUAD_LIMIT * size_of::<Quad>() as u64 <= BUFFER_LIMIT);
const _: () = assert!(STAMP_LIMIT * STAMP_SIZE as u64 <= BUFFER_LIMIT);
const _: () = assert!(BURST_LIMIT * size_of::<Burst>() as u64 <= BUFFER_LIMIT);

/// The quad that stamps copy is read as vertex data, so it is there once for each corner.
const TEMPLATE_COPIES: usize = 4;

/// Refuses a canvas whose instances would not fit, before any memory is taken for them.
pub fn check_size(canvas: &Canvas) -> Result<(), Error> {
    let mut quads = 0;
    let mut bursts = 0;
    for item in canvas.items() {
        match item.shape {
            Shape::Sprites { .. } => quads += TEMPLATE_COPIES as u64,
            Shape::Text { text, .. } => {
                quads += canvas.texts()[text as usize].chars().count() as u64;
            }
            Shape::Particles { emitter, .. } => {
                let count = canvas.emitters()[emitter as usize].count;
                bursts += u64::from(count.div_ceil(PARTICLES_PER_BURST));
            }
            _ => quads += 1,
        }
    }

    let per_burst = u64::from(PARTICLES_PER_BURST);
    check_count("shapes and letters", quads, QUAD_LIMIT)?;
    check_count("stamps", canvas.stamps().len() as u64, STAMP_LIMIT)?;
    check_count("particles", bursts * per_burst, BURST_LIMIT * per_burst)
}

fn check_count(what: &'static str, count: u64, limit: u64) -> Result<(), Error> {
    if count > limit {
        return Err(Error::TooMuch { what, count, limit });
    }
    Ok(())
}

/// What a draw call draws.
#[derive(Clone, Copy, PartialEq)]
pub enum InstanceKind {
    Quads,
    Bursts,
    /// The canvas's stamps, each a copy of the quad at the index `template`.
    Stamps {
        template: u32,
    },
}

#[derive(Clone)]
pub struct DrawCall {
    pub kind: InstanceKind,
    pub instances: Range<u32>,
}

/// What decides when an item is drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DrawOrder {
    layer: i16,
    /// Particles go last within their layer, so that they do not split its draw call.
    is_particles: bool,
}

impl DrawOrder {
    fn of(item: &Item) -> Self {
        Self { layer: item.layer, is_particles: matches!(item.shape, Shape::Particles { .. }) }
    }
}

/// Items that follow one another on the canvas and have the same order.
struct ItemGroup {
    order: DrawOrder,
    items: Range<usize>,
}

pub struct Batcher {
    atlas: Atlas,
    glyphs: Glyphs,
    /// Kept between frames only for its allocation.
    groups: Vec<ItemGroup>,
    pub quads: Vec<Quad>,
    pub bursts: Vec<Burst>,
    pub draw_calls: Vec<DrawCall>,
    /// How many of the quads, and of the bursts, a draw call already has.
    flushed_quads: u32,
    flushed_bursts: u32,
}

impl Batcher {
    pub fn new(atlas: Atlas) -> Self {
        Self {
            atlas,
            glyphs: Glyphs::new(),
            groups: Vec::new(),
            quads: Vec::new(),
            bursts: Vec::new(),
            draw_calls: Vec::new(),
            flushed_quads: 0,
            flushed_bursts: 0,
        }
    }

    /// Replaces the instances and the draw calls with those of `canvas`. They begin with its
    /// background if `needs_background`.
    pub fn fill(&mut self, queue: &wgpu::Queue, canvas: &Canvas, needs_background: bool) {
        self.quads.clear();
        self.bursts.clear();
        self.draw_calls.clear();
        self.flushed_quads = 0;
        self.flushed_bursts = 0;

        if needs_background {
            let background = panes::background_of(canvas);
            for item in background.items() {
                self.add(queue, &background, item);
            }
            self.flush();
        }

        let mut groups = std::mem::take(&mut self.groups);
        sort_into_groups(canvas.items(), &mut groups);
        for group in groups.drain(..) {
            for item in &canvas.items()[group.items] {
                self.add(queue, canvas, item);
            }
            self.flush();
        }
        self.groups = groups;
    }

    /// Has the quads and the bursts drawn that have been added since the last flush.
    fn flush(&mut self) {
        let quad_count = self.quads.len() as u32;
        self.draw(InstanceKind::Quads, self.flushed_quads..quad_count);
        self.flushed_quads = quad_count;

        let burst_count = self.bursts.len() as u32;
        self.draw(InstanceKind::Bursts, self.flushed_bursts..burst_count);
        self.flushed_bursts = burst_count;
    }

    /// Extends the last draw call if it is of this kind, and otherwise adds one.
    fn draw(&mut self, kind: InstanceKind, instances: Range<u32>) {
        if instances.is_empty() {
            return;
        }
        match self.draw_calls.last_mut() {
            Some(last) if last.kind == kind => last.instances.end = instances.end,
            _ => self.draw_calls.push(DrawCall { kind, instances }),
        }
    }

    fn add(&mut self, queue: &wgpu::Queue, canvas: &Canvas, item: &Item) {
        match item.shape {
            Shape::Sprite { name, at, axes, frame, .. } => {
                let region = self.atlas.region(name, frame);
                self.quads.push(Quad::placed(item, QuadKind::Sprite, at, axes, region, Vec2::ZERO));
            }
            Shape::Sprites { name, ref copies, offset, axes, frame, .. } => {
                let stamps = copies.start..copies.end.min(canvas.stamps().len() as u32);
                if !stamps.is_empty() {
                    let region = self.atlas.region(name, frame);
                    let template =
                        Quad::placed(item, QuadKind::Sprite, Vec2::ZERO, axes, region, offset);
                    self.add_stamps(template, stamps);
                }
            }
            Shape::Triangle { corners, texture, .. } => self.add_triangle(item, corners, texture),
            Shape::Rounded { centre, half, facing, radius, stroke, .. } => {
                // The shader takes this pixel off again; it is room to smooth the edge.
                let reach = half + canvas.pixel();
                let region = Region { corner: -reach, size: 2.0 * reach, ..Region::default() };
                let axes = [facing, facing.perp()];
                let detail = Vec2::new(radius, stroke);
                self.quads.push(Quad::placed(
                    item,
                    QuadKind::Rounded,
                    centre,
                    axes,
                    &region,
                    detail,
                ));
            }
            Shape::Text { text, at, size, align, .. } => {
                self.add_text(queue, item, &canvas.texts()[text as usize], at, size, align);
            }
            Shape::Particles { emitter, at, heading, age, seed, .. } => {
                self.add_particles(&canvas.emitters()[emitter as usize], at, heading, age, seed);
            }
            _ => {}
        }
    }

    fn add_stamps(&mut self, template: Quad, stamps: Range<u32>) {
        self.flush();
        self.draw(InstanceKind::Stamps { template: self.flushed_quads }, stamps);
        // The template is not drawn itself.
        self.quads.extend([template; TEMPLATE_COPIES]);
        self.flushed_quads += TEMPLATE_COPIES as u32;
    }

    fn add_triangle(&mut self, item: &Item, corners: [Vec2; 3], texture: Option<Name>) {
        let quad = match texture {
            Some(name) => {
                let region = self.atlas.region(name, 0);
                Quad::new(item, QuadKind::TexturedTriangle, corners, region, region.size)
            }
            None => Quad::new(item, QuadKind::Triangle, corners, &Region::default(), Vec2::ONE),
        };
        self.quads.push(quad);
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
        let texture = &self.atlas.texture;
        let glyphs: Vec<_> =
            text.chars().map(|letter| self.glyphs.get(queue, texture, letter)).collect();
        let width: f32 = glyphs.iter().map(|glyph| glyph.advance).sum();
        let share_on_the_left = match align {
            Align::Left => 0.0,
            Align::Centre => 0.5,
            Align::Right => 1.0,
        };

        let axes = [Vec2::X * size, Vec2::Y * size];
        let mut pen =
            at + Vec2::new(-share_on_the_left * width, self.glyphs.cap_height / 2.0) * size;
        for glyph in glyphs {
            if let Some(region) = &glyph.region {
                self.quads.push(Quad::placed(item, QuadKind::Glyph, pen, axes, region, Vec2::ZERO));
            }
            pen.x += glyph.advance * size;
        }
    }

    fn add_particles(&mut self, emitter: &Emitter, at: Vec2, heading: f32, age: f32, seed: u32) {
        let longest_life = emitter.life[0].max(emitter.life[1]);
        if !(0.0..longest_life).contains(&age) {
            return;
        }
        let region = self.atlas.region(emitter.sprite, 0);
        let burst = Burst::new(emitter, region, at, heading, age, seed);
        let firsts = (0..emitter.count).step_by(PARTICLES_PER_BURST as usize);
        self.bursts.extend(firsts.map(|first| burst.starting_at(first)));
    }
}

/// Fills `groups` in drawing order. Sorting them and not the items is cheap, since games draw many
/// items in a row on one layer.
fn sort_into_groups(items: &[Item], groups: &mut Vec<ItemGroup>) {
    let mut start = 0;
    for group in items.chunk_by(|first, second| DrawOrder::of(first) == DrawOrder::of(second)) {
        let end = start + group.len();
        groups.push(ItemGroup { order: DrawOrder::of(&group[0]), items: start..end });
        start = end;
    }
    groups.sort_unstable_by_key(|group| (group.order, group.items.start));
}
