//! Runs commands between ticks, one after another, so that each sees what the last one did.

use super::action::Action;
use super::commands::{self, Context};
use super::error::{CommandError, Reply};
use super::outbox::Outbox;
use super::saving::SaveJob;
use super::terminal::TerminalHandle;
use crate::devtools::messages::{Command, Event, LineKind, Source};
use crate::devtools::options::DebugOptions;
use crate::devtools::vocabulary::Vocabulary;
use crate::devtools::watcher::{Reloading, Watcher};
use crate::process::shutdown;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;
use tickwright_net::{DebugCommand, Notice, Phase, Request, Status};
use tickwright_runtime::home::Home;
use tickwright_runtime::mods::ModLibrary;
use tickwright_runtime::{Launcher, Match};
use tickwright_sim::{Files, Program, TICK_RATE, World};
use web_time::Instant;

/// The most that are run before the next tick gets its turn.
const COMMANDS_AT_ONCE: usize = 8;
/// With so many commands waiting, no more are taken from the terminal.
const QUEUE_LIMIT: usize = 256;
/// How long a match that runs flat out waits for a script's next line.
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Interpreter {
    outbox: Outbox,
    home: Home,
    mods: Arc<ModLibrary>,
    queue: VecDeque<Command>,
    /// The command that has begun and has no reply yet.
    pending: Option<(Source, Pending)>,
    input: TerminalInput,
    vocabulary: Vocabulary,
    vocabulary_version: Option<VocabularyVersion>,
    /// Whether the next command can run without a poll of the match.
    is_ready: bool,
    /// Whether the match keeps to no clock, and so can wait for a script's next line.
    is_flat_out: bool,
    /// When a command was last begun or answered.
    last_activity: Option<Instant>,
}

/// What a command is waiting for.
enum Pending {
    Session,
    Save(Receiver<Reply>),
    Reload(Reloading),
}

/// What standard input is to the console.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TerminalInput {
    Unused,
    Typed,
    Piped,
    Ended,
}

/// What a vocabulary was made from. Scripts can add commands, so it is made again each second.
#[derive(Clone, Copy, PartialEq)]
struct VocabularyVersion {
    content: u64,
    rules: u64,
    second: u64,
}

impl Interpreter {
    pub fn new(launcher: &Launcher, outbox: Outbox) -> Self {
        let input = match &outbox.terminal {
            None => TerminalInput::Unused,
            Some(terminal) if terminal.is_typed() => TerminalInput::Typed,
            Some(_) => TerminalInput::Piped,
        };
        Self {
            outbox,
            home: launcher.home.clone(),
            mods: launcher.mods.clone(),
            queue: VecDeque::new(),
            pending: None,
            input,
            vocabulary: Vocabulary::default(),
            vocabulary_version: None,
            is_ready: false,
            is_flat_out: false,
            last_activity: None,
        }
    }

    /// One from the overlay takes the place of another that still waits and differs only in its
    /// last word, so that dragging a slider does not queue up every value on the way.
    pub fn enqueue(&mut self, command: Command) {
        if command.source == Source::Overlay
            && let Some(target) = without_last_word(&command.line)
        {
            self.queue.pop_back_if(|older| {
                older.source == Source::Overlay && without_last_word(&older.line) == Some(target)
            });
        }
        self.queue.push_back(command);
    }

    fn read_terminal(&mut self) {
        let Some(terminal) = &self.outbox.terminal else { return };
        while self.input != TerminalInput::Unused && self.queue.len() < QUEUE_LIMIT {
            match terminal.try_read_line() {
                Ok(line) => self.queue.push_back(Command { source: Source::Terminal, line }),
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => {
                    self.input = TerminalInput::Ended;
                    return;
                }
            }
        }
    }

    /// Waits for a script's first line, and has [`holds_ticks`](Self::holds_ticks) wait for the next.
    pub fn wait_for_script(&mut self) {
        self.is_flat_out = true;
        if self.input == TerminalInput::Piped
            && let Some(terminal) = &self.outbox.terminal
            && let Some(line) = terminal.read_line(SCRIPT_TIMEOUT)
        {
            self.queue.push_back(Command { source: Source::Terminal, line });
        }
    }

    /// Whether piped commands steer a match that nobody watches.
    pub fn is_scripted(&self) -> bool {
        !self.outbox.has_window && matches!(self.input, TerminalInput::Piped | TerminalInput::Ended)
    }

