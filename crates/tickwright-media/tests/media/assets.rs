//! Images and sounds as editors save them: each works, or is named.

use crate::{LEFT, MemoryFiles, RIGHT, wait_for_decoding};
use egui::load::{ImageLoader, ImagePoll};
use image::ImageFormat;
use tickwright_media::{
    Image, Mixer, SampleSource, Sounds, SpriteLoader, Sprites, Volumes, encode_png,
};
use tickwright_sim::{Canvas, Soundscape, Vec2};

const RED: [u8; 4] = [255, 0, 0, 255];
const CLEAR: [u8; 4] = [0; 4];

/// The mod `mine`, with one file.
fn one_file(path: &str, bytes: Vec<u8>) -> MemoryFiles {
    MemoryFiles::default().with_layer("mine", [(path, bytes)])
}

fn svg(body: &str) -> Vec<u8> {
    format!("<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'>{body}</svg>").into()
}

fn svg_linking_to(link: &str) -> Vec<u8> {
    svg(&format!("<image width='40' height='40' href='{link}'/>"))
}

fn svg_embedding(mime: &str, bytes: &[u8]) -> Vec<u8> {
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    svg_linking_to(&format!("data:{mime},{escaped}"))
}

fn red_png() -> Vec<u8> {
    encode_png(&Image::from_pixel(4, 4, RED.into()))
}

fn red_jpeg() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let image = image::RgbImage::from_pixel(8, 8, [255, 0, 0].into());
    image.write_to(&mut file, ImageFormat::Jpeg).unwrap();
    file.into_inner()
}

/// The pixels of the sprite `sample`.
fn pixels(files: &MemoryFiles) -> Vec<[u8; 4]> {
    let loader = SpriteLoader(Sprites::load(files).unwrap());
    let loaded = loader.load(&egui::Context::default(), "sprite://sample", Default::default());
    let Ok(ImagePoll::Ready { image }) = loaded else { panic!("it is not ready") };
    image.pixels().iter().map(egui::Color32::to_array).collect()
}

fn is_red(files: &MemoryFiles) -> bool {
    // JPEG does not keep a colour exactly.
    let is_near_red =
        |pixel: &[u8; 4]| (0..4).all(|channel| pixel[channel].abs_diff(RED[channel]) < 8);
    pixels(files).iter().all(is_near_red)
}

