//! A game's [`GameData`] type, forgotten.

use crate::state::{from_older_cbor, pack, to_cbor, unpack};
use crate::{Content, Error, Files, GameData, Luggage, MapChoice, Payload, Setup, Value};
use serde::{Deserialize, Serialize};
use std::{any::Any, sync::Arc};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) struct DataCodec {
    pub load: fn(&dyn Files, &Setup) -> Result<Vec<u8>, Error>,
    pub open: fn(&[u8]) -> Result<Content, Error>,
    pub describe: fn(&dyn Any) -> Option<Value>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    /// CBOR of its own, which is what a world names by hash.
    game: Payload,
    luggage: Luggage,
}

impl DataCodec {
    pub fn of<D: GameData>() -> Self {
        Self {
            load: |files, setup| {
                let game = to_cbor(&D::load(files, setup)?).into();
                Ok(pack(&Stored { game, luggage: Luggage::of(files)? }))
            },
            open: |bytes| {
                let damaged = |why| Error::damaged("game data", why);
                let Stored { game, luggage } = unpack(bytes).map_err(damaged)?;
                let value: D = from_older_cbor(&game).map_err(damaged)?;
                value.check().map_err(Error::Data)?;
                Ok(Content {
                    bytes: bytes.into(),
                    hash: xxh3_64(bytes),
                    data_hash: xxh3_64(&game),
                    value: Arc::new(value),
                    library: crate::ecs::library(),
                    luggage: Arc::new(luggage),
                })
            },
            describe: |data| Value::serialized(&data.downcast_ref::<D>()?.describe()).ok(),
        }
    }
}

/// The data of a game that has none.
#[derive(Serialize, Deserialize)]
pub(crate) struct NoData {}

impl GameData for NoData {
    fn load(_: &dyn Files, setup: &Setup) -> Result<Self, Error> {
        match setup.map {
            MapChoice::Any => Ok(Self {}),
            _ => Err(Error::Data("this game has no maps to choose from".into())),
        }
    }
}
