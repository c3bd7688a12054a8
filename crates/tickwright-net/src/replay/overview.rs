//! What a list of replays says of each.

use super::chunks;
use super::reader::{check_header, unpack_chunk};
use crate::text::clean_name;
use crate::{Error, MatchInfo, Replay};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tickwright_sim::{Occupant, Outcome, Program, Seat, Tick, World};

/// A replay or a save in a few words. They are safe to show.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overview {
    /// The map that the match began on; `None` if that was left to the game, or the file does not say.
    pub map: Option<String>,
    /// By seat: the person whose it was, or else "Bot" or "Nobody".
    pub players: Vec<String>,
    /// The last tick, which is the length of the match.
    pub ticks: Tick,
    /// How it ended, if the file gets that far.
    pub outcome: Option<Outcome>,
    /// Those of the players who won.
    pub winners: Vec<String>,
}

/// How a recording ends, so that a list need not play it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Standing {
    pub tick: Tick,
    seats: Vec<Occupant>,
    outcome: Option<Outcome>,
    winners: Vec<Seat>,
}

impl Standing {
    pub fn of(program: &dyn Program, world: &World) -> Self {
        let outcome = world.outcome();
        let mut winners = Vec::new();
        if let Some(team) = outcome.and_then(|outcome| outcome.winner) {
            winners.extend(world.seats().filter(|&seat| program.team(world, seat) == team));
        }
        let seats = world.seats().map(|seat| world.occupant(seat).clone()).collect();
        Self { tick: world.tick(), seats, outcome, winners }
    }
}

impl Replay {
    /// Describes a file. One that was cut off, or is of release 0.1, is played from its last keyframe.
    pub fn overview(program: Arc<dyn Program>, file: &[u8]) -> Result<Overview, Error> {
        let chunks = chunks::split(file)?;
        check_header(&*program, &chunks)?;
        let last_chunk = |tag| chunks.iter().rfind(|chunk| chunk.tag == tag);

        let standing = match last_chunk(chunks::STANDING) {
            Some(chunk) => unpack_chunk(chunk.body)?,
            None => Self::read(program, file)?.last_standing()?,
        };
        let info: MatchInfo = match last_chunk(chunks::INFO) {
            Some(chunk) => unpack_chunk(chunk.body)?,
            None => MatchInfo::default(),
        };
        let info = info.cleaned(standing.seats.len());

        let mut players = Vec::new();
        for (occupant, seat) in standing.seats.iter().zip(info.seats) {
            players.push(match seat.owner {
                Some(owner) => owner.name,
                None => clean_name(&occupant.to_string()),
            });
        }
        let winners = standing.winners.iter().filter_map(|seat| players.get(seat.index()));
        let winners = winners.cloned().collect();
        Ok(Overview {
            map: info.map,
            players,
            ticks: standing.tick,
            outcome: standing.outcome,
            winners,
        })
    }

    /// Other rules may play the last frames to another result, so then only a keyframe is believed.
    fn last_standing(&mut self) -> Result<Standing, Error> {
        let last = self.last();
        let world =
            if self.has_same_rules() { self.world_at(last)? } else { self.keyframe_before(last)? };
        Ok(Standing { tick: last, ..Standing::of(&*self.program, &world) })
    }
}
