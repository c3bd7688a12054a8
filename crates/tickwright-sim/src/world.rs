use crate::ecs::{AnyColumn, Column, ColumnCell, Entities, Events};
use crate::schema::{Kind, Schema, unregistered};
use crate::state::{AnyResource, ResourceCell, from_cbor};
use crate::{Content, Cue, Entity, GameData, Occupant, Plain, QueryBorrow, ReadOnly};
use crate::{Line, Rng, Seat, StateHasher, Tick, Value, WorldMut};
use serde::{Deserialize, Serialize};
use std::any::{Any, type_name};
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::sync::Arc;

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The winning team, or `None` for a draw.
    pub winner: Option<u16>,
}

/// All the state of a match. Through `&World` it can only be read.
///
/// Components and resources are borrowed like a `RefCell`'s value: any number of readers of a
/// type, or one writer. Breaking that rule, or naming a type that the game's
/// [`Rules`](crate::Rules) do not register, is a bug and panics with the type's name.
pub struct World {
    pub(crate) schema: Arc<Schema>,
    pub(crate) content: Content,
    pub(crate) tick: Tick,
    pub(crate) rng: RefCell<Rng>,
    pub(crate) seats: Vec<Occupant>,
    pub(crate) outcome: Cell<Option<Outcome>>,
    pub(crate) entities: RefCell<Entities>,
    pub(crate) columns: Vec<Box<dyn AnyColumn>>,
    pub(crate) resources: Vec<Box<dyn AnyResource>>,
    /// Whether it is what a snapshot client knows.
    pub(crate) partial: bool,
    // The rest lives within a tick and is not state.
    pub(crate) events: Events,
    pub(crate) doomed: RefCell<Vec<Entity>>,
    pub(crate) changes_wait: Cell<bool>,
    pub(crate) cues: RefCell<Vec<Cue>>,
    /// Copied, though, since under rollback it is a copy that is confirmed.
    pub(crate) lines: RefCell<Vec<Line>>,
    /// Whether the running system is a predicted one.
    pub(crate) predicting: Cell<bool>,
    /// By seat, how many entities were spawned for it.
    pub(crate) spawned_for: RefCell<Vec<u16>>,
}

impl World {
    /// A world with no types, which [`Rules`](crate::Rules) adds them to.
    pub(crate) fn empty() -> Self {
        Self {
            schema: Arc::default(),
            content: Content {
                bytes: Arc::default(),
                hash: 0,
                data_hash: 0,
                value: Arc::new(()),
                library: 0,
                luggage: Arc::default(),
            },
            tick: Tick(0),
            rng: RefCell::new(Rng::new(0)),
            seats: Vec::new(),
            outcome: Cell::default(),
            entities: RefCell::default(),
            columns: Vec::new(),
            resources: Vec::new(),
            events: Events::default(),
            doomed: RefCell::default(),
            changes_wait: Cell::default(),
            cues: RefCell::default(),
            lines: RefCell::default(),
            partial: false,
            predicting: Cell::default(),
            spawned_for: RefCell::default(),
        }
    }

    /// A world of the same types with nothing in it.
    pub(crate) fn blank(&self, content: &Content) -> Self {
        Self {
            schema: self.schema.clone(),
            content: content.clone(),
            columns: self.columns.iter().map(|column| column.blank()).collect(),
            resources: self.resources.iter().map(|resource| resource.blank()).collect(),
            events: self.events.blank(),
            ..Self::empty()
        }
    }

    /// The tick being simulated, or between ticks the last one.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Every seat of the match, taken or not.
    pub fn seats(&self) -> impl ExactSizeIterator<Item = Seat> + Clone + use<> {
        (0..self.seats.len() as u16).map(Seat)
    }

    /// Who plays `seat`.
    pub fn occupant(&self, seat: Seat) -> &Occupant {
        self.seats.get(seat.index()).unwrap_or(&Occupant::Empty)
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome.get()
    }

    /// The match's definitions and map.
    pub fn data<D: GameData>(&self) -> &D {
        crate::data_codec::typed(&self.content).unwrap_or_else(|| unregistered::<D>(Kind::Data))
    }

    /// How many entities there are.
    pub fn entity_count(&self) -> usize {
        self.entities.borrow().count()
    }

