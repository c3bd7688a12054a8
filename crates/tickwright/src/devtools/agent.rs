//! The developer tools' end on a match's thread.

use super::console::{Interpreter, Outbox};
use super::messages::{Event, Message};
use super::options::DebugOptions;
use super::profiler::PROFILER;
use super::sampler::Sampler;
use super::watcher::{Change, CodeOffer, Watcher};
use std::sync::mpsc::Receiver;
use std::time::Duration;
use tickwright_net::{Notice, Request, Status};
use tickwright_runtime::{Launcher, Match};

/// Runs the console's commands on one match, measures it, and gives it new data and code.
pub struct Agent {
    // Dropped first, so that the interpreter does not wait for a thread that waits for the match.
    watcher: Option<Watcher>,
    interpreter: Interpreter,
    sampler: Sampler,
    options: DebugOptions,
    messages: Receiver<Message>,
    outbox: Outbox,
    /// Whether the front has been told that the match waits for new code.
    is_halted: bool,
}

impl Agent {
    pub(super) fn new(
        launcher: &Launcher,
        options: DebugOptions,
        messages: Receiver<Message>,
        outbox: Outbox,
    ) -> Self {
        Self {
            watcher: None,
            interpreter: Interpreter::new(launcher, outbox.clone()),
            sampler: Sampler::default(),
            options,
            messages,
            outbox,
            is_halted: false,
        }
    }

    pub(super) fn set_watcher(&mut self, watcher: Watcher) {
        self.watcher = Some(watcher);
    }

    /// For a match that runs flat out, which could be over before a script's first line is read.
    pub fn pace_for_console(&mut self, game: &mut Match) {
        self.interpreter.wait_for_script();
        game.request(Request::Stepwise);
    }

    /// Call it before the first poll.
    pub fn begin(&mut self, game: &mut Match) {
        if !game.is_online() && self.interpreter.is_scripted() {
            game.request(Request::Stepwise);
        }
    }

    /// Whether the match is to stand still for a script's commands. Only a local one can.
    pub fn holds_ticks(&mut self, game: &Match) -> bool {
        !game.is_online() && !game.is_leaving() && self.interpreter.holds_ticks()
    }

    /// Call it after each poll.
    pub fn update(&mut self, now: Duration, game: &mut Match, status: &Status) {
        let presenter_panic = self.receive_messages();
        if !status.paused {
            self.resume();
        }
        if let Some(fault) = game.take_fault() {
            self.handle_fault(game, fault);
        } else if let Some(message) = presenter_panic {
            let text = format!("the game's drawing, controls or sound panicked: {message}");
            game.notify(Notice::Warning(text));
            self.revert(None);
        }

        self.interpreter.update(game, status, &mut self.options, self.watcher.as_ref());
        self.sampler.update(now, game, status, &self.options, &self.outbox);
        game.fake_conditions(self.options.fake_conditions());
        self.apply_next_change(game, status);
    }

    /// Returns the message of the presenter's last panic, if any has come.
    fn receive_messages(&mut self) -> Option<String> {
        let mut presenter_panic = None;
        for message in self.messages.try_iter() {
            match message {
                Message::Command(command) => self.interpreter.enqueue(command),
                Message::ChangeOption(change) => self.options.apply(change),
                Message::Tuning(tuning) => {
                    if let Some(watcher) = &self.watcher {
                        watcher.set_tuning(tuning);
                    }
                }
                Message::PresenterPanicked(message) => presenter_panic = Some(message),
            }
        }
        presenter_panic
    }

    fn handle_fault(&mut self, game: &mut Match, fault: tickwright_sim::Error) {
        self.is_halted = true;
        self.outbox.show(Event::Halted(Some(fault.to_string())));
        game.notify(Notice::Warning(fault.to_string()));
        match fault {
            tickwright_sim::Error::Module { name, .. } => self.revert(Some(name)),
            _ => self.revert(None),
        }
    }

    fn revert(&self, module: Option<String>) {
        if let Some(watcher) = &self.watcher {
            watcher.revert(module);
        }
    }

    fn resume(&mut self) {
        if self.is_halted {
            self.is_halted = false;
            self.outbox.show(Event::Halted(None));
        }
    }

    fn apply_next_change(&mut self, game: &mut Match, status: &Status) {
        match self.watcher.as_mut().and_then(|watcher| watcher.next_change(&status.setup)) {
            Some(Change::Data(content, _)) => game.request(Request::Reload(content)),
            Some(Change::Code(offer)) => self.swap(game, status, offer),
            Some(Change::Warning(text)) => game.notify(Notice::Warning(text)),
            Some(Change::BuildReport(text)) => self.outbox.show(Event::Build(text)),
            None => {}
        }
    }

    fn swap(&mut self, game: &mut Match, status: &Status, offer: CodeOffer) {
        offer.program.attach(&PROFILER);
        let swapped = game.swap(offer.program);
        let _ = offer.accepted.send(swapped.is_ok());
        match swapped {
            Ok(()) => {
                self.resume();
                let text = format!("Swapped in {} at tick {}", offer.description, status.confirmed);
                game.notify(Notice::Info(text));
            }
            Err(error) => game.notify(Notice::Warning(format!("not swapped: {error}"))),
        }
    }
}
