//! Saying which host or server to join, or choosing one on the LAN.

#[cfg(not(target_family = "wasm"))]
use super::lan_list::LanList;
use super::{Scene, enter_lobby};
use crate::client::IS_PAGE;
use crate::client::join_attempt::JoinAttempt;
use crate::client::state::AppState;
use crate::client::text::as_sentence;
use crate::client::widgets::{self, StatusMessage};
use crate::driver::{Driver, HAS_CODES};
use egui::Ui;
use tickwright_discovery::FoundMatch;
use tickwright_net::{Fingerprint, RoomRequest};
use tickwright_runtime::{Error, Invite, JoinConfig, Launcher};

const HINT: &str = if IS_PAGE {
    "A code or a link"
} else if HAS_CODES {
    "A code, an address or an invite"
} else {
    "An address or an invite"
};

/// The player's name is kept in the settings.
pub struct JoinForm {
    attempt: JoinAttempt,
    #[cfg(not(target_family = "wasm"))]
    lan_list: LanList,
    /// Why the last attempt has failed, until that is shown.
    failure: Option<String>,
    /// The match that was chosen from the list, while the player types its password.
    awaits_password: Option<FoundMatch>,
}

impl JoinForm {
    pub fn new(launcher: &Launcher) -> Self {
        let destination = launcher.settings.current.network.last_server.clone();
        Self::filled_in(JoinAttempt { destination, ..JoinAttempt::default() }, None)
    }

    /// As the player left it for an attempt that has come to nothing.
    pub fn filled_in(attempt: JoinAttempt, failure: Option<&Error>) -> Self {
        let awaits_password = attempt.listed.clone().filter(|found| found.announcement.is_locked);
        Self {
            attempt,
            #[cfg(not(target_family = "wasm"))]
            lan_list: LanList::default(),
            failure: failure.map(|error| as_sentence(&error.to_string())),
            awaits_password,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
        if let Some(failure) = self.failure.take() {
            state.message = Some(StatusMessage::error(failure));
        }
        widgets::panel(ui, "Join a match", 560.0, |ui| {
            let is_submitted = self.show_destination(ui, state);
            widgets::text_field(ui, "Your name", &mut state.launcher.settings.current.name, "");
            let password_field = widgets::password_field(ui, &mut self.attempt.password);
            widgets::toggle(ui, "Only watch", &mut self.attempt.spectate);
            let join = widgets::button(ui, "Join").clicked();

            widgets::gap(ui);
            #[cfg(not(target_family = "wasm"))]
            let chosen = self.lan_list.show(ui, &state.launcher);
            #[cfg(target_family = "wasm")]
            let chosen = None;
            let back = widgets::back_button(ui, "Back");
            widgets::status_label(ui, state.message.as_ref());

            if let Some(found) = chosen {
                if self.lacks_password_for(&found) {
                    password_field.request_focus();
                }
                return self.choose(state, found);
            }
            if join || is_submitted || widgets::submitted(&password_field) {
                self.attempt.listed = self.awaits_password.clone();
                return launch(state, &self.attempt, None);
            }
            back.then_some(Scene::Menu)
        })
    }

    /// Returns whether Enter was pressed in it.
    fn show_destination(&mut self, ui: &mut Ui, state: &mut AppState) -> bool {
        let destination = &mut self.attempt.destination;
        let (field, paste) = widgets::field_with_button(ui, destination, HINT, "Paste");
        let is_submitted = widgets::submitted(&field);
        widgets::focus_by_default(&field);
        if paste.clicked() {
            destination.clear();
            field.request_focus();
            state.wants_to_paste = true;
        }
        if field.changed() || is_submitted {
            self.awaits_password = None;
        }
        is_submitted
    }

    fn lacks_password_for(&self, found: &FoundMatch) -> bool {
        found.is_compatible && found.announcement.is_locked && self.attempt.password.is_empty()
    }

    fn choose(&mut self, state: &mut AppState, found: FoundMatch) -> Option<Scene> {
        let name = &found.announcement.name;
        self.awaits_password = None;
        if !found.is_compatible {
            let theirs = &found.announcement.build.version;
            let ours = state.launcher.program.info().version;
            let text = if theirs == ours {
                format!("{name} has a build of the game that cannot play with yours.")
            } else {
                format!("{name} has version {theirs} of the game, and you have {ours}.")
            };
            state.message = Some(StatusMessage::error(text));
            return None;
        }
        if self.lacks_password_for(&found) {
            let text = "That match has a password. Type it, and then join.";
            state.message = Some(StatusMessage::info(text));
            self.awaits_password = Some(found);
            return None;
        }
        self.attempt.listed = Some(found);
        launch(state, &self.attempt, None)
    }
}

/// Goes to the lobby, or stays and shows why not. `trusted` is a key that the player has agreed to.
pub fn launch(
    state: &mut AppState,
    attempt: &JoinAttempt,
    trusted: Option<Fingerprint>,
) -> Option<Scene> {
    let launched = join_config(attempt).and_then(|mut config| {
        // A code is a secret, and the settings are a file.
        if attempt.listed.is_none() && config.invite.code.is_none() {
            let last_server = &mut state.launcher.settings.current.network.last_server;
            last_server.clone_from(&attempt.destination);
        }
        config.invite.fingerprint = trusted.or(config.invite.fingerprint);
        Driver::join(&mut state.launcher, &mut state.devtools, config)
    });
    let next = enter_lobby(state, launched);
    if let Some(game) = &mut state.game {
        game.attempt = Some(attempt.clone());
    }
    next
}

fn join_config(attempt: &JoinAttempt) -> Result<JoinConfig, Error> {
    // Anyone can announce a key, so that of a listed match must not overrule a known host's.
    let destination = match &attempt.listed {
        Some(found) => found.address.to_string(),
        None => attempt.destination.clone(),
    };
    if destination.trim().is_empty() {
        return Err(Error::usage("Say where to join in the box at the top."));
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
