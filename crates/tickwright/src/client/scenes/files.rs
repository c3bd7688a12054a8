//! Choosing a replay to watch, or a save to go on from.

use super::match_form::MatchForm;
use super::{Scene, enter_lobby, paths};
use crate::client::state::AppState;
use crate::client::widgets;
use crate::driver::Driver;
use egui::{RichText, Ui};
use std::path::PathBuf;
use tickwright_runtime::home::Home;

pub struct FileList {
    folder: PathBuf,
    /// Newest first.
    files: Vec<ListedFile>,
}

struct ListedFile {
    path: PathBuf,
    kilobytes: u64,
}

enum Choice {
    File(PathBuf),
    Back,
}

pub fn show_replays(ui: &mut Ui, state: &mut AppState, list: &FileList) -> Option<Scene> {
    let choice = widgets::panel(ui, "Replays", 480.0, |ui| list.show(ui, state))?;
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
    list: &FileList,
    form: &MatchForm,
) -> Option<Scene> {
    let choice = widgets::panel(ui, "Saved matches", 480.0, |ui| list.show(ui, state))?;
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

    fn new(folder: PathBuf, extension: &str) -> Self {
        let mut files = Vec::new();
        for path in paths::newest_first(&folder, extension) {
            let bytes = path.metadata().map_or(0, |metadata| metadata.len());
            files.push(ListedFile { path, kilobytes: bytes.div_ceil(1000) });
        }
        Self { folder, files }
    }

    fn show(&self, ui: &mut Ui, state: &AppState) -> Option<Choice> {
        let mut choice = None;
        widgets::scroll_area(400.0).show(ui, |ui| {
            for file in &self.files {
                let size = format!("{} kB", file.kilobytes);
                let row = widgets::entry(ui, &paths::stem(&file.path), &size);
                widgets::focus_by_default(&row);
                if row.clicked() {
                    choice = Some(Choice::File(file.path.clone()));
                }
            }
        });

        let lead = if self.files.is_empty() { "None yet. They will be in" } else { "In" };
        ui.label(RichText::new(format!("{lead} {}", self.folder.display())).small().weak());
        let back = if self.files.is_empty() {
            widgets::default_back_button(ui, "Back")
        } else {
            widgets::back_button(ui, "Back")
        };
        widgets::status_label(ui, state.message.as_ref());

        choice.or(back.then_some(Choice::Back))
    }
}
