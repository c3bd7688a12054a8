//! Where a new game gets the engine from.

use crate::error::Error;
use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq)]
pub enum EngineSource {
    Checkout { root: PathBuf },
    Git { url: String, commit: Option<String> },
    Registry,
}

impl EngineSource {
    /// Reads the value of `--engine`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        if text.contains("://") {
            return Ok(Self::Git { url: text.into(), commit: None });
        }
        Self::find_checkout(Path::new(text)).ok_or_else(|| Error::UnknownEngine(text.into()))
    }

    /// The one that this tool was built from.
    pub fn of_this_tool() -> Self {
        if let Some(record) = read_install_record()
            && let Some(git) = Self::installed_from_git(&record)
        {
            return git;
        }
        Self::find_checkout(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap_or(Self::Registry)
    }

    /// Finds this tool's line in the record: `"NAME VERSION (git+URL?QUERY#COMMIT)" = [..]`.
    fn installed_from_git(record: &str) -> Option<Self> {
        let start = concat!('"', env!("CARGO_PKG_NAME"), ' ');
        let line = record.lines().find(|line| line.starts_with(start))?;
        let (_, rest) = line.split_once("(git+")?;
        let (source, _) = rest.split_once(")\"")?;
        let (url_and_query, commit) = source.rsplit_once('#')?;
        let url = url_and_query.split('?').next()?;
        Some(Self::Git { url: url.into(), commit: Some(commit.into()) })
    }

    /// `path` is a checkout's root, or one of its crates.
    fn find_checkout(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let mut candidates = path.ancestors().take(3);
        let root = candidates.find(|root| engine_crate(root).join("Cargo.toml").is_file())?;
        Some(Self::Checkout { root: root.into() })
    }

    /// The keys that name it in a dependency of a `Cargo.toml`.
    pub fn dependency(&self) -> String {
        match self {
            Self::Checkout { root } => {
                // Cargo does not take the verbatim paths that Windows canonicalises to.
                let path = engine_crate(root).to_string_lossy().replace(r"\\?\UNC\", r"\\");
                format!("path = {}", quote(path.trim_start_matches(r"\\?\")))
            }
            Self::Git { url, commit: Some(commit) } => {
                format!("git = {}, rev = {}", quote(url), quote(commit))
            }
            Self::Git { url, commit: None } => format!("git = {}", quote(url)),
            Self::Registry => format!("version = {}", quote(env!("CARGO_PKG_VERSION"))),
        }
    }
}

/// What `cargo install` has recorded, beside the `bin` folder that this tool is in.
fn read_install_record() -> Option<String> {
    let tool = std::env::current_exe().ok()?;
    let install_root = tool.parent()?.parent()?;
    std::fs::read_to_string(install_root.join(".crates.toml")).ok()
}

fn engine_crate(checkout: &Path) -> PathBuf {
    checkout.join("crates").join("tickwright")
}

/// As a TOML string. One of JSON is valid there too.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[test]
fn a_tool_that_was_installed_from_git_names_that_commit() {
    let record = "[v1]\n\"other 1.0.0 (git+file:///x#1)\" = [\"other\"]\n\
        \"tickwright-cli 0.1.0 (git+file:///my/engine?branch=main#abc)\" = [\"tickwright\"]";
    let engine = EngineSource::installed_from_git(record).unwrap();
    assert_eq!(engine.dependency(), r#"git = "file:///my/engine", rev = "abc""#);

    let from_a_path = record.replace("git+", "path+");
    assert_eq!(EngineSource::installed_from_git(&from_a_path), None);
}
