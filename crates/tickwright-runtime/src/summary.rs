//! What is left of a match.

use crate::error::Error;
use std::sync::Arc;
use tickwright_net::{PresentedCue, Status, Timeline};
use tickwright_sim::{Program, World};

/// What is left of a match.
pub struct Summary {
    /// The code that it ended with.
    pub program: Arc<dyn Program>,
    /// The world at the last confirmed tick; `None` if the match never began.
    pub world: Option<World>,
    /// How things stood at the end.
    pub status: Status,
    /// What the host's player was shown of `world`, in a game that keeps secrets.
    pub view: Option<World>,
    /// The cues of the last confirmed ticks.
    pub cues: Vec<PresentedCue>,
    /// What went wrong with the match or its files.
    pub failures: Vec<Error>,
    /// Whether it was [interrupted](crate::Match::interrupt).
    pub was_interrupted: bool,
    /// Whether that has already saved `world`.
    pub is_saved: bool,
    /// Whether it has a result that it did not have when it was loaded.
    pub(crate) is_new_result: bool,
    /// Set if the match was not joined because the host has other mods.
    pub other_mods: Option<OtherMods>,
}

/// A host's mods that the player has yet to agree to.
#[derive(Clone)]
pub struct OtherMods {
    /// How they differ from ours, in words.
    pub differences: String,
    /// The size of the download.
    pub bytes: u64,
}

impl Summary {
    /// `shown` is the timeline as far as the local players may see it.
    pub(crate) fn new(
        program: Arc<dyn Program>,
        world: Option<&World>,
        status: Status,
        shown: Option<&Timeline>,
    ) -> Self {
        let mut cues = Vec::new();
        let mut view = None;
        if let Some(shown) = shown {
            cues.extend(shown.cues().filter(|cue| cue.tick <= status.confirmed));
            if world.is_some() && shown.world().is_partial() {
                view = Some(shown.world().clone());
            }
        }
        Self {
            program,
            world: world.cloned(),
            status,
            view,
            cues,
            failures: Vec::new(),
            was_interrupted: false,
            is_saved: false,
            is_new_result: world.is_some_and(|world| world.outcome().is_some()),
            other_mods: None,
        }
    }
}
