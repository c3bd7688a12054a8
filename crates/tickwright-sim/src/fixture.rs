//! What this crate's examples and tests need to run a match. A game's own tests have
//! `tickwright::testing`.

use crate::{Files, Frame, Game, Layer, MapChoice, Occupant, Program, Rules, Setup, World};
use std::sync::Arc;

pub use serde::{Deserialize, Serialize};

/// As `tickwright` exports them.
pub mod data {
    pub use crate::{Error, Files, GameData, Setup};
    pub use serde_json;
}

/// As `tickwright` exports it.
pub mod replication {
    pub use crate::Priority;
}

/// A game that has only the rules that an example or a test adds.
#[derive(Default)]
pub struct MyGame;

impl Game for MyGame {
    const NAME: &'static str = "my-game";
    type Input = ();
    type Command = ();

    fn rules(_: &mut Rules<Self>) {}
}

struct NoFiles;

impl Files for NoFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }
}

/// A match of two seats that is stepped by hand. Its methods panic on any error.
pub struct Match {
    /// The game.
    pub program: Arc<dyn Program>,
    /// The state after the last tick.
    pub world: World,
}

impl Match {
    /// A match of `program` at tick 0.
    pub fn new(program: Arc<dyn Program>, seed: u64) -> Self {
        let seats = 2;
        let setup = Setup::new(MapChoice::Any, seats);
        let content = program.load(&NoFiles, &setup).expect("the game data loads");
        let occupants = vec![Occupant::Bot; seats.into()];
        let world = program.start(&content, seed, occupants).expect("the match starts");
        Self { program, world }
    }

    /// A match of `G` at tick 0.
    pub fn of<G: Game>(seed: u64) -> Self {
        Self::new(crate::program::<G>(), seed)
    }

    /// A match of [`MyGame`] with these rules, which come too late to link a module. Inlined, so
    /// that only its callers compile that game.
    #[inline]
    pub fn with_rules(rules: fn(&mut Rules<MyGame>)) -> Self {
        Self::new(crate::program_with(rules), 0)
    }

    /// Simulates one tick.
    pub fn step(&mut self, frame: &Frame) {
        self.program.step(&mut self.world, frame).expect("the rules do not panic");
    }

    /// Simulates ticks in which no input changes.
    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.step(&Frame::default());
        }
    }

    /// The world after so many more ticks.
    pub fn world_after(mut self, ticks: u32) -> World {
        self.run(ticks);
        self.world
    }
}
