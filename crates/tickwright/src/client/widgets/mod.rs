//! The parts that every menu is made of. Each works by mouse, keyboard and gamepad.

mod buttons;
mod choices;
mod hud;
#[cfg(not(target_family = "wasm"))]
mod list_item;
mod panel;
mod row;
mod settling;
mod status;
mod text_field;

pub use buttons::{
    back_button, button, default_back_button, default_button, entry, focus_by_default,
};
pub use choices::{
    choice, net_mode_choice, number_choice, skill_choice, stepper, toggle, variant_choice,
};
pub use hud::{banners, cursor};
#[cfg(not(target_family = "wasm"))]
pub use list_item::{ListItem, list_item};
pub use panel::{dim_background, gap, named_panel, panel, scroll_area};
pub use row::take_sounds;
pub use settling::has_settled;
pub use status::{Severity, StatusMessage, error_label, status_label};
pub use text_field::{field_with_button, password_field, submitted, text_field};
