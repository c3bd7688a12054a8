//! A game's own data about a player, and the part of it that goes into matches.

mod codec;
mod loadouts;
mod stored;

use crate::{Plain, SeatResult, World};
pub use codec::{LOADOUT_LIMIT, ProfileCodec, encode_loadout};
pub(crate) use loadouts::{LOADOUTS, Loadouts};
pub use stored::{ProfileError, StoredProfile};

/// What a game keeps about each player in the home folder, from one match to the next. Name it in
/// [`Rules::profile`](crate::Rules::profile).
///
/// It changes as other [stored types](crate::Rules) do, under the name `"profile"`.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Career {
///     wins: u32,
///     hat: u8,
/// }
///
/// impl Profile for Career {
///     type Loadout = u8;
///
///     fn loadout(&self) -> u8 {
///         self.hat
///     }
///
///     fn check_loadout(hat: &u8) -> Result<(), String> {
///         if *hat < 3 { Ok(()) } else { Err(format!("there is no hat {hat}")) }
///     }
///
///     fn after_match(&mut self, _: &World, result: &SeatResult) {
///         self.wins += u32::from(result.has_won);
///     }
/// }
///
/// fn rules(rules: &mut Rules<MyGame>) {
///     rules.profile::<Career>();
/// }
///
/// # let world = Match::with_rules(rules).world;
/// // In a system:
/// let hat = world.loadout::<Career>(Seat(0));
/// # assert_eq!(hat, 0);
/// ```
pub trait Profile: Plain + Default {
    /// Raise it when the meaning of stored data changes. An earlier version of the game then leaves
    /// the file alone.
    const VERSION: u32 = 1;

    /// The part that travels with the player into a match, in at most 2,048 bytes. Use `()` for none.
    type Loadout: Plain + Default;

    /// What this player takes into their next match.
    fn loadout(&self) -> Self::Loadout {
        Self::Loadout::default()
    }

    /// Refuses a loadout that the rules must not get. A player can edit their own profile, so it
    /// cannot prove what they have earned.
    fn check_loadout(_loadout: &Self::Loadout) -> Result<(), String> {
        Ok(())
    }

    /// Runs on the player's machine, once for each match that they have played to its result. On a
    /// snapshot client `world` has only what is replicated.
    fn after_match(&mut self, _world: &World, _result: &SeatResult) {}

    /// Runs on a profile that was stored with this lower [`VERSION`](Self::VERSION).
    fn upgrade(&mut self, _from: u32) {}
}
