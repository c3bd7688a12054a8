//! The part of a world that snapshot clients are sent, as rows of numbers.
//!
//! A row is a generation, a word with a bit for each type that is present, and then those types'
//! numbers. Row 0 holds the resources, and row N + 1 the entity with index N.

mod interest;
mod numbers;
mod secrets;

use crate::ecs::Entities;
use crate::state::walk;
use crate::{Entity, Error, Occupant, Outcome, Plain, Seat, Tick, World, WorldMut};
pub use interest::{Interest, Priority};
use numbers::{Cursor, Reader, Writer};
pub use numbers::{Reading, Steps};
use serde::{Deserialize, Serialize};

/// The component that [`spawn_for`](WorldMut::spawn_for) adds. Of the snapshot clients, only the
/// owner has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Owner {
    /// Whose it is.
    pub seat: Seat,
    /// When it was spawned.
    #[doc(hidden)]
    pub tick: Tick,
    /// How many were spawned for that seat before it in that tick.
    #[doc(hidden)]
    pub index: u16,
}

/// One replicated type.
struct Kind {
    steps: Steps,
    /// Whether only an entity's owner is sent it.
    private: bool,
    /// Returns whether there was a value.
    write: fn(&World, Entity, &mut Writer) -> bool,
    read: fn(&WorldMut, Entity, &mut Reader) -> Result<(), serde::de::value::Error>,
}

/// How much of an entity a row tells.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// What everyone is sent.
    Rounded,
    /// The same components, with nothing rounded.
    Exact,
    /// Exact, and with the components that only the owner is sent.
    Owners,
}

/// What a game replicates, and how.
pub struct Replication {
    /// Of resources, and of components.
    kinds: [Vec<Kind>; 2],
    /// The names of the resources.
    pub(crate) resources: Vec<&'static str>,
    pub(crate) interest: Option<fn(&World, Option<Seat>, &mut Interest)>,
    pub(crate) priority: fn(&World, Option<Seat>, &mut Priority),
    /// Whether some component is its owner's secret.
    pub(crate) has_secret_components: bool,
    /// The lines that scripts keep on every screen.
    pub banners: fn(&World) -> Vec<String>,
    /// Bytes of snapshots that each client may be sent in a second.
    pub budget: u32,
}

impl Default for Replication {
    fn default() -> Self {
        Self {
            kinds: Default::default(),
            resources: Vec::new(),
            interest: None,
            priority: |_, _, _| {},
            has_secret_components: false,
            banners: |_| Vec::new(),
            budget: 4400,
        }
    }
}

impl Replication {
    /// No row is later than this one, which bounds the memory that a host can make a client take.
    pub const LAST_ROW: u32 = 1 << 20;

    /// Whether the game replicates nothing.
    pub fn is_empty(&self) -> bool {
        self.kinds.iter().all(Vec::is_empty)
    }

    pub(crate) fn add_component<T: Plain>(&mut self, steps: Steps, private: bool) {
        self.add::<T>(
            1,
            Kind {
                steps,
                private,
                write: |world, entity, writer| {
                    world.get::<T>(entity).map(|value| walk(&*value, writer)).is_some()
                },
                read: |world, entity, reader| {
                    T::deserialize(reader).map(|value| world.insert(entity, value))
                },
            },
        );
    }

    pub(crate) fn add_resource<T: Plain>(&mut self, steps: Steps) {
        self.add::<T>(
            0,
            Kind {
                steps,
                private: false,
                write: |world, _, writer| {
                    walk(&*world.resource::<T>(), writer);
                    true
                },
                read: |world, _, reader| {
                    T::deserialize(reader).map(|value| *world.resource_mut() = value)
                },
            },
        );
    }

    fn add<T: Plain>(&mut self, list: usize, kind: Kind) {
        assert!(kind.steps.iter().all(|(_, step)| *step > 0.0), "a step is greater than 0");
        assert!(
            self.kinds[list].len() < 62,
            "at most 62 components and 62 resources are replicated"
        );
        // This finds a misspelt field now, and not in the middle of a match.
        let _ = T::deserialize(&mut Reader(Cursor::new(kind.steps, false), &mut &[][..]));
        self.kinds[list].push(kind);
    }

