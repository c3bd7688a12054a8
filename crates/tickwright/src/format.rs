//! How values are shown to people, in the terminal and the window alike.

use serde_json::{Number, Value};
use tickwright_sim::Tick;

/// The time of a tick, as minutes and seconds.
pub fn clock(tick: Tick) -> String {
    let seconds = tick.seconds() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A game's description of its data or its results, as JSON with short numbers.
pub fn to_json(value: &Option<tickwright_sim::Value>) -> Value {
    let mut json = serde_json::to_value(value).unwrap_or_default();
    shorten_floats(&mut json);
    json
}

/// Writes each number that was an `f32` as one: 0.9, not 0.8999999761581421.
pub fn shorten_floats(value: &mut Value) {
    match value {
        Value::Number(number) => {
            if let Some(short) = as_single(number) {
                *number = short;
            }
        }
        Value::Array(items) => {
            for item in items {
                shorten_floats(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                shorten_floats(field);
            }
        }
        _ => {}
    }
}

fn as_single(number: &Number) -> Option<Number> {
    let double = number.as_f64()?;
    let single = double as f32;
    if !number.is_f64() || f64::from(single) != double {
        return None;
    }
    single.to_string().parse().ok()
}
