//! How a match stands at its end.

use crate::Status;
use serde::{Deserialize, Serialize};
use tickwright_sim::{Program, Seat, Value, World};

/// What the game says of a world. A snapshot client has only part of that, so it is told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// By seat.
    teams: Vec<u16>,
    scores: Vec<Option<i64>>,
    /// The game's `stats` resource.
    pub stats: Option<Value>,
}

impl Results {
    /// Of the last confirmed `world` of a session that has this `status`.
    pub fn of(program: &dyn Program, world: &World, status: &Status) -> Self {
        match &status.results {
            Some(told) => Self::clone(told),
            None => Self::work_out(program, world),
        }
    }

    /// Of a partial world, it leaves out what cannot be known from that.
    pub(crate) fn work_out(program: &dyn Program, world: &World) -> Self {
        let mut results = Self::default();
        for seat in world.seats() {
            results.teams.push(program.team(world, seat));
            if !world.is_partial() {
                results.scores.push(program.score(world, seat));
            }
        }
        if !world.is_partial() || program.replication().has_resource("stats") {
            results.stats = world.describe_resource("stats");
        }
        results
    }

    /// The team that a seat played for.
    pub fn team(&self, seat: Seat) -> Option<u16> {
        self.teams.get(seat.index()).copied()
    }

    /// Its points, in a game that has any.
    pub fn score(&self, seat: Seat) -> Option<i64> {
        *self.scores.get(seat.index())?
    }
}