    pub(crate) fn hash(&self, hasher: &mut crate::StateHasher) {
        self.kinds.iter().flatten().for_each(|kind| hasher.value(&(kind.steps, kind.private)));
    }

    /// Whether clients are sent the resource of this name.
    pub fn has_resource(&self, name: &str) -> bool {
        self.resources.contains(&name)
    }

    /// How many rows a world has, counting those that are empty.
    pub fn rows(world: &World) -> u32 {
        (world.entities.borrow().len() + 1).min(Self::LAST_ROW)
    }

    /// Fails if something that is replicated lies beyond the last row.
    pub fn check_rows(&self, world: &World) -> Result<(), Error> {
        let last = world.entities.borrow().len();
        let mut readings = Vec::new();
        for row in Self::LAST_ROW..=last {
            self.write(world, row, true, &mut readings);
            if !readings.is_empty() {
                let most = Self::LAST_ROW - 1;
                return Err(Error::Data(format!("snapshots hold at most {most} entities")));
            }
        }
        Ok(())
    }

    /// Appends a row, unless there is nothing in it. An `owned` one is exact and has the private
    /// components too.
    pub fn write(&self, world: &World, row: u32, owned: bool, readings: &mut Vec<Reading>) {
        let detail = if owned { Detail::Owners } else { Detail::Rounded };
        self.write_in(detail, world, row, readings);
    }

    fn write_in(&self, detail: Detail, world: &World, row: u32, readings: &mut Vec<Reading>) {
        let owned = detail == Detail::Owners;
        let exact = detail != Detail::Rounded;
        let entity =
            row.checked_sub(1).map_or((0, 1).into(), |index| world.entities.borrow().at(index));
        let start = readings.len();
        let mut present = 0;
        readings.extend([Reading::Exact((entity.generation / 2).into()); 2]);
        for (bit, kind) in self.kinds[usize::from(row > 0)].iter().enumerate() {
            let mut writer = Writer(Cursor::new(kind.steps, exact), readings);
            present |=
                i64::from((owned || !kind.private) && (kind.write)(world, entity, &mut writer))
                    << bit;
        }
        readings[start + 1] = Reading::Exact(present << 1 | i64::from(exact));
        if present == 0 {
            readings.truncate(start);
        }
    }

    /// Whether a row of these numbers was written as `owned`.
    pub fn is_owned(mut numbers: impl Iterator<Item = i64>) -> bool {
        numbers.nth(1).is_some_and(|present| present & 1 == 1)
    }

    /// Makes `world` hold these rows and nothing else. Of two for one entity, the later counts.
    pub fn read(&self, world: &mut World, tick: Tick, rows: &[(u32, &[i64])]) -> Result<(), Error> {
        let entity = |row: u32, numbers: &[i64]| {
            let generation = numbers.first().map_or(0, |&half| half as u32) << 1 | 1;
            Entity::from((row.wrapping_sub(1), generation))
        };
        let entities =
            rows.iter().filter(|(row, _)| *row > 0).map(|(row, numbers)| entity(*row, numbers));
        *world.entities.get_mut() = Entities::of(entities);
        world.columns.iter_mut().for_each(|column| column.clear());
        world.tick = tick;
        world.partial = true;
        let damaged = |why: &dyn ToString| Error::damaged("snapshot", why.to_string());
        let world = WorldMut::new(world);
        for &(row, numbers) in rows {
            let [_, present, ref rest @ ..] = *numbers else {
                return Err(damaged(&"a row is too short"));
            };
            let mut rest = rest;
            let kinds = self.kinds[usize::from(row > 0)].iter();
            for (_, kind) in (1..).zip(kinds).filter(|(bit, _)| present >> bit & 1 == 1) {
                let cursor = Cursor::new(kind.steps, present & 1 == 1);
                (kind.read)(&world, entity(row, numbers), &mut Reader(cursor, &mut rest))
                    .map_err(|why| damaged(&why))?;
            }
        }
        // Observers are the host's business.
        world.events.clear();
        Ok(())
    }

    /// Sets what a client learns apart from snapshots.
    pub fn set_standing(world: &mut World, roster: &[Occupant], outcome: Option<Outcome>) {
        world.seats.iter_mut().zip(roster).for_each(|(seat, occupant)| seat.clone_from(occupant));
        world.outcome.set(outcome);
    }
}
