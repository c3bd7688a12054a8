//! What the host's console and debugger do to a match.

use super::Host;
use super::history::Checkpoint;
use crate::role::Context;
use crate::text::clean_line;
use crate::wire::ToGuest;
use crate::{DebugCommand, DebugError, Error, Notice, Phase};
use tickwright_sim::{Content, Frame, Line, Mode, silence_panics};

/// The most bytes in a line from the console, which travels to every guest and into the replay.
const LINE_LIMIT: usize = 16 << 10;

#[derive(Default)]
pub struct DebugState {
    /// Whether the console has paused the match, which the menus do not undo.
    pub is_paused: bool,
    /// Ticks to run although the match is paused.
    pub steps_left: u32,
    /// Whether an update runs one tick at most.
    pub is_stepwise: bool,
    /// A line for the next frame.
    pending_line: Option<String>,
    /// Whether the console waits to hear what the next frame makes of its reload.
    awaits_reload: bool,
    /// The code and the world from before a swap, until a tick has run since.
    pub before_swap: Option<Checkpoint>,
    /// Whether the observer has yet to hear of a rewind.
    pub has_unreported_rewind: bool,
    /// Set while the match has halted.
    pub fault: Option<Fault>,
}

/// Why the game's code cannot go on.
pub struct Fault {
    error: tickwright_sim::Error,
    is_reported: bool,
}

impl DebugState {
    /// Why the match has halted, unless that has been asked before.
    pub fn take_fault(&mut self) -> Option<tickwright_sim::Error> {
        let fault = self.fault.as_mut().filter(|fault| !fault.is_reported)?;
        fault.is_reported = true;
        Some(fault.error.clone())
    }

    /// Whether a command of the console's cannot be answered until a tick has run.
    fn needs_a_tick(&self) -> bool {
        self.steps_left > 0 || self.pending_line.is_some() || self.awaits_reload
    }
}

impl Host {
    pub(super) fn is_time_stopped(&self) -> bool {
        let is_paused = self.is_paused || self.debug.is_paused;
        self.debug.fault.is_some() || (is_paused && !self.debug.needs_a_tick())
    }

    /// Answers now, unless a tick has to run first.
    pub(super) fn run_debug_command(
        &mut self,
        context: &mut Context,
        command: DebugCommand,
    ) -> Result<(), Error> {
        if self.is_time_stopped() {
            // The time for which it has stood still is not to be made up for.
            self.next_tick_at = self.next_tick_at.max(context.now);
        }
        if let Err(error) = self.check_debug_command(&command) {
            context.reply(Err(error));
            return Ok(());
        }

        match command {
            DebugCommand::Pause(is_paused) => self.pause_from_console(context, is_paused),
            DebugCommand::Step(ticks) => {
                self.debug.is_paused = true;
                self.debug.steps_left = ticks.max(1);
            }
            DebugCommand::Seek(target) => self.seek(context, target)?,
            DebugCommand::Branch => {
                self.history.clear_future();
                context.reply(Ok(format!("playing on from tick {}", self.tick())));
            }
            DebugCommand::RunLine(line) => {
                if let Err(error) = self.queue_line(line) {
                    context.reply(Err(error));
                }
            }
            DebugCommand::Reload(content) => self.reload_from_console(context, content),
        }
        Ok(())
    }

    /// Checks that the match is in a state to take this command.
    fn check_debug_command(&self, command: &DebugCommand) -> Result<(), DebugError> {
        if matches!(command, DebugCommand::Reload(_)) {
            return Ok(());
        }
        if self.phase != Phase::Playing {
            return Err(DebugError::NotRunning);
        }
        if let Some(fault) = &self.debug.fault
            && !matches!(command, DebugCommand::Seek(_) | DebugCommand::Branch)
        {
            return Err(DebugError::Halted(fault.error.clone()));
        }
        Ok(())
    }

    fn pause_from_console(&mut self, context: &mut Context, is_paused: bool) {
        self.debug.is_paused = is_paused;
        self.stall = None;
        let verb = if is_paused { "paused" } else { "resumed" };
        let news = format!("{verb} at tick {}", self.tick());
        self.broadcast(context, &ToGuest::Info(format!("The host has {news}")));
        context.reply(Ok(news));
    }

