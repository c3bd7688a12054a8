//! Letters as signed distance fields, made when first drawn, so that one picture of each is sharp
//! at any zoom.

use super::atlas::{self, GLYPH_PAGE, PAGE, Region};
use etagere::{AtlasAllocator, size2};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use std::collections::HashMap;
use tickwright_sim::{Vec2, math};

/// Pixels to the em in the atlas.
const EM: f32 = 64.0;
/// Pixels from a letter's edge to where its field is 0 or 1. The shader has the same number.
const SPREAD: f32 = 8.0;
const CURVE_STEPS: u16 = 6;

/// In ems, from the pen's position on the baseline.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub region: Option<Region>,
    pub advance: f32,
}

pub struct Glyphs {
    font: FontRef<'static>,
    known: HashMap<GlyphId, Glyph>,
    page: AtlasAllocator,
    /// In ems.
    pub cap_height: f32,
}

impl Glyphs {
    pub fn new() -> Self {
        let font = FontRef::new(crate::BOLD_FONT).expect("the built-in font is sound");
        let cap_height =
            font.metrics(Size::new(1.0), LocationRef::default()).cap_height.unwrap_or(0.7);
        Self {
            font,
            known: HashMap::new(),
            page: AtlasAllocator::new(size2(PAGE as i32, PAGE as i32)),
            cap_height,
        }
    }

    pub fn get(&mut self, queue: &wgpu::Queue, texture: &wgpu::Texture, letter: char) -> Glyph {
        let id = self.font.charmap().map(letter).unwrap_or_default();
        *self.known.entry(id).or_insert_with(|| {
            let mut outline = Outline::default();
            if let Some(glyph) = self.font.outline_glyphs().get(id) {
                // A glyph that cannot be drawn is a space.
                let _ = glyph.draw(
                    DrawSettings::unhinted(Size::new(EM), LocationRef::default()),
                    &mut outline,
                );
            }
            let advance =
                self.font.glyph_metrics(Size::new(EM), LocationRef::default()).advance_width(id);
            let region = outline.field().and_then(|(corner, field)| {
                let at = self
                    .page
                    .allocate(size2(field.width() as i32, field.height() as i32))?
                    .rectangle
                    .min;
                let x = at.x as u32;
                let y = at.y as u32;
                atlas::write(queue, texture, 0, wgpu::Origin3d { x, y, z: GLYPH_PAGE }, &field);
                let pixels = [x, y, x + field.width(), y + field.height()].map(|edge| edge as u16);
                let size = Vec2::new(field.width() as f32, field.height() as f32);
                Some(Region { pixels, page: GLYPH_PAGE, corner: corner / EM, size: size / EM })
            });
            Glyph { region, advance: advance.unwrap_or(0.0) / EM }
        })
    }
}

/// A letter's contours as straight pieces, with y down.
#[derive(Default)]
struct Outline {
    pieces: Vec<[Vec2; 2]>,
    start: Vec2,
    pen: Vec2,
}

impl Outline {
    /// The top left corner and the field; `None` for a blank.
    fn field(&self) -> Option<(Vec2, image::RgbaImage)> {
        let points = || self.pieces.iter().map(|piece| piece[0]);
        let corner = points().reduce(Vec2::min)?.floor() - SPREAD;
        let size = points().reduce(Vec2::max)?.ceil() + SPREAD - corner;
        let field = image::RgbaImage::from_fn(size.x as u32, size.y as u32, |x, y| {
            let point = corner + Vec2::new(x as f32, y as f32) + 0.5;
            let mut distance = SPREAD;
            let mut winding = 0;
            for &[a, b] in &self.pieces {
                distance = distance.min(math::distance_to_segment(a, b, point));
                if (a.y > point.y) != (b.y > point.y)
                    && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
                {
                    winding += if b.y > a.y { 1 } else { -1 };
                }
            }
            let inside = if winding == 0 { -distance } else { distance };
            [(127.5 + 127.5 * inside / SPREAD).round() as u8; 4].into()
        });
        Some((corner, field))
    }

    fn reach(&mut self, point: Vec2) {
        self.pieces.push([std::mem::replace(&mut self.pen, point), point]);
    }

    fn curve(&mut self, controls: &[[f32; 2]]) {
        let all: Vec<Vec2> =
            [self.pen].into_iter().chain(controls.iter().map(|&[x, y]| Vec2::new(x, -y))).collect();
        for step in 1..=CURVE_STEPS {
            let mut points = all.clone();
            while points.len() > 1 {
                points = points
                    .windows(2)
                    .map(|pair| pair[0].lerp(pair[1], f32::from(step) / f32::from(CURVE_STEPS)))
                    .collect();
            }
            self.reach(points[0]);
        }
    }
}

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = Vec2::new(x, -y);
        self.pen = Vec2::new(x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.reach(Vec2::new(x, -y));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.curve(&[[control_x, control_y], [x, y]]);
    }

    fn curve_to(
        &mut self,
        first_x: f32,
        first_y: f32,
        second_x: f32,
        second_y: f32,
        x: f32,
        y: f32,
    ) {
        self.curve(&[[first_x, first_y], [second_x, second_y], [x, y]]);
    }

    fn close(&mut self) {
        self.reach(self.start);
    }
}
