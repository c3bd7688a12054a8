//! The parts that every menu is made of. Each works by mouse, keyboard, gamepad and touch.

mod buttons;
mod choices;
mod hud;
mod list_item;
mod panel;
mod row;
mod scroll_list;
mod status;
mod text_field;
mod title_screen;

pub use buttons::{
    back_button, button, default_back_button, default_button, entry, focus_by_default,
};
pub use choices::{choice, number_choice, stepper, toggle};
pub use hud::{banners, cursor};
pub use list_item::{ListItem, list_item};
pub use panel::{columns, dim_background, gap, named_panel, panel};
pub use row::{blank_row, paint_line, queue_sound, take_sounds};
pub use scroll_list::{ScrollList, scroll_area};
pub use status::{Severity, StatusMessage, error_label, status_label};
pub use text_field::{field_with_button, password_field, submitted, text_field};
pub use title_screen::TitleScreen;
