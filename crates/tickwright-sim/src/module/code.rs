//! Builds of modules: calling them, ordering them, and replacing one with the next.

use super::{Module, Parts};
use crate::{Error, Program, Unread, World, WorldMut, caught};
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
enum Moment {
    Initialise,
    Step,
    Unload,
    Reload,
    Shutdown,
}

/// One build of a [`Module`], with its type forgotten.
#[derive(Clone, Copy)]
pub struct ModuleCode {
    /// [`Module::NAME`].
    pub name: &'static str,
    /// [`Module::VERSION`].
    pub version: &'static str,
    dependencies: &'static [&'static str],
    priority: i32,
    library: usize,
    register: fn(&mut Parts) -> Result<(), String>,
    call: fn(Moment, &WorldMut) -> Result<(), String>,
}

pub(crate) const INITIALISED: &str = "modules";

/// The resource that names the modules whose `initialise` has run.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Initialised(pub BTreeSet<String>);

impl ModuleCode {
    /// This library's build of `M`.
    pub fn of<M: Module>() -> Self {
        Self {
            name: M::NAME,
            version: M::VERSION,
            dependencies: M::DEPENDENCIES,
            priority: M::PRIORITY,
            library: crate::ecs::library(),
            register: |parts| caught(|| M::register(parts)),
            call: |moment, world| {
                caught(|| match moment {
                    Moment::Initialise => M::initialise(world),
                    Moment::Step => M::step(world),
                    Moment::Unload => M::unload(world),
                    Moment::Reload => M::reload(world),
                    Moment::Shutdown => M::shutdown(world),
                })
            },
        }
    }

    pub(crate) fn blame(&self, why: String) -> Error {
        Error::Module { name: self.name.into(), why }
    }

    /// Its systems, the first of which initialises and steps it, and its commands.
    pub(crate) fn parts<'a>(self, template: &'a mut World) -> Result<Parts<'a>, Error> {
        let step = move |world: &WorldMut| {
            if !self.is_initialised(world) {
                world.resource_mut::<Initialised>().0.insert(self.name.into());
                (self.call)(Moment::Initialise, world)?;
            }
            (self.call)(Moment::Step, world)
        };
        let mut parts = Parts {
            template,
            systems: vec![(self.name, Box::new(step))],
            commands: Vec::new(),
            fault: None,
        };
        let fault = (self.register)(&mut parts).err().or(parts.fault.take());
        fault.map_or(Ok(parts), |why| Err(self.blame(why)))
    }

    fn is_initialised(&self, world: &World) -> bool {
        world.resource::<Initialised>().0.contains(self.name)
    }

    fn tell(&self, moment: Moment, world: &mut World) -> Result<(), Error> {
        match self.is_initialised(world) {
            true => world
                .edit(|world| (self.call)(moment, world))
                .map_err(|why| self.blame(format!("it panicked: {why}"))),
            false => Ok(()),
        }
    }

    /// Calls [`Module::shutdown`].
    pub fn shut_down(&self, world: &World) -> Result<(), Error> {
        self.tell(Moment::Shutdown, &mut world.clone())
    }
}

/// Each after its dependencies, and otherwise by priority and name.
pub(crate) fn in_order(mut waiting: Vec<ModuleCode>) -> Result<Vec<ModuleCode>, Error> {
    let has = |all: &[ModuleCode], name: &str| all.iter().any(|it| it.name == name);
    for module in &waiting {
        if let Some(name) = module.dependencies.iter().find(|name| !has(&waiting, name)) {
            return Err(module.blame(format!("it needs the module {name}, which is not loaded")));
        }
    }
    waiting.sort_by_key(|it| (it.priority, it.name));
    let mut ordered = Vec::new();
    while let Some(at) =
        waiting.iter().position(|it| it.dependencies.iter().all(|name| has(&ordered, name)))
    {
        ordered.push(waiting.remove(at));
    }
    // Each that is left waits for another that is, so following them comes round.
    let next =
        |of: &ModuleCode| waiting.iter().find(|it| of.dependencies.contains(&it.name)).copied();
    let Some(first) = std::iter::successors(waiting.first().copied(), next).nth(waiting.len())
    else {
        return Ok(ordered);
    };
    let rest = std::iter::successors(next(&first), next).take_while(|it| it.name != first.name);
    let circle: Vec<_> = [first].into_iter().chain(rest).chain([first]).map(|it| it.name).collect();
    Err(first.blame(format!("its dependencies form a circle: {}", circle.join(" needs "))))
}

/// [`migrate_lossy`], for an earlier world of a match whose swap has named what it drops.
pub fn migrate(world: &World, old: &dyn Program, new: &dyn Program) -> Result<World, Error> {
    migrate_lossy(world, old, new).map(|(world, _)| world)
}

/// A world of `old`'s as one of `new`'s, and what that drops. It crosses as self-describing
/// bytes, so the two may have other fields and types. Modules that have a new build are unloaded
/// and reloaded.
pub fn migrate_lossy(
    world: &World,
    old: &dyn Program,
    new: &dyn Program,
) -> Result<(World, Vec<Unread>), Error> {
    let is_rebuilt = |it: &&ModuleCode, others: &dyn Program| {
        others.modules().iter().any(|other| other.name == it.name && other.library != it.library)
    };
    let mut world = world.clone();
    for module in old.modules().iter().rev().filter(|it| is_rebuilt(it, new)) {
        // What is wrong with the old build must not keep out the one that mends it.
        let mut unloaded = world.clone();
        if module.tell(Moment::Unload, &mut unloaded).is_ok() {
            world = unloaded;
        }
    }
    let (mut world, dropped) = reread(&world, new).map_err(|error| match error {
        Error::Damaged { why, .. } => Error::Data(format!("the state cannot migrate: {why}")),
        other => other,
    })?;
    new.modules()
        .iter()
        .filter(|it| is_rebuilt(it, old))
        .try_for_each(|it| it.tell(Moment::Reload, &mut world))?;
    Ok((world, dropped))
}

fn reread(world: &World, new: &dyn Program) -> Result<(World, Vec<Unread>), Error> {
    let (content, dropped_data) = new.open_lossy(world.content().bytes())?;
    let (mut world, mut dropped) = new.decode_lossy(&content, &world.encode())?;
    if !dropped_data.is_empty() {
        // Or the new code would refuse the saves that it writes.
        world.content = new.rewrite(&content)?;
    }
    dropped.extend(dropped_data);
    Ok((world, dropped))
}
