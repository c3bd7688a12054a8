//! How friends get into the match: its code, its link and its invite.

use super::Session;
use crate::client::live_match::LiveMatch;
use crate::driver::HAS_CODES;
use tickwright_net::tunnel::is_tunnelled;
use tickwright_net::{self as net, DEFAULT_ROOM, Request};
use tickwright_runtime::{Invite, Launcher};

/// What there is to pass on to friends. A local match has nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Invitation {
    /// The match's join code.
    pub code: CodeState,
    /// What opens the game in a browser and joins, if the match has a code and the game a page.
    pub link: Option<String>,
    /// The host's address, with the room if it has one.
    pub address: Option<String>,
    /// The same with the host's key, which makes certain that it is that host.
    pub invite: Option<String>,
}

/// Whether a match has a join code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CodeState {
    /// It has none, and this player cannot get one.
    #[default]
    Unavailable,
    /// This player can [ask for one](Session::ask_for_code).
    Available,
    /// The relay has yet to answer.
    Opening,
    /// Friends can join by this.
    Open(String),
    /// Why there is none. It can be asked for again.
    Failed(String),
}

/// Inviting friends.
impl Session<'_> {
    /// What friends can join the match by.
    pub fn invitation(&self) -> Invitation {
        let Some(game) = self.game() else { return Invitation::default() };
        let status = game.status();
        let code = match &status.code {
            net::CodeState::Open(code) => CodeState::Open(code.to_string()),
            _ if !HAS_CODES || !status.may_open_code() => CodeState::Unavailable,
            net::CodeState::None => CodeState::Available,
            net::CodeState::Opening => CodeState::Opening,
            net::CodeState::Failed(error) => CodeState::Failed(error.to_string()),
        };
        let invite = invite_for_friends(game, &self.state.launcher);
        let address = invite.clone().map(|invite| Invite { fingerprint: None, ..invite });
        Invitation {
            code,
            link: link_for_friends(game, &self.state.launcher),
            address: address.as_ref().map(Invite::to_string),
            invite: invite.as_ref().map(Invite::to_string),
        }
    }

    /// Has a host get a join code from the relay.
    pub fn ask_for_code(&mut self) {
        self.request(Request::OpenCode);
    }
}

fn link_for_friends(game: &LiveMatch, launcher: &Launcher) -> Option<String> {
    let invite = game.invite_by_code(launcher)?;
    #[cfg(target_family = "wasm")]
    let page = &crate::page::own_address();
    #[cfg(not(target_family = "wasm"))]
    let page = launcher.program.info().web_address;
    (!page.is_empty()).then(|| invite.to_link(page))
}

/// A host's own, or for a guest the address that it reaches its host at. A local match has none.
fn invite_for_friends(game: &LiveMatch, launcher: &Launcher) -> Option<Invite> {
    let status = game.status();
    if status.is_host {
        return game.invite().cloned();
    }
    let fingerprint = status.host?;
    let address = status.host_address?;
    let joined = &launcher.last_joined.invite;
    if is_tunnelled(address) {
        // A server's code does not say which room.
        let is_in_a_room = joined.room.room().is_some_and(|room| room != DEFAULT_ROOM);
        return is_in_a_room.then(|| joined.clone());
    }
    if status.migrations > 0 {
        return Some(Invite::to_host(address, fingerprint));
    }
    Some(Invite { fingerprint: Some(fingerprint), ..joined.clone() })
}
