//! Moving, changing and spawning entities.
//!
//! The loops that move entities are written with `for_each`. It lets an iterator run its own loop,
//! which the compiler can vectorise, where `for` has to ask for each item.

use crate::Failure;
use crate::comparison::Comparison;
use crate::components::{Health, Position, Velocity, empty_world, mover};
use crate::format::Format;
use crate::measure::resident_bytes;
use serde_json::json;
use std::hint::black_box;

const FEW: usize = 10_000;
const MANY: usize = 1_000_000;
/// A timed batch works on at least this many entities in all.
const BATCH_ENTITIES: usize = 200_000;

pub fn run(format: Format) -> Result<(), Failure> {
    // This world lives to the end, so that what follows cannot reuse its memory.
    let mut world = empty_world();
    print_entity_size(&mut world, format);

    against_plain_rust(MANY, format)?;
    for count in [FEW, MANY] {
        against::<Hecs>(count, format)?;
        against::<Bevy>(count, format)?;
    }
    Ok(())
}

/// An ECS with some moving entities in it. Each method is written the fastest way that its API
/// offers.
trait Contender: Default {
    const NAME: &str;

    fn spawn(&mut self, count: usize);

    fn despawn_all(&mut self);

    /// Adds each entity's velocity to its position.
    fn advance(&mut self);

    /// Gives each entity a third component, and then takes it from each.
    fn add_and_remove(&mut self);

    fn positions(&mut self) -> Vec<Position>;

    fn with_entities(count: usize) -> Self {
        let mut contender = Self::default();
        contender.spawn(count);
        contender
    }

    fn respawn(&mut self, count: usize) {
        self.despawn_all();
        self.spawn(count);
    }
}

struct Ours {
    world: tickwright::World,
    entities: Vec<tickwright::Entity>,
}

impl Default for Ours {
    fn default() -> Self {
        Self { world: empty_world(), entities: Vec::new() }
    }
}

impl Contender for Ours {
    const NAME: &str = "ours";

    fn spawn(&mut self, count: usize) {
        self.world.edit(|world| {
            let spawned = world.spawn_all((0..count).map(mover));
            self.entities.extend_from_slice(&spawned);
        });
    }

    fn despawn_all(&mut self) {
        self.world.edit(|world| {
            for entity in self.entities.drain(..) {
                world.despawn(entity);
            }
        });
    }

    fn advance(&mut self) {
        self.world.edit(|world| {
            let mut movers = world.query::<(&mut Position, &Velocity)>();
            movers.iter().for_each(|(position, velocity)| position.advance(velocity));
        });
    }

    fn add_and_remove(&mut self) {
        self.world.edit(|world| {
            for &entity in &self.entities {
                world.insert(entity, Health(1.0));
            }
            for &entity in &self.entities {
                world.remove::<Health>(entity);
            }
        });
    }

    fn positions(&mut self) -> Vec<Position> {
        self.world.query::<&Position>().iter().copied().collect()
    }
}

/// Its calls fail only for an entity or a component that is missing, and none is.
#[derive(Default)]
struct Hecs {
    world: hecs::World,
    entities: Vec<hecs::Entity>,
}

impl Contender for Hecs {
    const NAME: &str = "hecs";

    fn spawn(&mut self, count: usize) {
        self.entities.extend(self.world.spawn_batch((0..count).map(mover)));
    }

    fn despawn_all(&mut self) {
        for entity in self.entities.drain(..) {
            let _ = self.world.despawn(entity);
        }
    }

    fn advance(&mut self) {
        let movers = self.world.query_mut::<(&mut Position, &Velocity)>();
        movers.into_iter().for_each(|(position, velocity)| position.advance(velocity));
    }

    fn add_and_remove(&mut self) {
        for &entity in &self.entities {
            let _ = self.world.insert_one(entity, Health(1.0));
        }
        for &entity in &self.entities {
            let _ = self.world.remove_one::<Health>(entity);
        }
    }

    fn positions(&mut self) -> Vec<Position> {
        self.world.query_mut::<&Position>().into_iter().copied().collect()
    }
}

type Movers = bevy_ecs::query::QueryState<(&'static mut Position, &'static Velocity)>;

#[derive(Default)]
struct Bevy {
    world: bevy_ecs::world::World,
    entities: Vec<bevy_ecs::entity::Entity>,
    /// Made on first use and then kept, as a system's query is.
    movers: Option<Movers>,
}

impl Contender for Bevy {
    const NAME: &str = "bevy_ecs";

    fn spawn(&mut self, count: usize) {
        self.entities.extend(self.world.spawn_batch((0..count).map(mover)));
    }

    fn despawn_all(&mut self) {
        for entity in self.entities.drain(..) {
            self.world.despawn(entity);
        }
    }

