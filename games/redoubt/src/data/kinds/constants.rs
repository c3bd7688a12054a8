//! The numbers that hold for a whole match.

use serde::Deserialize;

/// What `db/constants.lua` defines.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Constants {
    pub physics: Physics,
    pub view: ViewLimits,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Physics {
    pub gravity: f32,
    pub air_drag: f32,
    pub ground_friction: f32,
    pub limits: PhysicsLimits,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct PhysicsLimits {
    pub structure_speed: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ViewLimits {
    pub min_height: f32,
}

/// What `db/rules.lua` and the variant's file define.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct MatchRules {
    pub time_limit: f32,
    pub truce_period_team1: f32,
    pub truce_period_team2: f32,
    pub unlimited_metal: bool,
    pub unlimited_energy: bool,
    pub starting_metal: f32,
    pub starting_energy: f32,
    pub sandbox: bool,
}

impl MatchRules {
    /// Seconds from the start of the match until `team` may fire.
    pub fn truce(&self, team: u16) -> f32 {
        if team == 1 { self.truce_period_team1 } else { self.truce_period_team2 }
    }
}
