//! What came of adding a match.

use std::fmt;

/// What became of a match that was given to the scoreboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Added {
    /// It is in the file.
    Recorded,
    /// It had finished before, and that result stands.
    Already,
    /// Another program is holding the file, so it waits in the queue.
    Queued,
}

impl fmt::Display for Added {
    /// Words to put before a [line-up](crate::Finished::line_up).
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Recorded => "recorded",
            Self::Already => "the scoreboard keeps this match's first result, and not",
            Self::Queued => "another program is holding the scoreboard, so queued",
        })
    }
}
