//! Each renderer feature against a reference picture. `BLESS=1` writes the references anew; look
//! at them before committing.

use crate::Shelf;
use tickwright_media::{Gpu, Mips, Overlay, Picture, Renderer, Sprites, encode_png};
use tickwright_sim::{Align, Camera, Canvas, Color, Emitter, Stamp, Vec2};

const SIZE: Vec2 = Vec2::new(256.0, 160.0);
const RED: Color = Color::hex(0xff4040);
const GREEN: Color = Color::hex(0x40e060);
const BLUE: Color = Color::hex(0x4080ff);

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

fn svg(name: &str, view_box: &str, pixels: u32, body: &str) -> (String, Vec<u8>) {
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}" width="{pixels}" height="{pixels}">{body}</svg>"#
    );
    (format!("assets/textures/{name}.svg"), text.into())
}

fn shelf() -> Shelf {
    let checks = Picture::from_fn(16, 16, |x, y| {
        if (x < 8) == (y < 8) { [240, 200, 90, 255] } else { [120, 70, 40, 255] }.into()
    });
    let mut files = vec![
        // Its pivot is the foot of the pole.
        svg(
            "flag",
            "-4 -40 44 44",
            132,
            r##"<path d="M0 0V-38" stroke="#fff" stroke-width="3"/><path d="M0-38L36-28 0-18z" fill="#ddd"/>"##,
        ),
        svg("disc", "-24 -24 48 48", 96, r##"<circle r="22" fill="#fff"/>"##),
        ("assets/textures/checks.png".into(), encode_png(&checks)),
    ];
    files.extend((0..3).map(|frame| {
        svg(
            &format!("bar.{frame}"),
            "0 0 40 40",
            40,
            &format!(r##"<path d="M4 36h30v-{}H4z" fill="#fff"/>"##, 10 + 10 * frame),
        )
    }));
    // No two of these fit on one page.
    files.extend(["f44", "4e6", "48f"].map(|hue| {
        svg(
            &format!("big_{hue}"),
            "-20 -20 40 40",
            1100,
            &format!(r##"<path d="M0-19L19 0 0 19-19 0z" fill="#{hue}"/>"##),
        )
    }));
    Shelf(files)
}

fn renderer() -> Renderer {
    Renderer::new(Gpu::offscreen().unwrap(), None, &Sprites::load(&shelf()).unwrap()).unwrap()
}

/// Draws with one world unit to a pixel of `SIZE`, from the top left corner.
fn picture(renderer: &mut Renderer, viewport: Vec2, draw: impl FnOnce(&mut Canvas)) -> Picture {
    let mut canvas = Canvas::new(viewport);
    canvas.camera = Camera::new(SIZE / 2.0, SIZE.y);
    draw(&mut canvas);
    renderer.capture(&canvas, &mut Overlay::default()).unwrap()
}

/// Drivers round edges differently, so a few pixels may be off.
#[track_caller]
fn assert_alike(picture: &Picture, expected: &Picture, name: &str) {
    let off = picture
        .pixels()
        .zip(expected.pixels())
        .filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 24))
        .count();
    if picture.dimensions() != expected.dimensions() || off > picture.pixels().len() / 400 {
        let path = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
        picture.save(&path).unwrap();
        panic!("{off} pixels of {path} differ from the reference");
    }
}

#[track_caller]
fn check(name: &str, picture: &Picture) {
    let path = format!("{}/tests/media/images/{name}.png", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, encode_png(picture)).unwrap();
    }
    assert_alike(picture, &image::open(path).unwrap().into_rgba8(), name);
}

macro_rules! references {
    ($($name:ident, $draw_calls:literal: $draw:expr;)*) => {$(
        #[test]
        #[ignore = "needs a graphics driver"]
        fn $name() {
            let mut renderer = renderer();
            check(stringify!($name), &picture(&mut renderer, SIZE, $draw));
            assert_eq!(renderer.draw_calls(), $draw_calls);
        }
    )*};
}

