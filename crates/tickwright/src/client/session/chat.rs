//! The log of chat and news.

use super::Session;
use crate::client::live_match::LogEntry;
use std::time::Duration;
use tickwright_net::{Notice, Request};

/// Who is to read a line of chat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// Every player and spectator.
    #[default]
    Everyone,
    /// The team of the first player at this machine.
    Team,
}

/// One line of a match's log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LogLine {
    /// What it says. A line of chat begins with its speaker's name.
    pub text: String,
    /// What it is.
    pub kind: LogKind,
    /// How long ago it came.
    pub age: Duration,
}

/// What a [`LogLine`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogKind {
    /// What somebody has said.
    Chat(Audience),
    /// Somebody came or went, or the like.
    News,
    /// Something has gone wrong that the match can survive.
    Warning,
}

impl LogLine {
    fn new(entry: &LogEntry) -> Self {
        let kind = match &entry.notice {
            Notice::Chat { is_team: true, .. } => LogKind::Chat(Audience::Team),
            Notice::Chat { .. } => LogKind::Chat(Audience::Everyone),
            Notice::Info(_) => LogKind::News,
            _ => LogKind::Warning,
        };
        let text = match &entry.notice {
            Notice::Desync(desync) => {
                format!("Out of sync at tick {}; repaired from the host", desync.tick)
            }
            notice => notice.to_string(),
        };
        Self { text, kind, age: entry.arrived_at.elapsed() }
    }
}

/// Chat.
impl Session<'_> {
    /// The last few lines of chat and news, oldest first.
    pub fn log(&self) -> Vec<LogLine> {
        match self.game() {
            Some(game) => game.log.iter().map(LogLine::new).collect(),
            None => Vec::new(),
        }
    }

    /// Says something, in the lobby or in the match.
    pub fn say(&mut self, audience: Audience, text: &str) {
        self.request(match audience {
            Audience::Everyone => Request::Chat(text.into()),
            Audience::Team => Request::TeamChat { player: 0, text: text.into() },
        });
    }
}
