use super::{Scene, Shell};
use crate::cli::clock;
use crate::client::widgets::{back_button, entry, focus_by_default, message, panel, scrolling};
use std::cmp::Reverse;
use tickwright_server::Finished;
use tickwright_sim::Tick;

/// Of those that are ranked, and of the rest.
const SHOWN: usize = 100;

pub fn load(shell: &mut Shell) -> Scene {
    Scene::Scores(shell.launcher.scores().map(arrange).map_err(|error| error.to_string()))
}

/// The ranked matches, the best first or in a game without scores the latest. Then the latest of
/// the rest.
fn arrange(all: Vec<Finished>) -> Vec<Finished> {
    let (mut ranked, rest): (Vec<_>, Vec<_>) = all.into_iter().rev().partition(is_ranked);
    ranked.sort_by_key(|it| Reverse(points(it)));
    ranked.truncate(SHOWN);
    ranked.extend(rest.into_iter().take(SHOWN));
    ranked
}

fn is_ranked(it: &Finished) -> bool {
    it.unranked_because().is_empty()
}

/// What a match is ranked by. Bots' scores do not count.
fn points(it: &Finished) -> Option<i64> {
    total(it).or(it.people().filter_map(|player| player.score).max())
}

/// The people's scores together, if all seats were of one team.
fn total(it: &Finished) -> Option<i64> {
    let team = it.people().next()?.team;
    if it.players.iter().any(|player| player.team != team) {
        return None;
    }
    it.people().try_fold(0_i64, |sum, player| Some(sum.saturating_add(player.score?)))
}

fn headline(it: &Finished) -> String {
    let Some(total) = total(it) else { return it.line_up().chars().take(60).collect() };
    let names: Vec<&str> = it.people().map(|player| &*player.name).collect();
    let names: String = names.join(", ").chars().take(44).collect();
    let won = it.players.iter().any(|player| Some(player.team) == it.winner);
    format!("{total}   {names}{}", if won { " (won)" } else { "" })
}

pub fn show(ui: &mut egui::Ui, matches: &Result<Vec<Finished>, String>) -> Option<Scene> {
    panel(ui, "Scores", 760.0, |ui| {
        if let Ok(matches) = matches {
            scrolling(440.0).show(ui, |ui| show_list(ui, matches));
        }
        message(ui, &matches.as_ref().err().map(|why| (why.clone(), true)));
        back_button(ui, "Back").then_some(Scene::Menu)
    })
}

fn show_list(ui: &mut egui::Ui, matches: &[Finished]) {
    if matches.is_empty() {
        ui.weak("No match has finished yet.");
    }
    let (ranked, rest) = matches.split_at(matches.partition_point(is_ranked));
    for (place, it) in (1..).zip(ranked) {
        match points(it) {
            Some(_) => show_match(ui, it, &format!("{place}.   {}", headline(it))),
            None => show_match(ui, it, &headline(it)),
        }
    }
    if !rest.is_empty() {
        ui.add_space(8.0);
        ui.vertical_centered(|ui| ui.strong("Not ranked"));
    }
    for it in rest {
        show_match(ui, it, &headline(it));
    }
}

fn show_match(ui: &mut egui::Ui, it: &Finished, headline: &str) {
    let when = format!("{}   {}", clock(Tick(it.ticks)), it.day());
    let mut area = focus_by_default(entry(ui, headline, &when));
    let remarks = it.remarks();
    if !remarks.is_empty() {
        let line = ui.horizontal(|ui| {
            ui.add_space(14.0);
            ui.add(egui::Label::new(egui::RichText::new(remarks).weak()).truncate());
        });
        area.rect = area.rect.union(line.response.rect);
    }
    if area.gained_focus() {
        ui.scroll_to_rect(area.rect, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    /// A person and a bot as one crew. `more` replaces fields of the match.
    fn crew(name: &str, score: i64, bot_score: i64, more: Value) -> Finished {
        let mut finished = json!({
            "finished_at": "2020-06-15T12:00:00Z", "version": "0", "ticks": 60, "stats": {},
            "players": [
                {"name": name, "bot": false, "team": 1, "score": score},
                {"name": "Bot", "bot": true, "team": 1, "score": bot_score},
            ],
        });
        finished.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        serde_json::from_value(finished).unwrap()
    }

    #[test]
    fn people_are_ranked_by_their_own_points_and_the_rest_follow_with_the_reason() {
        let mut piloted = crew("Piloted", 7000, 0, json!({}));
        piloted.players[0].bot_piloted = Some(true);
        let matches = arrange(vec![
            crew("Best", 200, 0, json!({"map": "forge", "skill": "hard"})),
            crew("Carried", 100, 5000, json!({})),
            crew("Cheat", 9000, 0, json!({"edited": true})),
            crew("Learner", 8000, 0, json!({"map": "tutorial"})),
            piloted,
        ]);
        let no_files = tickwright_mods::Vfs::new(Vec::new(), &[]).unwrap();
        let sprites = tickwright_media::Sprites::load(&no_files).unwrap();
        let context = crate::client::style::context(tickwright_sim::Theme::DEFAULT, &sprites);
        let mut output = context.run_ui(egui::RawInput::default(), |ui| show_list(ui, &matches));
        output.textures_delta.clear();
        let shown = tickwright_testkit::texts(&output);
        let texts = shown.iter().map(|(text, _)| text.as_str());
        let texts: Vec<_> = texts.filter(|text| !text.starts_with("0:01")).collect();
        assert_eq!(
            texts,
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
