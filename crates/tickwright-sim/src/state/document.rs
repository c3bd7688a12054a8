use super::{DecodeError, LegacyNames, Part, Unread, from_cbor, pack, to_cbor, unpack};
use crate::ecs::{ColumnError, Entities};
use crate::module::{INITIALISED, Initialised};
use crate::{Error, Level, ModuleCode, Occupant, Outcome, Payload, Rng, Tick, World};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use std::{cell::RefCell, collections::BTreeMap};

/// Later ticks are refused, which keeps arithmetic on ticks far from overflow.
const LAST_TICK: Tick = Tick(1 << 40);

/// The CBOR of each component's column, or of each resource, by its registered name.
type StoredParts = BTreeMap<String, Payload>;

/// A world as it is stored and sent. Each component and resource is CBOR of its own, under its
/// registered name, so a document can be read and compared without the game's types.
#[derive(Serialize, Deserialize)]
pub(crate) struct Document {
    pub tick: Tick,
    /// The hash of the game data.
    pub data: u64,
    pub rng: Rng,
    pub seats: Vec<Occupant>,
    pub outcome: Option<Outcome>,
    #[serde(default, skip_serializing_if = "Level::is_first_and_only")]
    pub level: Level,
    pub entities: Entities,
    pub components: StoredParts,
    pub resources: StoredParts,
}

