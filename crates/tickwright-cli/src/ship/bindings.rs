//! The JavaScript through which a page loads a game's module.

use super::project::Project;
use super::{Files, embedded, read};
use crate::error::Error;
use std::fmt::Display;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;

/// That of `wasm-bindgen-cli-support`, which reads only what the same version has built.
const VERSION: &str = "0.2.130";

pub const MODULE: &str = "game_bg.wasm";

pub struct Bindings {
    /// `game.js`, [`MODULE`], and any scripts that the game's crates bring.
    pub code: Files,
    /// What was taken out of the module, by its path in the game's embedded folder.
    pub embedded: Files,
}

pub fn check_version(project: &Project) -> Result<(), Error> {
    if let Some(package) = project.package("wasm-bindgen")
        && package.version != VERSION
    {
        return Err(Error::BindgenVersion { locked: package.version.clone(), supported: VERSION });
    }
    Ok(())
}

/// With `keep_names`, a backtrace in the browser names its functions.
pub fn bind(module: &Path, keep_names: bool) -> Result<Bindings, Error> {
    let mut bindgen = Bindgen::new();
    bindgen.web(true).map_err(|error| bind_error(module, error))?;
    bindgen.input_path(module).out_name("game").typescript(false).omit_default_module_path(false);
    let mut output = bindgen.generate_output().map_err(|error| bind_error(module, error))?;

    let mut embedded = Files::new();
    while let Some(section) = output.wasm_mut().customs.remove_raw(embedded::SECTION) {
        embedded.extend(embedded::parse(&section.data)?);
    }

    let folder = tempfile::tempdir().map_err(|error| bind_error(module, error))?;
    output.emit(folder.path()).map_err(|error| bind_error(module, error))?;
    let mut code = Files::new();
    for entry in walkdir::WalkDir::new(folder.path()) {
        let entry = entry.map_err(|error| bind_error(module, error))?;
        if entry.file_type().is_file() {
            code.insert(super::path_within(folder.path(), entry.path()), read(entry.path())?);
        }
    }
    if !keep_names && let Some(wasm) = code.get_mut(MODULE) {
        *wasm = super::function_order::sort_and_strip(wasm)
            .map_err(|error| bind_error(module, error))?;
    }
    Ok(Bindings { code, embedded })
}

fn bind_error(module: &Path, error: impl Display) -> Error {
    Error::Bind { path: module.into(), message: format!("{error:#}") }
}

#[test]
fn the_version_is_the_one_in_the_workspace() {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/../../Cargo.toml");
    let manifest = std::fs::read_to_string(manifest).unwrap();
    assert!(manifest.contains(&format!("wasm-bindgen-cli-support = \"={VERSION}\"")));
}
