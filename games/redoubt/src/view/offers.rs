//! What a click or a drag would do, with each tool.

use super::landscaping::Spade;
use super::toolbox::Tool;
use crate::data::{Data, DeviceId, Field, MaterialId};
use crate::rules::{Aim, Anchor, Command, Device, Edit, Framing, Goods, Refusal, Siting, Weapon};
use crate::rules::{
    Condition, beam_at, can_fire, conversion, field, joint_at, refund, scrappable, upgrade_terms,
};
use tickwright::physics::Truss;
use tickwright::{Entity, Seat, Vec2, View, World, math};

/// Drags snap to multiples of this from where they began.
const GRID: f32 = 25.0;
/// Dragging from a weapon, the picture heights for the least power and for the most.
const POWER_DRAG: [f32; 2] = [0.06, 0.45];

/// What the pointer has hold of.
#[derive(Clone, Copy)]
pub enum Grip {
    Joint(Vec2),
    Beam(Entity, Vec2),
    Weapon(Entity),
    Land(Spade, Vec2),
}

/// What letting go, or clicking, would do.
pub enum Prospect {
    Nothing,
    /// Nothing, since a device has just been put there.
    Placed,
    /// A joint or a beam that a drag can start from.
    Handle([Vec2; 2]),
    Frame(MaterialId, Framing),
    Site(DeviceId, Siting, Vec2),
    /// With the aim being chosen, if one is.
    Weapon(Entity, Option<Aim>),
    Repair(Vec2),
    /// A beam or a device to scrap, upgrade or automate, and whether that harms it.
    Target(Entity, bool),
    /// The land as it would be.
    Land(Option<Box<Field>>),
}

/// What the pointer would do: how to show it, the command, and its cost or why not.
type Offer = (Prospect, Option<(Command, Result<Goods, Refusal>)>);

/// The pointer, in the world.
pub struct Pointer {
    pub at: Vec2,
    /// World units to a pixel.
    pub scale: f32,
}

pub fn device_at(world: &World, seat: Seat, at: Vec2) -> Option<Entity> {
    let data = world.data::<Data>();
    let mut devices = world.query::<(Entity, &Device, &Condition)>();
    let under = |device: &Device| {
        device
            .pose(world)
            .map(|pose| pose.body(data.device(device.kind)))
            .is_some_and(|([a, b], radius)| math::distance_to_segment(a, b, at) <= radius + 4.0)
    };
    devices
        .iter()
        .find(|(_, device, condition)| condition.owner == Some(seat) && under(device))
        .map(|(entity, ..)| entity)
}

fn fire(world: &World, seat: Seat, weapon: Entity, aim: Aim) -> (Command, Result<Goods, Refusal>) {
    (Command::Fire { weapon, aim }, can_fire(world, seat, weapon).map(Goods::for_shot))
}

fn landscape(world: &World, seat: Seat, edit: Option<Edit>) -> Offer {
    let Some(edit) = edit else { return (Prospect::Nothing, None) };
    let planned = edit.plan(world, seat);
    let verdict = planned.as_ref().map(|_| Goods::default()).map_err(|refusal| *refusal);
    // A corner that vanished under the pointer could not be taken hold of.
    let shown = planned.ok().filter(|_| !matches!(edit, Edit::RemoveCorner(_) | Edit::Unpave(_)));
    (Prospect::Land(shown.map(Box::new)), Some((Command::Edit(edit), verdict)))
}

pub fn click(world: &World, seat: Seat, tool: Tool, grip: Grip, scale: f32) -> Offer {
    match (grip, tool) {
        (Grip::Land(spade, at), _) => {
            landscape(world, seat, spade.edit(&field(world).map, at, None, scale))
        }
        (Grip::Weapon(weapon), _) => {
            let aim = world.get::<Weapon>(weapon).and_then(|weapon| weapon.ordered);
            (Prospect::Weapon(weapon, None), aim.map(|aim| fire(world, seat, weapon, aim)))
        }
        (Grip::Beam(beam, _), Tool::Material(material)) => {
            let verdict = Some(conversion(world, seat, beam, material))
                .filter(|verdict| *verdict != Err(Refusal::AlreadyThere));
            let segment = world
                .get::<crate::rules::Beam>(beam)
                .map(|beam| world.resource::<Truss>().segment(beam.link));
            (
                segment.map_or(Prospect::Nothing, Prospect::Handle),
                verdict.map(|verdict| (Command::Convert { beam, material }, verdict)),
            )
        }
        (Grip::Joint(at) | Grip::Beam(_, at), _) => (Prospect::Handle([at; 2]), None),
    }
}

