//! A game with all the packages that it is made from.

use crate::cargo::{Game, Package};
use crate::error::Error;
use std::path::PathBuf;

/// Where a game's embedded folder may have its icon, the preferred one first.
pub const ICON_PATHS: [&str; 2] = ["assets/textures/icon.svg", "assets/textures/icon.png"];

pub struct Project<'a> {
    pub game: &'a Game<'a>,
    pub packages: Vec<Package>,
    /// The engine's `page` folder, which also has the default icon.
    pub page_folder: PathBuf,
}

impl<'a> Project<'a> {
    pub fn resolve(game: &'a Game, host: &str, target: &str) -> Result<Self, Error> {
        let packages = game.packages(host, target)?;
        let Some(engine) = packages.iter().find(|package| package.name == "tickwright") else {
            return Err(Error::NoEngine { package: game.package.name.clone() });
        };
        let page_folder = engine.folder().join("page");
        Ok(Self { game, packages, page_folder })
    }

    pub fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }

    /// Whether it is the game's package, or one that the game has in a folder of its own.
    pub fn is_own(&self, package: &Package) -> bool {
        self.game.source_folders.iter().any(|folder| folder == package.folder())
    }

    pub fn default_icon(&self) -> PathBuf {
        self.page_folder.join("icon.svg")
    }

    pub fn title(&self) -> String {
        title_case(&self.game.package.name)
    }
}

fn title_case(name: &str) -> String {
    let mut words = Vec::new();
    for word in name.split(['-', '_']) {
        let mut letters = word.chars();
        if let Some(first) = letters.next() {
            words.push(format!("{}{}", first.to_uppercase(), letters.as_str()));
        }
    }
    words.join(" ")
}

#[test]
fn a_title_has_a_capital_for_each_word() {
    assert_eq!(title_case("coin-race"), "Coin Race");
    assert_eq!(title_case("_über__2d"), "Über 2d");
}
