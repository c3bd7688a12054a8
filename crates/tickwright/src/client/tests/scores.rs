//! The list of finished matches.

use super::player::Player;
use serde_json::json;
use tickwright_scores::{Finished, Scoreboard};

/// A match of one second, by a person and a bot as one team.
fn crew(name: &str, score: i64, bot_score: i64) -> Finished {
    let finished = json!({
        "finished_at": "2020-06-15T12:00:00Z", "version": "0", "ticks": 60, "stats": {}, "id": name,
        "players": [
            {"name": name, "bot": false, "team": 1, "score": score},
            {"name": "Bot", "bot": true, "team": 1, "score": bot_score},
        ],
    });
    serde_json::from_value(finished).unwrap()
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

    let mut player = Player::at_menu();
    for finished in [best, carried, cheat, learner, piloted] {
        Scoreboard::add(&player.app.state.launcher.home.scoreboard(), &finished).unwrap();
    }

    player.click("Scores");
    player.find("Not ranked");

    let mut shown: Vec<&str> = player.app.texts.iter().map(|text| text.text.as_str()).collect();
    shown.retain(|text| !text.starts_with("0:01") && !matches!(*text, "Scores" | "Back"));
    assert_eq!(
        shown,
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
