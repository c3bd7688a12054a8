use serde::Serialize;
use tickwright_sim::{Occupant, Program, World};

/// A match that was played to its end.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finished {
    /// When, in UTC, as RFC 3339.
    pub finished_at: String,
    /// The game's version.
    pub version: String,
    /// How long it took.
    pub ticks: u64,
    /// The team that won.
    pub winner: Option<u16>,
    /// Who had each seat at the end.
    pub players: Vec<Player>,
    /// The game's `stats`.
    pub stats: serde_json::Value,
}

/// One seat of a [`Finished`] match.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
}

impl Finished {
    /// The record of a match, if `world` has an outcome.
    pub fn of(program: &dyn Program, world: &World, now: jiff::Timestamp) -> Option<Self> {
        let player = |seat| Player {
            name: world.occupant(seat).to_string().replace(char::is_control, " "),
            bot: *world.occupant(seat) == Occupant::Bot,
            team: program.team(world, seat),
            score: program.score(world, seat),
        };
        let stats =
            world.describe_resource("stats").and_then(|stats| serde_json::to_value(stats).ok());
        Some(Self {
            winner: world.outcome()?.winner,
            finished_at: format!("{now:.0}"),
            version: program.info().version.into(),
            ticks: world.tick().0,
            players: world.seats().map(player).collect(),
            stats: stats.unwrap_or_else(|| serde_json::json!({})),
        })
    }

    /// Its date in the local time zone.
    pub fn day(&self) -> String {
        let local =
            |time: jiff::Timestamp| time.to_zoned(jiff::tz::TimeZone::system()).date().to_string();
        self.finished_at.parse().map(local).unwrap_or_default()
    }

    /// Each player with their score, and who won.
    pub fn line_up(&self) -> String {
        let describe = |player: &Player| {
            let score = player.score.map(|score| format!(" {score}")).unwrap_or_default();
            format!(
                "{}{score}{}",
                player.name,
                if Some(player.team) == self.winner { " (won)" } else { "" }
            )
        };
        self.players.iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}
