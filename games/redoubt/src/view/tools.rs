//! From the pointer to commands.

use super::landscaping::Spade;
use super::toolbox::{Page, Tool};
use crate::data::{Data, DeviceId, Field, MaterialId};
use crate::rules::{
    Aim, Anchor, Command, Condition, Device, Framing, Goods, Refusal, Siting, Weapon,
};
use crate::rules::{Edit, field, upgrade_terms};
use crate::rules::{beam_at, can_fire, conversion, joint_at, refund, scrappable};
use tickwright::physics::Truss;
use tickwright::{Actions, Camera, Entity, Name, Seat, Vec2, View, World, math};

/// Drags snap to multiples of this from where they began.
const GRID: f32 = 25.0;
/// A drag of fewer pixels is a click.
const CLICK: f32 = 8.0;
/// Dragging from a weapon, the picture heights for the least power and for the most.
const POWER_DRAG: [f32; 2] = [0.06, 0.45];

/// What the pointer has hold of.
#[derive(Clone, Copy)]
enum Grip {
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

pub struct Hand {
    /// `None` for the first one.
    tool: Option<Tool>,
    /// With the pixel where it took hold, until the pointer has left it.
    grip: Option<(Grip, Option<Vec2>)>,
    /// The pixel where the pointer last placed or repaired something.
    acted_at: Option<Vec2>,
    /// Seconds since the tool was picked.
    pub age: f32,
    pub page: Page,
    pub prospect: Prospect,
    /// The pixel under the pointer, and the cost or the refusal to show there.
    pub note: Option<(Vec2, Result<Goods, Refusal>)>,
    pub sound: Option<Name>,
}

impl Default for Hand {
    fn default() -> Self {
        Self {
            tool: None,
            page: Page::default(),
            grip: None,
            acted_at: None,
            age: 0.0,
            prospect: Prospect::Nothing,
            note: None,
            sound: None,
        }
    }
}

/// What the pointer would do: how to show it, the command, and its cost or why not.
type Offer = (Prospect, Option<(Command, Result<Goods, Refusal>)>);

/// The pointer, in the world.
struct Pointer {
    at: Vec2,
    /// World units to a pixel.
    scale: f32,
}

impl Hand {
    pub fn tool(&self, data: &Data) -> Tool {
        let first =
            data.each_material().find(|(_, it)| it.enabled).map(|(id, _)| Tool::Material(id));
        self.tool.or(first).unwrap_or(Tool::Repair)
    }

    pub fn pick(&mut self, data: &Data, tool: Tool) {
        self.page = Page::of(data, tool).unwrap_or(self.page);
        (self.age, self.acted_at) = (0.0, None);
        (self.tool, self.grip, self.sound) = (Some(tool), None, Some("click".into()));
    }

    /// Whether a drag would be of no use to it.
    pub fn is_idle(&self) -> bool {
        self.grip.is_none() && matches!(self.prospect, Prospect::Nothing)
    }

    pub fn control(
        &mut self,
        view: &View,
        seat: Seat,
        actions: &Actions,
        camera: &Camera,
    ) -> Vec<Command> {
        self.choose_tool(view, actions);
        let mut commands =
            if actions.pressed("fire_all") { volley(view, seat) } else { Vec::new() };
        if actions.pressed("undo") {
            let sandbox = view.data::<Data>().rules.sandbox.then_some(Command::Edit(Edit::Undo));
            commands
                .extend(sandbox.filter(|_| self.page == Page::Land).or_else(|| undo(view, seat)));
        }
        self.age += view.elapsed;
        let Some(pixel) = actions.pointer else {
            (self.prospect, self.note, self.grip) =
                (Prospect::Nothing, None, self.grip.filter(|_| actions.held("use")));
            return commands;
        };
        let pointer = Pointer {
            at: camera.to_world(pixel, view.viewport),
            scale: camera.height / view.viewport.y,
        };
        let (tool, within_reach) =
            (self.tool(view.data()), self.within_reach(view, seat, &pointer));
        if actions.pressed("use") {
            self.grip = within_reach.map(|grip| (grip, Some(pixel)));
        }
        if let Some((_, start)) = &mut self.grip {
            start.take_if(|start| start.distance(pixel) > CLICK);
        }
        let (prospect, order) = match (self.grip, within_reach) {
            (Some((grip, None)), _) => drag(view, seat, tool, grip, &pointer),
            (Some((grip, _)), _) | (None, Some(grip)) => {
                click(view, seat, tool, grip, pointer.scale)
            }
            (None, None) => point(view, seat, tool, &pointer),
        };
        let moved_on = self.acted_at.take_if(|at| at.distance(pixel) > 3.0 * CLICK).is_some();
        (self.prospect, self.note) = match prospect {
            // What has just been placed is not in its own way.
            Prospect::Site(..) if self.acted_at.is_some() => (Prospect::Placed, None),
            prospect => (prospect, order.map(|(_, verdict)| (pixel, verdict))),
        };
        let sweeps = tool == Tool::Repair && moved_on && actions.held("use");
        let acts = if self.grip.is_some() {
            actions.released("use")
        } else {
            actions.pressed("use") || sweeps
        };
        match order.filter(|_| acts) {
            Some((Command::Fire { weapon, aim }, _)) if actions.held("fire_together") => {
                commands.extend(salvo(view, seat, weapon, aim))
            }
            Some((command, Ok(_))) => {
                self.acted_at = Some(pixel);
                commands.push(command)
            }
            Some(_) => self.sound = Some("refuse".into()),
            None => {}
        }
        let released = self.grip.take_if(|_| actions.released("use"));
        // Whoever has turned to shooting is no longer placing devices.
        if matches!((released, tool), (Some((Grip::Weapon(_), _)), Tool::Device(_))) {
            self.tool = None;
        }
        commands
    }

