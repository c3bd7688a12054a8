//! For a game's tests: matches with no window and no clock, alone or on a simulated network.

use crate::{Bot, Canvas, Error, Game, Occupant, Orders, Seat, Skill, Vec2, View, World};
use std::path::{Path, PathBuf};
use std::{marker::PhantomData, sync::Arc};
use tickwright_mods::{Definitions, Vfs};
use tickwright_sim::{Frame, LevelChange, Line, MapChoice, Profile, Setup};

pub use tickwright_net::{
    Conditions, Counters, HostOptions, JoinOptions, Journal, Lan, LocalPlayer, Outage, Phase,
    Pilot, Request, Station, Status, Traffic,
};
pub use tickwright_sim::Content;

// For the engine's own tests and benchmarks, which reach it through the games.
#[doc(hidden)]
pub use {
    tickwright_mods::program,
    tickwright_net::{DebugCommand, Replay, RoomRequest},
    tickwright_runtime::probe,
    tickwright_sim::{Intent, Mode, Program, find_nan},
};

/// The last world of the save or replay at `path`, which may still be being recorded.
pub fn load<G: Game>(path: &Path) -> Result<World, Error> {
    let bytes = std::fs::read(path).map_err(|error| Error::reading(path, error))?;
    let mut file = Replay::read(program::<G>(), &bytes)?;
    Ok(file.world_at(file.last())?)
}

/// Writes `world` as a save, which `--load` takes.
pub fn save<G: Game>(world: &World, path: &Path) -> Result<(), Error> {
    let bytes = tickwright_runtime::saves::encode(program::<G>(), world, None)?;
    Ok(tickwright_files::replace(path, tickwright_files::Kind::Save, &bytes)?)
}

/// The game data that these mods give, for [`Table::reload`] or [`Request::Reload`].
pub fn content<G: Game>(setup: &Setup, mods: &[PathBuf]) -> Result<Content, Error> {
    Ok(Vfs::new(G::files(), mods)?.load(&*program::<G>(), setup)?)
}

/// The LuaLS definitions of the game's API.
pub fn definitions<G: Game>() -> Definitions {
    Definitions::of(&Vfs::new(G::files(), &[]).expect("there is no mod to fail"))
}

/// A match that a test steps by hand.
///
/// ```
/// use tickwright::data::MapChoice;
/// use tickwright::testing::Table;
/// use tickwright::*;
///
/// #[derive(Default)]
/// struct Bank;
///
/// impl Game for Bank {
///     const NAME: &str = "bank";
///     type Input = ();
///     type Command = u32;
///
///     fn rules(rules: &mut Rules<Self>) {
///         rules.resource::<u32>("balance").system(|step| {
///             for (_seat, deposit) in step.commands() {
///                 *step.resource_mut::<u32>() += deposit;
///             }
///         });
///     }
/// }
///
/// let mut table = Table::<Bank>::new(MapChoice::Any, 2, 0)?;
/// table.command(Seat(0), 5);
/// table.command(Seat(1), 7);
/// table.run(1);
/// assert_eq!(*table.world.resource::<u32>(), 12);
/// # Ok::<(), Error>(())
/// ```
pub struct Table<G> {
    /// The game, to hand to a [`Lan`]. Its own methods are not part of the stable interface.
    pub program: Arc<dyn Program>,
    /// The world now.
    pub world: World,
    /// Every line that scripts have logged or announced, and every warning about them.
    pub log: Vec<String>,
    bots: Vec<Bot>,
    next: Frame,
    /// What later levels are loaded from.
    files: Vfs,
    setup: Setup,
    game: PhantomData<G>,
}

impl<G: Game> Table<G> {
    /// A new match in which every seat stands still until it is given orders or a bot.
    pub fn new(map: MapChoice, seats: u16, seed: u64) -> Result<Self, Error> {
        Self::with_mods(map, seats, seed, &[])
    }

    /// The same, with these mod folders mounted.
    pub fn with_mods(
        map: MapChoice,
        seats: u16,
        seed: u64,
        mods: &[PathBuf],
    ) -> Result<Self, Error> {
        Self::with_setup(&Setup::new(map, seats), seed, mods)
    }

