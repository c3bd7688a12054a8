//! The sky, the hills and the ground.

use super::layer;
use crate::data::{Data, Land, Surface};
use tickwright::physics::Terrain;
use tickwright::{Canvas, Color, Name, Rng, Vec2, View, math, triangulate};

/// Each backdrop, from the back: its sprite, the colour below it, its pace against the camera,
/// and its foot in picture heights from the horizon.
const BACKDROPS: [(&str, u32, f32, f32); 3] = [
    ("mountains", 0xb4c6d8, 0.08, -0.07),
    ("hills_far", 0x99b8ab, 0.18, 0.03),
    ("hills_near", 0x7fa48d, 0.35, 0.14),
];
const BACKDROP_SIZE: Vec2 = Vec2::new(1500.0, 400.0);
const CLOUDS: [&str; 3] = ["cloud_a", "cloud_b", "cloud_c"];
const DECOR: [&str; 6] = ["pine", "pine", "bush", "boulder", "flowers", "pine"];
const GRASS_WIDTH: f32 = 160.0;
const PAVING_WIDTH: f32 = 100.0;
const OUTLINE: Color = Color::hex(0x3b2a26);
/// Ground that faces up more than this cosine grows grass.
const GENTLE: f32 = 0.62;

/// What is worked out once from the map.
pub struct Scenery {
    triangles: Vec<[Vec2; 3]>,
    edges: Vec<([Vec2; 2], Vec2)>,
    /// Each with its sprite, where it starts, and its x axis.
    strips: Vec<(Name, Vec2, Vec2)>,
    decor: Vec<(Name, Vec2, f32)>,
}

impl Scenery {
    pub fn new(data: &Data) -> Self {
        let map = data.map();
        let triangles = map.terrain.iter().flat_map(|land| triangulate(&land.points)).collect();
        let mut scenery = Self {
            triangles,
            edges: data.terrain.edges().collect(),
            strips: Vec::new(),
            decor: Vec::new(),
        };
        let mut rng = Rng::new(7);
        let edges_of = |land: &Land| {
            Terrain::new([&land.points[..]])
                .map(|alone| alone.edges().collect::<Vec<_>>())
                .unwrap_or_default()
        };
        for (ends, normal) in
            map.terrain.iter().filter(|land| land.surface == Surface::Grass).flat_map(edges_of)
        {
            if -normal.y > GENTLE {
                scenery.lay("grass", GRASS_WIDTH, ends, normal);
                scenery.plant(data, ends, &DECOR, &mut rng);
            }
        }
        for (ends, normal) in
            map.terrain.iter().filter(|land| land.surface == Surface::Rock).flat_map(edges_of)
        {
            if normal.y.abs() > 0.4 {
                scenery.plant(
                    data,
                    ends,
                    if normal.y > 0.0 { &["stalactite"] } else { &["crystal", "boulder"] },
                    &mut rng,
                );
            }
        }
        for (ends, normal) in data.terrain.edges() {
            for zone in &map.foundations {
                clip(ends, zone.min, zone.max)
                    .into_iter()
                    .for_each(|part| scenery.lay("footing_ground", PAVING_WIDTH, part, normal));
            }
        }
        scenery
    }

    /// Covers an edge with a whole number of tiles.
    fn lay(&mut self, sprite: &str, width: f32, [a, b]: [Vec2; 2], normal: Vec2) {
        let (start, span) = if normal.perp_dot(b - a) > 0.0 { (a, b - a) } else { (b, a - b) };
        let count = (span.length() / width).round().clamp(1.0, 4000.0);
        let tiles = (0..count as u32).map(|tile| {
            (sprite.into(), start + span * (tile as f32 / count), span / (count * width))
        });
        self.strips.extend(tiles);
    }

    fn plant(&mut self, data: &Data, [a, b]: [Vec2; 2], sprites: &[&str], rng: &mut Rng) {
        for _ in 0..(a.distance(b) / 95.0 + rng.unit()).clamp(0.0, 2000.0) as u32 {
            let (at, map) = (a.lerp(b, rng.unit()), data.map());
            let built_on = |gap: f32| {
                map.foundations.iter().any(|zone| at.clamp(zone.min, zone.max).distance(at) < gap)
            };
            if !built_on(50.0) && map.ore.iter().all(|ore| ore.distance(at) > 110.0) {
                self.decor.push((
                    sprites[rng.below(sprites.len() as u32) as usize].into(),
                    at + Vec2::Y * if sprites == ["stalactite"] { -12.0 } else { 4.0 },
                    rng.range(0.65..1.2),
                ));
            }
        }
    }

