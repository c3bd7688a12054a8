//! The sky, the hills and the ground.

use super::layer;
use crate::data::{Field, Land, Surface};
use std::sync::Arc;
use tickwright::physics::Terrain;
use tickwright::{Canvas, Color, Name, Rng, Vec2, View, math, triangulate};

/// Each backdrop, from the back: its sprite, its pace against the camera, and its foot in picture
/// heights from the horizon.
const BACKDROPS: [(&str, f32, f32); 3] =
    [("far", 0.08, -0.07), ("middle", 0.18, 0.03), ("near", 0.35, 0.14)];
const BACKDROP_WIDTH: f32 = 1500.0;
const CLOUDS: [&str; 3] = ["cloud_a", "cloud_b", "cloud_c"];
const DECOR: [&str; 6] = ["decor_a", "decor_a", "decor_b", "decor_c", "decor_d", "decor_a"];
const GRASS_WIDTH: f32 = 160.0;
const PAVING_WIDTH: f32 = 100.0;
const DECOR_SPACING: f32 = 95.0;
/// About the most sprites that grass, decor and paving each take. A map can have billions of units
/// of edge, and on such a one they are spread more thinly.
const MOST_SPRITES: f32 = 50_000.0;
const OUTLINE: Color = Color::hex(0x2a2230);
/// Ground that faces up more than this cosine grows grass.
const GENTLE: f32 = 0.62;

/// What is worked out once from the map.
pub struct Scenery {
    pub field: Arc<Field>,
    /// What the names of its sprites begin with.
    folder: Name,
    triangles: Vec<[Vec2; 3]>,
    /// Each with its sprite, where it starts, and its x axis.
    strips: Vec<(Name, Vec2, Vec2)>,
    decor: Vec<(Name, Vec2, f32)>,
}

impl Scenery {
    pub fn new(field: &Arc<Field>) -> Self {
        let mut scenery = Self {
            field: field.clone(),
            folder: Name::from(&field.map.scenery).then("/"),
            triangles: field
                .map
                .terrain
                .iter()
                .flat_map(|land| triangulate(&land.points))
                .collect(),
            strips: Vec::new(),
            decor: Vec::new(),
        };
        let length = total_length(field.terrain.edges().map(|(ends, _)| ends));
        let grass = thinning(length / GRASS_WIDTH);
        let spacing = DECOR_SPACING * thinning(length / DECOR_SPACING);
        for Land { surface, points } in &field.map.terrain {
            for (ends, normal) in Terrain::new([&points[..]]).iter().flat_map(Terrain::edges) {
                if *surface == Surface::Grass && -normal.y > GENTLE {
                    scenery.lay(scenery.folder.then("edge"), GRASS_WIDTH, grass, ends, normal);
                    scenery.plant(ends, spacing, &DECOR, 4.0);
                } else if normal.y > 0.4 {
                    scenery.plant(ends, spacing, &["hanging"], -12.0);
                } else if *surface == Surface::Rock && -normal.y > 0.4 {
                    scenery.plant(ends, spacing, &["decor_c"], 4.0);
                }
            }
        }
        scenery.pave(field);
        scenery
    }

    fn pave(&mut self, field: &Field) {
        let parts = || {
            field.terrain.edges().flat_map(|(ends, normal)| {
                let zones = field.map.foundations.iter();
                zones.filter_map(move |zone| Some((clip(ends, zone.min, zone.max)?, normal)))
            })
        };
        // Every edge may cross every zone, and each part takes at least one tile.
        let stride = thinning(parts().count() as f32).ceil() as usize;
        let kept: Vec<_> = parts().step_by(stride).collect();
        let stretch = thinning(total_length(kept.iter().map(|(ends, _)| *ends)) / PAVING_WIDTH);
        for (ends, normal) in kept {
            self.lay("footing_ground".into(), PAVING_WIDTH, stretch, ends, normal);
        }
    }

    /// Covers an edge with a whole number of tiles, each about `stretch` times its usual `width`.
    fn lay(&mut self, sprite: Name, width: f32, stretch: f32, [a, b]: [Vec2; 2], normal: Vec2) {
        let (start, span) = if normal.perp_dot(b - a) > 0.0 { (a, b - a) } else { (b, a - b) };
        let count = (span.length() / (width * stretch)).round().clamp(1.0, 4000.0);
        let tiles = (0..count as u32)
            .map(|tile| (sprite, start + span * (tile as f32 / count), span / (count * width)));
        self.strips.extend(tiles);
    }

    /// Scatters sprites along an edge, `sunk` below it. They depend on that edge alone, so that
    /// reshaping one leaves the others as they were.
    fn plant(&mut self, [a, b]: [Vec2; 2], spacing: f32, sprites: &[&str], sunk: f32) {
        let map = &self.field.map;
        let mut rng = Rng::new((a + 3.0 * b).element_sum().to_bits().into());
        for _ in 0..(a.distance(b) / spacing + rng.unit()).clamp(0.0, 2000.0) as u32 {
            let at = a.lerp(b, rng.unit());
            let is_paved =
                map.foundations.iter().any(|zone| at.clamp(zone.min, zone.max).distance(at) < 50.0);
            if !is_paved && map.ore.iter().all(|ore| ore.distance(at) > 110.0) {
                let sprite = self.folder.then(sprites[rng.below(sprites.len() as u32) as usize]);
                self.decor.push((sprite, at + Vec2::Y * sunk, rng.range(0.65..1.2)));
            }
        }
    }

