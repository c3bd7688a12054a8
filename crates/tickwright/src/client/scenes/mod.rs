//! The screens that every game has.
//!
//! Each has a `show`, which returns the next scene if the player has chosen one.

mod chat;
mod controls;
mod files;
mod guests;
mod invitation;
mod join;
mod key_change;
#[cfg(not(target_family = "wasm"))]
mod lan_list;
mod lobby;
mod match_form;
mod menu;
mod mod_consent;
mod mod_list;
mod outage;
mod paths;
mod pause;
mod play;
mod replay_bar;
mod results;
mod room_form;
mod rooms;
mod scores;
mod settings;
mod setup;
#[cfg(target_family = "wasm")]
mod stored_files;

use super::input::InputMode;
use super::join_attempt::JoinAttempt;
use super::live_match::LiveMatch;
use super::state::AppState;
use crate::driver::Driver;
use chat::ChatLine;
use files::FileList;
use guests::GuestList;
use join::JoinForm;
use match_form::MatchForm;
use mod_list::ModList;
use rooms::RoomBrowser;
use scores::Rankings;
use settings::{Origin, SettingsMenu};
use tickwright_net::{Phase, Request, Status};
use tickwright_runtime::{Error, OtherMods, Summary};
use tickwright_sim::{Actions, Soundscape};

pub enum Scene {
    Menu,
    /// Choosing the options of a local or a hosted match.
    Setup(MatchForm),
    /// Choosing its mods.
    Mods(ModList, MatchForm),
    /// Choosing a save for it to go on from.
    Saves(FileList, MatchForm),
    Replays(FileList),
    Join(Box<JoinForm>),
    /// Asking whether to trust a match on the LAN, whose address is known by another key.
    KeyChange(Box<JoinAttempt>),
    /// Choosing a room on a dedicated server.
    Rooms(RoomBrowser),
    /// Asking whether to take a host's mods.
    ModConsent(OtherMods),
    Scores(Result<Rankings, Error>),
    Settings(SettingsMenu),
    /// Connecting, and waiting for the seats to fill.
    Lobby(ChatLine),
    /// With a line of chat while the player types one.
    Play(Option<ChatLine>),
    Pause,
    /// The choice of a guest that has been without its host for long.
    Outage,
    /// A host's list of its guests.
    Guests(GuestList),
    Results,
}

impl Scene {
    pub fn lobby() -> Self {
        Self::Lobby(ChatLine::default())
    }

    /// Does to the match what it means to come to this scene.
    pub fn enter(&self, state: &mut AppState) {
        if let Self::Menu | Self::Join(_) | Self::KeyChange(_) = self {
            state.leave_match();
        }
        let Some(game) = &state.game else { return };
        // A replay has a pause button of its own, and waits for that.
        let is_replay = game.status().playhead.is_some();
        match self {
            Self::Pause => game.request(Request::Pause(true)),
            Self::Play(_) if !is_replay => game.request(Request::Pause(false)),
            _ => {}
        }
    }

    /// Whether the settings are to be saved when the player leaves it.
    pub fn edits_settings(&self) -> bool {
        matches!(self, Self::Settings(_) | Self::Setup(_) | Self::Join(_))
    }

    /// The scene that the match itself calls for, if it is another.
    pub fn follow_match(&self, state: &AppState) -> Option<Self> {
        let game = state.game.as_ref()?;
        if matches!(self, Self::Results | Self::ModConsent(_) | Self::Rooms(_)) {
            return None;
        }

        if let Some(listing) = &game.status().listing {
            let server = state.launcher.last_joined.clone();
            return Some(Self::Rooms(RoomBrowser::new(listing.clone(), server)));
        }
        if let Some(summary) = &game.summary {
            return Some(Self::after_match(game, summary));
        }
        let status = game.status();
        match self {
            Self::Lobby(_) | Self::Play(_) if outage::offers_choice(status) => Some(Self::Outage),
            Self::Outage if !outage::offers_choice(status) => Some(Self::in_match(status)),
            Self::Guests(_) if !status.is_host => Some(Self::in_match(status)),
            Self::Lobby(_) if status.phase >= Phase::Playing => Some(Self::Play(None)),
            _ => None,
        }
    }

    /// Where a player is who has no menu open.
    fn in_match(status: &Status) -> Self {
        if status.phase < Phase::Playing { Self::lobby() } else { Self::Play(None) }
    }

    fn after_match(game: &LiveMatch, summary: &Summary) -> Self {
        if let Some(other_mods) = &summary.other_mods {
            return Self::ModConsent(other_mods.clone());
        }
        let Some(attempt) = &game.attempt else { return Self::Results };
        if summary.world.is_some() || summary.failures.is_empty() {
            return Self::Results;
        }
        if let Some(found) = &attempt.listed
            && game.refused_key() == Some(found.announcement.fingerprint)
        {
            return Self::KeyChange(attempt.clone().into());
        }
        Self::Join(JoinForm::filled_in(attempt.clone(), summary.failures.first()).into())
    }

    /// Shows the scene, and returns the next one if the player has chosen it.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        state: &mut AppState,
        actions: &Actions,
    ) -> Option<Self> {
        match self {
            Self::Menu => menu::show(ui, state),
            Self::Setup(form) => setup::show(ui, state, form),
            Self::Mods(list, form) => list.show(ui, state, form),
            Self::Saves(list, form) => files::show_saves(ui, state, list, form),
            Self::Replays(list) => files::show_replays(ui, state, list),
            Self::Join(form) => form.show(ui, state),
            Self::KeyChange(attempt) => key_change::show(ui, state, attempt),
            Self::Rooms(browser) => browser.show(ui, state),
            Self::ModConsent(other_mods) => mod_consent::show(ui, state, other_mods),
            Self::Scores(rankings) => scores::show(ui, rankings),
            Self::Settings(menu) => menu.show(ui, state),
            Self::Lobby(chat_line) => lobby::show(ui, state, chat_line),
            Self::Play(chat_line) => play::show(ui, state, actions, chat_line),
            Self::Pause => pause::show(ui, state),
            Self::Outage => outage::show(ui, state),
            Self::Guests(list) => list.show(ui, state),
            Self::Results => results::show(ui, state),
        }
    }

    pub fn input_mode(&self) -> InputMode {
        match self {
            Self::Play(None) => InputMode::Game,
            Self::Settings(menu) if menu.awaits_control() => InputMode::Capture,
            _ => InputMode::Menus,
        }
    }

    /// Muffles the match under its own menus, and puts the menu's music in its place elsewhere.
    pub fn adjust_soundscape(&self, soundscape: &mut Soundscape) {
        match self {
            Self::Play(_) => {}
            Self::Pause | Self::Outage => soundscape.muffle = 1.0,
            Self::Settings(menu) if menu.origin == Origin::PauseMenu => soundscape.muffle = 1.0,
            _ => {
                *soundscape = Soundscape::default();
                soundscape.music = Some("menu".into());
            }
        }
    }
}

/// Enters a match that was just launched, and returns its lobby. If it was not, the present scene
/// stays and shows why.
fn enter_lobby(state: &mut AppState, launched: Result<Driver, Error>) -> Option<Scene> {
    state.enter_match(launched);
    state.game.is_some().then(Scene::lobby)
}
