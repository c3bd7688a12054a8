use crate::Vec2;

/// Which part of the world the picture shows. As on the screen, y points down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point in the middle of the picture.
    pub centre: Vec2,
    /// World units from the top of the picture to the bottom.
    pub height: f32,
}

impl Camera {
    /// A camera that shows `height` units around `centre`.
    pub const fn new(centre: Vec2, height: f32) -> Self {
        Self { centre, height }
    }

    /// The closest camera that shows all of a box in a picture of `viewport` pixels.
    pub fn framing(min: Vec2, max: Vec2, viewport: Vec2) -> Self {
        let units_per_pixel = ((max - min) / viewport).max_element();
        Self::new(min.midpoint(max), units_per_pixel * viewport.y)
    }

    /// The point of the world under `pixel`.
    pub fn to_world(&self, pixel: Vec2, viewport: Vec2) -> Vec2 {
        self.centre + (pixel - viewport / 2.0) * (self.height / viewport.y)
    }

    /// The pixel that shows `point`.
    pub fn to_pixel(&self, point: Vec2, viewport: Vec2) -> Vec2 {
        (point - self.centre) * (viewport.y / self.height) + viewport / 2.0
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(Vec2::ZERO, 720.0)
    }
}
