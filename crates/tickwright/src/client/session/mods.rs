//! Choosing mods.

use super::Session;
use crate::client::text::file_stem;
use crate::client::widgets::StatusMessage;
use std::path::{Path, PathBuf};
use tickwright_mods::{Finding, UsageTracker};
use tickwright_runtime::{Launcher, mods};
use tickwright_sim::{MapChoice, Setup};

/// A mod that the player can turn on or off.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedMod {
    /// Its folder or zip file.
    pub path: PathBuf,
    /// What it calls itself.
    pub title: String,
    /// What kind of mod it says that it is.
    pub category: Option<String>,
    /// Whether the matches that start here have it.
    pub is_on: bool,
}

/// Mods.
impl Session<'_> {
    /// The mods that are on, and those that are installed and offer themselves, by title.
    pub fn mods(&self) -> Vec<ListedMod> {
        self.memory.cached(|| list(&self.state.launcher))
    }

    /// The titles of those that are on, in loading order.
    pub fn chosen_mods(&self) -> Vec<String> {
        let files = self.state.launcher.mods.files();
        files.mods().iter().map(|chosen| chosen.title.clone()).collect()
    }

    /// Turns a mod on or off. The [`message`](Self::message) says what is wrong with the new choice.
    pub fn set_mod(&mut self, path: &Path, is_on: bool) {
        let launcher = &self.state.launcher;
        let mut chosen = launcher.mods.selection().paths;
        chosen.retain(|other| other != path);
        if is_on {
            chosen.push(path.into());
        }
        self.state.message = match launcher.mods.select_paths(chosen) {
            Ok(()) => worst_finding(launcher),
            Err(error) => Some(StatusMessage::error(error)),
        };
        self.memory.clear_cache();
    }
}

fn list(launcher: &Launcher) -> Vec<ListedMod> {
    let selection = launcher.mods.selection();
    let mut candidates = selection.paths.clone();
    for path in mods::installed(&launcher.home) {
        if !selection.paths.contains(&path) {
            candidates.push(path);
        }
    }

    let mut entries = Vec::new();
    for path in candidates {
        let is_on = selection.paths.contains(&path);
        let mut listed = ListedMod { title: file_stem(&path), category: None, is_on, path };
        // One that does not open is listed too, and says why when it is picked.
        if let Ok(opened) = selection.files.open(&listed.path) {
            if !opened.selectable && !is_on {
                continue;
            }
            listed.title.clone_from(&opened.title);
            listed.category.clone_from(&opened.category);
        }
        entries.push(listed);
    }
    entries.sort_by_key(|listed| listed.title.to_lowercase());
    entries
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
