//! The names of the screens.

/// What the player is looking at. Screens lie on top of each other, and only the top one is shown.
///
/// Menus [`open`](super::Session::open) those of the first group. The engine opens the others, as
/// the match calls for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Screen {
    /// Where the program starts. Opening it leaves any match.
    MainMenu,
    /// One of the game's own, by any name.
    Own(&'static str),
    /// Choosing the options of a local match.
    PlaySetup,
    /// Choosing the options of a match to host.
    HostSetup,
    /// Choosing mods.
    Mods,
    /// Choosing a save to go on from.
    Saves,
    /// Choosing a replay to watch.
    Replays,
    /// Saying which host or server to join.
    Join,
    /// The finished matches.
    Scores,
    /// The settings and the controls.
    Settings,
    /// A host's list of its guests.
    Guests,
    /// Typing a line of chat, over the match and its HUD.
    Chat,
    /// The menu within a match, which the action `menu` opens too.
    Pause,

    /// Waiting for a host to answer, or to let the player in.
    Connecting,
    /// Choosing a room on a dedicated server.
    Rooms,
    /// Asking whether to trust a match on the LAN, whose address is known by another key.
    ChangedKey,
    /// Asking whether to take a host's mods.
    OtherMods,
    /// Waiting for the players to be ready, before and between matches.
    Lobby,
    /// The match or replay. The engine shows the game's HUD, and the menus add to it.
    Playing,
    /// The choice of a guest that has been without its host for long.
    Outage,
    /// How the match has ended, over its last moment.
    Results,
}

impl Screen {
    pub(super) fn is_opened_by_match(self) -> bool {
        matches!(
            self,
            Self::Connecting
                | Self::Rooms
                | Self::ChangedKey
                | Self::OtherMods
                | Self::Lobby
                | Self::Playing
                | Self::Outage
                | Self::Results
        )
    }

    pub(super) fn needs_match(self) -> bool {
        matches!(self, Self::Guests | Self::Chat | Self::Pause)
    }
}
