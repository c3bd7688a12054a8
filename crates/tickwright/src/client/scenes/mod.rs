//! The screens that every game has.

mod chat;
mod files;
mod join;
mod lobby;
mod menu;
mod mods;
mod pause;
mod play;
mod players;
mod results;
mod rooms;
mod scores;
mod settings;
mod setup;
mod timeline;

use super::{input::Listener, shell::Shell};
use tickwright_net::{Phase, Request};
use tickwright_sim::Actions;

pub enum Scene {
    Menu,
    /// Choosing the options of a local or a hosted match.
    Setup(setup::Form),
    Mods(mods::List),
    Join(join::Form),
    /// Those of a dedicated server.
    Rooms(rooms::Browser),
    /// The host has other mods: how they differ, and the bytes to download.
    Consent(String, u64),
    /// Choosing a replay or a save.
    Files(files::List),
    /// With the matches to list, or why there are none.
    Scores(Result<Vec<tickwright_server::Finished>, String>),
    Settings(settings::Form),
    /// Connecting, and waiting for the seats to fill.
    Lobby(chat::Draft),
    /// With a draft while the player types a line of chat.
    Play(Option<chat::Draft>),
    Pause,
    /// A host's guests.
    Players(players::List),
    Results,
}

impl Scene {
    pub fn lobby() -> Self {
        Self::Lobby(chat::Draft::default())
    }

    pub fn enter(&mut self, shell: &mut Shell) {
        match (&self, &shell.stage) {
            (Self::Menu, _) => shell.leave(),
            (Self::Pause, Some(stage)) => stage.request(Request::Pause(true)),
            // A replay has a pause button of its own, and waits for that.
            (Self::Play(_), Some(stage)) if stage.status().playhead.is_none() => {
                stage.request(Request::Pause(false))
            }
            _ => {}
        }
    }

    pub fn exit(&mut self, shell: &mut Shell) {
        shell.message = None;
        if matches!(self, Self::Settings(_) | Self::Setup(_) | Self::Join(_)) {
            shell.save_settings();
        }
    }

    /// The scene that the match itself calls for, if it is another.
    pub fn follow_match(&self, shell: &mut Shell) -> Option<Self> {
        let stage = shell.stage.as_ref()?;
        match self {
            Self::Results | Self::Consent(..) | Self::Rooms(_) => None,
            _ if stage.status().listing.is_some() => {
                Some(Self::Rooms(rooms::Browser::new(stage.status().listing.clone()?, shell)))
            }
            _ if stage.summary.is_some() => {
                let other_mods = stage.summary.as_ref()?.other_mods.clone();
                Some(other_mods.map_or(Self::Results, |(differences, bytes)| {
                    Self::Consent(differences, bytes)
                }))
            }
            Self::Lobby(_) if stage.status().phase >= Phase::Playing => Some(Self::Play(None)),
            _ => None,
        }
    }

    /// Shows the scene, and returns the next one if the player has chosen it.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        shell: &mut Shell,
        actions: &Actions,
    ) -> Option<Self> {
        match self {
            Self::Menu => menu::show(ui, shell),
            Self::Setup(form) => form.show(ui, shell),
            Self::Mods(list) => list.show(ui, shell),
            Self::Consent(differences, bytes) => mods::ask(ui, shell, differences, *bytes),
            Self::Join(form) => form.show(ui, shell),
            Self::Rooms(browser) => browser.show(ui, shell),
            Self::Files(list) => list.show(ui, shell),
            Self::Scores(matches) => scores::show(ui, matches),
            Self::Settings(form) => form.show(ui, shell),
            Self::Lobby(draft) => lobby::show(ui, shell, draft),
            Self::Play(draft) => play::show(ui, shell, actions, draft),
            Self::Pause => pause::show(ui, shell),
            Self::Players(list) => list.show(ui, shell),
            Self::Results => results::show(ui, shell),
        }
    }

    pub fn listener(&self) -> Listener {
        match self {
            Self::Play(None) => Listener::Game,
            Self::Settings(form) if form.capturing.is_some() => Listener::Capture,
            _ => Listener::Menus,
        }
    }

    /// Whether the match's own music is wanted.
    pub fn is_in_play(&self) -> bool {
        matches!(self, Self::Play(_) | Self::Pause)
            || matches!(self, Self::Settings(form) if form.in_match)
    }
}
