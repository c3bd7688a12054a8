use crate::{Color, Vec2};

/// One of many copies of a sprite, for [`Canvas::sprites`](crate::Canvas::sprites).
///
/// ```
/// # use tickwright_sim::*;
/// # let mut canvas = Canvas::new(Vec2::new(1280.0, 720.0));
/// let stars = (0..1000).map(|number| Stamp::new(Vec2::X * number as f32).scale(0.5));
/// canvas.sprites("star", stars);
/// assert_eq!(canvas.items().len(), 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    at: Vec2,
    /// Where the sprite's x unit points.
    axis: Vec2,
    tint: Color,
}

impl Stamp {
    /// A copy with its pivot at `at`.
    #[inline]
    pub fn new(at: Vec2) -> Self {
        Self { at, axis: Vec2::X, tint: Color::WHITE }
    }

    /// Turns it by the angle of the unit vector `direction`.
    #[inline]
    pub fn face(self, direction: Vec2) -> Self {
        Self { axis: direction.rotate(self.axis), ..self }
    }

    /// Makes it larger or smaller.
    #[inline]
    pub fn scale(self, factor: f32) -> Self {
        Self { axis: self.axis * factor, ..self }
    }

    /// Multiplies its colours by `tint`.
    #[inline]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// The bits of its fields, as the GPU reads them.
    #[inline]
    pub(super) fn words(self) -> [u32; 5] {
        let Self { at, axis, tint: Color(rgba) } = self;
        [
            at.x.to_bits(),
            at.y.to_bits(),
            axis.x.to_bits(),
            axis.y.to_bits(),
            u32::from_ne_bytes(rgba),
        ]
    }
}
