//! `window.rs` for a build without the `client` feature.

use crate::devtools::{DebugOptions, DevTools};
use crate::driver::Driver;
use std::path::Path;
use tickwright_runtime::settings::ControlCheck;
use tickwright_runtime::{Error, Launcher, Summary};

const NO_CLIENT: &str = "this build has no graphics";

#[derive(Clone, Copy)]
pub struct MenuMakers;

pub const CONTROL_CHECK: Option<ControlCheck> = None;

pub fn unavailable() -> Option<&'static str> {
    Some(NO_CLIENT)
}

pub fn check_screenshot(path: &Path) -> Result<(), Error> {
    Err(Error::writing(path, NO_CLIENT))
}

pub fn screenshot(_: &Launcher, _: DebugOptions, _: &Summary, path: &Path) -> Result<(), Error> {
    check_screenshot(path)
}

pub fn show(
    _: Launcher,
    _: DevTools,
    _: Option<Driver>,
    _: MenuMakers,
) -> Result<(Launcher, DevTools, Option<Summary>), Error> {
    Err(Error::about("cannot open a window", NO_CLIENT))
}
