//! The cargo profiles that a game is shipped with.

use super::project::Project;

/// A profile that inherits from `release`. It is given on cargo's command line, so that a project
/// need not have it.
pub struct Profile {
    name: &'static str,
    /// In TOML.
    settings: &'static [&'static str],
    strip: &'static str,
}

pub const NATIVE: Profile = Profile {
    name: "ship",
    settings: &["opt-level='s'", "lto='fat'", "codegen-units=1", "panic='unwind'"],
    strip: "symbols",
};

pub const WEB: Profile = Profile {
    name: "ship-web",
    settings: &["opt-level='z'", "lto='fat'", "codegen-units=1", "panic='abort'"],
    // wasm-bindgen reads the names of functions, and then drops them.
    strip: "debuginfo",
};

/// Where a match spends its time. These and the game's own packages are optimised for speed.
const FAST_PACKAGES: &[&str] = &[
    "tickwright-sim",
    "tickwright-physics",
    "tickwright-lua",
    "rapier2d",
    "parry2d",
    "glam",
    "libm",
    "xxhash-rust",
    "tiny-skia",
];

impl Profile {
    /// The arguments that define it and choose it.
    pub fn arguments(&self, project: &Project) -> Vec<String> {
        let strip = format!("strip='{}'", self.strip);
        let mut settings = vec!["inherits='release'".into(), "debug=false".into(), strip.clone()];
        for setting in self.settings {
            settings.push(setting.to_string());
        }
        // Only those that the game has, since cargo warns of any other.
        for package in &project.packages {
            if project.is_own(package) || FAST_PACKAGES.contains(&package.name.as_str()) {
                settings.push(format!("package.'{}'.opt-level=3", package.name));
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
