//! How a match has ended.

use super::{Scene, chat};
use crate::client::state::AppState;
use crate::client::style::accent;
use crate::client::text::title_case;
use crate::client::widgets;
use crate::format::{clock, to_json};
use egui::{Id, RichText, Sides, Ui};
use serde_json::Value;
use std::time::Duration;
use tickwright_net::Results;
use tickwright_runtime::Summary;
use tickwright_sim::World;

/// Seconds for which presses are ignored, since a player may still be tapping fire.
const GRACE_SECONDS: f64 = 1.2;
/// How long a line of the match's log stays up.
const LOG_LIFETIME: Duration = Duration::from_secs(20);
/// How many winners are named.
const WINNER_LIMIT: usize = 4;
/// Of how many seats the scores are listed.
const SCORE_LIMIT: usize = 8;

pub fn show(ui: &mut Ui, state: &AppState) -> Option<Scene> {
    let Some(game) = &state.game else { return Some(Scene::Menu) };
    let Some(summary) = &game.summary else { return Some(Scene::Menu) };
    let results = match &summary.world {
        Some(world) => summary.status.results(&*summary.program, world),
        None => Results::default(),
    };

    widgets::panel(ui, &title(summary, &results), 400.0, |ui| {
        if let Some(world) = &summary.world {
            show_figures(ui, world, summary, &results);
        }
        for failure in &summary.failures {
            widgets::error_label(ui, failure);
        }
        chat::show_log(ui, game, LOG_LIFETIME);

        widgets::gap(ui);
        let takes_presses = seconds_shown(ui) >= GRACE_SECONDS;
        let is_pressed = widgets::default_button(ui, "Main menu");
        (is_pressed && takes_presses).then_some(Scene::Menu)
    })
}

fn title(summary: &Summary, results: &Results) -> String {
    let Some(world) = &summary.world else { return "The match did not begin".into() };
    let Some(outcome) = world.outcome() else { return "The match has stopped".into() };
    let Some(winner) = outcome.winner else {
        let title = if summary.program.info().cooperative { "Game over" } else { "A draw" };
        return title.into();
    };

    let own_team = summary.status.seat.and_then(|seat| results.team(seat));
    match own_team {
        Some(team) if team == winner => "Victory".into(),
        Some(_) => "Defeat".into(),
        None => format!("Team {winner} wins"),
    }
}

fn show_figures(ui: &mut Ui, world: &World, summary: &Summary, results: &Results) {
    let winners = winner_names(world, summary, results);
    if !winners.is_empty() && !summary.program.info().cooperative {
        show_figure(ui, "Won by", &winners.join(", "));
    }
    for (seat, occupant) in world.seats().zip(&summary.status.roster).take(SCORE_LIMIT) {
        if let Some(score) = results.score(seat) {
            show_figure(ui, &occupant.to_string(), &score.to_string());
        }
    }
    show_figure(ui, "Time", &clock(world.tick()));

    let Value::Object(stats) = to_json(&results.stats) else { return };
    for (name, value) in &stats {
        if value.is_number() {
            show_figure(ui, &title_case(name), &value.to_string());
        }
    }
}

fn winner_names(world: &World, summary: &Summary, results: &Results) -> Vec<String> {
    let mut names = Vec::new();
    let Some(winner) = world.outcome().and_then(|outcome| outcome.winner) else { return names };
    for (seat, occupant) in world.seats().zip(&summary.status.roster) {
        if results.team(seat) == Some(winner) && names.len() < WINNER_LIMIT {
            names.push(occupant.to_string());
        }
    }
    names
}

fn show_figure(ui: &mut Ui, name: &str, value: &str) {
    let value = RichText::new(value).size(19.0).color(accent(ui));
    Sides::new().show(ui, |ui| ui.label(name), |ui| ui.label(value));
}

/// An unbroken run of egui's passes in which the results were shown.
#[derive(Clone, Copy)]
struct Showing {
    /// In egui's seconds.
    began_at: f64,
    last_pass: u64,
}

/// How long the results have been up. Call it in every pass that shows them.
fn seconds_shown(ui: &Ui) -> f64 {
    let now = ui.input(|input| input.time);
    let pass = ui.ctx().cumulative_pass_nr();
    ui.data_mut(|data| {
        let new_showing = Showing { began_at: now, last_pass: pass };
        let showing = data.get_temp_mut_or(Id::unique("results"), new_showing);
        if pass > showing.last_pass + 1 {
            showing.began_at = now;
        }
        showing.last_pass = pass;
        now - showing.began_at
    })
}
