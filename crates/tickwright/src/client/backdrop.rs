//! The match between bots that plays behind the menus.

use super::live_match::LiveMatch;
use super::session::MatchSetup;
use super::state::AppState;
use crate::driver::Driver;
use tickwright_runtime::{Error, Launcher};
use web_time::Instant;

#[derive(Default)]
pub struct Backdrop {
    pub game: Option<LiveMatch>,
    /// What the menus have last asked for.
    setup: Option<MatchSetup>,
    /// Once one has failed, no other with that setup is started.
    has_failed: bool,
}

impl Backdrop {
    /// Keeps a match going for as long as the player has none of their own to look at.
    pub fn update(&mut self, state: &mut AppState, setup: Option<MatchSetup>, now: Instant) {
        if setup != self.setup {
            *self = Self { game: None, setup, has_failed: false };
        }
        let Some(setup) = &self.setup else { return };
        let has_own_world = state.game.as_ref().and_then(LiveMatch::world).is_some();
        if has_own_world {
            self.game = None;
            return;
        }

        if let Some(game) = &self.game
            && let Some(summary) = &game.summary
        {
            self.has_failed = !summary.failures.is_empty();
            self.game = None;
        }
        if self.game.is_none() && !self.has_failed {
            match start(&state.launcher, setup) {
                Ok(game) => self.game = Some(game),
                Err(error) => {
                    state.show_error(&error);
                    self.has_failed = true;
                }
            }
        }
        if let Some(game) = &mut self.game {
            game.update(now);
        }
    }
}

fn start(launcher: &Launcher, setup: &MatchSetup) -> Result<LiveMatch, Error> {
    LiveMatch::start(&launcher.program, Driver::backdrop(launcher, &setup.to_config())?)
}
