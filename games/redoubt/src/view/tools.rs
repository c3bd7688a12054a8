//! The tools that a player can select, and the pages that they are sorted into.

use super::land_tools::LandTool;
use crate::data::{Data, DeviceId, DeviceKind, MaterialId};
use crate::rules::EnabledOverrides;
use tickwright::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Material(MaterialId),
    Device(DeviceId),
    Upgrade,
    Automate,
    Repair,
    Scrap,
    Land(LandTool),
}

/// The tools that are on every page, each with the action that selects it.
const COMMON_TOOLS: [(Tool, &str); 4] = [
    (Tool::Upgrade, "upgrade"),
    (Tool::Automate, "auto_fire"),
    (Tool::Repair, "repair"),
    (Tool::Scrap, "scrap"),
];

impl Tool {
    /// Every tool that this match has, locked ones included.
    pub fn all(world: &World) -> Vec<Self> {
        let data = world.data::<Data>();
        let overrides = world.resource::<EnabledOverrides>();

        let mut tools = Vec::new();
        for (id, material) in data.each_material() {
            if material.enabled || overrides.enables_for_any_team(&material.save_name) {
                tools.push(Self::Material(id));
            }
        }
        for (id, kind) in data.each_device() {
            if kind.enabled || overrides.enables_for_any_team(&kind.save_name) {
                tools.push(Self::Device(id));
            }
        }
        if data.rules.sandbox {
            tools.extend(LandTool::ALL.map(Self::Land));
        }
        tools.extend(COMMON_TOOLS.map(|(tool, _)| tool));
        tools
    }

    /// `None` for a tool that is on every page.
    pub fn page(self, data: &Data) -> Option<Page> {
        match self {
            Self::Material(_) => Some(Page::Materials),
            Self::Device(id) => Some(Page::of_device(data.device(id))),
            Self::Land(_) => Some(Page::Land),
            Self::Upgrade | Self::Automate | Self::Repair | Self::Scrap => None,
        }
    }
}

/// A tab of the toolbar, which is labelled with the name of its variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Materials,
    Devices,
    Technology,
    Weapons,
    Land,
}

/// One button of the toolbar.
pub struct Slot {
    pub tool: Tool,
    /// The action that selects it.
    pub action: String,
}

impl Page {
    /// The pages that this match has.
    pub fn all(data: &Data) -> &'static [Self] {
        if data.rules.sandbox {
            &[Self::Materials, Self::Devices, Self::Technology, Self::Weapons, Self::Land]
        } else {
            &[Self::Materials, Self::Devices, Self::Technology, Self::Weapons]
        }
    }

    /// The action that opens it.
    pub fn action(self) -> &'static str {
        match self {
            Self::Materials => "materials",
            Self::Devices => "devices",
            Self::Technology => "technology",
            Self::Weapons => "weapons",
            Self::Land => "land",
        }
    }

    /// Its own tools, numbered from 1, and then the common ones.
    pub fn slots(self, world: &World) -> Vec<Slot> {
        let mut slots = Vec::new();
        for tool in Tool::all(world) {
            if tool.page(world.data()) == Some(self) {
                slots.push(Slot { tool, action: format!("tool_{}", slots.len() + 1) });
            }
        }
        slots.extend(COMMON_TOOLS.map(|(tool, action)| Slot { tool, action: action.into() }));
        slots
    }

    /// What a seat can have only one of counts as technology.
    fn of_device(kind: &DeviceKind) -> Self {
        if kind.gun.is_some() {
            Self::Weapons
        } else if kind.population_cap == Some(1) {
            Self::Technology
        } else {
            Self::Devices
        }
    }
}
