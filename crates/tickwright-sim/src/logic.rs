//! The part of [`Rules`](crate::Rules) that runs.

use crate::data_codec::DataCodec;
use crate::ecs::Envelope;
use crate::level::Carried;
use crate::module::{ModuleCommand, ModuleSystem};
use crate::{
    Content, Entity, Error, Line, ModuleCode, Parts, ProfileCodec, Replication, Step, World,
};
use std::any::Any;
use std::sync::OnceLock;

type SystemFn<G> = Box<dyn Fn(&Step<G>) + Send + Sync>;
/// Takes the entity that an event was sent to, if any, and the event.
type Listener<G> = Box<dyn Fn(&Step<G>, Option<Entity>, &dyn Any) + Send + Sync>;
/// What [`Rules::check`](crate::Rules::check) takes.
pub(crate) type Check = fn(&World) -> Result<(), String>;
/// Takes the game data from before a hot reload.
type ReloadHandler<G> = Box<dyn Fn(&Step<G>, &dyn Any) -> Result<(), String> + Send + Sync>;
/// Takes a command's arguments.
type CommandHandler<G> = Box<dyn Fn(&Step<G>, &str) -> Result<String, String> + Send + Sync>;
/// Takes a command's name and arguments, and returns `None` if there is no such command.
type CommandDispatcher<G> =
    Box<dyn Fn(&Step<G>, &str, &str) -> Option<Result<String, String>> + Send + Sync>;

/// Is told when each system begins and ends, since this crate has no clock to time them by.
pub trait Probe: Sync {
    /// `name` is the system's path, or a stage's name for its events and despawns.
    fn begin(&self, name: &'static str);
    /// Not called if the system panics.
    fn end(&self);
}

pub(crate) struct System<G> {
    name: &'static str,
    function: SystemFn<G>,
    /// Whether snapshot clients run it too.
    is_predicted: bool,
}

impl<G> System<G> {
    pub fn new<F: Fn(&Step<G>) + Send + Sync + 'static>(function: F) -> Self {
        Self { name: std::any::type_name::<F>(), function: Box::new(function), is_predicted: false }
    }

    pub fn predicted(self) -> Self {
        Self { is_predicted: true, ..self }
    }

    /// A module's system, whose panic becomes an error that names the module.
    fn of_module(module: ModuleCode, system: ModuleSystem) -> Self {
        let ModuleSystem { name, function } = system;
        let run = move |step: &Step<G>| {
            if let Err(message) = function(step) {
                let error = module.error(format!("it panicked at tick {}: {message}", step.tick));
                std::panic::resume_unwind(Box::new(error));
            }
        };
        Self { name, function: Box::new(run), is_predicted: false }
    }

    fn run(&self, step: &Step<G>) {
        if step.partial && !self.is_predicted {
            return;
        }
        step.predicting.set(self.is_predicted);
        (self.function)(step);
        step.apply_deferred();
    }
}

pub(crate) struct Stage<G> {
    pub name: &'static str,
    pub systems: Vec<System<G>>,
}

/// The listeners for one type of event.
pub(crate) struct EventKind<G> {
    /// [`deliver`], for that type.
    deliver: fn(&Step<G>, usize, &[Listener<G>]),
    pub listeners: Vec<Listener<G>>,
}

impl<G> EventKind<G> {
    pub fn of<E: 'static>() -> Self {
        Self { deliver: deliver::<G, E>, listeners: Vec::new() }
    }
}

/// Gives the oldest event of a kind to each of its listeners.
fn deliver<G, E: 'static>(step: &Step<G>, kind: usize, listeners: &[Listener<G>]) {
    let Envelope { target, event } = step.events.take::<E>(kind);
    for listener in listeners {
        listener(step, target, &event);
        step.apply_deferred();
    }
}

pub(crate) struct ConsoleCommand<G> {
    pub name: &'static str,
    pub help: &'static str,
    pub handler: CommandHandler<G>,
}

/// The console commands that scripts define, which can change during a match.
pub(crate) struct ScriptedCommands<G> {
    /// Gives the name and help of each.
    pub list: fn(&World) -> Vec<(String, String)>,
    pub dispatch: CommandDispatcher<G>,
}

