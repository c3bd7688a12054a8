//! Picture files as pixels.

use crate::Error;
use crate::assets::{self, Asset};
use egui::load::{ImageLoadResult, ImageLoader, ImagePoll, LoadError, SizeHint};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use tickwright_sim::{Files, Vec2};

/// A larger picture is scaled down to this, which fits a page of the atlas.
pub const LARGEST: u32 = 2032;

/// One picture. An SVG is drawn when it is first wanted, so that start-up does not wait for
/// pictures that come later or never.
pub struct Bitmap {
    /// With its colours multiplied by its opacity.
    pub pixels: LazyLock<RgbaImage, Box<dyn FnOnce() -> RgbaImage + Send>>,
    pub dimensions: (u32, u32),
    /// Its top left corner from its pivot, and its size, in world units.
    pub corner: Vec2,
    pub size: Vec2,
}

impl Bitmap {
    /// A picture with its pivot at its centre.
    pub fn centred(pixels: RgbaImage, size: Vec2) -> Self {
        let dimensions = pixels.dimensions();
        Self { pixels: LazyLock::new(Box::new(|| pixels)), dimensions, corner: size / -2.0, size }
    }
}

/// Every sprite among a game's files, by name in lower case.
///
/// An SVG's `viewBox` is in world units around its pivot, and its `width` and `height` say how
/// many pixels it gets. A PNG's pivot is its centre, and each pixel is a unit.
#[derive(Clone, Default)]
pub struct Sprites(pub(super) Arc<BTreeMap<String, Arc<Bitmap>>>);

impl Sprites {
    /// The extensions of the files that it reads.
    pub const KINDS: &[&str] = &["svg", "png", "tga", "dds"];

    /// Reads `assets/textures/`.
    pub fn load(files: &dyn Files) -> Result<Self, Error> {
        let decode = |asset: &Asset| {
            let is_svg = asset.path.ends_with(".svg");
            if is_svg { parse_svg(&asset.bytes) } else { decode_pixels(asset) }.map(Arc::new)
        };
        Ok(Self(Arc::new(assets::decode_all(files, "assets/textures", Self::KINDS, decode)?)))
    }

    /// Draws every picture on another thread, so that none holds up a frame later.
    pub fn prepare(&self) {
        let all = self.0.clone();
        let draw = move || all.values().for_each(|bitmap| _ = LazyLock::force(&bitmap.pixels));
        // Without the thread, each is still drawn when it is wanted.
        let _ = std::thread::Builder::new().name("sprites".into()).spawn(draw);
    }

    /// The names of the sprites.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

fn parse_svg(bytes: &[u8]) -> Result<Bitmap, String> {
    let text = std::str::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
    let parsing = usvg::roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = usvg::roxmltree::Document::parse_with_options(text, parsing)
        .map_err(|why| why.to_string())?;
    let mut resolvers = usvg::Resolvers::default();
    // By default an `<image>` could name any file on the machine.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &resolvers);
    let tree = tree.map_err(|why| why.to_string())?;
    let natural = Vec2::new(tree.size().width(), tree.size().height());
    let pixels =
        (natural * (LARGEST as f32 / natural.max_element()).min(1.0)).round().max(Vec2::ONE);
    let view_box = document.root_element().attribute("viewBox").unwrap_or_default();
    let (corner, size) = match view_box
        .split([' ', ',', '\t', '\n'])
        .filter_map(|number| number.parse().ok())
        .collect::<Vec<f32>>()[..]
    {
        [x, y, width, height] => (Vec2::new(x, y), Vec2::new(width, height)),
        _ => (natural / -2.0, natural),
    };
    let (width, height) = (pixels.x as u32, pixels.y as u32);
    let draw = move || {
        let (mut pixmap, scale) = (tiny_skia::Pixmap::new(width, height)?, pixels / natural);
        resvg::render(
            &tree,
            tiny_skia::Transform::from_scale(scale.x, scale.y),
            &mut pixmap.as_mut(),
        );
        RgbaImage::from_raw(width, height, pixmap.take())
    };
    let draw_or_stand_in = move || {
        let drawn = std::panic::catch_unwind(std::panic::AssertUnwindSafe(draw));
        drawn.ok().flatten().unwrap_or_else(|| checkers(width, height))
    };
    let pixels = LazyLock::new(Box::new(draw_or_stand_in) as _);
    Ok(Bitmap { pixels, dimensions: (width, height), corner, size })
}

fn checkers(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        if (x / 8 + y / 8).is_multiple_of(2) { [255, 0, 220, 255] } else { [30, 0, 40, 255] }.into()
    })
}

/// What a missing sprite looks like.
pub fn stand_in() -> Arc<Bitmap> {
    Arc::new(Bitmap::centred(checkers(32, 32), Vec2::splat(32.0)))
}

fn decode_pixels(asset: &Asset) -> Result<Bitmap, String> {
    let format = image::ImageFormat::from_path(&asset.path).map_err(|why| why.to_string())?;
    let decoded = image::load_from_memory_with_format(&asset.bytes, format);
    let mut pixels = decoded.map_err(|why| why.to_string())?.into_rgba8();
    for image::Rgba([colour @ .., opacity]) in pixels.pixels_mut() {
        *colour =
            colour.map(|channel| ((u16::from(channel) * u16::from(*opacity) + 127) / 255) as u8);
    }
    let size = Vec2::new(pixels.width() as f32, pixels.height() as f32);
    if size.max_element() > LARGEST as f32 {
        let fitted = (size * LARGEST as f32 / size.max_element()).max(Vec2::ONE);
        pixels = image::imageops::thumbnail(&pixels, fitted.x as u32, fitted.y as u32);
    }
    Ok(Bitmap::centred(pixels, size))
}

/// Lets egui show a sprite as `sprite://NAME`.
pub struct SpriteLoader(pub Sprites);

impl ImageLoader for SpriteLoader {
    fn id(&self) -> &str {
        egui::generate_loader_id!(SpriteLoader)
    }

    fn load(&self, _: &egui::Context, uri: &str, _: SizeHint) -> ImageLoadResult {
        let name = uri.strip_prefix("sprite://").ok_or(LoadError::NotSupported)?;
        let stand_in = stand_in();
        let pixels = &*self.0.0.get(&name.to_lowercase()).unwrap_or(&stand_in).pixels;
        let size = [pixels.width() as usize, pixels.height() as usize];
        Ok(ImagePoll::Ready {
            image: Arc::new(egui::ColorImage::from_rgba_premultiplied(size, pixels)),
        })
    }

    fn forget(&self, _: &str) {}

    fn forget_all(&self) {}

    fn byte_size(&self) -> usize {
        0
    }
}
