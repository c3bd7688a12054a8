use crate::data_codec::DataCodec;
use crate::ecs::{Added, ColumnCell, Removed};
use crate::logic::{Check, Command, EventKind, Logic, Scripted, System, deliver};
use crate::module::{INITIALISED, Initialised, in_order};
use crate::step::Inputs;
use crate::{Content, Entity, Error, Game, GameData, Plain, State, Step, World};
use crate::{Interest, Module, ModuleCode, Owner, Priority, Seat};

type Closing<G> = Box<dyn FnOnce(&mut Rules<G>)>;

/// Everything about a game that the simulation needs: its types, and its systems in the order
/// in which they run.
///
/// The names given to components and resources are stored in saves and replays. A file that holds
/// a name or a field that the game does not read is refused, unless that is declared
/// [`renamed`](Self::renamed), [`dropped`](Self::dropped) or a [`dropped_field`](Self::dropped_field).
pub struct Rules<G> {
    pub(crate) template: World,
    pub(crate) logic: Logic<G>,
    pub(crate) modules: Vec<ModuleCode>,
    closing: Option<Closing<G>>,
}

impl<G: Game> Rules<G> {
    /// `closing` adds the last of them, unless the game [has its own](Self::close_with). Each of
    /// `loaded` takes the place of any module of its name that the game links.
    pub(crate) fn of_game(closing: fn(&mut Self), loaded: &[ModuleCode]) -> Result<Self, Error> {
        let mut rules = Self {
            template: World::empty(),
            logic: Logic::default(),
            modules: Vec::new(),
            closing: None,
        };
        rules.resource::<Inputs<G::Input>>("inputs");
        rules.component::<Owner>("owner");
        G::rules(&mut rules);
        rules.modules.retain(|it| loaded.iter().all(|other| other.name != it.name));
        rules.modules = in_order([&rules.modules, loaded].concat())?;
        if !rules.modules.is_empty() {
            rules.resource::<Initialised>(INITIALISED);
        }
        for module in &rules.modules {
            rules.logic.add_module(*module, module.parts(&mut rules.template)?);
        }
        rules.closing.take().unwrap_or(Box::new(closing))(&mut rules);
        if !rules.logic.replication.is_empty() {
            rules.logic.replication.add_component::<Owner>(&[], true);
        }
        Ok(rules)
    }