    /// Whether no tick is to run, so that each of a script's commands finds the same tick on every
    /// run. Only those that need a tick get one.
    pub fn holds_ticks(&mut self) -> bool {
        self.read_terminal();
        if !self.is_ready || !self.is_scripted() {
            return false;
        }
        if let Some((_, pending)) = &self.pending {
            return !matches!(pending, Pending::Session);
        }
        if !self.queue.is_empty() {
            return true;
        }
        let may_say_more = self.is_flat_out && self.input != TerminalInput::Ended;
        may_say_more && self.last_activity.is_some_and(|last| last.elapsed() < SCRIPT_TIMEOUT)
    }

    /// Call it after each poll. It takes the session's replies out of the match's notices.
    pub fn update(
        &mut self,
        game: &mut Match,
        status: &Status,
        options: &mut DebugOptions,
        watcher: Option<&Watcher>,
    ) {
        self.read_terminal();
        self.check_pending(game);
        self.stop_stepping_if_asked(game);
        self.warn_if_paused_for_good(status);

        // Scripts add their commands in the first tick.
        let is_starting = status.phase == Phase::Connecting
            || (status.phase == Phase::Playing && status.confirmed.0 == 0 && !status.paused);
        self.is_ready = !is_starting && game.session().confirmed_world().is_some();
        for _ in 0..COMMANDS_AT_ONCE {
            if !self.can_begin_command() {
                return;
            }
            let Some(timeline) = game.session().timeline() else { return };
            let Some(world) = game.session().confirmed_world() else { return };
            self.update_vocabulary(&**timeline.program(), world);

            let Some(Command { source, line }) = self.queue.pop_front() else { return };
            self.last_activity = Some(Instant::now());
            let line = line.trim().replace(char::is_control, " ");
            let (name, rest) = line.split_once(' ').unwrap_or((&line, ""));
            if name.is_empty() {
                continue;
            }
            if source == Source::Window {
                self.outbox.transcribe(LineKind::Command, &line);
            }
            let context = Context {
                program: &**timeline.program(),
                world,
                status,
                options,
                sounds: &self.vocabulary.sounds,
                has_window: self.outbox.has_window,
            };
            match commands::parse(&context, name, rest.trim()) {
                Ok(action) => self.perform(action, source, game, options, watcher),
                Err(error) => self.outbox.reply(source, Err(error)),
            }
        }
    }

    fn can_begin_command(&self) -> bool {
        let is_backed_up = self.outbox.terminal.as_ref().is_some_and(TerminalHandle::is_backed_up);
        self.is_ready && self.pending.is_none() && !is_backed_up && !shutdown::is_requested()
    }

    fn perform(
        &mut self,
        action: Action,
        source: Source,
        game: &mut Match,
        options: &mut DebugOptions,
        watcher: Option<&Watcher>,
    ) {
        match action {
            Action::Answer(answer) => self.outbox.reply(source, Ok(answer)),
            Action::Request { request, answer } => {
                // The next command should see what has come of a request that changes things.
                self.is_ready = matches!(request, Request::Inspect);
                game.request(request);
                self.outbox.reply(source, Ok(answer));
            }
            Action::Debug(steer) => {
                game.request(Request::Debug(steer));
                self.pending = Some((source, Pending::Session));
            }
            Action::ChangeOption { change, answer } => {
                options.apply(change);
                self.outbox.send(Event::OptionChanged(change));
                self.outbox.reply(source, Ok(answer));
            }
            Action::PlaySound { name, answer } => {
                self.outbox.show(Event::PlaySound(name));
                self.outbox.reply(source, Ok(answer));
            }
            Action::Save(path) => {
                let session = game.session();
                let job = SaveJob {
                    program: session.timeline().expect("it is ready").program().clone(),
                    world: session.confirmed_world().expect("it is ready").clone(),
                    info: session.status().match_info,
                    path,
                    home: self.home.clone(),
                };
                self.pending = Some((source, Pending::Save(job.start(self.outbox.clone()))));
            }
            Action::Reload => match watcher {
                Some(watcher) => self.pending = Some((source, Pending::Reload(watcher.reload()))),
                None => self.outbox.reply(source, Err(CommandError::CannotReload)),
            },
            Action::Quit => shutdown::quit(),
        }
    }