    fn choose_tool(&mut self, world: &World, actions: &Actions) {
        let (data, all) = (world.data::<Data>(), Tool::all(world));
        let step = isize::from(actions.pressed("next_tool"))
            - isize::from(actions.pressed("previous_tool"));
        if let Some((page, _)) = Page::all(data).iter().find(|(_, action)| actions.pressed(action))
        {
            self.page = *page;
        }
        if let Some((tool, _)) =
            self.page.tools(world).into_iter().find(|(_, action)| actions.pressed(action))
        {
            self.pick(data, tool);
        } else if let Some(at) = all.iter().position(|&tool| step != 0 && tool == self.tool(data)) {
            self.pick(data, all[(at as isize + step).rem_euclid(all.len() as isize) as usize]);
        } else if actions.pressed("cancel") && self.grip.take().is_none() {
            (self.tool, self.page) = (None, Page::default());
        }
    }

    /// What a press would take hold of.
    fn within_reach(&self, world: &World, seat: Seat, pointer: &Pointer) -> Option<Grip> {
        let (tool, reach) = (self.tool(world.data()), (14.0 * pointer.scale).clamp(16.0, 30.0));
        if let Tool::Land(spade) = tool {
            let drags = spade.drags(&field(world).map, pointer.at, pointer.scale);
            return drags.then_some(Grip::Land(spade, pointer.at));
        }
        let weapon = device_at(world, seat, pointer.at)
            .filter(|&entity| world.get::<Weapon>(entity).is_some());
        let weapon = weapon
            .filter(|_| matches!(tool, Tool::Material(_) | Tool::Device(_)))
            .map(Grip::Weapon);
        let Tool::Material(_) = tool else { return weapon };
        let joint = joint_at(world, seat, pointer.at, reach)
            .map(|node| Grip::Joint(world.resource::<Truss>().position(node)));
        joint.or(weapon).or_else(|| {
            let (entity, beam, along) = beam_at(world, seat, pointer.at, reach, |_| true)?;
            let [a, b] = world.resource::<Truss>().segment(beam.link);
            Some(Grip::Beam(entity, a.lerp(b, along.clamp(0.35, 0.65))))
        })
    }
}

fn device_at(world: &World, seat: Seat, at: Vec2) -> Option<Entity> {
    let (data, mut devices) =
        (world.data::<Data>(), world.query::<(Entity, &Device, &Condition)>());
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

/// Fires every weapon that is ready, as it was last aimed.
fn volley(world: &World, seat: Seat) -> Vec<Command> {
    let mut weapons = world.query::<(Entity, &Weapon)>();
    let ready = weapons.iter().filter(|(entity, _)| can_fire(world, seat, *entity).is_ok());
    ready
        .filter_map(|(weapon, state)| Some(Command::Fire { weapon, aim: state.ordered? }))
        .collect()
}

/// Fires every ready weapon of the same kind as `leader` with the same aim.
fn salvo(world: &World, seat: Seat, leader: Entity, aim: Aim) -> Vec<Command> {
    let (kind, mut devices) =
        (world.get::<Device>(leader).map(|device| device.kind), world.query::<(Entity, &Device)>());
    let ready = devices.iter().filter(|(entity, device)| {
        Some(device.kind) == kind && can_fire(world, seat, *entity).is_ok()
    });
    ready.map(|(weapon, _)| Command::Fire { weapon, aim }).collect()
}

/// Scraps the unfinished thing that is least far along, for its whole cost. An upgrade cannot be
/// undone, since that would lose the device too.
fn undo(world: &World, seat: Seat) -> Option<Command> {
    let mut all = world.query::<(Entity, &Condition, Option<&Device>)>();
    let fresh = all.iter().filter(|(entity, condition, device)| {
        !condition.is_finished()
            && device.is_none_or(|device| device.upgrade_time.is_none())
            && scrappable(world, seat, *entity).is_ok()
    });
    fresh
        .min_by(|a, b| a.1.built.total_cmp(&b.1.built))
        .map(|(target, ..)| Command::Scrap { target })
}

fn fire(world: &World, seat: Seat, weapon: Entity, aim: Aim) -> (Command, Result<Goods, Refusal>) {
    (
        Command::Fire { weapon, aim },
        can_fire(world, seat, weapon)
            .map(|gun| Goods::new(gun.metal_fire_cost, gun.energy_fire_cost)),
    )
}

fn landscape(world: &World, seat: Seat, edit: Option<Edit>) -> Offer {
    let Some(edit) = edit else { return (Prospect::Nothing, None) };
    let planned = edit.plan(world, seat);
    let verdict = planned.as_ref().map(|_| Goods::default()).map_err(|refusal| *refusal);
    // A corner that vanished under the pointer could not be taken hold of.
    let shown = planned.ok().filter(|_| !matches!(edit, Edit::RemoveCorner(_) | Edit::Unpave(_)));
    (Prospect::Land(shown.map(Box::new)), Some((Command::Edit(edit), verdict)))
}

fn click(world: &World, seat: Seat, tool: Tool, grip: Grip, scale: f32) -> Offer {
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

fn drag(view: &View, seat: Seat, tool: Tool, grip: Grip, pointer: &Pointer) -> Offer {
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
                let (along, offset) = ((b - a).normalize_or_zero(), pointer.at - from);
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
fn point(world: &World, seat: Seat, tool: Tool, &Pointer { at, scale, .. }: &Pointer) -> Offer {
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
