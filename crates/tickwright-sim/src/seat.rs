use serde::{Deserialize, Serialize};
use std::{fmt, sync::Arc};

/// A place in a match that a person or a bot can play, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seat(pub u16);

impl Seat {
    /// The seat's position in a list that has an entry for each seat.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// Who plays a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Occupant {
    /// Nobody. Its input is the default one.
    #[default]
    Empty,
    /// One of the host's bots.
    Bot,
    /// A person with this name.
    Player(Arc<str>),
}

impl fmt::Display for Occupant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "Nobody",
            Self::Bot => "Bot",
            Self::Player(name) => name,
        })
    }
}