    /// With no modules but those that the game links, where a fault is the game's own bug.
    pub(crate) fn built_in(closing: fn(&mut Self)) -> Self {
        Self::of_game(closing, &[]).unwrap_or_else(|error| panic!("{error}"))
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

    /// Like [`component`](Self::component), for one that snapshot clients are sent.
    ///
    /// `steps` names fields whose floats are rounded, such as `("at", 0.25)`. These are
    /// interpolated, and cost nothing while they change by the same 128ths of a step in each tick.
    /// The rest is exact. An entity's owner is sent the rounded fields exactly too, which is
    /// cheapest if they are whole steps.
    pub fn replicated<T: Plain>(
        &mut self,
        name: &'static str,
        steps: &'static [(&'static str, f32)],
    ) -> &mut Self {
        self.logic.replication.add_component::<T>(steps, false);
        self.component::<T>(name)
    }

    /// Like [`replicated`](Self::replicated), for a component that is a secret of the entity's
    /// [owner](crate::WorldMut::spawn_for). Online, the game then runs only in snapshot mode.
    pub fn replicated_to_owner<T: Plain>(&mut self, name: &'static str) -> &mut Self {
        self.logic.replication.has_secret_components = true;
        self.replicated_for_prediction::<T>(name)
    }

    /// Like [`replicated_to_owner`](Self::replicated_to_owner), for a component that is no secret:
    /// only its owner's [predicted systems](Self::predicted_system) need it.
    pub fn replicated_for_prediction<T: Plain>(&mut self, name: &'static str) -> &mut Self {
        self.logic.replication.add_component::<T>(&[], true);
        self.component::<T>(name)
    }

    /// Like [`replicated`](Self::replicated), for a [`resource`](Self::resource).
    pub fn replicated_resource<T: Plain + Default>(
        &mut self,
        name: &'static str,
        steps: &'static [(&'static str, f32)],
    ) -> &mut Self {
        self.logic.replication.add_resource::<T>(steps);
        self.logic.replication.resources.push(name);
        self.resource::<T>(name)
    }

    /// Hides entities from a seat, or from a spectator, and ranks the rest. Online, the game then
    /// runs only in snapshot mode.
    pub fn interest(&mut self, choose: fn(&World, Option<Seat>, &mut Interest)) -> &mut Self {
        self.logic.replication.interest = Some(choose);
        self
    }

    /// Ranks entities for the snapshot client in a seat, or for a spectator, and hides none.
    pub fn priority(&mut self, rank: fn(&World, Option<Seat>, &mut Priority)) -> &mut Self {
        self.logic.replication.priority = rank;
        self
    }

    /// Names the lines that scripts keep on every screen, for those who run no scripts.
    #[doc(hidden)]
    pub fn banners(&mut self, list: fn(&World) -> Vec<String>) {
        self.logic.replication.banners = list;
    }

    /// Sets how many bytes of snapshots a client is sent in a second, at most 20,000. The default
    /// of 4,400 is under 6,000 with every header.
    pub fn snapshot_budget(&mut self, bytes_per_second: u32) -> &mut Self {
        self.logic.replication.budget = bytes_per_second;
        self
    }

    /// Like [`resource`](Self::resource), for a type that copies and hashes itself.
    pub fn state<T: State>(&mut self, name: &'static str) -> &mut Self {
        self.template.add_resource(name, T::copy_from, T::hash);
        self
    }

    /// Reads what earlier versions stored as `old` into the component, resource or module `new`.
    /// For a field or a variant, use `#[serde(alias = "old")]`.
    pub fn renamed(&mut self, old: &'static str, new: &'static str) -> &mut Self {
        self.template.retired().renamed.push((old, new));
        self
    }

    /// Lets files open without the component, resource or module that they hold as `name`.
    pub fn dropped(&mut self, name: &'static str) -> &mut Self {
        self.template.retired().dropped.push(name);
        self
    }

    /// Lets files open without a `field` that they hold, at any depth, within the component or
    /// resource `name`, or within `"data"`, `"inputs"` or `"commands"`.
    pub fn dropped_field(&mut self, name: &'static str, field: &'static str) -> &mut Self {
        self.template.retired().dropped_fields.push((name, field));
        self
    }

    /// Links a [`Module`] into the game.
    pub fn module<M: Module>(&mut self) -> &mut Self {
        self.modules.push(ModuleCode::of::<M>());
        self
    }

    /// Adds a console command, which only the host may give. `obey` gets the rest of the line at
    /// the start of a tick, on every peer, and returns what to print. It is first tried on a copy
    /// of the world, so one that fails or panics changes nothing. `help` reads as
    /// `"AMOUNT: heals everyone"`, or `"heals everyone"`.
    pub fn command(
        &mut self,
        name: &'static str,
        help: &'static str,
        obey: impl Fn(&Step<G>, &str) -> Result<String, String> + Send + Sync + 'static,
    ) -> &mut Self {
        self.logic.commands.push(Command { name, help, obey: Box::new(obey) });
        self
    }

    /// Adds the commands that scripts define: each name and help, and the way to run one.
    #[doc(hidden)]
    pub fn scripted_commands(
        &mut self,
        list: fn(&World) -> Vec<(String, String)>,
        obey: impl Fn(&Step<G>, &str, &str) -> Option<Result<String, String>> + Send + Sync + 'static,
    ) {
        self.logic.scripted = Some(Scripted { list, obey: Box::new(obey) });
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

    /// Runs when a hot reload has replaced the game's data, and is given the old. It mends what
    /// refers to the data by place. An error refuses the reload, as a failed
    /// [`check`](Self::check) does.
    pub fn on_reload<D: GameData>(
        &mut self,
        migrate: fn(&Step<G>, &D) -> Result<(), String>,
    ) -> &mut Self {
        self.logic.migrations.push(Box::new(move |step, old| {
            migrate(step, old.downcast_ref().expect("it is the game's type of data"))
        }));
        self
    }

    /// Has `add` run when the game has added all the rest.
    #[doc(hidden)]
    pub fn close_with(&mut self, add: impl FnOnce(&mut Self) + 'static) {
        self.closing = Some(Box::new(add));
    }

    /// Adds a stage before all others, and what vets data from files. Returns the game's checks.
    #[doc(hidden)]
    pub fn open_with(
        &mut self,
        name: &'static str,
        systems: impl Systems<G>,
        vet: fn(&Content) -> Result<(), Error>,
    ) -> Vec<Check> {
        self.stage(name, systems).logic.stages.rotate_right(1);
        self.logic.vet = vet;
        self.logic.checks.clone()
    }

    /// Runs once, to fill a new world.
    pub fn setup(&mut self, system: impl Fn(&Step<G>) + Send + Sync + 'static) -> &mut Self {
        self.logic.setup.push(System::new(system, false));
        self
    }

    /// Adds a stage of systems to every tick. When its last system has run, events are delivered
    /// in the order sent and then despawned entities go.
    pub fn stage(&mut self, name: &'static str, systems: impl Systems<G>) -> &mut Self {
        self.logic.stages.push((name, Vec::new()));
        systems.add_to(self);
        self
    }

    /// Adds a system to the last stage, or to a first one called `update`.
    pub fn system(&mut self, system: impl Fn(&Step<G>) + Send + Sync + 'static) -> &mut Self {
        self.add_system(System::new(system, false))
    }

    /// Like [`system`](Self::system), for one that a snapshot client also runs, to move what it
    /// [owns](crate::WorldMut::spawn_for) at once. There it finds only what is replicated and its
    /// own seat's input; its events are dropped, and the world's random numbers are not the host's.
    pub fn predicted_system(
        &mut self,
        system: impl Fn(&Step<G>) + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_system(System::new(system, true))
    }

    fn add_system(&mut self, system: System<G>) -> &mut Self {
        match self.logic.stages.last_mut() {
            Some((_, systems)) => systems.push(system),
            None => self.logic.stages.push(("update", vec![system])),
        }
        self
    }

    /// Hears every `E` that is [sent](crate::WorldMut::send).
    pub fn listen<E: Send + 'static>(
        &mut self,
        listener: impl Fn(&Step<G>, &E) + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_listener(move |step, to, event| {
            if to.is_none() {
                listener(step, event);
            }
        })
    }

    /// Hears every `E` that is [sent to](crate::WorldMut::send_to) an entity that has a `C`.
    pub fn listen_on<C: Plain, E: Send + 'static>(
        &mut self,
        listener: fn(&Step<G>, Entity, &E),
    ) -> &mut Self {
        self.add_listener(move |step, to, event| {
            if let Some(entity) = to.filter(|&entity| step.get::<C>(entity).is_some()) {
                listener(step, entity, event);
            }
        })
    }

    /// Hears, like an event, that an entity has gained a `C`.
    pub fn on_add<C: Plain>(&mut self, observer: fn(&Step<G>, Entity)) -> &mut Self {
        self.observe::<C, _>(move |step, entity, _: &Added<C>| observer(step, entity))
    }

    /// Hears, like an event, that an entity has lost a `C` or been despawned with it.
    pub fn on_remove<C: Plain>(&mut self, observer: fn(&Step<G>, Entity, &C)) -> &mut Self {
        self.observe::<C, _>(move |step, entity, gone: &Removed<C>| observer(step, entity, &gone.0))
    }

    fn observe<C: Plain, E: Send + 'static>(
        &mut self,
        observer: impl Fn(&Step<G>, Entity, &E) + Send + Sync + 'static,
    ) -> &mut Self {
        let at = self.template.schema.components.get::<C>();
        let at = at.expect("a component is registered before it is observed");
        self.template.columns[at] = Box::new(ColumnCell::<C>::new(true));
        self.add_listener(move |step, to, event| {
            observer(step, to.expect("a change names its entity"), event);
        })
    }

    fn add_listener<E: Send + 'static>(
        &mut self,
        listener: impl Fn(&Step<G>, Option<Entity>, &E) + Send + Sync + 'static,
    ) -> &mut Self {
        let kind = self.template.events.register::<E>();
        if kind == self.logic.kinds.len() {
            self.logic.kinds.push(EventKind { deliver: deliver::<G, E>, listeners: Vec::new() });
        }
        self.logic.kinds[kind].listeners.push(Box::new(move |step, to, event| {
            listener(step, to, event.downcast_ref().expect("a kind has one type"));
        }));
        self
    }
}

