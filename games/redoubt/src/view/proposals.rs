//! What a click or a drag would do, with each tool.

use super::land_tools::LandTool;
use super::tools::Tool;
use crate::data::{Data, DeviceId, Field, Material, MaterialId};
use crate::rules::{
    Aim, Anchor, Beam, BeamPlan, Command, Condition, Device, DevicePlan, Edit, Mount, Refusal,
    Resources, Weapon,
};
use crate::rules::{
    beam_at, can_fire, check_scrap, check_upgrade, conversion_cost, field, joint_at, refund,
};
use tickwright::physics::Truss;
use tickwright::{Entity, Seat, Vec2, View, World};

/// Drags snap to multiples of this from where they began.
const GRID: f32 = 25.0;
/// How far to drag from a weapon for the least power and for the most, in viewport heights.
const MIN_POWER_DRAG: f32 = 0.06;
const MAX_POWER_DRAG: f32 = 0.45;
/// A box leans only when the pointer is to one side by this fraction of its beam's length.
const MIN_LEAN: f32 = 0.4;
/// How far outside a device's hitbox the pointer still picks it.
const DEVICE_PICK_MARGIN: f32 = 4.0;
/// The most for a finger, which must still be able to pick the beam that a device stands on.
const MAX_DEVICE_PICK_MARGIN: f32 = 14.0;

/// The pointer, in the world.
pub struct Pointer {
    pub at: Vec2,
    /// The size of a pixel in world units.
    pub pixel_size: f32,
    /// How far from `at` a finger may have meant; 0 for a mouse.
    pub radius: f32,
}

/// Something that a drag can start from.
#[derive(Clone, Copy)]
pub enum DragSource {
    Joint(Vec2),
    Beam { beam: Entity, at: Vec2 },
    Weapon(Entity),
    Land { tool: LandTool, at: Vec2 },
}

/// What is drawn to show what letting go, or clicking, would do.
#[derive(Default)]
pub enum Preview {
    #[default]
    Nothing,
    /// Nothing, since a device has just been put there.
    JustPlaced,
    /// A joint that a drag can start from.
    JointHandle(Vec2),
    /// A beam that a drag can start from.
    BeamHandle([Vec2; 2]),
    /// The beams that would be built.
    Beams { material: MaterialId, plan: BeamPlan },
    /// The device that would be built.
    Device { kind: DeviceId, mount: Option<Mount>, pointer: Vec2 },
    /// A weapon, with the aim that is being chosen if one is.
    Weapon { weapon: Entity, aim: Option<Aim> },
    /// The centre of the area that would be repaired.
    Repair(Vec2),
    /// The device that would be upgraded or automated.
    Modify(Entity),
    /// The beam or the device that would be scrapped.
    Scrap(Entity),
    /// The land as it would be, or `None` to show it as it is.
    Land(Option<Box<Field>>),
}

/// A command that the pointer would give.
#[derive(Clone, Copy)]
pub struct Order {
    pub command: Command,
    /// What it would cost, or why it would be refused. A refund is a negative cost.
    pub cost: Result<Resources, Refusal>,
}

/// What the pointer would do, and how to show that.
#[derive(Default)]
pub struct Proposal {
    pub preview: Preview,
    pub order: Option<Order>,
}

impl Proposal {
    fn new(preview: Preview, command: Command, cost: Result<Resources, Refusal>) -> Self {
        Self { preview, order: Some(Order { command, cost }) }
    }

    fn preview_only(preview: Preview) -> Self {
        Self { preview, order: None }
    }
}

/// Works out what the pointer would do, for one seat with one tool.
pub struct Proposer<'a> {
    pub view: &'a View<'a>,
    pub seat: Seat,
    pub tool: Tool,
    pub pointer: Pointer,
}

