//! Tab completion.

/// The words that a command can have, as of the last look at the match.
#[derive(Clone, Default, PartialEq)]
pub struct Vocabulary {
    pub commands: Vec<String>,
    pub components: Vec<&'static str>,
    pub resources: Vec<&'static str>,
    pub sounds: Vec<String>,
}

impl Vocabulary {
    /// Where the last word of `line` starts, and what it could become.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let start = match line.rfind(' ') {
            Some(space) => space + 1,
            None => 0,
        };
        let (finished, last_word) = line.split_at(start);
        let finished: Vec<&str> = finished.split_whitespace().collect();
        let mut candidates: Vec<&str> = match finished[..] {
            [] | ["help"] => self.commands.iter().map(String::as_str).collect(),
            ["debug" | "metrics" | "hitbox"] => vec!["on", "off"],
            ["playSound"] => self.sounds.iter().map(String::as_str).collect(),
            ["get" | "set"] => self.resources.clone(),
            ["get" | "set", _] | ["entities", ..] => self.components.clone(),
            _ => Vec::new(),
        };
        candidates.retain(|candidate| candidate.starts_with(last_word));
        candidates.sort();
        candidates.dedup();
        (start, candidates.into_iter().map(String::from).collect())
    }
}
