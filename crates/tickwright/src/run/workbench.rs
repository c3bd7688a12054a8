//! What a developer has at hand in a match: the console, its instruments, and new data and code.

use super::{outputs::Outputs, port::Port};
use crate::console::{Desk, Interpreter};
use crate::instruments::Sampler;
use crate::mods::{News, Watcher};
use std::time::Duration;
use tickwright_net::{Notice, Observer, Request, Session, Status};

pub struct Workbench {
    // Dropped first, so that the interpreter does not wait for a thread that waits for the match.
    pub watcher: Option<Watcher>,
    interpreter: Interpreter,
    desk: Desk,
    sampler: Sampler,
}

impl Workbench {
    pub fn new(desk: Desk, interpreter: Interpreter) -> Self {
        let mut board = desk.board();
        (board.tuning, board.halted, board.picture_fault, board.refusal) = Default::default();
        drop(board);
        Self { watcher: None, interpreter, desk, sampler: Sampler::default() }
    }

    /// Whether piped commands steer a match that nobody watches.
    pub fn is_scripted(&self) -> bool {
        self.interpreter.is_scripted()
    }

    /// Whether a local match is to stand still for those commands.
    pub fn holds_ticks(&self) -> bool {
        self.interpreter.holds_ticks()
    }

    /// Call it after each update of the session.
    pub fn update(
        &mut self,
        now: Duration,
        session: &mut Session,
        status: &Status,
        outputs: &mut Outputs,
        port: Option<&mut Port>,
    ) {
        self.answer_faults(session, status, outputs);
        self.interpreter.update(session, status, &mut outputs.notices, self.watcher.as_ref());
        self.sampler.update(
            now,
            &self.desk,
            session,
            status,
            port.as_ref().map_or([0; 2], |port| port.bytes),
        );
        if let Some(port) = port {
            let board = self.desk.board();
            port.delay = Duration::from_secs_f32(board.lag / 2e3);
            port.loss = board.loss / 100.0;
        }
        match self.watcher.as_ref().and_then(Watcher::poll) {
            Some(News::Data(content)) => session.request(Request::Reload(content)),
            Some(News::Warning(text)) => outputs.notice(Notice::Warning(text)),
            Some(News::Code(program, names, verdict)) => {
                program.attach(&crate::instruments::PROFILER);
                let swapped = session.swap(program, outputs);
                let _ = verdict.send(swapped.is_ok());
                self.desk.board().halted.take_if(|_| swapped.is_ok());
                outputs.notice(match swapped {
                    Ok(()) => {
                        Notice::Info(format!("Swapped in {names} at tick {}", status.confirmed))
                    }
                    Err(why) => Notice::Warning(format!("not swapped: {why}")),
                });
            }
            None => {}
        }
    }

    fn answer_faults(&self, session: &mut Session, status: &Status, outputs: &mut Outputs) {
        let in_picture = self.desk.board().picture_fault.take();
        self.desk.board().halted.take_if(|_| !status.paused);
        let (text, module) = match (session.take_fault(), in_picture) {
            (Some(fault), _) => {
                self.desk.board().halted = Some(fault.to_string());
                (
                    fault.to_string(),
                    if let tickwright_sim::Error::Module { name, .. } = fault {
                        Some(name)
                    } else {
                        None
                    },
                )
            }
            (None, Some(why)) => {
                (format!("the game's drawing, controls or sound panicked: {why}"), None)
            }
            (None, None) => return,
        };
        outputs.notice(Notice::Warning(text));
        if let Some(watcher) = &self.watcher {
            watcher.blame(module);
        }
    }
}
