//! The ground, and what grows and lies on it.

use super::{layer, sky};
use crate::data::{Area, Field, Land, Surface};
use std::sync::Arc;
use tickwright::physics::Terrain;
use tickwright::{Canvas, Color, Name, Rng, Vec2, View, math, triangulate};

const GRASS_WIDTH: f32 = 160.0;
const PAVING_WIDTH: f32 = 100.0;
const DECOR_SPACING: f32 = 95.0;
/// About the most sprites that grass, decor and paving each take. A map can have billions of units
/// of edge, and on such a one they are spread more thinly.
const MAX_SPRITES: f32 = 50_000.0;
const MAX_TILES_PER_EDGE: f32 = 4000.0;
const MAX_DECOR_PER_EDGE: f32 = 2000.0;
/// How far decor stays from paving and from ore.
const PAVING_CLEARANCE: f32 = 50.0;
const ORE_CLEARANCE: f32 = 110.0;
/// How far ground is drawn past its end, in widths of the map.
const GROUND_BEYOND: f32 = 3.0;
const OUTLINE_COLOR: Color = Color::hex(0x2a2230);
/// Ground grows grass if the cosine of its slope is more than this.
const GRASS_COSINE: f32 = 0.62;
/// Rock, and a roof of any surface, has decor if the cosine of its slope is more than this.
const DECOR_COSINE: f32 = 0.4;

/// The decor of one kind of ground.
struct DecorSet {
    /// One that is listed more often is more common.
    sprites: &'static [&'static str],
    /// How far below the edge they are rooted.
    depth: f32,
}

const GRASS_DECOR: DecorSet = DecorSet {
    sprites: &["decor_a", "decor_a", "decor_b", "decor_c", "decor_d", "decor_a"],
    depth: 4.0,
};
const ROCK_DECOR: DecorSet = DecorSet { sprites: &["decor_c"], depth: 4.0 };
const ROOF_DECOR: DecorSet = DecorSet { sprites: &["hanging"], depth: -12.0 };

/// What is worked out once from the map.
pub struct Scenery {
    pub field: Arc<Field>,
    /// What the names of its sprites begin with.
    folder: Name,
    triangles: Vec<[Vec2; 3]>,
    tiles: Vec<Tile>,
    decor: Vec<Decoration>,
}

/// One sprite of a strip of grass or paving.
struct Tile {
    sprite: Name,
    start: Vec2,
    /// Its direction, times how much it is stretched.
    x_axis: Vec2,
}

struct Decoration {
    sprite: Name,
    at: Vec2,
    scale: f32,
}

/// How to cover edges with tiles.
struct Tiling {
    sprite: Name,
    sprite_width: f32,
    /// About how many times its own width each tile is.
    stretch: f32,
}

impl Scenery {
    pub fn new(field: &Arc<Field>) -> Self {
        let triangles = field.map.terrain.iter().flat_map(|land| triangulate(&land.points));
        let mut scenery = Self {
            field: field.clone(),
            folder: Name::from(&field.map.scenery).then("/"),
            triangles: triangles.collect(),
            tiles: Vec::new(),
            decor: Vec::new(),
        };
        scenery.continue_ground(field);
        scenery.add_grass_and_decor(field);
        scenery.add_paving(field);
        scenery
    }

    /// A tall screen shows more than the map has, so ground that is cut off level, above or below
    /// all that is to be seen, is drawn as if it went on.
    fn continue_ground(&mut self, field: &Field) {
        let Some(extent) = Area::around(field.terrain.edges().flat_map(|(edge, _)| edge)) else {
            return;
        };
        let view = field.map.view;
        for ([a, b], normal) in field.terrain.edges() {
            let is_bottom = a.y == extent.max.y && a.y > view.max.y;
            let is_top = a.y == extent.min.y && a.y < view.min.y;
            if a.y == b.y && (is_bottom || is_top) {
                let beyond = normal * GROUND_BEYOND * (view.max.x - view.min.x);
                self.triangles.push([a, b, b + beyond]);
                self.triangles.push([a, b + beyond, a + beyond]);
            }
        }
    }

    fn add_grass_and_decor(&mut self, field: &Field) {
        let length = total_length(field.terrain.edges());
        let grass = Tiling {
            sprite: self.folder.then("edge"),
            sprite_width: GRASS_WIDTH,
            stretch: thinning(length / GRASS_WIDTH),
        };
        let spacing = DECOR_SPACING * thinning(length / DECOR_SPACING);

        for Land { surface, points } in &field.map.terrain {
            let Ok(outline) = Terrain::new([points.as_slice()]) else { continue };
            for (edge, normal) in outline.edges() {
                let upwards = -normal.y;
                if *surface == Surface::Grass && upwards > GRASS_COSINE {
                    self.add_tiles(&grass, edge, normal);
                    self.scatter_decor(&GRASS_DECOR, edge, spacing);
                } else if *surface == Surface::Rock && upwards > DECOR_COSINE {
                    self.scatter_decor(&ROCK_DECOR, edge, spacing);
                } else if upwards < -DECOR_COSINE {
                    self.scatter_decor(&ROOF_DECOR, edge, spacing);
                }
            }
        }
    }

