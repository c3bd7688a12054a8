//! The part of [`Rules`](crate::Rules) that runs.

use crate::data_codec::{DataCodec, NoData};
use crate::{Content, Entity, Error, Line, ModuleCode, Parts, Replication, Step, World};
use std::any::Any;
use std::sync::OnceLock;

type Run<G> = Box<dyn Fn(&Step<G>) + Send + Sync>;
type Listener<G> = Box<dyn Fn(&Step<G>, Option<Entity>, &dyn Any) + Send + Sync>;
pub(crate) type Check = fn(&World) -> Result<(), String>;
type Migration<G> = Box<dyn Fn(&Step<G>, &dyn Any) -> Result<(), String> + Send + Sync>;
type Reply = Result<String, String>;
type Obey<G> = Box<dyn Fn(&Step<G>, &str) -> Reply + Send + Sync>;
type ObeyNamed<G> = Box<dyn Fn(&Step<G>, &str, &str) -> Option<Reply> + Send + Sync>;

/// Hears when each system begins and ends, since this crate has no clock to time them by.
pub trait Probe: Sync {
    /// With the system's path, or with a stage's name for its events and despawns.
    fn begin(&self, name: &'static str);
    /// It does not come if the system panics.
    fn end(&self);
}

pub(crate) struct System<G> {
    name: &'static str,
    run: Run<G>,
    predicted: bool,
}

impl<G> System<G> {
    pub fn new<F: Fn(&Step<G>) + Send + Sync + 'static>(run: F, predicted: bool) -> Self {
        Self { name: std::any::type_name::<F>(), run: Box::new(run), predicted }
    }
}

pub(crate) struct EventKind<G> {
    pub deliver: fn(&Step<G>, usize, &[Listener<G>]),
    pub listeners: Vec<Listener<G>>,
}

pub(crate) struct Command<G> {
    pub name: &'static str,
    pub help: &'static str,
    pub obey: Obey<G>,
}

pub(crate) struct Scripted<G> {
    pub list: fn(&World) -> Vec<(String, String)>,
    pub obey: ObeyNamed<G>,
}

pub(crate) struct Logic<G> {
    pub setup: Vec<System<G>>,
    pub stages: Vec<(&'static str, Vec<System<G>>)>,
    pub kinds: Vec<EventKind<G>>,
    pub checks: Vec<Check>,
    pub migrations: Vec<Migration<G>>,
    /// Of two with one name, the first is obeyed.
    pub commands: Vec<Command<G>>,
    pub scripted: Option<Scripted<G>>,
    /// Refuses data that has just been loaded from files.
    pub vet: fn(&Content) -> Result<(), Error>,
    pub data: DataCodec,
    pub replication: Replication,
    pub probe: OnceLock<&'static dyn Probe>,
}

impl<G> Default for Logic<G> {
    fn default() -> Self {
        let (setup, stages, kinds, checks, migrations, commands, scripted, replication, probe) =
            Default::default();
        let vet = |_: &_| Ok(());
        let data = DataCodec::of::<NoData>();
        Self {
            setup,
            stages,
            kinds,
            checks,
            migrations,
            commands,
            scripted,
            vet,
            data,
            replication,
            probe,
        }
    }
}

pub(crate) fn deliver<G, E: 'static>(step: &Step<G>, kind: usize, listeners: &[Listener<G>]) {
    let (to, event) = step.events.take::<E>(kind);
    for listener in listeners {
        listener(step, to, &event);
        step.apply_waiting();
    }
}

impl<G> Logic<G> {
    /// Gives it a stage of its own.
    pub fn add_module(&mut self, module: ModuleCode, parts: Parts) {
        let system = |(name, run): (&'static str, crate::module::Run)| {
            let run = move |step: &Step<G>| {
                if let Err(why) = run(step) {
                    let error = module.blame(format!("it panicked at tick {}: {why}", step.tick));
                    std::panic::resume_unwind(Box::new(error))
                }
            };
            System { name, run: Box::new(run), predicted: false }
        };
        self.stages.push((module.name, parts.systems.into_iter().map(system).collect()));
        for (name, help, obey) in parts.commands {
            self.commands.push(Command {
                name,
                help,
                obey: Box::new(move |step, rest| obey(step, rest)),
            });
        }
    }

    pub fn run_tick(&self, step: &Step<G>, console: Option<&str>) {
        if let Some(line) = console {
            let reply = self.obey(step, line.trim());
            self.run_stage(step, &[]);
            let checked = self.checks.iter().try_for_each(|check| check(step));
            step.say(Line::Reply(reply.and_then(|reply| checked.map(|()| reply))));
        }
        let timed = |name: &'static str, run: &dyn Fn()| {
            self.probe.get().inspect(|probe| probe.begin(name));
            run();
            self.probe.get().inspect(|probe| probe.end());
        };
        for (stage, systems) in &self.stages {
            systems.iter().for_each(|system| timed(system.name, &|| run_system(step, system)));
            timed(stage, &|| self.end_stage(step));
        }
    }

    fn obey(&self, step: &Step<G>, line: &str) -> Reply {
        let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let own = self.commands.iter().find(|it| it.name == name);
        let reply = own.map(|it| (it.obey)(step, rest.trim()));
        let reply = reply.or_else(|| (self.scripted.as_ref()?.obey)(step, name, rest.trim()));
        step.apply_waiting();
        reply.unwrap_or_else(|| Err(format!("there is no command `{name}`")))
    }

    pub fn run_stage(&self, step: &Step<G>, systems: &[System<G>]) {
        systems.iter().for_each(|system| run_system(step, system));
        self.end_stage(step);
    }

    fn end_stage(&self, step: &Step<G>) {
        step.predicting.set(false);
        loop {
            if step.partial {
                step.events.clear();
            }
            while let Some(kind) = step.events.next_kind() {
                (self.kinds[kind].deliver)(step, kind, &self.kinds[kind].listeners);
            }
            if !step.bury_doomed() {
                return;
            }
        }
    }
}

fn run_system<G>(step: &Step<G>, system: &System<G>) {
    if system.predicted || !step.partial {
        step.predicting.set(system.predicted);
        (system.run)(step);
        step.apply_waiting();
    }
}
