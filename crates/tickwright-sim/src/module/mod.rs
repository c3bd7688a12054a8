//! Native code that is added to a game, from a library or at build time.

mod code;

use crate::{Plain, World, WorldMut, caught};
pub(crate) use code::{INITIALISED, Initialised, in_order};
pub use code::{ModuleCode, migrate, migrate_lossy};

/// Rust that adds state, systems and console commands to a game. The same code is loaded from a
/// dynamic library, or linked in by [`Rules::module`](crate::Rules::module).
///
/// Its state belongs in the world. A `static` starts afresh with each build.
pub trait Module: 'static {
    /// What other modules, and messages, call it.
    const NAME: &'static str;
    /// Change it when its rules change. Peers must agree on it.
    const VERSION: &'static str = "0";
    /// The modules that have to be there, and run before it.
    const DEPENDENCIES: &'static [&'static str] = &[];
    /// As far as dependencies allow, a lower one runs sooner.
    const PRIORITY: i32 = 0;

    /// Names its components, resources, further systems and commands.
    fn register(_parts: &mut Parts) {}
    /// Runs once in a match, before its first [`step`](Self::step).
    fn initialise(_world: &WorldMut) {}
    /// Runs in every tick, after the game's stages.
    fn step(_world: &WorldMut) {}
    /// Runs in the old build, just before a new one replaces it.
    fn unload(_world: &WorldMut) {}
    /// Runs in the new build, on the state that the old one left.
    fn reload(_world: &WorldMut) {}
    /// Runs when the match ends, or the module is taken out of it.
    fn shutdown(_world: &World) {}
}

/// An error is a panic's message. A panic has to be caught in the library where it began.
pub(crate) type Run = Box<dyn Fn(&WorldMut) -> Result<(), String> + Send + Sync>;
pub(crate) type Obey = Box<dyn Fn(&WorldMut, &str) -> Result<String, String> + Send + Sync>;

/// What a [`Module`] adds. The methods are those of [`Rules`](crate::Rules).
pub struct Parts<'a> {
    template: &'a mut World,
    pub(crate) systems: Vec<(&'static str, Run)>,
    pub(crate) commands: Vec<(&'static str, &'static str, Obey)>,
    fault: Option<String>,
}

impl Parts<'_> {
    /// Lets entities have a `T`.
    pub fn component<T: Plain>(&mut self, name: &'static str) -> &mut Self {
        self.template.add_component::<T>(name);
        self
    }

    /// Gives the world one `T`, which starts as its default.
    pub fn resource<T: Plain + Default>(&mut self, name: &'static str) -> &mut Self {
        self.template.add_plain_resource::<T>(name);
        self
    }

    /// Reads what was stored as `old` into the component, resource or module `new`.
    pub fn renamed(&mut self, old: &'static str, new: &'static str) -> &mut Self {
        self.template.retired().renamed.push((old, new));
        self
    }

    /// Lets files open without the component, resource or module that they hold as `name`.
    pub fn dropped(&mut self, name: &'static str) -> &mut Self {
        self.template.retired().dropped.push(name);
        self
    }

    /// Lets files open without a `field` that they hold anywhere within the part `name`.
    pub fn dropped_field(&mut self, name: &'static str, field: &'static str) -> &mut Self {
        self.template.retired().dropped_fields.push((name, field));
        self
    }

    /// Lets it use a component or a resource of the game's or of a dependency's. In a library of
    /// its own, it is refused if it was built with a `T` that has other fields, or with one whose
    /// fields serde does not all show. The engine's own types need no naming.
    pub fn uses<T: Plain>(&mut self, name: &'static str) -> &mut Self {
        self.fault = self.fault.take().or(self.template.adopt::<T>(name).err());
        self
    }

    /// Adds a system, which runs after its [`step`](Module::step).
    pub fn system<F: Fn(&WorldMut) + Send + Sync + 'static>(&mut self, system: F) -> &mut Self {
        let run = move |world: &WorldMut| caught(|| system(world));
        self.systems.push((std::any::type_name::<F>(), Box::new(run)));
        self
    }

    /// Adds a console command.
    pub fn command(
        &mut self,
        name: &'static str,
        help: &'static str,
        obey: fn(&WorldMut, &str) -> Result<String, String>,
    ) -> &mut Self {
        let obey = move |world: &WorldMut, rest: &str| caught(|| obey(world, rest))?;
        self.commands.push((name, help, Box::new(obey)));
        self
    }
}
