//! For each file of a mod, that the game used it or why not.

mod assets;
mod classifier;
mod paths;
mod references;
mod tracker;

use crate::Finding;
use crate::messages::one_line;
pub use tracker::UsageTracker;

/// How many findings a summary shows.
const SUMMARY_LIMIT: usize = 50;
const UNREFERENCED: &str = "it replaces nothing, and no data or script names it";

/// What became of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Usage {
    /// The game used it, or would in a match on another map or of another variant.
    Used,
    /// It describes the mod, for the menus or for people.
    Descriptive,
    /// No data or script names it, but the game has none of its kind, so its code may.
    Unreferenced,
    /// It has no effect, for this reason.
    Unused(String),
    /// It has no effect, for this reason, and was surely meant to.
    Mistake(String),
}

impl Usage {
    /// Why the file has no effect, or may have none.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Used | Self::Descriptive => None,
            Self::Unreferenced => Some(UNREFERENCED),
            Self::Unused(reason) | Self::Mistake(reason) => Some(reason),
        }
    }
}

/// One file of one mod, and what became of it.
#[derive(Clone, Debug)]
pub struct FileUsage {
    /// The name of the mod that has it.
    pub mod_name: String,
    /// Its path within the mod, in lower case.
    pub path: String,
    /// What became of it.
    pub usage: Usage,
}

impl FileUsage {
    /// What to tell the mod's author, if the file has no effect.
    fn finding(&self) -> Option<Finding> {
        let reason = self.usage.reason()?;
        let text = one_line(&format!("{}/{}: {reason}", self.mod_name, self.path));
        match self.usage {
            Usage::Mistake(_) => Some(Finding::Mistake(text)),
            _ => Some(Finding::Warning(text)),
        }
    }

    fn may_have_effect(&self) -> bool {
        matches!(self.usage, Usage::Used | Usage::Unreferenced)
    }
}

/// What a game made of some mods.
#[derive(Clone, Debug, Default)]
pub struct UsageReport {
    /// Every file of the mods.
    pub files: Vec<FileUsage>,
    /// All that has no effect, whether a whole file or something in one. Mistakes come first.
    pub findings: Vec<Finding>,
}

impl UsageReport {
    /// The texts of the findings, or of as many as anyone would read.
    pub fn summary(&self) -> Vec<String> {
        let shown = self.findings.iter().take(SUMMARY_LIMIT);
        let mut lines: Vec<_> = shown.map(|finding| finding.text().to_string()).collect();
        let more = self.findings.len() - lines.len();
        if more > 0 {
            let line = format!("{more} more things in mods have no effect; `mod check` lists them");
            lines.push(line);
        }
        lines
    }
}
