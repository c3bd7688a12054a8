//! Letters as signed distance fields, made when first drawn, so that one image of each is sharp
//! at any zoom.

use super::atlas::{GLYPH_PAGE, PAGE, Region};
use super::{Image, resources};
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
/// How many straight segments a curve becomes.
const CURVE_STEPS: u16 = 6;
/// In ems, for a font that states none.
const DEFAULT_CAP_HEIGHT: f32 = 0.7;

/// In ems, from the pen's position on the baseline.
#[derive(Clone, Copy)]
pub struct Glyph {
    /// `None` for a blank.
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
        let font = FontRef::new(crate::BOLD_FONT).expect("the built-in font is valid");
        let metrics = font.metrics(Size::new(1.0), LocationRef::default());
        Self {
            font,
            known: HashMap::new(),
            page: AtlasAllocator::new(size2(PAGE as i32, PAGE as i32)),
            cap_height: metrics.cap_height.unwrap_or(DEFAULT_CAP_HEIGHT),
        }
    }

    /// The glyph of `letter`, which is written to the atlas's `texture` if it is not there yet.
    pub fn get(&mut self, queue: &wgpu::Queue, texture: &wgpu::Texture, letter: char) -> Glyph {
        let id = self.font.charmap().map(letter).unwrap_or_default();
        if let Some(glyph) = self.known.get(&id) {
            return *glyph;
        }

        let metrics = self.font.glyph_metrics(Size::new(EM), LocationRef::default());
        let advance = metrics.advance_width(id).unwrap_or(0.0) / EM;
        let glyph = Glyph { region: self.add_to_atlas(queue, texture, id), advance };
        self.known.insert(id, glyph);
        glyph
    }

    /// `None` for a blank, and when the page is full.
    fn add_to_atlas(
        &mut self,
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
        id: GlyphId,
    ) -> Option<Region> {
        let mut outline = Outline::default();
        let settings = DrawSettings::unhinted(Size::new(EM), LocationRef::default());
        // A glyph that cannot be drawn is a space.
        let _ = self.font.outline_glyphs().get(id)?.draw(settings, &mut outline);
        let (corner, field) = outline.distance_field()?;

        let (width, height) = field.dimensions();
        let room = self.page.allocate(size2(width as i32, height as i32))?;
        let x = room.rectangle.min.x as u32;
        let y = room.rectangle.min.y as u32;
        resources::write_image(queue, texture, 0, wgpu::Origin3d { x, y, z: GLYPH_PAGE }, &field);

        let pixels = [x, y, x + width, y + height].map(|edge| edge as u16);
        let size = Vec2::new(width as f32, height as f32);
        Some(Region { pixels, page: GLYPH_PAGE, corner: corner / EM, size: size / EM })
    }
}

/// A letter's contours as straight segments, with y down.
#[derive(Default)]
struct Outline {
    segments: Vec<Segment>,
    contour_start: Vec2,
    pen: Vec2,
}

struct Segment {
    from: Vec2,
    to: Vec2,
}

impl Outline {
    /// The top left corner and the field; `None` for a blank.
    fn distance_field(&self) -> Option<(Vec2, Image)> {
        let points = || self.segments.iter().map(|segment| segment.from);
        let corner = points().reduce(Vec2::min)?.floor() - SPREAD;
        let size = points().reduce(Vec2::max)?.ceil() + SPREAD - corner;
        let field = Image::from_fn(size.x as u32, size.y as u32, |x, y| {
            let centre = corner + Vec2::new(x as f32, y as f32) + 0.5;
            let level = 127.5 + 127.5 * self.signed_distance(centre) / SPREAD;
            image::Rgba([level.round() as u8; 4])
        });
        Some((corner, field))
    }

    /// To the nearest edge, up to [`SPREAD`]. It is positive inside the letter.
    fn signed_distance(&self, point: Vec2) -> f32 {
        let mut distance = SPREAD;
        let mut winding = 0;
        for &Segment { from, to } in &self.segments {
            distance = distance.min(math::distance_to_segment(from, to, point));

            let spans_the_row = (from.y > point.y) != (to.y > point.y);
            let goes_down = to.y > from.y;
            let passes_on_the_right = ((to - from).perp_dot(point - from) > 0.0) == goes_down;
            if spans_the_row && passes_on_the_right {
                winding += if goes_down { 1 } else { -1 };
            }
        }
        if winding == 0 { -distance } else { distance }
    }

    fn add_segment(&mut self, to: Vec2) {
        self.segments.push(Segment { from: self.pen, to });
        self.pen = to;
    }

    /// Adds a Bézier curve with these control points, of which the first is the pen.
    fn add_curve(&mut self, controls: &[Vec2]) {
        for step in 1..=CURVE_STEPS {
            let t = f32::from(step) / f32::from(CURVE_STEPS);
            // De Casteljau's algorithm.
            let mut points = controls.to_vec();
            while points.len() > 1 {
                points = points.array_windows().map(|[from, to]| from.lerp(*to, t)).collect();
            }
            self.add_segment(points[0]);
        }
    }
}

/// In a font, y is up.
fn flipped(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, -y)
}

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.pen = flipped(x, y);
        self.contour_start = self.pen;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add_segment(flipped(x, y));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.add_curve(&[self.pen, flipped(control_x, control_y), flipped(x, y)]);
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
        let first = flipped(first_x, first_y);
        let second = flipped(second_x, second_y);
        self.add_curve(&[self.pen, first, second, flipped(x, y)]);
    }

    fn close(&mut self) {
        self.add_segment(self.contour_start);
    }
}
