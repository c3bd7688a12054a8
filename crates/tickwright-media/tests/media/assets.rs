//! Pictures and sounds as editors save them: each works, or is named.

use egui::load::{ImageLoader, ImagePoll};
use image::ImageFormat;
use std::borrow::Cow;
use tickwright_media::{Mixer, Picture, Sounds, SpriteLoader, Sprites, Volumes, encode_png};
use tickwright_sim::{Canvas, Error, Files, Layer, Soundscape, Vec2};

const RED: [u8; 4] = [255, 0, 0, 255];
const CLEAR: [u8; 4] = [0; 4];

struct Mod(&'static str, Vec<(&'static str, Vec<u8>)>);

impl Layer for Mod {
    fn name(&self) -> &str {
        self.0
    }

    fn paths(&self) -> Vec<String> {
        self.1.iter().map(|(path, _)| path.to_string()).collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.1.iter().find(|(known, _)| *known == path).map(|(_, bytes)| bytes.clone().into()))
    }
}

struct Mods(Vec<Mod>);

impl Files for Mods {
    fn layers(&self) -> Vec<&dyn Layer> {
        self.0.iter().map(|it| it as _).collect()
    }
}

fn one_file(path: &'static str, bytes: Vec<u8>) -> Mods {
    Mods(vec![Mod("mine", vec![(path, bytes)])])
}

fn svg(body: &str) -> Vec<u8> {
    format!("<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'>{body}</svg>").into()
}

fn image(link: &str) -> Vec<u8> {
    svg(&format!("<image width='40' height='40' href='{link}'/>"))
}

fn embedded(mime: &str, bytes: &[u8]) -> Vec<u8> {
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    image(&format!("data:{mime},{escaped}"))
}

fn red_png() -> Vec<u8> {
    encode_png(&Picture::from_pixel(4, 4, RED.into()))
}

fn red_jpeg() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let picture = image::RgbImage::from_pixel(8, 8, [255, 0, 0].into());
    picture.write_to(&mut file, ImageFormat::Jpeg).unwrap();
    file.into_inner()
}

/// The pixels of the sprite `it`.
fn pixels(files: &Mods) -> Vec<[u8; 4]> {
    let loader = SpriteLoader(Sprites::load(files).unwrap());
    let loaded = loader.load(&egui::Context::default(), "sprite://it", Default::default());
    let Ok(ImagePoll::Ready { image }) = loaded else { panic!("it is not ready") };
    image.pixels().iter().map(egui::Color32::to_array).collect()
}

fn is_red(files: &Mods) -> bool {
    pixels(files).iter().all(|pixel| pixel.iter().zip(RED).all(|(a, b)| a.abs_diff(b) < 8))
}

