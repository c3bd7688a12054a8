//! What is asked of a session.

use crate::{LobbyEdit, LocalPlayer, Moderate};
use tickwright_sim::{Content, Intent, Seat, Tick};

/// Something that the local player asks of a session. One that does not apply is ignored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Request {
    /// Has the player at this place in the machine's list hold this input from now on, and issue
    /// these commands.
    #[doc(hidden)]
    Orders(usize, Intent),
    /// Says something to everyone.
    Chat(String),
    /// Says something to one player's team. A spectator's goes to the other spectators.
    TeamChat {
        /// Their place among this machine's players.
        player: usize,
        /// What they say.
        text: String,
    },
    /// Says who plays at this machine. In a running match it can only add players at the end.
    Players(Vec<LocalPlayer>),
    /// In the lobby, has the host or a server's leader change the match.
    /// `Status::edit_answer` says what came of it.
    #[doc(hidden)]
    Configure(LobbyEdit),
    /// Has the host of a session that lasts end the match. A local one starts again, and an online
    /// one goes back to its lobby.
    Restart,
    /// Has the host give the open seats to bots, which starts the match.
    FillWithBots,
    /// In the lobby, moves to an open seat or changes places with a bot.
    Sit(Seat),
    /// The same for any of this machine's players.
    Move {
        /// Their place among those.
        player: usize,
        /// Where to.
        seat: Seat,
    },
    /// In the lobby, says whether the match may start.
    Ready(bool),
    /// Stops or restarts time in a local match or a replay.
    #[doc(hidden)]
    Pause(bool),
    /// Sets the speed of a replay.
    #[doc(hidden)]
    Speed(f32),
    /// Jumps to a tick of a replay.
    #[doc(hidden)]
    Seek(Tick),
    /// Has the host replace the game data, in its next frame.
    Reload(Content),
    /// Gives a command from the console. One `Notice::Reply` answers it; wait for that before
    /// giving the next.
    #[doc(hidden)]
    Debug(DebugCommand),
    /// Cuts a [`DebugCommand::Step`] short.
    #[doc(hidden)]
    StopStepping,
    /// Has each update run one tick at most, so that a console keeps up with a match that runs as
    /// fast as it can.
    #[doc(hidden)]
    Stepwise,
    /// Lets a guest in, sends one away, or frees a seat. Only a host can.
    #[doc(hidden)]
    Moderate(Moderate),
    /// Says that the console or the overlay shows the whole world. A host tells its guests.
    #[doc(hidden)]
    Inspect,
    /// Ends the session in good order. A player who hosts a running match hands it to a guest.
    Leave,
    /// Has a host end the match for everyone. A guest just leaves.
    EndMatch,
    /// Has a guest go on with bots in the other seats, once its [`Outage`](crate::Outage) allows.
    PlayAlone,
    /// Has a host get a join code. It is for whoever drives the session, and has the tunnel.
    #[doc(hidden)]
    OpenCode,
}

/// What a console asks of a host, or of a replay.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum DebugCommand {
    /// Stops or restarts time, for everyone.
    Pause(bool),
    /// Runs this many ticks, and then stops time.
    Step(u32),
    /// Goes to a tick within `Status::history`. The same inputs then play out again.
    Seek(Tick),
    /// Drops the inputs that are still to play out again.
    Branch,
    /// Runs this line, which is one of the game's console commands, in the next frame.
    RunLine(String),
    /// Replaces the game data in the next frame.
    Reload(Content),
}
