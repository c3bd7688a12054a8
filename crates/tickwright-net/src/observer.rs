use crate::Error;
use std::{fmt, sync::Arc};
use tickwright_sim::{Difference, Frame, Program, Tick, World};

/// Hears what becomes certain in a session, once each and in order. An error ends the session.
pub trait Observer {
    /// The session takes up from this world: at its start, after a resync, or after a seek.
    fn anchored(&mut self, _world: &World) -> Result<(), Error> {
        Ok(())
    }

    /// A local match has gone back to this world. The ticks after it never were.
    fn rewound(&mut self, world: &World) -> Result<(), Error> {
        self.anchored(world)
    }

    /// A local match goes on from this world, with other code.
    fn swapped(&mut self, _program: &Arc<dyn Program>, world: &World) -> Result<(), Error> {
        self.anchored(world)
    }

    /// What the match is besides its world: before the first [anchor](Self::anchored), and
    /// whenever it changes.
    fn described(&mut self, _info: &Arc<crate::MatchInfo>) {}

    /// A tick is confirmed.
    fn confirmed(&mut self, _tick: &Confirmed) -> Result<(), Error> {
        Ok(())
    }

    /// Something happened that a player should hear of.
    fn notice(&mut self, _notice: Notice) {}
}

impl Observer for () {}

/// One confirmed tick.
#[non_exhaustive]
pub struct Confirmed<'a> {
    /// Which.
    pub tick: Tick,
    /// Its frame.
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
    /// Somebody said something.
    #[non_exhaustive]
    Chat {
        /// Who.
        name: String,
        /// What.
        text: String,
    },
    /// Somebody came or went, or the like.
    Info(String),
    /// Something went wrong that the session can survive.
    Warning(String),
    /// This peer's world differed from the host's, and has been replaced.
    Desync(Box<Desync>),
    /// What came of a [`Request::Steer`](crate::Request::Steer).
    Reply(Result<String, String>),
}

impl Notice {
    /// That the host has given this command.
    #[doc(hidden)]
    pub fn console(line: &str) -> Self {
        Self::Info(crate::text::clean_line(&format!("The host ran: {line}")))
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
    /// The host's world and ours at that tick, if the host still had its own.
    pub worlds: Option<[World; 2]>,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.worlds {
            Some(_) => write!(
                f,
                "desync at tick {} (host vs guest):{}",
                self.tick,
                crate::error::list(&self.differences)
            ),
            None => write!(
                f,
                "desync at or before tick {}; the host no longer had that world",
                self.tick
            ),
        }
    }
}

impl fmt::Debug for Desync {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Chat { name, text } => write!(f, "{name}: {text}"),
            Self::Info(text) | Self::Warning(text) | Self::Reply(Ok(text) | Err(text)) => {
                f.write_str(text)
            }
            Self::Desync(desync) => desync.fmt(f),
        }
    }
}