fn problems(files: &Mods) -> Vec<String> {
    tickwright_media::check_assets(files).iter().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_named(files: &Mods, expected: &str) {
    let [problem] = &problems(files)[..] else { panic!("{:?}", problems(files)) };
    assert!(problem.starts_with("mine/assets/") && problem.contains(expected), "{problem}");
}

#[test]
fn svg_text_is_drawn_in_the_games_typeface_whatever_font_it_names() {
    let text = |attributes: &str| {
        let body = format!("<text y='30' font-size='30' {attributes}>Hi</text>");
        pixels(&one_file("assets/textures/it.svg", svg(&body)))
    };
    let ink = |pixels: &[[u8; 4]]| pixels.iter().filter(|pixel| pixel[3] > 128).count();
    let plain = text("");
    assert!(ink(&plain) > 100);
    assert!(plain == text("font-family='DejaVu Serif'"));
    assert!(ink(&text("font-weight='bold'")) > ink(&plain));
}

#[test]
fn an_svg_shows_images_that_it_embeds_or_that_its_mod_has() {
    let inner = svg("<rect width='40' height='40' fill='red'/>");
    for file in [
        embedded("image/png", &red_png()),
        embedded("image/jpeg", &red_jpeg()),
        embedded("image/png", &red_jpeg()),
        embedded("image/svg+xml", &inner),
        image("it.png"),
        image("../../Art/my%20red.png"),
    ] {
        let files = Mods(vec![Mod(
            "mine",
            vec![
                ("art/my red.png", red_png()),
                ("assets/textures/it.png", red_png()),
                ("assets/textures/it.svg", file),
            ],
        )]);
        assert!(is_red(&files) && pixels(&files).len() == 40 * 40);
        assert_eq!(problems(&files), [""; 0]);
    }
}

#[test]
fn an_svg_never_shows_a_file_from_outside_its_mod() {
    let real = format!("{}/outside.png", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&real, red_png()).unwrap();
    for link in [real.clone(), format!("file://{real}"), "../../../other/red.png".into()] {
        for file in [image(&link), embedded("image/svg+xml", &image(&link))] {
            let mut files = one_file("assets/textures/it.svg", file);
            files.0.push(Mod("other", vec![("red.png", red_png())]));
            assert!(pixels(&files).iter().all(|&pixel| pixel == CLEAR));
            assert_named(&files, "is left out: its game or mod has no picture at that path");
        }
    }
}

#[test]
fn what_an_svg_cannot_show_is_named_and_the_rest_is_drawn() {
    for (file, expected) in [
        (svg("<text y='30'>a 漢</text>"), "no `漢` (U+6F22)"),
        (svg("<flowRoot><flowPara>Hi</flowPara></flowRoot>"), "<flowRoot> is not drawn"),
        (embedded("image/png", &red_png()[..40]), "an embedded image is left out"),
        (embedded("image/gif", b"GIF89a"), "the format Gif"),
    ] {
        let files = one_file("assets/textures/it.svg", file);
        assert_named(&files, expected);
        assert_eq!(Sprites::load(&files).unwrap().flaws().len(), 1);
    }
}

#[test]
fn an_svg_fills_its_view_box_although_its_pixels_have_another_shape() {
    let file = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 10' width='8' height='8'>\
                <rect width='20' height='10' fill='red'/></svg>";
    assert!(is_red(&one_file("assets/textures/it.svg", file.into())));
}

#[test]
fn a_jpeg_is_a_sprite_under_any_of_its_names() {
    for path in ["assets/textures/it.jpg", "assets/textures/it.jpeg", "assets/textures/it.png"] {
        assert!(is_red(&one_file(path, red_jpeg())), "{path}");
    }
}

#[test]
fn a_mods_still_picture_replaces_an_earlier_animation() {
    let frames = ["assets/textures/it.0.png", "assets/textures/it.1.png"].map(|it| (it, red_png()));
    let mut files = one_file("assets/textures/it.png", red_png());
    files.0.insert(0, Mod("", frames.into()));
    assert!(Sprites::load(&files).unwrap().names().eq(["it"]));
}

#[test]
fn pictures_too_large_for_memory_together_are_refused_before_they_are_drawn() {
    let large = b"<svg xmlns='http://www.w3.org/2000/svg' width='2000' height='2000'/>";
    let files = (0..130).map(|n| (format!("assets/textures/{n}.svg"), large.to_vec()));
    let error = Sprites::load(&crate::Shelf(files.collect())).err().unwrap().to_string();
    assert!(error.contains("more than 500 million pixels"), "{error}");
}

/// `format` is the pixel format's flags, four-character code, bit count and masks.
fn dds(width: u32, height: u32, format: [u32; 7], data: &[u8]) -> Mods {
    let mut words = [0; 32];
    words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, height, width]);
    words[19] = 32;
    words[20..27].copy_from_slice(&format);
    let header = words.iter().flat_map(|word| word.to_le_bytes());
    one_file("assets/textures/it.dds", header.chain(data.iter().copied()).collect())
}

fn compressed(code: &[u8; 4]) -> [u32; 7] {
    [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0]
}

