use crate::{Frame, Game, Seat, World, WorldMut};
use serde::{Deserialize, Serialize};
use std::{marker::PhantomData, ops::Deref};

/// Each seat's held input. It lives in the world, so that frames need only carry changes.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Inputs<I>(pub Vec<I>);

impl<I: Clone> Clone for Inputs<I> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

/// What a system is given: the world to change, and what the players want of this tick.
pub struct Step<'a, G> {
    world: WorldMut<'a>,
    frame: &'a Frame,
    game: PhantomData<fn() -> G>,
}

impl<'a, G: Game> Step<'a, G> {
    /// Applies the frame's changes of seats and inputs. Those that name no seat or do not decode
    /// are dropped, the same way on every peer.
    pub(crate) fn new(world: &'a mut World, frame: &'a Frame) -> Self {
        for (seat, occupant) in &frame.seats {
            if let Some(place) = world.seats.get_mut(seat.index()) {
                *place = occupant.clone();
            }
        }
        let world = WorldMut::new(world);
        let mut held = world.resource_mut::<Inputs<G::Input>>();
        held.0.resize_with(world.seats.len(), Default::default);
        let resets = frame.seats.iter().map(|(seat, _)| (seat, Some(G::Input::default())));
        let changes =
            frame.inputs.iter().map(|(seat, bytes)| (seat, postcard::from_bytes(bytes).ok()));
        for (seat, input) in resets.chain(changes) {
            if let (Some(place), Some(input)) = (held.0.get_mut(seat.index()), input) {
                *place = input;
            }
        }
        drop(held);
        Self { world, frame, game: PhantomData }
    }

    /// What `seat` is holding down.
    pub fn input(&self, seat: Seat) -> G::Input {
        self.resource::<Inputs<G::Input>>().0.get(seat.index()).cloned().unwrap_or_default()
    }

    /// This tick's one-shot orders. They come from other machines: check them.
    pub fn commands(&self) -> impl Iterator<Item = (Seat, G::Command)> {
        let seated = self.frame.commands.iter().filter(|(seat, _)| seat.index() < self.seats.len());
        seated.filter_map(|(seat, bytes)| Some((*seat, postcard::from_bytes(bytes).ok()?)))
    }
}

impl<'a, G> Deref for Step<'a, G> {
    type Target = WorldMut<'a>;

    #[inline]
    fn deref(&self) -> &WorldMut<'a> {
        &self.world
    }
}
