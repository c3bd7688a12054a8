use crate::Vec2;

/// Which part of the world the viewport shows. As on the screen, y points down.
///
/// ```
/// # use tickwright_sim::*;
/// let viewport = Vec2::new(1280.0, 720.0);
/// let camera = Camera::new(Vec2::new(100.0, 0.0), 360.0);
///
/// assert_eq!(camera.to_pixel(camera.centre, viewport), Vec2::new(640.0, 360.0));
/// assert_eq!(camera.to_world(Vec2::ZERO, viewport), Vec2::new(-220.0, -180.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point in the middle of the viewport.
    pub centre: Vec2,
    /// World units from the top of the viewport to the bottom.
    pub height: f32,
}

impl Camera {
    /// A camera that shows `height` units around `centre`.
    pub const fn new(centre: Vec2, height: f32) -> Self {
        Self { centre, height }
    }

    /// The closest camera that shows all of a box in a `viewport` of so many pixels.
    pub fn framing(min: Vec2, max: Vec2, viewport: Vec2) -> Self {
        let units_per_pixel = ((max - min) / viewport).max_element();
        Self::new(min.midpoint(max), units_per_pixel * viewport.y)
    }

    /// The point of the world under `pixel`.
    pub fn to_world(&self, pixel: Vec2, viewport: Vec2) -> Vec2 {
        let units_per_pixel = self.height / viewport.y;
        self.centre + (pixel - viewport / 2.0) * units_per_pixel
    }

    /// The pixel that shows `point`.
    pub fn to_pixel(&self, point: Vec2, viewport: Vec2) -> Vec2 {
        let pixels_per_unit = viewport.y / self.height;
        (point - self.centre) * pixels_per_unit + viewport / 2.0
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(Vec2::ZERO, 720.0)
    }
}