    /// Whether `entity` exists. A despawned one does until the end of the stage.
    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.entities.borrow().is_alive(entity)
    }

    /// The `T` of `entity`, if it is alive and has one.
    #[inline]
    pub fn get<T: Plain>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        let found = Ref::filter_map(self.column::<T>(), |column| column.get(entity.index));
        found.ok().filter(|_| self.is_alive(entity))
    }

    /// Reads the entities that match `Q`.
    #[inline]
    pub fn query<Q: ReadOnly>(&self) -> QueryBorrow<'_, Q> {
        QueryBorrow::new(self)
    }

    /// The one `T` of the world.
    #[inline]
    pub fn resource<T: 'static>(&self) -> Ref<'_, T> {
        self.resource_cell().try_borrow().unwrap_or_else(|_| borrowed::<T>())
    }

    /// Changes the world from outside the rules, as a test or a tool may. Peers do not hear of
    /// it, and observers only at the next tick.
    pub fn edit<R>(&mut self, change: impl FnOnce(&WorldMut) -> R) -> R {
        let world = WorldMut::new(self);
        let result = change(&world);
        world.apply_waiting();
        world.bury_doomed();
        result
    }

    /// The same number on every machine for the same state.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        hasher.value(&(self.tick, self.content.data_hash, &self.rng, &self.seats, &self.outcome));
        self.entities.borrow().hash(&mut hasher);
        self.columns.iter().for_each(|column| column.hash(&mut hasher));
        self.resources.iter().for_each(|resource| resource.hash(&mut hasher));
        hasher.finish()
    }

    /// Whether it holds only what is replicated, as on a snapshot client. Such a world cannot be
    /// saved or stepped, and its hash means nothing.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// The game data that this world names by hash.
    #[doc(hidden)]
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The cues of the last tick that this world was stepped through.
    #[doc(hidden)]
    pub fn cues(&self) -> Ref<'_, [Cue]> {
        Ref::map(self.cues.borrow(), Vec::as_slice)
    }

    /// What was said in the last tick.
    #[doc(hidden)]
    pub fn lines(&self) -> Ref<'_, [Line]> {
        Ref::map(self.lines.borrow(), Vec::as_slice)
    }

    /// The one `T` of the world, if the game has registered it.
    #[doc(hidden)]
    pub fn optional_resource<T: 'static>(&self) -> Option<Ref<'_, T>> {
        self.schema.resources.get::<T>().map(|_| self.resource())
    }

    /// The resource registered as `name`, without its type.
    #[doc(hidden)]
    pub fn describe_resource(&self, name: &str) -> Option<Value> {
        let at = self.schema.resource_names.iter().position(|known| *known == name)?;
        from_cbor(&self.resources[at].encode()).ok()
    }

    #[inline]
    pub(crate) fn column_cell<T: Plain>(&self) -> &ColumnCell<T> {
        let found = self.schema.components.get::<T>();
        let found = found.and_then(|at| (&*self.columns[at] as &dyn Any).downcast_ref());
        found.unwrap_or_else(|| unregistered::<T>(Kind::Component))
    }

    #[inline]
    pub(crate) fn column<T: Plain>(&self) -> Ref<'_, Column<T>> {
        self.column_cell().column.try_borrow().unwrap_or_else(|_| borrowed::<T>())
    }

    #[inline]
    pub(crate) fn column_mut<T: Plain>(&self) -> RefMut<'_, Column<T>> {
        self.column_cell().column.try_borrow_mut().unwrap_or_else(|_| borrowed::<T>())
    }

    #[inline]
    pub(crate) fn resource_cell<T: 'static>(&self) -> &RefCell<T> {
        let found = self.schema.resources.get::<T>();
        let found = found.and_then(|at| (&*self.resources[at] as &dyn Any).downcast_ref());
        let cell: &ResourceCell<T> = found.unwrap_or_else(|| unregistered::<T>(Kind::Resource));
        &cell.value
    }
}

/// A copy is exact: it iterates in the same order and hands out the same ids. `clone_from`
/// reuses the memory of the world that it overwrites.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = self.blank(&self.content);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.schema, &other.schema) || self.content.hash != other.content.hash {
            *self = other.blank(&other.content);
        }
        self.tick = other.tick;
        self.partial = other.partial;
        self.rng.get_mut().clone_from(&other.rng.borrow());
        self.seats.clone_from(&other.seats);
        self.outcome.set(other.outcome.get());
        self.entities.get_mut().copy_from(&other.entities.borrow());
        for (ours, theirs) in self.columns.iter_mut().zip(&other.columns) {
            ours.copy_from(&**theirs);
        }
        for (ours, theirs) in self.resources.iter_mut().zip(&other.resources) {
            ours.copy_from(&**theirs);
        }
        // A tick that panicked leaves these behind.
        self.events.clear();
        self.doomed.get_mut().clear();
        self.cues.get_mut().clear();
        self.lines.get_mut().clone_from(&other.lines.borrow());
    }
}

#[cold]
pub(crate) fn borrowed<T>() -> ! {
    panic!(
        "`{}` is borrowed twice, once to be changed; end the first borrow sooner",
        type_name::<T>()
    )
}
