//! The part of a world that snapshot clients are sent, as rows of numbers.

mod cursor;
mod field_names;
mod interest;
mod reader;
mod rows;
mod secrets;
mod writer;

use crate::state::walk;
use crate::{Entity, Occupant, Outcome, Plain, Seat, StateHasher, Tick, World, WorldMut};
use cursor::{Cursor, Precision, Steps};
use field_names::FieldNames;
pub use interest::{Interest, Priority};
use reader::Reader;
use rows::RESOURCE_ROW;
pub use rows::{RowDetail, TypeSet};
use serde::{Deserialize, Serialize};
pub use writer::Reading;
use writer::Writer;

/// How many components, and how many resources, have a bit in a row's flags.
const MAX_TYPES: usize = 62;
/// Bytes of snapshots in a second, unless the game sets its own budget.
const DEFAULT_BUDGET: u32 = 4400;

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

/// Which clients are sent a component.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    Everyone,
    /// Only the entity's owner.
    Owner,
}

/// One replicated type of component or resource.
struct ReplicatedType {
    steps: Steps,
    field_names: FieldNames,
    audience: Audience,
    /// Calls back with each row that has a value.
    visit_rows: fn(&World, &mut dyn FnMut(u32)),
    /// Returns whether there was a value.
    write: fn(&World, Entity, &mut Writer) -> bool,
    read: fn(&WorldMut, Entity, &mut Reader) -> Result<(), serde::de::value::Error>,
}

/// What a game replicates, and how.
pub struct Replication {
    components: Vec<ReplicatedType>,
    resources: Vec<ReplicatedType>,
    resource_names: Vec<&'static str>,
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
            components: Vec::new(),
            resources: Vec::new(),
            resource_names: Vec::new(),
            interest: None,
            priority: |_, _, _| {},
            has_secret_components: false,
            banners: |_| Vec::new(),
            budget: DEFAULT_BUDGET,
        }
    }
}

impl Replication {
    /// Whether the game replicates nothing.
    pub fn is_empty(&self) -> bool {
        self.components.is_empty() && self.resources.is_empty()
    }

    /// Whether clients are sent the resource of this name.
    pub fn has_resource(&self, name: &str) -> bool {
        self.resource_names.contains(&name)
    }

    /// Sets what a client learns apart from snapshots.
    pub fn set_roster_and_outcome(
        world: &mut World,
        roster: &[Occupant],
        outcome: Option<Outcome>,
    ) {
        for (seat, occupant) in world.seats.iter_mut().zip(roster) {
            seat.clone_from(occupant);
        }
        world.outcome.set(outcome);
    }

    pub(crate) fn add_component<T: Plain>(&mut self, steps: Steps, audience: Audience) {
        let field_names = check_new_type::<T>(&self.components, steps);
        self.components.push(ReplicatedType {
            steps,
            field_names,
            audience,
            visit_rows: |world, visit| {
                for (entity, _) in &mut world.query::<(Entity, &T)>() {
                    visit(entity.index + 1);
                }
            },
            write: |world, entity, writer| {
                let Some(component) = world.get::<T>(entity) else { return false };
                walk(&*component, writer);
                true
            },
            read: |world, entity, reader| {
                world.insert(entity, T::deserialize(reader)?);
                Ok(())
            },
        });
    }

    pub(crate) fn add_resource<T: Plain>(&mut self, name: &'static str, steps: Steps) {
        let field_names = check_new_type::<T>(&self.resources, steps);
        self.resource_names.push(name);
        self.resources.push(ReplicatedType {
            steps,
            field_names,
            audience: Audience::Everyone,
            visit_rows: |_, visit| visit(RESOURCE_ROW),
            write: |world, _, writer| {
                walk(&*world.resource::<T>(), writer);
                true
            },
            read: |world, _, reader| {
                *world.resource_mut() = T::deserialize(reader)?;
                Ok(())
            },
        });
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        for replicated in self.resources.iter().chain(&self.components) {
            let is_private = replicated.audience == Audience::Owner;
            hasher.value(&(replicated.steps, is_private));
        }
    }
}

/// Panics unless `T`, with these steps, can be added to the `existing` types. Returns the names that
/// a reader needs to find those steps.
fn check_new_type<T: Plain>(existing: &[ReplicatedType], steps: Steps) -> FieldNames {
    assert!(steps.iter().all(|&(_, step)| step > 0.0), "a step is greater than 0");
    assert!(
        existing.len() < MAX_TYPES,
        "at most {MAX_TYPES} components and {MAX_TYPES} resources are replicated"
    );

    let field_names = if steps.is_empty() { FieldNames::default() } else { FieldNames::of::<T>() };

    // Reading from nothing fails, but first finds a misspelt field: now, not in the middle of a
    // match.
    let cursor = Cursor::new(steps, Precision::Rounded);
    let _ = T::deserialize(&mut Reader { cursor, field_names: &field_names, numbers: &[] });
    field_names
}
