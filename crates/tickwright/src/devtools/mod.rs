//! What a developer has at hand in a match: the console, measurements, and new data and code.
//!
//! [`DevTools`] is the front's end, and lasts for the process. Each match gets an [`Agent`] on its
//! own thread. The two share nothing, and talk by the types in [`messages`].
#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "much of it serves the window"))]
#![cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page has no terminal or watcher"))]

mod agent;
pub mod console;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod messages;
mod options;
mod profiler;
pub mod readings;
mod sampler;
pub mod tuning;
mod vocabulary;
mod watcher;

pub use agent::Agent;
use console::{Outbox, Terminal};
use messages::{Command, Event, Message, Source, TranscriptLine};
pub use options::{DebugOptions, OptionChange};
use readings::Readings;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use tickwright_files as files;
use tickwright_runtime::Launcher;
use tickwright_sim::{Name, Program, Tuning};
pub use vocabulary::Vocabulary;

const TRANSCRIPT_LINES: usize = 500;

pub struct DevTools {
    /// What the present match has said of itself, as of the last [`update`](Self::update).
    pub report: Report,
    options: DebugOptions,
    /// The overlay's edits to the game data, in a match that can take them.
    tuning: Option<Tuning>,
    /// Where a `save` was refused for its name, until another has taken its place.
    refused_save: Option<PathBuf>,
    terminal: Option<Terminal>,
    /// Lent to the watcher of each local match in turn.
    #[cfg(not(target_family = "wasm"))]
    libraries: Option<desktop::SharedLibraries>,
    to_match: Option<Sender<Message>>,
    events: Receiver<Event>,
    /// Each agent gets a clone.
    event_sender: Sender<Event>,
}

/// What the window shows of a match's [`Event`]s.
#[derive(Default)]
pub struct Report {
    /// The console's newest lines, also those of earlier matches.
    pub transcript: VecDeque<TranscriptLine>,
    pub vocabulary: Vocabulary,
    pub readings: Readings,
    /// Why the overlay's last command was refused, if it was.
    pub refusal: Option<String>,
    /// What `tickwright dev` says of the build: a title, and then any errors.
    pub build: String,
    /// Why the match waits for new code.
    pub halted: Option<String>,
    /// Those that `playSound` has asked for, for the window to take.
    pub sounds: Vec<Name>,
}

impl Report {
    /// A build that has failed has more than a title.
    pub fn is_building(&self) -> bool {
        self.build.lines().count() == 1
    }
}

impl Default for DevTools {
    fn default() -> Self {
        let (event_sender, events) = channel();
        Self {
            report: Report::default(),
            options: DebugOptions::default(),
            tuning: None,
            refused_save: None,
            terminal: None,
            #[cfg(not(target_family = "wasm"))]
            libraries: None,
            to_match: None,
            events,
            event_sender,
        }
    }
}

impl DevTools {
    /// Has the overlay and `metrics` time each of the program's systems.
    pub fn time_systems(program: &dyn Program) {
        program.attach(&profiler::PROFILER);
    }

    pub fn has_terminal(&self) -> bool {
        self.terminal.is_some()
    }

    pub fn take_terminal(&mut self) -> Option<Terminal> {
        self.terminal.take()
    }

    /// Makes the agent for a new match, to which messages go from now on.
    pub fn attach(&mut self, launcher: &Launcher) -> Agent {
        self.update();
        self.tuning = None;
        self.report.readings = Readings::default();
        self.report.refusal = None;
        self.report.halted = None;
        self.report.build.clear();

        let (to_match, messages) = channel();
        self.to_match = Some(to_match);
        let outbox = Outbox {
            events: self.event_sender.clone(),
            terminal: self.terminal.as_ref().map(Terminal::handle),
            has_window: launcher.config.has_window,
        };
        Agent::new(launcher, self.options, messages, outbox)
    }

    /// Takes in what the match has sent.
    pub fn update(&mut self) {
        for event in self.events.try_iter() {
            match event {
                Event::Transcript(line) => {
                    if self.report.transcript.len() == TRANSCRIPT_LINES {
                        self.report.transcript.pop_front();
                    }
                    self.report.transcript.push_back(line);
                }
                Event::OverlayRefusal(refusal) => self.report.refusal = refusal,
                Event::Vocabulary(vocabulary) => self.report.vocabulary = vocabulary,
                Event::Readings(readings) => self.report.readings = readings,
                Event::Build(text) => self.report.build = text,
                Event::Halted(cause) => self.report.halted = cause,
                Event::PlaySound(name) => self.report.sounds.push(name),
                Event::OptionChanged(change) => self.options.apply(change),
                Event::SaveRefused(path) => self.refused_save = Some(path),
                Event::Saved => self.refused_save = None,
            }
        }
    }

    fn send(&self, message: Message) {
        if let Some(to_match) = &self.to_match {
            // It fails only when the match is over.
            let _ = to_match.send(message);
        }
    }

    /// Has the match run a console command.
    pub fn run_command(&self, source: Source, line: String) {
        self.send(Message::Command(Command { source, line }));
    }

    pub fn options(&self) -> DebugOptions {
        self.options
    }

    pub fn change_option(&mut self, change: OptionChange) {
        self.options.apply(change);
        self.send(Message::ChangeOption(change));
    }

    /// The overlay's edits to the game data, in a match that can take them.
    pub fn tuning(&self) -> Option<&Tuning> {
        self.tuning.as_ref()
    }

    /// Has the match load its data again with these edits, if they differ from the last.
    pub fn set_tuning(&mut self, tuning: Tuning) {
        if self.tuning.as_ref() != Some(&tuning) {
            self.tuning = Some(tuning.clone());
            self.send(Message::Tuning(tuning));
        }
    }

    /// Tells the match that the game's drawing, controls or sound has panicked.
    pub fn report_presenter_panic(&self, message: String) {
        self.send(Message::PresenterPanicked(message));
    }

    /// A `save` that was refused, and not given again with a better name, is a file not written.
    pub fn note_refused_save(&self) {
        if let Some(path) = &self.refused_save {
            files::note_unwritten(path);
        }
    }
}
