//! The virtual filesystem and the readers.

mod json;
mod layers;
mod packages;
mod text;

use serde_json::Value;
use std::path::PathBuf;
use tempfile::TempDir;
use tickwright_mods::{Error, LuaData, Vfs};

/// The files that are built into the game.
const GAME_FILES: [(&str, &[u8]); 2] =
    [("list.lua", b"Order = { 'base' }"), ("Shared/Helper.lua", b"return 7")];

/// A folder that holds these files, each a path and its text.
fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    root
}

/// The game with mods over it. Each file is `MOD/PATH` and its text.
fn mount(files: &[(&str, &str)]) -> Result<Vfs, Error> {
    let root = folder_with(files);
    let mut mods = Vec::<PathBuf>::new();
    for (path, _) in files {
        let (mod_name, _) = path.split_once('/').unwrap();
        mods.push(root.path().join(mod_name));
    }
    mods.dedup();
    Vfs::new(GAME_FILES, &mods)
}

/// The globals that `list.lua` leaves in the game with these mods.
fn run_list(files: &[(&str, &str)]) -> Result<Value, Error> {
    let vfs = mount(files)?;
    let globals = LuaData::new(&vfs, None).run(&["list.lua"])?;
    Ok(Value::Object(globals))
}

#[track_caller]
fn error_of<T>(result: Result<T, Error>) -> String {
    match result {
        Ok(_) => panic!("it was not refused"),
        Err(error) => error.to_string(),
    }
}
