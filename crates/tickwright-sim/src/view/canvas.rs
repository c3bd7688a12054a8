use crate::{Align, Camera, Color, Emitter, Item, Name, Shape, Stamp, Vec2};

/// A draw list: plain data that a renderer draws and a test can read.
///
/// ```
/// # use tickwright_sim::*;
/// let mut canvas = Canvas::new(Vec2::new(1280.0, 720.0));
/// canvas.camera = Camera::new(Vec2::ZERO, 360.0);
/// canvas.sprite("ship", Vec2::ZERO).rotate(0.5).scale(2.0);
/// canvas.circle(Vec2::ZERO, 40.0, Color::WHITE).outline(2.0);
/// canvas.layer(1).text("Ready", Vec2::new(0.0, -60.0), 20.0, Color::WHITE);
///
/// assert_eq!(canvas.items().len(), 3);
/// assert_eq!(canvas.texts(), ["Ready"]);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Canvas {
    /// What part of the world is shown. Set it before using parallax.
    pub camera: Camera,
    /// The colour behind everything.
    pub background: Color,
    viewport: Vec2,
    items: Vec<Item>,
    stamps: Vec<[u32; 5]>,
    texts: Vec<String>,
    emitters: Vec<Emitter>,
    /// The layer that new items go in.
    layer: i16,
    /// What new items are moved by.
    parallax_offset: Vec2,
}

impl Canvas {
    /// An empty list for a `viewport` of so many pixels.
    pub fn new(viewport: Vec2) -> Self {
        Self {
            camera: Camera::default(),
            background: Color::hex(0x10141f),
            viewport,
            items: Vec::new(),
            stamps: Vec::new(),
            texts: Vec::new(),
            emitters: Vec::new(),
            layer: 0,
            parallax_offset: Vec2::ZERO,
        }
    }

    /// Empties it for the next rendered frame, keeping its memory.
    #[doc(hidden)]
    pub fn reset(&mut self, viewport: Vec2) {
        self.items.clear();
        self.stamps.clear();
        let items = std::mem::take(&mut self.items);
        let stamps = std::mem::take(&mut self.stamps);
        *self = Self { items, stamps, ..Self::new(viewport) };
    }

    /// Puts what is added from now on in `layer`, with no parallax.
    pub fn layer(&mut self, layer: i16) -> &mut Self {
        self.layer = layer;
        self.parallax_offset = Vec2::ZERO;
        self
    }

    /// Makes what is added from now on slide past at `rate` times the camera's pace: 0 stays
    /// with the camera, 1 stays with the world.
    pub fn parallax(&mut self, rate: Vec2) -> &mut Self {
        self.parallax_offset = self.camera.centre * (Vec2::ONE - rate);
        self
    }

    /// The top left and bottom right of what the camera shows, at the present parallax.
    pub fn visible(&self) -> [Vec2; 2] {
        let point_at = |pixel| self.camera.to_world(pixel, self.viewport) - self.parallax_offset;
        [point_at(Vec2::ZERO), point_at(self.viewport)]
    }

    /// The size of one pixel in world units.
    pub fn pixel(&self) -> f32 {
        self.camera.height / self.viewport.y
    }

    /// Adds the sprite `assets/textures/NAME.svg` or `.png` with its pivot at `at`.
    #[inline]
    pub fn sprite(&mut self, name: impl Into<Name>, at: Vec2) -> &mut Item {
        let name = name.into();
        let at = at + self.parallax_offset;
        self.add(Shape::Sprite { name, at, axes: [Vec2::X, Vec2::Y], frame: 0 }, Color::WHITE)
    }

    /// Adds many copies of one sprite, which costs far less than adding each, but takes a draw
    /// call. What is done to the item is done to every copy, about its own pivot.
    pub fn sprites(
        &mut self,
        name: impl Into<Name>,
        copies: impl IntoIterator<Item = Stamp>,
    ) -> &mut Item {
        let first = self.stamps.len() as u32;
        self.stamps.extend(copies.into_iter().map(Stamp::words));
        let copies = first..self.stamps.len() as u32;

        let name = name.into();
        let shape = Shape::Sprites {
            name,
            copies,
            offset: self.parallax_offset,
            axes: [Vec2::X, Vec2::Y],
            frame: 0,
        };
        self.add(shape, Color::WHITE)
    }

