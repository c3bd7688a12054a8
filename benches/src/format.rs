//! How results are printed.

use serde_json::Value;

#[derive(Clone, Copy)]
pub enum Format {
    Text,
    /// One line of JSON for each result.
    Json,
}

impl Format {
    /// Prints one result, given in both forms.
    pub fn print(self, text: &str, json: &Value) {
        match self {
            Self::Text => println!("{text}"),
            Self::Json => println!("{json}"),
        }
    }
}