    fn advance(&mut self) {
        let query = self.movers.get_or_insert_with(|| self.world.query());
        let tables = query.contiguous_iter_mut(&mut self.world);
        for (mut positions, velocities) in tables.expect("both are stored in tables") {
            let movers = positions.bypass_change_detection().iter_mut().zip(velocities);
            movers.for_each(|(position, velocity)| position.advance(velocity));
        }
    }

    fn add_and_remove(&mut self) {
        self.world.insert_batch(self.entities.iter().map(|&entity| (entity, Health(1.0))));
        for &entity in &self.entities {
            self.world.entity_mut(entity).remove::<Health>();
        }
        self.world.clear_trackers();
    }

    fn positions(&mut self) -> Vec<Position> {
        self.world.query::<&Position>().iter(&self.world).copied().collect()
    }
}

/// The sum of all coordinates, which does not depend on the order of the entities.
fn checksum<'a>(positions: impl IntoIterator<Item = &'a Position>) -> f64 {
    positions.into_iter().map(|&Position([x, y])| f64::from(x) + f64::from(y)).sum()
}

/// Fills an empty world, and prints how much the process grows for each entity.
fn print_entity_size(world: &mut tickwright::World, format: Format) {
    let before = resident_bytes();
    world.edit(|world| {
        for number in 0..MANY {
            world.spawn(mover(number));
        }
    });

    if let Some(before) = before
        && let Some(after) = resident_bytes()
    {
        let bytes = after.saturating_sub(before) as f64 / MANY as f64;
        format.print(
            &format!("an entity takes {bytes:.1} bytes"),
            &json!({"name": "entity_size", "bytes": bytes}),
        );
    }
}

fn against<P: Contender>(count: usize, format: Format) -> Result<(), Failure> {
    let mut ours = Ours::with_entities(count);
    let mut peer = P::with_entities(count);
    let batch = (BATCH_ENTITIES / count).max(1) as u32;

    let moving = Comparison::measure(
        format!("iter_{count}"),
        P::NAME,
        10 * batch,
        || ours.advance(),
        || peer.advance(),
    );
    let changing = Comparison::measure(
        format!("add_remove_{count}"),
        P::NAME,
        batch,
        || ours.add_and_remove(),
        || peer.add_and_remove(),
    );
    let moved_alike = checksum(&ours.positions()) == checksum(&peer.positions());

    let spawning = Comparison::measure(
        format!("spawn_despawn_{count}"),
        P::NAME,
        batch,
        || ours.respawn(count),
        || peer.respawn(count),
    );
    let spawned_alike = ours.positions() == peer.positions();

    if !moved_alike || !spawned_alike {
        return Err(format!("{} did other work", P::NAME).into());
    }
    moving.print(format);
    changing.print(format);
    spawning.print(format);
    Ok(())
}

/// An entity as a game with no ECS might keep it: in a box of its own.
trait Object {
    fn advance(&mut self);
    fn position(&self) -> &Position;
}

struct MovingObject {
    position: Position,
    velocity: Velocity,
}

impl Object for MovingObject {
    fn advance(&mut self) {
        self.position.advance(&self.velocity);
    }

    fn position(&self) -> &Position {
        &self.position
    }
}

fn boxed_mover(number: usize) -> Box<dyn Object> {
    let (position, velocity) = mover(number);
    Box::new(MovingObject { position, velocity })
}

/// Compares with boxed trait objects, and with one `Vec` for each component.
fn against_plain_rust(count: usize, format: Format) -> Result<(), Failure> {
    let mut ours_beside_boxes = Ours::with_entities(count);
    let mut ours_beside_vecs = Ours::with_entities(count);
    // The compiler must not find out that all the objects have one type.
    let mut boxes: Vec<Box<dyn Object>> = black_box((0..count).map(boxed_mover).collect());
    let (mut positions, velocities): (Vec<_>, Vec<_>) = (0..count).map(mover).unzip();

    let advance_boxes = || {
        for object in &mut boxes {
            object.advance();
        }
    };
    let advance_vecs = || {
        let movers = positions.iter_mut().zip(&velocities);
        movers.for_each(|(position, velocity)| position.advance(velocity));
    };
    let name = format!("move_{count}");
    let with_boxes =
        Comparison::measure(name.clone(), "dyn", 10, || ours_beside_boxes.advance(), advance_boxes);
    let with_vecs =
        Comparison::measure(name, "vec", 10, || ours_beside_vecs.advance(), advance_vecs);

    let boxed_positions = boxes.iter().map(|object| object.position());
    let boxes_agree = checksum(&ours_beside_boxes.positions()) == checksum(boxed_positions);
    let vecs_agree = checksum(&ours_beside_vecs.positions()) == checksum(&positions);
    if !boxes_agree || !vecs_agree {
        return Err("plain Rust did other work".into());
    }
    with_boxes.print(format);
    with_vecs.print(format);
    Ok(())
}
