use crate::Pilot;
use std::sync::Arc;
use tickwright_sim::{Manifest, Tick};

/// How to join a match.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JoinOptions {
    /// The name that others see.
    pub name: String,
    /// Who plays the seat.
    pub pilot: Pilot,
    /// Whether to watch without a seat.
    pub spectate: bool,
    /// Whoever joins with the same secret gets the same seat back. The host never learns it.
    pub secret: [u8; 32],
    /// Which room of a dedicated server's it wants.
    #[doc(hidden)]
    pub errand: crate::Errand,
    /// The host has to have it too.
    pub password: Option<String>,
    /// The host has to have this key.
    #[doc(hidden)]
    pub pin: Option<crate::Fingerprint>,
    /// Whether the match waits for [`Request::Ready`](crate::Request::Ready).
    pub takes_time: bool,
    /// Makes a snapshot client acknowledge snapshots unread, so that one machine can be hundreds.
    #[doc(hidden)]
    pub blind: bool,
    /// The tick to leave at.
    pub last_tick: Option<Tick>,
    /// The host must give the same hash of a built-in run.
    #[doc(hidden)]
    pub probe: u64,
    /// The mods of this machine; `None` if it has none and keeps none.
    #[doc(hidden)]
    pub mods: Option<Arc<dyn crate::ModStore>>,
    /// Whether to take the host's mods in place of those.
    pub accept_mods: bool,
    /// Makes the transport's own random choices repeatable, for tests.
    pub(crate) entropy: Option<u64>,
}

impl JoinOptions {
    pub(super) fn chosen_mods(&self) -> Vec<Manifest> {
        self.mods.as_ref().map(|store| store.chosen()).unwrap_or_default()
    }
}
