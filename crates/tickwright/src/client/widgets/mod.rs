//! The parts that every menu is made of. Each works by mouse, keyboard, gamepad and touch.

mod buttons;
mod choices;
mod hud;
#[cfg(not(target_family = "wasm"))]
mod list_item;
mod panel;
mod row;
mod scroll_list;
mod settling;
mod status;
mod text_field;
mod title_screen;

pub use buttons::{
    back_button, button, default_back_button, default_button, entry, focus_by_default,
};
pub use choices::{
    choice, net_mode_choice, number_choice, skill_choice, stepper, toggle, variant_choice,
};
pub use hud::{banners, cursor};
#[cfg(not(target_family = "wasm"))]
pub use list_item::{ListItem, list_item};
pub use panel::{dim_background, gap, named_panel, panel};
pub use row::take_sounds;
pub use scroll_list::scroll_area;
pub use settling::has_settled;
pub use status::{Severity, StatusMessage, error_label, status_label};
pub use text_field::{field_with_button, password_field, submitted, text_field};
pub use title_screen::TitleScreen;
