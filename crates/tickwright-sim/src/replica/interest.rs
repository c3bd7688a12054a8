use crate::Entity;

/// What one seat is shown, and in which order when a snapshot has no room for all.
/// Everything starts out visible, at a distance of 0.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Ship { seat: Seat, is_cloaked: bool }
/// fn rules(rules: &mut Rules<MyGame>) {
///     rules.replicated::<Ship>("ship", &[]);
///     rules.interest(hide_cloaked_ships);
/// }
///
/// fn hide_cloaked_ships(world: &World, seat: Option<Seat>, interest: &mut Interest) {
///     for (entity, ship) in &mut world.query::<(Entity, &Ship)>() {
///         if ship.is_cloaked && Some(ship.seat) != seat {
///             interest.hide(entity);
///         }
///     }
/// }
///
/// # let Match { program, mut world } = Match::with_rules(rules);
/// # let ship = world.edit(|world| world.spawn((Ship { seat: Seat(0), is_cloaked: true },)));
/// # let replication = program.replication();
/// # let world_shown_to = |seat| {
/// #     let interest = replication.interest(&world, &[seat]).unwrap();
/// #     replication.view(&world, &[seat], &interest).unwrap()
/// # };
/// // While the ship of seat 0 is cloaked:
/// assert!(world_shown_to(Seat(0)).is_alive(ship));
/// assert!(!world_shown_to(Seat(1)).is_alive(ship));
/// ```
#[derive(Default)]
pub struct Interest {
    /// By the entity's index; `None` for hidden.
    distances: Vec<Option<f32>>,
}

impl Interest {
    /// One that need not grow for entities below this index.
    pub(super) fn with_limit(index_limit: u32) -> Self {
        Self { distances: vec![Some(0.0); index_limit as usize] }
    }

    /// Keeps an entity, and the cues that it is the source of, from this seat. It has no effect
    /// on the seat's own.
    pub fn hide(&mut self, entity: Entity) {
        *self.slot(entity) = None;
    }

    /// Says how far from the player's attention an entity is, in any unit. The nearest go first.
    #[inline]
    pub fn distance(&mut self, entity: Entity, distance: f32) {
        if let Some(current) = self.slot(entity) {
            *current = distance;
        }
    }

    /// The distance of the entity with this index; `None` if it is hidden.
    #[doc(hidden)]
    #[inline]
    pub fn of(&self, index: u32) -> Option<f32> {
        self.distances.get(index as usize).copied().unwrap_or(Some(0.0))
    }

    /// Adds what another seat is shown. The nearer distance counts.
    pub(super) fn merge(&mut self, mut other: Self) {
        let length = self.distances.len().max(other.distances.len());
        self.distances.resize(length, Some(0.0));
        other.distances.resize(length, Some(0.0));
        for (ours, theirs) in self.distances.iter_mut().zip(other.distances) {
            if theirs.is_some_and(|theirs| ours.is_none_or(|ours| theirs.abs() < ours.abs())) {
                *ours = theirs;
            }
        }
    }

    pub(super) fn reveal(&mut self, entity: Entity) {
        self.slot(entity).get_or_insert(0.0);
    }

    #[inline]
    fn slot(&mut self, entity: Entity) -> &mut Option<f32> {
        let index = entity.index() as usize;
        if self.distances.len() <= index {
            self.distances.resize(index + 1, Some(0.0));
        }
        &mut self.distances[index]
    }
}

/// The order in which one snapshot client is told of things when there is not room for all.
/// Everything starts out at a distance of 0. Unlike an [`Interest`], it hides nothing.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Rock { at: Vec2 }
/// fn rules(rules: &mut Rules<MyGame>) {
///     rules.replicated::<Rock>("rock", &[("at", 0.25)]);
///     rules.priority(centre_first);
/// }
///
/// fn centre_first(world: &World, _: Option<Seat>, priority: &mut replication::Priority) {
///     for (entity, rock) in &mut world.query::<(Entity, &Rock)>() {
///         priority.distance(entity, rock.at.length());
///     }
/// }
/// # let Match { program, mut world } = Match::with_rules(rules);
/// # let rock = world.edit(|world| world.spawn((Rock { at: Vec2::new(3.0, 4.0) },)));
/// # assert_eq!(program.replication().interest(&world, &[]).unwrap().of(rock.index()), Some(5.0));
/// ```
#[derive(Default)]
pub struct Priority {
    pub(super) interest: Interest,
}

impl Priority {
    /// Says how far from the player's attention an entity is, in any unit. The nearest go first.
    #[inline]
    pub fn distance(&mut self, entity: Entity, distance: f32) {
        self.interest.distance(entity, distance);
    }
}
