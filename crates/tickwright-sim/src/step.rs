use crate::{Frame, Game, Plain, Seat, World, WorldMut};
use serde::{Deserialize, Serialize};
use std::{marker::PhantomData, ops::Deref};

/// Each seat's held input. It lives in the world, so that frames need only carry changes.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Inputs<I>(Vec<I>);

/// Written out, since a derived `clone_from` would allocate.
impl<I: Clone> Clone for Inputs<I> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

impl<I: Plain + Default> Inputs<I> {
    /// Resets the input of each seat that changes hands, and then applies the frame's inputs.
    fn apply(&mut self, frame: &Frame, seat_count: usize) {
        let Self(held) = self;
        held.resize_with(seat_count, I::default);

        for (seat, _) in &frame.seats {
            if let Some(input) = held.get_mut(seat.index()) {
                *input = I::default();
            }
        }
        for (seat, bytes) in &frame.inputs {
            if let Some(input) = held.get_mut(seat.index())
                && let Ok(new_input) = postcard::from_bytes(bytes)
            {
                *input = new_input;
            }
        }
    }
}

/// What a system is given: the world to change, and what the players want of this tick. It derefs
/// to [`WorldMut`], and through that to [`World`].
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Default)]
/// # struct Race;
/// # impl Game for Race {
/// #     const NAME: &str = "race";
/// #     type Input = bool;
/// #     type Command = ();
/// #     fn rules(rules: &mut Rules<Self>) { rules.component::<Car>("car").system(drive); }
/// # }
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Car { seat: Seat, distance: f32 }
/// // This game's `Input` is a `bool`.
/// fn drive(step: &Step<Race>) {
///     for car in &mut step.query::<&mut Car>() {
///         let is_accelerating = step.input(car.seat);
///         if is_accelerating {
///             car.distance += 2.0;
///         }
///     }
/// }
///
/// # let mut race = Match::of::<Race>(0);
/// # let car = race.world.edit(|world| world.spawn((Car { seat: Seat(0), distance: 0.0 },)));
/// # let mut orders = Orders::<Race>::default();
/// # orders.input = true;
/// # let mut frame = Frame::default();
/// # frame.add(Seat(0), orders.encode());
/// # race.step(&frame);
/// # let world = race.world_after(2);
/// // After its player has held the input for three ticks:
/// assert_eq!(world.get::<Car>(car).unwrap().distance, 6.0);
/// ```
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
            if let Some(current) = world.seats.get_mut(seat.index()) {
                *current = occupant.clone();
            }
        }

        let world = WorldMut::new(world);
        world.resource_mut::<Inputs<G::Input>>().apply(frame, world.seats.len());
        Self { world, frame, game: PhantomData }
    }

    /// What `seat` is holding down.
    pub fn input(&self, seat: Seat) -> G::Input {
        let Inputs(held) = &*self.resource::<Inputs<G::Input>>();
        held.get(seat.index()).cloned().unwrap_or_default()
    }

    /// This tick's one-shot orders. They come from other machines: check them.
    pub fn commands(&self) -> impl Iterator<Item = (Seat, G::Command)> {
        self.frame.commands.iter().filter_map(|(seat, bytes)| {
            if seat.index() >= self.seats.len() {
                return None;
            }
            let command = postcard::from_bytes(bytes).ok()?;
            Some((*seat, command))
        })
    }
}

impl<'a, G> Deref for Step<'a, G> {
    type Target = WorldMut<'a>;

    #[inline]
    fn deref(&self) -> &WorldMut<'a> {
        &self.world
    }
}
