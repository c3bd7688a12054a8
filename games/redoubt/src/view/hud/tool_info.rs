//! What the toolbar says about each tool.

use crate::data::{Data, DeviceKind, Material};
use crate::rules::{Resources, missing_prerequisite};
use crate::view::land_tools::LandTool;
use crate::view::tools::Tool;
use tickwright::{Seat, World};

/// A material's cost is shown for a beam of this length.
const TYPICAL_BEAM_LENGTH: f32 = 100.0;

pub struct ToolInfo<'a> {
    pub icon: &'a str,
    pub name: &'a str,
    pub description: &'a str,
    /// How to use it.
    pub hint: &'a str,
    pub cost: Resources,
}

impl<'a> ToolInfo<'a> {
    pub fn of(data: &'a Data, tool: Tool) -> Self {
        match tool {
            Tool::Material(id) => Self::of_material(data.material(id)),
            Tool::Device(id) => Self::of_device(data.device(id)),
            Tool::Land(tool) => Self::of_land_tool(tool),
            Tool::Upgrade => Self {
                icon: "icon_upgrade",
                name: "Upgrade",
                description: "Turns a mine, a turbine or a light weapon into a better one. Needs \
                              the upgrade centre.",
                hint: "Click a device to upgrade it.",
                cost: Resources::ZERO,
            },
            Tool::Automate => Self {
                icon: "icon_auto",
                name: "Auto-fire",
                description: "Has a weapon repeat its last shot whenever it can.",
                hint: "Click a weapon to turn auto-fire on or off.",
                cost: Resources::ZERO,
            },
            Tool::Repair => Self {
                icon: "icon_repair",
                name: "Repair",
                description: "Mends everything in a circle and puts out its fires, paying as it \
                              goes.",
                hint: "Click or drag to repair an area.",
                cost: Resources::ZERO,
            },
            Tool::Scrap => Self {
                icon: "icon_scrap",
                name: "Scrap",
                description: "Gives back part of the cost; all of it if unfinished.",
                hint: "Click a beam or a device to scrap it.",
                cost: Resources::ZERO,
            },
        }
    }

    fn of_material(material: &'a Material) -> Self {
        Self {
            icon: &material.icon,
            name: shown_name(&material.display_name, &material.save_name),
            description: &material.description,
            hint: "Drag from a joint for a beam, or from a beam for a box. Click a beam to convert \
                   it. Drag from a weapon to fire.",
            cost: Resources::for_beam(material, TYPICAL_BEAM_LENGTH),
        }
    }

    fn of_device(kind: &'a DeviceKind) -> Self {
        let hint = if kind.build_on_ground_only {
            "Click to place it on the ground."
        } else {
            "Click a floor to place it."
        };
        Self {
            icon: &kind.icon,
            name: shown_name(&kind.display_name, &kind.save_name),
            description: &kind.description,
            hint,
            cost: Resources::for_device(kind),
        }
    }

    fn of_land_tool(tool: LandTool) -> Self {
        let info =
            |icon, name, hint| Self { icon, name, description: hint, hint, cost: Resources::ZERO };
        match tool {
            LandTool::Shape => info(
                "icon_terrain",
                "Shape",
                "Drag a corner to move it, or a side to add one. Click a corner to remove it. Z \
                 undoes.",
            ),
            LandTool::Island => info("icon_island", "Island", "Click to add a piece of land."),
            LandTool::Paving => info(
                "icon_paving",
                "Paving",
                "Drag a box over ground to allow foundations there. Click a box to remove it.",
            ),
            LandTool::Ore => {
                info("icon_ore", "Ore", "Click the ground to add ore, or ore to remove it.")
            }
            LandTool::Fort => info(
                "icon_reactor",
                "New fort",
                "Click level ground or a roof to replace your fort with a new one there.",
            ),
        }
    }
}

/// What `seat` needs before it can use `tool`, in words for the player.
pub fn requirement(world: &World, seat: Seat, tool: Tool) -> Option<&str> {
    let data = world.data::<Data>();
    let prerequisite = match tool {
        Tool::Material(id) => &data.material(id).prerequisite,
        Tool::Device(id) => &data.device(id).prerequisite,
        _ => return None,
    };
    let missing = missing_prerequisite(world, seat, prerequisite)?;
    match data.find_device(missing) {
        Some(id) => Some(shown_name(&data.device(id).display_name, missing)),
        None => Some(missing),
    }
}

fn shown_name<'a>(display_name: &'a str, save_name: &'a str) -> &'a str {
    if display_name.is_empty() { save_name } else { display_name }
}
