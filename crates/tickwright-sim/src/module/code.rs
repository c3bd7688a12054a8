//! Builds of modules: calling them and ordering them.

use super::{Module, ModuleSystem, Parts};
use crate::ecs::library_id;
use crate::{Error, World, WorldMut, catch_panic};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The name of the [`Initialised`] resource.
pub(crate) const INITIALISED: &str = "modules";

/// The resource that names the modules whose `initialise` has run.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Initialised {
    pub names: BTreeSet<String>,
}

/// One of the functions of a [`Module`] that take a world.
#[derive(Clone, Copy)]
pub(super) enum Hook {
    Initialise,
    Step,
    Unload,
    Reload,
    Shutdown,
}

/// One build of a [`Module`], with its type erased.
#[derive(Clone, Copy)]
pub struct ModuleCode {
    /// [`Module::NAME`].
    pub name: &'static str,
    /// [`Module::VERSION`].
    pub version: &'static str,
    dependencies: &'static [&'static str],
    priority: i32,
    /// The id of the library that it was built into.
    pub(super) library: usize,
    // A panic has to be caught in the library where it began, so these return its message.
    call_register: fn(&mut Parts) -> Result<(), String>,
    call_hook: fn(Hook, &WorldMut) -> Result<(), String>,
}

impl ModuleCode {
    /// This library's build of `M`.
    pub fn of<M: Module>() -> Self {
        Self {
            name: M::NAME,
            version: M::VERSION,
            dependencies: M::DEPENDENCIES,
            priority: M::PRIORITY,
            library: library_id(),
            call_register: |parts| catch_panic(|| M::register(parts)),
            call_hook: |hook, world| {
                catch_panic(|| match hook {
                    Hook::Initialise => M::initialise(world),
                    Hook::Step => M::step(world),
                    Hook::Unload => M::unload(world),
                    Hook::Reload => M::reload(world),
                    Hook::Shutdown => M::shutdown(world),
                })
            },
        }
    }

    /// Calls [`Module::shutdown`].
    pub fn shut_down(&self, world: &World) -> Result<(), Error> {
        self.run_hook(Hook::Shutdown, &mut world.clone())
    }

    /// An error that names this module.
    pub(crate) fn error(&self, reason: impl ToString) -> Error {
        Error::Module { name: self.name.into(), why: reason.to_string() }
    }

    /// Adds its types to `template`, and returns its commands and systems. The first of those
    /// initialises and steps it.
    pub(crate) fn register(self, template: &mut World) -> Result<Parts<'_>, Error> {
        let step = move |world: &WorldMut| {
            if !self.is_initialised(world) {
                world.resource_mut::<Initialised>().names.insert(self.name.into());
                (self.call_hook)(Hook::Initialise, world)?;
            }
            (self.call_hook)(Hook::Step, world)
        };
        let mut parts = Parts {
            template,
            systems: vec![ModuleSystem { name: self.name, function: Box::new(step) }],
            commands: Vec::new(),
            first_error: None,
        };

        (self.call_register)(&mut parts).map_err(|message| self.error(message))?;
        match parts.first_error.take() {
            Some(error) => Err(self.error(error)),
            None => Ok(parts),
        }
    }

    /// Calls a hook between ticks, unless the module has not been initialised in this world.
    pub(super) fn run_hook(&self, hook: Hook, world: &mut World) -> Result<(), Error> {
        if !self.is_initialised(world) {
            return Ok(());
        }
        let result = world.edit(|world| (self.call_hook)(hook, world));
        result.map_err(|message| self.error(format!("it panicked: {message}")))
    }

    fn is_initialised(&self, world: &World) -> bool {
        world.resource::<Initialised>().names.contains(self.name)
    }

    /// The first of its dependencies that is not among `modules`.
    fn missing_dependency(&self, modules: &[Self]) -> Option<&'static str> {
        let is_missing = |name: &&str| modules.iter().all(|module| module.name != *name);
        self.dependencies.iter().copied().find(is_missing)
    }
}

/// Puts each module after its dependencies, and otherwise sorts them by priority and name.
pub(crate) fn sort_by_dependencies(mut waiting: Vec<ModuleCode>) -> Result<Vec<ModuleCode>, Error> {
    for module in &waiting {
        if let Some(name) = module.missing_dependency(&waiting) {
            return Err(module.error(format!("it needs the module {name}, which is not loaded")));
        }
    }

    waiting.sort_by_key(|module| (module.priority, module.name));
    let mut sorted = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |module: &ModuleCode| module.missing_dependency(&sorted).is_none();
        let Some(ready) = waiting.iter().position(is_ready) else {
            return Err(cycle_error(&waiting));
        };
        sorted.push(waiting.remove(ready));
    }
    Ok(sorted)
}

/// Names a cycle among modules that each depend on another of them.
fn cycle_error(blocked: &[ModuleCode]) -> Error {
    let dependency_of = |module: &ModuleCode| {
        let dependency = blocked.iter().find(|other| module.dependencies.contains(&other.name));
        dependency.expect("each blocked module waits for another")
    };

    // As many steps as there are modules must lead into a cycle.
    let mut start = &blocked[0];
    for _ in 0..blocked.len() {
        start = dependency_of(start);
    }

    let mut names = vec![start.name];
    let mut module = dependency_of(start);
    while module.name != start.name {
        names.push(module.name);
        module = dependency_of(module);
    }
    names.push(start.name);
    start.error(format!("its dependencies form a circle: {}", names.join(" needs ")))
}
