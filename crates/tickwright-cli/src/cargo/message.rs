//! The lines that cargo prints with `--message-format=json`.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub enum Message {
    CompilerMessage { message: Diagnostic },
    CompilerArtifact(Artifact),
}

/// An error, a warning or a note from the compiler.
#[derive(Deserialize)]
pub struct Diagnostic {
    /// As the compiler would print it.
    pub rendered: Option<String>,
    level: String,
    message: String,
    spans: Vec<Span>,
    children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Span {
    is_primary: bool,
    file_name: String,
    line_start: usize,
    label: Option<String>,
}

/// What one target was compiled into.
#[derive(Deserialize)]
pub struct Artifact {
    target: Target,
    filenames: Vec<String>,
    /// Whether it was already up to date.
    pub fresh: bool,
}

#[derive(Deserialize)]
struct Target {
    crate_types: Vec<String>,
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.level == "error"
    }

    /// Its place and message on one line, and then a line for each label and each piece of help.
    pub fn summary(&self) -> String {
        let mut summary = String::new();
        if let Some(span) = self.spans.iter().find(|span| span.is_primary) {
            summary += &format!("{}:{}: ", span.file_name, span.line_start);
        }
        summary += &format!("{}\n", self.message);

        for span in &self.spans {
            if let Some(label) = &span.label {
                summary += &format!("      {label}\n");
            }
        }
        for child in &self.children {
            if child.level == "help" {
                summary += &format!("      {}\n", child.message);
            }
        }
        summary
    }
}

impl Artifact {
    /// Its file with this suffix, if it is of this crate type.
    pub fn file(&self, crate_type: &str, suffix: &str) -> Option<&String> {
        if !self.target.crate_types.iter().any(|own| own == crate_type) {
            return None;
        }
        self.filenames.iter().find(|file| file.ends_with(suffix))
    }
}