impl Proposer<'_> {
    /// What a press would start a drag from.
    pub fn drag_source(&self) -> Option<DragSource> {
        let Pointer { at, pixel_size, .. } = self.pointer;
        match self.tool {
            Tool::Material(_) => {
                self.pick_joint().or_else(|| self.pick_weapon()).or_else(|| self.pick_beam())
            }
            Tool::Device(_) => self.pick_weapon(),
            Tool::Land(tool) => {
                let can_drag = tool.can_drag_from(&field(self.view).map, at, pixel_size);
                can_drag.then_some(DragSource::Land { tool, at })
            }
            Tool::Upgrade | Tool::Automate | Tool::Repair | Tool::Scrap => None,
        }
    }

    /// A click on `source`, with no drag.
    pub fn click_on(&self, source: DragSource) -> Proposal {
        match (source, self.tool) {
            (DragSource::Land { tool, at }, _) => self.click_land(tool, at),
            (DragSource::Weapon(weapon), _) => self.fire_again(weapon),
            (DragSource::Beam { beam, .. }, Tool::Material(material)) => {
                self.convert(beam, material)
            }
            (DragSource::Joint(at) | DragSource::Beam { at, .. }, _) => {
                Proposal::preview_only(Preview::JointHandle(at))
            }
        }
    }

    /// A drag from `source` to the pointer.
    pub fn drag_from(&self, source: DragSource) -> Proposal {
        let proposal = match (source, self.tool) {
            (DragSource::Land { tool, at }, _) => self.drag_land(tool, at),
            (DragSource::Weapon(weapon), _) => self.aim(weapon),
            (DragSource::Joint(from), Tool::Material(material)) => self.lay(material, from),
            (DragSource::Beam { at, .. }, Tool::Material(material)) => self.grow(material, at),
            _ => None,
        };
        proposal.unwrap_or_default()
    }

    /// A click where there is nothing to drag.
    pub fn click(&self) -> Proposal {
        let at = self.pointer.at;
        match self.tool {
            Tool::Material(_) => Proposal::default(),
            Tool::Device(kind) => self.place(kind),
            Tool::Upgrade => self.upgrade().unwrap_or_default(),
            Tool::Automate => self.toggle_automatic().unwrap_or_default(),
            Tool::Repair => {
                Proposal::new(Preview::Repair(at), Command::Repair { at }, Ok(Resources::ZERO))
            }
            Tool::Scrap => self.scrap().unwrap_or_default(),
            Tool::Land(tool) => self.click_land(tool, at),
        }
    }

    /// How close to a joint or a beam the pointer has to be to start a drag.
    fn drag_reach(&self) -> f32 {
        (14.0 * self.pointer.pixel_size + self.pointer.radius).clamp(16.0, 30.0)
    }

    fn pick_joint(&self) -> Option<DragSource> {
        let joint = joint_at(self.view, self.seat, self.pointer.at, self.drag_reach())?;
        Some(DragSource::Joint(self.view.resource::<Truss>().position(joint)))
    }

    fn pick_beam(&self) -> Option<DragSource> {
        let picked = beam_at(self.view, self.seat, self.pointer.at, self.drag_reach(), |_| true)?;
        let [a, b] = self.view.resource::<Truss>().segment(picked.beam.link);
        // Away from its joints, so that no other beam is nearer when the command arrives.
        let at = a.lerp(b, picked.along.clamp(0.35, 0.65));
        Some(DragSource::Beam { beam: picked.entity, at })
    }

    fn pick_weapon(&self) -> Option<DragSource> {
        let device = self.pick_device()?;
        self.view.get::<Weapon>(device).is_some().then_some(DragSource::Weapon(device))
    }

    /// The seat's device under the pointer.
    fn pick_device(&self) -> Option<Entity> {
        let margin = self.pointer.radius.clamp(DEVICE_PICK_MARGIN, MAX_DEVICE_PICK_MARGIN);
        for (entity, device, condition) in &mut self.view.query::<(Entity, &Device, &Condition)>() {
            if condition.owner == Some(self.seat)
                && let Some(capsule) = device.capsule(self.view)
                && capsule.distance_to_axis(self.pointer.at) <= capsule.radius + margin
            {
                return Some(entity);
            }
        }
        None
    }

    fn lay(&self, material: MaterialId, from: Vec2) -> Option<Proposal> {
        let joint = joint_at(self.view, self.seat, from, Command::MAX_SWAY)?;
        let pointer = self.pointer.at;
        let ends_on_joint = joint_at(self.view, self.seat, pointer, Command::MAX_SWAY).is_some();
        let to = if ends_on_joint {
            pointer
        } else {
            from + snap_offset(self.view.data::<Data>().material(material), pointer - from)
        };

        let plan = BeamPlan::new(self.view, self.seat, material, Anchor::Joint(joint), to);
        Some(propose_beams(material, plan, Command::Lay { material, from, to }))
    }

    fn grow(&self, material: MaterialId, from: Vec2) -> Option<Proposal> {
        let link = beam_at(self.view, self.seat, from, Command::MAX_SWAY, |_| true)?.beam.link;
        let [a, b] = self.view.resource::<Truss>().segment(link);

        // Square on to the beam, unless the pointer is well to one side.
        let mut offset = self.pointer.at - from;
        let along_beam = (b - a).normalize_or_zero();
        let lean = offset.dot(along_beam);
        if lean.abs() < MIN_LEAN * a.distance(b) {
            offset -= along_beam * lean;
        }
        let to = from + snap_offset(self.view.data::<Data>().material(material), offset);

        let plan = BeamPlan::new(self.view, self.seat, material, Anchor::Beam { link, from }, to);
        Some(propose_beams(material, plan, Command::Grow { material, from, to }))
    }

    fn convert(&self, beam: Entity, material: MaterialId) -> Proposal {
        let preview = match self.view.get::<Beam>(beam) {
            Some(beam) => Preview::BeamHandle(self.view.resource::<Truss>().segment(beam.link)),
            None => Preview::Nothing,
        };
        match conversion_cost(self.view, self.seat, beam, material) {
            Err(Refusal::AlreadyThere) => Proposal::preview_only(preview),
            cost => Proposal::new(preview, Command::Convert { beam, material }, cost),
        }
    }

    fn place(&self, kind: DeviceId) -> Proposal {
        let at = self.pointer.at;
        let plan = DevicePlan::new(self.view, self.seat, kind, at);
        let preview = Preview::Device { kind, mount: plan.mount, pointer: at };
        Proposal::new(preview, Command::Place { kind, at }, plan.verdict.map(|()| plan.cost))
    }

    fn aim(&self, weapon: Entity) -> Option<Proposal> {
        let device = self.view.get::<Device>(weapon)?;
        let gun = self.view.data::<Data>().device(device.kind).gun.as_ref()?;
        let pivot = device.pose(self.view)?.pivot(gun);

        let Pointer { at, pixel_size, .. } = self.pointer;
        let drag_length = at.distance(pivot) / (pixel_size * self.view.viewport.y);
        let power = (drag_length - MIN_POWER_DRAG) / (MAX_POWER_DRAG - MIN_POWER_DRAG);
        let aim = Aim { power, ..Aim::straight_at(pivot, at) }.within(gun);

        let preview = Preview::Weapon { weapon, aim: Some(aim) };
        Some(Proposal { preview, order: Some(self.fire_order(weapon, aim)) })
    }

    /// Fires a weapon as it was last aimed.
    fn fire_again(&self, weapon: Entity) -> Proposal {
        let last_aim = self.view.get::<Weapon>(weapon).and_then(|weapon| weapon.ordered);
        Proposal {
            preview: Preview::Weapon { weapon, aim: None },
            order: last_aim.map(|aim| self.fire_order(weapon, aim)),
        }
    }

    fn fire_order(&self, weapon: Entity, aim: Aim) -> Order {
        let cost = can_fire(self.view, self.seat, weapon).map(Resources::for_burst);
        Order { command: Command::Fire { weapon, aim }, cost }
    }

    fn upgrade(&self) -> Option<Proposal> {
        let device = self.pick_device()?;
        let kind = self.view.data::<Data>().device(self.view.get::<Device>(device)?.kind);
        // If it has no upgrade, any id brings the refusal that says so.
        let to = kind.upgrades.first().map(|upgrade| upgrade.to).unwrap_or_default();
        let cost = check_upgrade(self.view, self.seat, device, to).map(Resources::for_upgrade);
        Some(Proposal::new(Preview::Modify(device), Command::Upgrade { device, to }, cost))
    }

    fn toggle_automatic(&self) -> Option<Proposal> {
        let weapon = self.pick_device()?;
        let on = !self.view.get::<Weapon>(weapon)?.automatic;
        let command = Command::Automate { weapon, on };
        Some(Proposal::new(Preview::Modify(weapon), command, Ok(Resources::ZERO)))
    }

    fn scrap(&self) -> Option<Proposal> {
        let target = match self.pick_device() {
            Some(device) => device,
            None => {
                let reach =
                    (10.0 * self.pointer.pixel_size + self.pointer.radius).clamp(12.0, 30.0);
                beam_at(self.view, self.seat, self.pointer.at, reach, |_| true)?.entity
            }
        };
        let cost = check_scrap(self.view, self.seat, target)
            .map(|condition| refund(self.view, target, &condition) * -1.0);
        Some(Proposal::new(Preview::Scrap(target), Command::Scrap { target }, cost))
    }

    fn click_land(&self, tool: LandTool, at: Vec2) -> Proposal {
        match tool.click(&field(self.view).map, at, self.pointer.pixel_size) {
            Some(edit) => propose_edit(self.view, self.seat, edit),
            None => Proposal::default(),
        }
    }

    fn drag_land(&self, tool: LandTool, from: Vec2) -> Option<Proposal> {
        let Pointer { at, pixel_size, .. } = self.pointer;
        let edit = tool.drag(&field(self.view).map, from, at, pixel_size)?;
        Some(propose_edit(self.view, self.seat, edit))
    }
}

