//! Choosing mods for a match.

use super::match_form::MatchForm;
use super::{Scene, paths};
use crate::client::IS_PAGE;
use crate::client::state::AppState;
use crate::client::text::truncate;
use crate::client::widgets::{self, StatusMessage};
use egui::{RichText, Ui};
use std::path::{Path, PathBuf};
use tickwright_mods::{Finding, UsageTracker};
use tickwright_runtime::{Launcher, mods};
use tickwright_sim::{MapChoice, Setup};

/// How many characters of a title fit in a row.
const TITLE_LIMIT: usize = if IS_PAGE { 32 } else { 44 };
/// A page's rows have buttons beside them.
const WIDTH: f32 = if IS_PAGE { 620.0 } else { 520.0 };

pub struct ModList {
    /// Where mods are installed.
    #[cfg(not(target_family = "wasm"))]
    folder: PathBuf,
    /// Sorted by title.
    entries: Vec<ListedMod>,
    #[cfg(target_family = "wasm")]
    stored: super::stored_files::StoredFiles,
}

struct ListedMod {
    path: PathBuf,
    title: String,
}

impl ModList {
    /// Lists the chosen mods, and those that are installed and offer themselves.
    pub fn new(launcher: &Launcher) -> Self {
        let selection = launcher.mods.selection();
        let mut candidates = selection.paths.clone();
        for path in mods::installed(&launcher.home) {
            if !selection.paths.contains(&path) {
                candidates.push(path);
            }
        }

        let mut entries = Vec::new();
        for path in candidates {
            let title = match selection.files.open(&path) {
                Ok(opened) if !opened.selectable && !selection.paths.contains(&path) => continue,
                Ok(opened) => match &opened.category {
                    Some(category) => format!("{} ({category})", opened.title),
                    None => opened.title.clone(),
                },
                // One that does not open is listed too, and says why when it is picked.
                Err(_) => paths::stem(&path),
            };
            entries.push(ListedMod { path, title });
        }
        entries.sort_by_key(|listed| listed.title.to_lowercase());
        Self {
            #[cfg(not(target_family = "wasm"))]
            folder: mods::installed_folder(&launcher.home),
            entries,
            #[cfg(target_family = "wasm")]
            stored: super::stored_files::StoredFiles::new("zip"),
        }
    }

    /// `form` is what the player goes back to.
    pub fn show(&mut self, ui: &mut Ui, state: &mut AppState, form: &MatchForm) -> Option<Scene> {
        #[cfg(target_family = "wasm")]
        if self.stored.has_changed() {
            *self = Self::new(&state.launcher);
        }

        let back = widgets::panel(ui, "Mods", WIDTH, |ui| {
            widgets::scroll_area(380.0).show(ui, |ui| self.show_rows(ui, state));
            self.show_how_to_install(ui);
            let back = widgets::back_button(ui, "Back");
            widgets::status_label(ui, state.message.as_ref());
            back
        });
        if !back {
            return None;
        }

        let mut form = form.clone();
        form.list_maps(&state.launcher);
        Some(Scene::Setup(form))
    }

    #[cfg(not(target_family = "wasm"))]
    fn show_how_to_install(&self, ui: &mut Ui) {
        let hint = format!("Put a mod's folder or zip file in {}", self.folder.display());
        ui.label(RichText::new(hint).small().weak());
    }

    #[cfg(target_family = "wasm")]
    fn show_how_to_install(&self, ui: &mut Ui) {
        ui.label(RichText::new("Open a mod's zip file, or drop it here.").small().weak());
        self.stored.show_open_button(ui);
    }

    fn show_rows(&mut self, ui: &mut Ui, state: &mut AppState) {
        let chosen = state.launcher.mods.selection().paths;
        for listed in &self.entries {
            let value = if chosen.contains(&listed.path) { "On" } else { "Off" };
            let entry =
                |ui: &mut Ui| widgets::entry(ui, &truncate(&listed.title, TITLE_LIMIT), value);
            // One that is in use is not offered for deleting.
            #[cfg(target_family = "wasm")]
            let row = if chosen.contains(&listed.path) {
                entry(ui)
            } else {
                self.stored.show_row(ui, &listed.path, entry)
            };
            #[cfg(not(target_family = "wasm"))]
            let row = entry(ui);
            widgets::focus_by_default(&row);
            if row.clicked() {
                toggle(state, &listed.path);
            }
        }
    }
}

/// Turns a mod on or off, and shows what is wrong with the new choice.
fn toggle(state: &mut AppState, path: &Path) {
    let mut chosen = state.launcher.mods.selection().paths;
    if chosen.iter().any(|other| other == path) {
        chosen.retain(|other| other != path);
    } else {
        chosen.push(path.into());
    }
    state.message = match state.launcher.mods.select_paths(chosen) {
        Ok(()) => worst_finding(&state.launcher),
        Err(error) => Some(StatusMessage::error(error)),
    };
}

/// Loads a small match's data from the chosen mods, and words the worst that the game finds in them.
fn worst_finding(launcher: &Launcher) -> Option<StatusMessage> {
    let program = &*launcher.program;
    let files = launcher.mods.files();
    let seats = program.info().max_seats.min(2);
    let mut tracker = UsageTracker::new(&files, program);
    if let Err(error) = tracker.load(&Setup::new(MapChoice::Any, seats)) {
        return Some(StatusMessage::error(error));
    }

    let findings = tracker.report().findings;
    let (worst, others) = findings.split_first()?;
    let mut text = worst.text().to_owned();
    if !others.is_empty() {
        text += &format!("\n`mod check` lists {} more.", others.len());
    }
    if matches!(worst, Finding::Mistake(_)) {
        Some(StatusMessage::error(text))
    } else {
        Some(StatusMessage::info(text))
    }
}
