//! The sky, the clouds and the hills, which scroll with parallax.
//!
//! Things far away hardly change size as the camera zooms, so they are measured in viewport
//! heights.

use super::{layer, overview};
use crate::data::Area;
use tickwright::{Camera, Canvas, Color, Name, Rng, Vec2, View, math};

const CLOUD_SPRITES: [&str; 3] = ["cloud_a", "cloud_b", "cloud_c"];
const CLOUD_COUNT: usize = 9;
/// The viewport heights that a cloud drifts before it comes round again.
const CLOUD_WRAP: f32 = 3.2;
/// The width of a backdrop's sprite, and the viewport height at which it has its natural size.
const BACKDROP_WIDTH: f32 = 1500.0;
const BACKDROP_REFERENCE_HEIGHT: f32 = 1350.0;
const MAX_BACKDROP_TILES: f32 = 64.0;

/// One row of hills.
struct Backdrop {
    sprite: &'static str,
    /// How fast it scrolls as the camera pans: 0 for not at all.
    parallax: f32,
    /// How far its foot is below the horizon.
    drop: f32,
    /// How deep the solid colour under it is, or `None` to reach the bottom of the viewport.
    fill_depth: Option<f32>,
}

/// From the back.
const BACKDROPS: [Backdrop; 3] = [
    Backdrop { sprite: "far", parallax: 0.08, drop: -0.07, fill_depth: Some(0.16) },
    Backdrop { sprite: "middle", parallax: 0.18, drop: 0.03, fill_depth: Some(0.16) },
    Backdrop { sprite: "near", parallax: 0.35, drop: 0.14, fill_depth: None },
];

/// `folder` is what the names of the scenery's sprites begin with. `wind` is the map's.
pub fn draw(view: &View, canvas: &mut Canvas, folder: Name, wind: f32) {
    let camera = canvas.camera;
    let overview = overview(view, view.viewport);
    let [min, max] = canvas.layer(layer::SKY).visible();
    // The horizon sinks as the camera rises.
    let below_centre = 0.14 - 0.3 * (camera.centre.y - overview.centre.y) / overview.height;
    let horizon = camera.centre.y + camera.height * below_centre;
    let sky = Sky { folder, camera, overview, visible: Area { min, max }, horizon };

    sky.draw_gradient_and_sun(canvas);
    sky.draw_clouds(canvas, wind * view.seconds());
    for backdrop in &BACKDROPS {
        sky.draw_backdrop(canvas, backdrop);
    }
}

struct Sky {
    folder: Name,
    camera: Camera,
    /// The camera that shows the whole battlefield.
    overview: Camera,
    visible: Area,
    /// Its y in the world.
    horizon: f32,
}

impl Sky {
    /// How many viewport heights something with this parallax has scrolled by.
    fn scroll(&self, parallax: f32) -> f32 {
        self.camera.centre.x / self.overview.height * parallax
    }

    fn draw_gradient_and_sun(&self, canvas: &mut Canvas) {
        let top_left = self.visible.min;
        let size = self.visible.size();
        let sky_height = math::max(self.horizon - top_left.y, 0.3 * size.y);
        canvas.sprite(self.folder.then("sky"), top_left).stretch(size.x, sky_height);

        let sun = Vec2::new(top_left.x + 0.27 * size.x, self.horizon - 0.33 * size.y);
        canvas.sprite(self.folder.then("sun"), sun).scale(size.y / 1100.0);
    }

    /// `wind_distance` is how far the air has moved since the match began.
    fn draw_clouds(&self, canvas: &mut Canvas, wind_distance: f32) {
        let height = self.visible.size().y;
        let origin = Vec2::new(self.camera.centre.x, self.horizon);
        // A fixed seed gives the same clouds in every rendered frame.
        let mut rng = Rng::new(3);

        for cloud in 0..CLOUD_COUNT {
            let nearness = 0.55 + 0.08 * cloud as f32;
            let start = rng.range(0.0..CLOUD_WRAP);
            let altitude = rng.range(0.28..0.6);
            let x = start + wind_distance * nearness / 25_000.0 - self.scroll(0.06 * nearness);
            let offset = Vec2::new(x.rem_euclid(CLOUD_WRAP) - CLOUD_WRAP / 2.0, -altitude);

            let sprite = self.folder.then(CLOUD_SPRITES[cloud % CLOUD_SPRITES.len()]);
            canvas
                .sprite(sprite, origin + offset * height)
                .scale(nearness * height / 1500.0)
                .tint(Color::WHITE.faded(0.45 + 0.4 * nearness));
        }
    }

    fn draw_backdrop(&self, canvas: &mut Canvas, backdrop: &Backdrop) {
        let sprite = self.folder.then(backdrop.sprite);
        let left = self.visible.min.x;
        let size = self.visible.size();
        let foot = self.horizon + backdrop.drop * size.y;

        // Nearer hills grow a little as the camera zooms in.
        let zoom = math::pow(self.overview.height / size.y, backdrop.parallax);
        let scale = size.y / BACKDROP_REFERENCE_HEIGHT * zoom;
        let tile_width = BACKDROP_WIDTH * scale;
        let scrolled = self.scroll(backdrop.parallax) * BACKDROP_REFERENCE_HEIGHT * scale;
        let origin = self.camera.centre.x - scrolled;

        let first_tile = ((left - origin) / tile_width).floor();
        // Part of one more may show at each end.
        let tiles = (size.x / tile_width).clamp(0.0, MAX_BACKDROP_TILES) as u32 + 2;
        for tile in 0..tiles {
            let x = origin + (first_tile + tile as f32) * tile_width;
            canvas.sprite(sprite, Vec2::new(x, foot)).stretch(scale * 1.001, scale);
        }

        let fill_depth = match backdrop.fill_depth {
            Some(depth) => depth * size.y,
            None => self.visible.max.y - foot + 0.02 * size.y,
        };
        canvas
            .sprite(sprite.then("_fill"), Vec2::new(left, foot - 0.005 * size.y))
            .stretch(size.x, math::max(0.0, fill_depth));
    }
}
