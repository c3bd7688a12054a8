//! Hashes the engine's sources into the fingerprint that a native module has to match. A version
//! number does that for a release, but not for a checkout that is being edited.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// The crates whose types cross between a program and its modules.
const SHARED: [&str; 4] = ["sim", "physics", "lua", "mods"];

fn feed(path: &Path, hasher: &mut DefaultHasher) {
    let mut entries: Vec<_> =
        path.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    entries.sort();
    entries.iter().for_each(|entry| feed(entry, hasher));
    std::fs::read(path).ok().hash(hasher);
}

fn main() {
    let mut hasher = DefaultHasher::new();
    println!("cargo::rerun-if-changed=build.rs");
    for folder in SHARED.map(|name| format!("../tickwright-{name}/src")) {
        if Path::new(&folder).is_dir() {
            println!("cargo::rerun-if-changed={folder}");
            feed(folder.as_ref(), &mut hasher);
        }
    }
    println!("cargo::rustc-env=TICKWRIGHT_SOURCES={:016x}", hasher.finish());
}
