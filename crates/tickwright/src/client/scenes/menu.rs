//! The main menu, under the game's logo.

use super::files::FileList;
use super::join::JoinForm;
use super::match_form::{MatchForm, MatchKind};
use super::scores::Rankings;
use super::settings::{Origin, SettingsMenu};
use super::{Scene, enter_lobby};
use crate::client::state::AppState;
use crate::client::{IS_PAGE, widgets};
use crate::driver::Driver;
use egui::Ui;
use tickwright_runtime::{MatchConfig, Venue};

pub fn show(ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
    widgets::dim_background(ui, 40);
    let screen = widgets::TitleScreen::new(ui);
    let has_logo = state.sprites.names().any(|name| name == "logo");
    screen.show_title(ui, state.launcher.program.info().name, has_logo);
    screen.show_menu(ui, |ui| show_buttons(ui, state))
}

fn show_buttons(ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
    let mut next = None;
    if widgets::default_button(ui, "Play") {
        next = Some(Scene::Setup(MatchForm::new(state, MatchKind::Local)));
    }
    if widgets::button(ui, "Host a match").clicked() {
        next = Some(Scene::Setup(MatchForm::new(state, MatchKind::Hosted)));
    }
    if widgets::button(ui, "Join a match").clicked() {
        next = Some(Scene::Join(JoinForm::new(&state.launcher).into()));
    }
    let shortcuts = state.launcher.program.info().shortcuts;
    for &(label, map) in shortcuts {
        if widgets::button(ui, label).clicked() {
            next = play_map(state, map);
        }
    }
    if widgets::button(ui, "Replays").clicked() {
        next = Some(Scene::Replays(FileList::replays(&state.launcher.home)));
    }
    if widgets::button(ui, "Scores").clicked() {
        next = Some(Scene::Scores(state.launcher.scores().map(Rankings::new)));
    }
    if widgets::button(ui, "Settings").clicked() {
        next = Some(Scene::Settings(SettingsMenu::new(Origin::MainMenu)));
    }
    if !IS_PAGE && widgets::button(ui, "Quit").clicked() {
        state.wants_to_quit = true;
    }
    widgets::status_label(ui, state.message.as_ref());
    next
}

fn play_map(state: &mut AppState, map: &str) -> Option<Scene> {
    let config = MatchConfig { map: Some(map.into()), ..MatchConfig::default() };
    let launched = Driver::host(&mut state.launcher, &mut state.devtools, &config, &Venue::Local);
    enter_lobby(state, launched)
}
