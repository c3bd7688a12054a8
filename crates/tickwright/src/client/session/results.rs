//! How a match has ended.

use super::Session;
use super::navigation::{LOBBY_CLOSED, is_lobby_closed};
use super::screen::Screen;
use crate::format::to_json;
use serde_json::Value;
use tickwright_net::parts::{clean_line, clean_name};
use tickwright_runtime::Summary;
use tickwright_sim::{Figure, Occupant, Seat, Tick};

/// How a match has ended.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MatchResults {
    /// What it means for the players at this machine.
    pub verdict: Verdict,
    /// One for each seat: the winners first, and then by score.
    pub rows: Vec<ResultRow>,
    /// Its last tick.
    pub length: Tick,
    /// The map that it began on, unless that was left to the game.
    pub map: Option<String>,
    /// The numbers in the game's resource `stats`, each with its name.
    pub stats: Vec<(String, String)>,
    /// What has gone wrong with the match or its files.
    pub failures: Vec<String>,
    /// Whether there is a lobby to go back to, and so a [next match](Session::play_again).
    pub can_play_again: bool,
}

/// What the end of a match means for the players at this machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It never had a first tick.
    #[default]
    NotBegun,
    /// It was stopped before the rules ended it.
    Stopped,
    /// They have all won.
    Victory,
    /// They have all lost to another team.
    Defeat,
    /// This team has won, and they watched or played on several sides.
    TeamWins(u16),
    /// No team has won.
    Draw,
    /// A cooperative game is lost.
    GameOver,
}

/// How one seat has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ResultRow {
    /// Which it is.
    pub seat: Seat,
    /// Who had it at the end.
    pub occupant: Occupant,
    /// Which of the players at this machine that is, from 0.
    pub local_player: Option<usize>,
    /// The team that it played for.
    pub team: u16,
    /// Whether that team has won.
    pub has_won: bool,
    /// [`Game::score`](crate::Game::score).
    pub score: Option<i64>,
    /// [`Game::figures`](crate::Game::figures).
    pub figures: Vec<Figure>,
}

impl MatchResults {
    /// The verdict in a few words.
    pub fn headline(&self) -> String {
        let words = match self.verdict {
            Verdict::NotBegun => "The match did not begin",
            Verdict::Stopped => "The match has stopped",
            Verdict::Victory => "Victory",
            Verdict::Defeat => "Defeat",
            Verdict::Draw => "A draw",
            Verdict::GameOver => "Game over",
            Verdict::TeamWins(team) => {
                let winners: Vec<&ResultRow> = self.rows.iter().filter(|row| row.has_won).collect();
                return match winners[..] {
                    [ResultRow { occupant: Occupant::Player(name), .. }] => format!("{name} wins"),
                    _ => format!("Team {team} wins"),
                };
            }
        };
        words.into()
    }

    fn new(summary: &Summary) -> Self {
        let Some(world) = &summary.world else { return Self::default() };
        let status = &summary.status;
        let results = status.results(&*summary.program, world);

        let mut rows = Vec::new();
        for result in results.seats() {
            rows.push(ResultRow {
                seat: result.seat,
                occupant: status.roster.get(result.seat.index()).cloned().unwrap_or_default(),
                local_player: status.seats.iter().position(|&own| own == result.seat),
                team: result.team,
                has_won: result.has_won,
                score: result.score,
                figures: result.figures.clone(),
            });
        }
        rows.sort_by_key(|row| std::cmp::Reverse((row.has_won, row.score)));

        let verdict = match world.outcome().map(|outcome| outcome.winner) {
            None => Verdict::Stopped,
            Some(None) if summary.program.info().cooperative => Verdict::GameOver,
            Some(None) => Verdict::Draw,
            Some(Some(team)) => verdict_of_win(team, &rows),
        };
        let map = status.match_info.as_ref().and_then(|info| info.map.as_deref());
        Self {
            verdict,
            rows,
            length: world.tick(),
            map: map.map(clean_line),
            stats: numbers(&to_json(&results.stats)),
            ..Self::default()
        }
    }
}

fn verdict_of_win(team: u16, rows: &[ResultRow]) -> Verdict {
    let has_own =
        |has_won| rows.iter().any(|row| row.local_player.is_some() && row.has_won == has_won);
    match (has_own(true), has_own(false)) {
        (true, false) => Verdict::Victory,
        (false, true) => Verdict::Defeat,
        _ => Verdict::TeamWins(team),
    }
}

fn numbers(stats: &Value) -> Vec<(String, String)> {
    let mut numbers = Vec::new();
    for (name, value) in stats.as_object().into_iter().flatten() {
        if value.is_number() {
            numbers.push((clean_name(name), value.to_string()));
        }
    }
    numbers
}

/// The end of a match.
impl Session<'_> {
    /// What [`Screen::Results`] is about. Before the end of a match it has no rows.
    pub fn results(&self) -> MatchResults {
        let Some(game) = self.game() else { return MatchResults::default() };
        let Some(summary) = game.ended().or(game.summary.as_ref()) else {
            return MatchResults::default();
        };
        let mut results = self.memory.cached(|| MatchResults::new(summary));
        for summary in game.ended().into_iter().chain(&game.summary) {
            results.failures.extend(summary.failures.iter().map(ToString::to_string));
        }
        if game.summary.as_ref().is_some_and(is_lobby_closed) {
            results.failures.push(LOBBY_CLOSED.into());
        }
        results.can_play_again = game.summary.is_none();
        results
    }

    /// Goes from the results to the lobby, as one who is ready. A local match starts at once.
    pub fn play_again(&mut self) {
        if !self.results().can_play_again {
            return;
        }
        self.set_ready(true);
        if self.memory.navigation.is_online {
            self.return_to_lobby();
        }
    }

    /// Goes from the results to the lobby, where the next match can be changed.
    pub fn return_to_lobby(&mut self) {
        if self.results().can_play_again
            && let Some(game) = &mut self.state.game
        {
            game.dismiss_ended();
            self.memory.navigation.move_match_to(Screen::Lobby, self.state);
        }
    }
}
