//! How to host a match.

use crate::maps::BuiltInMaps;
use crate::succession::{Candidate, KnownPeer, SessionId};
use crate::{
    HostKey, JoinOptions, LocalPlayer, MapLibrary, MatchInfo, ModStore, Offer, Pilot, PlayerId,
};
use std::net::Ipv4Addr;
use std::sync::Arc;
use tickwright_sim::{Mode, Seat, Setup, Skill, Tick};

/// How to host a match.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HostOptions {
    /// The net mode.
    pub mode: Mode,
    /// Whether guests can connect.
    #[doc(hidden)]
    pub online: bool,
    /// The name and pilot of the first seat, or in a saved match of the one that was this
    /// player's; `None` if the host does not play.
    pub player: Option<(String, Pilot)>,
    /// Who that player is.
    #[doc(hidden)]
    pub identity: Option<PlayerId>,
    /// What was saved with the world. Its seats are kept for their players, and it keeps its id
    /// and its map. The skill and the mode are those given here.
    #[doc(hidden)]
    pub resumes: Option<MatchInfo>,
    /// The name of the map that was chosen for a new match.
    #[doc(hidden)]
    pub map: Option<String>,
    /// What the game data of a new match was loaded with. Later levels have its variant and options.
    pub setup: Option<Setup>,
    /// Whether those who stay are back in a lobby after the match.
    pub lasts: bool,
    /// Whether a new player or spectator who comes to a running match waits for
    /// [`Moderate::Admit`](crate::Moderate::Admit).
    #[doc(hidden)]
    pub asks_first: bool,
    /// How many of the last seats go to bots.
    pub bots: u16,
    /// The seed of those bots.
    pub seed: u64,
    /// How well those bots play.
    pub skill: Skill,
    /// Ticks from an input to its effect; `None` follows the measured latency.
    pub input_delay: Option<u8>,
    /// The tick to stop at.
    pub last_tick: Option<Tick>,
    /// Whether to run as fast as possible instead of in real time.
    #[doc(hidden)]
    pub flat_out: bool,
    /// Whether a local match may be given new code. If its code panics, it waits for that.
    #[doc(hidden)]
    pub swappable: bool,
    /// A guest must give the same hash of a built-in run.
    #[doc(hidden)]
    pub probe: u64,
    /// The key that guests know the host by; `None` for a new one.
    #[doc(hidden)]
    pub key: Option<HostKey>,
    /// The password that guests have to prove that they know.
    pub password: Option<String>,
    /// Where to find the mods that guests ask for.
    #[doc(hidden)]
    pub mods: Option<Arc<dyn ModStore>>,
    /// Where to find later levels and maps; `None` for the game's own files.
    #[doc(hidden)]
    pub maps: Option<Arc<dyn MapLibrary>>,
    /// What a lobby can be changed to; `None` for all that those maps and the game allow.
    #[doc(hidden)]
    pub offer: Option<Arc<Offer>>,
    /// How its player would join the match, should the guests go on under another host. With `None`
    /// it stays the host whatever they do.
    #[doc(hidden)]
    pub as_guest: Option<JoinOptions>,
    /// All the players of this machine, if it has been told of them. `player` names the first.
    pub(crate) players: Vec<LocalPlayer>,
    /// The seats that they had as guests, or in the last round.
    pub(crate) former_seats: Vec<Seat>,
    /// Whether the match outlives this host. The session sets it for a player's match.
    pub(crate) migrates: bool,
    /// Makes the transport's own random choices repeatable, for tests.
    pub(crate) quic_seed: Option<u64>,
}

impl HostOptions {
    /// Has this machine take a seat for each of these players. The first one's name replaces that of
    /// `player`, whose pilot plays them all.
    pub fn set_players(&mut self, players: Vec<LocalPlayer>) {
        self.player = players.first().map(|first| (first.name.clone(), self.pilot()));
        self.players = players;
    }

    /// All who play at this machine, in their order.
    #[doc(hidden)]
    pub fn players(&self) -> Vec<LocalPlayer> {
        match &self.player {
            Some((name, _)) if self.players.is_empty() => vec![LocalPlayer::new(name)],
            Some(_) => self.players.clone(),
            None => Vec::new(),
        }
    }

    pub(super) fn pilot(&self) -> Pilot {
        self.player.as_ref().map_or(Pilot::Person, |(_, pilot)| *pilot)
    }

    pub(super) fn map_library(&self) -> &dyn MapLibrary {
        self.maps.as_deref().unwrap_or(&BuiltInMaps)
    }

    pub(super) fn session(&self) -> SessionId {
        self.as_guest.as_ref().map(|as_guest| as_guest.standby.session).unwrap_or_default()
    }

    /// What a successor knows this host by. It is for this host to call, so it needs no address.
    pub(super) fn own_entry(&self, seat: Option<Seat>) -> Option<KnownPeer> {
        let standby = self.as_guest.as_ref()?.standby;
        let candidate = Candidate { standby, address: (Ipv4Addr::UNSPECIFIED, 0).into() };
        Some(KnownPeer { player: self.identity?, seat, candidate })
    }
}
