//! The finished matches of this home folder, the best first.

use super::Scene;
use crate::client::text::truncate;
use crate::client::widgets;
use crate::format::clock;
use egui::{Label, RichText, Ui};
use std::cmp::Reverse;
use tickwright_runtime::Error;
use tickwright_scores::Finished;
use tickwright_sim::Tick;

/// How many matches are shown of those that are ranked, and of the rest.
const MATCH_LIMIT: usize = 100;
/// How many characters of names fit in a row, and how many beside a score.
const LINE_UP_LIMIT: usize = 60;
const NAMES_LIMIT: usize = 44;

pub struct Rankings {
    /// The best first, or in a game without scores the latest.
    ranked: Vec<Finished>,
    /// The latest first.
    unranked: Vec<Finished>,
}

impl Rankings {
    pub fn new(oldest_first: Vec<Finished>) -> Self {
        let mut ranked = Vec::new();
        let mut unranked = Vec::new();
        for finished in oldest_first.into_iter().rev() {
            if finished.unranked_because().is_empty() {
                ranked.push(finished);
            } else {
                unranked.push(finished);
            }
        }

        ranked.sort_by_key(|finished| Reverse(points(finished)));
        ranked.truncate(MATCH_LIMIT);
        unranked.truncate(MATCH_LIMIT);
        Self { ranked, unranked }
    }

    fn show(&self, ui: &mut Ui) {
        if self.ranked.is_empty() && self.unranked.is_empty() {
            ui.weak("No match has finished yet.");
        }
        for (index, finished) in self.ranked.iter().enumerate() {
            let mut label = headline(finished);
            if points(finished).is_some() {
                label = format!("{}.   {label}", index + 1);
            }
            show_match(ui, finished, &label);
        }

        if !self.unranked.is_empty() {
            widgets::gap(ui);
            ui.vertical_centered(|ui| ui.strong("Not ranked"));
        }
        for finished in &self.unranked {
            show_match(ui, finished, &headline(finished));
        }
    }
}

pub fn show(ui: &mut Ui, rankings: &Result<Rankings, Error>) -> Option<Scene> {
    widgets::panel(ui, "Scores", 760.0, |ui| {
        match rankings {
            Ok(rankings) => {
                widgets::scroll_area(440.0).show(ui, |ui| rankings.show(ui));
            }
            Err(error) => widgets::error_label(ui, error),
        }
        widgets::back_button(ui, "Back").then_some(Scene::Menu)
    })
}

/// What a match is ranked by. Bots' scores do not count.
fn points(finished: &Finished) -> Option<i64> {
    let best_score = finished.people().filter_map(|player| player.score).max();
    team_total(finished).or(best_score)
}

/// The people's scores together, if all seats were of one team.
fn team_total(finished: &Finished) -> Option<i64> {
    let team = finished.people().next()?.team;
    if finished.players.iter().any(|player| player.team != team) {
        return None;
    }
    let mut total: i64 = 0;
    for player in finished.people() {
        total = total.saturating_add(player.score?);
    }
    Some(total)
}

fn headline(finished: &Finished) -> String {
    let Some(total) = team_total(finished) else {
        return truncate(&finished.line_up(), LINE_UP_LIMIT);
    };
    let names: Vec<&str> = finished.people().map(|player| player.name.as_str()).collect();
    let names = truncate(&names.join(", "), NAMES_LIMIT);
    let has_won = finished.players.iter().any(|player| Some(player.team) == finished.winner);
    let outcome = if has_won { " (won)" } else { "" };
    format!("{total}   {names}{outcome}")
}

fn show_match(ui: &mut Ui, finished: &Finished, label: &str) {
    let length_and_day = format!("{}   {}", clock(Tick(finished.ticks)), finished.day());
    let row = widgets::entry(ui, label, &length_and_day);
    widgets::focus_by_default(&row);

    let mut row_with_remarks = row.rect;
    let remarks = finished.remarks();
    if !remarks.is_empty() {
        let line = ui.horizontal(|ui| {
            ui.add_space(14.0);
            ui.add(Label::new(RichText::new(remarks).weak()).truncate());
        });
        row_with_remarks = row.rect.union(line.response.rect);
    }
    if row.gained_focus() {
        ui.scroll_to_rect(row_with_remarks, None);
    }
}

#[cfg(test)]
mod tests {
    use super::Rankings;
    use crate::client::style;
    use serde_json::json;
    use tickwright_media::Sprites;
    use tickwright_scores::Finished;
    use tickwright_sim::Theme;

    /// A match of one second, by a person and a bot as one team.
    fn crew(name: &str, score: i64, bot_score: i64) -> Finished {
        let finished = json!({
            "finished_at": "2020-06-15T12:00:00Z", "version": "0", "ticks": 60, "stats": {},
            "players": [
                {"name": name, "bot": false, "team": 1, "score": score},
                {"name": "Bot", "bot": true, "team": 1, "score": bot_score},
            ],
        });
        serde_json::from_value(finished).unwrap()
    }

    /// All that the list shows but the matches' lengths and days.
    fn shown_texts(rankings: &Rankings) -> Vec<String> {
        let gui = style::context(Theme::DEFAULT, &Sprites::default());
        let mut output = gui.run_ui(egui::RawInput::default(), |ui| rankings.show(ui));
        output.textures_delta.clear();
        let texts = tickwright_testkit::texts(&output).into_iter().map(|(text, _)| text);
        texts.filter(|text| !text.starts_with("0:01")).collect()
    }

    #[test]
    fn people_are_ranked_by_their_own_points_and_the_rest_follow_with_the_reason() {
        let mut best = crew("Best", 200, 0);
        best.map = Some("forge".into());
        best.skill = Some("hard".into());
        let carried = crew("Carried", 100, 5000);
        let mut cheat = crew("Cheat", 9000, 0);
        cheat.edited = Some(true);
        let mut learner = crew("Learner", 8000, 0);
        learner.map = Some("tutorial".into());
        let mut piloted = crew("Piloted", 7000, 0);
        piloted.players[0].bot_piloted = Some(true);

        let rankings = Rankings::new(vec![best, carried, cheat, learner, piloted]);

        assert_eq!(
            shown_texts(&rankings),
            [
                "1.   200   Best",
                "map forge; hard bots",
                "2.   100   Carried",
                "Not ranked",
                "7000   Piloted",
                "not ranked: played by bots",
                "8000   Learner",
                "map tutorial; not ranked: tutorial",
                "9000   Cheat",
                "not ranked: edited",
            ]
        );
    }
}
