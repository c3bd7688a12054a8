//! A game's [`GameData`] type, forgotten.

use crate::state::{UnreadField, from_older_cbor, pack, to_cbor, unpack};
use crate::{Content, Error, Files, GameData, Luggage, MapChoice, Payload, Setup, Value};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

type Opened = (Content, Vec<UnreadField>);

pub(crate) struct DataCodec {
    pub load: fn(&dyn Files, &Setup) -> Result<Vec<u8>, Error>,
    pub open: fn(&[u8]) -> Result<Opened, Error>,
    /// The data's bytes as its type writes them, without the fields that it did not read.
    pub rewrite: fn(&Content) -> Option<Vec<u8>>,
    pub describe: fn(&Content) -> Option<Value>,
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
                let (value, unread) = from_older_cbor::<D>(&game).map_err(damaged)?;
                value.check().map_err(Error::Data)?;
                let content = Content {
                    bytes: bytes.into(),
                    hash: xxh3_64(bytes),
                    data_hash: xxh3_64(&game),
                    value: Arc::new(value),
                    library: crate::ecs::library(),
                    luggage: Arc::new(luggage),
                };
                Ok((content, unread))
            },
            rewrite: |content| {
                let game = to_cbor(typed::<D>(content)?).into();
                Some(pack(&Stored { game, ..unpack(&content.bytes).ok()? }))
            },
            describe: |content| Value::serialized(&typed::<D>(content)?.describe()).ok(),
        }
    }
}

/// `None` too if another library opened it, whose `D` may have other fields.
pub(crate) fn typed<D: GameData>(content: &Content) -> Option<&D> {
    if content.library == crate::ecs::library() { content.value.downcast_ref() } else { None }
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
