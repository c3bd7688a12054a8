//! A whole world as one seat saw it, for a replay of a game that keeps secrets.

use crate::client::match_thread::WorldPair;
use std::collections::BTreeSet;
use tickwright_net::PresentedCue;
use tickwright_sim::{Error, Program, Seat, World};

pub struct SeatFilter {
    pub worlds: WorldPair,
    pub cues: Vec<PresentedCue>,
    seat: Seat,
    /// The id of the newest cue that has been judged. Each is judged once, as it happens.
    newest_cue: u64,
}

impl SeatFilter {
    /// Whether there is anything in `world` to hide from a seat.
    pub fn is_needed(program: &dyn Program, world: &World) -> bool {
        program.replication().keeps_secrets() && !world.is_partial()
    }

    /// `earlier` is the filter of the worlds before these. It fails if the game's rules panic.
    pub fn new(
        program: &dyn Program,
        whole: &WorldPair,
        cues: &[PresentedCue],
        seat: Seat,
        earlier: Option<&Self>,
    ) -> Result<Self, Error> {
        let replication = program.replication();
        let seen = |world| replication.view(world, &[seat], &replication.interest(world, &[seat])?);
        let worlds = WorldPair {
            previous: seen(&whole.previous)?,
            newest: seen(&whole.newest)?,
            round: whole.round,
        };

        let earlier = earlier.filter(|earlier| earlier.seat == seat);
        let judged_up_to = earlier.map_or(0, |earlier| earlier.newest_cue);
        let heard_before: BTreeSet<u64> =
            earlier.iter().flat_map(|earlier| &earlier.cues).map(|heard| heard.id).collect();
        let mut heard = Vec::new();
        for presented in cues {
            let is_heard = match presented.cue.source {
                Some(_) if presented.id <= judged_up_to => heard_before.contains(&presented.id),
                Some(_) if !replication.hides_entities() => true,
                Some(source) if whole.newest.is_alive(source) => worlds.newest.is_alive(source),
                Some(source) => worlds.previous.is_alive(source),
                None => true,
            };
            if is_heard {
                heard.push(*presented);
            }
        }

        let newest_cue = cues.iter().map(|presented| presented.id).fold(judged_up_to, u64::max);
        Ok(Self { worlds, cues: heard, seat, newest_cue })
    }
}
