//! What a command asks for, and the words that its arguments are made of.

use super::error::CommandError;
use crate::devtools::options::OptionChange;
use std::path::PathBuf;
use tickwright_net::{DebugCommand, Request};
use tickwright_sim::Name;

/// What is left to do once a command has been understood.
pub enum Action {
    Answer(String),
    /// The session does not reply to this request, so the answer is given here.
    Request {
        request: Request,
        answer: String,
    },
    /// The session's reply is the answer.
    Debug(DebugCommand),
    ChangeOption {
        change: OptionChange,
        answer: String,
    },
    PlaySound {
        name: Name,
        answer: String,
    },
    Save(Option<PathBuf>),
    Reload,
    Quit,
}

/// Reads `on` or `off`. No word at all is `default`.
pub fn on_or_off(word: &str, default: bool) -> Result<bool, CommandError> {
    match word {
        "on" => Ok(true),
        "off" => Ok(false),
        "" => Ok(default),
        _ => Err(CommandError::NotOnOrOff(word.into())),
    }
}

/// Reads a number from `least` to `most`.
pub fn number(word: &str, least: f64, most: f64) -> Result<f64, CommandError> {
    match word.parse() {
        Ok(number) if (least..=most).contains(&number) => Ok(number),
        _ => Err(CommandError::OutOfRange { least, most }),
    }
}
