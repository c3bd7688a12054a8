//! What a session tells the program that drives it.

use crate::error::list_differences;
use crate::text::clean_line;
use crate::{DebugError, Error, MatchInfo, Status, Timeline};
use std::fmt;
use std::sync::Arc;
use tickwright_sim::{Difference, Frame, Program, Tick, World};

/// Hears what becomes certain in a session, once each and in order. An error ends the session.
pub trait Observer {
    /// The session goes on from this world: at its start, after a resync, or after a seek.
    fn anchored(&mut self, _world: &World) -> Result<(), Error> {
        Ok(())
    }

    /// A local match has gone back to this world, which undoes the ticks after it.
    fn rewound(&mut self, world: &World) -> Result<(), Error> {
        self.anchored(world)
    }

    /// A guest is back in the match, and goes on from a world that the ticks so far do not lead to.
    /// If `has_diverged`, the others may have played some of those ticks differently.
    fn rejoined(&mut self, world: &World, _has_diverged: bool) -> Result<(), Error> {
        self.anchored(world)
    }

    /// This peer has become the host of its match, or has stepped down.
    fn hosting_changed(&mut self, _is_host: bool) {}

    /// A local match goes on from this world, with other code.
    fn swapped(&mut self, _program: &Arc<dyn Program>, world: &World) -> Result<(), Error> {
        self.anchored(world)
    }

    /// Gives what a save keeps beside the world: before the first [anchor](Self::anchored), and
    /// whenever it changes.
    fn described(&mut self, _info: &Arc<MatchInfo>) {}

    /// A tick is confirmed.
    fn confirmed(&mut self, _tick: &Confirmed) -> Result<(), Error> {
        Ok(())
    }

    /// A match is over, and the session stays for the next. What follows is about that one.
    fn ended(&mut self, _ended: &EndedMatch) {}

    /// Something happened that a player should hear of.
    fn notice(&mut self, _notice: Notice) {}
}

/// Ignores everything.
impl Observer for () {}

/// A match whose session goes on.
#[non_exhaustive]
pub struct EndedMatch<'a> {
    /// How things stood.
    pub status: &'a Status,
    /// Its last worlds.
    pub timeline: &'a Timeline,
    /// As much of those as the local players may see.
    pub shown: Option<&'a Timeline>,
}

impl EndedMatch<'_> {
    /// The world at the last confirmed tick.
    pub fn world(&self) -> Option<&World> {
        self.timeline.at(self.status.confirmed)
    }
}

/// One confirmed tick.
#[non_exhaustive]
pub struct Confirmed<'a> {
    /// Its number.
    pub tick: Tick,
    /// The frame that it ran.
    pub frame: &'a Frame,
    /// The host's hash of the world after it, on the ticks that carry one.
    pub check: Option<u64>,
    /// The world after it; `None` if a resync passed over it or showed it to be wrong.
    pub world: Option<&'a World>,
}

/// News for the player. Its text is safe to print.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// A line of chat.
    #[non_exhaustive]
    Chat {
        /// Who said it.
        name: String,
        /// What they said.
        text: String,
        /// Whether only their team hears it.
        is_team: bool,
    },
    /// Somebody came or went, or the like.
    Info(String),
    /// Something went wrong that the session can survive.
    Warning(String),
    /// This peer's world differed from the host's, and has been replaced.
    Desync(Box<Desync>),
    /// The answer to a [`Request::Debug`](crate::Request::Debug).
    Reply(Result<String, DebugError>),
}

impl Notice {
    /// The news that the host has run this line in its console.
    #[doc(hidden)]
    pub fn console(line: &str) -> Self {
        Self::Info(clean_line(&format!("The host ran: {line}")))
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Chat { name, text, is_team: false } => write!(f, "{name}: {text}"),
            Self::Chat { name, text, is_team: true } => write!(f, "(team) {name}: {text}"),
            Self::Info(text) | Self::Warning(text) | Self::Reply(Ok(text)) => f.write_str(text),
            Self::Reply(Err(error)) => write!(f, "{error}"),
            Self::Desync(desync) => write!(f, "{desync}"),
        }
    }
}

/// What is known about a desync.
#[derive(Clone)]
#[non_exhaustive]
pub struct Desync {
    /// The first tick that differs; without `worlds`, the tick at which that was noticed.
    pub tick: Tick,
    /// The host's values against ours at that tick.
    pub differences: Vec<Difference>,
    /// Both worlds at that tick, if the host still had its own.
    pub worlds: Option<DesyncWorlds>,
}

/// The two worlds of a [`Desync`].
#[derive(Clone)]
pub struct DesyncWorlds {
    /// The world that the host computed.
    pub host: World,
    /// The world that this guest computed.
    pub guest: World,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tick = self.tick;
        if self.worlds.is_some() {
            let differences = list_differences(&self.differences);
            write!(f, "desync at tick {tick} (host vs guest):{differences}")
        } else {
            write!(f, "desync at or before tick {tick}; the host no longer had that world")
        }
    }
}

impl fmt::Debug for Desync {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
