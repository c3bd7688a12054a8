use crate::Entity;

/// What one seat is shown, and in which order when a snapshot has no room for all.
/// Everything starts out visible, at a distance of 0.
#[derive(Default)]
pub struct Interest {
    /// By the entity's index; `None` for hidden.
    distances: Vec<Option<f32>>,
}

impl Interest {
    /// Keeps an entity, and the cues that it is the source of, from this seat. It has no effect
    /// on the seat's own.
    pub fn hide(&mut self, entity: Entity) {
        *self.slot(entity) = None;
    }

    /// Says how far from the player's attention an entity is, in any unit. The nearest go first.
    pub fn distance(&mut self, entity: Entity, distance: f32) {
        self.slot(entity).iter_mut().for_each(|slot| *slot = distance);
    }

    /// The distance of the entity with this index; `None` if it is hidden.
    #[doc(hidden)]
    pub fn of(&self, index: u32) -> Option<f32> {
        self.distances.get(index as usize).copied().unwrap_or(Some(0.0))
    }

    pub(super) fn reveal(&mut self, entity: Entity) {
        self.slot(entity).get_or_insert(0.0);
    }

    fn slot(&mut self, entity: Entity) -> &mut Option<f32> {
        let at = entity.index() as usize;
        self.distances.resize(self.distances.len().max(at + 1), Some(0.0));
        &mut self.distances[at]
    }
}

/// The order in which one snapshot client is told of things when there is not room for all.
/// Everything starts out at a distance of 0. Unlike an [`Interest`], it hides nothing.
#[derive(Default)]
pub struct Priority(pub(super) Interest);

impl Priority {
    /// Says how far from the player's attention an entity is, in any unit. The nearest go first.
    pub fn distance(&mut self, entity: Entity, distance: f32) {
        self.0.distance(entity, distance);
    }
}