    fn add_paving(&mut self, field: &Field) {
        // Every edge may cross every zone, and each part takes at least one tile.
        let stride = thinning(paved_edges(field).count() as f32).ceil() as usize;
        let edges: Vec<_> = paved_edges(field).step_by(stride).collect();
        let paving = Tiling {
            sprite: "footing_ground".into(),
            sprite_width: PAVING_WIDTH,
            stretch: thinning(total_length(edges.iter().copied()) / PAVING_WIDTH),
        };
        for (edge, normal) in edges {
            self.add_tiles(&paving, edge, normal);
        }
    }

    /// Covers an edge with a whole number of tiles, which face the way of its `normal`.
    fn add_tiles(&mut self, tiling: &Tiling, [a, b]: [Vec2; 2], normal: Vec2) {
        let [start, end] = if normal.perp_dot(b - a) > 0.0 { [a, b] } else { [b, a] };
        let span = end - start;
        let tile_width = tiling.sprite_width * tiling.stretch;
        let count = (span.length() / tile_width).round().clamp(1.0, MAX_TILES_PER_EDGE);
        for index in 0..count as u32 {
            self.tiles.push(Tile {
                sprite: tiling.sprite,
                start: start + span * (index as f32 / count),
                x_axis: span / (count * tiling.sprite_width),
            });
        }
    }

    /// An edge's decor depends on that edge alone, so that reshaping one leaves the others as they
    /// were.
    fn scatter_decor(&mut self, set: &DecorSet, [a, b]: [Vec2; 2], spacing: f32) {
        let map = &self.field.map;
        let seed = (a + 3.0 * b).element_sum().to_bits();
        let mut rng = Rng::new(seed.into());
        let count = (a.distance(b) / spacing + rng.unit()).clamp(0.0, MAX_DECOR_PER_EDGE) as u32;

        for _ in 0..count {
            let at = a.lerp(b, rng.unit());
            let is_near =
                |zone: &Area| at.clamp(zone.min, zone.max).distance(at) < PAVING_CLEARANCE;
            let is_near_paving = map.foundations.iter().any(is_near);
            if is_near_paving || map.ore.iter().any(|ore| ore.distance(at) <= ORE_CLEARANCE) {
                continue;
            }
            let sprite = set.sprites[rng.below(set.sprites.len() as u32) as usize];
            self.decor.push(Decoration {
                sprite: self.folder.then(sprite),
                at: at + Vec2::Y * set.depth,
                scale: rng.range(0.65..1.2),
            });
        }
    }

    pub fn draw(&self, view: &View, canvas: &mut Canvas) {
        sky::draw(view, canvas, self.folder, self.field.map.wind);

        canvas.layer(layer::DECOR);
        for decoration in &self.decor {
            canvas.sprite(decoration.sprite, decoration.at).scale(decoration.scale);
        }

        canvas.layer(layer::GROUND);
        let terrain = &self.field.terrain;
        let outline_width = math::max(7.0, 2.5 * canvas.pixel());
        for ([a, b], _) in terrain.edges() {
            canvas.line(a, b, outline_width, OUTLINE_COLOR);
        }
        for &corners in &self.triangles {
            canvas.triangle(corners, Some(self.folder.then("rock")), Color::WHITE);
        }
        for tile in &self.tiles {
            // A little long, so that no gap shows between tiles.
            canvas
                .sprite(tile.sprite, tile.start)
                .stretch(tile.x_axis.length() * 1.01, 1.0)
                .face(tile.x_axis.normalize_or(Vec2::X));
        }
        for &ore in &self.field.map.ore {
            let ground = terrain.nearest(ore, 50.0);
            canvas.sprite("ore", ore).face(ground.map_or(Vec2::X, |ground| ground.normal.perp()));
        }
    }
}

/// The part of each edge of the terrain that lies within each paved zone, with the edge's normal.
fn paved_edges(field: &Field) -> impl Iterator<Item = ([Vec2; 2], Vec2)> {
    field.terrain.edges().flat_map(|(edge, normal)| {
        let parts = field.map.foundations.iter().filter_map(move |zone| clip(edge, zone));
        parts.map(move |part| (part, normal))
    })
}

fn total_length(edges: impl Iterator<Item = ([Vec2; 2], Vec2)>) -> f32 {
    edges.map(|([a, b], _)| a.distance(b)).sum()
}

/// By how much to divide a number of sprites for it to be few enough.
fn thinning(count: f32) -> f32 {
    math::max(1.0, count / MAX_SPRITES)
}

/// The part of a segment that lies within a box.
fn clip([a, b]: [Vec2; 2], area: &Area) -> Option<[Vec2; 2]> {
    let span = (b - a).map(|extent| if extent == 0.0 { 1e-6 } else { extent });
    // On each axis, the fractions of the segment at which it crosses the box's two sides.
    let to_min = (area.min - a) / span;
    let to_max = (area.max - a) / span;
    let enter = math::max(0.0, to_min.min(to_max).max_element());
    let leave = math::min(1.0, to_min.max(to_max).min_element());
    (enter < leave).then(|| [a.lerp(b, enter), a.lerp(b, leave)])
}
