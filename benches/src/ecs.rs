//! Moving, changing and spawning entities.

use crate::things::{Health, Position, Velocity, empty_world, mover};
use crate::{Failure, race::Comparison, race::resident};

/// An ECS with some movers in it. Each method is written the fastest way that its API offers.
trait Contender: Default {
    const NAME: &str;
    fn spawn(&mut self, count: usize);
    fn despawn(&mut self);
    fn advance(&mut self);
    /// Gives each a third component, and then takes it from each.
    fn add_and_remove(&mut self);
    fn positions(&mut self) -> Vec<Position>;
}

struct Ours(tickwright::World, Vec<tickwright::Entity>);

impl Default for Ours {
    fn default() -> Self {
        Self(empty_world(), Vec::new())
    }
}

impl Contender for Ours {
    const NAME: &str = "ours";

    fn spawn(&mut self, count: usize) {
        self.0.edit(|world| self.1.extend_from_slice(&world.spawn_all((0..count).map(mover))));
    }

    fn despawn(&mut self) {
        self.0.edit(|world| self.1.drain(..).for_each(|it| world.despawn(it)));
    }

    fn advance(&mut self) {
        self.0.edit(|world| {
            world.query::<(&mut Position, &Velocity)>().iter().for_each(|(at, by)| at.advance(by))
        });
    }

    fn add_and_remove(&mut self) {
        self.0.edit(|world| {
            self.1.iter().for_each(|&it| world.insert(it, Health(1.0)));
            self.1.iter().for_each(|&it| world.remove::<Health>(it));
        });
    }

    fn positions(&mut self) -> Vec<Position> {
        self.0.query::<&Position>().iter().copied().collect()
    }
}

#[derive(Default)]
struct Hecs(hecs::World, Vec<hecs::Entity>);

impl Contender for Hecs {
    const NAME: &str = "hecs";

    fn spawn(&mut self, count: usize) {
        self.1.extend(self.0.spawn_batch((0..count).map(mover)));
    }

    fn despawn(&mut self) {
        self.1.drain(..).for_each(|it| _ = self.0.despawn(it));
    }

    fn advance(&mut self) {
        self.0
            .query_mut::<(&mut Position, &Velocity)>()
            .into_iter()
            .for_each(|(at, by)| at.advance(by));
    }

    fn add_and_remove(&mut self) {
        self.1.iter().for_each(|&it| _ = self.0.insert_one(it, Health(1.0)));
        self.1.iter().for_each(|&it| _ = self.0.remove_one::<Health>(it));
    }

    fn positions(&mut self) -> Vec<Position> {
        self.0.query_mut::<&Position>().into_iter().copied().collect()
    }
}

type Movers = bevy_ecs::query::QueryState<(&'static mut Position, &'static Velocity)>;

#[derive(Default)]
struct Bevy(bevy_ecs::world::World, Vec<bevy_ecs::entity::Entity>, Option<Movers>);

impl Contender for Bevy {
    const NAME: &str = "bevy_ecs";

    fn spawn(&mut self, count: usize) {
        self.1.extend(self.0.spawn_batch((0..count).map(mover)));
    }

    fn despawn(&mut self) {
        self.1.drain(..).for_each(|it| _ = self.0.despawn(it));
    }

    fn advance(&mut self) {
        let tables = self.2.get_or_insert_with(|| self.0.query()).contiguous_iter_mut(&mut self.0);
        for (mut positions, velocities) in tables.expect("both are stored in tables") {
            let movers = positions.bypass_change_detection().iter_mut().zip(velocities);
            movers.for_each(|(at, by)| at.advance(by));
        }
    }

    fn add_and_remove(&mut self) {
        self.0.insert_batch(self.1.iter().map(|&it| (it, Health(1.0))));
        self.1.iter().for_each(|&it| _ = self.0.entity_mut(it).remove::<Health>());
        self.0.clear_trackers();
    }

    fn positions(&mut self) -> Vec<Position> {
        self.0.query::<&Position>().iter(&self.0).copied().collect()
    }
}

fn sum<'a>(positions: impl IntoIterator<Item = &'a Position>) -> f64 {
    positions.into_iter().map(|it| f64::from(it.0[0]) + f64::from(it.0[1])).sum()
}

fn filled<C: Contender>(count: usize) -> C {
    let mut contender = C::default();
    contender.spawn(count);
    contender
}

fn against<P: Contender>(count: usize) -> Result<[Comparison; 3], Failure> {
    fn respawn(it: &mut impl Contender, count: usize) {
        it.despawn();
        it.spawn(count);
    }
    let mut ours = filled::<Ours>(count);
    let mut peer = filled::<P>(count);
    let batch = (200_000 / count).max(1) as u32;
    let name = |work: &str| format!("{work}_{count}");
    let moved = Comparison::measure(
        name("iter"),
        P::NAME,
        10 * batch,
        || ours.advance(),
        || peer.advance(),
    );
    let changed = Comparison::measure(
        name("add_remove"),
        P::NAME,
        batch,
        || ours.add_and_remove(),
        || peer.add_and_remove(),
    );
    let mut agrees = sum(&ours.positions()) == sum(&peer.positions());
    let spawned = Comparison::measure(
        name("spawn_despawn"),
        P::NAME,
        batch,
        || respawn(&mut ours, count),
        || respawn(&mut peer, count),
    );
    agrees &= ours.positions() == peer.positions();
    Ok(agrees.then_some([moved, changed, spawned]).ok_or(format!("{} did other work", P::NAME))?)
}

trait Object {
    fn advance(&mut self);
    fn position(&self) -> &Position;
}

impl Object for (Position, Velocity) {
    fn advance(&mut self) {
        self.0.advance(&self.1);
    }

    fn position(&self) -> &Position {
        &self.0
    }
}

fn against_plain_rust(count: usize) -> Result<[Comparison; 2], Failure> {
    let mut ours = [(); 2].map(|()| filled::<Ours>(count));
    let name = format!("move_{count}");
    let mut boxes: Vec<Box<dyn Object>> =
        std::hint::black_box((0..count).map(|it| Box::new(mover(it)) as _).collect());
    let (mut positions, velocities): (Vec<_>, Vec<_>) = (0..count).map(mover).unzip();
    let plain = || positions.iter_mut().zip(&velocities).for_each(|(at, by)| at.advance(by));
    let results = [
        Comparison::measure(
            name.clone(),
            "dyn",
            10,
            || ours[0].advance(),
            || boxes.iter_mut().for_each(|it| it.advance()),
        ),
        Comparison::measure(name, "vec", 10, || ours[1].advance(), plain),
    ];
    let agrees = ours.each_mut().map(|it| sum(&it.positions()))
        == [sum(boxes.iter().map(|it| it.position())), sum(&positions)];
    Ok(agrees.then_some(results).ok_or("plain Rust did other work")?)
}

pub fn run(json: bool) -> Result<Vec<Comparison>, Failure> {
    const MANY: usize = 1_000_000;
    let mut world = empty_world();
    let before = resident();
    world.edit(|world| (0..MANY).for_each(|it| _ = world.spawn(mover(it))));
    if let Some((before, after)) = before.zip(resident()) {
        let bytes = after.saturating_sub(before) as f64 / MANY as f64;
        match json {
            true => println!("{}", serde_json::json!({"name": "entity_size", "bytes": bytes})),
            false => println!("an entity takes {bytes:.1} bytes"),
        }
    }
    let mut results = Vec::from(against_plain_rust(MANY)?);
    for count in [10_000, MANY] {
        results.extend(against::<Hecs>(count)?.into_iter().chain(against::<Bevy>(count)?));
    }
    Ok(results)
}
