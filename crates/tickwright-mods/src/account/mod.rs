//! The account of a mod: for each of its files, that the game used it or why not.

mod assets;
mod mentions;
mod paths;
mod survey;
mod verdicts;

use crate::names::misspelling_of;
use crate::text::one_line;
pub use survey::Survey;

/// The most findings in a summary.
const SUMMARY_LIMIT: usize = 50;
const UNNAMED: &str = "it replaces nothing, and no data or script names it";

/// Something in a mod that has no effect. The text names the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    /// It cannot be meant.
    Mistake(String),
    /// It may be meant.
    Warning(String),
}

impl Finding {
    /// About a `name` that is not among the `known` ones.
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
        let (Self::Mistake(text) | Self::Warning(text)) = self;
        text
    }
}

/// What became of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The game used it, or would in a match on another map or of another variant.
    Used,
    /// It is about the mod, for the menus or for people.
    Descriptive,
    /// No data or script names it, but the game has none of its kind, so its code may.
    Unnamed,
    /// It has no effect, for this reason.
    Unused(String),
    /// It has no effect, for this reason, and was surely meant to.
    Mistaken(String),
}

impl Verdict {
    /// Why the file has no effect, or may have none.
    pub fn why(&self) -> Option<&str> {
        match self {
            Self::Used | Self::Descriptive => None,
            Self::Unnamed => Some(UNNAMED),
            Self::Unused(why) | Self::Mistaken(why) => Some(why),
        }
    }
}

/// One file of one mod.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The mod's name.
    pub owner: String,
    /// Within the mod, in lower case.
    pub path: String,
    /// What became of it.
    pub verdict: Verdict,
}

/// What a game made of some mods.
#[derive(Clone, Debug, Default)]
pub struct Account {
    /// Their files.
    pub entries: Vec<Entry>,
    /// All that has no effect, in those files or of them. Mistakes come first.
    pub findings: Vec<Finding>,
}

impl Account {
    /// The findings, or as many as anyone would read.
    pub fn summary(&self) -> Vec<String> {
        let shown = self.findings.iter().take(SUMMARY_LIMIT);
        let mut lines: Vec<_> = shown.map(|finding| finding.text().to_string()).collect();
        if let more @ 1.. = self.findings.len() - lines.len() {
            lines
                .push(format!("{more} more things in mods have no effect; `mod check` lists them"));
        }
        lines
    }
}
