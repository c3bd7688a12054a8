//! Picture files as pixels.

use super::{raster, svg};
use crate::Error;
use crate::assets::{self, Asset, Budget, Decoded};
use egui::load::{ImageLoadResult, ImageLoader, ImagePoll, LoadError, SizeHint};
use image::RgbaImage;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use tickwright_sim::{Files, Vec2};

/// A larger picture is scaled down to this, which fits a page of the atlas.
pub const LARGEST: u32 = 2032;
/// Pictures are held decoded, at four bytes a pixel, and again by the graphics card.
const MOST_MILLION_PIXELS: u64 = 500;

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
pub struct Sprites {
    pub(super) bitmaps: Arc<BTreeMap<String, Arc<Bitmap>>>,
    flaws: Arc<[Error]>,
}

/// Each with the number of its layer.
fn decode_all(files: &dyn Files) -> Decoded<(usize, Arc<Bitmap>)> {
    let budget = Budget::new(MOST_MILLION_PIXELS, "pixels of pictures");
    let decode = |asset: &Asset| {
        let is_svg = asset.path.ends_with(".svg");
        let decode = if is_svg { svg::parse } else { decode_pixels };
        Ok((asset.layer_number, Arc::new(decode(asset, &budget)?)))
    };
    assets::decode_all(files, "assets/textures", Sprites::KINDS, decode)
}

impl Sprites {
    /// The extensions of the files that it reads.
    pub const KINDS: &[&str] = &["svg", "png", "jpg", "jpeg", "tga", "dds"];

    /// Reads `assets/textures/`.
    pub fn load(files: &dyn Files) -> Result<Self, Error> {
        let decoded = decode_all(files).usable()?;
        let mut bitmaps = BTreeMap::new();
        for (name, (layer, bitmap)) in &decoded.assets {
            // A mod's still picture replaces a whole animation.
            let frame_of = name.rsplit_once('.').filter(|(_, end)| end.parse::<u32>().is_ok());
            let still = frame_of.and_then(|(sprite, _)| decoded.assets.get(sprite));
            if still.is_none_or(|(still_layer, _)| still_layer <= layer) {
                bitmaps.insert(name.clone(), bitmap.clone());
            }
        }
        Ok(Self { bitmaps: Arc::new(bitmaps), flaws: decoded.flaws.into() })
    }

    /// What had to be left out, for the player to be told.
    pub fn flaws(&self) -> &[Error] {
        &self.flaws
    }

    pub(crate) fn check(files: &dyn Files) -> Vec<Error> {
        decode_all(files).problems()
    }

    /// Draws every picture on another thread, so that none holds up a frame later.
    pub fn prepare(&self) {
        let all = self.bitmaps.clone();
        let draw = move || all.values().for_each(|bitmap| _ = LazyLock::force(&bitmap.pixels));
        // Without the thread, each is still drawn when it is wanted.
        let _ = std::thread::Builder::new().name("sprites".into()).spawn(draw);
    }

    /// The names of the sprites.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bitmaps.keys().map(String::as_str)
    }
}

pub fn checkers(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        if (x / 8 + y / 8).is_multiple_of(2) { [255, 0, 220, 255] } else { [30, 0, 40, 255] }.into()
    })
}

/// What a missing sprite looks like.
pub fn stand_in() -> Arc<Bitmap> {
    Arc::new(Bitmap::centred(checkers(32, 32), Vec2::splat(32.0)))
}

fn decode_pixels(asset: &Asset, budget: &Budget) -> Result<Bitmap, String> {
    let mut pixels = raster::decode(asset.path, asset.bytes)?;
    for image::Rgba([colour @ .., opacity]) in pixels.pixels_mut() {
        *colour =
            colour.map(|channel| ((u16::from(channel) * u16::from(*opacity) + 127) / 255) as u8);
    }
    let size = Vec2::new(pixels.width() as f32, pixels.height() as f32);
    if size.max_element() > LARGEST as f32 {
        let fitted = (size * LARGEST as f32 / size.max_element()).max(Vec2::ONE);
        pixels = image::imageops::thumbnail(&pixels, fitted.x as u32, fitted.y as u32);
    }
    budget.spend(pixels.pixels().len() as u64)?;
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
        let pixels = &*self.0.bitmaps.get(&name.to_lowercase()).unwrap_or(&stand_in).pixels;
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
