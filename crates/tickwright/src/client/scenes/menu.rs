//! The main menu, under the game's logo.

use super::files::FileList;
use super::join::JoinForm;
use super::match_form::{MatchForm, MatchKind};
use super::scores::Rankings;
use super::settings::{Origin, SettingsMenu};
use super::{Scene, enter_lobby};
use crate::client::state::AppState;
use crate::client::style::{accent, bold};
use crate::client::{IS_PAGE, widgets};
use crate::driver::Driver;
use egui::{Align2, Area, Frame, Id, Image, Label, RichText, Ui, vec2};
use tickwright_runtime::{MatchConfig, Venue};

pub fn show(ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
    widgets::dim_background(ui, 40);
    let title_area = Area::new(Id::unique("title")).anchor(Align2::CENTER_CENTER, [0.0, -215.0]);
    title_area.show(ui.ctx(), |ui| show_title(ui, state));

    let top = ui.ctx().content_rect().center() - vec2(0.0, 100.0);
    let menu_area = Area::new(Id::unique("menu")).pivot(Align2::CENTER_TOP).fixed_pos(top);
    let shown = menu_area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(18).show(ui, |ui| show_buttons(ui, state)).inner
    });
    shown.inner
}

/// The sprite `logo`, or else the game's name.
fn show_title(ui: &mut Ui, state: &AppState) {
    if state.sprites.names().any(|name| name == "logo") {
        ui.add(Image::new("sprite://logo").fit_to_exact_size(vec2(620.0, 170.0)));
    } else {
        let name = state.launcher.program.info().name.to_uppercase();
        let title = RichText::new(name).font(bold(96.0)).color(accent(ui));
        ui.add(Label::new(title).extend());
    }
}

fn show_buttons(ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
    ui.set_width(300.0);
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
