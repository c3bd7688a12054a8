//! Image files as sprites.

use super::{Image, raster, svg};
use crate::Error;
use crate::assets::{self, Asset, Budget, Decoded};
use crate::error::DecodeError;
use egui::load::{ImageLoadResult, ImageLoader, ImagePoll, LoadError, SizeHint};
use image::Rgba;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use tickwright_sim::{Files, Vec2};

/// A larger image is scaled down to this many pixels a side, which fits a page of the atlas.
pub const SIDE_LIMIT: u32 = 2032;
/// Images are held decoded, at four bytes a pixel, and again by the graphics card.
const PIXEL_LIMIT_MILLIONS: u64 = 500;
const PLACEHOLDER_SIDE: u32 = 32;

/// One image. An SVG is drawn when it is first wanted, so that start-up does not wait for images
/// that come later or never.
pub struct Bitmap {
    /// With its colours multiplied by its opacity.
    pub pixels: LazyLock<Image, Box<dyn FnOnce() -> Image + Send>>,
    /// In pixels.
    pub width: u32,
    pub height: u32,
    /// Its top left corner from its pivot, and its size, in world units.
    pub corner: Vec2,
    pub size: Vec2,
}

impl Bitmap {
    /// An image with its pivot at its centre.
    fn centred(pixels: Image, size: Vec2) -> Self {
        let (width, height) = pixels.dimensions();
        let corner = size / -2.0;
        Self { pixels: LazyLock::new(Box::new(|| pixels)), width, height, corner, size }
    }
}

/// Every sprite among a game's files, by name in lower case.
///
/// An SVG's `viewBox` is in world units around its pivot, and its `width` and `height` say how
/// many pixels it gets. A PNG's pivot is its centre, and each pixel is a unit.
#[derive(Clone, Default)]
pub struct Sprites {
    pub(super) bitmaps: Arc<BTreeMap<String, Arc<Bitmap>>>,
    warnings: Arc<[Error]>,
}

struct DecodedImage {
    bitmap: Arc<Bitmap>,
    /// 0 for the game's own, and higher for each later mod.
    layer_number: usize,
}

impl Sprites {
    /// Whether `other` is a clone of these.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bitmaps, &other.bitmaps)
    }

    /// The extensions of the files that it reads.
    pub const KINDS: &[&str] = &["svg", "png", "jpg", "jpeg", "tga", "dds"];

    /// Reads `assets/textures/`.
    pub fn load(files: &dyn Files) -> Result<Self, Error> {
        let decoded = decode_all(files).into_result()?;
        let mut bitmaps = BTreeMap::new();
        for (name, image) in &decoded.assets {
            // A mod's still image replaces a whole animation.
            if let Some(animation) = animation_of(name)
                && let Some(still) = decoded.assets.get(animation)
                && still.layer_number > image.layer_number
            {
                continue;
            }
            bitmaps.insert(name.clone(), image.bitmap.clone());
        }
        Ok(Self { bitmaps: Arc::new(bitmaps), warnings: decoded.warnings.into() })
    }

    /// What had to be left out, for the player to be told.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    pub(crate) fn check(files: &dyn Files) -> Vec<Error> {
        decode_all(files).into_problems()
    }

    /// Draws every SVG on another thread, so that none holds up a rendered frame later.
    pub fn prepare(&self) {
        let bitmaps = self.bitmaps.clone();
        let draw_all = move || {
            for bitmap in bitmaps.values() {
                LazyLock::force(&bitmap.pixels);
            }
        };
        // Without the thread, each is still drawn when it is wanted.
        let _ = std::thread::Builder::new().name("sprites".into()).spawn(draw_all);
    }

    /// Draws one SVG that is still to be drawn, for a page, which has no thread to spare.
    pub fn prepare_one(&self) {
        let mut pixels = self.bitmaps.values().map(|bitmap| &bitmap.pixels);
        if let Some(undrawn) = pixels.find(|pixels| LazyLock::get(pixels).is_none()) {
            LazyLock::force(undrawn);
        }
    }

    /// The sprite `icon`, with colours that are not multiplied by their opacity.
    pub fn icon(&self) -> Option<Image> {
        let mut icon = Image::clone(&self.bitmaps.get("icon")?.pixels);
        for Rgba(pixel) in icon.pixels_mut() {
            let [red, green, blue, alpha] = *pixel;
            let color = egui::Color32::from_rgba_premultiplied(red, green, blue, alpha);
            *pixel = color.to_srgba_unmultiplied();
        }
        Some(icon)
    }

    /// The names of the sprites.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bitmaps.keys().map(String::as_str)
    }
}

