/// Text that a script or the engine produces in a tick. It is printed once that tick is confirmed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Line {
    /// For the log.
    Log(String),
    /// For the players.
    Announcement(String),
    /// For the log and the players: something has gone wrong.
    Warning(String),
    /// What the frame's console command returned.
    Reply(Result<String, String>),
}
