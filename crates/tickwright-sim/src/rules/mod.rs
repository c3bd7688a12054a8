//! How a game registers its types and systems.

mod lasting;
mod listeners;
mod replicated;
mod systems;

use crate::data_codec::DataCodec;
use crate::logic::{Check, ConsoleCommand, Logic, ScriptedCommands, Stage, System};
use crate::module::{INITIALISED, Initialised, sort_by_dependencies};
use crate::replica::Audience;
use crate::step::Inputs;
use crate::{
    Content, Error, Game, GameData, Module, ModuleCode, Owner, Plain, State, StateHasher, Step,
    World,
};
pub use systems::Systems;

type AddRules<G> = Box<dyn FnOnce(&mut Rules<G>)>;

/// Everything about a game that the simulation needs: its types, and its systems in the order
/// in which they run.
///
/// The names given to components and resources are stored in saves and replays. A file that holds
/// a name or a field that the game does not read is refused, unless that is declared
/// [`renamed`](Self::renamed), [`dropped`](Self::dropped) or a
/// [`dropped_field`](Self::dropped_field).
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Ball {
///     height: f32,
/// }
///
/// fn rules(rules: &mut Rules<MyGame>) {
///     rules.component::<Ball>("ball");
///     rules.setup(|step| {
///         step.spawn((Ball { height: 100.0 },));
///     });
///     rules.system(fall);
/// }
///
/// fn fall(step: &Step<MyGame>) {
///     for ball in &mut step.query::<&mut Ball>() {
///         ball.height -= 1.0;
///     }
/// }
///
/// # let world = Match::with_rules(rules).world_after(10);
/// // After ten ticks:
/// let mut balls = world.query::<&Ball>();
/// assert_eq!(balls.iter().next().unwrap().height, 90.0);
/// ```
pub struct Rules<G> {
    /// An empty world with the registered types, from which each match's is made.
    pub(crate) template: World,
    pub(crate) logic: Logic<G>,
    pub(crate) modules: Vec<ModuleCode>,
    pub(crate) state_probes: Vec<fn(&mut StateHasher)>,
    /// What [`add_last`](Self::add_last) was given.
    last_rules: Option<AddRules<G>>,
}

impl<G: Game> Rules<G> {
    /// Collects the rules of `G`. `last_rules` adds to them at the end, unless the game
    /// [has its own](Self::add_last). Each of `loaded` takes the place of any module of its name
    /// that the game links.
    pub(crate) fn build(last_rules: fn(&mut Self), loaded: &[ModuleCode]) -> Result<Self, Error> {
        let mut rules = Self {
            template: World::empty(),
            logic: Logic::default(),
            modules: Vec::new(),
            state_probes: Vec::new(),
            last_rules: None,
        };
        rules.resource::<Inputs<G::Input>>("inputs");
        rules.carry_resource::<Inputs<G::Input>>();
        rules.component::<Owner>("owner");

        G::rules(&mut rules);
        rules.register_modules(loaded)?;
        match rules.last_rules.take() {
            Some(own_last_rules) => own_last_rules(&mut rules),
            None => last_rules(&mut rules),
        }

        if !rules.logic.replication.is_empty() {
            rules.logic.replication.add_component::<Owner>(&[], Audience::Owner);
        }
        Ok(rules)
    }

    /// Like [`build`](Self::build), with no modules but those that the game links. An error is then
    /// the game's own bug, so it panics.
    pub(crate) fn build_linked(last_rules: fn(&mut Self)) -> Self {
        Self::build(last_rules, &[]).unwrap_or_else(|error| panic!("{error}"))
    }

    fn register_modules(&mut self, loaded: &[ModuleCode]) -> Result<(), Error> {
        let mut modules = std::mem::take(&mut self.modules);
        modules.retain(|linked| loaded.iter().all(|module| module.name != linked.name));
        modules.extend_from_slice(loaded);
        self.modules = sort_by_dependencies(modules)?;

        if !self.modules.is_empty() {
            self.resource::<Initialised>(INITIALISED);
        }
        for &module in &self.modules {
            let parts = module.register(&mut self.template)?;
            self.logic.add_module(module, parts);
        }
        Ok(())
    }

    /// Lets entities have a `T`.
    pub fn component<T: Plain>(&mut self, name: &'static str) -> &mut Self {
        self.template.add_component::<T>(name);
        self
    }

    /// Gives the world one `T`, which starts as its default. The one named `stats` is what
    /// `--json` reports.
    pub fn resource<T: Plain + Default>(&mut self, name: &'static str) -> &mut Self {
        self.template.add_plain_resource::<T>(name);
        self
    }

    /// Like [`resource`](Self::resource), for a type that copies and hashes itself.
    pub fn state<T: State>(&mut self, name: &'static str) -> &mut Self {
        self.template.add_resource(name, T::copy_from, T::hash);
        self.state_probes.push(T::probe);
        self
    }

    /// Reads what earlier versions stored as `old` into the component, resource or module `new`.
    /// For a field or a variant, use `#[serde(alias = "old")]`.
    pub fn renamed(&mut self, old: &'static str, new: &'static str) -> &mut Self {
        self.template.legacy_names_mut().rename(old, new);
        self
    }

    /// Lets files open without the component, resource or module that they hold as `name`.
    pub fn dropped(&mut self, name: &'static str) -> &mut Self {
        self.template.legacy_names_mut().drop_part(name);
        self
    }

    /// Lets files open without a `field` that they hold, at any depth, within the component or
    /// resource `name`, or within `"data"`, `"inputs"`, `"commands"` or `"profile"`.
    pub fn dropped_field(&mut self, name: &'static str, field: &'static str) -> &mut Self {
        self.template.legacy_names_mut().drop_field(name, field);
        self
    }

    /// Links a [`Module`] into the game.
    pub fn module<M: Module>(&mut self) -> &mut Self {
        self.modules.push(ModuleCode::of::<M>());
        self
    }

    /// Adds a console command, which only the host may give. `handler` gets the rest of the line at
    /// the start of a tick, on every peer, and returns what to print. It is first tried on a copy
    /// of the world, so one that fails or panics changes nothing. `help` reads as
    /// `"AMOUNT: heals everyone"`, or `"heals everyone"`.
    pub fn command(
        &mut self,
        name: &'static str,
        help: &'static str,
        handler: impl Fn(&Step<G>, &str) -> Result<String, String> + Send + Sync + 'static,
    ) -> &mut Self {
        self.logic.commands.push(ConsoleCommand { name, help, handler: Box::new(handler) });
        self
    }

    /// Adds the commands that scripts define. `list` gives the name and help of each. `dispatch`
    /// takes a name and the rest of the line, and returns `None` if there is no such command.
    #[doc(hidden)]
    pub fn scripted_commands(
        &mut self,
        list: fn(&World) -> Vec<(String, String)>,
        dispatch: impl Fn(&Step<G>, &str, &str) -> Option<Result<String, String>>
        + Send
        + Sync
        + 'static,
    ) {
        self.logic.scripted_commands =
            Some(ScriptedCommands { list, dispatch: Box::new(dispatch) });
    }

    /// Names the type of the game's definitions and map.
    pub fn data<D: GameData>(&mut self) -> &mut Self {
        self.logic.data = DataCodec::of::<D>();
        self
    }

    /// Refuses a world from a file or a peer that the systems could not cope with, such as one
    /// with an index out of range.
    pub fn check(&mut self, check: fn(&World) -> Result<(), String>) -> &mut Self {
        self.logic.checks.push(check);
        self
    }

    /// Runs when a hot reload has replaced the game's data, and is given the old. It repairs what
    /// refers to the data by index. An error refuses the reload, as a failed
    /// [`check`](Self::check) does.
    pub fn on_reload<D: GameData>(
        &mut self,
        migrate: fn(&Step<G>, &D) -> Result<(), String>,
    ) -> &mut Self {
        self.logic.reload_handlers.push(Box::new(move |step, old| {
            migrate(step, old.downcast_ref().expect("it is the game's type of data"))
        }));
        self
    }

    /// Has `add` run when the game and its modules have added all their other rules.
    #[doc(hidden)]
    pub fn add_last(&mut self, add: impl FnOnce(&mut Self) + 'static) {
        self.last_rules = Some(Box::new(add));
    }

    /// Adds a stage before all others, and a check of game data that is loaded from files. Returns
    /// the game's checks of worlds.
    #[doc(hidden)]
    pub fn add_first_stage(
        &mut self,
        name: &'static str,
        systems: impl Systems<G>,
        check_content: fn(&Content) -> Result<(), Error>,
    ) -> Vec<Check> {
        self.stage(name, systems);
        self.logic.stages.rotate_right(1);
        self.logic.check_content = check_content;
        self.logic.checks.clone()
    }

    /// Runs once, to fill a new world, and again for each [level](crate::WorldMut::next_level).
    pub fn setup(&mut self, system: impl Fn(&Step<G>) + Send + Sync + 'static) -> &mut Self {
        self.logic.setup.push(System::new(system));
        self
    }

    /// Adds a stage of systems to every tick. When its last system has run, events are delivered
    /// in the order sent and then despawned entities go.
    pub fn stage(&mut self, name: &'static str, systems: impl Systems<G>) -> &mut Self {
        self.logic.stages.push(Stage { name, systems: Vec::new() });
        systems.add_to(self);
        self
    }

    /// Adds a system to the last stage, or to a first one called `update`.
    pub fn system(&mut self, system: impl Fn(&Step<G>) + Send + Sync + 'static) -> &mut Self {
        self.add_system(System::new(system))
    }

    /// Like [`system`](Self::system), for one that a snapshot client also runs, to move what it
    /// [owns](crate::WorldMut::spawn_for) at once. There it finds only what is replicated and its
    /// own seat's input; its events are dropped, and the world's random numbers are not the host's.
    pub fn predicted_system(
        &mut self,
        system: impl Fn(&Step<G>) + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_system(System::new(system).predicted())
    }

    fn add_system(&mut self, system: System<G>) -> &mut Self {
        match self.logic.stages.last_mut() {
            Some(stage) => stage.systems.push(system),
            None => self.logic.stages.push(Stage { name: "update", systems: vec![system] }),
        }
        self
    }
}