/// `walk` for `walk.3`, which is one of its frames.
fn animation_of(name: &str) -> Option<&str> {
    let (animation, frame) = name.rsplit_once('.')?;
    frame.parse::<u32>().is_ok().then_some(animation)
}

fn decode_all(files: &dyn Files) -> Decoded<DecodedImage> {
    let budget = Budget::new(PIXEL_LIMIT_MILLIONS, "pixels of images");
    assets::decode_all(files, "assets/textures", Sprites::KINDS, |asset| {
        let bitmap = if asset.path.ends_with(".svg") {
            svg::parse(asset, &budget)?
        } else {
            decode_raster(asset, &budget)?
        };
        Ok(DecodedImage { bitmap: Arc::new(bitmap), layer_number: asset.layer_number })
    })
}

fn decode_raster(asset: &Asset, budget: &Budget) -> Result<Bitmap, DecodeError> {
    let mut image = raster::decode(asset.path, asset.bytes)?;
    for Rgba(pixel) in image.pixels_mut() {
        *pixel = raster::premultiply(*pixel);
    }

    let size = Vec2::new(image.width() as f32, image.height() as f32);
    if size.max_element() > SIDE_LIMIT as f32 {
        let fitted = (size * SIDE_LIMIT as f32 / size.max_element()).max(Vec2::ONE);
        image = image::imageops::thumbnail(&image, fitted.x as u32, fitted.y as u32);
    }
    budget.spend(image.pixels().len() as u64)?;
    Ok(Bitmap::centred(image, size))
}

pub fn checkerboard(width: u32, height: u32) -> Image {
    const SQUARE: u32 = 8;
    const MAGENTA: Rgba<u8> = Rgba([255, 0, 220, 255]);
    const DARK: Rgba<u8> = Rgba([30, 0, 40, 255]);
    Image::from_fn(width, height, |x, y| {
        if (x / SQUARE + y / SQUARE).is_multiple_of(2) { MAGENTA } else { DARK }
    })
}

/// What a missing sprite looks like.
pub fn placeholder() -> Arc<Bitmap> {
    let image = checkerboard(PLACEHOLDER_SIDE, PLACEHOLDER_SIDE);
    Arc::new(Bitmap::centred(image, Vec2::splat(PLACEHOLDER_SIDE as f32)))
}

/// Lets egui show a sprite as `sprite://NAME`.
pub struct SpriteLoader(pub Sprites);

impl ImageLoader for SpriteLoader {
    fn id(&self) -> &str {
        egui::generate_loader_id!(SpriteLoader)
    }

    fn load(&self, _: &egui::Context, uri: &str, _: SizeHint) -> ImageLoadResult {
        let Self(sprites) = self;
        let name = uri.strip_prefix("sprite://").ok_or(LoadError::NotSupported)?;
        let bitmap = sprites.bitmaps.get(&name.to_lowercase()).cloned().unwrap_or_else(placeholder);

        let size = [bitmap.width as usize, bitmap.height as usize];
        let image = egui::ColorImage::from_rgba_premultiplied(size, &bitmap.pixels);
        Ok(ImagePoll::Ready { image: Arc::new(image) })
    }

    fn forget(&self, _: &str) {}

    fn forget_all(&self) {}

    fn byte_size(&self) -> usize {
        0
    }
}
