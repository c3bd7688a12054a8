//! SVG files as pixels. Nothing of the machine is used, neither its fonts nor its files.

use super::sprites::{Bitmap, SIDE_LIMIT, checkerboard};
use super::{Image, encode_png, raster};
use crate::assets::{Asset, Budget};
use crate::error::DecodeError;
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};
use resvg::usvg::{ImageKind, fontdb};
use resvg::{tiny_skia, usvg};
use std::sync::{Arc, LazyLock};
use tickwright_sim::Vec2;

/// How deep SVGs may lie within one another.
const NESTING_LIMIT: u8 = 4;
/// How many characters of a link a message shows.
const LINK_LENGTH_LIMIT: usize = 100;
/// From this CSS weight on, text is bold.
const SEMIBOLD: u16 = 600;

static TYPEFACE: LazyLock<Typeface> = LazyLock::new(Typeface::load);

/// The engine's typeface, in which all text is set.
struct Typeface {
    fonts: Arc<fontdb::Database>,
    regular: fontdb::ID,
    bold: fontdb::ID,
}

impl Typeface {
    fn load() -> Self {
        let mut fonts = fontdb::Database::new();
        let mut add = |file| fonts.load_font_source(fontdb::Source::Binary(Arc::new(file)))[0];
        let regular = add(crate::FONT);
        let bold = add(crate::BOLD_FONT);
        Self { fonts: Arc::new(fonts), regular, bold }
    }
}

/// The rectangle that an SVG shows, in world units around its pivot.
struct ViewBox {
    corner: Vec2,
    size: Vec2,
}

impl ViewBox {
    fn of(root: Node) -> Option<Self> {
        let numbers = root.attribute("viewBox")?.split([' ', ',', '\t', '\n']);
        let numbers: Vec<f32> = numbers.filter_map(|number| number.parse().ok()).collect();
        let [x, y, width, height] = numbers[..] else { return None };
        let has_area = width > 0.0 && height > 0.0;
        has_area.then_some(Self { corner: Vec2::new(x, y), size: Vec2::new(width, height) })
    }

    fn centred(size: Vec2) -> Self {
        Self { corner: size / -2.0, size }
    }
}

/// Reads the file. It is drawn only when the bitmap's pixels are first wanted.
pub fn parse(asset: &Asset, budget: &Budget) -> Result<Bitmap, DecodeError> {
    let document = parse_xml(asset.bytes)?;
    let tree = Resources { asset, budget, depth: 0 }.tree(&document)?;

    let natural_size = Vec2::new(tree.size().width(), tree.size().height());
    let shrinkage = (SIDE_LIMIT as f32 / natural_size.max_element()).min(1.0);
    let resolution = (natural_size * shrinkage).round().max(Vec2::ONE);
    let width = resolution.x as u32;
    let height = resolution.y as u32;
    budget.spend(u64::from(width * height))?;

    let root = document.root_element();
    let ViewBox { corner, size } = ViewBox::of(root).unwrap_or(ViewBox::centred(natural_size));
    // A view box of another shape than the image lies between margins, which are not the sprite's.
    let drawn_size = if root.has_attribute("preserveAspectRatio") {
        natural_size
    } else {
        size * (natural_size / size).min_element()
    };
    let scale = resolution / drawn_size;
    let margin = (natural_size - drawn_size) / 2.0;
    let transform =
        tiny_skia::Transform::from_scale(scale.x, scale.y).pre_translate(-margin.x, -margin.y);

    let draw = move || match tickwright_sim::catch_panic(|| render(&tree, transform, width, height))
    {
        Ok(Some(image)) => image,
        Ok(None) | Err(_) => checkerboard(width, height),
    };
    Ok(Bitmap { pixels: LazyLock::new(Box::new(draw)), width, height, corner, size })
}

fn render(
    tree: &usvg::Tree,
    transform: tiny_skia::Transform,
    width: u32,
    height: u32,
) -> Option<Image> {
    let mut pixmap = tiny_skia::Pixmap::new(width, height)?;
    resvg::render(tree, transform, &mut pixmap.as_mut());
    Image::from_raw(width, height, pixmap.take())
}

