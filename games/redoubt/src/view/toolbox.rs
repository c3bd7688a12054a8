//! The tools that a player can pick, and how they are sorted.

use super::landscaping::Spade;
use crate::data::{Data, DeviceId, DeviceKind, MaterialId};
use crate::rules::Permits;
use tickwright::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Material(MaterialId),
    Device(DeviceId),
    Upgrade,
    Automate,
    Repair,
    Scrap,
    Land(Spade),
}

/// The tools that are always at hand, each with the action that picks it.
pub const FIXED: [(Tool, &str); 4] = [
    (Tool::Upgrade, "upgrade"),
    (Tool::Automate, "auto_fire"),
    (Tool::Repair, "repair"),
    (Tool::Scrap, "scrap"),
];

/// A tab of the toolbar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Materials,
    Devices,
    Technology,
    Weapons,
    Land,
}

impl Page {
    /// Those that this match has, each with the action that opens it.
    pub fn all(data: &Data) -> &'static [(Self, &'static str)] {
        const ALL: [(Page, &str); 5] = [
            (Page::Materials, "materials"),
            (Page::Devices, "devices"),
            (Page::Technology, "technology"),
            (Page::Weapons, "weapons"),
            (Page::Land, "land"),
        ];
        &ALL[..ALL.len() - usize::from(!data.rules.sandbox)]
    }

    fn of_device(kind: &DeviceKind) -> Self {
        match (&kind.gun, kind.population_cap) {
            (Some(_), _) => Self::Weapons,
            (None, Some(1)) => Self::Technology,
            (None, _) => Self::Devices,
        }
    }

    pub fn of(data: &Data, tool: Tool) -> Option<Self> {
        match tool {
            Tool::Material(_) => Some(Self::Materials),
            Tool::Device(id) => Some(Self::of_device(data.device(id))),
            Tool::Land(_) => Some(Self::Land),
            _ => None,
        }
    }

    /// Its tools and then the fixed ones, each with the action that picks it.
    pub fn tools(self, world: &World) -> Vec<(Tool, String)> {
        let data = world.data::<Data>();
        let numbered = Tool::all(world)
            .into_iter()
            .filter(|&tool| Self::of(data, tool) == Some(self))
            .zip(1..);
        let numbered = numbered.map(|(tool, number)| (tool, format!("tool_{number}")));
        numbered.chain(FIXED.map(|(tool, action)| (tool, action.into()))).collect()
    }
}

impl Tool {
    pub fn all(world: &World) -> Vec<Self> {
        let data = world.data::<Data>();
        let permits = world.resource::<Permits>();
        let materials = data
            .each_material()
            .filter(|(_, it)| it.enabled || permits.offers(&it.save_name))
            .map(|(id, _)| Self::Material(id));
        let devices = data
            .each_device()
            .filter(|(_, it)| it.enabled || permits.offers(&it.save_name))
            .map(|(id, _)| Self::Device(id));
        let spades = Spade::ALL.into_iter().filter(|_| data.rules.sandbox).map(Self::Land);
        materials.chain(devices).chain(spades).chain(FIXED.map(|(tool, _)| tool)).collect()
    }
}
