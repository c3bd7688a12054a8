use crate::Color;

/// The colours of the menus, and of a HUD's widgets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Theme {
    /// Panels. Buttons are a lighter shade of it.
    pub panel: Color,
    /// Headings, and whatever is chosen or has the focus.
    pub accent: Color,
    /// Text.
    pub text: Color,
    sides: &'static [Color],
}

impl Theme {
    /// Cyan on dark blue.
    pub const DEFAULT: Self =
        Self::new(Color::hex(0x161c2d), Color::hex(0x5ee0ff), Color::hex(0xe8eef7));

    /// A theme of these colours.
    pub const fn new(panel: Color, accent: Color, text: Color) -> Self {
        Self { panel, accent, text, sides: &[] }
    }

    /// Gives the menus the game's own colours for its teams or, in a cooperative game, its seats.
    pub const fn with_sides(self, sides: &'static [Color]) -> Self {
        Self { sides, ..self }
    }

    /// The colour of a side, counting from 0. Past the game's own it is [`Color::distinct`].
    pub fn side(&self, index: u16) -> Color {
        self.sides.get(usize::from(index)).copied().unwrap_or(Color::distinct(index))
    }
}
