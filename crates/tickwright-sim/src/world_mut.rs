use crate::{
    Bundle, Cue, Entity, Outcome, Owner, Plain, Query, QueryBorrow, Scratch, Seat, World, WorldRng,
};
use std::{cell::RefMut, ops::Deref};

/// The right to change a [`World`]. Its methods take `&self`, so that a system can spawn, send
/// and use resources in the middle of a query.
pub struct WorldMut<'w>(&'w World);

impl<'w> WorldMut<'w> {
    pub(crate) fn new(world: &'w mut World) -> Self {
        Self(world)
    }

    /// Creates an entity from a tuple of components.
    #[inline]
    pub fn spawn(&self, components: impl Bundle) -> Entity {
        let entity = self.entities.borrow_mut().allocate();
        components.insert_into(self, entity);
        entity
    }

    /// Like [`spawn`](Self::spawn) for each, and several times as fast for many. The types of
    /// their components are borrowed while the iterator runs.
    pub fn spawn_all<B: Bundle>(&self, bundles: impl IntoIterator<Item = B>) -> Scratch<Entity> {
        B::spawn_all(self, bundles.into_iter())
    }

    /// Creates an entity with no components.
    #[doc(hidden)]
    pub fn spawn_empty(&self) -> Entity {
        self.entities.borrow_mut().allocate()
    }

    /// Creates an entity that belongs to `seat`, with an [`Owner`]. That seat's snapshot client
    /// gets it exactly, and predicts it.
    pub fn spawn_for(&self, seat: Seat, components: impl Bundle) -> Entity {
        let entity = self.spawn(components);
        let mut counts = self.spawned_for.borrow_mut();
        if counts.len() <= seat.index() {
            counts.resize(seat.index() + 1, 0);
        }
        let index = counts[seat.index()];
        counts[seat.index()] = index.wrapping_add(1);
        self.insert(entity, Owner { seat, tick: self.tick, index });
        entity
    }

    /// Removes `entity` at the end of the stage. Doing so twice is harmless.
    #[inline]
    pub fn despawn(&self, entity: Entity) {
        self.doomed.borrow_mut().push(entity);
    }

    /// Gives `entity` a component, or replaces it: at once, or when the running system returns
    /// if a `T` is borrowed. Does nothing to a dead entity.
    #[inline]
    pub fn insert<T: Plain>(&self, entity: Entity, component: T) {
        self.set(entity, Some(component));
    }

    /// Takes a component away, at the same moment as [`insert`](Self::insert) would add it.
    #[inline]
    pub fn remove<T: Plain>(&self, entity: Entity) {
        self.set::<T>(entity, None);
    }

    #[inline]
    fn set<T: Plain>(&self, entity: Entity, value: Option<T>) {
        if self.is_alive(entity) && !self.column_cell().set(entity, value, &self.events) {
            self.changes_wait.set(true);
        }
    }

    /// The `T` of `entity`, to change, if it is alive and has one.
    #[inline]
    pub fn get_mut<T: Plain>(&self, entity: Entity) -> Option<RefMut<'_, T>> {
        let found = RefMut::filter_map(self.column_mut::<T>(), |all| all.get_mut(entity.index));
        found.ok().filter(|_| self.is_alive(entity))
    }

    /// Reads or changes the entities that match `Q`.
    #[inline]
    pub fn query<Q: Query>(&self) -> QueryBorrow<'_, Q> {
        QueryBorrow::new(self)
    }

    /// The one `T` of the world, to change.
    #[inline]
    pub fn resource_mut<T: 'static>(&self) -> RefMut<'_, T> {
        self.resource_cell().try_borrow_mut().unwrap_or_else(|_| crate::world::borrowed::<T>())
    }

    /// The world's random numbers.
    pub fn rng(&self) -> WorldRng<'_> {
        WorldRng::new(&self.rng)
    }

    /// Sends an event to its [`listen`](crate::Rules::listen)ers, at the end of the stage.
    pub fn send<E: 'static>(&self, event: E) {
        self.events.send(None, event);
    }

    /// Sends an event to one entity's [`listen_on`](crate::Rules::listen_on)ers, at the end of
    /// the stage.
    pub fn send_to<E: 'static>(&self, entity: Entity, event: E) {
        self.events.send(Some(entity), event);
    }

    /// Asks for a sound or an effect.
    pub fn cue(&self, mut cue: Cue) {
        let source = cue.source.filter(|_| self.predicting.get());
        cue.predicted_by = source.and_then(|source| Some(self.get::<Owner>(source)?.seat));
        self.cues.borrow_mut().push(cue);
    }

    /// Has a line printed when this tick is confirmed.
    #[doc(hidden)]
    pub fn say(&self, line: crate::Line) {
        self.lines.borrow_mut().push(line);
    }

    /// Ends the match with this tick. `winner` is a team, or `None` for a draw. The first call
    /// decides.
    pub fn finish(&self, winner: Option<u16>) {
        self.outcome.set(self.outcome.get().or(Some(Outcome { winner })));
    }

    pub(crate) fn apply_waiting(&self) {
        if self.changes_wait.take() {
            self.columns.iter().for_each(|column| column.apply_waiting(&self.events));
        }
    }

    /// Carries out the despawns so far; false if there were none.
    pub(crate) fn bury_doomed(&self) -> bool {
        let mut doomed = self.doomed.borrow_mut();
        if doomed.is_empty() {
            return false;
        }
        let mut entities = self.entities.borrow_mut();
        doomed.retain(|&entity| {
            entities.is_alive(entity).then(|| entities.release(entity)).is_some()
        });
        self.columns.iter().for_each(|column| column.remove_all(&doomed, &self.events));
        doomed.clear();
        true
    }
}

impl Deref for WorldMut<'_> {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        self.0
    }
}
