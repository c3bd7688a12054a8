//! Keeps the builder's folders, and so their user name, out of a shipped game.
//!
//! rustc puts the path of a source file into each panic's message. Cargo has no stable setting
//! against that, and flags that are given to it would displace the project's own. So cargo runs
//! rustc through this tool, which adds them.

use crate::error::Error;
use std::env;
use std::ffi::{OsStr, OsString};
use std::process::{Command, ExitCode};

/// Set while this tool is cargo's wrapper. It holds the user's own wrapper, or nothing.
const INNER_WRAPPER: &str = "TICKWRIGHT_INNER_RUSTC_WRAPPER";

/// Has the build that `cargo` runs name each source file as `PACKAGE-VERSION/src/FILE`.
pub fn hide_in(cargo: &mut Command) -> Result<(), Error> {
    cargo.env(INNER_WRAPPER, env::var_os("RUSTC_WRAPPER").unwrap_or_default());
    cargo.env("RUSTC_WRAPPER", env::current_exe().map_err(Error::RunRustc)?);
    Ok(())
}

/// Whether cargo has run this tool to run rustc.
pub fn is_rustc_wrapper() -> bool {
    env::var_os(INNER_WRAPPER).is_some()
}

/// This tool's own arguments are then rustc's path and its arguments.
pub fn run_rustc() -> Result<ExitCode, Error> {
    let mut words = Vec::from_iter(env::var_os(INNER_WRAPPER).filter(|path| !path.is_empty()));
    words.extend(env::args_os().skip(1));
    words.extend(remap_flags());

    let status = Command::new(&words[0]).args(&words[1..]).status().map_err(Error::RunRustc)?;
    match status.code().and_then(|code| u8::try_from(code).ok()) {
        Some(code) => Ok(code.into()),
        None => Err(Error::RustcEnded(status)),
    }
}

/// Of those that match a path, rustc takes the last.
fn remap_flags() -> Vec<OsString> {
    let mut flags = Vec::new();
    // The standard library's source is there, if rustup has installed it.
    if let Some(folder) = env::var_os("RUSTUP_HOME") {
        flags.push(remap_flag(&folder, "rustup"));
    }
    if let Ok(name) = env::var("CARGO_PKG_NAME")
        && let Ok(version) = env::var("CARGO_PKG_VERSION")
    {
        for variable in ["CARGO_MANIFEST_DIR", "OUT_DIR"] {
            if let Some(folder) = env::var_os(variable) {
                flags.push(remap_flag(&folder, &format!("{name}-{version}")));
            }
        }
    }
    flags
}

fn remap_flag(folder: &OsStr, new_name: &str) -> OsString {
    let mut flag = OsString::from("--remap-path-prefix=");
    flag.push(folder);
    flag.push(format!("={new_name}"));
    flag
}
