use super::{Part, Retired, Unread, from_cbor, pack, to_cbor, unpack};
use crate::ecs::Entities;
use crate::module::{INITIALISED, Initialised};
use crate::{Error, ModuleCode, Occupant, Outcome, Payload, Rng, Tick, World};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use std::{cell::RefCell, collections::BTreeMap};

/// Later ticks are refused, which keeps arithmetic on ticks far from overflow.
const LAST_TICK: Tick = Tick(1 << 40);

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
    pub entities: Entities,
    pub components: BTreeMap<String, Payload>,
    pub resources: BTreeMap<String, Payload>,
}

impl Document {
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let document: Self = unpack(bytes).map_err(|why| Error::damaged("world", why))?;
        document.entities.validate().map_err(|why| Error::damaged("world", why))?;
        Ok(document)
    }
}

impl World {
    /// The world as self-describing bytes, which [`Program::decode`](crate::Program::decode)
    /// turns into an exact copy.
    #[doc(hidden)]
    pub fn encode(&self) -> Vec<u8> {
        let entry = |name: &&str, bytes: Vec<u8>| (name.to_string(), Payload::from(bytes));
        let components = self.schema.component_names.iter().zip(&self.columns);
        let resources = self.schema.resource_names.iter().zip(&self.resources);
        pack(&Document {
            tick: self.tick,
            data: self.content.data_hash,
            rng: self.rng.borrow().clone(),
            seats: self.seats.clone(),
            outcome: self.outcome.get(),
            entities: self.entities.borrow().clone(),
            components: components.map(|(name, column)| entry(name, column.encode())).collect(),
            resources: resources.map(|(name, resource)| entry(name, resource.encode())).collect(),
        })
    }

    /// Fills a blank world, and lists what it has no place for. Types that the document lacks stay
    /// empty, so that worlds from other versions of the rules open.
    pub(crate) fn fill(
        &mut self,
        mut document: Document,
        modules: &[ModuleCode],
    ) -> Result<Vec<Unread>, String> {
        if document.data != self.content.data_hash {
            return Err("it belongs to other game data".into());
        }
        if document.tick > LAST_TICK {
            return Err(format!("tick {} is beyond any match", document.tick));
        }
        let retired = &self.schema.retired;
        let mut unread = Vec::new();
        // A game with no modules may have a resource of its own by that name.
        if !modules.is_empty() || !self.schema.resource_names.contains(&INITIALISED) {
            unread = keep_present_modules(&mut document, modules, retired)?;
        }

        for (&name, column) in self.schema.component_names.iter().zip(&mut self.columns) {
            if let Some(bytes) = take(&mut document.components, name, retired) {
                let decoded = column.decode(&bytes, &document.entities);
                let fields = decoded.map_err(|why| format!("component `{name}`: {why}"))?;
                unread.extend(retired.unread_fields(&Part::Component(name.into()), fields));
            }
        }
        for (name, bytes) in document.components {
            if !is_empty_column(&bytes) {
                unread.extend(retired.unread(Part::Component(name)));
            }
        }

        for (&name, resource) in self.schema.resource_names.iter().zip(&mut self.resources) {
            if let Some(bytes) = take(&mut document.resources, name, retired) {
                let decoded = resource.decode(&bytes);
                let fields = decoded.map_err(|why| format!("resource `{name}`: {why}"))?;
                unread.extend(retired.unread_fields(&Part::Resource(name.into()), fields));
            }
        }
        for name in document.resources.into_keys() {
            unread.extend(retired.unread(Part::Resource(name)));
        }

        self.tick = document.tick;
        self.rng = RefCell::new(document.rng);
        self.seats = document.seats;
        self.outcome.set(document.outcome);
        self.entities = RefCell::new(document.entities);
        Ok(unread)
    }
}

/// What is stored under `name`, or under a name that it had before.
fn take(parts: &mut BTreeMap<String, Payload>, name: &str, retired: &Retired) -> Option<Payload> {
    retired.names_of(name).into_iter().find_map(|name| parts.remove(name))
}

fn is_empty_column(bytes: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Column {
        owners: Vec<IgnoredAny>,
    }
    from_cbor::<Column>(bytes).is_ok_and(|column| column.owners.is_empty())
}

/// Takes the modules that are absent off the document's list of those that have begun, and lists them.
fn keep_present_modules(
    document: &mut Document,
    modules: &[ModuleCode],
    retired: &Retired,
) -> Result<Vec<Unread>, String> {
    let Some(bytes) = document.resources.remove(INITIALISED) else { return Ok(Vec::new()) };
    let Initialised(mut absent) =
        from_cbor(&bytes).map_err(|why| format!("resource `{INITIALISED}`: {why}"))?;
    let mut present = Initialised::default();
    for module in modules {
        if retired.names_of(module.name).into_iter().any(|name| absent.remove(name)) {
            present.0.insert(module.name.into());
        }
    }
    if !modules.is_empty() {
        document.resources.insert(INITIALISED.into(), to_cbor(&present).into());
    }
    Ok(absent.into_iter().filter_map(|name| retired.unread(Part::Module(name))).collect())
}
