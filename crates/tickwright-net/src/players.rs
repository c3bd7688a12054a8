//! The people who play at one machine.

use crate::Refusal;
use crate::text::{check_name, clean_line, clean_name};
use serde::{Deserialize, Serialize};
use tickwright_sim::{Payload, Profile, Program, encode_loadout};

/// The most seats that one machine takes.
pub const MAX_LOCAL_PLAYERS: usize = 8;

/// One of the people at a machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LocalPlayer {
    /// The name that others see.
    pub name: String,
    /// The encoded [`Profile::Loadout`]. With `None` their seat keeps the one that it has.
    #[doc(hidden)]
    pub loadout: Option<Payload>,
    /// Which of the home folder's profiles is theirs. It stays on their machine.
    #[doc(hidden)]
    #[serde(skip)]
    pub number: usize,
}

impl LocalPlayer {
    /// A player who brings nothing along.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Has them bring the loadout of this profile.
    pub fn with_profile(self, profile: &impl Profile) -> Self {
        Self { loadout: Some(encode_loadout(profile)), ..self }
    }
}

/// The players with their names as others see them.
pub(crate) fn clean_players(mut players: Vec<LocalPlayer>) -> Vec<LocalPlayer> {
    for player in &mut players {
        player.name = clean_name(&player.name);
    }
    players
}

/// Checks what a machine says of its players.
pub(crate) fn check_players(program: &dyn Program, players: &[LocalPlayer]) -> Result<(), Refusal> {
    if !(1..=MAX_LOCAL_PLAYERS).contains(&players.len()) {
        return Err(Refusal::PlayerCount { limit: MAX_LOCAL_PLAYERS });
    }
    for player in players {
        check_name(&player.name)?;
        let Some(loadout) = &player.loadout else { continue };
        let checked = match program.profile() {
            Some(profile) => profile.check_loadout(loadout),
            None => Err("this game has none".into()),
        };
        if let Err(detail) = checked {
            let name = clean_name(&player.name);
            return Err(Refusal::BadLoadout { name, detail: clean_line(&detail) });
        }
    }
    Ok(())
}
