//! Hashes the engine's sources into the fingerprint that a native module has to match. A version
//! number does that for a release, but not for a checkout that is being edited.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use walkdir::WalkDir;

/// The crates whose types cross between a program and its modules.
const SHARED: [&str; 4] = ["sim", "physics", "lua", "mods"];

fn main() {
    let mut hasher = DefaultHasher::new();
    println!("cargo::rerun-if-changed=build.rs");
    for name in SHARED {
        let folder = format!("../tickwright-{name}/src");
        if !Path::new(&folder).is_dir() {
            continue;
        }
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
            std::fs::read(entry.path()).ok().hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=TICKWRIGHT_SOURCES={:016x}", hasher.finish());
}
