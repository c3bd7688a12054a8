//! A row of two lines, in a list that changes while it is shown.

use super::row::{self, paint_line};
use crate::client::style::{accent, bold};
use egui::{Align2, FontId, Id, Response, Sense, Ui, vec2};

const HEIGHT: f32 = 50.0;

/// What a [`list_item`] shows.
pub struct ListItem<'a> {
    /// It keeps the focus by this when others come and go.
    pub id: Id,
    /// Its first line.
    pub title: &'a str,
    /// Its second line.
    pub subtitle: &'a str,
    /// What stands to the right of the title.
    pub value: &'a str,
    /// One that is not is greyed, and can still be chosen to hear why.
    pub is_available: bool,
}

/// A button of two lines, in a list that may change while it is shown.
pub fn list_item(ui: &mut Ui, item: &ListItem) -> Response {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let response = ui.interact(rect, item.id, Sense::click());
    row::decorate(ui, &response, item.title);

    let weak = ui.visuals().weak_text_color();
    let title_color = if item.is_available { ui.visuals().text_color() } else { weak };
    let value_color = if item.is_available { accent(ui) } else { weak };
    let inside = rect.shrink2(vec2(row::PADDING, 5.0));
    let (upper, lower) = inside.split_top_bottom_at_fraction(0.56);
    let (left, right) = upper.split_left_right_at_fraction(0.5);
    paint_line(ui, left, Align2::LEFT_CENTER, item.title, bold(17.0), title_color);
    paint_line(ui, right, Align2::RIGHT_CENTER, item.value, bold(15.0), value_color);
    paint_line(ui, lower, Align2::LEFT_CENTER, item.subtitle, FontId::proportional(14.0), weak);
    response
}
