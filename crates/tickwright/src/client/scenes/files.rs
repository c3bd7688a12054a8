use super::{Scene, Shell, setup};
use crate::client::widgets::{
    back_button, default_button, entry, escaped, focus_by_default, message, panel, scrolling,
};
use std::path::{Path, PathBuf};

/// The replays to watch, or the saves to go on from.
pub struct List {
    folder: PathBuf,
    /// Each with its size, in words.
    files: Vec<(PathBuf, String)>,
    /// For saves, the options of the match to go on with.
    setup: Option<setup::Form>,
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub fn newest_first(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok())
    });
    paths
}

impl List {
    pub fn replays(shell: &Shell) -> Self {
        Self::new(shell.launcher.home.path("replays"), "replay", None)
    }

    pub fn saves(shell: &Shell, setup: setup::Form) -> Self {
        Self::new(shell.launcher.home.path("saves"), "save", Some(setup))
    }

    fn new(folder: PathBuf, extension: &str, setup: Option<setup::Form>) -> Self {
        let size = |path: &Path| {
            format!("{} kB", path.metadata().map_or(0, |file| file.len().div_ceil(1000)))
        };
        let files = newest_first(&folder, extension)
            .into_iter()
            .map(|path| (path.clone(), size(&path)))
            .collect();
        Self { folder, files, setup }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, shell: &mut Shell) -> Option<Scene> {
        panel(ui, if self.setup.is_some() { "Saved matches" } else { "Replays" }, 480.0, |ui| {
            let mut chosen = None;
            scrolling(400.0).show(ui, |ui| {
                for (path, size) in &self.files {
                    chosen = focus_by_default(entry(ui, &stem(path), size))
                        .clicked()
                        .then(|| path.clone())
                        .or(chosen.take());
                }
            });
            let lead = if self.files.is_empty() { "None yet. They will be in" } else { "In" };
            ui.label(
                egui::RichText::new(format!("{lead} {}", self.folder.display())).small().weak(),
            );
            let back = if self.files.is_empty() {
                default_button(ui, "Back") || escaped(ui)
            } else {
                back_button(ui, "Back")
            };
            message(ui, &shell.message);
            match (chosen, &self.setup) {
                (Some(path), Some(setup)) => setup.start(shell, Some(path)),
                (Some(path), None) => {
                    let game = shell.launcher.replay(&path, None);
                    shell.enter(game).then(Scene::lobby)
                }
                (None, setup) => back.then(|| setup.clone().map_or(Scene::Menu, Scene::Setup)),
            }
        })
    }
}