    /// The same, with any setup.
    pub fn with_setup(setup: &Setup, seed: u64, mods: &[PathBuf]) -> Result<Self, Error> {
        let program = program::<G>();
        let files = Vfs::new(G::files(), mods)?;
        let content = files.load(&*program, setup)?;
        let world = program.start(&content, seed, vec![Occupant::Empty; setup.seats.into()])?;
        let next = Frame {
            seats: world.seats().map(|seat| (seat, Occupant::Bot)).collect(),
            ..Frame::default()
        };
        Ok(Self {
            program,
            world,
            log: Vec::new(),
            bots: Vec::new(),
            next,
            files,
            setup: setup.clone(),
            game: PhantomData,
        })
    }

    /// Has the game's bot play `seat` from now on.
    pub fn add_bot(&mut self, seat: Seat, seed: u64) {
        self.add_skilled_bot(seat, seed, Skill::Normal);
    }

    /// The same, with a bot of this skill.
    pub fn add_skilled_bot(&mut self, seat: Seat, seed: u64, skill: Skill) {
        self.bots.push(Bot::new(seat, seed, skill));
    }

    /// Gives a seat's orders for the next tick. Its input stays held.
    pub fn order(&mut self, seat: Seat, orders: &Orders<G>) {
        self.next.add(seat, orders.encode());
    }

    /// Has a seat's player bring the loadout of this profile, with the next tick.
    pub fn bring(&mut self, seat: Seat, profile: &impl Profile) {
        let loadout = LocalPlayer::default().with_profile(profile).loadout;
        self.next.loadouts.extend(loadout.map(|loadout| (seat, loadout)));
    }

    /// Gives one command for the next tick.
    pub fn command(&mut self, seat: Seat, command: G::Command) {
        let mut orders = Orders::<G>::default();
        orders.command(command);
        self.next.add(seat, Intent { input: None, ..orders.encode() });
    }

    /// Simulates a tick that replaces the game data, as a hot reload does, unless that is refused.
    pub fn reload(&mut self, content: &Content) -> Result<(), Error> {
        let frame = Frame { reload: Some(content.bytes().to_vec().into()), ..self.next.clone() };
        self.program.step(&mut self.world.clone(), &frame)?;
        self.next = frame;
        self.run(1);
        Ok(())
    }

    /// Simulates `ticks` ticks, or fewer if the match ends. Panics if the rules do, or if a
    /// level that they ask for does not load.
    pub fn run(&mut self, ticks: u64) {
        self.run_until(ticks, |_| false);
    }

    /// Like [`run`](Self::run), but stops as soon as `done`, and says whether it was.
    pub fn run_until(&mut self, ticks: u64, mut done: impl FnMut(&World) -> bool) -> bool {
        for _ in 0..ticks {
            if self.world.outcome().is_some() {
                break;
            }
            let mut frame = std::mem::take(&mut self.next);
            frame.level = self.requested_level().map(Box::new);
            for bot in &mut self.bots {
                let intent = self.program.think(&self.world, bot).expect("the bot does not panic");
                frame.add(bot.seat(), intent);
            }
            self.program.step(&mut self.world, &frame).expect("the rules do not panic");
            for line in self.world.lines().iter() {
                if let Line::Log(text) | Line::Announcement(text) | Line::Warning(text) = line {
                    self.log.push(text.clone());
                }
            }
            if done(&self.world) {
                return true;
            }
        }
        false
    }

    fn requested_level(&self) -> Option<LevelChange> {
        let map = self.world.requested_level()?.to_string();
        let mut setup = self.setup.clone();
        setup.map = MapChoice::Named(map.clone());
        match self.files.load(&*self.program, &setup) {
            Ok(content) => Some(LevelChange { map, content: content.bytes().to_vec().into() }),
            Err(error) => panic!("cannot go on to the level `{map}`: {error}"),
        }
    }

    /// What `game` draws for the player of `seat` at 1280×720.
    pub fn draw(&self, game: &mut G, seat: Seat) -> Canvas {
        let mut view = View::new(&self.world, Vec2::new(1280.0, 720.0));
        view.seat = Some(seat);
        let mut canvas = Canvas::new(view.viewport);
        game.draw(&view, &mut canvas);
        canvas
    }
}
