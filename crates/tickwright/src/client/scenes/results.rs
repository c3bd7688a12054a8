//! How a match has ended.

use super::{Scene, chat};
use crate::client::state::AppState;
use crate::client::style::accent;
use crate::client::text::title_case;
use crate::client::widgets;
use crate::format::{clock, to_json};
use egui::{RichText, Sides, Ui};
use serde_json::Value;
use std::time::Duration;
use tickwright_net::Results;
use tickwright_runtime::Summary;
use tickwright_sim::World;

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
        let takes_presses = widgets::has_settled(ui, "results");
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
