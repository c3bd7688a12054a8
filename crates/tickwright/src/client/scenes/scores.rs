use super::{Scene, Shell};
use crate::cli::clock;
use crate::client::widgets::{back_button, entry, focus_by_default, message, panel};
use tickwright_server::Finished;
use tickwright_sim::Tick;

const SHOWN: usize = 100;

/// The best matches in a game that has scores, and otherwise the latest.
pub fn load(shell: &mut Shell) -> Scene {
    let mut all = shell.launcher.scores();
    if let Ok(all) = &mut all {
        all.reverse();
        all.sort_by_key(|it| {
            std::cmp::Reverse(it.players.iter().filter_map(|player| player.score).max())
        });
        all.truncate(SHOWN);
    }
    Scene::Scores(all.map_err(|error| error.to_string()))
}

pub fn show(ui: &mut egui::Ui, matches: &Result<Vec<Finished>, String>) -> Option<Scene> {
    panel(ui, "Scores", 760.0, |ui| {
        egui::ScrollArea::vertical().max_height(440.0).min_scrolled_height(440.0).show(ui, |ui| {
            for it in matches.iter().flatten() {
                let line_up: String = it.line_up().chars().take(64).collect();
                focus_by_default(entry(
                    ui,
                    &line_up,
                    &format!("{}   {}", clock(Tick(it.ticks)), it.day()),
                ));
            }
        });
        if matches.as_ref().is_ok_and(Vec::is_empty) {
            ui.weak("No match has finished yet.");
        }
        message(ui, &matches.as_ref().err().map(|why| (why.clone(), true)));
        back_button(ui, "Back").then_some(Scene::Menu)
    })
}
