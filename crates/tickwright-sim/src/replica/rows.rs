//! Writing a world as rows of numbers, and reading those back.
//!
//! Row 0 holds the resources, and row N + 1 the entity with index N. A row is, in order:
//! - half the entity's generation, which loses nothing since that is odd;
//! - a word of flags: [`EXACT_FLAG`], and above it a bit for each type that is present;
//! - the numbers of those types.

use super::cursor::{Cursor, Precision};
use super::reader::Reader;
use super::writer::Writer;
use super::{Audience, Reading, ReplicatedType, Replication};
use crate::ecs::Entities;
use crate::{Entity, Error, Scratch, Tick, World, WorldMut};

pub(super) const RESOURCE_ROW: u32 = 0;
/// Set in the flags of a row with [`Precision::Exact`].
const EXACT_FLAG: i64 = 1;

/// How much of an entity a row tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowDetail {
    /// What everyone is sent.
    Rounded,
    /// The same components, with nothing rounded.
    Exact,
    /// What the entity's owner is sent: exact, and with the components that are for it alone.
    Owner,
}

/// Some of the replicated components or, for row 0, some of the resources.
#[derive(Clone, Copy, Debug, Default)]
pub struct TypeSet {
    flags: i64,
}

impl TypeSet {
    const ALL: Self = Self { flags: -1 };

    /// Whether it has no type, so that its row is empty.
    pub fn is_empty(self) -> bool {
        self.flags == 0
    }
}

/// The flag of the type with this number.
fn type_flag(number: usize) -> i64 {
    1 << (number + 1)
}

/// The entity that a row with these numbers is about. It means nothing for [`RESOURCE_ROW`].
fn entity_of(row: u32, numbers: &[i64]) -> Entity {
    let half_generation = numbers.first().copied().unwrap_or(0) as u32;
    Entity { index: row.wrapping_sub(1), generation: half_generation << 1 | 1 }
}

impl Replication {
    /// No row is later than this one, which bounds the memory that a host can make a client take.
    pub const LAST_ROW: u32 = 1 << 20;

    /// How many rows a world has, counting those that are empty.
    pub fn rows(world: &World) -> u32 {
        (world.entities.borrow().index_limit() + 1).min(Self::LAST_ROW)
    }

    /// Fails if something that is replicated lies beyond the last row.
    pub fn check_rows(&self, world: &World) -> Result<(), Error> {
        let last_in_world = world.entities.borrow().index_limit();
        let mut readings = Vec::new();
        for row in Self::LAST_ROW..=last_in_world {
            self.write(world, row, RowDetail::Owner, &mut readings);
            if !readings.is_empty() {
                let limit = Self::LAST_ROW - 1;
                return Err(Error::Data(format!("snapshots hold at most {limit} entities")));
            }
        }
        Ok(())
    }

    /// The types that each row has.
    pub fn types_by_row(&self, world: &World) -> Scratch<TypeSet> {
        let mut sets = Scratch::default();
        sets.resize(Self::rows(world) as usize, TypeSet::default());
        for types in [&self.resources, &self.components] {
            for (number, replicated) in types.iter().enumerate() {
                (replicated.visit_rows)(world, &mut |row| {
                    if let Some(set) = sets.get_mut(row as usize) {
                        set.flags |= type_flag(number);
                    }
                });
            }
        }
        sets
    }

    /// Appends a row, unless there is nothing in it.
    pub fn write(&self, world: &World, row: u32, detail: RowDetail, readings: &mut Vec<Reading>) {
        self.write_types(world, row, TypeSet::ALL, detail, readings);
    }

    /// The same, but looks only for these `types`. With [`types_by_row`](Self::types_by_row) it is
    /// the faster way through a whole world.
    pub fn write_types(
        &self,
        world: &World,
        row: u32,
        types: TypeSet,
        detail: RowDetail,
        readings: &mut Vec<Reading>,
    ) {
        let entity = match row {
            RESOURCE_ROW => Entity { index: 0, generation: 1 },
            _ => world.entities.borrow().at(row - 1),
        };
        let precision = match detail {
            RowDetail::Rounded => Precision::Rounded,
            RowDetail::Exact | RowDetail::Owner => Precision::Exact,
        };

        let start = readings.len();
        let half_generation = Reading::Exact((entity.generation / 2).into());
        let flags_placeholder = Reading::Exact(0);
        readings.extend([half_generation, flags_placeholder]);

        let mut flags = 0;
        for (number, replicated) in self.types_in(row).iter().enumerate() {
            let is_withheld = replicated.audience == Audience::Owner && detail != RowDetail::Owner;
            if types.flags & type_flag(number) == 0 || is_withheld {
                continue;
            }
            let mut writer = Writer { cursor: Cursor::new(replicated.steps, precision), readings };
            let is_present = (replicated.write)(world, entity, &mut writer);
            if is_present {
                flags |= type_flag(number);
            }
        }

        if flags == 0 {
            readings.truncate(start);
            return;
        }
        if precision == Precision::Exact {
            flags |= EXACT_FLAG;
        }
        readings[start + 1] = Reading::Exact(flags);
    }

    /// Whether a row of these numbers is exact, as a client is sent only those that it owns.
    pub fn is_owned(mut numbers: impl Iterator<Item = i64>) -> bool {
        numbers.nth(1).is_some_and(|flags| flags & EXACT_FLAG != 0)
    }

    /// Makes `world` hold these rows and nothing else. Of two for one entity, the later counts.
    pub fn read(&self, world: &mut World, tick: Tick, rows: &[(u32, &[i64])]) -> Result<(), Error> {
        let entity_rows = rows.iter().filter(|(row, _)| *row != RESOURCE_ROW);
        let living = entity_rows.map(|&(row, numbers)| entity_of(row, numbers));
        *world.entities.get_mut() = Entities::with_living(living);
        for column in &mut world.columns {
            column.clear();
        }
        world.tick = tick;
        world.partial = true;

        let world = WorldMut::new(world);
        for &(row, numbers) in rows {
            self.read_row(&world, row, numbers)?;
        }
        // Observers run only on the host.
        world.events.clear();
        Ok(())
    }

    fn read_row(&self, world: &WorldMut, row: u32, numbers: &[i64]) -> Result<(), Error> {
        let Some((&[_half_generation, flags], mut values)) = numbers.split_first_chunk() else {
            return Err(Error::damaged("snapshot", "a row is too short"));
        };
        let entity = entity_of(row, numbers);
        let precision = if flags & EXACT_FLAG == 0 { Precision::Rounded } else { Precision::Exact };

        for (number, replicated) in self.types_in(row).iter().enumerate() {
            if flags & type_flag(number) == 0 {
                continue;
            }
            let cursor = Cursor::new(replicated.steps, precision);
            let mut reader =
                Reader { cursor, field_names: &replicated.field_names, numbers: values };
            (replicated.read)(world, entity, &mut reader)
                .map_err(|error| Error::damaged("snapshot", error))?;
            values = reader.numbers;
        }
        Ok(())
    }

    fn types_in(&self, row: u32) -> &[ReplicatedType] {
        if row == RESOURCE_ROW { &self.resources } else { &self.components }
    }
}