    pub fn draw(&self, view: &View, canvas: &mut Canvas) {
        draw_sky(view, canvas);
        canvas.layer(layer::DECOR);
        self.decor
            .iter()
            .for_each(|&(sprite, at, scale)| _ = canvas.sprite(sprite, at).scale(scale));
        canvas.layer(layer::GROUND);
        let outline = math::max(7.0, 2.5 * canvas.pixel());
        self.edges.iter().for_each(|&([a, b], _)| _ = canvas.line(a, b, outline, OUTLINE));
        self.triangles
            .iter()
            .for_each(|&corners| _ = canvas.triangle(corners, Some("rock".into()), Color::WHITE));
        for &(sprite, at, axis) in &self.strips {
            // A little long, so that no gap shows between tiles.
            canvas
                .sprite(sprite, at)
                .stretch(axis.length() * 1.01, 1.0)
                .face(axis.normalize_or(Vec2::X));
        }
        let data = view.data::<Data>();
        for &ore in &data.map().ore {
            canvas.sprite("ore", ore).face(
                data.terrain.nearest(ore, 50.0).map_or(Vec2::X, |ground| ground.normal.perp()),
            );
        }
    }
}

/// The part of a segment that lies within a box.
fn clip([a, b]: [Vec2; 2], min: Vec2, max: Vec2) -> Option<[Vec2; 2]> {
    let span = (b - a).map(|side| if side == 0.0 { 1e-6 } else { side });
    let (first, second) = ((min - a) / span, (max - a) / span);
    let (enter, leave) = (
        math::max(0.0, first.min(second).max_element()),
        math::min(1.0, first.max(second).min_element()),
    );
    (enter < leave).then(|| [a.lerp(b, enter), a.lerp(b, leave)])
}

/// Things far away hardly change size as the camera zooms, so they are measured in picture
/// heights.
fn draw_sky(view: &View, canvas: &mut Canvas) {
    let (camera, map) = (canvas.camera, view.data::<Data>().map());
    let [top_left, bottom_right] = canvas.layer(layer::SKY).visible();
    let (size, whole) = (bottom_right - top_left, super::overview(view, view.viewport));
    let horizon = camera.centre.y
        + camera.height * (0.14 - 0.3 * (camera.centre.y - whole.centre.y) / whole.height);
    let sky_height = math::max(horizon - top_left.y, 0.3 * size.y);
    canvas.background = Color::hex(BACKDROPS[2].1);
    canvas.sprite("sky", top_left).stretch(size.x, sky_height);
    canvas
        .sprite("sun", Vec2::new(top_left.x + 0.27 * size.x, horizon - 0.33 * size.y))
        .scale(size.y / 1100.0);

    let travelled = |pace: f32| camera.centre.x / whole.height * pace;
    let mut rng = Rng::new(3);
    for cloud in 0..9 {
        let (nearness, lap) = (0.55 + 0.08 * cloud as f32, 3.2);
        let x = rng.range(0.0..lap) + map.wind * view.seconds() * nearness / 25_000.0
            - travelled(0.06 * nearness);
        let at = Vec2::new(camera.centre.x, horizon)
            + Vec2::new(x.rem_euclid(lap) - lap / 2.0, -rng.range(0.28..0.6)) * size.y;
        canvas
            .sprite(CLOUDS[cloud % CLOUDS.len()], at)
            .scale(nearness * size.y / 1500.0)
            .tint(Color::WHITE.faded(0.45 + 0.4 * nearness));
    }
    for (sprite, color, pace, foot) in BACKDROPS {
        let scale = size.y / 1350.0 * math::pow(whole.height / size.y, pace);
        let (width, foot) = (BACKDROP_SIZE.x * scale, horizon + foot * size.y);
        let origin = camera.centre.x - travelled(pace) * 1350.0 * scale;
        let first = ((top_left.x - origin) / width).floor();
        for tile in 0..=(size.x / width).clamp(0.0, 64.0) as u32 + 1 {
            canvas
                .sprite(sprite, Vec2::new(origin + (first + tile as f32) * width, foot))
                .stretch(scale * 1.001, scale);
        }
        canvas.rect(
            Vec2::new(camera.centre.x, foot + 0.075 * size.y),
            Vec2::new(size.x * 1.1, 0.16 * size.y),
            Color::hex(color),
        );
    }
}
