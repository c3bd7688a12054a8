//! A million moving sprites and a million particles, offscreen at 1080p.

use crate::Failure;
use crate::comparison::Comparison;
use crate::format::Format;
use crate::measure::{median, ms_since};
use serde_json::json;
use std::hint::black_box;
use std::time::Instant;
use tickwright::{Camera, Canvas, Color, Emitter, Game, Rng, Stamp, Vec2};
use tickwright_media::{Gpu, Overlay, Renderer, Sprites};

const COUNT: u32 = 1_000_000;
const SIZE: Vec2 = Vec2::new(1920.0, 1080.0);
/// Makes Voidlance's star four pixels across.
const SCALE: f32 = 0.5;
const BURST: Emitter = Emitter::new("star", 1000).life(1.0, 2.0).scale(SCALE, SCALE).additive();
/// How many rendered frames are timed together.
const FRAMES: u32 = 30;
/// How many times those are timed, for a median.
const ROUNDS: usize = 9;

/// How the sprites are added to the canvas.
#[derive(Clone, Copy)]
enum Method {
    /// All in one call.
    Stamps,
    OneByOne,
    NotAtAll,
}

struct Star {
    start: Vec2,
    velocity: Vec2,
}

struct Scene {
    stars: Vec<Star>,
    frames_drawn: u32,
}

impl Scene {
    fn new() -> Self {
        let mut rng = Rng::new(1);
        let mut unit_point = || Vec2::new(rng.unit(), rng.unit());
        let random_star =
            |_| Star { start: unit_point() * SIZE, velocity: (unit_point() - 0.5) * 40.0 };
        Self { stars: (0..COUNT).map(random_star).collect(), frames_drawn: 0 }
    }

    /// Draws the next frame, with `bursts` bursts of particles.
    fn draw(&mut self, canvas: &mut Canvas, method: Method, bursts: u32) {
        canvas.reset(SIZE);
        canvas.camera = Camera::new(SIZE / 2.0, SIZE.y);
        self.frames_drawn += 1;
        let age = (self.frames_drawn % 60) as f32 / 60.0;

        let tint = Color::hex(0x4080ff).faded(0.3);
        let places = self.stars.iter().map(|star| star.start + star.velocity * age);
        match method {
            Method::Stamps => {
                let stamps = places.map(|place| Stamp::new(place).scale(SCALE).tint(tint));
                canvas.sprites("star", stamps);
            }
            Method::OneByOne => {
                for place in places {
                    canvas.sprite("star", place).scale(SCALE).tint(tint);
                }
            }
            Method::NotAtAll => {}
        }

        for (seed, star) in (0..bursts).zip(&self.stars) {
            canvas.particles(&BURST, star.start, age, seed);
        }
    }
}

/// The scene, and what draws it.
struct Bench {
    renderer: Renderer,
    canvas: Canvas,
    scene: Scene,
}

pub fn run(format: Format) -> Result<(), Failure> {
    let gpu = Gpu::offscreen()?;
    eprintln!("{}", gpu.name());
    let files = tickwright_mods::Vfs::new(voidlance::Voidlance::files(), &[])?;
    let sprites = Sprites::load(&files)?;
    let renderer = Renderer::new(gpu, None, &sprites)?;
    let mut bench = Bench { renderer, canvas: Canvas::new(SIZE), scene: Scene::new() };
    bench.check_that_sprites_show()?;

    let all_bursts = COUNT / BURST.count;
    for (name, method, bursts) in [
        ("stamps_and_particles", Method::Stamps, all_bursts),
        ("single_sprites_and_particles", Method::OneByOne, all_bursts),
        ("stamps", Method::Stamps, 0),
        ("particles", Method::NotAtAll, all_bursts),
    ] {
        let ms = bench.ms_per_frame(method, bursts)?;
        format.print(&format!("{name}: {ms:.2} ms a frame"), &json!({"name": name, "ours_ms": ms}));
    }

    bench.upload_against_copy()?.print(format);
    Ok(())
}

impl Bench {
    fn check_that_sprites_show(&mut self) -> Result<(), Failure> {
        self.scene.draw(&mut self.canvas, Method::Stamps, 0);
        let image = self.renderer.capture(&self.canvas, &mut Overlay::default())?;

        let covered = image.pixels().filter(|pixel| pixel.0 != self.canvas.background.0).count();
        if covered < image.pixels().len() / 2 {
            return Err("the sprites were not drawn".into());
        }
        Ok(())
    }

    fn ms_per_frame(&mut self, method: Method, bursts: u32) -> Result<f64, Failure> {
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            let draw = |canvas: &mut Canvas| self.scene.draw(canvas, method, bursts);
            let began = Instant::now();
            self.renderer.benchmark(&mut self.canvas, FRAMES, draw)?;
            times.push(ms_since(began) / f64::from(FRAMES));
        }
        Ok(median(times))
    }

    /// Compares getting the stamps to the GPU with a plain copy of as many bytes.
    fn upload_against_copy(&mut self) -> Result<Comparison, Failure> {
        let Self { renderer, canvas, scene } = self;
        let mut first_error = None;
        let upload = || {
            // Out of view, so that the GPU has next to nothing to do.
            let draw = |canvas: &mut Canvas| {
                scene.draw(canvas, Method::Stamps, 0);
                canvas.camera.centre = -SIZE;
            };
            if let Err(error) = renderer.benchmark(canvas, FRAMES, draw) {
                first_error.get_or_insert(error);
            }
        };

        // A stamp is five words.
        let source = vec![[1_u32; 5]; COUNT as usize];
        let mut target = vec![[0_u32; 5]; COUNT as usize];
        let copy = || {
            for _ in 0..FRAMES {
                black_box(&mut target).copy_from_slice(black_box(&source));
            }
        };

        let comparison = Comparison::measure("stamp_path".into(), "copy", 1, upload, copy);
        match first_error {
            Some(error) => Err(error.into()),
            None => Ok(comparison.divided_by(FRAMES)),
        }
    }
}