fn propose_beams(material: MaterialId, plan: BeamPlan, command: Command) -> Proposal {
    let cost = plan.verdict.map(|()| plan.cost);
    Proposal::new(Preview::Beams { material, plan }, command, cost)
}

fn propose_edit(world: &World, seat: Seat, edit: Edit) -> Proposal {
    let command = Command::Edit(edit);
    let edited = match edit.plan(world, seat) {
        Ok(edited) => edited,
        Err(refusal) => return Proposal::new(Preview::Land(None), command, Err(refusal)),
    };
    // A corner that vanished under the pointer could not be dragged.
    let is_removal = matches!(edit, Edit::RemoveCorner(_) | Edit::Unpave(_));
    let shown = if is_removal { None } else { Some(Box::new(edited)) };
    Proposal::new(Preview::Land(shown), command, Ok(Resources::ZERO))
}

/// `offset` on the grid, and no longer than `material` allows.
fn snap_offset(material: &Material, offset: Vec2) -> Vec2 {
    let on_grid = (offset.clamp_length_max(material.max_length) / GRID).round() * GRID;
    on_grid.clamp_length_max(material.max_length)
}

/// How far to drag from a weapon for this power, in viewport heights.
pub fn drag_for_power(power: f32) -> f32 {
    MIN_POWER_DRAG + (MAX_POWER_DRAG - MIN_POWER_DRAG) * power
}
