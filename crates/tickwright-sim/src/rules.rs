use crate::data_codec::{DataCodec, NoData};
use crate::ecs::{Added, ColumnCell, Removed};
use crate::state::ResourceCell;
use crate::step::Inputs;
use crate::{Content, Entity, Error, Game, GameData, Plain, State, StateHasher, Step, World};
use crate::{Interest, Owner, Replication, Seat};
use serde::{Serialize, de::DeserializeOwned};
use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

pub(crate) struct System<G> {
    run: Run<G>,
    predicted: bool,
}

type Run<G> = Box<dyn Fn(&Step<G>) + Send + Sync>;
type Listener<G> = Box<dyn Fn(&Step<G>, Option<Entity>, &dyn Any) + Send + Sync>;
type Check = fn(&World) -> Result<(), String>;
type Migration<G> = Box<dyn Fn(&Step<G>, &dyn Any) -> Result<(), String> + Send + Sync>;
type Closing<G> = Box<dyn FnOnce(&mut Rules<G>)>;

/// Everything about a game that the simulation needs: its types, and its systems in the order
/// in which they run.
///
/// The names given to components and resources are stored in saves and replays: keep them.
pub struct Rules<G> {
    pub(crate) template: World,
    pub(crate) logic: Logic<G>,
    closing: Option<Closing<G>>,
}

/// The part of [`Rules`] that runs.
pub(crate) struct Logic<G> {
    pub setup: Vec<System<G>>,
    pub stages: Vec<(&'static str, Vec<System<G>>)>,
    kinds: Vec<EventKind<G>>,
    pub checks: Vec<Check>,
    pub migrations: Vec<Migration<G>>,
    /// Refuses data that has just been loaded from files.
    pub vet: fn(&Content) -> Result<(), Error>,
    pub data: DataCodec,
    pub replication: Replication,
}

struct EventKind<G> {
    deliver: fn(&Step<G>, usize, &[Listener<G>]),
    listeners: Vec<Listener<G>>,
}

impl<G: Game> Rules<G> {
    /// `closing` adds the last of them, unless the game [has its own](Self::close_with).
    pub(crate) fn of_game(closing: fn(&mut Self)) -> Self {
        let logic = Logic {
            setup: Vec::new(),
            stages: Vec::new(),
            kinds: Vec::new(),
            checks: Vec::new(),
            migrations: Vec::new(),
            vet: |_| Ok(()),
            data: DataCodec::of::<NoData>(),
            replication: Replication::default(),
        };
        let mut rules = Self { template: World::empty(), logic, closing: None };
        rules.resource::<Inputs<G::Input>>("inputs");
        rules.component::<Owner>("owner");
        G::rules(&mut rules);
        rules.closing.take().unwrap_or(Box::new(closing))(&mut rules);
        if !rules.logic.replication.is_empty() {
            rules.logic.replication.add_component::<Owner>(&[], true);
        }
        rules
    }

    /// Lets entities have a `T`.
    pub fn component<T: Plain>(&mut self, name: &'static str) -> &mut Self {
        let schema = Arc::make_mut(&mut self.template.schema);
        claim(&mut schema.component_names, name, schema.components.add::<T>());
        self.template.columns.push(Box::new(ColumnCell::<T>::new(false)));
        self
    }

    /// Gives the world one `T`, which starts as its default. The one named `stats` is what
    /// `--json` reports.
    pub fn resource<T: Plain + Default>(&mut self, name: &'static str) -> &mut Self {
        let read =
            |world: &World| serde_json::to_value(&*world.resource::<T>()).unwrap_or_default();
        Arc::make_mut(&mut self.template.schema).plain_resources.push((name, read));
        self.add_resource::<T>(name, T::clone_from, |value, hasher| hasher.value(value))
    }

    /// Like [`component`](Self::component), for one that snapshot clients are sent.
    ///
    /// `steps` names fields whose floats are rounded, such as `("at", 0.25)`. These are
    /// interpolated, and cost nothing while they change by the same 128ths of a step in each tick. The rest is exact.
    /// An entity's owner is sent them exactly too, which is cheapest if they are whole steps.
    pub fn replicated<T: Plain>(
        &mut self,
        name: &'static str,
        steps: &'static [(&'static str, f32)],
    ) -> &mut Self {
        self.logic.replication.add_component::<T>(steps, false);
        self.component::<T>(name)
    }

    /// Like [`replicated`](Self::replicated), for a component that only the entity's
    /// [owner](crate::WorldMut::spawn_for) is sent.
    pub fn replicated_to_owner<T: Plain>(&mut self, name: &'static str) -> &mut Self {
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
        self.resource::<T>(name)
    }

    /// Hides entities from the snapshot client in a seat, or from a spectator, and ranks the rest.
    pub fn interest(&mut self, choose: fn(&World, Option<Seat>, &mut Interest)) -> &mut Self {
        self.logic.replication.interest = choose;
        self
    }

    /// Sets how many bytes of snapshots a client is sent in a second, at most 20,000. The default
    /// of 4,400 is under 6,000 with every header.
    pub fn snapshot_budget(&mut self, bytes_per_second: u32) -> &mut Self {
        self.logic.replication.budget = bytes_per_second;
        self
    }

    /// Like [`resource`](Self::resource), for a type that copies and hashes itself.
    pub fn state<T: State>(&mut self, name: &'static str) -> &mut Self {
        self.add_resource(name, T::copy_from, T::hash)
    }

    fn add_resource<T: Default + Serialize + DeserializeOwned + Send + 'static>(
        &mut self,
        name: &'static str,
        copy: fn(&mut T, &T),
        hash: fn(&T, &mut StateHasher),
    ) -> &mut Self {
        let schema = Arc::make_mut(&mut self.template.schema);
        claim(&mut schema.resource_names, name, schema.resources.add::<T>());
        self.template.resources.push(Box::new(ResourceCell {
            value: RefCell::default(),
            copy,
            hash,
        }));
        self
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
    /// refers to the data by place. An error refuses the reload, as a failed [`check`](Self::check) does.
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
        self.logic.setup.push(System { run: Box::new(system), predicted: false });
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
        self.add_system(System { run: Box::new(system), predicted: false })
    }

    /// Like [`system`](Self::system), for one that a snapshot client also runs, to move what it
    /// [owns](crate::WorldMut::spawn_for) at once. There it finds only what is replicated and its
    /// own seat's input; its events are dropped, and the world's random numbers are not the host's.
    pub fn predicted_system(
        &mut self,
        system: impl Fn(&Step<G>) + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_system(System { run: Box::new(system), predicted: true })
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

fn claim(names: &mut Vec<&'static str>, name: &'static str, number: usize) {
    assert!(!names.contains(&name), "the name `{name}` is registered twice");
    assert!(number == names.len(), "the type of `{name}` is registered twice");
    names.push(name);
}

fn deliver<G, E: 'static>(step: &Step<G>, kind: usize, listeners: &[Listener<G>]) {
    let (to, event) = step.events.take::<E>(kind);
    for listener in listeners {
        listener(step, to, &event);
        step.apply_waiting();
    }
}

impl<G> Logic<G> {
    pub fn run_stage(&self, step: &Step<G>, systems: &[System<G>]) {
        for system in systems.iter().filter(|system| system.predicted || !step.partial) {
            step.predicting.set(system.predicted);
            (system.run)(step);
            step.apply_waiting();
        }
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

/// The systems of a stage: a tuple of up to eight.
pub trait Systems<G> {
    #[doc(hidden)]
    fn add_to(self, rules: &mut Rules<G>);
}

macro_rules! systems {
    () => {};
    ($first:ident $($rest:ident)*) => {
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
