use super::{Scene, Shell};
use crate::cli::clock;
use crate::client::widgets::{back_button, entry, focus_by_default, message, panel, scrolling};
use tickwright_server::Finished;
use tickwright_sim::Tick;

const SHOWN: usize = 100;

/// The best matches in a game that has scores, and otherwise the latest.
pub fn load(shell: &mut Shell) -> Scene {
    let mut all = shell.launcher.scores();
    if let Ok(all) = &mut all {
        all.reverse();
        all.sort_by_key(|it| {
            let best = it.players.iter().filter_map(|player| player.score).max();
            std::cmp::Reverse(total(it).or(best))
        });
        all.truncate(SHOWN);
    }
    Scene::Scores(all.map_err(|error| error.to_string()))
}

/// Everyone's scores together, if they were all of one team.
fn total(it: &Finished) -> Option<i64> {
    let team = it.players.first()?.team;
    it.players.iter().try_fold(0_i64, |sum, player| {
        Some(sum.saturating_add(player.score.filter(|_| player.team == team)?))
    })
}

fn headline(it: &Finished) -> String {
    let Some(total) = total(it) else { return it.line_up().chars().take(64).collect() };
    let names: Vec<&str> = it.players.iter().map(|player| &*player.name).collect();
    let names: String = names.join(", ").chars().take(48).collect();
    let won = it.players.iter().any(|player| Some(player.team) == it.winner);
    format!("{total}   {names}{}", if won { " (won)" } else { "" })
}

pub fn show(ui: &mut egui::Ui, matches: &Result<Vec<Finished>, String>) -> Option<Scene> {
    panel(ui, "Scores", 760.0, |ui| {
        scrolling(440.0).show(ui, |ui| {
            for it in matches.iter().flatten() {
                focus_by_default(entry(
                    ui,
                    &headline(it),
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
