//! Commands from the terminal, the window and the debug overlay, and what they share with a match.

mod commands;
mod completion;
mod guests;
mod interpreter;
mod terminal;

use crate::cli::Spool;
use crate::instruments::Readings;
pub use completion::Vocabulary;
pub use interpreter::Interpreter;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
pub use terminal::Terminal;
use tickwright_sim::{Name, Tuning};

const TRANSCRIPT_LINES: usize = 500;

pub type Reply = Result<String, String>;

/// Where a command came from, which is where its answer goes.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "client"), expect(dead_code, reason = "there is no window"))]
pub enum Asker {
    Terminal,
    Window,
    /// It is told only of refusals.
    Overlay,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Command,
    Answer,
    Refusal,
}

/// What standard input is to the console.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Input {
    #[default]
    None,
    Typed,
    Piped,
    Ended,
}

/// One for the process. Nobody does anything slow while holding it.
#[derive(Clone, Default)]
pub struct Desk(Arc<Mutex<Board>>);

#[derive(Default)]
pub struct Board {
    pub debug: bool,
    pub metrics: bool,
    pub hitbox: bool,
    /// Milliseconds added to a round trip, and the percentage of packets dropped each way.
    pub lag: f32,
    pub loss: f32,
    pub inbox: VecDeque<(Asker, String)>,
    pub transcript: VecDeque<(Tone, String)>,
    /// What became of the overlay's last command, if it was refused.
    pub refusal: Option<String>,
    pub vocabulary: Vocabulary,
    pub readings: Readings,
    /// Sounds for the window to play.
    pub sounds: Vec<Name>,
    /// The overlay's edits to the game data, in a match that can take them.
    pub tuning: Option<Tuning>,
    /// What `tickwright dev` says of the build.
    pub build: String,
    /// Why the match waits for new code.
    pub halted: Option<String>,
    /// A panic in the game's drawing, which the match has yet to hear of.
    pub picture_fault: Option<String>,
    input: Input,
    /// Whether the match keeps to no clock, and so can wait for a script's next line.
    is_flat_out: bool,
    /// Where a `save` was refused for its name, until another has taken its place.
    refused_save: Option<std::path::PathBuf>,
    stdout: Option<Spool>,
}

impl Desk {
    pub fn board(&self) -> MutexGuard<'_, Board> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Board {
    /// A `save` that was refused, and not given again with a better name, is a file not written.
    pub fn note_refused_save(&self) {
        if let Some(path) = &self.refused_save {
            tickwright_files::note_unwritten(path);
        }
    }

    /// A build that has failed has more than a title.
    #[cfg(feature = "client")]
    pub fn is_building(&self) -> bool {
        self.build.lines().count() == 1
    }

    pub fn answer(&mut self, asker: Asker, reply: Reply) {
        match (asker, reply) {
            (Asker::Overlay, reply) => self.refusal = reply.err(),
            (_, Ok(text)) if text.is_empty() => {}
            (Asker::Terminal, reply) => {
                self.print(reply.unwrap_or_else(|why| format!("error: {why}")))
            }
            (Asker::Window, Ok(text)) => self.note(Tone::Answer, &text),
            (Asker::Window, Err(why)) => self.note(Tone::Refusal, &why),
        }
    }

    /// To standard output, if `--console` was given.
    pub fn print(&self, text: String) {
        if let Some(stdout) = &self.stdout {
            stdout.push((text + "\n").into());
        }
    }

    fn note(&mut self, tone: Tone, text: &str) {
        self.transcript.extend(text.lines().map(|line| (tone, line.into())));
        self.transcript.drain(..self.transcript.len().saturating_sub(TRANSCRIPT_LINES));
    }
}
