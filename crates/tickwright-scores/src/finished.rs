//! The record of a finished match, as the scoreboard keeps it.

use crate::local_time::local_time;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};
use tickwright_net::MatchInfo;
use tickwright_net::parts::clean_line;
use tickwright_sim::{Occupant, Program, Seat, World};

/// The name of the map on which a game teaches itself.
const TUTORIAL: &str = "tutorial";

/// A match that was played to its end. What release 0.1 did not note of its matches is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finished {
    /// When it ended, in UTC, as RFC 3339.
    pub finished_at: String,
    /// The game's version.
    pub version: String,
    /// Its length.
    pub ticks: u64,
    /// The team that won.
    pub winner: Option<u16>,
    /// Who had each seat at the end.
    pub players: Vec<Player>,
    /// The game's `stats`.
    pub stats: serde_json::Value,
    /// What tells it from every other match.
    pub id: Option<String>,
    /// The map that was chosen; also `None` if that was left to the game.
    pub map: Option<String>,
    /// How well its bots played: `easy`, `normal` or `hard`.
    pub skill: Option<String>,
    /// The mods that it ended with, by name.
    pub mods: Option<Vec<String>>,
    /// Whether a console command, a rewind, a reload or new code changed it.
    pub edited: Option<bool>,
}

/// One seat of a [`Finished`] match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// The name that others saw.
    pub name: String,
    /// Whether it was one of the host's bots.
    pub bot: bool,
    /// The team that it played for.
    pub team: u16,
    /// Its points, in a game that has any.
    pub score: Option<i64>,
    /// Whether a bot played it for its person.
    pub bot_piloted: Option<bool>,
}

impl Finished {
    /// The record of a match, if `world` has an outcome.
    pub fn new(
        program: &dyn Program,
        world: &World,
        info: &MatchInfo,
        now: jiff::Timestamp,
    ) -> Option<Self> {
        let winner = world.outcome()?.winner;
        let players = world.seats().map(|seat| Player::new(program, world, info, seat)).collect();
        let stats =
            world.describe_resource("stats").and_then(|stats| serde_json::to_value(stats).ok());
        let mods = world.content().mods().iter().map(|loaded| loaded.name.clone()).collect();

        let mut finished = Self {
            winner,
            finished_at: format!("{now:.0}"),
            version: program.info().version.into(),
            ticks: world.tick().0,
            players,
            stats: stats.unwrap_or_else(|| serde_json::json!({})),
            id: None,
            map: info.map.clone(),
            skill: Some(format!("{:?}", info.skill).to_lowercase()),
            mods: Some(mods),
            edited: Some(info.edited),
        };

        // Bots that finish a person's save do not take the place of that person's own result.
        finished.id = Some(match info.id {
            Some(id) if finished.unranked_because().is_empty() => id.to_string(),
            Some(id) => format!("{id}-unranked"),
            None => random_id(now),
        });
        Some(finished)
    }

    /// The seats that people had at the end.
    pub fn people(&self) -> impl Iterator<Item = &Player> {
        self.players.iter().filter(|player| !player.bot)
    }

    /// Why it is not ranked, in a few words for each reason. It is empty for a match that is ranked.
    pub fn unranked_because(&self) -> Vec<&'static str> {
        let mut reasons = Vec::new();
        if self.map.as_ref().is_some_and(|map| map.eq_ignore_ascii_case(TUTORIAL)) {
            reasons.push("tutorial");
        }
        if self.edited == Some(true) {
            reasons.push("edited");
        }
        let has_people = self.people().next().is_some();
        let is_bot_piloted = self.people().any(|player| player.bot_piloted == Some(true));
        if !has_people || is_bot_piloted {
            reasons.push("played by bots");
        }
        reasons
    }

    /// Its fields, and whether it is ranked.
    pub fn to_json(&self) -> serde_json::Value {
        let reasons = self.unranked_because();
        let mut json = serde_json::to_value(self).expect("a match is plain data");
        json["ranked"] = reasons.is_empty().into();
        json["unranked_because"] = reasons.into();
        json
    }

    /// Its map, its bots' skill, its mods and why it is not ranked, as far as it has them.
    pub fn remarks(&self) -> String {
        let mut remarks = Vec::new();
        if let Some(map) = &self.map {
            remarks.push(format!("map {map}"));
        }
        if let Some(skill) = &self.skill
            && self.players.iter().any(|player| player.bot)
        {
            remarks.push(format!("{skill} bots"));
        }
        if let Some(mods) = &self.mods
            && !mods.is_empty()
        {
            remarks.push(format!("mods: {}", mods.join(", ")));
        }
        let reasons = self.unranked_because();
        if !reasons.is_empty() {
            remarks.push(format!("not ranked: {}", reasons.join(", ")));
        }
        clean_line(&remarks.join("; "))
    }

    /// Its date in the local time zone.
    pub fn day(&self) -> String {
        let Ok(time) = self.finished_at.parse::<jiff::Timestamp>() else { return String::new() };
        local_time(time).date().to_string()
    }

    /// Each player with their score, and who won.
    pub fn line_up(&self) -> String {
        let mut descriptions = Vec::new();
        for player in &self.players {
            let mut description = player.name.clone();
            if let Some(score) = player.score {
                description += &format!(" {score}");
            }
            if self.winner == Some(player.team) {
                description += " (won)";
            }
            descriptions.push(description);
        }
        descriptions.join(", ")
    }
}

impl Player {
    fn new(program: &dyn Program, world: &World, info: &MatchInfo, seat: Seat) -> Self {
        let occupant = world.occupant(seat);
        let seat_info = info.seats.get(seat.index());
        Self {
            name: occupant.to_string().replace(char::is_control, " "),
            bot: *occupant == Occupant::Bot,
            team: program.team(world, seat),
            score: program.score(world, seat),
            bot_piloted: Some(seat_info.is_some_and(|seat_info| seat_info.bot_piloted)),
        }
    }
}

/// For a match that has no id of its own, so that it too is moved from the queue only once.
fn random_id(now: jiff::Timestamp) -> String {
    // In a page its keys are not random, and the time tells matches apart.
    let random = RandomState::new();
    format!("{:016x}{:016x}", random.hash_one((now, 0)), random.hash_one((now, 1)))
}
