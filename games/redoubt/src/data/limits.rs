//! The limits on a map, and the range of each number in the definitions. Within these, no mix of
//! values gives the rules an infinity or a NaN.

use serde_json::Value;
use std::ops::RangeInclusive;
use thiserror::Error;

/// Beyond this, positions are too coarse to aim by.
pub const MAX_COORDINATE: f32 = 1e6;
pub const MAX_WIND: f32 = 2000.0;
pub const MAX_BEAMS: usize = 200_000;
pub const MAX_DEVICES: usize = 10_000;
pub const MAX_TERRAIN_POINTS: usize = 20_000;
pub const MAX_FOUNDATIONS: usize = 2000;
pub const MAX_ORE: usize = 2000;
pub const MIN_BEAM_LENGTH: f32 = 1.0;
pub const MAX_BEAM_LENGTH: f32 = 10_000.0;

const LARGE: f64 = 1e9;
/// A field whose name has one of these endings holds an amount, which cannot be negative.
const AMOUNT_SUFFIXES: [&str; 11] = [
    "Cost", "Time", "Period", "Team1", "Team2", "Capacity", "Damage", "Radius", "Range", "Force",
    "Drag",
];

/// A number in the definitions that is outside the range of its field.
#[derive(Debug, Error)]
#[error("{field} is {value}; it must be from {} to {}", format_limit(*.min), format_limit(*.max))]
pub struct OutOfRange {
    field: String,
    value: Value,
    min: f64,
    max: f64,
}

/// Finds the first number, at any depth of `value`, that is out of its range.
pub fn check_ranges(value: &Value) -> Result<(), OutOfRange> {
    match value {
        Value::Array(items) => {
            for item in items {
                check_ranges(item)?;
            }
        }
        Value::Object(fields) => {
            for (field, value) in fields {
                check_field(field, value)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn check_field(field: &str, value: &Value) -> Result<(), OutOfRange> {
    if let Some(number) = value.as_f64()
        && let Some(range) = range_of(field)
        && !range.contains(&number)
    {
        let (min, max) = range.into_inner();
        return Err(OutOfRange { field: field.into(), value: value.clone(), min, max });
    }
    check_ranges(value)
}

/// The range of the field with this Lua name, or `None` if it is not a number that the game reads.
fn range_of(field: &str) -> Option<RangeInclusive<f64>> {
    let range = match field {
        // The solver lowers these to what is stable.
        "Stiffness" | "SpringDamping" => 0.0..=1e38,
        "MaxCompression" => 0.0..=0.999,
        "MaxExpansion" => 1.001..=1000.0,
        "Mass" | "WeaponMass" | "HitPoints" | "MaxWindHeight" => 0.001..=LARGE,
        "ProjectileMass" => 0.0..=LARGE,
        "MinLength" | "MaxLength" | "MaxLinkLength" | "SelectionWidth" | "SelectionHeight"
        | "MinHeight" => 1.0..=1e4,
        "MinFireSpeed" | "MaxFireSpeed" | "StructureSpeed" => 1.0..=1e6,
        "MinFireAngle" | "MaxFireAngle" | "MaxUpAngle" => -360.0..=360.0,
        "Gravity" | "Height" | "Length" | "TurnsPerSecond" => -1e5..=1e5,
        "MetalProductionRate" | "EnergyProductionRate" | "Recoil" | "Impact" => -LARGE..=LARGE,
        "MaxAge" | "BeamDuration" | "TurnRate" | "ProximityFuse" => 0.0..=3600.0,
        "Direct" | "Splash" | "FireStdDev" | "GroundFriction" | "MinWindEfficiency"
        | "RoundsEachBurst" => 0.0..=1e4,
        "BuildDuration" | "StartingMetal" | "StartingEnergy" | "TimeLimit"
        | "BuildTimeComplete" | "AntiAirHitpoints" => 0.0..=LARGE,
        _ if AMOUNT_SUFFIXES.iter().any(|suffix| field.ends_with(suffix)) => 0.0..=LARGE,
        _ if field.contains("Reclaim") => 0.0..=1e3,
        _ => return None,
    };
    Some(range)
}

fn format_limit(limit: f64) -> String {
    if limit.abs() >= 1e6 { format!("{limit:e}") } else { limit.to_string() }
}
