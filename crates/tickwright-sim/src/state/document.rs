use super::{pack, unpack};
use crate::ecs::Entities;
use crate::{Error, Occupant, Outcome, Payload, Rng, Tick, World};
use serde::{Deserialize, Serialize};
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

    /// Fills a blank world. Names that the game no longer registers are passed over, and new ones
    /// stay empty, so that worlds from other versions of the rules open.
    pub(crate) fn fill(&mut self, document: Document) -> Result<(), String> {
        if document.data != self.content.data_hash {
            return Err("it belongs to other game data".into());
        }
        if document.tick > LAST_TICK {
            return Err(format!("tick {} is beyond any match", document.tick));
        }
        for (name, column) in self.schema.component_names.iter().zip(&mut self.columns) {
            if let Some(bytes) = document.components.get(*name) {
                let decoded = column.decode(bytes, &document.entities);
                decoded.map_err(|why| format!("component `{name}`: {why}"))?;
            }
        }
        for (name, resource) in self.schema.resource_names.iter().zip(&mut self.resources) {
            if let Some(bytes) = document.resources.get(*name) {
                resource.decode(bytes).map_err(|why| format!("resource `{name}`: {why}"))?;
            }
        }
        self.tick = document.tick;
        self.rng = RefCell::new(document.rng);
        self.seats = document.seats;
        self.outcome.set(document.outcome);
        self.entities = RefCell::new(document.entities);
        Ok(())
    }
}
