use crate::{Color, Name, Vec2};

/// One entry of a [`Canvas`](crate::Canvas). Its methods adjust it just after it is added.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// What it is.
    pub shape: Shape,
    /// Higher layers cover lower ones; within a layer, later items cover earlier ones.
    pub layer: i16,
    /// Its colour, or what a sprite's colours are multiplied by.
    pub tint: Color,
    /// Whether it adds light instead of covering what is behind.
    pub additive: bool,
}

/// Which part of a line of text lies at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// What an [`Item`] shows, in world units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// One sprite.
    #[non_exhaustive]
    Sprite {
        /// Its name.
        name: Name,
        /// Where its pivot is.
        at: Vec2,
        /// Where its own x and y units point.
        axes: [Vec2; 2],
        /// The frame of its animation, which wraps after the last.
        frame: u32,
    },
    /// Many copies of one sprite.
    #[non_exhaustive]
    Sprites {
        /// Its name.
        name: Name,
        /// Their numbers among all the copies on the canvas.
        copies: std::ops::Range<u32>,
        /// What each is moved by.
        offset: Vec2,
        /// Where its own x and y units point.
        axes: [Vec2; 2],
        /// The frame of its animation, which wraps after the last.
        frame: u32,
    },
    /// A filled triangle.
    #[non_exhaustive]
    Triangle {
        /// Its corners.
        corners: [Vec2; 3],
        /// A sprite that repeats at its own size from the world's origin.
        texture: Option<Name>,
    },
    /// A box with round corners, which is also a circle or a line.
    #[non_exhaustive]
    Rounded {
        /// Its middle.
        centre: Vec2,
        /// Half its size.
        half: Vec2,
        /// The direction of its x axis.
        facing: Vec2,
        /// The radius of its corners.
        radius: f32,
        /// The width of its outline; 0 when it is filled.
        stroke: f32,
    },
    /// A line of text.
    #[non_exhaustive]
    Text {
        /// An index into [`Canvas::texts`](crate::Canvas::texts).
        text: u32,
        /// Its position.
        at: Vec2,
        /// Its height.
        size: f32,
        /// Which part of it lies at its position.
        align: Align,
    },
    /// A burst of particles.
    #[non_exhaustive]
    Particles {
        /// An index into [`Canvas::emitters`](crate::Canvas::emitters).
        emitter: u32,
        /// Where it began.
        at: Vec2,
        /// Its direction, in radians.
        heading: f32,
        /// Seconds since it began.
        age: f32,
        /// What varies its particles.
        seed: u32,
    },
}

impl Item {
    /// Multiplies a sprite's colours by `color`, or recolours a shape.
    #[inline]
    pub fn tint(&mut self, color: Color) -> &mut Self {
        self.tint = color;
        self
    }

    /// Makes it add light.
    #[inline]
    pub fn additive(&mut self) -> &mut Self {
        self.additive = true;
        self
    }

    /// Moves it to another layer.
    #[inline]
    pub fn layer(&mut self, layer: i16) -> &mut Self {
        self.layer = layer;
        self
    }

    /// Turns a sprite or a box clockwise about its position, or aims a burst.
    #[inline]
    pub fn rotate(&mut self, radians: f32) -> &mut Self {
        if let Shape::Particles { heading, .. } = &mut self.shape {
            *heading += radians;
        }
        self.face(Vec2::from_angle(radians))
    }

    /// Turns a sprite or a box by the angle of the unit vector `direction`.
    #[inline]
    pub fn face(&mut self, direction: Vec2) -> &mut Self {
        match &mut self.shape {
            Shape::Sprite { axes, .. } | Shape::Sprites { axes, .. } => {
                *axes = axes.map(|axis| direction.rotate(axis));
            }
            Shape::Rounded { facing, .. } => *facing = direction.rotate(*facing),
            _ => {}
        }
        self
    }

    /// Makes a sprite larger or smaller.
    #[inline]
    pub fn scale(&mut self, factor: f32) -> &mut Self {
        self.stretch(factor, factor)
    }

    /// Scales a sprite along its own axes. A negative factor mirrors it.
    #[inline]
    pub fn stretch(&mut self, x: f32, y: f32) -> &mut Self {
        if let Shape::Sprite { axes, .. } | Shape::Sprites { axes, .. } = &mut self.shape {
            let [x_axis, y_axis] = *axes;
            *axes = [x_axis * x, y_axis * y];
        }
        self
    }

    /// Shows the frame of an animated sprite (`NAME.0`, `NAME.1`, …) that is due `seconds`
    /// after its start. It loops.
    pub fn animate(&mut self, seconds: f32, frames_per_second: f32) -> &mut Self {
        if let Shape::Sprite { frame, .. } | Shape::Sprites { frame, .. } = &mut self.shape {
            *frame = (seconds * frames_per_second) as u32;
        }
        self
    }

    /// Draws only the edge of a circle or a box, `width` thick.
    pub fn outline(&mut self, width: f32) -> &mut Self {
        if let Shape::Rounded { stroke, .. } = &mut self.shape {
            *stroke = width;
        }
        self
    }

    /// Rounds the corners of a box.
    pub fn round(&mut self, corner_radius: f32) -> &mut Self {
        if let Shape::Rounded { radius, half, .. } = &mut self.shape {
            *radius = crate::math::min(corner_radius, half.min_element());
        }
        self
    }

    /// Chooses which part of a text lies at its position; its middle by default.
    pub fn align(&mut self, to: Align) -> &mut Self {
        if let Shape::Text { align, .. } = &mut self.shape {
            *align = to;
        }
        self
    }
}