/// What is wrong with a stored world.
#[derive(Debug, thiserror::Error)]
pub(crate) enum DocumentError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("the list of free entities is wrong")]
    FreeList,
    #[error("it belongs to other game data")]
    OtherData,
    #[error("tick {0} is beyond any match")]
    TickTooLate(Tick),
    #[error("it has {0} seats")]
    SeatCount(usize),
    #[error("entity {index} is dead but has a `{component}`")]
    DeadOwner { index: u32, component: String },
    #[error("component `{name}`: {error}")]
    Component { name: &'static str, error: ColumnError },
    #[error("resource `{name}`: {error}")]
    Resource { name: &'static str, error: DecodeError },
    /// One of the game's checks has failed.
    #[error("{reason}")]
    Refused { reason: String },
    /// One of the game's checks has failed, perhaps for lack of what was not read.
    #[error("{reason}, without {}", Unread::list(.unread))]
    RefusedWithout { reason: String, unread: Vec<Unread> },
}

impl DocumentError {
    pub fn into_error(self) -> Error {
        Error::damaged("world", self)
    }
}

impl Document {
    pub fn read(bytes: &[u8]) -> Result<Self, DocumentError> {
        let document: Self = unpack(bytes)?;
        if !document.entities.is_consistent() {
            return Err(DocumentError::FreeList);
        }
        Ok(document)
    }
}

impl World {
    /// The world as self-describing bytes, which [`Program::decode`](crate::Program::decode)
    /// turns into an exact copy.
    #[doc(hidden)]
    pub fn encode(&self) -> Vec<u8> {
        let mut components = StoredParts::new();
        for (&name, column) in self.schema.component_names.iter().zip(&self.columns) {
            components.insert(name.into(), column.encode().into());
        }
        let mut resources = StoredParts::new();
        for (&name, resource) in self.schema.resource_names.iter().zip(&self.resources) {
            resources.insert(name.into(), resource.encode().into());
        }

        pack(&Document {
            tick: self.tick,
            data: self.content.data_hash,
            rng: self.rng.borrow().clone(),
            seats: self.seats.clone(),
            outcome: self.outcome.get(),
            level: self.level(),
            entities: self.entities.borrow().clone(),
            components,
            resources,
        })
    }

    /// Fills a blank world, and lists what it has no place for. Types that the document lacks stay
    /// empty, so that worlds from other versions of the rules open.
    pub(crate) fn fill(
        &mut self,
        mut document: Document,
        modules: &[ModuleCode],
    ) -> Result<Vec<Unread>, DocumentError> {
        if document.data != self.content.data_hash {
            return Err(DocumentError::OtherData);
        }
        if document.tick > LAST_TICK {
            return Err(DocumentError::TickTooLate(document.tick));
        }

        let mut unread = Vec::new();
        // A game with no modules may have a resource of its own by that name.
        if !modules.is_empty() || !self.schema.resource_names.contains(&INITIALISED) {
            let legacy = &self.schema.legacy_names;
            unread.extend(remove_absent_modules(&mut document.resources, modules, legacy)?);
        }
        unread.extend(self.fill_columns(document.components, &document.entities)?);
        unread.extend(self.fill_resources(document.resources)?);

        self.tick = document.tick;
        self.rng = RefCell::new(document.rng);
        self.seats = document.seats;
        self.outcome.set(document.outcome);
        self.level = RefCell::new(document.level);
        *self.entities.get_mut() = document.entities;
        Ok(unread)
    }

    fn fill_columns(
        &mut self,
        mut stored: StoredParts,
        entities: &Entities,
    ) -> Result<Vec<Unread>, DocumentError> {
        let legacy = &self.schema.legacy_names;
        let mut unread = Vec::new();
        for (&name, column) in self.schema.component_names.iter().zip(&mut self.columns) {
            let Some(bytes) = take_part(&mut stored, name, legacy) else { continue };
            let fields = column
                .decode(&bytes, entities)
                .map_err(|error| DocumentError::Component { name, error })?;
            unread.extend(legacy.unread_fields(&Part::Component(name.into()), fields));
        }

        for (name, bytes) in stored {
            if !is_empty_column(&bytes) {
                unread.extend(legacy.unread_part(Part::Component(name)));
            }
        }
        Ok(unread)
    }

    fn fill_resources(&mut self, mut stored: StoredParts) -> Result<Vec<Unread>, DocumentError> {
        let legacy = &self.schema.legacy_names;
        let mut unread = Vec::new();
        for (&name, resource) in self.schema.resource_names.iter().zip(&mut self.resources) {
            let Some(bytes) = take_part(&mut stored, name, legacy) else { continue };
            let fields =
                resource.decode(&bytes).map_err(|error| DocumentError::Resource { name, error })?;
            unread.extend(legacy.unread_fields(&Part::Resource(name.into()), fields));
        }

        for name in stored.into_keys() {
            unread.extend(legacy.unread_part(Part::Resource(name)));
        }
        Ok(unread)
    }
}

/// Removes what is stored under `name`, or under a name that it had before.
fn take_part(stored: &mut StoredParts, name: &str, legacy: &LegacyNames) -> Option<Payload> {
    legacy.names_of(name).into_iter().find_map(|name| stored.remove(name))
}

fn is_empty_column(bytes: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Column {
        owners: Vec<IgnoredAny>,
    }
    from_cbor::<Column>(bytes).is_ok_and(|column| column.owners.is_empty())
}

/// Takes off the stored list of initialised modules those that are not among `modules`, and
/// returns them.
fn remove_absent_modules(
    resources: &mut StoredParts,
    modules: &[ModuleCode],
    legacy: &LegacyNames,
) -> Result<Vec<Unread>, DocumentError> {
    let Some(bytes) = resources.remove(INITIALISED) else { return Ok(Vec::new()) };
    let stored: Initialised =
        from_cbor(&bytes).map_err(|error| DocumentError::Resource { name: INITIALISED, error })?;

    let mut absent = stored.names;
    let mut present = Initialised::default();
    for module in modules {
        let names = legacy.names_of(module.name);
        if let Some(stored_name) = names.into_iter().find(|&name| absent.contains(name)) {
            absent.remove(stored_name);
            present.names.insert(module.name.into());
        }
    }

    if !modules.is_empty() {
        resources.insert(INITIALISED.into(), to_cbor(&present).into());
    }
    Ok(absent.into_iter().filter_map(|name| legacy.unread_part(Part::Module(name))).collect())
}