    /// Adds a filled circle.
    pub fn circle(&mut self, centre: Vec2, radius: f32, color: Color) -> &mut Item {
        self.rect(centre, Vec2::splat(2.0 * radius), color).round(radius)
    }

    /// Adds a filled box.
    pub fn rect(&mut self, centre: Vec2, size: Vec2, color: Color) -> &mut Item {
        let centre = centre + self.parallax_offset;
        let half = size.abs() / 2.0;
        self.add(Shape::Rounded { centre, half, facing: Vec2::X, radius: 0.0, stroke: 0.0 }, color)
    }

    /// Adds a line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) -> &mut Item {
        let size = Vec2::new(from.distance(to) + width, width);
        let direction = (to - from).normalize_or(Vec2::X);
        self.rect(from.midpoint(to), size, color).round(width).face(direction)
    }

    /// Adds a triangle, filled with `color` or with a repeating `texture` tinted by it.
    pub fn triangle(
        &mut self,
        corners: [Vec2; 3],
        texture: Option<Name>,
        color: Color,
    ) -> &mut Item {
        let corners = corners.map(|corner| corner + self.parallax_offset);
        self.add(Shape::Triangle { corners, texture }, color)
    }

    /// Adds a polygon, which may be concave, filled like a [`triangle`](Self::triangle). For a
    /// big one that never changes, [`triangulate`] it once instead.
    pub fn polygon(&mut self, outline: &[Vec2], texture: Option<Name>, color: Color) {
        for corners in triangulate(outline) {
            self.triangle(corners, texture, color);
        }
    }

    /// Adds a line of text `size` units high, centred on `at`.
    pub fn text(&mut self, text: impl ToString, at: Vec2, size: f32, color: Color) -> &mut Item {
        self.texts.push(text.to_string());
        let text = self.texts.len() as u32 - 1;
        let at = at + self.parallax_offset;
        self.add(Shape::Text { text, at, size, align: Align::Centre }, color)
    }

    /// Adds a burst of particles as it looks `age` seconds after it began at `at`.
    pub fn particles(&mut self, emitter: &Emitter, at: Vec2, age: f32, seed: u32) -> &mut Item {
        if self.emitters.last() != Some(emitter) {
            self.emitters.push(*emitter);
        }
        let emitter = self.emitters.len() as u32 - 1;
        let at = at + self.parallax_offset;
        self.add(Shape::Particles { emitter, at, heading: 0.0, age, seed }, Color::WHITE)
    }

    /// The viewport's size in pixels.
    pub fn viewport(&self) -> Vec2 {
        self.viewport
    }

    /// Everything added, in the order added.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The copies of the [`Shape::Sprites`] items: the bits of a position, an axis and a tint.
    #[doc(hidden)]
    pub fn stamps(&self) -> &[[u32; 5]] {
        &self.stamps
    }

    /// The strings of the [`Shape::Text`] items.
    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    /// The emitters of the [`Shape::Particles`] items.
    pub fn emitters(&self) -> &[Emitter] {
        &self.emitters
    }

    #[inline]
    fn add(&mut self, shape: Shape, tint: Color) -> &mut Item {
        self.items.push_mut(Item { shape, layer: self.layer, tint, additive: false })
    }
}

/// Cuts a polygon, which may be concave, into triangles.
pub fn triangulate(outline: &[Vec2]) -> Vec<[Vec2; 3]> {
    let holes = [];
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(outline.iter().map(Vec2::to_array), &holes, &mut indices);

    let (triangles, _) = indices.as_chunks::<3>();
    triangles.iter().map(|triangle| triangle.map(|index| outline[index as usize])).collect()
}
