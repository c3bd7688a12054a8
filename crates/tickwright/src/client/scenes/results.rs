use super::{Scene, Shell};
use crate::cli::clock;
use crate::client::widgets::{accent, default_button, message, panel, title_case};
use egui::{RichText, Ui};
use serde_json::Value;
use tickwright_net::Results;

/// Seconds for which presses are ignored, since a player may still be tapping fire.
const GRACE: f64 = 1.2;

pub fn show(ui: &mut Ui, shell: &mut Shell) -> Option<Scene> {
    let Some(summary) = shell.stage.as_ref().and_then(|stage| stage.summary.as_ref()) else {
        return Some(Scene::Menu);
    };
    let program = &summary.program;
    let world = summary.world.as_ref();
    let results =
        world.map(|world| Results::of(&**program, world, &summary.status)).unwrap_or_default();
    let our_team = summary.status.seat.and_then(|seat| results.team(seat));
    let title = match world.and_then(|world| world.outcome()).map(|outcome| outcome.winner) {
        Some(Some(team)) if our_team == Some(team) => "Victory".into(),
        Some(Some(_)) if our_team.is_some() => "Defeat".into(),
        Some(Some(team)) => format!("Team {team} wins"),
        Some(None) if program.info().cooperative => "Game over".into(),
        Some(None) => "A draw".into(),
        None if world.is_none() => "The match did not begin".into(),
        None => "The match has stopped".into(),
    };
    panel(ui, &title, 400.0, |ui| {
        if let Some(world) = world {
            let winner = world.outcome().and_then(|outcome| outcome.winner);
            let winners = world
                .seats()
                .zip(&summary.status.roster)
                .filter(|(seat, _)| winner.is_some() && results.team(*seat) == winner);
            let names: Vec<String> =
                winners.map(|(_, occupant)| occupant.to_string()).take(4).collect();
            if !names.is_empty() && !program.info().cooperative {
                figure(ui, "Won by", &names.join(", "));
            }
            for (seat, occupant) in world.seats().zip(&summary.status.roster).take(8) {
                if let Some(score) = results.score(seat) {
                    figure(ui, &occupant.to_string(), &score.to_string());
                }
            }
            figure(ui, "Time", &clock(world.tick()));
            if let Value::Object(stats) = crate::cli::to_json(&results.stats) {
                stats
                    .iter()
                    .filter(|(_, value)| value.is_number())
                    .for_each(|(name, value)| figure(ui, &title_case(name), &value.to_string()));
            }
        }
        summary.failures.iter().for_each(|failure| message(ui, &Some((failure.to_string(), true))));
        shell
            .stage
            .iter()
            .for_each(|stage| super::chat::show_log(ui, stage, std::time::Duration::from_secs(20)));
        ui.add_space(8.0);
        let is_listening = seconds_shown(ui) >= GRACE;
        (default_button(ui, "Main menu") && is_listening).then_some(Scene::Menu)
    })
}

/// How long it has been called in every pass.
fn seconds_shown(ui: &Ui) -> f64 {
    let now = ui.input(|input| input.time);
    let pass = ui.ctx().cumulative_pass_nr();
    ui.data_mut(|data| {
        let (since, last) = data.get_temp_mut_or(egui::Id::unique("results"), (now, pass));
        *since = if pass > *last + 1 { now } else { *since };
        *last = pass;
        now - *since
    })
}

fn figure(ui: &mut Ui, name: &str, value: &str) {
    let value = RichText::new(value).size(19.0).color(accent(ui));
    egui::Sides::new().show(ui, |ui| ui.label(name), |ui| ui.label(value));
}
