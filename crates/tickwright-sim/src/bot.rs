use crate::{Rng, Seat};
use serde::{Deserialize, Serialize};
use std::any::Any;

/// How well the player wants bots to play. A game may ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Skill {
    /// For a first match.
    Easy,
    /// For most matches.
    #[default]
    Normal,
    /// As well as it can.
    Hard,
}

/// A bot's seat, dice and memory. None of it is in the world.
pub struct Bot {
    seat: Seat,
    skill: Skill,
    rng: Rng,
    memory: Box<dyn Any + Send>,
    /// The hash of the game data that its memory refers to.
    data: u64,
}

impl Bot {
    /// A bot that makes the same choices whenever `seed` and what it sees are the same.
    #[doc(hidden)]
    pub fn new(seat: Seat, seed: u64, skill: Skill) -> Self {
        Self {
            seat,
            skill,
            rng: Rng::with_stream(seed, u64::from(seat.0) + 1),
            memory: Box::new(()),
            data: 0,
        }
    }

    pub(crate) fn meet(&mut self, data: u64) {
        if std::mem::replace(&mut self.data, data) != data {
            self.forget();
        }
    }

    /// Clears its memory.
    #[doc(hidden)]
    pub fn forget(&mut self) {
        self.memory = Box::new(());
    }

    /// The seat that it plays.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// How well it should play.
    pub fn skill(&self) -> Skill {
        self.skill
    }

    /// Its own random numbers.
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// What it keeps from tick to tick. A game uses one type for this. A hot reload, a swap of
    /// code and a rewind clear it.
    pub fn memory<T: Default + Send + 'static>(&mut self) -> &mut T {
        if !self.memory.is::<T>() {
            self.memory = Box::new(T::default());
        }
        self.memory.downcast_mut().expect("just made a T")
    }
}
