//! A game in which the name of a room says how its match goes.
//!
//! | Room | Its match |
//! |---|---|
//! | `short` | Is won by team 1 at tick 20 |
//! | `lasting` | Likewise, and is followed by another |
//! | `limited` | Is stopped at tick 20 |
//! | `panic`, `hang`, `slow` | Goes wrong in that way from tick 20, on the server alone |
//! | `broken` | Cannot be opened |
//! | `heavy` | Has a large world |

use std::sync::{Arc, LazyLock};
use std::time::Duration;
use tickwright_net::{HostOptions, Notice, Observer, RoomOptions, Status};
use tickwright_server::{BoxError, Hosting, Opened, Records, Resumed};
use tickwright_sim::{Files, Game, Layer, MapChoice, Mode, Occupant, Program, Rng, Rules};
use tickwright_sim::{Setup, Tick, World};

/// The tick from which a room does what its name says.
pub const EVENT_TICK: Tick = Tick(20);
/// The random numbers, which no compression shrinks, in the world of the room `heavy`.
const HEAVY_NUMBERS: usize = 50_000;

pub static TOY: LazyLock<Arc<dyn Program>> = LazyLock::new(tickwright_sim::program::<Toy>);

#[derive(Default)]
pub struct Toy;

impl Game for Toy {
    const NAME: &str = "toy";
    type Input = u8;
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.resource::<String>("room");
        rules.resource::<Vec<u32>>("ballast");
        // A later match is not told its room.
        rules.setup(|step| *step.resource_mut::<String>() = "lasting".into());
        rules.system(|step| {
            if step.tick() < EVENT_TICK {
                return;
            }
            let is_on_server = std::thread::current().name() == Some("worker");
            match step.resource::<String>().as_str() {
                "short" | "lasting" => step.finish(Some(1)),
                "panic" if is_on_server => panic!("it was meant to"),
                "hang" if is_on_server => std::thread::sleep(Duration::from_secs(3600)),
                "slow" if is_on_server => std::thread::sleep(Duration::from_millis(25)),
                _ => {}
            }
        });
    }
}

pub struct NoFiles;

impl Files for NoFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }
}

pub struct ToyHosting;

impl Hosting for ToyHosting {
    fn open(&mut self, room: &str, room_options: Option<&RoomOptions>) -> Result<Opened, BoxError> {
        if room == "broken" {
            return Err("its map is broken".into());
        }

        let mut options = HostOptions::default();
        options.mode = Mode::Rollback;
        options.bots = room_options.map_or(0, |room_options| room_options.bots);
        options.lasts = room == "lasting";
        if room == "limited" {
            options.last_tick = Some(EVENT_TICK);
        }

        let seats = room_options.map_or(1, |room_options| room_options.seats);
        Ok(Opened { world: new_world(room, seats), options, records: Box::new(NoRecords) })
    }

    fn resume(&mut self, room: &str, save: Resumed) -> Result<Opened, BoxError> {
        let mut options = HostOptions::default();
        options.mode = Mode::Rollback;
        options.bots = save.room_options.bots;
        options.lasts = room == "lasting";
        options.resumes = save.info;
        Ok(Opened { world: save.world, options, records: Box::new(NoRecords) })
    }
}

fn new_world(room: &str, seats: u16) -> World {
    let content = TOY.load(&NoFiles, &Setup::new(MapChoice::Any, seats)).unwrap();
    let mut world = TOY.start(&content, 0, vec![Occupant::Empty; seats.into()]).unwrap();
    world.edit(|world| {
        *world.resource_mut::<String>() = room.into();
        if room == "heavy" {
            let mut rng = Rng::new(1);
            *world.resource_mut::<Vec<u32>>() = (0..HEAVY_NUMBERS).map(|_| rng.bits()).collect();
        }
    });
    world
}

struct NoRecords;

impl Observer for NoRecords {}

impl Records for NoRecords {
    fn close(self: Box<Self>, _world: Option<&World>, _status: &Status) -> Vec<Notice> {
        Vec::new()
    }
}
