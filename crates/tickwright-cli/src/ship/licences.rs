//! The licences of all that a shipped game is made from.

use super::project::Project;
use super::{extension, file_name, files_in, out_folder, path_within, read};
use crate::cargo::Package;
use crate::error::Error;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub const FILE: &str = "licences.txt";

/// A file whose name has one of these is a notice.
const NOTICE_WORDS: [&str; 8] =
    ["license", "licence", "licenses", "licences", "unlicense", "copying", "copyright", "notice"];
/// Unless it is one of these.
const OTHER_EXTENSIONS: &str =
    "rs c h cc cpp hpp py sh js lua json toml yml yaml svg png jpg jpeg tga dds wav ogg mp3";
/// Nothing in these is built into a game.
const UNUSED_FOLDERS: [&str; 4] = ["target", "tests", "benches", "examples"];

/// A list of the packages, and then each notice that their sources have, once.
pub fn text(project: &Project) -> Result<String, Error> {
    let mut text = format!("{} is made from these packages.\n\n", project.title());
    text += "The Rust standard library: MIT OR Apache-2.0\n";

    let mut sources_by_notice: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in &project.packages {
        text += &describe(package);
        for file in notices(package)? {
            let notice = String::from_utf8_lossy(&read(&file)?).replace("\r\n", "\n");
            let mut name = file_name(&file);
            if file.starts_with(package.folder()) {
                name = path_within(package.folder(), &file);
            }
            let source = format!("{} {}: {name}", package.name, package.version);
            sources_by_notice.entry(notice.trim_matches('\n').into()).or_default().push(source);
        }
    }

    let rule = "=".repeat(80);
    for (notice, sources) in sources_by_notice {
        text += &format!("\n{rule}\n{}\n{rule}\n\n{notice}\n", sources.join("\n"));
    }
    Ok(text)
}

fn describe(package: &Package) -> String {
    let mut text = format!("{} {}", package.name, package.version);
    if let Some(licence) = &package.license {
        text += &format!(": {licence}");
    }
    if !package.authors.is_empty() {
        text += &format!("\n    by {}", package.authors.join(", "));
    }
    if let Some(repository) = &package.repository {
        text += &format!("\n    {repository}");
    }
    text + "\n"
}

/// Those of the package, and of the fonts and C libraries that it bundles.
fn notices(package: &Package) -> Result<BTreeSet<PathBuf>, Error> {
    let folder = package.folder();
    let mut notices = BTreeSet::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_part_of_package) {
        let entry =
            entry.map_err(|error| Error::Read { path: folder.into(), source: error.into() })?;
        let path = entry.path();
        let parent = file_name(path.parent().unwrap_or(path));
        let is_listed = entry.depth() > 1 && parent.eq_ignore_ascii_case("licenses");
        if (is_listed || is_notice(&file_name(path))) && path.is_file() {
            notices.insert(entry.into_path());
        }
    }
    // The game has been shipped into its own folder.
    if folder.join(out_folder::RECORD).exists() {
        notices.remove(&folder.join(FILE));
    }
    if let Some(file) = &package.license_file {
        notices.insert(folder.join(file));
    }

    let is_published = package.source.as_ref().is_some_and(|source| !source.starts_with("git+"));
    if !is_published && !notices.iter().any(|notice| notice.parent() == Some(folder)) {
        notices.extend(workspace_notices(folder)?);
    }
    Ok(notices)
}

/// A repository of several packages keeps one licence for them, beside its top `Cargo.toml`.
fn workspace_notices(package: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut above = package.ancestors().skip(1);
    let Some(root) = above.find(|folder| folder.join("Cargo.toml").is_file()) else {
        return Ok(Vec::new());
    };
    let mut files = files_in(root)?;
    files.retain(|file| is_notice(&file_name(file)));
    Ok(files)
}

fn is_part_of_package(entry: &DirEntry) -> bool {
    if entry.depth() == 0 || !entry.file_type().is_dir() {
        return true;
    }
    let name = file_name(entry.path());
    let is_unused =
        name.starts_with('.') || (entry.depth() == 1 && UNUSED_FOLDERS.contains(&&*name));
    // Another package, cargo's output or ship's.
    let marks = ["Cargo.toml", "CACHEDIR.TAG", out_folder::RECORD];
    !is_unused && !marks.iter().any(|mark| entry.path().join(mark).exists())
}

/// Whether a file of this name holds a licence or a copyright notice.
pub fn is_notice(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|letter: char| !letter.is_ascii_alphabetic());
    let has_word = words.any(|word| word == "ofl" || NOTICE_WORDS.contains(&word));
    has_word && !OTHER_EXTENSIONS.split(' ').any(|other| other == extension(&name))
}

#[test]
fn notices_are_told_from_code_and_assets() {
    for name in ["LICENSE", "LICENSE-APACHE-2.0", "Play-LICENSE.txt", "COPYING.LIB", "OFL.txt"] {
        assert!(is_notice(name), "{name}");
    }
    for name in ["license.rs", "notice.ogg", "unnoticed.txt", "README.md"] {
        assert!(!is_notice(name), "{name}");
    }
}
