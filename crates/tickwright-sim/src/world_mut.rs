use crate::ecs::Change;
use crate::world::panic_borrowed_twice;
use crate::{
    Bundle, Cue, Entity, Line, Outcome, Owner, Plain, Query, QueryBorrow, Scratch, Seat, World,
    WorldRng,
};
use std::{cell::RefMut, ops::Deref};

/// The right to change a [`World`]. Its methods take `&self`, so that a system can spawn, send
/// and use resources in the middle of a query.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Health { points: u32 }
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Shield;
/// fn add_hero(world: &WorldMut) -> Entity {
///     let hero = world.spawn((Health { points: 3 },));
///     world.insert(hero, Shield);
///     if let Some(mut health) = world.get_mut::<Health>(hero) {
///         health.points += 1;
///     }
///     hero
/// }
///
/// # let mut world = Match::with_rules(|rules| {
/// #     rules.component::<Health>("health").component::<Shield>("shield");
/// # }).world;
/// let hero = world.edit(add_hero);
/// assert_eq!(world.get::<Health>(hero).unwrap().points, 4);
/// assert!(world.get::<Shield>(hero).is_some());
/// ```
pub struct WorldMut<'w> {
    world: &'w World,
}

impl<'w> WorldMut<'w> {
    pub(crate) fn new(world: &'w mut World) -> Self {
        Self { world }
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
    ///
    /// ```
    /// # use tickwright_sim::{fixture::*, *};
    /// # #[derive(Clone, Serialize, Deserialize)]
    /// # struct Health { points: u32 }
    /// # let mut world = Match::with_rules(|rules| {
    /// #     rules.component::<Health>("health");
    /// # }).world;
    /// let bundles = (1..=100).map(|points| (Health { points },));
    /// let crowd = world.edit(|world| world.spawn_all(bundles));
    /// assert_eq!(crowd.len(), 100);
    /// assert_eq!(world.get::<Health>(crowd[0]).unwrap().points, 1);
    /// ```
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
        self.pending_despawns.borrow_mut().push(entity);
    }

    /// Gives `entity` a component, or replaces it: at once, or when the running system returns
    /// if a `T` is borrowed. Does nothing to a dead entity.
    #[inline]
    pub fn insert<T: Plain>(&self, entity: Entity, component: T) {
        self.change(entity, Change::Insert(component));
    }

    /// Takes a component away, at the same moment as [`insert`](Self::insert) would add it.
    #[inline]
    pub fn remove<T: Plain>(&self, entity: Entity) {
        self.change::<T>(entity, Change::Remove);
    }

    #[inline]
    fn change<T: Plain>(&self, entity: Entity, change: Change<T>) {
        if !self.is_alive(entity) {
            return;
        }
        let is_applied = self.column_cell().apply_or_defer(entity, change, &self.events);
        if !is_applied {
            self.has_deferred_changes.set(true);
        }
    }

    /// The `T` of `entity`, to change, if it is alive and has one.
    #[inline]
    pub fn get_mut<T: Plain>(&self, entity: Entity) -> Option<RefMut<'_, T>> {
        let column = self.column_mut::<T>();
        let component = RefMut::filter_map(column, |column| column.get_mut(entity.index)).ok()?;
        if self.is_alive(entity) { Some(component) } else { None }
    }

    /// Reads or changes the entities that match `Q`.
    #[inline]
    pub fn query<Q: Query>(&self) -> QueryBorrow<'_, Q> {
        QueryBorrow::new(self)
    }

    /// The one `T` of the world, to change.
    #[inline]
    pub fn resource_mut<T: 'static>(&self) -> RefMut<'_, T> {
        self.resource_cell().try_borrow_mut().unwrap_or_else(|_| panic_borrowed_twice::<T>())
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
        cue.predicted_by = match cue.source {
            Some(source) if self.predicting.get() => {
                self.get::<Owner>(source).map(|owner| owner.seat)
            }
            _ => None,
        };
        self.cues.borrow_mut().push(cue);
    }

    /// Has a line printed when this tick is confirmed.
    #[doc(hidden)]
    pub fn say(&self, line: Line) {
        self.lines.borrow_mut().push(line);
    }

    /// Ends the match with this tick. `winner` is a team, or `None` for a draw. The first call
    /// decides.
    pub fn finish(&self, winner: Option<u16>) {
        if self.outcome.get().is_none() {
            self.outcome.set(Some(Outcome { winner }));
        }
    }

    /// Carries out the inserts and removals that found their columns borrowed.
    pub(crate) fn apply_deferred(&self) {
        if self.has_deferred_changes.take() {
            for column in &self.columns {
                column.apply_deferred(&self.events);
            }
        }
    }

    /// Carries out the despawns so far. Returns whether there were any.
    pub(crate) fn apply_despawns(&self) -> bool {
        let mut despawned = self.pending_despawns.borrow_mut();
        if despawned.is_empty() {
            return false;
        }

        // An entity that is listed twice is dead by its second turn.
        let mut entities = self.entities.borrow_mut();
        despawned.retain(|&entity| {
            let is_alive = entities.is_alive(entity);
            if is_alive {
                entities.release(entity);
            }
            is_alive
        });

        for column in &self.columns {
            column.remove_all(&despawned, &self.events);
        }
        despawned.clear();
        true
    }
}

impl Deref for WorldMut<'_> {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        self.world
    }
}
