//! Native code that is added to a game, from a library or at build time.

mod code;
mod migration;

use crate::schema::AdoptError;
use crate::{Plain, World, WorldMut, catch_panic};
pub use code::ModuleCode;
pub(crate) use code::{INITIALISED, Initialised, sort_by_dependencies};
pub use migration::{migrate, migrate_lossy};

/// Rust that adds state, systems and console commands to a game. The same code is loaded from a
/// dynamic library, or linked in by [`Rules::module`](crate::Rules::module).
///
/// Its state belongs in the world. A `static` starts afresh with each build.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Wind {
///     speed: f32,
/// }
///
/// struct Weather;
///
/// impl Module for Weather {
///     const NAME: &str = "weather";
///
///     fn register(parts: &mut Parts) {
///         parts.resource::<Wind>("wind");
///     }
///
///     fn step(world: &WorldMut) {
///         world.resource_mut::<Wind>().speed += 0.5;
///     }
/// }
///
/// fn rules(rules: &mut Rules<MyGame>) {
///     rules.module::<Weather>();
/// }
///
/// # #[derive(Default)]
/// # struct MyGame;
/// # impl Game for MyGame {
/// #     const NAME: &str = "my-game";
/// #     type Input = ();
/// #     type Command = ();
/// #     fn rules(all: &mut Rules<Self>) { rules(all) }
/// # }
/// # let world = Match::of::<MyGame>(0).world_after(4);
/// // After four ticks:
/// assert_eq!(world.resource::<Wind>().speed, 2.0);
/// ```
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
type GuardedSystem = Box<dyn Fn(&WorldMut) -> Result<(), String> + Send + Sync>;
type GuardedCommand = Box<dyn Fn(&WorldMut, &str) -> Result<String, String> + Send + Sync>;

pub(crate) struct ModuleSystem {
    pub name: &'static str,
    pub function: GuardedSystem,
}

pub(crate) struct ModuleCommand {
    pub name: &'static str,
    pub help: &'static str,
    pub handler: GuardedCommand,
}

/// What a [`Module`] adds. The methods are those of [`Rules`](crate::Rules).
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Health { points: u32 }
/// struct Healing;
///
/// impl Module for Healing {
///     const NAME: &str = "healing";
///
///     fn register(parts: &mut Parts) {
///         // The game has registered this component.
///         parts.uses::<Health>("health");
///         parts.system(|world| {
///             for health in &mut world.query::<&mut Health>() {
///                 health.points += 1;
///             }
///         });
///     }
/// }
///
/// # #[derive(Default)]
/// # struct MyGame;
/// # impl Game for MyGame {
/// #     const NAME: &str = "my-game";
/// #     type Input = ();
/// #     type Command = ();
/// #     fn rules(all: &mut Rules<Self>) { all.component::<Health>("health").module::<Healing>(); }
/// # }
/// # let mut game = Match::of::<MyGame>(0);
/// # let hero = game.world.edit(|world| world.spawn((Health { points: 0 },)));
/// # let world = game.world_after(3);
/// // Three ticks after the hero had no points:
/// assert_eq!(world.get::<Health>(hero).unwrap().points, 3);
/// ```
pub struct Parts<'a> {
    template: &'a mut World,
    pub(crate) systems: Vec<ModuleSystem>,
    pub(crate) commands: Vec<ModuleCommand>,
    /// The first refusal of [`uses`](Self::uses), which fails the module once it has registered.
    first_error: Option<AdoptError>,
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
        self.template.legacy_names_mut().rename(old, new);
        self
    }

    /// Lets files open without the component, resource or module that they hold as `name`.
    pub fn dropped(&mut self, name: &'static str) -> &mut Self {
        self.template.legacy_names_mut().drop_part(name);
        self
    }

    /// Lets files open without a `field` that they hold anywhere within the part `name`.
    pub fn dropped_field(&mut self, name: &'static str, field: &'static str) -> &mut Self {
        self.template.legacy_names_mut().drop_field(name, field);
        self
    }

    /// Lets the module use a component or a resource of the game's or of a dependency's. In a
    /// library of its own, it is refused if it was built with a `T` that has other fields, or with
    /// one whose fields serde does not all show. The engine's own types need no naming.
    pub fn uses<T: Plain>(&mut self, name: &'static str) -> &mut Self {
        if let Err(error) = self.template.adopt::<T>(name) {
            self.first_error.get_or_insert(error);
        }
        self
    }

    /// Adds a system, which runs after the module's [`step`](Module::step).
    pub fn system<F: Fn(&WorldMut) + Send + Sync + 'static>(&mut self, system: F) -> &mut Self {
        let guarded = move |world: &WorldMut| catch_panic(|| system(world));
        let name = std::any::type_name::<F>();
        self.systems.push(ModuleSystem { name, function: Box::new(guarded) });
        self
    }

    /// Adds a console command.
    pub fn command(
        &mut self,
        name: &'static str,
        help: &'static str,
        handler: fn(&WorldMut, &str) -> Result<String, String>,
    ) -> &mut Self {
        // A panic fails the command, with the panic's message.
        let guarded = move |world: &WorldMut, arguments: &str| {
            catch_panic(|| handler(world, arguments)).flatten()
        };
        self.commands.push(ModuleCommand { name, help, handler: Box::new(guarded) });
        self
    }
}