    pub fn draw(&self, view: &View, canvas: &mut Canvas) {
        self.draw_sky(view, canvas);
        canvas.layer(layer::DECOR);
        self.decor
            .iter()
            .for_each(|&(sprite, at, scale)| _ = canvas.sprite(sprite, at).scale(scale));
        canvas.layer(layer::GROUND);
        let terrain = &self.field.terrain;
        let outline = math::max(7.0, 2.5 * canvas.pixel());
        terrain.edges().for_each(|([a, b], _)| _ = canvas.line(a, b, outline, OUTLINE));
        for &corners in &self.triangles {
            canvas.triangle(corners, Some(self.folder.then("rock")), Color::WHITE);
        }
        for &(sprite, at, axis) in &self.strips {
            // A little long, so that no gap shows between tiles.
            canvas
                .sprite(sprite, at)
                .stretch(axis.length() * 1.01, 1.0)
                .face(axis.normalize_or(Vec2::X));
        }
        for &ore in &self.field.map.ore {
            let ground = terrain.nearest(ore, 50.0);
            canvas.sprite("ore", ore).face(ground.map_or(Vec2::X, |ground| ground.normal.perp()));
        }
    }

    /// Things far away hardly change size as the camera zooms, so they are measured in picture
    /// heights.
    fn draw_sky(&self, view: &View, canvas: &mut Canvas) {
        let camera = canvas.camera;
        let map = &self.field.map;
        let [top_left, bottom_right] = canvas.layer(layer::SKY).visible();
        let size = bottom_right - top_left;
        let whole = super::overview(view, view.viewport);
        let horizon = camera.centre.y
            + camera.height * (0.14 - 0.3 * (camera.centre.y - whole.centre.y) / whole.height);
        let sky_height = math::max(horizon - top_left.y, 0.3 * size.y);
        canvas.sprite(self.folder.then("sky"), top_left).stretch(size.x, sky_height);
        canvas
            .sprite(
                self.folder.then("sun"),
                Vec2::new(top_left.x + 0.27 * size.x, horizon - 0.33 * size.y),
            )
            .scale(size.y / 1100.0);

        let travelled = |pace: f32| camera.centre.x / whole.height * pace;
        let mut rng = Rng::new(3);
        for cloud in 0..9 {
            let nearness = 0.55 + 0.08 * cloud as f32;
            let lap = 3.2;
            let x = rng.range(0.0..lap) + map.wind * view.seconds() * nearness / 25_000.0
                - travelled(0.06 * nearness);
            let at = Vec2::new(camera.centre.x, horizon)
                + Vec2::new(x.rem_euclid(lap) - lap / 2.0, -rng.range(0.28..0.6)) * size.y;
            canvas
                .sprite(self.folder.then(CLOUDS[cloud % CLOUDS.len()]), at)
                .scale(nearness * size.y / 1500.0)
                .tint(Color::WHITE.faded(0.45 + 0.4 * nearness));
        }
        for (sprite, pace, foot) in BACKDROPS {
            let sprite = self.folder.then(sprite);
            let scale = size.y / 1350.0 * math::pow(whole.height / size.y, pace);
            let width = BACKDROP_WIDTH * scale;
            let foot = horizon + foot * size.y;
            let origin = camera.centre.x - travelled(pace) * 1350.0 * scale;
            let first = ((top_left.x - origin) / width).floor();
            for tile in 0..=(size.x / width).clamp(0.0, 64.0) as u32 + 1 {
                canvas
                    .sprite(sprite, Vec2::new(origin + (first + tile as f32) * width, foot))
                    .stretch(scale * 1.001, scale);
            }
            let depth = if pace < BACKDROPS[2].1 {
                0.16 * size.y
            } else {
                bottom_right.y - foot + 0.02 * size.y
            };
            canvas
                .sprite(sprite.then("_fill"), Vec2::new(top_left.x, foot - 0.005 * size.y))
                .stretch(size.x, math::max(0.0, depth));
        }
    }
}

fn total_length(segments: impl Iterator<Item = [Vec2; 2]>) -> f32 {
    segments.map(|[a, b]| a.distance(b)).sum()
}

/// By how much to divide a number of sprites for it to be few enough.
fn thinning(count: f32) -> f32 {
    math::max(1.0, count / MOST_SPRITES)
}

/// The part of a segment that lies within a box.
fn clip([a, b]: [Vec2; 2], min: Vec2, max: Vec2) -> Option<[Vec2; 2]> {
    let span = (b - a).map(|side| if side == 0.0 { 1e-6 } else { side });
    let first = (min - a) / span;
    let second = (max - a) / span;
    let enter = math::max(0.0, first.min(second).max_element());
    let leave = math::min(1.0, first.max(second).min_element());
    (enter < leave).then(|| [a.lerp(b, enter), a.lerp(b, leave)])
}
