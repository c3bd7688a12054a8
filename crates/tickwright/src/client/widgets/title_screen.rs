//! Where the game's title and its main menu go.

use super::panel::scroll_if_taller;
use crate::client::style::{self, accent, bold};
use egui::{Align2, Area, Color32, Frame, Id, Image, Label, Pos2, RichText, Ui, Vec2, pos2, vec2};

const TITLE_SIZE: Vec2 = vec2(620.0, 170.0);
const TITLE_FONT_SIZE: f32 = 96.0;
const MENU_WIDTH: f32 = 300.0;
const MENU_PADDING: f32 = 18.0;
/// On a phone, from the screen's edge to the title or the menu.
const MARGIN: f32 = 12.0;

/// Where a game's title and its main menu go, on any screen.
pub struct TitleScreen {
    is_phone: bool,
    title_centre: Pos2,
    title_size: Vec2,
    /// The point of the menu that is at `menu_at`.
    menu_pivot: Align2,
    menu_at: Pos2,
    /// On a phone, the menu scrolls beyond this.
    menu_height: f32,
}

impl TitleScreen {
    /// The title is above the menu, or beside it on a phone that lies on its side.
    pub fn new(ui: &Ui) -> Self {
        let screen = ui.ctx().content_rect();
        let room = screen.shrink(MARGIN);
        let mut layout = Self {
            is_phone: style::is_phone(ui.ctx()),
            title_centre: screen.center() - vec2(0.0, 215.0),
            title_size: TITLE_SIZE,
            menu_pivot: Align2::CENTER_TOP,
            menu_at: screen.center() - vec2(0.0, 100.0),
            menu_height: room.height(),
        };
        if layout.is_phone && room.width() > room.height() {
            let menu_width = MENU_WIDTH + 2.0 * MENU_PADDING + 4.0 * MARGIN;
            let (left, right) = room.split_left_right_at_x(room.right() - menu_width);
            layout.title_centre = left.center();
            layout.title_size.x = TITLE_SIZE.x.min(left.width() - 2.0 * MARGIN);
            layout.menu_pivot = Align2::CENTER_CENTER;
            layout.menu_at = right.center();
        } else if layout.is_phone {
            let (upper, lower) = room.split_top_bottom_at_fraction(0.33);
            layout.title_centre = pos2(upper.center().x, upper.bottom() - TITLE_SIZE.y / 2.0);
            layout.title_size.x = TITLE_SIZE.x.min(upper.width());
            layout.menu_at = lower.center_top();
            layout.menu_height = lower.height();
        }
        layout
    }

    /// The sprite `logo`, or else the game's name.
    pub fn show_title(&self, ui: &Ui, name: &str, has_logo: bool) {
        let offset = self.title_centre - ui.ctx().content_rect().center();
        let area = Area::new(Id::unique("title")).anchor(Align2::CENTER_CENTER, offset);
        area.show(ui.ctx(), |ui| {
            if has_logo {
                ui.add(Image::new("sprite://logo").fit_to_exact_size(self.title_size));
            } else {
                self.show_name(ui, name.to_uppercase());
            }
        });
    }

    fn show_name(&self, ui: &mut Ui, name: String) {
        let mut size = TITLE_FONT_SIZE;
        if self.is_phone {
            let full = ui.painter().layout_no_wrap(name.clone(), bold(size), Color32::WHITE);
            size = size.min((size * self.title_size.x / full.size().x).floor());
        }
        ui.add(Label::new(RichText::new(name).font(bold(size)).color(accent(ui))).extend());
    }

    /// A box of buttons.
    pub fn show_menu<R>(&self, ui: &Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
        let contents = |ui: &mut Ui| {
            ui.set_width(MENU_WIDTH);
            if self.is_phone {
                scroll_if_taller(ui, self.menu_height - 2.0 * MENU_PADDING, buttons)
            } else {
                buttons(ui)
            }
        };
        let area = Area::new(Id::unique("menu")).pivot(self.menu_pivot).fixed_pos(self.menu_at);
        let shown = area.show(ui.ctx(), |ui| {
            Frame::window(ui.style()).inner_margin(MENU_PADDING).show(ui, contents).inner
        });
        shown.inner
    }
}
