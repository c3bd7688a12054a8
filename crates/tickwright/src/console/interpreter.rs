//! Runs commands between ticks, one after another, so that each sees what the last one did.

use super::commands::{self, Errand, Scene};
use super::terminal::PATIENCE;
use super::{Asker, Desk, Input, Reply, Tone, Vocabulary};
use crate::cli::Spool;
use crate::home::Home;
use crate::mods::{Shelf, Watcher};
use crate::run::save_match;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Instant;
use tickwright_files::{Cause, Kind};
use tickwright_net::{Notice, Phase, Request, Session, Status, Steer};
use tickwright_sim::{Content, Files, Program, World};

/// The most that are run before the next tick gets its turn.
const COMMANDS_AT_ONCE: usize = 8;

pub struct Interpreter {
    desk: Desk,
    home: Home,
    shelf: Arc<Shelf>,
    windowed: bool,
    waiting: Option<(Asker, Awaited)>,
    /// The game data, the code and the second that the vocabulary is of.
    learnt: Option<(u64, u64, u64)>,
    /// Whether the next command can run without an update of the session.
    is_ready: bool,
    /// When a command was last begun or answered.
    last_command: Option<Instant>,
}

enum Awaited {
    Session,
    Save(Receiver<Reply>),
    Data(Receiver<Result<Content, String>>),
}

impl Interpreter {
    pub fn new(desk: Desk, home: Home, shelf: Arc<Shelf>, windowed: bool) -> Self {
        Self {
            desk,
            home,
            shelf,
            windowed,
            waiting: None,
            learnt: None,
            is_ready: false,
            last_command: None,
        }
    }

    pub fn is_scripted(&self) -> bool {
        !self.windowed && matches!(self.desk.board().input, Input::Piped | Input::Ended)
    }

    /// Whether no tick is to run, so that each of a script's commands finds the same tick on every
    /// run. Only those that need a tick get one.
    pub fn holds_ticks(&self) -> bool {
        if !self.is_ready || !self.is_scripted() {
            return false;
        }
        if let Some((_, awaited)) = &self.waiting {
            return !matches!(awaited, Awaited::Session);
        }
        let board = self.desk.board();
        if !board.inbox.is_empty() {
            return true;
        }
        if !board.is_flat_out || board.input == Input::Ended {
            return false;
        }
        self.last_command.is_some_and(|last| last.elapsed() < PATIENCE)
    }

    /// Call it after each update of the session. It takes the replies out of `notices`.
    pub fn update(
        &mut self,
        session: &mut Session,
        status: &Status,
        notices: &mut Vec<Notice>,
        watcher: Option<&Watcher>,
    ) {
        self.collect(session, notices);
        self.tend_pause(session, status);
        // Scripts add their commands in the first tick.
        let is_starting = status.phase == Phase::Connecting
            || (status.phase == Phase::Playing && status.confirmed.0 == 0 && !status.paused);
        for _ in 0..COMMANDS_AT_ONCE {
            let ready = session.timeline().zip(session.confirmed_world());
            self.is_ready = ready.is_some() && !is_starting;
            let Some((timeline, world)) = ready else { return };
            let is_backed_up = self.desk.board().stdout.as_ref().is_some_and(Spool::is_backed_up);
            if is_starting || is_backed_up || self.waiting.is_some() || crate::run::interrupted() {
                return;
            }
            let program = timeline.program();
            self.learn(&**program, world);
            let Some((asker, line)) = self.desk.board().inbox.pop_front() else { return };
            self.last_command = Some(Instant::now());
            let line: String =
                line.trim().chars().map(|it| if it.is_control() { ' ' } else { it }).collect();
            let (name, rest) =
                line.split_once(' ').map_or((&*line, ""), |(name, rest)| (name, rest.trim()));
            if name.is_empty() {
                continue;
            }
            if asker == Asker::Window {
                self.desk.board().note(Tone::Command, &line);
            }
            let scene = Scene { program: &**program, world, status, windowed: self.windowed };
            let errand = commands::of_match(&scene, name, rest).unwrap_or_else(|| {
                commands::of_desk(&scene, &mut self.desk.board(), name, rest).map(Errand::Answer)
            });
            match (errand, watcher) {
                (Ok(Errand::Answer(text)), _) => self.desk.board().answer(asker, Ok(text)),
                (Ok(Errand::Request(request, text)), _) => {
                    let changes_things = !matches!(request, Request::Inspect);
                    session.request(request);
                    self.desk.board().answer(asker, Ok(text));
                    if changes_things {
                        // The next command should see what has come of it.
                        self.is_ready = false;
                        return;
                    }
                }
                (Ok(Errand::Save(path)), _) => {
                    let reply = self.save(program, world, status, path);
                    self.waiting = Some((asker, Awaited::Save(reply)));
                }
                (Ok(Errand::Reload), Some(watcher)) => {
                    self.waiting = Some((asker, Awaited::Data(watcher.reload())))
                }
                (Ok(Errand::Reload), None) => self
                    .desk
                    .board()
                    .answer(asker, Err("only the host of `play` or `host` can reload".into())),
                (Ok(Errand::Steer(steer)), _) => {
                    session.request(Request::Steer(steer));
                    self.waiting = Some((asker, Awaited::Session));
                }
                (Err(why), _) => self.desk.board().answer(asker, Err(why)),
            }
        }
    }

