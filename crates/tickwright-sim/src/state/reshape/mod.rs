//! Reading a value that was stored when its type had other fields, by following what the type's
//! `Deserialize` asks for.

mod read_log;
mod reader;
mod value_count;

use super::{DecodeError, UnreadField, Value, from_cbor, to_cbor};
use reader::{ReadError, ReadState, Reader};
use serde::{Serialize, de::DeserializeOwned};
use value_count::ValueCount;

/// What holds more values has to fit as it is, since a tree of them takes 32 bytes for each.
const MAX_VALUES: usize = 30_000_000;

/// Like [`from_cbor`], and also lists the stored fields that the type does not read. A new field
/// with no `#[serde(default)]` is blank: zero, false, empty or the first variant. A whole number
/// may become a float.
pub(crate) fn from_older_cbor<T: Serialize + DeserializeOwned>(
    bytes: &[u8],
) -> Result<(T, Vec<UnreadField>), DecodeError> {
    if let Ok(value) = from_cbor::<T>(bytes)
        && to_cbor(&value) == bytes
    {
        return Ok((value, Vec::new()));
    }

    // A value takes at least a byte, so few bytes need no counting.
    if bytes.len() > MAX_VALUES {
        let ValueCount(count) = from_cbor(bytes)?;
        if count > MAX_VALUES {
            return Err(DecodeError::TooManyValues { limit: MAX_VALUES });
        }
    }

    let stored: Value = from_cbor(bytes)?;
    let mut state = ReadState::default();
    let value: T = read_with_blanks(&stored, &mut state)?;
    let rewritten: Value = from_cbor(&to_cbor(&value))?;
    let unread = state.log.into_inner().unread_fields(&stored, &rewritten);
    Ok((value, unread))
}

/// Reads again for each field that is missing, with a blank in its place. Only such a failure shows
/// that a field has no default of its own.
fn read_with_blanks<T: DeserializeOwned>(
    stored: &Value,
    state: &mut ReadState,
) -> Result<T, DecodeError> {
    loop {
        match T::deserialize(Reader::new(stored, state)) {
            Ok(value) => return Ok(value),
            Err(ReadError::MissingInStruct(field)) if !state.blank_fields.contains(&field) => {
                state.blank_fields.push(field);
            }
            Err(ReadError::TooDeep) => return Err(DecodeError::TooDeep),
            Err(error) => return Err(DecodeError::Refused(error.to_string())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Entity, Vec2};
    use serde::Deserialize;
    use serde_json::json;
    use std::collections::BTreeMap;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Mood {
        Calm { since: u8, because: String },
        Wild(Vec<Mood>),
        Asleep,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Ship {
        #[serde(alias = "temper")]
        mood: Mood,
        at: Vec2,
        #[serde(default = "three")]
        lives: u8,
        target: Entity,
        speed: f32,
    }

    fn three() -> u8 {
        3
    }

    fn calm(since: u8) -> Mood {
        Mood::Calm { since, because: String::new() }
    }

    fn unread<T: Serialize + DeserializeOwned>(stored: serde_json::Value) -> Vec<String> {
        let (_, unread) = from_older_cbor::<T>(&to_cbor(&stored)).unwrap();
        unread.into_iter().map(|field| field.path).collect()
    }

    #[test]
    fn fields_come_and_go_at_any_depth_but_a_value_of_another_type_is_refused() {
        let old = json!([
            {"speed": 2, "gone": 1, "mood": {"Wild": [{"Calm": {"since": 7}}]}},
            {"speed": 0.5},
        ]);
        let target = Entity::from((0, 0));
        let ship = |mood, speed| Ship { mood, at: Vec2::ZERO, lives: 3, target, speed };
        let (ships, _) = from_older_cbor::<Vec<Ship>>(&to_cbor(&old)).unwrap();
        assert_eq!(ships, [ship(Mood::Wild(vec![calm(7)]), 2.0), ship(calm(0), 0.5)]);
        assert_eq!(unread::<Vec<Ship>>(old), ["gone"]);

        let mistyped = json!([{}, {"speed": "high"}]);
        let error = from_older_cbor::<Vec<Ship>>(&to_cbor(&mistyped)).unwrap_err();
        assert_eq!(error.to_string(), "invalid type: string \"high\", expected f32");
    }

    #[test]
    fn an_unread_field_is_found_under_aliases_variants_and_keys() {
        assert!(unread::<Ship>(json!({"temper": {"Calm": {"since": 1}}})).is_empty());
        assert_eq!(unread::<Ship>(json!({"temper": {"Calm": {"till": 1}}})), ["temper.Calm.till"]);
        assert_eq!(unread::<Mood>(json!({"Asleep": {"till": 1}})), ["Asleep.till"]);
        assert_eq!(unread::<Mood>(json!({"Asleep": 4})), ["Asleep"]);
        assert_eq!(unread::<BTreeMap<String, Ship>>(json!({"ann": {"hull": 0}})), ["ann.hull"]);
    }

    #[test]
    fn an_unread_field_is_found_where_serde_buffers() {
        #[derive(Serialize, Deserialize)]
        #[serde(tag = "kind")]
        enum Weapon {
            Gun {
                #[serde(alias = "rounds")]
                shots: u8,
            },
        }
        #[derive(Serialize, Deserialize)]
        struct Armed {
            #[serde(flatten)]
            weapon: Weapon,
            notes: serde_json::Value,
        }
        let stored = json!({"notes": {"any": [{"thing": 1}]}, "kind": "Gun", "rounds": 6});
        assert!(unread::<Armed>(stored).is_empty());
        let stored = json!({"notes": null, "kind": "Gun", "shots": 6, "heat": 9});
        assert_eq!(unread::<Armed>(stored), ["heat"]);
        assert_eq!(unread::<Weapon>(json!({"kind": "Gun", "shots": 6, "heat": 9})), ["heat"]);
    }

    #[test]
    fn a_field_that_the_type_writes_and_never_reads_is_not_unread() {
        #[derive(Serialize, Deserialize)]
        struct Cached {
            #[serde(skip_deserializing)]
            total: u8,
        }
        assert!(unread::<Cached>(json!({"total": 5})).is_empty());
    }

    #[test]
    fn a_number_is_not_taken_for_a_variant() {
        assert!(from_older_cbor::<Mood>(&to_cbor(&2)).is_err());
    }

    #[test]
    fn a_tuple_that_has_shrunk_is_refused_and_wide_numbers_stay_whole() {
        assert!(from_older_cbor::<(u8, u8)>(&to_cbor(&(1, 2, 3))).is_err());

        // The last number becomes a float, so the bytes do not fit as they are.
        let stored = to_cbor(&(u128::MAX, i128::MIN, -(1_i128 << 64), 1));
        let (read, _) = from_older_cbor::<(u128, i128, i128, f32)>(&stored).unwrap();
        assert_eq!(read, (u128::MAX, i128::MIN, -(1_i128 << 64), 1.0));
    }
}
