//! Runs commands between ticks, one after another, so that each sees what the last one did.

use super::commands::{self, Errand, Scene};
use super::{Asker, Desk, Reply, Tone, Vocabulary};
use crate::home::Home;
use crate::mods::{Shelf, Watcher};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use tickwright_net::{Notice, Phase, Request, Session, Status};
use tickwright_sim::{Files, Program, World};

/// The most that are run before the next tick gets its turn.
const COMMANDS_AT_ONCE: usize = 8;

pub struct Interpreter {
    desk: Desk,
    home: Home,
    shelf: Arc<Shelf>,
    windowed: bool,
    /// Who waits for an answer, from another thread or else from the session.
    waiting: Option<(Asker, Option<Receiver<Reply>>)>,
    /// The game data, the code and the second that the vocabulary is of.
    learnt: Option<(u64, u64, u64)>,
}

impl Interpreter {
    pub fn new(desk: Desk, home: Home, shelf: Arc<Shelf>, windowed: bool) -> Self {
        Self { desk, home, shelf, windowed, waiting: None, learnt: None }
    }

    /// Call it after each update of the session. It takes the replies out of `notices`.
    pub fn update(
        &mut self,
        session: &mut Session,
        status: &Status,
        notices: &mut Vec<Notice>,
        watcher: Option<&Watcher>,
    ) {
        self.collect(notices);
        // Scripts add their commands in the first tick.
        let is_starting = status.phase == Phase::Connecting
            || (status.phase == Phase::Playing && status.confirmed.0 == 0 && !status.paused);
        for _ in 0..COMMANDS_AT_ONCE {
            let ready = session.timeline().zip(session.confirmed_world());
            let Some((timeline, world)) = ready.filter(|_| !is_starting && self.waiting.is_none())
            else {
                return;
            };
            let program = timeline.program();
            self.learn(&**program, world);
            let Some((asker, line)) = self.desk.board().inbox.pop_front() else { return };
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
                (Ok(Errand::Save(path)), _) => {
                    self.waiting = Some((asker, Some(self.save(program, world, path))))
                }
                (Ok(Errand::Reload), Some(watcher)) => {
                    self.waiting = Some((asker, Some(watcher.reload())))
                }
                (Ok(Errand::Reload), None) => self
                    .desk
                    .board()
                    .answer(asker, Err("only the host of `play` or `host` can reload".into())),
                (Ok(Errand::Steer(steer)), _) => {
                    session.request(Request::Steer(steer));
                    self.waiting = Some((asker, None));
                }
                (Err(why), _) => self.desk.board().answer(asker, Err(why)),
            }
        }
    }

    fn collect(&mut self, notices: &mut Vec<Notice>) {
        let from_session = notices.extract_if(.., |it| matches!(it, Notice::Reply(_))).last();
        let reply = match (&self.waiting, from_session) {
            (Some((_, None)), Some(Notice::Reply(reply))) => reply,
            (Some((_, Some(thread))), _) => match thread.try_recv() {
                Err(TryRecvError::Empty) => return,
                reply => reply.unwrap_or(Err("it could not be done".into())),
            },
            _ => return,
        };
        self.waiting
            .take()
            .into_iter()
            .for_each(|(asker, _)| self.desk.board().answer(asker, reply.clone()));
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
        let (components, resources) =
            (world.component_names().into(), world.plain_resource_names());
        self.desk.board().vocabulary = Vocabulary { commands, components, resources, sounds };
    }

    fn save(
        &self,
        program: &Arc<dyn Program>,
        world: &World,
        path: Option<PathBuf>,
    ) -> Receiver<Reply> {
        let ((reply, replied), program, world, home) =
            (channel(), program.clone(), world.clone(), self.home.clone());
        let save = move || {
            let path = path.map_or_else(|| home.fresh_path("saves", "save"), Ok)?;
            crate::run::save(program, &world, &path)?;
            Ok(format!("saved tick {} as {}", world.tick(), path.display()))
        };
        let _ = std::thread::Builder::new()
            .spawn(move || reply.send(save().map_err(|why: crate::Error| why.to_string())));
        replied
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        if let Some((asker, thread)) = self.waiting.take() {
            let reply = thread.and_then(|thread| thread.recv().ok());
            self.desk.board().answer(asker, reply.unwrap_or(Err("the match is over".into())));
        }
        self.desk.board().inbox.retain(|(asker, _)| *asker == Asker::Terminal);
    }
}

fn effects(files: &dyn Files) -> Vec<String> {
    let name =
        |path: String| Some(path.strip_prefix("assets/sounds/")?.rsplit_once('.')?.0.to_string());
    let all = files.list("assets/sounds").into_iter().filter_map(name);
    all.filter(|name| !name.starts_with("music/") && !name.starts_with("ambience/")).collect()
}
