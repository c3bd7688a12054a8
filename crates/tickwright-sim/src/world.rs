use crate::ecs::{AnyColumn, Column, ColumnCell, Entities, Events};
use crate::schema::{Schema, TypeRole, panic_unregistered};
use crate::state::{AnyResource, Mutability, ResourceCell, Tracked, from_cbor};
use crate::{
    Content, Cue, Entity, GameData, Level, Line, Occupant, Plain, QueryBorrow, ReadOnly, Rng, Seat,
    StateHasher, Tick, Value, WorldMut,
};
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
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Health {
///     points: u32,
/// }
///
/// # let mut world = Match::with_rules(|rules| {
/// #     rules.component::<Health>("health");
/// # }).world;
/// let hero = world.edit(|world| world.spawn((Health { points: 3 },)));
/// assert_eq!(world.get::<Health>(hero).unwrap().points, 3);
///
/// // A copy is exact, which is what rollback rests on.
/// let before = world.clone();
/// assert_eq!(world.hash(), before.hash());
///
/// world.edit(|world| world.despawn(hero));
/// assert!(!world.is_alive(hero));
/// assert!(before.is_alive(hero));
/// ```
pub struct World {
    pub(crate) schema: Arc<Schema>,
    pub(crate) content: Content,
    pub(crate) tick: Tick,
    pub(crate) rng: RefCell<Rng>,
    pub(crate) seats: Vec<Occupant>,
    pub(crate) outcome: Cell<Option<Outcome>>,
    pub(crate) level: RefCell<Level>,
    pub(crate) entities: Tracked<Entities>,
    /// One for each type of component, in the order of the schema.
    pub(crate) columns: Vec<Box<dyn AnyColumn>>,
    /// One for each type of resource, in the order of the schema.
    pub(crate) resources: Vec<Box<dyn AnyResource>>,
    /// Whether it holds only what a snapshot client is sent.
    pub(crate) partial: bool,

    // The rest lives within a tick and is not state.
    pub(crate) events: Events,
    pub(crate) pending_despawns: RefCell<Vec<Entity>>,
    /// Whether any column has deferred changes.
    pub(crate) has_deferred_changes: Cell<bool>,
    pub(crate) cues: RefCell<Vec<Cue>>,
    /// Unlike the rest these are copied, since under rollback it is a copy that is confirmed.
    pub(crate) lines: RefCell<Vec<Line>>,
    /// Whether the running system is a predicted one.
    pub(crate) predicting: Cell<bool>,
    /// How many entities were spawned for each seat in this tick.
    pub(crate) spawned_for: RefCell<Vec<u16>>,
}

impl World {
    /// A world with no types, which [`Rules`](crate::Rules) adds them to.
    pub(crate) fn empty() -> Self {
        Self {
            schema: Arc::default(),
            content: Content::placeholder(),
            tick: Tick(0),
            rng: RefCell::new(Rng::new(0)),
            seats: Vec::new(),
            outcome: Cell::default(),
            level: RefCell::default(),
            entities: Tracked::new(Entities::default(), Mutability::Exclusive),
            columns: Vec::new(),
            resources: Vec::new(),
            events: Events::default(),
            pending_despawns: RefCell::default(),
            has_deferred_changes: Cell::default(),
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

    /// Advances the tick, and clears what the last one left for its readers.
    pub(crate) fn begin_tick(&mut self) {
        self.tick = self.tick + 1;
        self.spawned_for.get_mut().clear();
        self.cues.get_mut().clear();
        self.lines.get_mut().clear();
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

    /// Puts in the seats those who are about to take them, in a copy that is only drawn.
    #[doc(hidden)]
    pub fn show_occupants(&mut self, roster: &[Occupant]) {
        for (seat, occupant) in self.seats.iter_mut().zip(roster) {
            seat.clone_from(occupant);
        }
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome.get()
    }

    /// The match's definitions and map.
    pub fn data<D: GameData>(&self) -> &D {
        self.content.data().unwrap_or_else(|| panic_unregistered::<D>(TypeRole::Data))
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
        let column = self.column::<T>();
        let component = Ref::filter_map(column, |column| column.get(entity.index)).ok()?;
        if self.is_alive(entity) { Some(component) } else { None }
    }

    /// Reads the entities that match `Q`.
    #[inline]
    pub fn query<Q: ReadOnly>(&self) -> QueryBorrow<'_, Q> {
        QueryBorrow::new(self)
    }

    /// The one `T` of the world.
    #[inline]
    pub fn resource<T: 'static>(&self) -> Ref<'_, T> {
        self.resource_cell().try_borrow().unwrap_or_else(|_| panic_borrowed_twice::<T>())
    }

    /// Changes the world from outside the rules, as a test or a tool may. Peers are not told,
    /// and observers run only at the next tick.
    pub fn edit<R>(&mut self, change: impl FnOnce(&WorldMut) -> R) -> R {
        let world = WorldMut::new(self);
        let result = change(&world);
        world.apply_deferred();
        world.apply_despawns();
        result
    }

    /// The same number on every machine for the same state.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        hasher.value(&(self.tick, self.content.data_hash, &self.rng, &self.seats, &self.outcome));
        if !self.level.borrow().is_first_and_only() {
            hasher.value(&self.level);
        }

        // Each part keeps its digest until it changes.
        let mut part_hasher = StateHasher::default();
        hasher.value(&self.entities.digest(&mut part_hasher, Entities::hash));
        for column in &self.columns {
            hasher.value(&column.digest(&mut part_hasher));
        }
        for resource in &self.resources {
            hasher.value(&resource.digest(&mut part_hasher));
        }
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

    /// The lines that the last tick produced.
    #[doc(hidden)]
    pub fn lines(&self) -> Ref<'_, [Line]> {
        Ref::map(self.lines.borrow(), Vec::as_slice)
    }

    /// The one `T` of the world, if the game has registered it.
    #[doc(hidden)]
    pub fn optional_resource<T: 'static>(&self) -> Option<Ref<'_, T>> {
        let is_registered = self.schema.resources.get::<T>().is_some();
        if is_registered { Some(self.resource()) } else { None }
    }

    /// The resource registered as `name`, without its type.
    #[doc(hidden)]
    pub fn describe_resource(&self, name: &str) -> Option<Value> {
        let number = self.schema.resource_number(name)?;
        from_cbor(&self.resources[number].encode()).ok()
    }

    #[inline]
    pub(crate) fn column_cell<T: Plain>(&self) -> &ColumnCell<T> {
        if let Some(number) = self.schema.components.get::<T>()
            && let Some(cell) = (&*self.columns[number] as &dyn Any).downcast_ref()
        {
            return cell;
        }
        panic_unregistered::<T>(TypeRole::Component)
    }

    #[inline]
    pub(crate) fn column<T: Plain>(&self) -> Ref<'_, Column<T>> {
        self.column_cell().column.try_borrow().unwrap_or_else(|_| panic_borrowed_twice::<T>())
    }

    #[inline]
    pub(crate) fn column_mut<T: Plain>(&self) -> RefMut<'_, Column<T>> {
        self.column_cell().column.try_borrow_mut().unwrap_or_else(|_| panic_borrowed_twice::<T>())
    }

    #[inline]
    pub(crate) fn resource_cell<T: 'static>(&self) -> &Tracked<T> {
        if let Some(number) = self.schema.resources.get::<T>()
            && let Some(ResourceCell { value, .. }) =
                (&*self.resources[number] as &dyn Any).downcast_ref()
        {
            return value;
        }
        panic_unregistered::<T>(TypeRole::Resource)
    }
}

/// A copy is exact: it iterates in the same order and hands out the same ids. `clone_from`
/// reuses the memory of the world that it overwrites, and skips each type that neither world has
/// borrowed to change since they were last alike.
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
        self.level.get_mut().clone_from(&other.level.borrow());
        self.entities.copy_from(&other.entities, Entities::copy_from);
        for (ours, theirs) in self.columns.iter_mut().zip(&other.columns) {
            ours.copy_from(&**theirs);
        }
        for (ours, theirs) in self.resources.iter_mut().zip(&other.resources) {
            ours.copy_from(&**theirs);
        }
        self.lines.get_mut().clone_from(&other.lines.borrow());

        // A tick that panicked leaves these behind.
        self.events.clear();
        self.pending_despawns.get_mut().clear();
        self.cues.get_mut().clear();
    }
}

#[cold]
pub(crate) fn panic_borrowed_twice<T>() -> ! {
    panic!(
        "`{}` is borrowed twice, once to be changed; end the first borrow sooner",
        type_name::<T>()
    )
}
