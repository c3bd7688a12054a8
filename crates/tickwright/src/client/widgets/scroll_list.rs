//! A list within a panel, which scrolls.

use crate::client::style;
use egui::{AsIdSalt, ScrollArea, Ui};

/// On a phone a list leaves this much of the screen's height to its panel's title and buttons. One
/// that filled the panel would take every drag, and keep the buttons out of reach.
const ROOM_FOR_THE_REST: f32 = 210.0;
const SHORTEST: f32 = 80.0;

/// What [`scroll_area`] gives.
pub struct ScrollList {
    area: ScrollArea,
    height: f32,
}

/// A list that scrolls once it is taller than `height`.
pub fn scroll_area(height: f32) -> ScrollList {
    ScrollList { area: ScrollArea::vertical(), height }
}

impl ScrollList {
    /// Tells it from another list in the same panel.
    pub fn id_salt(self, salt: impl AsIdSalt) -> Self {
        Self { area: self.area.id_salt(salt), ..self }
    }

    /// Whether it follows the rows that are added at its end.
    pub fn stick_to_bottom(self, sticks: bool) -> Self {
        Self { area: self.area.stick_to_bottom(sticks), ..self }
    }

    /// Whether it takes only the room that its rows need.
    pub fn auto_shrink(self, shrinks: bool) -> Self {
        Self { area: self.area.auto_shrink(shrinks), ..self }
    }

    /// Whether it glides to a row that is to be seen, or jumps there.
    pub fn animated(self, is_animated: bool) -> Self {
        Self { area: self.area.animated(is_animated), ..self }
    }

    /// Shows the rows.
    pub fn show<R>(self, ui: &mut Ui, rows: impl FnOnce(&mut Ui) -> R) -> R {
        let mut height = self.height;
        if style::is_phone(ui.ctx()) {
            let room = ui.ctx().content_rect().height() - ROOM_FOR_THE_REST;
            height = height.min(room.max(SHORTEST));
        }
        self.area.min_scrolled_height(height).max_height(height).show(ui, rows).inner
    }
}
