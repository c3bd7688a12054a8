//! The cargo profiles that a game is shipped with.

use super::project::Project;
use super::source_paths;
use crate::error::Error;
use std::process::Command;

/// A profile that inherits from `release`. It is given on cargo's command line, so that a project
/// need not have it.
pub struct Profile {
    name: &'static str,
    /// In TOML.
    settings: &'static [&'static str],
    /// The `opt-level` of the packages where a match spends its time.
    fast_level: &'static str,
    /// Whether the game's own packages get that too. They are much larger with it.
    speeds_up_game: bool,
    strip: &'static str,
}

pub const NATIVE: Profile = Profile {
    name: "ship",
    settings: &["opt-level='s'", "lto='fat'", "codegen-units=1", "panic='unwind'"],
    fast_level: "3",
    speeds_up_game: true,
    strip: "symbols",
};

pub const WEB: Profile = Profile {
    name: "ship-web",
    settings: &["opt-level='z'", "lto='fat'", "codegen-units=1", "panic='abort'"],
    fast_level: "'s'",
    speeds_up_game: false,
    // The names of functions are dropped once they have been sorted by.
    strip: "debuginfo",
};

/// Where a match, or the drawing of SVGs at its start, spends its time.
const FAST_PACKAGES: &[&str] = &[
    "tickwright-sim",
    "tickwright-physics",
    "tickwright-lua",
    "glam",
    "libm",
    "xxhash-rust",
    "tiny-skia",
];

impl Profile {
    /// Has `cargo` build with it.
    pub fn apply(&self, project: &Project, cargo: &mut Command) -> Result<(), Error> {
        cargo.args(self.arguments(project));
        source_paths::hide_in(cargo)
    }

    /// The arguments that define it and choose it.
    fn arguments(&self, project: &Project) -> Vec<String> {
        let strip = format!("strip='{}'", self.strip);
        let mut settings = vec!["inherits='release'".into(), "debug=false".into(), strip.clone()];
        for setting in self.settings {
            settings.push(setting.to_string());
        }
        // Only those that the game has, since cargo warns of any other.
        for package in &project.packages {
            let name = package.name.as_str();
            if FAST_PACKAGES.contains(&name) || (project.is_own(package) && self.speeds_up_game) {
                settings.push(format!("package.'{}'.opt-level={}", package.name, self.fast_level));
                // Cargo forgets a profile's `strip` for a package that has settings of its own.
                settings.push(format!("package.'{}'.{strip}", package.name));
            }
        }

        let mut arguments = vec![format!("--profile={}", self.name)];
        for setting in settings {
            arguments.push(format!("--config=profile.{}.{setting}", self.name));
        }
        arguments
    }
}