/// Black and then red. In that order, the fourth colour is transparent: here, in odd columns.
const STRIPES: [u8; 8] = [0, 0, 0, 0xf8, 0xdd, 0xdd, 0xdd, 0xdd];

#[test]
fn dxt1_keeps_its_transparency() {
    assert_eq!(pixels(&dds(4, 4, compressed(b"DXT1"), &STRIPES)), [RED, CLEAR].repeat(8));
}

#[test]
fn a_dds_may_have_any_size_and_need_not_be_compressed() {
    let odd = dds(6, 5, compressed(b"DXT1"), &STRIPES.repeat(4));
    assert_eq!(pixels(&odd), [RED, CLEAR].repeat(15));
    let bgra = [0x41, 0, 32, 0xff_0000, 0xff00, 0xff, 0xff00_0000];
    assert_eq!(pixels(&dds(2, 1, bgra, &[0, 0, 255, 255, 9, 9, 9, 0])), [RED, CLEAR]);
    let rgb565 = [0x40, 0, 16, 0xf800, 0x7e0, 0x1f, 0];
    assert_eq!(pixels(&dds(1, 1, rgb565, &[0, 0xf8])), [RED]);
}

#[test]
fn a_dds_that_cannot_be_read_is_named() {
    assert_named(&dds(4, 4, compressed(b"ATI2"), &[0; 16]), "ATI2");
    assert_named(&dds(8, 8, compressed(b"DXT1"), &STRIPES), "cut short");
    assert_named(&dds(u32::MAX, 4, compressed(b"DXT5"), &[]), "a side must be");
}

/// A quarter of a second, with a square wave at a quarter of full scale on one channel.
fn wav(channels: u16, sounding: u16) -> Vec<u8> {
    let mut data = Vec::new();
    for sample in 0..12_000 {
        let level: i16 = if sample % 100 < 50 { 8192 } else { -8192 };
        for channel in 0..channels {
            data.extend(if channel == sounding { level.to_le_bytes() } else { [0; 2] });
        }
    }
    let length = data.len() as u32;
    [
        &b"RIFF"[..],
        &(36 + length).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0\x01\0",
        &channels.to_le_bytes(),
        &48_000_u32.to_le_bytes(),
        &(96_000 * u32::from(channels)).to_le_bytes(),
        &(2 * channels).to_le_bytes(),
        b"\x10\0data",
        &length.to_le_bytes(),
        &data,
    ]
    .concat()
}

/// Which ears hear the music `it`, or the effect, after this many fortieths of a second.
fn ears(files: &Mods, steps: u32) -> [bool; 2] {
    let (mut mixer, tap) = Mixer::tapped(Sounds::load(files).unwrap(), Volumes::FULL);
    let mut soundscape = Soundscape::default();
    soundscape.music = Some("it".into());
    soundscape.play.push("it".into());
    mixer.update(&soundscape, &[], &Canvas::new(Vec2::ONE));
    let mut samples = Vec::new();
    for _ in 0..steps {
        crate::wait_for_decoding(&mixer);
        samples = tap.read(1200);
    }
    [0, 1].map(|ear| samples.iter().any(|sample| sample[ear].abs() > 0.1))
}

#[test]
fn each_channel_of_surround_sound_is_heard_on_its_side() {
    let left = [true, false];
    let right = [false, true];
    let both = [true, true];
    for (channel, expected) in (0..).zip([left, right, both, both, left, right]) {
        let music = one_file("assets/sounds/music/it.wav", wav(6, channel));
        assert_eq!(ears(&music, 62), expected, "music on channel {channel}");
        let effect = one_file("assets/sounds/it.wav", wav(6, channel));
        assert_eq!(ears(&effect, 3), expected, "an effect on channel {channel}");
    }
}

#[test]
fn music_that_is_cut_short_loops_what_it_has_and_is_named() {
    let files = one_file("assets/sounds/music/it.wav", wav(1, 0)[..12_000].into());
    assert_eq!(ears(&files, 62), [true; 2]);
    assert_named(&files, "a part of it cannot be played");
}
