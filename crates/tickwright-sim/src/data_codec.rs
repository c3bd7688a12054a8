//! Loading, storing and describing a game's [`GameData`] without naming its type.

use crate::ecs::library_id;
use crate::state::{UnreadField, from_older_cbor, pack, to_cbor, unpack};
use crate::{Attachments, Content, Error, Files, GameData, MapChoice, Payload, Setup, Value};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// Decoded game data, and the stored fields that its type does not read.
pub(crate) struct OpenedData {
    pub content: Content,
    pub unread: Vec<UnreadField>,
}

/// This module's functions, for one type of game data.
pub(crate) struct DataCodec {
    pub load: fn(&dyn Files, &Setup) -> Result<Vec<u8>, Error>,
    pub open: fn(&[u8]) -> Result<OpenedData, Error>,
    pub rewrite: fn(&Content) -> Option<Vec<u8>>,
    pub describe: fn(&Content) -> Option<Value>,
}

impl DataCodec {
    pub fn of<D: GameData>() -> Self {
        Self { load: load::<D>, open: open::<D>, rewrite: rewrite::<D>, describe: describe::<D> }
    }
}

/// The codec of a game that has no data.
impl Default for DataCodec {
    fn default() -> Self {
        Self::of::<NoData>()
    }
}

#[derive(Serialize, Deserialize)]
struct StoredData {
    /// The `GameData` as CBOR of its own, which is what a world names by hash.
    game: Payload,
    #[serde(rename = "luggage")]
    attachments: Attachments,
}

/// Reads the data from the game's files, into the bytes that [`open`] takes.
fn load<D: GameData>(files: &dyn Files, setup: &Setup) -> Result<Vec<u8>, Error> {
    let game = to_cbor(&D::load(files, setup)?).into();
    let attachments = Attachments::collect(files)?;
    Ok(pack(&StoredData { game, attachments }))
}

fn open<D: GameData>(bytes: &[u8]) -> Result<OpenedData, Error> {
    let damaged = |error| Error::damaged("game data", error);
    let StoredData { game, attachments } = unpack(bytes).map_err(damaged)?;
    let (data, unread) = from_older_cbor::<D>(&game).map_err(damaged)?;
    data.check().map_err(Error::Data)?;

    let content = Content {
        bytes: bytes.into(),
        hash: xxh3_64(bytes),
        data_hash: xxh3_64(&game),
        data: Arc::new(data),
        library: library_id(),
        attachments: Arc::new(attachments),
    };
    Ok(OpenedData { content, unread })
}

/// The data's bytes as its type writes them, without the fields that it did not read.
fn rewrite<D: GameData>(content: &Content) -> Option<Vec<u8>> {
    let game = to_cbor(content.data::<D>()?).into();
    let StoredData { attachments, .. } = unpack(&content.bytes).ok()?;
    Some(pack(&StoredData { game, attachments }))
}

fn describe<D: GameData>(content: &Content) -> Option<Value> {
    Value::serialized(&content.data::<D>()?.describe()).ok()
}

/// The data of a game that has none.
#[derive(Serialize, Deserialize)]
struct NoData {}

impl GameData for NoData {
    fn load(_: &dyn Files, setup: &Setup) -> Result<Self, Error> {
        match setup.map {
            MapChoice::Any => Ok(Self {}),
            _ => Err(Error::Data("this game has no maps to choose from".into())),
        }
    }
}
