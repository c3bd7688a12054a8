//! A game with levels, an option and a profile, which runs in every mode.

use crate::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Ticks from the setup of a level to its last.
pub const LEVEL_TICKS: u64 = 100;
pub const ALL_MODES: [Mode; 3] = [Mode::Lockstep, Mode::Rollback, Mode::Snapshot];

#[derive(Serialize, Deserialize)]
pub struct Route {
    pub name: String,
    pub stones: u8,
    pub next: Option<String>,
    pub stride: u32,
}

impl GameData for Route {
    fn load(files: &dyn Files, setup: &Setup) -> Result<Self, tickwright_sim::Error> {
        let name = match &setup.map {
            MapChoice::Named(name) | MapChoice::File { path: name, .. } => name.clone(),
            _ => "meadow".into(),
        };
        let Some(bytes) = files.read(&format!("maps/{name}.txt"))? else {
            return Err(tickwright_sim::Error::Data(format!("there is no map {name}")));
        };
        let mut words = str::from_utf8(&bytes).unwrap().split(' ');
        let stones = words.next().unwrap().parse().unwrap();
        let stride = setup.option("stride").parse().unwrap();
        Ok(Self { name, stones, next: words.next().map(Into::into), stride })
    }
}

/// Each seat has one, which goes on from level to level.
#[derive(Clone, Serialize, Deserialize)]
pub struct Walker {
    pub seat: Seat,
    pub distance: u32,
    pub hat: u8,
}

/// Each level has its own.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stone {
    pub route: String,
}

/// The routes so far. It is carried.
pub type Diary = Vec<String>;
/// The ticks of this level. It is not.
pub type Clock = u64;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Career {
    pub hat: u8,
    pub motto: String,
}

impl Profile for Career {
    type Loadout = Self;

    fn loadout(&self) -> Self {
        self.clone()
    }

    fn check_loadout(career: &Self) -> Result<(), String> {
        if career.hat < 10 { Ok(()) } else { Err(format!("there is no hat {}", career.hat)) }
    }
}

#[derive(Default)]
pub struct Trek;

impl Game for Trek {
    const NAME: &str = "trek";
    const OPTIONS: &[MatchOption] = &[MatchOption::new("stride", "Stride", &["1", "3"])];
    type Input = bool;
    type Command = u32;

    fn rules(rules: &mut Rules<Self>) {
        rules.data::<Route>().profile::<Career>();
        rules.replicated::<Walker>("walker", &[]).carry_entities_with::<Walker>();
        rules.replicated::<Stone>("stone", &[]);
        rules.replicated_resource::<Diary>("diary", &[]).carry_resource::<Diary>();
        rules.resource::<Clock>("clock");
        rules.setup(lay_out).predicted_system(walk).system(pass_time);
    }

    /// Even seats against odd ones.
    fn team(_: &World, seat: Seat) -> u16 {
        1 + seat.0 % 2
    }

    fn figures(world: &World, seat: Seat) -> Vec<Figure> {
        vec![Figure::new("Walked", walker(world, seat).distance).unit(" m")]
    }

    fn bot(_: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        if bot.rng().chance(0.2) {
            *bot.memory() = bot.rng().chance(0.6);
        }
        orders.input = *bot.memory();
    }

    fn files() -> Vec<(&'static str, &'static [u8])> {
        vec![
            ("maps/meadow.txt", b"3 cave"),
            ("maps/cave.txt", b"40 peak"),
            ("maps/peak.txt", b"1"),
            ("maps/ring.txt", b"2 ring"),
            ("maps/cliff.txt", b"1 nowhere"),
        ]
    }
}

fn lay_out(step: &Step<Trek>) {
    let route = step.data::<Route>();
    step.resource_mut::<Diary>().push(route.name.clone());
    for _ in 0..route.stones {
        step.spawn((Stone { route: route.name.clone() },));
    }
    if step.level().number == 0 {
        for seat in step.seats() {
            step.spawn_for(seat, (Walker { seat, distance: 0, hat: 0 },));
        }
    }
}

/// A command is a jump of that length.
fn walk(step: &Step<Trek>) {
    for walker in &mut step.query::<&mut Walker>() {
        if step.input(walker.seat) {
            walker.distance += step.data::<Route>().stride;
        }
        for (_, jump) in step.commands().filter(|(seat, _)| *seat == walker.seat) {
            walker.distance = walker.distance.saturating_add(jump);
        }
    }
}

fn pass_time(step: &Step<Trek>) {
    for walker in &mut step.query::<&mut Walker>() {
        walker.hat = step.loadout::<Career>(walker.seat).hat;
    }
    *step.resource_mut::<Clock>() += 1;
    if *step.resource::<Clock>() == LEVEL_TICKS {
        match &step.data::<Route>().next {
            Some(next) => step.next_level(next),
            None => step.finish(Some(2)),
        }
    }
}

pub fn trek() -> Arc<dyn Program> {
    program::<Trek>()
}

pub fn walker(world: &World, seat: Seat) -> Walker {
    world.query::<&Walker>().iter().find(|walker| walker.seat == seat).unwrap().clone()
}

struct Maps;

impl Files for Maps {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }

    fn read(
        &self,
        path: &str,
    ) -> Result<Option<std::borrow::Cow<'static, [u8]>>, tickwright_sim::Error> {
        let file = Trek::files().into_iter().find(|(known, _)| *known == path);
        Ok(file.map(|(_, bytes)| bytes.into()))
    }
}

pub fn trek_setup(map: &str, seats: u16) -> Setup {
    Setup::new(MapChoice::Named(map.into()), seats)
}

pub fn trek_world(setup: &Setup) -> World {
    let content = trek().load(&Maps, setup).unwrap();
    trek().start(&content, 1, vec![Occupant::Empty; setup.seats.into()]).unwrap()
}

/// Adds a host of a new match.
pub fn host_trek(lan: &mut Lan, map: &str, seats: u16, mut options: HostOptions) -> Station {
    let world = trek_world(options.setup.get_or_insert_with(|| trek_setup(map, seats)));
    options.map = Some(map.into());
    lan.host(trek(), world, options)
}

/// People with these names, of whom the first wears hat `first_hat`, and each other the next.
pub fn people(names: &[&str], first_hat: u8) -> Vec<LocalPlayer> {
    let with_hat =
        |(hat, name)| LocalPlayer::new(name).with_profile(&Career { hat, ..Career::default() });
    (first_hat..).zip(names.iter().copied()).map(with_hat).collect()
}

/// A host at which these people play.
pub fn host_for(mode: Mode, players: Vec<LocalPlayer>) -> HostOptions {
    let mut options = HostOptions::default();
    options.mode = mode;
    options.set_players(players);
    options
}

pub fn guest_for(number: u8, players: Vec<LocalPlayer>) -> JoinOptions {
    let mut options = human_guest(number);
    options.set_players(players);
    options
}

pub fn walking(is_walking: bool, jumps: &[u32]) -> Orders<Trek> {
    let mut orders = Orders::default();
    orders.input = is_walking;
    for &jump in jumps {
        orders.command(jump);
    }
    orders
}

#[track_caller]
pub fn run_past(lan: &mut Lan, stations: &[Station], tick: u64) {
    lan.run_until(seconds(60), |lan| {
        stations.iter().all(|&station| lan.status(station).confirmed > Tick(tick))
    });
}
