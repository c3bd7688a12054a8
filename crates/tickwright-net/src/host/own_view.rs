//! What the host's own players are shown of a game that keeps secrets.

use super::Host;
use crate::snapshot::Visibility;
use crate::{Error, Phase, Timeline};

/// A timeline of partial worlds, which hold only what the host's seats may see.
pub struct OwnView {
    timeline: Timeline,
    visibility: Visibility,
    /// The version of the host's timeline that it shows; `None` in the lobby.
    version: Option<u64>,
}

impl OwnView {
    /// A view that shows nothing of the `whole` timeline yet.
    fn empty(whole: &Timeline) -> Self {
        let program = whole.program();
        let empty = program.empty(whole.world().content(), whole.world().seats().len() as u16);
        let mut timeline = Timeline::new(program.clone(), empty, Timeline::MIN_DEPTH);
        timeline.follow(whole);
        Self { timeline, visibility: Visibility::default(), version: None }
    }
}

impl Host {
    fn needs_own_view(&self) -> bool {
        !self.own_seats.is_empty() && self.program.replication().keeps_secrets()
    }

    /// Has the view take the place of what the player was shown as a guest.
    pub(super) fn inherit_own_view(&mut self, shown: &Timeline) {
        if self.needs_own_view() {
            let mut view = OwnView::empty(&self.timeline);
            view.timeline.inherit(shown);
            self.own_view = Some(view);
        }
    }

    /// Call it whenever the world may have changed, and at least after each tick.
    pub(super) fn update_own_view(&mut self) -> Result<(), Error> {
        if !self.needs_own_view() {
            return Ok(());
        }
        let world = self.timeline.world();
        let view = self.own_view.get_or_insert_with(|| OwnView::empty(&self.timeline));
        let version = self.timeline.version();
        // In the lobby a player can try every seat, so like a guest it is shown nothing yet.
        if self.phase == Phase::Lobby || view.version == Some(version) {
            return Ok(());
        }

        let is_next_tick = view.version.is_some_and(|shown| shown + 1 == version)
            && view.timeline.world().tick() + 1 == world.tick();
        view.version = Some(version);
        if !is_next_tick {
            view.visibility = Visibility::default();
        }

        let replication = self.program.replication();
        view.visibility.update(replication, world, &self.own_seats)?;
        let interest = view.visibility.interest().expect("the game keeps secrets");
        let seen = replication.view(world, &self.own_seats, interest)?;
        if is_next_tick {
            view.timeline.show_next(seen, view.visibility.newest_cues());
        } else {
            view.timeline.swap(self.program.clone(), seen);
            view.timeline.forget_cues();
        }
        Ok(())
    }

    /// `None` until there is a view, in a game whose whole world the player must not see.
    pub(super) fn shown_timeline(&self) -> Option<&Timeline> {
        if self.needs_own_view() {
            self.own_view.as_ref().map(|view| &view.timeline)
        } else {
            Some(&self.timeline)
        }
    }
}
