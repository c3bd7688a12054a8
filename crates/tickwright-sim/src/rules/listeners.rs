use crate::ecs::{Added, ColumnCell, Removed};
use crate::logic::EventKind;
use crate::{Entity, Game, Plain, Rules, Step};

/// Listening for events, and for components that come and go.
impl<G: Game> Rules<G> {
    /// Calls `listener` with every `E` that is [sent](crate::WorldMut::send).
    ///
    /// ```
    /// # use tickwright_sim::{fixture::*, *};
    /// # #[derive(Clone, Default, Serialize, Deserialize)]
    /// # struct Score { points: u32 }
    /// struct Goal {
    ///     points: u32,
    /// }
    ///
    /// fn rules(rules: &mut Rules<MyGame>) {
    ///     rules.resource::<Score>("score");
    ///     rules.system(|step| step.send(Goal { points: 3 }));
    ///     rules.listen(|step, goal: &Goal| step.resource_mut::<Score>().points += goal.points);
    /// }
    ///
    /// # let world = Match::with_rules(rules).world_after(2);
    /// // After two ticks:
    /// assert_eq!(world.resource::<Score>().points, 6);
    /// ```
    pub fn listen<E: Send + 'static>(
        &mut self,
        listener: impl Fn(&Step<G>, &E) + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_listener(move |step, target, event| {
            if target.is_none() {
                listener(step, event);
            }
        })
    }

    /// Calls `listener` with every `E` that is [sent to](crate::WorldMut::send_to) an entity that
    /// has a `C`.
    pub fn listen_on<C: Plain, E: Send + 'static>(
        &mut self,
        listener: fn(&Step<G>, Entity, &E),
    ) -> &mut Self {
        self.add_listener(move |step, target, event| {
            let Some(entity) = target else { return };
            let has_component = step.get::<C>(entity).is_some();
            if has_component {
                listener(step, entity, event);
            }
        })
    }

    /// Calls `observer`, as for an event, when an entity has gained a `C`.
    pub fn on_add<C: Plain>(&mut self, observer: fn(&Step<G>, Entity)) -> &mut Self {
        self.observe::<C, Added<C>>(move |step, entity, _| observer(step, entity))
    }

    /// Calls `observer`, as for an event, when an entity has lost a `C` or been despawned with it.
    pub fn on_remove<C: Plain>(&mut self, observer: fn(&Step<G>, Entity, &C)) -> &mut Self {
        self.observe::<C, Removed<C>>(move |step, entity, removed| {
            observer(step, entity, &removed.component);
        })
    }

    /// Has the column of `C` send events, and listens for those of type `E`.
    fn observe<C: Plain, E: Send + 'static>(
        &mut self,
        observer: impl Fn(&Step<G>, Entity, &E) + Send + Sync + 'static,
    ) -> &mut Self {
        let components = &self.template.schema.components;
        let number =
            components.get::<C>().expect("a component is registered before it is observed");
        self.template.columns[number] = Box::new(ColumnCell::<C>::observed());

        self.add_listener(move |step, target, event| {
            observer(step, target.expect("a change names its entity"), event);
        })
    }

    fn add_listener<E: Send + 'static>(
        &mut self,
        listener: impl Fn(&Step<G>, Option<Entity>, &E) + Send + Sync + 'static,
    ) -> &mut Self {
        let kind = self.template.events.register::<E>();
        if kind == self.logic.event_kinds.len() {
            self.logic.event_kinds.push(EventKind::of::<E>());
        }
        self.logic.event_kinds[kind].listeners.push(Box::new(move |step, target, event| {
            listener(step, target, event.downcast_ref().expect("a kind has one type"));
        }));
        self
    }
}
