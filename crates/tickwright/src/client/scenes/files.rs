//! Choosing a replay to watch, or a save to go on from.

use super::match_form::MatchForm;
use super::{Scene, enter_lobby, paths};
use crate::client::state::AppState;
use crate::client::{IS_PAGE, widgets};
use crate::driver::Driver;
use egui::{RichText, Ui};
use std::path::PathBuf;
use tickwright_runtime::home::Home;

/// A page's rows have buttons beside them.
const WIDTH: f32 = if IS_PAGE { 620.0 } else { 480.0 };

pub struct FileList {
    folder: PathBuf,
    /// Newest first.
    files: Vec<ListedFile>,
    #[cfg(target_family = "wasm")]
    stored: super::stored_files::StoredFiles,
}

struct ListedFile {
    path: PathBuf,
    kilobytes: u64,
}

enum Choice {
    File(PathBuf),
    Back,
}

pub fn show_replays(ui: &mut Ui, state: &mut AppState, list: &mut FileList) -> Option<Scene> {
    let choice = widgets::panel(ui, "Replays", WIDTH, |ui| list.show(ui, state))?;
    match choice {
        Choice::File(path) => {
            let launched = Driver::replay(&state.launcher, &mut state.devtools, &path, None);
            enter_lobby(state, launched)
        }
        Choice::Back => Some(Scene::Menu),
    }
}

pub fn show_saves(
    ui: &mut Ui,
    state: &mut AppState,
    list: &mut FileList,
    form: &MatchForm,
) -> Option<Scene> {
    let choice = widgets::panel(ui, "Saved matches", WIDTH, |ui| list.show(ui, state))?;
    match choice {
        Choice::File(path) => form.start_saved(state, path),
        Choice::Back => Some(Scene::Setup(form.clone())),
    }
}

impl FileList {
    pub fn replays(home: &Home) -> Self {
        Self::new(home.path("replays"), "replay")
    }

    pub fn saves(home: &Home) -> Self {
        Self::new(home.path("saves"), "save")
    }

    fn new(folder: PathBuf, extension: &'static str) -> Self {
        let mut files = Vec::new();
        for path in paths::newest_first(&folder, extension) {
            let bytes = tickwright_files::details(&path).map_or(0, |details| details.size);
            files.push(ListedFile { path, kilobytes: bytes.div_ceil(1000) });
        }
        Self {
            folder,
            files,
            #[cfg(target_family = "wasm")]
            stored: super::stored_files::StoredFiles::new(extension),
        }
    }

    fn show(&mut self, ui: &mut Ui, state: &AppState) -> Option<Choice> {
        #[cfg(target_family = "wasm")]
        if self.stored.has_changed() {
            *self = Self::new(self.folder.clone(), self.stored.extension);
        }

        let mut choice = None;
        widgets::scroll_area(400.0).show(ui, |ui| {
            for file in &self.files {
                let size = format!("{} kB", file.kilobytes);
                let entry = |ui: &mut Ui| widgets::entry(ui, &paths::stem(&file.path), &size);
                #[cfg(target_family = "wasm")]
                let row = self.stored.show_row(ui, &file.path, entry);
                #[cfg(not(target_family = "wasm"))]
                let row = entry(ui);
                widgets::focus_by_default(&row);
                if row.clicked() {
                    choice = Some(Choice::File(file.path.clone()));
                }
            }
        });

        self.show_place(ui);
        let back = if self.files.is_empty() {
            widgets::default_back_button(ui, "Back")
        } else {
            widgets::back_button(ui, "Back")
        };
        widgets::status_label(ui, state.message.as_ref());

        choice.or(back.then_some(Choice::Back))
    }

    #[cfg(not(target_family = "wasm"))]
    fn show_place(&self, ui: &mut Ui) {
        let lead = if self.files.is_empty() { "None yet. They will be in" } else { "In" };
        ui.label(RichText::new(format!("{lead} {}", self.folder.display())).small().weak());
    }

    #[cfg(target_family = "wasm")]
    fn show_place(&self, ui: &mut Ui) {
        let lead = if self.files.is_empty() { "None yet. They will be" } else { "These are" };
        ui.label(RichText::new(format!("{lead} kept by this browser.")).small().weak());
        self.stored.show_open_button(ui);
    }
}
