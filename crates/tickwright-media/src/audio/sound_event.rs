//! What the player is told of the sound device.

use std::fmt;

/// A change in whether there is sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SoundEvent {
    /// There was no device to begin with, for this reason.
    Missing(String),
    /// The device has stopped.
    Lost,
    /// A device plays, after either of those.
    Restored,
}

impl fmt::Display for SoundEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing(reason) => write!(f, "there is no sound: {reason}"),
            Self::Lost => f.write_str("there is no sound: the device has stopped; waiting for one"),
            Self::Restored => f.write_str("there is sound again"),
        }
    }
}
