/// Something that a script or the engine has to say in a tick. It is printed once that is confirmed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Line {
    /// For the log.
    Log(String),
    /// For the players.
    Announcement(String),
    /// For both: something has gone wrong.
    Warning(String),
    /// What came of the frame's console command.
    Reply(Result<String, String>),
}
