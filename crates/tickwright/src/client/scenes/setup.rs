//! Setting up a local or a hosted match.

use super::Scene;
use super::files::FileList;
use super::match_form::{MatchForm, MatchKind};
use super::mod_list::ModList;
use crate::client::state::AppState;
use crate::client::text::truncate;
use crate::client::widgets;
use egui::Ui;
use tickwright_runtime::Launcher;

/// How many characters of a mod's title fit in its row.
const MOD_TITLE_LIMIT: usize = 28;

pub fn show(ui: &mut Ui, state: &mut AppState, form: &mut MatchForm) -> Option<Scene> {
    let is_cooperative = state.launcher.program.info().cooperative;
    let title = match form.kind {
        MatchKind::Hosted => "Host a match",
        MatchKind::Local if is_cooperative => "Play alone or with bots",
        MatchKind::Local => "Play against bots",
    };

    widgets::panel(ui, title, 440.0, |ui| {
        form.show(ui, &mut state.launcher);
        let choose_mods = widgets::entry(ui, "Mods", &describe_mods(&state.launcher)).clicked();
        widgets::gap(ui);
        let start = widgets::default_button(ui, "Start");
        let load = widgets::button(ui, "Load a saved match").clicked();
        let back = widgets::back_button(ui, "Back");
        widgets::status_label(ui, state.message.as_ref());

        if start {
            form.start_new(state)
        } else if choose_mods {
            Some(Scene::Mods(ModList::new(&state.launcher), form.clone()))
        } else if load {
            Some(Scene::Saves(FileList::saves(&state.launcher.home), form.clone()))
        } else if back {
            Some(Scene::Menu)
        } else {
            None
        }
    })
}

fn describe_mods(launcher: &Launcher) -> String {
    let files = launcher.mods.files();
    match files.mods() {
        [] => "None".into(),
        [only] => truncate(&only.title, MOD_TITLE_LIMIT),
        several => format!("{} chosen", several.len()),
    }
}
