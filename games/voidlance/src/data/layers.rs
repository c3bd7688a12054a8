//! Collision layers.

use tickwright::LayerNames;

pub struct Names;

impl LayerNames for Names {
    const NAMES: &[&str] =
        &["player", "pod", "player_shot", "enemy", "enemy_shot", "terrain", "pickup"];
}

pub type Layers = tickwright::Layers<Names>;

pub const ENEMY: Layers = Layers::named("enemy");
pub const ENEMY_SHOT: Layers = Layers::named("enemy_shot");
pub const TERRAIN: Layers = Layers::named("terrain");
