/// The words that a command can have, as of the last look at the match.
#[derive(Default)]
pub struct Vocabulary {
    pub commands: Vec<String>,
    pub components: Vec<&'static str>,
    pub resources: Vec<&'static str>,
    pub sounds: Vec<String>,
}

impl Vocabulary {
    /// Where the last word of `line` starts, and what it could become.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let start = line.rfind(' ').map_or(0, |space| space + 1);
        let words: Vec<&str> = match line[..start].split_whitespace().collect::<Vec<_>>()[..] {
            [] | ["help"] => self.commands.iter().map(String::as_str).collect(),
            ["debug" | "metrics" | "hitbox"] => vec!["on", "off"],
            ["playSound"] => self.sounds.iter().map(String::as_str).collect(),
            ["get" | "set"] => self.resources.clone(),
            ["get" | "set", _] | ["entities", ..] => self.components.clone(),
            _ => Vec::new(),
        };
        let mut words: Vec<String> =
            words.into_iter().filter(|it| it.starts_with(&line[start..])).map(Into::into).collect();
        words.sort();
        words.dedup();
        (start, words)
    }
}
