//! The options of a match.

use std::collections::BTreeMap;
use std::path::PathBuf;
use tickwright_net::RoomOptions;
use tickwright_net::parts::clean_line;
use tickwright_runtime::MatchConfig;
use tickwright_sim::{Mode, Skill};

/// The options of a match. What is left out is the save's choice, or else the game's.
///
/// ```
/// # use tickwright::session::MatchSetup;
/// let setup = MatchSetup::new().map("cave").seats(4).option("weather", "rain");
/// assert_eq!(setup.seats, Some(4));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MatchSetup {
    /// The name of one of the game's maps, or the path of a map file.
    pub map: Option<String>,
    /// One of [`Game::VARIANTS`](crate::Game::VARIANTS).
    pub variant: Option<String>,
    /// The choice for each of [`Game::OPTIONS`](crate::Game::OPTIONS), by its name.
    pub options: BTreeMap<String, String>,
    /// Seats in all. By default there are two, or enough for the players at this machine.
    pub seats: Option<u16>,
    /// How many seats go to bots in an online match. In a local one they take all that are left.
    pub bots: u16,
    /// How well the bots play.
    pub skill: Option<Skill>,
    /// How guests deal with latency.
    pub net: Option<Mode>,
    /// The seed of the world and the bots. By default it is random.
    pub seed: Option<u64>,
    /// A save or a replay to go on from, which says for itself how it is played.
    pub save: Option<PathBuf>,
    /// For a room on a server, which of the server's mods it has. Any other match has those that
    /// are [turned on](super::Session::set_mod).
    pub mods: Vec<String>,
}

impl MatchSetup {
    /// The game's usual match.
    pub fn new() -> Self {
        Self::default()
    }

    /// The match of a save or a replay, from its last tick.
    pub fn saved(path: impl Into<PathBuf>) -> Self {
        Self { save: Some(path.into()), ..Self::default() }
    }

    /// The same, on this map.
    pub fn map(self, map: impl Into<String>) -> Self {
        Self { map: Some(map.into()), ..self }
    }

    /// The same, in this variant.
    pub fn variant(self, variant: impl Into<String>) -> Self {
        Self { variant: Some(variant.into()), ..self }
    }

    /// The same, with this choice for one of the game's options.
    pub fn option(mut self, name: impl Into<String>, choice: impl Into<String>) -> Self {
        self.options.insert(name.into(), choice.into());
        self
    }

    /// The same, with this many seats.
    pub fn seats(self, seats: u16) -> Self {
        Self { seats: Some(seats), ..self }
    }

    /// The same, with this many bots online.
    pub fn bots(self, bots: u16) -> Self {
        Self { bots, ..self }
    }

    /// The same, with bots of this skill.
    pub fn skill(self, skill: Skill) -> Self {
        Self { skill: Some(skill), ..self }
    }

    pub(in crate::client) fn to_config(&self) -> MatchConfig {
        MatchConfig {
            map: self.map.clone(),
            variant: self.variant.clone(),
            options: self.options.clone(),
            seed: self.seed,
            players: self.seats,
            bots: self.bots,
            skill: self.skill,
            net: self.net,
            load: self.save.clone(),
            ..MatchConfig::default()
        }
    }

    /// What a peer has sent, made safe to show.
    pub(super) fn of_room(room: &RoomOptions) -> Self {
        let room = room.clone().cleaned();
        Self {
            map: room.map,
            variant: room.variant,
            options: room.options,
            seats: Some(room.seats),
            bots: room.bots,
            skill: Some(room.skill),
            net: Some(room.mode),
            mods: room.mods.into_iter().take(LIST_LIMIT).collect(),
            ..Self::default()
        }
    }

    /// `room` has what is left out here.
    pub(super) fn to_room(&self, room: &RoomOptions) -> RoomOptions {
        let mut room = room.clone();
        room.map.clone_from(&self.map);
        room.variant.clone_from(&self.variant);
        room.options.clone_from(&self.options);
        room.seats = self.seats.unwrap_or(room.seats);
        room.bots = self.bots;
        room.skill = self.skill.unwrap_or(room.skill);
        room.mode = self.net.unwrap_or(room.mode);
        room
    }
}

/// The most rooms, maps or mods of a peer's list that are passed on.
pub const LIST_LIMIT: usize = 200;

pub fn clean_list(names: &[String]) -> Vec<String> {
    names.iter().take(LIST_LIMIT).map(|name| clean_line(name)).collect()
}

/// What a [`MatchSetup`] may have, here or on a server.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SetupLimits {
    /// The maps to choose from: names, and for the player's own files their paths.
    pub maps: Vec<String>,
    /// The most seats.
    pub max_seats: u16,
}

/// How guests reach a match that is hosted here.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hosting {
    /// What guests have to know. If it is empty, they need none.
    pub password: String,
    /// A port, or an address and a port. By default it is every interface, on the settings' port.
    pub listen: Option<String>,
    /// Whether it gets a join code at once, and fails without one. A page always has a code.
    pub needs_code: bool,
}

impl Hosting {
    /// With no password, on the usual port.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, with this password.
    pub fn password(self, password: impl Into<String>) -> Self {
        Self { password: password.into(), ..self }
    }

    /// The same, listening there.
    pub fn listen(self, address: impl Into<String>) -> Self {
        Self { listen: Some(address.into()), ..self }
    }

    /// The same, with a join code from the start.
    pub fn with_code(self) -> Self {
        Self { needs_code: true, ..self }
    }
}
