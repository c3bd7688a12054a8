//! `tickwright new`: writes the template of a game into a folder.

use crate::engine::EngineSource;
use crate::error::Error;
use std::fs;
use std::path::Path;
use tickwright_files::{self as files, Kind};

/// Each file's path and text.
const TEMPLATE: [(&str, &str); 6] = [
    ("Cargo.toml", include_str!("../template/Cargo.toml.in")),
    ("README.md", include_str!("../template/README.md")),
    ("clippy.toml", include_str!("../template/clippy.toml")),
    (".gitignore", "/target\n"),
    ("src/lib.rs", include_str!("../template/lib.rs.in")),
    ("src/main.rs", include_str!("../template/main.rs.in")),
];
/// Names that cargo or Rust would refuse, or that the game's own code needs.
const RESERVED_NAMES: &str = "tickwright serde std core alloc test build deps examples incremental self super crate \
    as async await box break const continue do dyn else enum extern false final fn for gen if impl in let loop \
    macro match mod move mut override priv pub ref return static struct trait true try type typeof unsafe use \
    virtual where while yield abstract become unsized";

/// `engine` is the value of `--engine`.
pub fn write(folder: &Path, engine: Option<&str>) -> Result<(), Error> {
    let engine = match engine {
        Some(text) => EngineSource::parse(text)?,
        None => EngineSource::of_this_tool(),
    };
    if has_files(folder) {
        return Err(Error::FolderNotEmpty(folder.into()));
    }
    files::create_folder(&folder.join("src"))?;

    // A path such as `.` does not end with the folder's name.
    let full_path = folder
        .canonicalize()
        .map_err(|source| Error::WriteFolder { path: folder.into(), source })?;
    let name = package_name(&full_path);
    for (path, template) in TEMPLATE {
        let text = template
            .replace("{{name}}", &name)
            .replace("{{crate}}", &name.replace('-', "_"))
            .replace("{{engine}}", &engine.dependency());
        files::replace(&folder.join(path), Kind::Code, text.as_bytes())?;
    }

    // The versions that the engine was tested with. Cargo drops the entries that it has no use for.
    if let EngineSource::Checkout { root } = &engine
        && let Ok(lock_file) = fs::read(root.join("Cargo.lock"))
    {
        files::replace(&folder.join("Cargo.lock"), Kind::Code, &lock_file)?;
    }

    println!(
        "Made {name} in {}. There, `cargo run` plays it, and `tickwright dev` does so while you edit src/lib.rs.",
        folder.display()
    );
    Ok(())
}

/// Whether the folder exists and holds anything besides a git repository.
fn has_files(folder: &Path) -> bool {
    let Ok(entries) = folder.read_dir() else { return false };
    entries.flatten().any(|entry| entry.file_name() != ".git")
}

/// The folder's name, changed as needed for a package to have it.
fn package_name(folder: &Path) -> String {
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let words: Vec<_> = folder_name.split(is_separator).filter(|word| !word.is_empty()).collect();
    let name = words.join("-");

    let starts_with_letter = name.starts_with(|first: char| first.is_ascii_alphabetic());
    let is_reserved = RESERVED_NAMES.split(' ').any(|reserved| reserved == name);
    if name.is_empty() {
        "game".into()
    } else if starts_with_letter && !is_reserved {
        name
    } else {
        format!("game-{name}")
    }
}

#[test]
fn any_folder_gives_a_name_that_cargo_takes() {
    assert_eq!(package_name(Path::new("My Game!")), "my-game");
    assert_eq!(package_name(Path::new("2048")), "game-2048");
    assert_eq!(package_name(Path::new("ёж")), "game");
    assert_eq!(package_name(Path::new("test")), "game-test");
    assert_eq!(package_name(Path::new("space_race")), "space_race");
}