    fn reload_from_console(&mut self, context: &mut Context, content: Content) {
        if content.hash() == self.timeline.world().content().hash() {
            self.pending_reload = None;
            context.reply(Ok("nothing has changed".into()));
            return;
        }
        self.pending_reload = Some(content);
        self.debug.awaits_reload = self.phase == Phase::Playing && self.debug.fault.is_none();
        if !self.debug.awaits_reload {
            context.reply(Ok("it is loaded for the next tick".into()));
        }
    }

    /// Says what came of a frame's reload: to the console if that asked for it, and otherwise
    /// only if it failed.
    pub(super) fn report_reload(&mut self, context: &mut Context, result: Result<(), DebugError>) {
        if self.debug.awaits_reload {
            self.debug.awaits_reload = false;
            context.reply(result.map(|()| "reloaded".into()));
        } else if let Err(error) = result {
            context.warn(error.to_string());
        }
    }

    fn queue_line(&mut self, line: String) -> Result<(), DebugError> {
        if line.len() > LINE_LIMIT {
            return Err(DebugError::LineTooLong);
        }
        let frame = Frame { console: Some(line), ..Frame::default() };
        // While time stands still, a line that is refused should not cost a tick.
        if self.is_time_stopped() {
            self.try_line(&frame)?;
        }
        self.debug.pending_line = frame.console;
        Ok(())
    }

    /// A line in a frame that is played again meets another world. It is dropped if it fails there.
    pub(super) fn check_recorded_line(&self, context: &mut Context, frame: &mut Frame) {
        if let Some(line) = &frame.console
            && let Err(error) = self.try_line(frame)
        {
            context.warn(clean_line(&format!("`{line}` is not run again: {error}")));
            frame.console = None;
        }
    }

    /// Puts any line that waits into `frame`, if that has none and a copy of the world accepts it.
    pub(super) fn add_pending_line(&mut self, context: &mut Context, frame: &mut Frame) {
        if frame.console.is_some() || self.debug.pending_line.is_none() {
            return;
        }
        frame.console = self.debug.pending_line.take();
        let reply = self.try_line(frame);
        if reply.is_err() {
            frame.console = None;
        }

        // Other guests find it in the frame.
        if self.options.mode == Mode::Snapshot
            && let Some(line) = &frame.console
        {
            self.announce_line(context, line);
        }
        context.reply(reply);
    }

    fn announce_line(&self, context: &mut Context, line: &str) {
        let mut shown = line;
        if self.program.replication().keeps_secrets() {
            // What follows a command's name may be the place or the state of something hidden.
            shown = line.split_whitespace().next().unwrap_or_default();
        }
        self.broadcast(context, &ToGuest::Info(Notice::console(shown).to_string()));
    }

    /// Runs a frame that has a line on a copy of the world, and returns the game's answer.
    fn try_line(&self, frame: &Frame) -> Result<String, DebugError> {
        let mut trial = self.timeline.world().clone();
        silence_panics(|| self.program.step(&mut trial, frame))?;
        for line in trial.lines().iter() {
            if let Line::Reply(reply) = line {
                return reply.clone().map_err(|answer| DebugError::Rejected { answer });
            }
        }
        unreachable!("a console line is answered")
    }

    /// Call it after each tick that runs in its own time, rather than for a seek.
    pub(super) fn count_debug_step(&mut self, context: &mut Context) {
        if self.debug.steps_left == 1 {
            context.reply(Ok(format!("paused at tick {}", self.tick())));
        }
        self.debug.steps_left = self.debug.steps_left.saturating_sub(1);
    }

    /// Call it as a match ends whose session goes on, in which the console must not wait for ever.
    pub(super) fn answer_console_at_end(&mut self, context: &mut Context) {
        if self.debug.needs_a_tick() {
            context.reply(Ok(format!("the match has ended at tick {}", self.tick())));
        }
    }

    /// Stops before the tick that failed, where a match that may get new code can wait for it.
    /// Any other match ends with the error.
    pub(super) fn halt(&mut self, context: &mut Context, error: Error) -> Result<(), Error> {
        let error = match error {
            Error::Sim(error) | Error::Level { cause: error, .. } if self.options.swappable => {
                error
            }
            other => return Err(other),
        };

        // The console waits for the answer to one command at most.
        if self.debug.steps_left > 0 {
            self.debug.steps_left = 0;
            context.reply(Err(error.clone().into()));
        } else if self.debug.pending_line.take().is_some() {
            context.reply(Err(error.clone().into()));
        }
        self.debug.fault = Some(Fault { error, is_reported: false });
        Ok(())
    }
}
