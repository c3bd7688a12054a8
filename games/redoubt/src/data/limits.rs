//! The range of each number in the definitions. Within these, no mix of values gives the rules
//! an infinity or a NaN.

use serde_json::Value;
use std::ops::RangeInclusive;

const LARGE: f64 = 1e9;

/// By Lua name; `None` for a field that is not a number of ours.
fn range(field: &str) -> Option<RangeInclusive<f64>> {
    let ends = |endings: &[&str]| endings.iter().any(|ending| field.ends_with(ending));
    Some(match field {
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
        _ if ends(&[
            "Cost", "Time", "Period", "Team1", "Team2", "Capacity", "Damage", "Radius", "Range",
            "Force", "Drag",
        ]) =>
        {
            0.0..=LARGE
        }
        _ if field.contains("Reclaim") => 0.0..=1e3,
        _ => return None,
    })
}

fn shown(limit: f64) -> String {
    if limit.abs() >= 1e6 { format!("{limit:e}") } else { limit.to_string() }
}

/// Names the first number anywhere in `value` that is out of its range.
pub fn check(value: &Value) -> Result<(), String> {
    match value {
        Value::Array(items) => items.iter().try_for_each(check),
        Value::Object(fields) => {
            fields.iter().try_for_each(|(field, value)| match (value.as_f64(), range(field)) {
                (Some(number), Some(range)) if !range.contains(&number) => Err(format!(
                    "{field} is {value}; it must be from {} to {}",
                    shown(*range.start()),
                    shown(*range.end())
                )),
                _ => check(value),
            })
        }
        _ => Ok(()),
    }
}
