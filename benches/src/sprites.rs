//! A million moving sprites and a million particles, offscreen at 1080p.

use crate::{Failure, race::Comparison, race::median};
use std::hint::black_box;
use std::time::Instant;
use tickwright::{Camera, Canvas, Color, Emitter, Game, Rng, Stamp, Vec2};
use tickwright_media::{Gpu, Overlay, Renderer, Sprites};

const COUNT: u32 = 1_000_000;
const SIZE: Vec2 = Vec2::new(1920.0, 1080.0);
/// Makes Voidlance's star four pixels across.
const SCALE: f32 = 0.5;
const BURST: Emitter = Emitter::new("star", 1000).life(1.0, 2.0).scale(SCALE, SCALE).additive();
const FRAMES: u32 = 30;

#[derive(Clone, Copy, PartialEq)]
enum Path {
    Stamps,
    Singly,
    Neither,
}

/// Each sprite's first place and its velocity.
struct Scene(Vec<[Vec2; 2]>, u32);

impl Scene {
    fn fill(&mut self, canvas: &mut Canvas, path: Path, bursts: u32) {
        canvas.reset(SIZE);
        canvas.camera = Camera::new(SIZE / 2.0, SIZE.y);
        self.1 += 1;
        let age = (self.1 % 60) as f32 / 60.0;
        let tint = Color::hex(0x4080ff).faded(0.3);
        let places = self.0.iter().map(|[start, velocity]| *start + *velocity * age);
        match path {
            Path::Stamps => {
                _ = canvas.sprites("star", places.map(|at| Stamp::new(at).scale(SCALE).tint(tint)))
            }
            Path::Singly => {
                places.for_each(|at| _ = canvas.sprite("star", at).scale(SCALE).tint(tint))
            }
            Path::Neither => {}
        }
        for (seed, [at, _]) in (0..bursts).zip(&self.0) {
            canvas.particles(&BURST, *at, age, seed);
        }
    }
}

pub fn run(json: bool) -> Result<(), Failure> {
    let gpu = Gpu::offscreen()?;
    let mut rng = Rng::new(1);
    eprintln!("{}", gpu.name());
    let sprites = Sprites::load(&tickwright_mods::Vfs::new(voidlance::Voidlance::files(), &[])?)?;
    let mut renderer = Renderer::new(gpu, None, &sprites)?;
    let mut canvas = Canvas::new(SIZE);
    let mut point = || Vec2::new(rng.unit(), rng.unit());
    let mut scene =
        Scene((0..COUNT).map(|_| [point() * SIZE, (point() - 0.5) * 40.0]).collect(), 0);
    let bursts = COUNT / BURST.count;
    scene.fill(&mut canvas, Path::Stamps, 0);
    let drawn = renderer.capture(&canvas, &mut Overlay::default())?;
    if drawn.pixels().filter(|it| it.0 != canvas.background.0).count() < drawn.pixels().len() / 2 {
        return Err("the sprites were not drawn".into());
    }
    for (name, path, bursts) in [
        ("stamps_and_particles", Path::Stamps, bursts),
        ("single_sprites_and_particles", Path::Singly, bursts),
        ("stamps", Path::Stamps, 0),
        ("particles", Path::Neither, bursts),
    ] {
        let mut round = |_| {
            let began = Instant::now();
            renderer.rehearse(&mut canvas, FRAMES, |canvas| scene.fill(canvas, path, bursts))?;
            Ok(began.elapsed().as_secs_f64() * 1e3 / f64::from(FRAMES))
        };
        let ms = median((0..9).map(&mut round).collect::<Result<_, Failure>>()?);
        match json {
            true => println!("{}", serde_json::json!({"name": name, "ours_ms": ms})),
            false => println!("{name}: {ms:.2} ms a frame"),
        }
    }
    // Out of view, so that the GPU has next to nothing to do.
    let data = vec![[1_u32; 5]; COUNT as usize];
    let mut copy = vec![[0; 5]; COUNT as usize];
    let mut failure = Ok(());
    let ours = || {
        let fill = |canvas: &mut Canvas| {
            scene.fill(canvas, Path::Stamps, 0);
            canvas.camera.centre = -SIZE;
        };
        failure = std::mem::replace(&mut failure, Ok(())).and(renderer.rehearse(
            &mut canvas,
            FRAMES,
            fill,
        ));
    };
    let plain = || (0..FRAMES).for_each(|_| black_box(&mut copy).copy_from_slice(black_box(&data)));
    Comparison::measure("stamp_path".into(), "copy", 1, ours, plain).divided(FRAMES).print(json);
    Ok(failure?)
}
