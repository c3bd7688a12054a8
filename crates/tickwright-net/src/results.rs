//! How a match stands at its end.

use crate::text::clean_line;
use serde::{Deserialize, Serialize};
use tickwright_sim::{Program, Seat, SeatResult, Value, World};

/// The name of the resource in which a game keeps its statistics.
const STATS: &str = "stats";

/// How each seat has done, and the statistics of a world. A snapshot client has only part of the
/// world, so its host sends it these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// By seat. They have no scores or figures if the world was partial.
    seats: Vec<SeatResult>,
    /// The game's `stats` resource.
    pub stats: Option<Value>,
}

impl Results {
    /// Asks the game. It leaves out what a partial world cannot tell.
    pub fn compute(program: &dyn Program, world: &World) -> Self {
        let winner = world.outcome().and_then(|outcome| outcome.winner);
        let mut results = Self::default();
        for seat in world.seats() {
            let mut result = SeatResult::default();
            result.seat = seat;
            result.team = program.team(world, seat);
            result.has_won = winner == Some(result.team);
            if !world.is_partial() {
                result.score = program.score(world, seat);
                result.figures = program.figures(world, seat);
            }
            results.seats.push(result);
        }
        if !world.is_partial() || program.replication().has_resource(STATS) {
            results.stats = world.describe_resource(STATS);
        }
        results
    }

    /// Makes what a host says safe to show, and fits it to a world of `seats` seats.
    pub(crate) fn cleaned(mut self, seats: usize) -> Self {
        self.seats.truncate(seats);
        for (number, result) in (0..).zip(&mut self.seats) {
            result.seat = Seat(number);
            for figure in &mut result.figures {
                figure.label = clean_line(&figure.label);
                figure.unit.retain(|character| !character.is_control());
            }
        }
        self
    }

    /// One for each seat.
    pub fn seats(&self) -> &[SeatResult] {
        &self.seats
    }

    /// The team that a seat played for.
    pub fn team(&self, seat: Seat) -> Option<u16> {
        Some(self.seats.get(seat.index())?.team)
    }

    /// A seat's points, in a game that has any.
    pub fn score(&self, seat: Seat) -> Option<i64> {
        self.seats.get(seat.index())?.score
    }
}
