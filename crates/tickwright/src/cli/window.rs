//! What the command line needs of the client. `no_window.rs` stands in when there is none.

use crate::client::check_control;
pub use crate::client::{MenuMakers, screenshot, show};
use std::path::Path;
use tickwright_media::Gpu;
use tickwright_runtime::Error;
use tickwright_runtime::settings::ControlCheck;

pub const CONTROL_CHECK: Option<ControlCheck> = Some(check_control);

/// Why no window can be opened, if that is plain before trying.
pub fn unavailable() -> Option<&'static str> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_display_server = cfg!(all(unix, not(target_os = "macos")));
    if needs_display_server && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Some("there is no display");
    }
    None
}

/// Fails if there is nothing to draw with.
pub fn check_screenshot(_path: &Path) -> Result<(), Error> {
    Gpu::offscreen().map_err(Error::front)?;
    Ok(())
}