fn problems(files: &MemoryFiles) -> Vec<String> {
    tickwright_media::check_assets(files).iter().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_named(files: &MemoryFiles, expected: &str) {
    let problems = problems(files);
    let [problem] = problems.as_slice() else { panic!("{problems:?}") };
    assert!(problem.starts_with("mine/assets/"), "{problem}");
    assert!(problem.contains(expected), "{problem}");
}

#[test]
fn svg_text_is_drawn_in_the_games_typeface_whatever_font_it_names() {
    let text = |attributes: &str| {
        let body = format!("<text y='30' font-size='30' {attributes}>Hi</text>");
        pixels(&one_file("assets/textures/sample.svg", svg(&body)))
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
        svg_embedding("image/png", &red_png()),
        svg_embedding("image/jpeg", &red_jpeg()),
        svg_embedding("image/png", &red_jpeg()),
        svg_embedding("image/svg+xml", &inner),
        svg_linking_to("sample.png"),
        svg_linking_to("../../Art/my%20red.png"),
    ] {
        let mod_files = [
            ("art/my red.png", red_png()),
            ("assets/textures/sample.png", red_png()),
            ("assets/textures/sample.svg", file),
        ];
        let files = MemoryFiles::default().with_layer("mine", mod_files);
        assert!(is_red(&files));
        assert_eq!(pixels(&files).len(), 40 * 40);
        assert_eq!(problems(&files), [""; 0]);
    }
}

#[test]
fn an_svg_never_shows_a_file_from_outside_its_mod() {
    let real = format!("{}/outside.png", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&real, red_png()).unwrap();
    for link in [real.clone(), format!("file://{real}"), "../../../other/red.png".into()] {
        for file in [svg_linking_to(&link), svg_embedding("image/svg+xml", &svg_linking_to(&link))]
        {
            let files = one_file("assets/textures/sample.svg", file)
                .with_layer("other", [("red.png", red_png())]);
            assert!(pixels(&files).iter().all(|&pixel| pixel == CLEAR));
            assert_named(&files, "is left out: its game or mod has no image at that path");
        }
    }
}

#[test]
fn what_an_svg_cannot_show_is_named_and_the_rest_is_drawn() {
    for (file, expected) in [
        (svg("<text y='30'>a 漢</text>"), "no `漢` (U+6F22)"),
        (svg("<flowRoot><flowPara>Hi</flowPara></flowRoot>"), "<flowRoot> is not drawn"),
        (svg_embedding("image/png", &red_png()[..40]), "an embedded image is left out"),
        (svg_embedding("image/gif", b"GIF89a"), "the format Gif"),
    ] {
        let files = one_file("assets/textures/sample.svg", file);
        assert_named(&files, expected);
        assert_eq!(Sprites::load(&files).unwrap().warnings().len(), 1);
    }
}

#[test]
fn an_svg_fills_its_view_box_although_its_pixels_have_another_shape() {
    let file = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 10' width='8' height='8'>\
                <rect width='20' height='10' fill='red'/></svg>";
    assert!(is_red(&one_file("assets/textures/sample.svg", file.into())));
}

#[test]
fn a_jpeg_is_a_sprite_under_any_of_its_names() {
    for path in
        ["assets/textures/sample.jpg", "assets/textures/sample.jpeg", "assets/textures/sample.png"]
    {
        assert!(is_red(&one_file(path, red_jpeg())), "{path}");
    }
}

#[test]
fn a_mods_still_image_replaces_an_earlier_animation() {
    let animation =
        [("assets/textures/sample.0.png", red_png()), ("assets/textures/sample.1.png", red_png())];
    let still = [("assets/textures/sample.png", red_png())];
    let sprites =
        Sprites::load(&MemoryFiles::of_game(animation).with_layer("mine", still)).unwrap();
    assert_eq!(sprites.names().collect::<Vec<_>>(), ["sample"]);
}

#[test]
fn images_too_large_for_memory_together_are_refused_before_they_are_drawn() {
    let large = b"<svg xmlns='http://www.w3.org/2000/svg' width='2000' height='2000'/>";
    let files = (0..130).map(|number| (format!("assets/textures/{number}.svg"), large.to_vec()));
    let error = Sprites::load(&MemoryFiles::of_game(files)).err().unwrap().to_string();
    assert!(error.contains("more than 500 million pixels"), "{error}");
}

/// `format` is the pixel format's flags, four-character code, bit count and masks.
fn dds(width: u32, height: u32, format: [u32; 7], data: &[u8]) -> MemoryFiles {
    const HEADER_SIZE: u32 = 124;
    const REQUIRED_FLAGS: u32 = 0x1007;
    const PIXEL_FORMAT_SIZE: u32 = 32;
    let magic = u32::from_le_bytes(*b"DDS ");

    let mut words = [0; 32];
    words[..5].copy_from_slice(&[magic, HEADER_SIZE, REQUIRED_FLAGS, height, width]);
    words[19] = PIXEL_FORMAT_SIZE;
    words[20..27].copy_from_slice(&format);
    let header = words.iter().flat_map(|word| word.to_le_bytes());
    one_file("assets/textures/sample.dds", header.chain(data.iter().copied()).collect())
}

fn compressed(code: &[u8; 4]) -> [u32; 7] {
    const HAS_FOUR_CC: u32 = 4;
    [HAS_FOUR_CC, u32::from_le_bytes(*code), 0, 0, 0, 0, 0]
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
            let value = if channel == sounding { level } else { 0 };
            data.extend(value.to_le_bytes());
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

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ears {
    Neither,
    Left,
    Right,
    Both,
}

/// In fortieths of a second: how long music takes to fade in, and a time within an effect.
const AFTER_FADE_IN: u32 = 62;
const DURING_EFFECT: u32 = 3;

/// Which ears hear the music `sample`, or the effect, after this many fortieths of a second.
fn ears(files: &MemoryFiles, fortieths: u32) -> Ears {
    let (mut mixer, source) = Mixer::new(Sounds::load(files).unwrap(), Volumes::FULL);
    let mut soundscape = Soundscape::default();
    soundscape.music = Some("sample".into());
    soundscape.play.push("sample".into());
    mixer.update(&soundscape, &[], &[&Canvas::new(Vec2::ONE)]);

    let mut samples = Vec::new();
    for _ in 0..fortieths {
        wait_for_decoding(&mixer);
        samples = source.read(SampleSource::RATE as usize / 40);
    }

    let hears = |ear: usize| samples.iter().any(|sample| sample[ear].abs() > 0.1);
    match (hears(LEFT), hears(RIGHT)) {
        (false, false) => Ears::Neither,
        (true, false) => Ears::Left,
        (false, true) => Ears::Right,
        (true, true) => Ears::Both,
    }
}

#[test]
fn each_channel_of_surround_sound_is_heard_on_its_side() {
    // The front pair, the centre, the subwoofer and the rear pair.
    let sides = [Ears::Left, Ears::Right, Ears::Both, Ears::Both, Ears::Left, Ears::Right];
    for (channel, expected) in (0..).zip(sides) {
        let music = one_file("assets/sounds/music/sample.wav", wav(6, channel));
        assert_eq!(ears(&music, AFTER_FADE_IN), expected, "music on channel {channel}");

        let effect = one_file("assets/sounds/sample.wav", wav(6, channel));
        assert_eq!(ears(&effect, DURING_EFFECT), expected, "an effect on channel {channel}");
    }
}

#[test]
fn music_that_is_cut_short_loops_what_it_has_and_is_named() {
    let files = one_file("assets/sounds/music/sample.wav", wav(1, 0)[..12_000].into());
    assert_eq!(ears(&files, AFTER_FADE_IN), Ears::Both);
    assert_named(&files, "a part of it cannot be played");
}
