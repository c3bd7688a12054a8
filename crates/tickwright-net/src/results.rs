//! How a match stands at its end.

use serde::{Deserialize, Serialize};
use tickwright_sim::{Program, Seat, Value, World};

/// The name of the resource in which a game keeps its statistics.
const STATS: &str = "stats";

/// The teams, scores and statistics of a world. A snapshot client has only part of the world, so
/// its host sends it these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// By seat.
    teams: Vec<u16>,
    /// By seat. Empty if the world was partial.
    scores: Vec<Option<i64>>,
    /// The game's `stats` resource.
    pub stats: Option<Value>,
}

impl Results {
    /// Asks the game. It leaves out what a partial world cannot tell.
    pub(crate) fn compute(program: &dyn Program, world: &World) -> Self {
        let mut results = Self::default();
        for seat in world.seats() {
            results.teams.push(program.team(world, seat));
            if !world.is_partial() {
                results.scores.push(program.score(world, seat));
            }
        }
        if !world.is_partial() || program.replication().has_resource(STATS) {
            results.stats = world.describe_resource(STATS);
        }
        results
    }

    /// The team that a seat played for.
    pub fn team(&self, seat: Seat) -> Option<u16> {
        self.teams.get(seat.index()).copied()
    }

    /// A seat's points, in a game that has any.
    pub fn score(&self, seat: Seat) -> Option<i64> {
        *self.scores.get(seat.index())?
    }
}
