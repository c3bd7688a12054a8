//! A game that makes trouble for netcode: its bots change their input all the time, and input
//! spawns, despawns and cues.

use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tickwright_net::Request;
use tickwright_sim::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct Spark {
    pub seat: Seat,
    pub life: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Anvil {
    pub weight: f32,
}

/// Who ordered what: the first byte and the length of each command.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ledger(pub Vec<(Seat, u8, usize)>);

/// Flips one bit at tick `FLIP`, as a cosmic ray might. With `HEAVY` its rules are other ones.
#[derive(Default)]
pub struct Toy<const FLIP: u64 = 0, const HEAVY: bool = false>;

pub const SPAWN: u8 = 1;
pub const DESPAWN: u8 = 2;
pub const RING: u8 = 4;

impl<const FLIP: u64, const HEAVY: bool> Game for Toy<FLIP, HEAVY> {
    const NAME: &str = "toy";
    const VERSION: &str = if HEAVY { "2" } else { "1" };
    type Input = u8;
    type Command = Payload;

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Spark>("spark").component::<Anvil>("anvil").resource::<Ledger>("ledger");
        rules.resource::<Payload>("ballast").setup(|step| _ = step.spawn((Anvil { weight: 1.0 },)));
        rules.system(|step| {
            for seat in step.seats() {
                let own = step
                    .query::<(Entity, &Spark)>()
                    .iter()
                    .find(|(_, spark)| spark.seat == seat)
                    .map(|(id, _)| id);
                if step.input(seat) & SPAWN != 0 {
                    let life = 1 + step.rng().below(if HEAVY { 9 } else { 8 });
                    step.spawn((Spark { seat, life },));
                }
                own.filter(|_| step.input(seat) & DESPAWN != 0)
                    .into_iter()
                    .for_each(|id| step.despawn(id));
                if step.input(seat) & RING != 0 {
                    step.cue(Cue::new(&format!("bell {}", seat.0), Vec2::ZERO));
                }
            }
            for (id, spark) in &mut step.query::<(Entity, &mut Spark)>() {
                spark.life = spark.life.saturating_sub(1);
                if spark.life == 0 {
                    step.despawn(id);
                }
            }
            let entries = step
                .commands()
                .map(|(seat, bytes)| (seat, bytes.first().copied().unwrap_or(0), bytes.len()));
            step.resource_mut::<Ledger>().0.extend(entries);
            for anvil in step.query::<&mut Anvil>().iter().filter(|_| step.tick() == Tick(FLIP)) {
                anvil.weight = anvil.weight.next_up();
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

pub fn toy() -> Arc<dyn Program> {
    program::<Toy>()
}

struct NoFiles;

impl Files for NoFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }
}

pub fn world_of(program: &Arc<dyn Program>, seats: u16) -> World {
    let content = program.load(&NoFiles, &Setup::new(MapChoice::Any, seats)).unwrap();
    program.start(&content, 1, vec![Occupant::Empty; seats.into()]).unwrap()
}

pub fn world(seats: u16) -> World {
    world_of(&toy(), seats)
}

/// A world that takes `bytes` bytes to send.
pub fn heavy_world(seats: u16, bytes: usize) -> World {
    let mut world = world(seats);
    let mut rng = Rng::new(0);
    world.edit(|world| {
        *world.resource_mut::<Payload>() =
            (0..bytes).map(|_| rng.bits() as u8).collect::<Vec<_>>().into()
    });
    world
}

pub fn intent(input: u8, commands: impl IntoIterator<Item = Vec<u8>>) -> Intent {
    let mut orders = Orders::<Toy>::default();
    orders.input = input;
    commands.into_iter().for_each(|command| orders.command(command.into()));
    orders.encode()
}

pub fn orders(input: u8, commands: impl IntoIterator<Item = Vec<u8>>) -> Request {
    Request::Orders(intent(input, commands))
}

pub fn holding(input: u8) -> Frame {
    let mut frame = Frame::default();
    frame.add(Seat(0), intent(input, []));
    frame
}
