//! What beams are made of.

use super::{Prerequisite, default_true};
use serde::Deserialize;
use tickwright::physics::Spring;

/// An entry of `Materials`. In the names of its fields, as in Lua, `beams` are a laser's rays.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Material {
    pub save_name: String,
    #[serde(default)]
    pub display_name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default = "default_true")]
    pub enabled: bool,
    #[serde(default)]
    pub icon: String,
    #[serde(default)]
    pub sprite: String,
    #[serde(default)]
    pub break_effect: String,
    pub stiffness: f32,
    pub spring_damping: f32,
    pub max_compression: f32,
    pub max_expansion: f32,
    pub mass: f32,
    pub hit_points: f32,
    pub min_length: f32,
    pub max_length: f32,
    pub max_link_length: f32,
    pub build_time: f32,
    pub metal_build_cost: f32,
    pub energy_build_cost: f32,
    pub metal_repair_cost: f32,
    pub energy_repair_cost: f32,
    pub metal_reclaim: f32,
    pub energy_reclaim: f32,
    #[serde(default)]
    pub supports_devices: bool,
    #[serde(default = "default_true")]
    pub collides_with_wind: bool,
    #[serde(default = "default_true")]
    pub collides_with_friendly_projectiles: bool,
    #[serde(default = "default_true")]
    pub collides_with_enemy_projectiles: bool,
    #[serde(default = "default_true")]
    pub collides_with_friendly_beams: bool,
    #[serde(default = "default_true")]
    pub collides_with_enemy_beams: bool,
    #[serde(default = "default_true")]
    pub collides_with_structures: bool,
    pub air_drag: f32,
    pub energy_run_cost: f32,
    pub penetration_momentum_threshold: f32,
    pub reflection_momentum_threshold: f32,
    #[serde(default)]
    pub catches_fire: bool,
    #[serde(default)]
    pub reflects_beams: bool,
    #[serde(default)]
    pub is_door: bool,
    #[serde(default)]
    pub is_rope: bool,
    #[serde(default)]
    pub prerequisite: Prerequisite,
}

impl Material {
    /// The spring of a beam of this material and `length`.
    pub fn spring(&self, length: f32) -> Spring {
        let spring = Spring::new(self.stiffness, self.mass * length)
            .damped(self.spring_damping)
            .snapping(self.max_compression, self.max_expansion);
        if self.is_rope { spring.rope() } else { spring }
    }

    /// Whether it needs energy to stay up, and can be knocked down by a blast.
    pub fn is_shield(&self) -> bool {
        self.energy_run_cost > 0.0
    }
}
