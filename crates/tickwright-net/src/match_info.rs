//! What is known about a match besides its world.

use crate::identity::{PlayerId, random_bytes};
use crate::rooms::clean_options;
use crate::text::{clean_line, clean_name};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use tickwright_sim::{Mode, Skill};

/// What a save or a replay keeps beside the world, so that the match goes on as it was. No rule
/// reads it, so it is not hashed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MatchInfo {
    /// The same however often the match is saved and loaded. A match that bots play as fast as
    /// they can has none, so that the same options write the same files.
    pub id: Option<MatchId>,
    /// The name of the map that was chosen; `None` if that was left to the game.
    pub map: Option<String>,
    /// The name of the variant, with which later levels are loaded; `None` for the game's first.
    pub variant: Option<String>,
    /// Likewise, the choices of the game's own options.
    pub options: BTreeMap<String, String>,
    /// How well its bots play.
    pub skill: Skill,
    /// The net mode.
    pub mode: Mode,
    /// Whether a console command, a rewind, a reload or new code has changed it.
    pub edited: bool,
    /// Whether it is a server's room that had a password. The password is not kept here.
    pub locked: bool,
    /// One for each seat.
    pub seats: Vec<SeatInfo>,
}

/// One seat of a [`MatchInfo`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SeatInfo {
    /// Whose it is, also while they are away.
    pub owner: Option<SeatOwner>,
    /// Whether a bot has played it in a person's name, or for over a minute before a person came.
    pub bot_piloted: bool,
}

/// The player whom a seat belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeatOwner {
    /// The key that gets them the seat back.
    pub id: PlayerId,
    /// The name that they last played under.
    pub name: String,
    /// Their place among the players at their machine, who all have that key.
    #[serde(default)]
    pub place: u8,
}

/// Tells one match from every other. It is written in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchId([u8; 16]);

impl MatchId {
    pub(crate) fn random() -> Self {
        Self(random_bytes())
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl MatchInfo {
    /// Makes what a file or a peer says safe to show, and fits it to a world of `seats` seats.
    pub(crate) fn cleaned(mut self, seats: usize) -> Self {
        self.map = self.map.map(|map| clean_line(&map));
        self.variant = self.variant.map(|variant| clean_line(&variant));
        self.options = clean_options(&self.options);
        self.seats.resize(seats, SeatInfo::default());
        for owner in self.seats.iter_mut().filter_map(|seat| seat.owner.as_mut()) {
            owner.name = clean_name(&owner.name);
        }
        self
    }
}
