//! Those of the client's widgets and helpers that games may use.

/// The parts that the stock menus are made of. Each works by mouse, keyboard, gamepad and touch,
/// has the game's [`Theme`](crate::Theme), and fits a phone.
pub mod widgets {
    pub use crate::client::style::{accent, bold, enlarge, enlargement, is_phone, is_touched};
    pub use crate::client::widgets::{
        ListItem, ScrollList, TitleScreen, back_button, blank_row, button, choice, columns,
        default_back_button, default_button, dim_background, entry, error_label, field_with_button,
        focus_by_default, gap, list_item, named_panel, number_choice, paint_line, panel,
        password_field, scroll_area, status_label, stepper, submitted, text_field, toggle,
    };
}

/// Names and numbers, made fit for a menu.
pub mod text {
    pub use crate::client::text::{as_sentence, map_title, title_case};
    pub use crate::format::clock;
}
