use crate::profile::{LOADOUTS, Loadouts};
use crate::schema::{TypeRole, panic_unregistered};
use crate::{Game, Plain, Profile, ProfileCodec, Rules};

/// What outlasts a level, or a match.
impl<G: Game> Rules<G> {
    /// Has a resource, which is registered already, keep its value at a
    /// [change of level](crate::WorldMut::next_level). The others start again as their defaults.
    pub fn carry_resource<T: 'static>(&mut self) -> &mut Self {
        let Some(number) = self.template.schema.resources.get::<T>() else {
            panic_unregistered::<T>(TypeRole::Resource)
        };
        self.logic.carried.resources.push(number);
        self
    }

    /// Has each entity with a `T` go on into the next level, with its id and all its components.
    /// The setup finds it there, and puts it in its place.
    pub fn carry_entities_with<T: Plain>(&mut self) -> &mut Self {
        self.logic.carried.entities.push(|world, entity| world.get::<T>(entity).is_some());
        self
    }

    /// Names the type of what the game keeps about each player.
    pub fn profile<P: Profile>(&mut self) -> &mut Self {
        self.logic.profile = Some(ProfileCodec::of::<P>());
        self.resource::<Loadouts<P::Loadout>>(LOADOUTS);
        self.carry_resource::<Loadouts<P::Loadout>>()
    }
}
