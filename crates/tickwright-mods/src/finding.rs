//! What a mod's author is told about the parts of it that do nothing.

use crate::messages::one_line;
use crate::names::misspelling_of;

/// Something in a mod that has no effect. The text names the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    /// The author cannot have meant it, so `mod check` fails.
    Mistake(String),
    /// The author may have meant it.
    Warning(String),
}

impl Finding {
    /// About a `name` that is not among the `known` ones: a mistake if it is a misspelling of one.
    pub(crate) fn unknown<'a>(
        text: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match misspelling_of(name, known) {
            Some(meant) => Self::Mistake(format!("{}; did you mean `{meant}`?", one_line(text))),
            None => Self::Warning(one_line(text)),
        }
    }

    /// What to tell the mod's author.
    pub fn text(&self) -> &str {
        match self {
            Self::Mistake(text) | Self::Warning(text) => text,
        }
    }
}
