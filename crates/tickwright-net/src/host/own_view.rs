//! What the host's own player is shown of a game that keeps secrets.

use super::Host;
use crate::snapshot::Sight;
use crate::{Error, Phase, Timeline};

pub struct OwnView {
    timeline: Timeline,
    sight: Sight,
    /// The version of the host's timeline that it shows; `None` in the lobby.
    version: Option<u64>,
}

impl Host {
    /// Call it whenever the world may have changed, and at least after each tick.
    pub(super) fn tend_own_view(&mut self) -> Result<(), Error> {
        let replication = self.program.replication();
        if self.own_seat.is_none() || !replication.keeps_secrets() {
            return Ok(());
        }
        let world = self.timeline.world();
        let view = self.own_view.get_or_insert_with(|| {
            let empty = self.program.empty(world.content(), world.seats().len() as u16);
            let timeline = Timeline::new(self.program.clone(), empty, 2);
            OwnView { timeline, sight: Sight::default(), version: None }
        });
        // In the lobby a player can try every seat, so like a guest it is shown nothing yet.
        let version = self.timeline.version();
        if self.phase == Phase::Lobby || view.version == Some(version) {
            return Ok(());
        }
        let is_next_tick = view.version.is_some_and(|shown| shown + 1 == version)
            && view.timeline.world().tick() + 1 == world.tick();
        view.version = Some(version);
        if !is_next_tick {
            view.sight = Sight::default();
        }
        view.sight.follow(replication, world, self.own_seat)?;
        let interest = view.sight.interest().expect("the game keeps secrets");
        let seen = replication.view(world, self.own_seat, interest)?;
        if is_next_tick {
            view.timeline.show_next(seen, view.sight.newest_cues());
        } else {
            view.timeline.swap(self.program.clone(), seen);
            view.timeline.forget_cues();
        }
        Ok(())
    }

    /// `None` until there is a view, in a game whose whole world the player must not see.
    pub(super) fn shown_timeline(&self) -> Option<&Timeline> {
        if self.own_seat.is_some() && self.program.replication().keeps_secrets() {
            self.own_view.as_ref().map(|view| &view.timeline)
        } else {
            Some(&self.timeline)
        }
    }
}
