//! How to join a match.

use crate::peer::Credentials;
use crate::succession::Standby;
use crate::tunnel::TunnelKey;
use crate::wire::{Hello, PROTOCOL};
use crate::{Fingerprint, LocalPlayer, MapLibrary, ModStore, Pilot, PlayerId, RoomRequest};
use std::sync::Arc;
use tickwright_sim::{GameInfo, Manifest, Tick};

/// How to join a match.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JoinOptions {
    /// The name that others see.
    pub name: String,
    /// Who plays the seats.
    pub pilot: Pilot,
    /// Whether to watch without a seat.
    pub spectate: bool,
    /// Whoever joins with the same secret gets the same seat back. The host never learns it.
    pub secret: [u8; 32],
    /// Which room it wants, if the host is a dedicated server.
    #[doc(hidden)]
    pub room_request: RoomRequest,
    /// The match's password. The host has to prove that it has the same.
    pub password: Option<String>,
    /// The key that the host has to have.
    #[doc(hidden)]
    pub pin: Option<Fingerprint>,
    /// Whether the match waits for [`Request::Ready`](crate::Request::Ready).
    pub takes_time: bool,
    /// Whether to stay for the next match, if the host has one.
    pub stays: bool,
    /// Makes a snapshot client acknowledge snapshots unread, so that one machine can be hundreds.
    #[doc(hidden)]
    pub skips_snapshots: bool,
    /// The tick to leave at.
    pub last_tick: Option<Tick>,
    /// The host must give the same hash of a built-in run.
    #[doc(hidden)]
    pub probe: u64,
    /// The mods of this machine; `None` if it has none and keeps none.
    #[doc(hidden)]
    pub mods: Option<Arc<dyn ModStore>>,
    /// The maps of this machine, should it become the host; `None` for the game's own.
    #[doc(hidden)]
    pub maps: Option<Arc<dyn MapLibrary>>,
    /// Whether to take the host's mods in place of the chosen ones.
    pub accept_mods: bool,
    /// Whether a player is there to be asked: whether to play on alone, and as a successor, whether
    /// to let a stranger in.
    #[doc(hidden)]
    pub has_window: bool,
    /// What peers reach this one by in a tunnel, if it has one.
    #[doc(hidden)]
    pub tunnel_key: Option<TunnelKey>,
    /// All the players of this machine, if it has been told of them. `name` is the first one's.
    pub(crate) players: Vec<LocalPlayer>,
    /// The session fills this in.
    pub(crate) standby: Standby,
    /// Makes the transport's own random choices repeatable, for tests.
    pub(crate) quic_seed: Option<u64>,
}

impl JoinOptions {
    /// Has this machine take a seat for each of these players. The first one's name replaces `name`.
    pub fn set_players(&mut self, players: Vec<LocalPlayer>) {
        if let Some(first) = players.first() {
            self.name.clone_from(&first.name);
        }
        self.players = players;
    }

    pub(crate) fn players(&self) -> Vec<LocalPlayer> {
        if self.players.is_empty() {
            vec![LocalPlayer::new(&self.name)]
        } else {
            self.players.clone()
        }
    }

    /// The hello on one connection, of a guest with no mods, no password, no loadouts and no past.
    pub(crate) fn hello(&self, game: &GameInfo, credentials: &Credentials) -> Hello {
        Hello {
            protocol: PROTOCOL,
            game: game.name.into(),
            version: game.version.into(),
            rules: game.rules,
            probe: self.probe,
            name: self.name.clone(),
            loadout: None,
            companions: self
                .players
                .iter()
                .skip(1)
                .map(|player| LocalPlayer::new(&player.name))
                .collect(),
            player: PlayerId::of(&self.secret),
            signature: PlayerId::prove(&self.secret, &credentials.binding).into(),
            is_bot: self.pilot != Pilot::Person,
            spectate: self.spectate,
            mods: Vec::new(),
            room_request: self.room_request.clone(),
            has_password: false,
            ready: !self.takes_time,
            stays: self.stays,
            standby: self.standby,
            resume: None,
        }
    }

    pub(super) fn chosen_mods(&self) -> Vec<Manifest> {
        self.mods.as_ref().map(|store| store.chosen()).unwrap_or_default()
    }
}
