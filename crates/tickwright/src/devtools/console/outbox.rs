//! Where a match's answers and events go.

use super::error::Reply;
use super::terminal::TerminalHandle;
use crate::devtools::messages::{Event, LineKind, Source, TranscriptLine};
use std::sync::mpsc::Sender;

/// Nothing here blocks.
#[derive(Clone)]
pub struct Outbox {
    pub events: Sender<Event>,
    pub terminal: Option<TerminalHandle>,
    pub has_window: bool,
}

impl Outbox {
    /// Sends an event that the front needs even with no window.
    pub fn send(&self, event: Event) {
        // It fails only when the process is ending.
        let _ = self.events.send(event);
    }

    /// Sends an event for the window. With none, nobody would take it until the match is over.
    pub fn show(&self, event: Event) {
        if self.has_window {
            self.send(event);
        }
    }

    /// Prints a line, if the console is on the terminal.
    pub fn print(&self, line: &str) {
        if let Some(terminal) = &self.terminal {
            terminal.print(line);
        }
    }

    pub fn transcribe(&self, kind: LineKind, text: &str) {
        for line in text.lines() {
            self.show(Event::Transcript(TranscriptLine { kind, text: line.into() }));
        }
    }

    pub fn reply(&self, source: Source, reply: Reply) {
        match (source, reply) {
            (Source::Terminal, reply) => {
                if let Some(terminal) = &self.terminal {
                    terminal.print_reply(reply);
                }
            }
            (Source::Window, Ok(answer)) => self.transcribe(LineKind::Answer, &answer),
            (Source::Window, Err(error)) => self.transcribe(LineKind::Error, &error.to_string()),
            (Source::Overlay, Ok(_)) => self.show(Event::OverlayRefusal(None)),
            (Source::Overlay, Err(error)) => {
                self.show(Event::OverlayRefusal(Some(error.to_string())));
            }
        }
    }
}