    /// Answers the pending command, if it is done.
    fn check_pending(&mut self, game: &mut Match) {
        let session_reply = take_session_reply(game.notices());
        let Some((source, pending)) = &mut self.pending else { return };
        let reply = match pending {
            Pending::Session => {
                let Some(reply) = session_reply else { return };
                reply
            }
            Pending::Save(saved) => match saved.try_recv() {
                Ok(reply) => reply,
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => Err(CommandError::Abandoned),
            },
            Pending::Reload(reloading) => match reloading.loaded.try_recv() {
                Ok(Ok(_)) if reloading.is_outdated_by(game.session().status().setup.as_ref()) => {
                    Err(CommandError::MapChanged)
                }
                Ok(Ok(content)) => {
                    game.request(Request::Debug(DebugCommand::Reload(content)));
                    *pending = Pending::Session;
                    return;
                }
                Ok(Err(error)) => Err(CommandError::failed(error)),
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => Err(CommandError::Abandoned),
            },
        };
        self.outbox.reply(*source, reply);
        self.pending = None;
        self.last_activity = Some(Instant::now());
    }

    /// A person can cut a long `step` short, while a script's commands wait their turn.
    fn stop_stepping_if_asked(&self, game: &mut Match) {
        let interrupts = |command: &Command| {
            let is_from_person =
                command.source != Source::Terminal || self.input == TerminalInput::Typed;
            let name = command.line.split_whitespace().next();
            is_from_person && matches!(name, Some("pause" | "resume" | "quit"))
        };
        if self.pending.is_some() && self.queue.iter().any(interrupts) {
            game.request(Request::StopStepping);
        }
    }

    fn warn_if_paused_for_good(&mut self, status: &Status) {
        let is_idle = self.pending.is_none() && self.queue.is_empty();
        let is_paused = status.paused && status.phase == Phase::Playing;
        let nobody_can_resume = self.input == TerminalInput::Ended && !self.outbox.has_window;
        if is_idle && is_paused && nobody_can_resume {
            self.input = TerminalInput::Unused;
            tracing::warn!(
                "the console's input has ended while the match is paused; only a signal will end it"
            );
        }
    }

    fn update_vocabulary(&mut self, program: &dyn Program, world: &World) {
        let version = VocabularyVersion {
            content: world.content().hash(),
            rules: program.info().rules,
            second: world.tick().0.div_ceil(TICK_RATE.into()),
        };
        let before = self.vocabulary_version.replace(version);
        let sounds = match before {
            Some(before) if before == version => return,
            Some(before) if before.content == version.content => self.vocabulary.sounds.clone(),
            _ => sound_effects(&self.mods.files()),
        };
        let vocabulary = Vocabulary {
            commands: commands::list(program, world).into_iter().map(|(name, _)| name).collect(),
            components: world.component_names().into(),
            resources: world.plain_resource_names(),
            sounds,
        };
        if vocabulary != self.vocabulary {
            if let Some(terminal) = &self.outbox.terminal {
                terminal.set_vocabulary(vocabulary.clone());
            }
            self.outbox.show(Event::Vocabulary(vocabulary.clone()));
            self.vocabulary = vocabulary;
        }
    }
}

impl Drop for Interpreter {
    /// Every command gets a reply, and a save that has begun is finished.
    fn drop(&mut self) {
        if let Some((source, pending)) = self.pending.take() {
            let reply = match pending {
                Pending::Save(saved) => saved.recv().unwrap_or(Err(CommandError::MatchOver)),
                Pending::Session | Pending::Reload(_) => Err(CommandError::MatchOver),
            };
            self.outbox.reply(source, reply);
        }
        self.read_terminal();
        for command in self.queue.drain(..) {
            self.outbox.reply(command.source, Err(CommandError::MatchOver));
        }
    }
}

fn without_last_word(line: &str) -> Option<&str> {
    let (start, _) = line.rsplit_once(' ')?;
    Some(start)
}

fn take_session_reply(notices: &mut Vec<Notice>) -> Option<Reply> {
    let mut last = None;
    for notice in notices.extract_if(.., |notice| matches!(notice, Notice::Reply(_))) {
        if let Notice::Reply(reply) = notice {
            last = Some(reply.map_err(CommandError::failed));
        }
    }
    last
}

/// The names of the sounds that are neither music nor ambience.
fn sound_effects(files: &dyn Files) -> Vec<String> {
    let mut names = Vec::new();
    for path in files.list("assets/sounds") {
        if let Some(file) = path.strip_prefix("assets/sounds/")
            && let Some((name, _extension)) = file.rsplit_once('.')
            && !name.starts_with("music/")
            && !name.starts_with("ambience/")
        {
            names.push(name.into());
        }
    }
    names
}
