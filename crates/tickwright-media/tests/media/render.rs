//! Each renderer feature against a reference image. `BLESS=1` writes the references anew; look
//! at them before committing.

use crate::MemoryFiles;
use image::Rgba;
use tickwright_media::{
    Gpu, Image, Mips, Overlay, Pane, Renderer, Sprites, encode_png, paint_canvas,
};
use tickwright_sim::{Align, Camera, Canvas, Color, Emitter, Stamp, Vec2};

const SIZE: Vec2 = Vec2::new(256.0, 160.0);
const RED: Color = Color::hex(0xff4040);
const GREEN: Color = Color::hex(0x40e060);
const BLUE: Color = Color::hex(0x4080ff);
const BIG_SPRITES: [&str; 3] = ["big_f44", "big_4e6", "big_48f"];

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

fn svg(name: &str, view_box: &str, pixels: u32, body: &str) -> (String, Vec<u8>) {
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}" width="{pixels}" height="{pixels}">{body}</svg>"#
    );
    (format!("assets/textures/{name}.svg"), text.into())
}

fn load_sprites() -> Sprites {
    let checks = Image::from_fn(16, 16, |x, y| {
        let is_light = (x < 8) == (y < 8);
        if is_light { Rgba([240, 200, 90, 255]) } else { Rgba([120, 70, 40, 255]) }
    });
    // Its pivot is the foot of the pole.
    let flag = r##"<path d="M0 0V-38" stroke="#fff" stroke-width="3"/><path d="M0-38L36-28 0-18z" fill="#ddd"/>"##;
    let mut files = vec![
        svg("flag", "-4 -40 44 44", 132, flag),
        svg("disc", "-24 -24 48 48", 96, r##"<circle r="22" fill="#fff"/>"##),
        ("assets/textures/checks.png".into(), encode_png(&checks)),
    ];

    for frame in 0..3 {
        let height = 10 + 10 * frame;
        let bar = format!(r##"<path d="M4 36h30v-{height}H4z" fill="#fff"/>"##);
        files.push(svg(&format!("bar.{frame}"), "0 0 40 40", 40, &bar));
    }
    // No two of these fit on one page.
    for hue in ["f44", "4e6", "48f"] {
        let diamond = format!(r##"<path d="M0-19L19 0 0 19-19 0z" fill="#{hue}"/>"##);
        files.push(svg(&format!("big_{hue}"), "-20 -20 40 40", 1100, &diamond));
    }
    Sprites::load(&MemoryFiles::of_game(files)).unwrap()
}

fn renderer() -> Renderer {
    Renderer::new(Gpu::offscreen().unwrap(), None, &load_sprites()).unwrap()
}

/// Draws with one world unit to a pixel of `SIZE`, from the top left corner.
fn render(renderer: &mut Renderer, viewport: Vec2, draw: impl FnOnce(&mut Canvas)) -> Image {
    let mut canvas = Canvas::new(viewport);
    canvas.camera = Camera::new(SIZE / 2.0, SIZE.y);
    draw(&mut canvas);
    renderer.capture(&canvas, &mut Overlay::default()).unwrap()
}

fn error_of_drawing(renderer: &mut Renderer, canvas: &Canvas) -> String {
    renderer.capture(canvas, &mut Overlay::default()).unwrap_err().to_string()
}

/// Drivers round edges differently, so a few pixels may be off.
#[track_caller]
fn assert_alike(actual: &Image, expected: &Image, name: &str) {
    const CHANNEL_TOLERANCE: u8 = 24;
    let mut differing = 0;
    for (got, wanted) in actual.pixels().zip(expected.pixels()) {
        if (0..4).any(|channel| got[channel].abs_diff(wanted[channel]) > CHANNEL_TOLERANCE) {
            differing += 1;
        }
    }

    let allowed = actual.pixels().len() / 400;
    if actual.dimensions() != expected.dimensions() || differing > allowed {
        let path = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
        actual.save(&path).unwrap();
        panic!("{differing} pixels of {path} differ from the reference");
    }
}

#[track_caller]
fn assert_like_reference(name: &str, actual: &Image) {
    let path = format!("{}/tests/media/images/{name}.png", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, encode_png(actual)).unwrap();
    }
    assert_alike(actual, &image::open(path).unwrap().into_rgba8(), name);
}

/// Draws a scene, compares it with the reference image `name`, and returns how many draw calls it took.
#[track_caller]
fn check_scene(name: &str, draw: impl FnOnce(&mut Canvas)) -> usize {
    let mut renderer = renderer();
    assert_like_reference(name, &render(&mut renderer, SIZE, draw));
    renderer.draw_calls()
}

#[test]
#[ignore = "needs a graphics driver"]
fn sprites() {
    let draw_calls = check_scene("sprites", |canvas| {
        canvas.sprite("flag", at(20, 60));
        canvas.sprite("flag", at(80, 40)).rotate(0.6).tint(RED);
        canvas.sprite("flag", at(180, 60)).stretch(-1.0, 1.0).tint(GREEN);
        canvas.sprite("flag", at(20, 150)).scale(2.0).tint(BLUE);
        canvas.sprite("flag", at(110, 140)).scale(0.3);
        canvas.sprite("checks", at(160, 120));
        canvas.sprite("missing", at(220, 120));
    });
    assert_eq!(draw_calls, 1);
}

#[test]
#[ignore = "needs a graphics driver"]
fn layers_and_blending() {
    let draw_calls = check_scene("layers_and_blending", |canvas| {
        for (step, (color, layer)) in (0..).zip([(RED, 2), (GREEN, -1), (BLUE, 0)]) {
            let offset = at(20 * (step % 2), 18 * step);
            canvas.sprite("disc", at(32, 60) + offset).tint(color).layer(layer);
            canvas.sprite("disc", at(116, 60) + offset).tint(color.faded(0.5));
            canvas.sprite("disc", at(200, 60) + offset).tint(color).additive();
        }
    });
    assert_eq!(draw_calls, 1);
}

#[test]
#[ignore = "needs a graphics driver"]
fn atlas_pages() {
    let draw_calls = check_scene("atlas_pages", |canvas| {
        for (step, name) in (0..).zip(BIG_SPRITES) {
            canvas.sprite(name, at(48 + 80 * step, 80)).scale(1.8);
        }
    });
    assert_eq!(draw_calls, 1);
}

#[test]
#[ignore = "needs a graphics driver"]
fn animation() {
    let draw_calls = check_scene("animation", |canvas| {
        for step in 0..5 {
            canvas.sprite("bar", at(8 + 48 * step, 60)).animate(step as f32 * 0.1 + 0.01, 10.0);
        }
    });
    assert_eq!(draw_calls, 1);
}

#[test]
#[ignore = "needs a graphics driver"]
fn polygons() {
    let draw_calls = check_scene("polygons", |canvas| {
        let notched = [at(10, 20), at(60, 70), at(110, 20), at(120, 140), at(20, 130)];
        canvas.polygon(&notched, None, GREEN.faded(0.7));
        let shifted = notched.map(|point| point + at(125, 0));
        canvas.polygon(&shifted, Some("checks".into()), Color::WHITE);
    });
    assert_eq!(draw_calls, 1);
}

#[test]
#[ignore = "needs a graphics driver"]
fn parallax() {
    let draw_calls = check_scene("parallax", |canvas| {
        canvas.camera.centre.x -= 160.0;
        for (row, (rate, color)) in (0..).zip([(0.0, RED), (0.5, GREEN), (1.0, BLUE)]) {
            let x = 50 - (128.0 * (1.0 - rate)) as i32;
            canvas.parallax(Vec2::new(rate, 1.0)).sprite("disc", at(x, 28 + 52 * row)).tint(color);
        }
    });
    assert_eq!(draw_calls, 1);
}

#[test]
#[ignore = "needs a graphics driver"]
fn shapes() {
    let draw_calls = check_scene("shapes", |canvas| {
        canvas.line(at(10, 10), at(120, 50), 1.0, Color::WHITE);
        canvas.line(at(14, 40), at(100, 70), 9.0, RED);
        canvas.circle(at(160, 40), 24.0, GREEN);
        canvas.circle(at(220, 40), 24.0, GREEN).outline(2.0);
        canvas.rect(at(44, 120), at(60, 40), BLUE);
        canvas.rect(at(128, 120), at(60, 40), BLUE).outline(1.0);
        canvas.rect(at(208, 118), at(60, 40), BLUE).round(10.0).rotate(0.4);
    });
    assert_eq!(draw_calls, 1);
}

#[test]
#[ignore = "needs a graphics driver"]
fn text() {
    let draw_calls = check_scene("text", |canvas| {
        canvas.text("Left, small: Zoë, Привет", at(6, 12), 12.0, Color::WHITE).align(Align::Left);
        canvas.text("Centre", at(128, 44), 32.0, GREEN);
        canvas.text("Right", at(250, 80), 20.0, RED).align(Align::Right);
        canvas.text("Ag", at(70, 112), 80.0, BLUE);
    });
    assert_eq!(draw_calls, 1);
}

#[test]
#[ignore = "needs a graphics driver"]
fn text_zoomed_in() {
    let draw_calls = check_scene("text_zoomed_in", |canvas| {
        canvas.camera.height = 5.0;
        canvas.text("Rg", SIZE / 2.0 - Vec2::Y * 0.4, 4.5, Color::WHITE);
    });
    assert_eq!(draw_calls, 1);
}

#[test]
#[ignore = "needs a graphics driver"]
fn particles() {
    let draw_calls = check_scene("particles", |canvas| {
        let fountain = Emitter::new("disc", 200)
            .life(1.0, 1.4)
            .speed(120.0, 200.0)
            .spread(0.3)
            .gravity(0.0, 220.0)
            .scale(0.1, 0.05)
            .tint(BLUE, Color::WHITE);
        let burst = Emitter::new("disc", 70)
            .life(0.8, 1.0)
            .speed(20.0, 220.0)
            .drag(4.0)
            .scale(0.3, 0.1)
            .tint(RED, GREEN)
            .additive();
        canvas.rect(at(128, 150), at(256, 20), Color::hex(0x404040));
        for age in [0.15, 0.5, 0.9, 5.0] {
            canvas.particles(&fountain, at(60, 140), age, 1).rotate(-1.57);
        }
        canvas.particles(&burst, at(185, 75), 0.4, 2);
        canvas.layer(1).rect(at(185, 75), at(110, 6), Color::WHITE);
    });
    assert_eq!(draw_calls, 3);
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_denser_or_resized_viewport_shows_the_same_world() {
    let draw = |canvas: &mut Canvas| {
        canvas.sprite("flag", at(20, 110)).scale(2.0);
        canvas.circle(at(130, 80), 30.0, GREEN).outline(4.0);
        canvas.text("2x", at(210, 80), 50.0, RED);
    };
    let mut renderer = renderer();
    let plain = render(&mut renderer, SIZE, draw);
    let dense = render(&mut renderer, SIZE * 2.0, draw);
    let wide = render(&mut renderer, SIZE + at(100, 0), draw);

    assert_like_reference("high_density", &dense);
    let middle_of_wide = image::imageops::crop_imm(&wide, 50, 0, 256, 160).to_image();
    assert_alike(&middle_of_wide, &plain, "wide");
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_hundred_thousand_mixed_items_take_one_draw_call_and_no_size_is_an_error() {
    let mut renderer = renderer();
    render(&mut renderer, SIZE, |canvas| {
        let names = ["flag", "big_f44", "checks"].into_iter().cycle();
        for (step, name) in (0..50_000).zip(names) {
            canvas.layer((step % 7) as i16).sprite(name, at(step, 0)).additive();
            canvas.circle(at(step, 9), 1.0, RED);
        }
    });
    assert_eq!(renderer.draw_calls(), 1);

    let error = error_of_drawing(&mut renderer, &Canvas::new(Vec2::ZERO));
    assert!(error.contains("0x0"), "{error}");
}

/// Where and how one copy of a sprite is drawn.
struct Placement {
    at: Vec2,
    facing: Vec2,
    scale: f32,
    tint: Color,
}

fn placements() -> impl Iterator<Item = Placement> {
    (0..12).map(|step| Placement {
        at: at(20 * step, 9 * step),
        facing: Vec2::from_angle(step as f32),
        scale: 0.5 + step as f32 / 9.0,
        tint: if step % 2 == 0 { RED } else { BLUE.faded(0.6) },
    })
}

fn draw_one_by_one(canvas: &mut Canvas, name: &str, is_additive: bool) {
    // A batch of no stamps changes nothing.
    canvas.sprites(name, []);
    for Placement { at, facing, scale, tint } in placements() {
        let sprite = canvas.sprite(name, at).stretch(1.5 * scale, 0.7 * scale);
        sprite.face(facing).tint(tint).additive = is_additive;
    }
}

fn draw_as_stamps(canvas: &mut Canvas, name: &str, is_additive: bool) {
    let stamps = placements()
        .map(|copy| Stamp::new(copy.at).face(copy.facing).scale(copy.scale).tint(copy.tint));
    canvas.sprites(name, stamps).stretch(1.5, 0.7).additive = is_additive;
}

#[test]
#[ignore = "needs a graphics driver"]
fn stamps_look_as_single_sprites_do_in_any_layer_and_parallax() {
    let scene = |canvas: &mut Canvas, draw_copies: fn(&mut Canvas, &str, bool)| {
        canvas.layer(1).circle(at(120, 70), 20.0, GREEN);
        for (name, parallax, is_additive) in [("flag", 1.0, false), ("disc", 0.6, true)] {
            canvas.layer(0).parallax(Vec2::splat(parallax));
            draw_copies(canvas, name, is_additive);
            canvas.line(at(0, 0), SIZE, 4.0, Color::WHITE);
        }
    };
    let mut renderer = renderer();
    let single = render(&mut renderer, SIZE, |canvas| scene(canvas, draw_one_by_one));
    let stamped = render(&mut renderer, SIZE, |canvas| scene(canvas, draw_as_stamps));

    assert_alike(&stamped, &single, "stamps");
    // Stamps, a line, stamps, and the other line together with the circle.
    assert_eq!(renderer.draw_calls(), 4);
}

#[test]
#[ignore = "needs a graphics driver"]
fn the_nearest_mip_looks_as_blended_ones_do_at_every_size() {
    let sprites = load_sprites();
    let render_with = |mips| {
        let renderer = Renderer::with_mips(Gpu::offscreen().unwrap(), None, &sprites, mips);
        render(&mut renderer.unwrap(), SIZE, |canvas| {
            // Near each mip's own size, and far below the last.
            for (x, scale) in [(50, 1.5), (130, 0.77), (180, 0.38), (210, 0.19), (235, 0.08)] {
                canvas.sprite("disc", at(x, 50)).scale(scale).tint(GREEN);
            }
            for (step, name) in (0..).zip(BIG_SPRITES) {
                canvas.sprites(name, [Stamp::new(at(24 + 44 * step, 130))]);
            }
            canvas.particles(&Emitter::new("big_f44", 9).speed(30.0, 60.0), at(190, 60), 0.2, 1);
            canvas.polygon(
                &[at(140, 150), at(190, 150), at(160, 100)],
                Some("big_48f".into()),
                RED,
            );
            canvas.text("Ag", at(220, 130), 30.0, Color::WHITE);
            canvas.circle(at(100, 95), 9.0, BLUE);
        })
    };

    let blended = render_with(Mips::Blended);
    let nearest = render_with(Mips::Nearest);
    assert_alike(&nearest, &blended, "nearest_mip");
}

#[test]
#[ignore = "needs a graphics driver"]
fn an_overlay_is_scaled_clipped_and_blended_and_its_textures_change() {
    use egui::{Color32, ColorImage, Rect, TextureOptions, pos2};
    let context = egui::Context::default();
    let mut overlay = Overlay::default();
    let mut renderer = renderer();
    context.set_pixels_per_point(2.0);
    let plain = |side, color| ColorImage::filled([side; 2], color);
    let mut texture = context.load_texture("", plain(2, Color32::RED), TextureOptions::NEAREST);
    let square = |from, to| Rect::from_min_max(pos2(from, from), pos2(to, to));
    let id = texture.id();
    let mut canvas = Canvas::new(SIZE);
    canvas.background = Color::hex(0x000080);

    let mut diagonal = || {
        let output = context.run_ui(Default::default(), |ui| {
            let painter = ui.ctx().debug_painter();
            painter.image(id, square(0.0, 20.0), square(0.0, 1.0), Color32::WHITE);
            let veil = Color32::from_rgba_premultiplied(128, 0, 0, 128);
            for clip in [square(30.0, 40.0), square(500.0, 600.0)] {
                painter.with_clip_rect(clip).rect_filled(square(0.0, 900.0), 0.0, veil);
            }
        });
        overlay.update(&context, output);
        let image = renderer.capture(&canvas, &mut overlay).unwrap();
        // The red, green and blue of some pixels on the diagonal, in hundreds.
        [10, 30, 59, 60, 79, 80].map(|distance| {
            let Rgba([red, green, blue, _]) = image[(distance, distance)];
            [red / 100, green / 100, blue / 100]
        })
    };
    let red = [2, 0, 0];
    let green = [0, 2, 0];
    let bare = [0, 0, 1];
    let veiled = [1, 0, 0];
    assert_eq!(diagonal(), [red, red, bare, veiled, veiled, bare]);

    texture.set_partial([1, 1], plain(1, Color32::GREEN), TextureOptions::NEAREST);
    assert_eq!(diagonal()[..2], [red, green]);

    // A texture is freed after the frame in which it is dropped.
    drop(texture);
    diagonal();
    assert_eq!(diagonal()[..2], [bare, bare]);
}

#[test]
fn a_broken_image_is_named() {
    for path in ["assets/textures/bad.svg", "assets/textures/bad.png"] {
        let files = MemoryFiles::of_game([(path, b"<svg".to_vec())]);
        let error = Sprites::load(&files).err().unwrap();
        assert!(error.to_string().starts_with(path), "{error}");
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_canvas_that_no_buffer_would_hold_is_refused_by_name_and_the_next_is_drawn() {
    let mut renderer = renderer();
    let mut sparks = Canvas::new(SIZE);
    sparks.particles(&Emitter::new("disc", 100_000_000), Vec2::ZERO, 0.1, 1);
    let mut prose = Canvas::new(SIZE);
    prose.text("x".repeat(6_000_000), Vec2::ZERO, 1.0, RED);
    for (canvas, expected) in [(sparks, "100000000 particles"), (prose, "6000000 shapes and")] {
        let error = error_of_drawing(&mut renderer, &canvas);
        assert!(error.contains(expected), "{error}");
    }
    renderer.capture(&Canvas::new(SIZE), &mut Overlay::default()).unwrap();
}

/// A disc of `color` that is wider than the canvas, on a background that shows only above and below.
fn disc_on(background: Color, color: Color, size: Vec2) -> Canvas {
    let mut canvas = Canvas::new(size);
    canvas.camera = Camera::new(at(500, -300), size.y);
    canvas.background = background;
    canvas.circle(canvas.camera.centre, 0.4 * size.y, color);
    canvas
}

#[test]
#[ignore = "needs a graphics driver"]
fn panes_and_a_canvas_within_the_overlay_each_keep_to_their_rectangle() {
    use egui::{Color32, Rect, pos2};

    let left = disc_on(BLUE, RED, at(60, 160));
    let right = disc_on(RED, GREEN, at(60, 160));
    let run = |paint: &dyn Fn(&egui::Painter)| {
        let context = egui::Context::default();
        let mut overlay = Overlay::default();
        let output = context.run_ui(Default::default(), |ui| paint(ui.painter()));
        overlay.update(&context, output);
        overlay
    };
    let mut band = run(&|painter| {
        let too_wide = Rect::from_min_max(pos2(0.0, 150.0), pos2(500.0, 160.0));
        painter.rect_filled(too_wide, 0.0, Color32::WHITE);
    });
    let mut menu = run(&|painter| {
        let rect = Rect::from_min_max(pos2(200.0, 20.0), pos2(240.0, 120.0));
        paint_canvas(painter, rect, disc_on(GREEN, BLUE, at(40, 100)));
        painter.rect_filled(rect.with_min_y(115.0), 0.0, Color32::WHITE);
    });

    let right = Pane { corner: at(100, 0), canvas: &right, overlay: Some(&mut band) };
    let image =
        renderer().capture_panes(SIZE, &mut [Pane::whole(&left), right], &mut menu).unwrap();
    let color_at = |x, y| Color(image[(x, y)].0);
    assert_eq!([color_at(30, 5), color_at(59, 80), color_at(60, 80)], [BLUE, RED, Color::BLACK]);
    assert_eq!([color_at(130, 5), color_at(100, 80), color_at(99, 80)], [RED, GREEN, Color::BLACK]);
    assert_eq!([color_at(159, 155), color_at(160, 155)], [Color::WHITE, Color::BLACK]);
    assert_eq!(
        [color_at(220, 22), color_at(239, 70), color_at(240, 70)],
        [GREEN, BLUE, Color::BLACK]
    );
    assert_eq!(color_at(220, 118), Color::WHITE);
}
