//! Stored state that the running code has no place for, and what a game declares about it.

use super::UnreadField;
use crate::Error;
use std::fmt;

/// How many a message names.
const NAMED: usize = 12;

/// A part of a stored world, or of a replay.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Module(String),
    Component(String),
    Resource(String),
    Data,
    Input,
    Command,
}

impl Part {
    /// What declarations call it.
    fn name(&self) -> &str {
        match self {
            Self::Module(name) | Self::Component(name) | Self::Resource(name) => name,
            Self::Data => "data",
            Self::Input => "inputs",
            Self::Command => "commands",
        }
    }
}

/// Something stored that the running code does not read, and has not declared dropped.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unread {
    part: Part,
    /// The path of a field, unless it is the whole part.
    field: Option<String>,
}

impl Unread {
    /// The first few, for a message.
    pub fn list(all: &[Self]) -> String {
        let named: Vec<String> = all.iter().take(NAMED).map(Self::to_string).collect();
        match all.len() - named.len() {
            0 => named.join(", "),
            more => format!("{}, and {more} more", named.join(", ")),
        }
    }

    /// An error that names them, if there are any.
    pub fn refuse(all: &[Self]) -> Result<(), Error> {
        if all.is_empty() { Ok(()) } else { Err(Error::Unread { what: Self::list(all) }) }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The names come from a file.
        let shown = |name: &str| name.escape_debug().take(200).collect::<String>();
        if let Some(field) = &self.field {
            write!(f, "the field `{}` of ", shown(field))?;
        }
        let kind = match self.part {
            Part::Module(_) => "module",
            Part::Component(_) => "component",
            Part::Resource(_) => "resource",
            Part::Data => "game",
            Part::Input | Part::Command => "players'",
        };
        write!(f, "the {kind} `{}`", shown(self.part.name()))
    }
}

/// What a game and its modules declare that earlier versions stored.
#[derive(Clone, Default)]
pub(crate) struct Retired {
    /// Each old name, and the present one.
    pub renamed: Vec<(&'static str, &'static str)>,
    pub dropped: Vec<&'static str>,
    /// Each part's name, and its field's.
    pub dropped_fields: Vec<(&'static str, &'static str)>,
}

impl Retired {
    /// The names that `name` has had, itself first.
    pub fn names_of<'a>(&self, name: &'a str) -> Vec<&'a str> {
        let mut names = vec![name];
        while let Some((old, _)) =
            self.renamed.iter().find(|(old, new)| names.contains(new) && !names.contains(old))
        {
            names.push(old);
        }
        names
    }

    /// The whole of `part`, unless it is declared dropped.
    pub fn unread(&self, part: Part) -> Option<Unread> {
        let is_declared =
            self.dropped.iter().any(|name| self.names_of(name).contains(&part.name()));
        (!is_declared).then_some(Unread { part, field: None })
    }

    /// Those of its `fields` that are not declared dropped.
    pub fn unread_fields(&self, part: &Part, mut fields: Vec<UnreadField>) -> Vec<Unread> {
        for (of, dropped) in &self.dropped_fields {
            if self.names_of(part.name()).contains(of) {
                fields.retain(|field| field.name != *dropped);
            }
        }
        let unread = |field: UnreadField| Unread { part: part.clone(), field: Some(field.path) };
        fields.into_iter().map(unread).collect()
    }
}