    fn collect(&mut self, session: &mut Session, notices: &mut Vec<Notice>) {
        fn take<T>(thread: &Receiver<Result<T, String>>) -> Option<Result<T, String>> {
            let taken =
                Some(thread.try_recv()).filter(|it| !matches!(it, Err(TryRecvError::Empty)));
            taken.map(|it| it.unwrap_or(Err("it could not be done".into())))
        }
        let from_session = notices.extract_if(.., |it| matches!(it, Notice::Reply(_))).last();
        let Some((asker, awaited)) = &mut self.waiting else { return };
        let reply = match (&*awaited, from_session) {
            (Awaited::Session, Some(Notice::Reply(reply))) => Some(reply),
            (Awaited::Session, _) => None,
            (Awaited::Save(thread), _) => take(thread),
            (Awaited::Data(thread), _) => take(thread).and_then(|loaded| {
                let steer =
                    loaded.map(|content| session.request(Request::Steer(Steer::Reload(content))));
                *awaited = Awaited::Session;
                steer.err().map(Err)
            }),
        };
        if let Some(reply) = reply {
            self.desk.board().answer(*asker, reply);
            self.waiting = None;
            self.last_command = Some(Instant::now());
        }
    }

    /// A person can cut a long `step` short, while a script's commands wait their turn.
    fn tend_pause(&self, session: &mut Session, status: &Status) {
        let mut board = self.desk.board();
        let interrupts = |(asker, line): &(Asker, String)| {
            let name = line.split_whitespace().next();
            (*asker != Asker::Terminal || board.input == Input::Typed)
                && matches!(name, Some("pause" | "resume" | "quit"))
        };
        if self.waiting.is_some() && board.inbox.iter().any(interrupts) {
            session.request(Request::StopStepping);
        }
        let is_idle = self.waiting.is_none() && board.inbox.is_empty() && status.paused;
        if is_idle
            && board.input == Input::Ended
            && !self.windowed
            && status.phase == Phase::Playing
        {
            board.input = Input::None;
            tracing::warn!(
                "the console's input has ended while the match is paused; only a signal will end it"
            );
        }
    }

    fn learn(&mut self, program: &dyn Program, world: &World) {
        let now = (world.content().hash(), program.info().rules, world.tick().0.div_ceil(60));
        let before = self.learnt.replace(now);
        if before == Some(now) {
            return;
        }
        let sounds = match before {
            Some((content, ..)) if content == now.0 => {
                std::mem::take(&mut self.desk.board().vocabulary.sounds)
            }
            _ => effects(&self.shelf.files()),
        };
        let commands = commands::all(program, world).into_iter().map(|(name, _)| name).collect();
        let components = world.component_names().into();
        let resources = world.plain_resource_names();
        self.desk.board().vocabulary = Vocabulary { commands, components, resources, sounds };
    }

    fn save(
        &self,
        program: &Arc<dyn Program>,
        world: &World,
        status: &Status,
        path: Option<PathBuf>,
    ) -> Receiver<Reply> {
        let (reply, replied) = channel();
        let program = program.clone();
        let world = world.clone();
        let info = status.match_info.clone();
        let home = self.home.clone();
        let desk = self.desk.clone();
        let save = move || {
            if let Some(path) = &path
                && let Err(error) = tickwright_files::check(path, Kind::Save)
                && !matches!(error.cause, Cause::System(_))
            {
                desk.board().refused_save = Some(path.clone());
                return Err(error.into());
            }
            let path = save_match(program, &world, info.as_deref(), path.as_deref(), &home)?;
            desk.board().refused_save = None;
            Ok(format!("saved tick {} as {}", world.tick(), path.display()))
        };
        let _ = std::thread::Builder::new()
            .spawn(move || reply.send(save().map_err(|why: crate::Error| why.to_string())));
        replied
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        let over = || Err("the match is over".to_string());
        if let Some((asker, awaited)) = self.waiting.take() {
            let reply = if let Awaited::Save(thread) = awaited { thread.recv().ok() } else { None };
            self.desk.board().answer(asker, reply.unwrap_or_else(over));
        }
        let mut board = self.desk.board();
        std::mem::take(&mut board.inbox)
            .into_iter()
            .for_each(|(asker, _)| board.answer(asker, over()));
    }
}

fn effects(files: &dyn Files) -> Vec<String> {
    let name =
        |path: String| Some(path.strip_prefix("assets/sounds/")?.rsplit_once('.')?.0.to_string());
    let all = files.list("assets/sounds").into_iter().filter_map(name);
    all.filter(|name| !name.starts_with("music/") && !name.starts_with("ambience/")).collect()
}
