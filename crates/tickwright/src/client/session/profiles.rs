//! What the game keeps for each player.

use super::Session;
use std::collections::BTreeMap;
use tickwright_net::Request;
use tickwright_runtime::Error;
use tickwright_sim::Profile;

/// Those that have been read for the present screen, by their players' numbers.
#[derive(Clone, Default)]
struct Known<P>(BTreeMap<usize, P>);

/// Profiles. A `player` is one of those at this machine, counted from 0.
impl Session<'_> {
    /// A player's profile. If its file is damaged or from a newer version, this is the default one,
    /// and the [`message`](Self::message) names the file.
    pub fn profile<P: Profile>(&mut self, player: usize) -> P {
        let number = match self.number_of(player) {
            Ok(number) => number,
            Err(error) => {
                self.state.show_error(&error);
                return P::default();
            }
        };
        if let Some(profile) = self.memory.cached(Known::<P>::default).0.remove(&number) {
            return profile;
        }
        let profile = self.state.launcher.profiles().read::<P>(number).unwrap_or_else(|error| {
            self.state.show_error(&error);
            P::default()
        });
        self.remember_profile(number, profile.clone());
        profile
    }

    /// Changes a player's profile and stores it. Their new loadout counts from the next match that
    /// begins. Returns false, and leaves a [`message`](Self::message), if it cannot be stored.
    pub fn update_profile<P: Profile>(
        &mut self,
        player: usize,
        change: impl FnOnce(&mut P),
    ) -> bool {
        let updated = self.try_update_profile(player, change);
        if let Err(error) = &updated {
            self.state.show_error(error);
        }
        updated.is_ok()
    }

    fn try_update_profile<P: Profile>(
        &mut self,
        player: usize,
        change: impl FnOnce(&mut P),
    ) -> Result<(), Error> {
        let number = self.number_of(player)?;
        let profile = self.state.launcher.profiles().update::<P>(number, change)?;
        self.remember_profile(number, profile);
        if self.game().is_some() {
            self.request(Request::Players(self.state.launcher.local_players()?));
        }
        Ok(())
    }

    fn remember_profile<P: Profile>(&self, number: usize, profile: P) {
        let mut known = self.memory.cached(Known::<P>::default);
        known.0.insert(number, profile);
        self.memory.remember(known);
    }

    fn number_of(&self, player: usize) -> Result<usize, Error> {
        let players = &self.state.launcher.players;
        players.get(player).copied().ok_or_else(|| {
            let count = players.len();
            Error::usage(format!("there is no player {player}: this machine has {count}, from 0"))
        })
    }
}
