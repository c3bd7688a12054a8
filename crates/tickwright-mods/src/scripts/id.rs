//! Entities as Lua numbers.

use serde::{Deserialize, Serialize};
use tickwright_sim::Entity;

/// Less one, an id has the entity's index in this many low bits, and half its generation above them.
/// The generation of a living entity is odd, so nothing is lost.
const INDEX_BITS: u32 = 24;
/// The index and the generation of an entity that no world has.
const NO_ENTITY: (u32, u32) = (u32::MAX, 1);

/// An entity as scripts see it: a whole number above 0. Any other number, and nil, names one
/// that is dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Option<f64>", into = "u64")]
pub struct Id(pub Entity);

impl From<Id> for u64 {
    fn from(Id(entity): Id) -> Self {
        let (index, generation) = entity.into();
        (u64::from(generation / 2) << INDEX_BITS) + u64::from(index) + 1
    }
}

impl From<Option<f64>> for Id {
    fn from(number: Option<f64>) -> Self {
        number.unwrap_or(0.0).into()
    }
}

impl From<f64> for Id {
    fn from(number: f64) -> Self {
        let is_id = number >= 1.0 && number.fract() == 0.0;
        if !is_id {
            return Self(NO_ENTITY.into());
        }
        let bits = number as u64 - 1;
        let index = (bits % (1 << INDEX_BITS)) as u32;
        let generation = (((bits >> INDEX_BITS) as u32) << 1) | 1;
        Self((index, generation).into())
    }
}
