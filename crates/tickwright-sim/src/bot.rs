use crate::{Rng, Seat, World};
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

/// A bot's seat, random numbers and memory. None of it is in the world.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Default)]
/// # struct Race;
/// # impl Game for Race {
/// #     const NAME: &str = "race";
/// #     type Input = f32;
/// #     type Command = ();
/// #     fn rules(_: &mut Rules<Self>) {}
/// # }
/// #[derive(Default)]
/// struct Plan {
///     steering: f32,
///     until: Tick,
/// }
///
/// // `Game::bot`, which keeps to each choice for half a second.
/// fn play(world: &World, bot: &mut Bot, orders: &mut Orders<Race>) {
///     if world.tick() >= bot.memory::<Plan>().until {
///         let steering = bot.rng().range(-1.0..1.0);
///         *bot.memory() = Plan { steering, until: world.tick() + 30 };
///     }
///     orders.input = bot.memory::<Plan>().steering;
/// }
///
/// # let world = Match::of::<Race>(0).world;
/// # let mut bot = Bot::new(Seat(0), 0, Skill::Normal);
/// play(&world, &mut bot, &mut Orders::default());
/// assert_eq!(bot.memory::<Plan>().until, world.tick() + 30);
/// ```
pub struct Bot {
    seat: Seat,
    skill: Skill,
    rng: Rng,
    memory: Box<dyn Any + Send>,
    /// The hash of the game data that its memory refers to, and the number of the level.
    data_hash: u64,
    level: u32,
}

impl Bot {
    /// A bot that makes the same choices whenever `seed` and what it sees are the same.
    #[doc(hidden)]
    pub fn new(seat: Seat, seed: u64, skill: Skill) -> Self {
        // Stream 0 is the world's.
        let stream = u64::from(seat.0) + 1;
        Self {
            seat,
            skill,
            rng: Rng::with_stream(seed, stream),
            memory: Box::new(()),
            data_hash: 0,
            level: 0,
        }
    }

    pub(crate) fn forget_if_map_changed(&mut self, world: &World) {
        let level = world.level.borrow().number;
        if self.data_hash != world.content.data_hash || self.level != level {
            self.data_hash = world.content.data_hash;
            self.level = level;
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

    /// What it keeps from tick to tick. A game uses one type for this. A new level, a hot reload, a swap of
    /// code and a rewind clear it.
    pub fn memory<T: Default + Send + 'static>(&mut self) -> &mut T {
        if !self.memory.is::<T>() {
            self.memory = Box::new(T::default());
        }
        self.memory.downcast_mut().expect("just made a T")
    }
}