pub(crate) struct Logic<G> {
    pub setup: Vec<System<G>>,
    pub stages: Vec<Stage<G>>,
    /// By the kinds of the world's [`Events`](crate::ecs::Events).
    pub event_kinds: Vec<EventKind<G>>,
    pub checks: Vec<Check>,
    pub reload_handlers: Vec<ReloadHandler<G>>,
    /// Of two with one name, the first runs.
    pub commands: Vec<ConsoleCommand<G>>,
    pub scripted_commands: Option<ScriptedCommands<G>>,
    /// Can refuse data that has just been loaded from files.
    pub check_content: fn(&Content) -> Result<(), Error>,
    pub data: DataCodec,
    pub profile: Option<ProfileCodec>,
    pub carried: Carried,
    pub replication: Replication,
    pub probe: OnceLock<&'static dyn Probe>,
}

impl<G> Default for Logic<G> {
    fn default() -> Self {
        Self {
            setup: Vec::new(),
            stages: Vec::new(),
            event_kinds: Vec::new(),
            checks: Vec::new(),
            reload_handlers: Vec::new(),
            commands: Vec::new(),
            scripted_commands: None,
            check_content: |_| Ok(()),
            data: DataCodec::default(),
            profile: None,
            carried: Carried::default(),
            replication: Replication::default(),
            probe: OnceLock::new(),
        }
    }
}

impl<G> Logic<G> {
    /// Adds a module's systems, as a stage of their own, and its commands.
    pub fn add_module(&mut self, module: ModuleCode, parts: Parts) {
        let systems = parts.systems.into_iter().map(|system| System::of_module(module, system));
        self.stages.push(Stage { name: module.name, systems: systems.collect() });

        for ModuleCommand { name, help, handler } in parts.commands {
            let handler: CommandHandler<G> =
                Box::new(move |step, arguments| handler(step, arguments));
            self.commands.push(ConsoleCommand { name, help, handler });
        }
    }

    /// Fills a new world, or a new level.
    pub fn run_setup(&self, step: &Step<G>) {
        for system in &self.setup {
            system.run(step);
        }
        self.end_stage(step);
    }

    pub fn run_tick(&self, step: &Step<G>, console_line: Option<&str>) {
        if let Some(line) = console_line {
            self.run_console_line(step, line.trim());
        }
        for stage in &self.stages {
            for system in &stage.systems {
                self.timed(system.name, || system.run(step));
            }
            self.timed(stage.name, || self.end_stage(step));
        }
    }

    /// Carries a world over a hot reload that has replaced `old_data`.
    pub fn run_reload_handlers(&self, step: &Step<G>, old_data: &dyn Any) -> Result<(), Error> {
        for handler in &self.reload_handlers {
            handler(step, old_data).map_err(Error::Data)?;
        }
        self.end_stage(step);
        match self.failed_check(step) {
            Some(reason) => Err(Error::Data(reason)),
            None => Ok(()),
        }
    }

    /// The reason of the first of the game's checks that refuses `world`.
    pub fn failed_check(&self, world: &World) -> Option<String> {
        self.checks.iter().find_map(|check| check(world).err())
    }

    fn timed(&self, name: &'static str, run: impl FnOnce()) {
        if let Some(probe) = self.probe.get() {
            probe.begin(name);
        }
        run();
        if let Some(probe) = self.probe.get() {
            probe.end();
        }
    }

    /// Runs a command as a stage of its own, and replies. It fails if the world then fails a check.
    fn run_console_line(&self, step: &Step<G>, line: &str) {
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let arguments = arguments.trim();

        let registered = self.commands.iter().find(|command| command.name == name);
        let reply = match (registered, &self.scripted_commands) {
            (Some(command), _) => Some((command.handler)(step, arguments)),
            (None, Some(scripted)) => (scripted.dispatch)(step, name, arguments),
            (None, None) => None,
        };
        let mut reply = reply.unwrap_or_else(|| Err(format!("there is no command `{name}`")));
        step.apply_deferred();
        self.end_stage(step);

        if let Some(reason) = self.failed_check(step)
            && reply.is_ok()
        {
            reply = Err(reason);
        }
        step.say(Line::Reply(reply));
    }

    /// Delivers events and carries out despawns, until neither is left.
    fn end_stage(&self, step: &Step<G>) {
        step.predicting.set(false);
        loop {
            if step.partial {
                step.events.clear();
            }
            while let Some(kind) = step.events.next_kind() {
                let EventKind { deliver, listeners } = &self.event_kinds[kind];
                deliver(step, kind, listeners);
            }
            if !step.apply_despawns() {
                return;
            }
        }
    }
}