references! {
    sprites, 1: |canvas| {
        canvas.sprite("flag", at(20, 60));
        canvas.sprite("flag", at(80, 40)).rotate(0.6).tint(RED);
        canvas.sprite("flag", at(180, 60)).stretch(-1.0, 1.0).tint(GREEN);
        canvas.sprite("flag", at(20, 150)).scale(2.0).tint(BLUE);
        canvas.sprite("flag", at(110, 140)).scale(0.3);
        canvas.sprite("checks", at(160, 120));
        canvas.sprite("missing", at(220, 120));
    };
    layers_and_blending, 1: |canvas| {
        for (step, (color, layer)) in (0..).zip([(RED, 2), (GREEN, -1), (BLUE, 0)]) {
            let offset = at(20 * (step % 2), 18 * step);
            canvas.sprite("disc", at(32, 60) + offset).tint(color).layer(layer);
            canvas.sprite("disc", at(116, 60) + offset).tint(color.faded(0.5));
            canvas.sprite("disc", at(200, 60) + offset).tint(color).additive();
        }
    };
    atlas_pages, 1: |canvas| {
        for (step, name) in (0..).zip(["big_f44", "big_4e6", "big_48f"]) {
            canvas.sprite(name, at(48 + 80 * step, 80)).scale(1.8);
        }
    };
    animation, 1: |canvas| {
        for step in 0..5 {
            canvas.sprite("bar", at(8 + 48 * step, 60)).animate(step as f32 * 0.1 + 0.01, 10.0);
        }
    };
    polygons, 1: |canvas| {
        let notched = [at(10, 20), at(60, 70), at(110, 20), at(120, 140), at(20, 130)];
        canvas.polygon(&notched, None, GREEN.faded(0.7));
        canvas.polygon(&notched.map(|point| point + at(125, 0)), Some("checks".into()), Color::WHITE);
    };
    parallax, 1: |canvas| {
        canvas.camera.centre.x -= 160.0;
        for (row, (rate, color)) in (0..).zip([(0.0, RED), (0.5, GREEN), (1.0, BLUE)]) {
            canvas.parallax(Vec2::new(rate, 1.0)).sprite("disc", at(50 - (128.0 * (1.0 - rate)) as i32, 28 + 52 * row)).tint(color);
        }
    };
    shapes, 1: |canvas| {
        canvas.line(at(10, 10), at(120, 50), 1.0, Color::WHITE);
        canvas.line(at(14, 40), at(100, 70), 9.0, RED);
        canvas.circle(at(160, 40), 24.0, GREEN);
        canvas.circle(at(220, 40), 24.0, GREEN).outline(2.0);
        canvas.rect(at(44, 120), at(60, 40), BLUE);
        canvas.rect(at(128, 120), at(60, 40), BLUE).outline(1.0);
        canvas.rect(at(208, 118), at(60, 40), BLUE).round(10.0).rotate(0.4);
    };
    text, 1: |canvas| {
        canvas.text("Left, small: Zoë, Привет", at(6, 12), 12.0, Color::WHITE).align(Align::Left);
        canvas.text("Centre", at(128, 44), 32.0, GREEN);
        canvas.text("Right", at(250, 80), 20.0, RED).align(Align::Right);
        canvas.text("Ag", at(70, 112), 80.0, BLUE);
    };
    text_zoomed_in, 1: |canvas| {
        canvas.camera.height = 5.0;
        canvas.text("Rg", SIZE / 2.0 - Vec2::Y * 0.4, 4.5, Color::WHITE);
    };
    particles, 3: |canvas| {
        let fountain = Emitter::new("disc", 200).life(1.0, 1.4).speed(120.0, 200.0).spread(0.3).gravity(0.0, 220.0).scale(0.1, 0.05).tint(BLUE, Color::WHITE);
        let burst = Emitter::new("disc", 70).life(0.8, 1.0).speed(20.0, 220.0).drag(4.0).scale(0.3, 0.1).tint(RED, GREEN).additive();
        canvas.rect(at(128, 150), at(256, 20), Color::hex(0x404040));
        [0.15, 0.5, 0.9, 5.0].into_iter().for_each(|age| _ = canvas.particles(&fountain, at(60, 140), age, 1).rotate(-1.57));
        canvas.particles(&burst, at(185, 75), 0.4, 2);
        canvas.layer(1).rect(at(185, 75), at(110, 6), Color::WHITE);
    };
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_denser_or_resized_picture_shows_the_same_world() {
    let draw = |canvas: &mut Canvas| {
        canvas.sprite("flag", at(20, 110)).scale(2.0);
        canvas.circle(at(130, 80), 30.0, GREEN).outline(4.0);
        canvas.text("2x", at(210, 80), 50.0, RED);
    };
    let mut renderer = renderer();
    let [plain, dense, wide] = [SIZE, SIZE * 2.0, SIZE + at(100, 0)]
        .map(|viewport| picture(&mut renderer, viewport, draw));
    check("high_density", &dense);
    assert_alike(&image::imageops::crop_imm(&wide, 50, 0, 256, 160).to_image(), &plain, "wide");
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_hundred_thousand_mixed_items_take_one_draw_call_and_no_size_is_an_error() {
    let mut renderer = renderer();
    picture(&mut renderer, SIZE, |canvas| {
        for step in 0..50_000 {
            canvas
                .layer((step % 7) as i16)
                .sprite(["flag", "big_f44", "checks"][step as usize % 3], at(step, 0))
                .additive();
            canvas.circle(at(step, 9), 1.0, RED);
        }
    });
    assert_eq!(renderer.draw_calls(), 1);
    assert!(
        renderer
            .capture(&Canvas::new(Vec2::ZERO), &mut Overlay::default())
            .unwrap_err()
            .to_string()
            .contains("0x0")
    );
}

#[test]
#[ignore = "needs a graphics driver"]
fn stamps_look_as_single_sprites_do_in_any_layer_and_parallax() {
    let copies = || {
        (0..12).map(|step| {
            (
                at(20 * step, 9 * step),
                Vec2::from_angle(step as f32),
                0.5 + step as f32 / 9.0,
                [RED, BLUE.faded(0.6)][step as usize % 2],
            )
        })
    };
    let mut renderer = renderer();
    let [single, stamped] = [false, true].map(|is_stamped| {
        picture(&mut renderer, SIZE, |canvas| {
            canvas.layer(1).circle(at(120, 70), 20.0, GREEN);
            for (name, rate, additive) in [("flag", 1.0, false), ("disc", 0.6, true)] {
                canvas.layer(0).parallax(Vec2::splat(rate));
                if !is_stamped {
                    canvas.sprites(name, []);
                }
                if is_stamped {
                    let stamps = copies().map(|(at, way, size, tint)| {
                        Stamp::new(at).face(way).scale(size).tint(tint)
                    });
                    canvas.sprites(name, stamps).stretch(1.5, 0.7).additive = additive;
                }
                for (at, way, size, tint) in copies().filter(|_| !is_stamped) {
                    canvas
                        .sprite(name, at)
                        .stretch(1.5 * size, 0.7 * size)
                        .face(way)
                        .tint(tint)
                        .additive = additive;
                }
                canvas.line(at(0, 0), SIZE, 4.0, Color::WHITE);
            }
        })
    });
    assert_alike(&stamped, &single, "stamps");
    // Stamps, a line, stamps, and the other line together with the circle.
    assert_eq!(renderer.draw_calls(), 4);
}

#[test]
#[ignore = "needs a graphics driver"]
fn the_nearest_mip_looks_as_blended_ones_do_at_every_size() {
    let sprites = Sprites::load(&shelf()).unwrap();
    let [blended, nearest] = [Mips::Blended, Mips::Nearest].map(|mips| {
        let renderer = Renderer::with_mips(Gpu::offscreen().unwrap(), None, &sprites, mips);
        picture(&mut renderer.unwrap(), SIZE, |canvas| {
            // Near each mip's own size, and far below the last.
            for (x, scale) in [(50, 1.5), (130, 0.77), (180, 0.38), (210, 0.19), (235, 0.08)] {
                canvas.sprite("disc", at(x, 50)).scale(scale).tint(GREEN);
            }
            for (step, name) in (0..).zip(["big_f44", "big_4e6", "big_48f"]) {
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
    });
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
        let picture = renderer.capture(&canvas, &mut overlay).unwrap();
        [10, 30, 59, 60, 79, 80].map(|n| [0, 1, 2].map(|hue| picture[(n, n)][hue] / 100))
    };
    let red = [2, 0, 0];
    let green = [0, 2, 0];
    let bare = [0, 0, 1];
    let veiled = [1, 0, 0];
    assert_eq!(diagonal(), [red, red, bare, veiled, veiled, bare]);
    texture.set_partial([1, 1], plain(1, Color32::GREEN), TextureOptions::NEAREST);
    assert_eq!(diagonal()[..2], [red, green]);
    drop(texture);
    diagonal();
    assert_eq!(diagonal()[..2], [bare, bare]);
}

#[test]
fn a_broken_picture_is_named() {
    for path in ["assets/textures/bad.svg", "assets/textures/bad.png"] {
        let error = Sprites::load(&Shelf(vec![(path.into(), b"<svg".to_vec())])).err().unwrap();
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
        let error = renderer.capture(&canvas, &mut Overlay::default()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    renderer.capture(&Canvas::new(SIZE), &mut Overlay::default()).unwrap();
}
