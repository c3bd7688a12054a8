//! The parts of `cargo metadata`'s output that the tool reads.

use super::{answer, cargo};
use crate::error::Error;
use serde::Deserialize;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
pub struct Metadata {
    /// The workspace's own, and their dependencies if those were asked for.
    pub packages: Vec<Package>,
    /// The ids of the packages that cargo builds in this folder when none is named.
    workspace_default_members: Vec<String>,
    pub target_directory: PathBuf,
}

#[derive(Clone, Deserialize)]
pub struct Package {
    id: String,
    pub name: String,
    pub version: String,
    pub description: Option<String>,
    pub authors: Vec<String>,
    pub repository: Option<String>,
    /// An SPDX expression.
    pub license: Option<String>,
    /// From the package's folder.
    pub license_file: Option<PathBuf>,
    /// The registry or the git repository that it is from; `None` for a local folder.
    pub source: Option<String>,
    manifest_path: PathBuf,
    default_run: Option<String>,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Clone, Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Clone, Deserialize)]
struct Dependency {
    name: String,
    /// `dev` or `build`; `None` for a normal dependency.
    kind: Option<String>,
    path: Option<PathBuf>,
}

impl Metadata {
    /// Asks cargo about the workspace that `folder` is in.
    pub fn read(folder: &Path, options: &[String]) -> Result<Self, Error> {
        let mut command = cargo(folder);
        command.args(["metadata", "--format-version=1"]).args(options);
        let json = answer(command.output().map_err(Error::RunCargo)?)?;
        serde_json::from_str(&json).map_err(|error| Error::Query(error.to_string()))
    }

    /// The package with a program that has this name, or else the only one that cargo would run.
    pub fn find_game(&self, name: Option<&str>) -> Result<&Package, Error> {
        let is_wanted = |package: &Package| match name {
            Some(name) => package.name == name,
            None => self.workspace_default_members.contains(&package.id),
        };
        let wanted: Vec<_> = self.programs().filter(|package| is_wanted(package)).collect();
        if let [game] = wanted[..] {
            return Ok(game);
        }
        let programs = self.programs().map(|package| package.name.clone()).collect();
        Err(Error::AmbiguousPackage { programs })
    }

    fn programs(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.has_target("bin"))
    }

    /// The folder of `game` and those of the packages that it depends on by path, directly or not.
    /// The engine's is left out, since a running game cannot swap it.
    pub fn source_folders(&self, game: &Package) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        self.add_source_folders(game.folder(), &mut folders);
        folders
    }

    fn add_source_folders(&self, folder: &Path, folders: &mut Vec<PathBuf>) {
        if folders.iter().any(|known| known == folder) {
            return;
        }
        folders.push(folder.into());

        let Some(package) = self.packages.iter().find(|package| package.folder() == folder) else {
            return;
        };
        for dependency in &package.dependencies {
            if dependency.kind.is_none()
                && dependency.name != "tickwright"
                && let Some(path) = &dependency.path
            {
                self.add_source_folders(path, folders);
            }
        }
    }
}

impl Package {
    pub fn has_library(&self) -> bool {
        self.has_target("lib") || self.has_target("rlib")
    }

    /// The name of its `default-run` binary or the one named after it, or else of its first.
    pub fn main_binary(&self) -> &str {
        let is_main = |name: &str| name == self.name || self.default_run.as_deref() == Some(name);
        let main = self.target_names("bin").find(|name| is_main(name));
        main.or(self.target_names("bin").next()).unwrap_or_default()
    }

    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().expect("a manifest is in a folder")
    }

    fn has_target(&self, kind: &str) -> bool {
        self.target_names(kind).next().is_some()
    }

    fn target_names(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.targets
            .iter()
            .filter(move |target| target.kind.iter().any(|own| own == kind))
            .map(|target| target.name.as_str())
    }
}
