//! SVG files as pixels. Nothing of the machine is used, neither its fonts nor its files.

use super::sprites::{Bitmap, LARGEST, checkers};
use super::{encode_png, raster};
use crate::assets::{Asset, Budget};
use image::RgbaImage;
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};
use resvg::usvg::{FontData, FontKey, ImageKind};
use resvg::{tiny_skia, usvg};
use std::sync::{Arc, LazyLock};
use tickwright_sim::Vec2;

/// How deep SVGs may lie within one another.
const DEEPEST: u8 = 4;
const REGULAR: FontKey = FontKey(0);
const BOLD: FontKey = FontKey(1);
/// From this CSS weight on, text is bold.
const SEMIBOLD: u16 = 600;

pub fn parse(asset: &Asset, budget: &Budget) -> Result<Bitmap, String> {
    let document = xml(asset.bytes)?;
    let tree = Resources { asset, budget, depth: 0 }.tree(&document)?;
    let natural = Vec2::new(tree.size().width(), tree.size().height());
    let pixels =
        (natural * (LARGEST as f32 / natural.max_element()).min(1.0)).round().max(Vec2::ONE);
    let width = pixels.x as u32;
    let height = pixels.y as u32;
    budget.spend(u64::from(width * height))?;

    let root = document.root_element();
    let (corner, size) = view_box(root).unwrap_or((natural / -2.0, natural));
    // A view box of another shape than the picture lies between margins, which are not the sprite's.
    let drawn = if root.has_attribute("preserveAspectRatio") {
        natural
    } else {
        size * (natural / size).min_element()
    };
    let scale = pixels / drawn;
    let margin = (natural - drawn) / 2.0;
    let transform =
        tiny_skia::Transform::from_scale(scale.x, scale.y).pre_translate(-margin.x, -margin.y);
    let draw = move || {
        let mut pixmap = tiny_skia::Pixmap::new(width, height)?;
        resvg::render(&tree, transform, &mut pixmap.as_mut());
        RgbaImage::from_raw(width, height, pixmap.take())
    };
    let draw_or_stand_in = move || {
        tickwright_sim::caught(draw).ok().flatten().unwrap_or_else(|| checkers(width, height))
    };
    let pixels = LazyLock::new(Box::new(draw_or_stand_in) as _);
    Ok(Bitmap { pixels, dimensions: (width, height), corner, size })
}

fn xml(bytes: &[u8]) -> Result<Document<'_>, String> {
    let text = std::str::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    Document::parse_with_options(text, options).map_err(|why| why.to_string())
}

/// Its top left corner and its size.
fn view_box(root: Node) -> Option<(Vec2, Vec2)> {
    let numbers = root.attribute("viewBox")?.split([' ', ',', '\t', '\n']);
    let numbers: Vec<f32> = numbers.filter_map(|number| number.parse().ok()).collect();
    let [x, y, width, height] = numbers[..] else { return None };
    (width > 0.0 && height > 0.0).then_some((Vec2::new(x, y), Vec2::new(width, height)))
}

/// Supplies the fonts and images that a document asks for, and notes each that it cannot.
#[derive(Clone, Copy)]
struct Resources<'a> {
    asset: &'a Asset<'a>,
    budget: &'a Budget,
    /// How many SVGs this one lies within.
    depth: u8,
}

impl Resources<'_> {
    fn tree(&self, document: &Document) -> Result<usvg::Tree, String> {
        self.note_unknown_elements(document);
        let image_href = usvg::ImageHrefResolver {
            resolve_data: Box::new(|mime, bytes, _, _| {
                let image = match mime {
                    "image/svg+xml" => self.inner_svg(&bytes),
                    _ => self.raster("", &bytes),
                };
                self.shown(image, "an embedded image")
            }),
            resolve_string: Box::new(|link, _, _| {
                let name: String = link.chars().take(100).collect();
                self.shown(self.linked(link), &format!("the image `{}`", name.escape_debug()))
            }),
        };
        let resolvers = usvg::Resolvers { image_href, font: self };
        usvg::Tree::from_xmltree(document, &usvg::Options::default(), &resolvers)
            .map_err(|why| why.to_string())
    }

    /// Editors keep text in these, and resvg passes over them.
    fn note_unknown_elements(&self, document: &Document) {
        for node in document.descendants() {
            let name = node.tag_name().name();
            let has_fallback = node.parent().is_some_and(|parent| parent.has_tag_name("switch"));
            if matches!(name, "flowRoot" | "foreignObject") && !has_fallback {
                self.asset.note_flaw(format!(
                    "its <{name}> is not drawn; convert it to plain text or to a path"
                ));
            }
        }
    }

    fn shown(&self, image: Result<ImageKind, String>, what: &str) -> Option<ImageKind> {
        image.map_err(|why| self.asset.note_flaw(format!("{what} is left out: {why}"))).ok()
    }

    fn linked(&self, link: &str) -> Result<ImageKind, String> {
        // Editors write a link as a URL, with `%20` for a space.
        let unescaped = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
        let file = self.asset.neighbour(link).or_else(|| self.asset.neighbour(&unescaped));
        match file {
            Some((path, _)) if path.ends_with(".svg") => {
                Err("one SVG cannot link to another; embed it".into())
            }
            Some((path, bytes)) => self.raster(path, bytes),
            None => Err("its game or mod has no picture at that path; embed it, or link to it by \
                         a relative path"
                .into()),
        }
    }

    /// resvg would pass over a broken image, and decode one of any size, so it is decoded here first.
    fn raster(&self, path: &str, bytes: &[u8]) -> Result<ImageKind, String> {
        let pixels = raster::decode(path, bytes)?;
        self.budget.spend(pixels.pixels().len() as u64)?;
        let is_png = image::guess_format(bytes).is_ok_and(|it| it == image::ImageFormat::Png);
        Ok(ImageKind::PNG(Arc::new(if is_png { bytes.to_vec() } else { encode_png(&pixels) })))
    }

    fn inner_svg(&self, bytes: &[u8]) -> Result<ImageKind, String> {
        if self.depth == DEEPEST {
            return Err(format!("SVGs lie more than {DEEPEST} deep within one another"));
        }
        Self { depth: self.depth + 1, ..*self }.tree(&xml(bytes)?).map(ImageKind::SVG)
    }
}

impl usvg::FontResolver for Resources<'_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(if font.weight() >= SEMIBOLD { BOLD } else { REGULAR })
    }

    fn select_fallback(&self, letter: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        self.asset.note_flaw(format!(
            "the game's typeface has no `{}` (U+{:04X}); convert that text to a path",
            letter.escape_debug(),
            u32::from(letter)
        ));
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(if key == BOLD { crate::BOLD_FONT } else { crate::FONT }, 0))
    }
}
