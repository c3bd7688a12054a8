use crate::{Color, Vec2};

/// One of many copies of a sprite, for [`Canvas::sprites`](crate::Canvas::sprites).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    at: Vec2,
    /// Where the sprite's x unit points.
    axis: Vec2,
    tint: Color,
}

impl Stamp {
    /// With its pivot at `at`.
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

    #[inline]
    pub(super) fn words(self) -> [u32; 5] {
        let [x, y, axis_x, axis_y] =
            [self.at.x, self.at.y, self.axis.x, self.axis.y].map(f32::to_bits);
        [x, y, axis_x, axis_y, u32::from_ne_bytes(self.tint.0)]
    }
}
