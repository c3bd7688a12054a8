//! A game that makes trouble for netcode: its bots change their input all the time, and input
//! spawns, despawns and cues.

use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tickwright_net::Request;
use tickwright_sim::*;

/// The bits of a seat's input.
pub const SPAWN: u8 = 1;
pub const DESPAWN: u8 = 2;
pub const RING: u8 = 4;

/// What a seat spawns. It lasts a few ticks.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spark {
    pub seat: Seat,
    pub life: u32,
}

/// The one entity that nothing but a flipped bit changes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Anvil {
    pub weight: f32,
}

/// Every command that has been run, oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CommandLog {
    pub entries: Vec<LoggedCommand>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedCommand {
    pub seat: Seat,
    pub first_byte: u8,
    pub length: usize,
}

/// Flips one bit at the tick `FLIP_AT`, as a cosmic ray might. Its second version has other rules.
#[derive(Default)]
pub struct Toy<const FLIP_AT: u64 = 0, const IS_SECOND_VERSION: bool = false>;

pub type SecondToy = Toy<0, true>;

impl<const FLIP_AT: u64, const IS_SECOND_VERSION: bool> Game for Toy<FLIP_AT, IS_SECOND_VERSION> {
    const NAME: &str = "toy";
    const VERSION: &str = if IS_SECOND_VERSION { "2" } else { "1" };
    type Input = u8;
    type Command = Payload;

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Spark>("spark");
        rules.component::<Anvil>("anvil");
        rules.resource::<CommandLog>("commands");
        rules.resource::<Ballast>("ballast");
        rules.setup(|step| {
            step.spawn((Anvil { weight: 1.0 },));
        });
        rules.system(|step| {
            for seat in step.seats() {
                Self::apply_input(step, seat);
            }
            Self::age_sparks(step);
            Self::log_commands(step);
            if step.tick() == Tick(FLIP_AT) {
                for anvil in &mut step.query::<&mut Anvil>() {
                    anvil.weight = anvil.weight.next_up();
                }
            }
        });
    }

    fn bot(_: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        if bot.rng().chance(0.2) {
            *bot.memory() = bot.rng().below(8) as u8;
        }
        orders.input = *bot.memory();
    }
}

impl<const FLIP_AT: u64, const IS_SECOND_VERSION: bool> Toy<FLIP_AT, IS_SECOND_VERSION> {
    const MAX_LIFE: u32 = if IS_SECOND_VERSION { 9 } else { 8 };

    fn apply_input(step: &Step<Self>, seat: Seat) {
        let input = step.input(seat);
        let own_spark = first_spark_of(step, seat);
        if input & SPAWN != 0 {
            let life = 1 + step.rng().below(Self::MAX_LIFE);
            step.spawn((Spark { seat, life },));
        }
        if input & DESPAWN != 0
            && let Some(entity) = own_spark
        {
            step.despawn(entity);
        }
        if input & RING != 0 {
            step.cue(Cue::new(&format!("bell {}", seat.0), Vec2::ZERO));
        }
    }

    fn age_sparks(step: &Step<Self>) {
        for (entity, spark) in &mut step.query::<(Entity, &mut Spark)>() {
            spark.life = spark.life.saturating_sub(1);
            if spark.life == 0 {
                step.despawn(entity);
            }
        }
    }

    fn log_commands(step: &Step<Self>) {
        let mut log = step.resource_mut::<CommandLog>();
        for (seat, bytes) in step.commands() {
            let first_byte = bytes.first().copied().unwrap_or(0);
            log.entries.push(LoggedCommand { seat, first_byte, length: bytes.len() });
        }
    }
}

fn first_spark_of(world: &World, seat: Seat) -> Option<Entity> {
    let mut sparks = world.query::<(Entity, &Spark)>();
    sparks.iter().find(|(_, spark)| spark.seat == seat).map(|(entity, _)| entity)
}

pub fn logged_commands(world: &World) -> Vec<LoggedCommand> {
    world.resource::<CommandLog>().entries.clone()
}

pub fn toy() -> Arc<dyn Program> {
    program::<Toy>()
}

struct NoFiles;

impl Files for NoFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }
}

/// The first world of a game that has no data.
pub fn new_world(program: &Arc<dyn Program>, seats: u16) -> World {
    let content = program.load(&NoFiles, &Setup::new(MapChoice::Any, seats)).unwrap();
    program.start(&content, 1, vec![Occupant::Empty; seats.into()]).unwrap()
}

pub fn toy_world(seats: u16) -> World {
    new_world(&toy(), seats)
}

/// What makes a world heavy. Words are quicker to hash than bytes, which every tick of a test is.
type Ballast = Vec<u64>;

/// A world that takes at least `bytes` bytes to send.
pub fn heavy_world(seats: u16, bytes: usize) -> World {
    let mut rng = Rng::new(0);
    let mut word = || u64::from(rng.bits()) << 32 | u64::from(rng.bits());
    let noise: Ballast = (0..bytes / size_of::<u64>()).map(|_| word()).collect();
    let mut world = toy_world(seats);
    world.edit(|world| *world.resource_mut::<Ballast>() = noise);
    world
}

fn intent(input: u8, commands: impl IntoIterator<Item = Vec<u8>>) -> Intent {
    let mut orders = Orders::<Toy>::default();
    orders.input = input;
    for command in commands {
        orders.command(command.into());
    }
    orders.encode()
}

pub fn orders(input: u8, commands: impl IntoIterator<Item = Vec<u8>>) -> Request {
    Request::Orders(0, intent(input, commands))
}

/// A frame in which the first seat holds this input.
pub fn holding(input: u8) -> Frame {
    let mut frame = Frame::default();
    frame.add(Seat(0), intent(input, []));
    frame
}
