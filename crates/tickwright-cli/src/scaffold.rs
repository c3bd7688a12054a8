//! `tickwright new`.

use crate::engine::Engine;
use std::fs;
use std::path::Path;
use tickwright_files::{self as files, Kind};

const TEMPLATE: [(&str, &str); 6] = [
    ("Cargo.toml", include_str!("../template/Cargo.toml.in")),
    ("README.md", include_str!("../template/README.md")),
    ("clippy.toml", include_str!("../template/clippy.toml")),
    (".gitignore", "/target\n"),
    ("src/lib.rs", include_str!("../template/lib.rs.in")),
    ("src/main.rs", include_str!("../template/main.rs.in")),
];
/// Names that cargo or Rust would refuse, or that the game's own code needs.
const TAKEN: &str = "tickwright serde std core alloc test build deps examples incremental self super crate \
    as async await box break const continue do dyn else enum extern false final fn for gen if impl in let loop \
    macro match mod move mut override priv pub ref return static struct trait true try type typeof unsafe use \
    virtual where while yield abstract become unsized";

/// The folder's name, as a package can have it.
fn package_name(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words =
        name.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    match name.starts_with(|it: char| it.is_ascii_alphabetic())
        && !TAKEN.split(' ').any(|it| it == name)
    {
        true => name,
        false => format!("game-{name}").trim_end_matches('-').into(),
    }
}

pub fn write(folder: &Path, engine: Option<&str>) -> Result<(), String> {
    let failed = |why: std::io::Error| format!("cannot write to {}: {why}", folder.display());
    let engine = engine.map_or_else(|| Ok(Engine::own()), Engine::named)?;
    let is_hidden = |entry: &fs::DirEntry| entry.file_name() == ".git";
    if folder.read_dir().is_ok_and(|entries| entries.flatten().any(|entry| !is_hidden(&entry))) {
        return Err(format!("{} is not empty", folder.display()));
    }
    files::create_folder(&folder.join("src")).map_err(|error| error.to_string())?;
    let write = |path: &str, bytes: &[u8]| {
        files::replace(&folder.join(path), Kind::Code, bytes).map_err(|error| error.to_string())
    };
    let name = package_name(&folder.canonicalize().map_err(failed)?);
    for (path, text) in TEMPLATE {
        let text = text.replace("{{name}}", &name).replace("{{crate}}", &name.replace('-', "_"));
        write(path, text.replace("{{engine}}", &engine.dependency()).as_bytes())?;
    }
    // The versions that the engine was tested with. Cargo drops the entries that it has no use for.
    if let Engine::Checkout(root) = &engine
        && let Ok(versions) = fs::read(root.join("Cargo.lock"))
    {
        write("Cargo.lock", &versions)?;
    }
    println!(
        "Made {name} in {}. There, `cargo run` plays it, and `tickwright dev` does so while you edit src/lib.rs.",
        folder.display()
    );
    Ok(())
}

#[test]
fn any_folder_gives_a_name_that_cargo_takes() {
    let names =
        ["My Game!", "2048", "ёж", "test", "space_race"].map(|it| package_name(it.as_ref()));
    assert_eq!(names, ["my-game", "game-2048", "game", "game-test", "space_race"]);
}
