//! What the host's console and debugger do to a match.

use super::Host;
use crate::{Error, Notice, Phase, Steer};
use crate::{role::Context, text::clean_line, wire::ToGuest};
use std::sync::Arc;
use tickwright_sim::{Frame, Line, Program, World, quietly};

/// It travels to every guest, and into the replay.
const LINE_LIMIT: usize = 16 << 10;

#[derive(Default)]
pub struct Steering {
    /// Paused by the console, which the menus do not undo.
    pub held: bool,
    /// Ticks to close although time stands still.
    pub steps: u32,
    /// Whether an update closes one tick at most.
    pub is_stepwise: bool,
    /// A line for the next frame.
    line: Option<String>,
    /// Whether a reload waits to be answered.
    reloads: bool,
    /// The code and the world from before a swap, until a tick has run since.
    pub unswapped: Option<(Arc<dyn Program>, World)>,
    /// Whether the observer has yet to hear of a rewind.
    pub rewound: bool,
    /// Why the code cannot go on, and whether that has been asked.
    pub fault: Option<(tickwright_sim::Error, bool)>,
}

impl Host {
    pub(super) fn stands_still(&self) -> bool {
        let Steering { held, steps, line, fault, reloads, .. } = &self.steering;
        fault.is_some() || ((self.paused || *held) && *steps == 0 && line.is_none() && !reloads)
    }

    /// Answers now, unless a tick has to close first.
    pub(super) fn steer(&mut self, context: &mut Context, steer: Steer) -> Result<(), Error> {
        if self.stands_still() {
            self.due = self.due.max(context.now);
        }
        let reply = match (steer, &self.steering.fault) {
            (Steer::Reload(content), _)
                if content.hash() == self.timeline.world().content().hash() =>
            {
                self.reload = None;
                Ok("nothing has changed".into())
            }
            (Steer::Reload(content), fault) => {
                (self.reload, self.steering.reloads) =
                    (Some(content), self.phase == Phase::Playing && fault.is_none());
                if self.steering.reloads {
                    return Ok(());
                }
                Ok("it is loaded for the next tick".into())
            }
            _ if self.phase != Phase::Playing => Err("the match is not running".into()),
            (Steer::Seek(target), _) => self.seek(context, target)?,
            (Steer::Branch, _) => {
                self.history.future.clear();
                Ok(format!("playing on from tick {}", self.tick()))
            }
            (_, Some((fault, _))) => {
                Err(format!("the match waits for new code, or a rewind: {fault}"))
            }
            (Steer::Hold(held), _) => {
                self.steering.held = held;
                self.stall = None;
                let news =
                    format!("{} at tick {}", if held { "paused" } else { "resumed" }, self.tick());
                self.broadcast(context, &ToGuest::Info(format!("The host has {news}")));
                Ok(news)
            }
            (Steer::Step(ticks), _) => {
                self.steering.held = true;
                self.steering.steps = ticks.max(1);
                return Ok(());
            }
            (Steer::Obey(line), _) if line.len() > LINE_LIMIT => {
                Err("the line is longer than 16 KiB".into())
            }
            (Steer::Obey(line), _) => {
                // While time stands still, a line that is refused should not cost a tick.
                let frame = Frame { console: Some(line), ..Frame::default() };
                match self.stands_still().then(|| self.try_line(&frame)) {
                    Some(Err(why)) => Err(why),
                    _ => {
                        self.steering.line = frame.console;
                        return Ok(());
                    }
                }
            }
        };
        context.observer.notice(Notice::Reply(reply));
        Ok(())
    }

    /// Puts the line that waits into `frame`, if a copy of the world obeys it and lives through the tick.
    pub(super) fn add_line(&mut self, context: &mut Context, frame: &mut Frame) {
        // One that is played again meets another world.
        if let Some(Err(why)) = frame.console.is_some().then(|| self.try_line(frame)) {
            let line = frame.console.take().unwrap_or_default();
            context
                .observer
                .notice(Notice::Warning(clean_line(&format!("`{line}` is not run again: {why}"))));
        }
        let Some(line) = self.steering.line.take_if(|_| frame.console.is_none()) else { return };
        frame.console = Some(line);
        let reply = self.try_line(frame);
        frame.console.take_if(|_| reply.is_err());
        // Others find it in the frame.
        if let Some(line) =
            frame.console.as_ref().filter(|_| self.options.mode == crate::Mode::Snapshot)
        {
            // What follows a command's name may be the place or the state of something hidden.
            let name = line.split_whitespace().next().unwrap_or_default();
            let line = if self.program.replication().keeps_secrets() { name } else { line };
            self.broadcast(context, &ToGuest::Info(Notice::console(line).to_string()));
        }
        context.observer.notice(Notice::Reply(reply));
    }

    fn try_line(&self, frame: &Frame) -> Result<String, String> {
        let mut trial = self.timeline.world().clone();
        quietly(|| self.program.step(&mut trial, frame)).map_err(|why| why.to_string()).and_then(
            |()| {
                let reply = |line: &Line| {
                    if let Line::Reply(reply) = line { Some(reply.clone()) } else { None }
                };
                trial.lines().iter().find_map(reply).expect("a console line is answered")
            },
        )
    }

    /// Says what came of a reload, to the console if that asked for it.
    pub(super) fn answer_reload(&mut self, context: &mut Context, refusal: Option<String>) {
        if std::mem::take(&mut self.steering.reloads) {
            context.observer.notice(Notice::Reply(refusal.map_or(Ok("reloaded".into()), Err)));
        } else if let Some(why) = refusal {
            context.observer.notice(Notice::Warning(why));
        }
    }

    /// After each tick that closes.
    pub(super) fn count_step(&mut self, context: &mut Context) {
        if self.steering.steps == 1 {
            context.observer.notice(Notice::Reply(Ok(format!("paused at tick {}", self.tick()))));
        }
        self.steering.steps = self.steering.steps.saturating_sub(1);
    }

    /// Stops before the tick that failed, where a match that may get new code can wait for it.
    pub(super) fn halt(&mut self, context: &mut Context, error: Error) -> Result<(), Error> {
        let (Error::Sim(fault), true) = (&error, self.options.swappable) else { return Err(error) };
        if std::mem::take(&mut self.steering.steps) > 0 || self.steering.line.take().is_some() {
            context.observer.notice(Notice::Reply(Err(fault.to_string())));
        }
        self.steering.fault = Some((fault.clone(), false));
        Ok(())
    }

    /// Why the match has halted, once.
    pub fn take_fault(&mut self) -> Option<tickwright_sim::Error> {
        let (fault, taken) = self.steering.fault.as_mut()?;
        (!std::mem::replace(taken, true)).then(|| fault.clone())
    }
}
