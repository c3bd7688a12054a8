//! Stored state that the running code has no place for.

use crate::Error;
use std::fmt;

/// How many unread things a message names.
const MAX_LISTED: usize = 12;
/// How many characters of a name a message shows.
const MAX_NAME_LENGTH: usize = 200;

/// A stored field that its type has no place for.
#[derive(Debug, PartialEq)]
pub(crate) struct UnreadField {
    pub name: String,
    /// Where it first occurs, such as `hull.armour`. Positions in lists are left out.
    pub path: String,
}

/// A part of a stored world, or of a replay.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Module(String),
    Component(String),
    Resource(String),
    Data,
    Input,
    Command,
    Profile,
}

impl Part {
    /// What declarations call it.
    pub fn name(&self) -> &str {
        match self {
            Self::Module(name) | Self::Component(name) | Self::Resource(name) => name,
            Self::Data => "data",
            Self::Input => "inputs",
            Self::Command => "commands",
            Self::Profile => "profile",
        }
    }
}

/// Something stored that the running code does not read, and has not declared dropped.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unread {
    pub(super) part: Part,
    /// The path of a field, unless it is the whole part.
    pub(super) field: Option<String>,
}

impl Unread {
    /// Names the first few, for a message.
    pub fn list(all: &[Self]) -> String {
        let listed: Vec<String> = all.iter().take(MAX_LISTED).map(Self::to_string).collect();
        match all.len() - listed.len() {
            0 => listed.join(", "),
            more => format!("{}, and {more} more", listed.join(", ")),
        }
    }

    /// An error that names them, if there are any.
    pub fn refuse(all: &[Self]) -> Result<(), Error> {
        if all.is_empty() { Ok(()) } else { Err(Error::Unread { what: Self::list(all) }) }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The names come from a file, so they may hold anything.
        let sanitise = |name: &str| name.escape_debug().take(MAX_NAME_LENGTH).collect::<String>();
        if let Some(field) = &self.field {
            write!(f, "the field `{}` of ", sanitise(field))?;
        }
        let kind = match self.part {
            Part::Module(_) => "module",
            Part::Component(_) => "component",
            Part::Resource(_) => "resource",
            Part::Data => "game",
            Part::Input | Part::Command | Part::Profile => "players'",
        };
        write!(f, "the {kind} `{}`", sanitise(self.part.name()))
    }
}