mod sealed {
    pub trait Sealed<G> {}
}

/// The systems of a stage: a tuple of up to eight.
#[diagnostic::on_unimplemented(
    message = "the systems of a stage are a tuple of up to eight, each a `fn(&Step<{G}>)`",
    note = "a tuple of one needs its comma: `rules.stage(\"name\", (system,))`"
)]
pub trait Systems<G>: sealed::Sealed<G> {
    #[doc(hidden)]
    fn add_to(self, rules: &mut Rules<G>);
}

macro_rules! systems {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<G, $first, $($rest),*> sealed::Sealed<G> for ($first, $($rest,)*)
        where
            $first: Fn(&Step<G>),
            $($rest: Fn(&Step<G>),)*
        {
        }

        impl<G: Game, $first, $($rest),*> Systems<G> for ($first, $($rest,)*)
        where
            $first: Fn(&Step<G>) + Send + Sync + 'static,
            $($rest: Fn(&Step<G>) + Send + Sync + 'static,)*
        {
            #[expect(non_snake_case)]
            fn add_to(self, rules: &mut Rules<G>) {
                let ($first, $($rest,)*) = self;
                rules.system($first)$(.system($rest))*;
            }
        }
        systems!($($rest)*);
    };
}
systems!(S0 S1 S2 S3 S4 S5 S6 S7);
