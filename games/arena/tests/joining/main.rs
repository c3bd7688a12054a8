//! Finding a match and joining it, on networks that reach nothing outside.
#![cfg(target_os = "linux")]

mod find;
mod window;

use tickwright_testkit::Folder;

fn folder() -> Folder {
    Folder::new(env!("CARGO_BIN_EXE_arena"))
}