pub fn drag(view: &View, seat: Seat, tool: Tool, grip: Grip, pointer: &Pointer) -> Offer {
    let planned = match (grip, tool) {
        (Grip::Land(spade, from), _) => {
            let edit = spade.edit(&field(view).map, from, Some(pointer.at), pointer.scale);
            return landscape(view, seat, edit);
        }
        (Grip::Weapon(weapon), _) => {
            return aim(view, seat, weapon, pointer).unwrap_or((Prospect::Nothing, None));
        }
        (Grip::Joint(from), Tool::Material(material)) => joint_at(view, seat, from, Command::SWAY)
            .map(|node| {
                let joins = joint_at(view, seat, pointer.at, Command::SWAY).is_some();
                let to = if joins {
                    pointer.at
                } else {
                    from + snapped(view.data(), material, pointer.at - from)
                };
                (material, Anchor::Joint(node), to, Command::Lay { material, from, to })
            }),
        (Grip::Beam(_, from), Tool::Material(material)) => {
            beam_at(view, seat, from, Command::SWAY, |_| true).map(|(_, beam, _)| {
                // Square on to the beam, unless the pointer is well to one side.
                let [a, b] = view.resource::<Truss>().segment(beam.link);
                let along = (b - a).normalize_or_zero();
                let offset = pointer.at - from;
                let lean = Some(offset.dot(along))
                    .filter(|lean| lean.abs() < 0.4 * a.distance(b))
                    .unwrap_or(0.0);
                let to = from + snapped(view.data(), material, offset - along * lean);
                (material, Anchor::Beam(beam.link, from), to, Command::Grow { material, from, to })
            })
        }
        _ => None,
    };
    let Some((material, anchor, to, command)) = planned else { return (Prospect::Nothing, None) };
    let plan = Framing::plan(view, seat, material, anchor, to);
    let verdict = plan.verdict.map(|()| plan.cost);
    (Prospect::Frame(material, plan), Some((command, verdict)))
}

/// On the grid, and no longer than the material allows.
fn snapped(data: &Data, material: MaterialId, offset: Vec2) -> Vec2 {
    let longest = data.material(material).max_length;
    ((offset.clamp_length_max(longest) / GRID).round() * GRID).clamp_length_max(longest)
}

/// How many picture heights to drag for this power.
pub fn drag_for_power(power: f32) -> f32 {
    POWER_DRAG[0] + (POWER_DRAG[1] - POWER_DRAG[0]) * power
}

fn aim(view: &View, seat: Seat, weapon: Entity, pointer: &Pointer) -> Option<Offer> {
    let device = *view.get::<Device>(weapon)?;
    let gun = view.data::<Data>().device(device.kind).gun.as_ref()?;
    let offset = pointer.at - device.pose(view)?.above(gun.barrel.height);
    let drawn = offset.length() / (pointer.scale * view.viewport.y);
    let aim = Aim {
        angle: offset.to_angle(),
        target: pointer.at,
        power: (drawn - POWER_DRAG[0]) / (POWER_DRAG[1] - POWER_DRAG[0]),
    }
    .within(gun);
    Some((Prospect::Weapon(weapon, Some(aim)), Some(fire(view, seat, weapon, aim))))
}

/// For the tools that act where they are clicked.
pub fn point(world: &World, seat: Seat, tool: Tool, &Pointer { at, scale, .. }: &Pointer) -> Offer {
    match tool {
        Tool::Material(_) => (Prospect::Nothing, None),
        Tool::Land(spade) => landscape(world, seat, spade.edit(&field(world).map, at, None, scale)),
        Tool::Device(kind) => {
            let site = Siting::plan(world, seat, kind, at);
            let verdict = site.verdict.map(|()| site.cost);
            (Prospect::Site(kind, site, at), Some((Command::Place { kind, at }, verdict)))
        }
        Tool::Repair => {
            (Prospect::Repair(at), Some((Command::Repair { at }, Ok(Goods::default()))))
        }
        Tool::Upgrade => device_at(world, seat, at).map_or((Prospect::Nothing, None), |device| {
            let upgrade = world
                .get::<Device>(device)
                .and_then(|it| world.data::<Data>().device(it.kind).upgrades.first());
            let to = upgrade.map(|upgrade| upgrade.to).unwrap_or_default();
            (
                Prospect::Target(device, false),
                Some((
                    Command::Upgrade { device, to },
                    upgrade_terms(world, seat, device, to).map(|(_, cost)| cost),
                )),
            )
        }),
        Tool::Automate => match device_at(world, seat, at)
            .and_then(|entity| Some((entity, *world.get::<Weapon>(entity)?)))
        {
            Some((weapon, state)) => (
                Prospect::Target(weapon, false),
                Some((Command::Automate { weapon, on: !state.automatic }, Ok(Goods::default()))),
            ),
            None => (Prospect::Nothing, None),
        },
        Tool::Scrap => {
            let beam = || {
                beam_at(world, seat, at, (10.0 * scale).clamp(12.0, 30.0), |_| true)
                    .map(|(entity, ..)| entity)
            };
            let Some(target) = device_at(world, seat, at).or_else(beam) else {
                return (Prospect::Nothing, None);
            };
            let verdict = scrappable(world, seat, target)
                .map(|condition| refund(world, target, &condition) * -1.0);
            (Prospect::Target(target, true), Some((Command::Scrap { target }, verdict)))
        }
    }
}