fn parse_xml(bytes: &[u8]) -> Result<Document<'_>, DecodeError> {
    let text = str::from_utf8(bytes).map_err(|_| DecodeError::NotUtf8)?;
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    Ok(Document::parse_with_options(text, options)?)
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
    fn tree(&self, document: &Document) -> Result<usvg::Tree, DecodeError> {
        self.warn_of_unsupported_elements(document);
        let image_href_resolver = usvg::ImageHrefResolver {
            resolve_data: Box::new(|mime, bytes, _| {
                let image = match mime {
                    "image/svg+xml" => self.embedded_svg(&bytes),
                    _ => self.raster("", &bytes),
                };
                self.image_or_warning(image, "an embedded image")
            }),
            resolve_string: Box::new(|link, _| {
                let name: String = link.chars().take(LINK_LENGTH_LIMIT).collect();
                let what = format!("the image `{}`", name.escape_debug());
                self.image_or_warning(self.linked_image(link), &what)
            }),
        };
        let options = usvg::Options {
            image_href_resolver,
            font_resolver: self.font_resolver(),
            fontdb: TYPEFACE.fonts.clone(),
            ..Default::default()
        };
        Ok(usvg::Tree::from_xmltree(document, &options)?)
    }

    fn font_resolver(&self) -> usvg::FontResolver<'_> {
        usvg::FontResolver {
            select_font: Box::new(|font, _| {
                Some(if font.weight() >= SEMIBOLD { TYPEFACE.bold } else { TYPEFACE.regular })
            }),
            select_fallback: Box::new(|letter, _, _| {
                self.asset.warn(format!(
                    "the game's typeface has no `{}` (U+{:04X}); convert that text to a path",
                    letter.escape_debug(),
                    u32::from(letter)
                ));
                None
            }),
        }
    }

    /// Editors keep text in these, and resvg passes over them.
    fn warn_of_unsupported_elements(&self, document: &Document) {
        for node in document.descendants() {
            let name = node.tag_name().name();
            let has_fallback = node.parent().is_some_and(|parent| parent.has_tag_name("switch"));
            if matches!(name, "flowRoot" | "foreignObject") && !has_fallback {
                self.asset.warn(format!(
                    "its <{name}> is not drawn; convert it to plain text or to a path"
                ));
            }
        }
    }

    fn image_or_warning(
        &self,
        image: Result<ImageKind, DecodeError>,
        what: &str,
    ) -> Option<ImageKind> {
        if let Err(error) = &image {
            self.asset.warn(format!("{what} is left out: {error}"));
        }
        image.ok()
    }

    fn linked_image(&self, link: &str) -> Result<ImageKind, DecodeError> {
        // Editors write a link as a URL, with `%20` for a space.
        let unescaped = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
        let file = self.asset.resolve(link).or_else(|| self.asset.resolve(&unescaped));
        match file {
            Some((path, _)) if path.ends_with(".svg") => Err(DecodeError::LinkToSvg),
            Some((path, bytes)) => self.raster(path, bytes),
            None => Err(DecodeError::BrokenLink),
        }
    }

    /// resvg would pass over a broken image, and decode one of any size, so it is decoded here first.
    fn raster(&self, path: &str, bytes: &[u8]) -> Result<ImageKind, DecodeError> {
        let pixels = raster::decode(path, bytes)?;
        self.budget.spend(pixels.pixels().len() as u64)?;

        let is_png = matches!(image::guess_format(bytes), Ok(image::ImageFormat::Png));
        let png = if is_png { bytes.to_vec() } else { encode_png(&pixels) };
        Ok(ImageKind::PNG(Arc::new(png)))
    }

    fn embedded_svg(&self, bytes: &[u8]) -> Result<ImageKind, DecodeError> {
        if self.depth == NESTING_LIMIT {
            return Err(DecodeError::NestedTooDeep { limit: NESTING_LIMIT });
        }
        let deeper = Self { depth: self.depth + 1, ..*self };
        Ok(ImageKind::SVG(deeper.tree(&parse_xml(bytes)?)?))
    }
}
