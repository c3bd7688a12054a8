//! Joining a match, and the questions that come up on the way.

use super::Session;
use crate::client::join_attempt::{JoinAttempt, LanMatch};
use crate::driver::Driver;
use tickwright_net::{Fingerprint, RoomRequest};
use tickwright_runtime::{Error, Invite, JoinConfig};

/// A host's mods that the player has yet to agree to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OtherMods {
    /// How they differ from the player's own, in words.
    pub differences: String,
    /// The size of the download.
    pub bytes: u64,
}

/// Joining.
impl Session<'_> {
    /// Joins a host, or goes to the [`Rooms`](super::Screen::Rooms) of a server. If that comes to
    /// nothing, the player is back at the present screen, with a [`message`](Self::message).
    pub fn join(&mut self, attempt: &JoinAttempt) {
        self.join_trusting(attempt, None);
    }

    /// The attempt that has just come to nothing, for the player to mend.
    pub fn failed_join(&self) -> Option<&JoinAttempt> {
        self.memory.navigation.failed_join.as_ref()
    }

    /// On [`Screen::ChangedKey`](super::Screen::ChangedKey): knows that address by its new key
    /// from now on, and joins.
    pub fn trust_and_join(&mut self) {
        if self.screen() == super::Screen::ChangedKey
            && let Some(attempt) = self.failed_join().cloned()
            && let Some(listed) = &attempt.listed
        {
            self.join_trusting(&attempt, Some(listed.fingerprint));
        }
    }

    /// What [`Screen::OtherMods`](super::Screen::OtherMods) asks about.
    pub fn other_mods(&self) -> Option<OtherMods> {
        let mods = self.game()?.summary.as_ref()?.other_mods.as_ref()?;
        Some(OtherMods { differences: mods.differences.clone(), bytes: mods.bytes })
    }

    /// Downloads those mods, and joins with them.
    pub fn accept_mods(&mut self) {
        if self.other_mods().is_none() {
            return;
        }
        let attempt = self.game().and_then(|game| game.attempt.clone());
        let launched =
            Driver::rejoin_accepting_mods(&self.state.launcher, &mut self.state.devtools);
        self.enter_as_guest(launched, attempt);
    }

    /// The matches on the LAN. The search goes on from the first call until the screen changes.
    /// It fails if the settings turn it off, and in a page.
    pub fn lan_matches(&mut self) -> Result<Vec<LanMatch>, Error> {
        #[cfg(target_family = "wasm")]
        return Err(Error::usage("a page cannot search the LAN"));

        #[cfg(not(target_family = "wasm"))]
        {
            let launcher = &self.state.launcher;
            let search = self.memory.lan_search.get_or_insert_with(|| crate::lan::search(launcher));
            if let Ok(running) = search
                && let Err(error) = running.update()
            {
                *search = Err(error.into());
            }
            match search {
                Ok(search) => Ok(search.matches().map(lan_match).collect()),
                Err(error) => Err(Error::usage(error)),
            }
        }
    }

    fn join_trusting(&mut self, attempt: &JoinAttempt, trusted: Option<Fingerprint>) {
        let state = &mut *self.state;
        let launched = join_config(attempt).and_then(|mut config| {
            // A code is a secret, and the settings are a file.
            if attempt.listed.is_none() && config.invite.code.is_none() {
                let last_server = &mut state.launcher.settings.current.network.last_server;
                last_server.clone_from(&attempt.destination);
            }
            config.invite.fingerprint = trusted.or(config.invite.fingerprint);
            Driver::join(&mut state.launcher, &mut state.devtools, config)
        });
        self.enter_as_guest(launched, Some(attempt.clone()));
    }

    fn enter_as_guest(&mut self, launched: Result<Driver, Error>, attempt: Option<JoinAttempt>) {
        let is_launched = launched.is_ok();
        self.enter(launched);
        if is_launched && let Some(game) = &mut self.state.game {
            game.attempt = attempt;
        }
    }
}

#[cfg(not(target_family = "wasm"))]
fn lan_match(found: &tickwright_discovery::FoundMatch) -> LanMatch {
    let announcement = &found.announcement;
    let map = match &announcement.activity {
        tickwright_discovery::Activity::Match { map, .. } => map.clone(),
        tickwright_discovery::Activity::Server { .. } => None,
    };
    LanMatch {
        name: announcement.name.clone(),
        address: found.address,
        map,
        activity: crate::lan::describe(found).join(" · "),
        has_password: announcement.is_locked,
        version: announcement.build.version.clone(),
        is_compatible: found.is_compatible,
        fingerprint: announcement.fingerprint,
    }
}

fn join_config(attempt: &JoinAttempt) -> Result<JoinConfig, Error> {
    // Anyone can announce a key, so that of a listed match must not overrule a known host's.
    let destination = match &attempt.listed {
        Some(listed) => listed.address.to_string(),
        None => attempt.destination.clone(),
    };
    if destination.trim().is_empty() {
        return Err(Error::usage("Say where to join: there is no code or address."));
    }
    let mut invite = Invite::parse(&destination)?;
    // A link has slashes of its own, and leads to one match.
    let names_room = destination.contains('/');
    if !names_room {
        // A server answers with its list of rooms, and a player's host with its match.
        invite.room = RoomRequest::Browse;
    }
    Ok(JoinConfig {
        invite,
        password: Some(attempt.password.clone()),
        spectate: attempt.spectate,
        waits_for_ready: names_room,
    })
}
