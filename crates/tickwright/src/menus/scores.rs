//! The finished matches of this home folder, the best first.

use crate::session::text::clock;
use crate::session::{Score, Session, widgets};
use egui::{Label, RichText, Ui};

pub fn show(ui: &mut Ui, session: &mut Session) {
    widgets::panel(ui, "Scores", 760.0, |ui| {
        match session.scores() {
            Ok(scores) => widgets::scroll_area(440.0).show(ui, |ui| show_list(ui, &scores)),
            Err(error) => widgets::error_label(ui, error),
        }
        if widgets::back_button(ui, "Back") {
            session.back();
        }
    });
}

fn show_list(ui: &mut Ui, scores: &[Score]) {
    if scores.is_empty() {
        ui.weak("No match has finished yet.");
    }
    let (ranked, unranked) = scores.split_at(scores.partition_point(|score| score.is_ranked));
    for (index, score) in ranked.iter().enumerate() {
        let mut label = headline(score);
        if score.points.is_some() {
            label = format!("{}.   {label}", index + 1);
        }
        show_match(ui, score, &label);
    }

    if !unranked.is_empty() {
        widgets::gap(ui);
        ui.vertical_centered(|ui| ui.strong("Not ranked"));
    }
    for score in unranked {
        show_match(ui, score, &headline(score));
    }
}

/// The points and the people if all were one team, or else each player with their score.
fn headline(score: &Score) -> String {
    let won = |has_won| if has_won { " (won)" } else { "" };
    let is_one_team = score.players.windows(2).all(|pair| pair[0].team == pair[1].team);
    if is_one_team && let Some(points) = score.points {
        let people = score.players.iter().filter(|player| !player.is_bot);
        let names: Vec<&str> = people.map(|player| player.name.as_str()).collect();
        let has_won = score.players.iter().any(|player| player.has_won);
        return format!("{points}   {}{}", names.join(", "), won(has_won));
    }

    let mut descriptions = Vec::new();
    for player in &score.players {
        let points = player.score.map_or(String::new(), |points| format!(" {points}"));
        descriptions.push(format!("{}{points}{}", player.name, won(player.has_won)));
    }
    descriptions.join(", ")
}

fn show_match(ui: &mut Ui, score: &Score, label: &str) {
    let row = widgets::entry(ui, label, &format!("{}   {}", clock(score.length), score.day));
    widgets::focus_by_default(&row);

    let mut row_with_remarks = row.rect;
    if !score.remarks.is_empty() {
        let line = ui.horizontal(|ui| {
            ui.add_space(14.0);
            ui.add(Label::new(RichText::new(&score.remarks).weak()).truncate());
        });
        row_with_remarks = row.rect.union(line.response.rect);
    }
    if row.gained_focus() {
        ui.scroll_to_rect(row_with_remarks, None);
    }
}
