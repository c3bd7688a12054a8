//! The loadouts of a match's seats.

use super::Profile;
use crate::{Frame, Seat, World, WorldMut};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The name of the [`Loadouts`] resource.
pub(crate) const LOADOUTS: &str = "loadouts";

/// By seat. Copies of the world share it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Loadouts<L>(Arc<Vec<L>>);

impl World {
    /// What the player of `seat` has brought along from their [`Profile`]. It arrives in the tick
    /// in which they take the seat, so after the first level's setup, and is the default until
    /// then. A bot that stands in keeps it. Snapshot clients are not sent it.
    pub fn loadout<P: Profile>(&self, seat: Seat) -> P::Loadout {
        let Some(loadouts) = self.optional_resource::<Loadouts<P::Loadout>>() else {
            let name = std::any::type_name::<P>();
            panic!("`{name}` is not registered; add `rules.profile` to Game::rules");
        };
        loadouts.0.get(seat.index()).cloned().unwrap_or_default()
    }
}

/// Takes in a frame's loadouts. One that is not valid is dropped, the same way on every peer.
pub(super) fn apply<P: Profile>(world: &WorldMut, frame: &Frame) {
    for (seat, bytes) in &frame.loadouts {
        if seat.index() < world.seats.len()
            && let Ok(loadout) = super::codec::decode_loadout::<P>(bytes)
        {
            let mut loadouts = world.resource_mut::<Loadouts<P::Loadout>>();
            let by_seat = Arc::make_mut(&mut loadouts.0);
            by_seat.resize_with(world.seats.len(), Default::default);
            by_seat[seat.index()] = loadout;
        }
    }
}
