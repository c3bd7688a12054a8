//! The people at this machine who are in a match, and their profiles.

use crate::error::Error;
use crate::profiles::Profiles;
use crate::summary::Summary;
use std::collections::BTreeSet;
use tickwright_net::LocalPlayer;

#[derive(Clone)]
pub struct Party {
    profiles: Profiles,
    /// In the order of their seats, with their loadouts as last read.
    players: Vec<LocalPlayer>,
    /// Whether bots play in their names, which earns them nothing.
    are_bots: bool,
    /// The numbers of those whose profiles have been found unusable.
    has_failed: BTreeSet<usize>,
    /// What the player has yet to be told.
    pub warnings: Vec<String>,
}

impl Party {
    pub fn new(profiles: Profiles, players: Vec<LocalPlayer>, are_bots: bool) -> Self {
        let mut party = Self {
            profiles,
            players: Vec::new(),
            are_bots,
            has_failed: BTreeSet::new(),
            warnings: Vec::new(),
        };
        party.set_players(players);
        party
    }

    pub fn players(&self) -> Vec<LocalPlayer> {
        self.players.clone()
    }

    /// Reads the loadout of each. One whose profile is unusable plays with the default.
    pub fn set_players(&mut self, mut players: Vec<LocalPlayer>) {
        for player in &mut players {
            player.loadout = self.profiles.loadout(player.number).unwrap_or_else(|error| {
                if self.has_failed.insert(player.number) {
                    self.warnings
                        .push(format!("{} plays without their profile. {error}", player.name));
                }
                self.profiles.default_loadout()
            });
        }
        self.players = players;
    }

    /// Has a match with a result count in each profile, and returns what has failed.
    pub fn count_match(&mut self, summary: &Summary) -> Vec<Error> {
        let mut failures = Vec::new();
        let Some(world) = &summary.world else { return failures };
        if self.are_bots || !summary.is_new_result {
            return failures;
        }

        let results = summary.status.results(&*summary.program, world);
        let profiles = self.profiles.with_program(summary.program.clone());
        for (player, seat) in self.players.iter().zip(&summary.status.seats) {
            if let Some(result) = results.seats().get(seat.index())
                && let Err(error) =
                    profiles.count_match(player.number, summary.status.match_id, world, result)
            {
                failures.push(Error::about(
                    format_args!("the match does not count for {}", player.name),
                    error,
                ));
            }
        }
        self.set_players(self.players());
        failures
    }
}
