//! The choices that a game offers for a match, and checking what a player has chosen.

use crate::{Error, GameInfo, MapChoice, Setup};
use std::collections::BTreeMap;

/// A choice of the game's own, which the menus and `--option` offer.
///
/// ```
/// # use tickwright_sim::*;
/// const OPTIONS: &[MatchOption] = &[MatchOption::new("lives", "Lives", &["3", "5", "1"])];
///
/// // In `GameData::load`:
/// fn lives(setup: &Setup) -> u32 {
///     setup.option("lives").parse().unwrap_or(3)
/// }
///
/// assert_eq!(lives(&Setup::new(MapChoice::Any, 2).with_option("lives", "5")), 5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchOption {
    /// What code, files and the command line call it.
    pub name: &'static str,
    /// What the menus call it.
    pub label: &'static str,
    /// What it can be, the usual one first.
    pub choices: &'static [&'static str],
}

impl MatchOption {
    /// It has to have a choice.
    pub const fn new(
        name: &'static str,
        label: &'static str,
        choices: &'static [&'static str],
    ) -> Self {
        assert!(!choices.is_empty(), "an option has at least one choice");
        Self { name, label, choices }
    }
}

impl GameInfo {
    /// The setup of a match, if the game has this variant and these options.
    pub fn setup(
        &self,
        map: MapChoice,
        seats: u16,
        variant: Option<&str>,
        options: &BTreeMap<String, String>,
    ) -> Result<Setup, Error> {
        let mut setup = Setup::new(map, seats);
        setup.options = self.complete_options(options)?;
        if let Some(name) = variant {
            let variant = find("variant", name, self.name, self.variants)?;
            // The first is what a match with no variant plays.
            if variant != self.variants[0] {
                setup.variant = Some(variant);
            }
        }
        Ok(setup)
    }

    /// Every option, as the game spells it, with the usual choice where none is `chosen`.
    pub fn complete_options(
        &self,
        chosen: &BTreeMap<String, String>,
    ) -> Result<BTreeMap<String, String>, Error> {
        let mut complete = BTreeMap::new();
        for option in self.options {
            complete.insert(option.name.into(), option.choices[0].into());
        }
        for (name, value) in chosen {
            let is_named = |option: &&MatchOption| option.name.eq_ignore_ascii_case(name.trim());
            let Some(option) = self.options.iter().find(is_named) else {
                let names: Vec<_> = self.options.iter().map(|option| option.name).collect();
                return Err(unknown("option", name, self.name, &names));
            };
            let choice = find("choice", value, option.name, option.choices)?;
            complete.insert(option.name.into(), choice.into());
        }
        Ok(complete)
    }
}

fn find(
    kind: &str,
    name: &str,
    owner: &str,
    known: &[&'static str],
) -> Result<&'static str, Error> {
    match known.iter().find(|known| known.eq_ignore_ascii_case(name.trim())) {
        Some(found) => Ok(found),
        None => Err(unknown(kind, name, owner, known)),
    }
}

fn unknown(kind: &str, name: &str, owner: &str, known: &[&str]) -> Error {
    const MAX_QUOTED: usize = 60;

    let name: String = name.escape_debug().take(MAX_QUOTED).collect();
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    Error::Data(format!("there is no {kind} `{name}`; {owner} has {known}"))
}
