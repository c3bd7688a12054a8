//! A game's [`GameData`] type, forgotten.

use crate::state::{pack, unpack};
use crate::{Content, Error, Files, GameData, Luggage, MapChoice, Setup, Value};
use serde::{Deserialize, Serialize};
use std::{any::Any, sync::Arc};

pub(crate) struct DataCodec {
    pub load: fn(&dyn Files, &Setup) -> Result<Vec<u8>, Error>,
    pub open: fn(&[u8]) -> Result<Content, Error>,
    pub describe: fn(&dyn Any) -> Option<Value>,
}

#[derive(Serialize, Deserialize)]
struct Stored<D> {
    game: D,
    luggage: Luggage,
}

impl DataCodec {
    pub fn of<D: GameData>() -> Self {
        Self {
            load: |files, setup| {
                Ok(pack(&Stored { game: D::load(files, setup)?, luggage: Luggage::of(files)? }))
            },
            open: |bytes| {
                let Stored::<D> { game, luggage } =
                    unpack(bytes).map_err(|why| Error::damaged("game data", why))?;
                game.check().map_err(Error::Data)?;
                let hash = xxhash_rust::xxh3::xxh3_64(bytes);
                Ok(Content {
                    bytes: bytes.into(),
                    hash,
                    value: Arc::new(game),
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
