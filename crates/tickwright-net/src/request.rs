//! What is asked of a session.

use tickwright_sim::{Content, Intent, Seat, Tick};

/// Something that the local player asks of a session. One that does not apply is ignored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Request {
    /// Holds this input from now on, and issues these commands.
    #[doc(hidden)]
    Orders(Intent),
    /// Says something to everyone.
    Chat(String),
    /// Has the host give the open seats to bots, which starts the match.
    FillWithBots,
    /// In the lobby, moves to an open seat or changes places with a bot.
    Sit(Seat),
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
    /// Is answered by one [`Notice::Reply`](crate::Notice::Reply). Wait for that before the next.
    #[doc(hidden)]
    Steer(Steer),
    /// Cuts a [`Steer::Step`] short.
    #[doc(hidden)]
    StopStepping,
    /// Has each update run one tick at most, so that a console keeps up with a match that runs flat out.
    #[doc(hidden)]
    Stepwise,
    /// Lets a guest in, sends one away, or frees a seat. Only a host can.
    #[doc(hidden)]
    Moderate(crate::Moderate),
    /// Says that the console or the overlay shows the whole world. A host tells its guests.
    #[doc(hidden)]
    Inspect,
    /// Ends the session in good order.
    Leave,
}

/// What a console asks of a host, or of a replay.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Steer {
    /// Stops or restarts time, for everyone.
    Hold(bool),
    /// Runs so many ticks, and then stops time.
    Step(u32),
    /// Goes to a tick of the [history](crate::Status::history). The same inputs then play out again.
    Seek(Tick),
    /// Drops the inputs that are still to play out again.
    Branch,
    /// Runs a console command of the game's in the next frame.
    Obey(String),
    /// Replaces the game data in the next frame.
    Reload(Content),
}
