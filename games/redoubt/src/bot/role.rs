//! What a kind of device is for, judged by its numbers.

use crate::data::{Data, DeviceKind, Gun};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Metal,
    Energy,
    AntiAir,
    /// Fires in a high arc, or launches missiles: what anti-air weapons stop.
    Artillery,
    /// Fires flat, at structure.
    Siege,
    /// Fires flat, at exposed devices.
    Sniper,
    Other,
}

impl Role {
    pub fn of(data: &Data, kind: &DeviceKind) -> Self {
        if kind.vital {
            Self::Other
        } else if let Some(gun) = &kind.gun {
            Self::of_gun(data, gun)
        } else if kind.metal_production_rate > 0.0 {
            Self::Metal
        } else if kind.energy_production_rate > 0.0 {
            Self::Energy
        } else {
            Self::Other
        }
    }

    fn of_gun(data: &Data, gun: &Gun) -> Self {
        let projectile = data.projectile(gun.shot);
        if gun.anti_air_range > 0.0 {
            Self::AntiAir
        } else if projectile.anti_air_hitpoints > 0.0 {
            Self::Artillery
        } else if projectile.is_ray() || projectile.projectile_splash_damage > 0.0 {
            Self::Siege
        } else {
            Self::Sniper
        }
    }
}
