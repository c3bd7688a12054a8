//! Where a new game gets the engine from.

use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq)]
pub enum Engine {
    /// The root of a checkout.
    Checkout(PathBuf),
    /// A URL and a commit.
    Git(String, Option<String>),
    Registry,
}

const CRATE: &str = "crates/tickwright";

impl Engine {
    pub fn named(text: &str) -> Result<Self, String> {
        if text.contains("://") {
            return Ok(Self::Git(text.into(), None));
        }
        Self::checkout(text.as_ref())
            .ok_or_else(|| format!("{text} is neither a checkout of the engine nor a URL"))
    }

    /// The one that this tool was built from.
    pub fn own() -> Self {
        let record = std::env::current_exe().ok().and_then(|tool| {
            std::fs::read_to_string(tool.parent()?.parent()?.join(".crates.toml")).ok()
        });
        let from_git = record.as_deref().and_then(Self::installed_from_git);
        from_git
            .or_else(|| Self::checkout(env!("CARGO_MANIFEST_DIR").as_ref()))
            .unwrap_or(Self::Registry)
    }

    /// By what `cargo install` has recorded.
    fn installed_from_git(record: &str) -> Option<Self> {
        let line = record
            .lines()
            .find(|line| line.starts_with(concat!('"', env!("CARGO_PKG_NAME"), ' ')))?;
        let (url, commit) = line.split_once("(git+")?.1.split_once(")\"")?.0.rsplit_once('#')?;
        Some(Self::Git(url.split('?').next()?.into(), Some(commit.into())))
    }

    /// `path` is its root, or one of its crates.
    fn checkout(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let root =
            path.ancestors().take(3).find(|root| root.join(CRATE).join("Cargo.toml").is_file())?;
        Some(Self::Checkout(root.into()))
    }

    /// Its keys in a `Cargo.toml`.
    pub fn dependency(&self) -> String {
        // A string of JSON is one of TOML.
        let quote = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Checkout(root) => {
                let path = root.join("crates").join("tickwright");
                // Cargo does not take the verbatim paths that Windows canonicalises to.
                let path = path.to_string_lossy().replace(r"\\?\UNC\", r"\\");
                format!("path = {}", quote(path.trim_start_matches(r"\\?\")))
            }
            Self::Git(url, Some(commit)) => {
                format!("git = {}, rev = {}", quote(url), quote(commit))
            }
            Self::Git(url, None) => format!("git = {}", quote(url)),
            Self::Registry => format!("version = {}", quote(env!("CARGO_PKG_VERSION"))),
        }
    }
}

#[test]
fn a_tool_that_was_installed_from_git_names_that_commit() {
    let record = "[v1]\n\"other 1.0.0 (git+file:///x#1)\" = [\"other\"]\n\
        \"tickwright-cli 0.1.0 (git+file:///my/engine?branch=main#abc)\" = [\"tickwright\"]";
    let engine = Engine::installed_from_git(record).unwrap();
    assert_eq!(engine.dependency(), r#"git = "file:///my/engine", rev = "abc""#);
    assert_eq!(Engine::installed_from_git(&record.replace("git+", "path+")), None);
}
