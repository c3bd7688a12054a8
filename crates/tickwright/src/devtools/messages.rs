//! What the front's thread and a match's thread say to each other about the developer tools.

use super::options::OptionChange;
use super::readings::Readings;
use super::vocabulary::Vocabulary;
use std::path::PathBuf;
use tickwright_sim::{Name, Tuning};

/// From the front to the match.
pub enum Message {
    Command(Command),
    ChangeOption(OptionChange),
    /// All of the overlay's edits to the game data.
    Tuning(Tuning),
    /// The game's drawing, controls or sound has panicked, with this message.
    PresenterPanicked(String),
}

/// From the match to the front.
pub enum Event {
    Transcript(TranscriptLine),
    /// Why the overlay's last command was refused, or `None` if it was not.
    OverlayRefusal(Option<String>),
    Vocabulary(Vocabulary),
    Readings(Readings),
    /// What `tickwright dev` says of the build.
    Build(String),
    /// Why the match waits for new code, or `None` once it goes on.
    Halted(Option<String>),
    PlaySound(Name),
    /// A console command has changed it.
    OptionChanged(OptionChange),
    /// A `save` named a file that must not be replaced.
    SaveRefused(PathBuf),
    Saved,
}

/// A line for the console to run.
pub struct Command {
    pub source: Source,
    pub line: String,
}

/// Where a command came from, which is where its reply goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Terminal,
    /// The console in the window.
    Window,
    /// The debug overlay, which is told only of refusals.
    Overlay,
}

/// A line of the console in the window.
#[derive(Clone)]
pub struct TranscriptLine {
    pub kind: LineKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    Command,
    Answer,
    Error,
}
