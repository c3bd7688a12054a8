//! The finished matches of this home folder.

use super::Session;
use tickwright_runtime::Error;
use tickwright_scores::Finished;
use tickwright_sim::Tick;

/// How many matches are listed of those that are ranked, and of the rest.
const MATCH_LIMIT: usize = 100;

/// A finished match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score {
    /// What it is ranked by: the people's scores together if all seats were one team, or else the
    /// best of them. Bots' scores do not count.
    pub points: Option<i64>,
    /// False for one that was edited, played by bots or a tutorial.
    pub is_ranked: bool,
    /// Who had each seat at the end.
    pub players: Vec<ScoredPlayer>,
    /// Its map, unless that was left to the game.
    pub map: Option<String>,
    /// Its last tick.
    pub length: Tick,
    /// Its date here, such as 2030-06-15.
    pub day: String,
    /// Its map, its bots' skill, its mods and why it is not ranked, in one line.
    pub remarks: String,
}

/// One seat of a [`Score`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScoredPlayer {
    /// The name that others saw.
    pub name: String,
    /// Whether it was one of the host's bots.
    pub is_bot: bool,
    /// The team that it played for.
    pub team: u16,
    /// Whether that team has won.
    pub has_won: bool,
    /// Its points, in a game that has any.
    pub score: Option<i64>,
}

impl Score {
    fn new(finished: &Finished) -> Self {
        let mut players = Vec::new();
        for player in &finished.players {
            players.push(ScoredPlayer {
                name: player.name.clone(),
                is_bot: player.bot,
                team: player.team,
                has_won: finished.winner == Some(player.team),
                score: player.score,
            });
        }
        let best_score = finished.people().filter_map(|player| player.score).max();
        Self {
            points: team_total(finished).or(best_score),
            is_ranked: finished.unranked_because().is_empty(),
            players,
            map: finished.map.clone(),
            length: Tick(finished.ticks),
            day: finished.day(),
            remarks: finished.remarks(),
        }
    }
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

fn rank(oldest_first: &[Finished]) -> Vec<Score> {
    let mut ranked = Vec::new();
    let mut unranked = Vec::new();
    for score in oldest_first.iter().rev().map(Score::new) {
        if score.is_ranked {
            ranked.push(score);
        } else {
            unranked.push(score);
        }
    }
    ranked.sort_by_key(|score| std::cmp::Reverse(score.points));
    ranked.truncate(MATCH_LIMIT);
    unranked.truncate(MATCH_LIMIT);
    ranked.append(&mut unranked);
    ranked
}

/// The scoreboard.
impl Session<'_> {
    /// The best 100 matches that are ranked, and then the latest 100 that are not.
    pub fn scores(&self) -> Result<Vec<Score>, Error> {
        let scores: Result<Vec<Score>, String> =
            self.memory.cached(|| match self.state.launcher.scores() {
                Ok(finished) => Ok(rank(&finished)),
                Err(error) => Err(error.to_string()),
            });
        scores.map_err(Error::usage)
    }
}
