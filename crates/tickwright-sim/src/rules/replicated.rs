use crate::replica::Audience;
use crate::{Game, Interest, Plain, Priority, Rules, Seat, World};

/// What snapshot clients are sent.
impl<G: Game> Rules<G> {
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
        self.logic.replication.add_component::<T>(steps, Audience::Everyone);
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
        self.logic.replication.add_component::<T>(&[], Audience::Owner);
        self.component::<T>(name)
    }

    /// Like [`replicated`](Self::replicated), for a [`resource`](Self::resource).
    pub fn replicated_resource<T: Plain + Default>(
        &mut self,
        name: &'static str,
        steps: &'static [(&'static str, f32)],
    ) -> &mut Self {
        self.logic.replication.add_resource::<T>(name, steps);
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
}
