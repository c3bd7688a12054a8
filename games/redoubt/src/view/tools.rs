//! From the pointer to commands.

use super::offers::{Grip, Pointer, Prospect, click, device_at, drag, point};
use super::toolbox::{Page, Tool};
use crate::data::Data;
use crate::rules::{Aim, Command, Condition, Device, Edit, Goods, Refusal, Weapon};
use crate::rules::{beam_at, can_fire, field, joint_at, scrappable};
use tickwright::physics::Truss;
use tickwright::{Actions, Camera, Entity, Name, Seat, Vec2, View, World};

/// A drag of fewer pixels is a click.
const CLICK: f32 = 8.0;

pub struct Hand {
    /// `None` for the first one.
    tool: Option<Tool>,
    /// With the pixel where it took hold, until the pointer has left it.
    grip: Option<(Grip, Option<Vec2>)>,
    /// The pixel where the pointer last placed or repaired something.
    acted_at: Option<Vec2>,
    /// Why undo did nothing, for as long as its key is held.
    refused_undo: Option<Refusal>,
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
            refused_undo: None,
            sound: None,
        }
    }
}

impl Hand {
    pub fn tool(&self, data: &Data) -> Tool {
        let first =
            data.each_material().find(|(_, it)| it.enabled).map(|(id, _)| Tool::Material(id));
        self.tool.or(first).unwrap_or(Tool::Repair)
    }

    pub fn pick(&mut self, data: &Data, tool: Tool) {
        self.page = Page::of(data, tool).unwrap_or(self.page);
        self.age = 0.0;
        self.acted_at = None;
        self.tool = Some(tool);
        self.grip = None;
        self.sound = Some("click".into());
    }

    /// Lets go of what it has taken hold of, and keeps its tool.
    pub fn let_go(&mut self) {
        *self = Self { tool: self.tool, page: self.page, age: self.age, ..Self::default() };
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
            if !view.data::<Data>().rules.sandbox || self.page != Page::Land {
                commands.extend(undo(view, seat));
            } else if let Err(refusal) = Edit::Undo.plan(view, seat) {
                self.sound = Some("refuse".into());
                self.refused_undo = Some(refusal);
            } else {
                commands.push(Command::Edit(Edit::Undo));
            }
        }
        if !actions.held("undo") {
            self.refused_undo = None;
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
        let tool = self.tool(view.data());
        let within_reach = self.within_reach(view, seat, &pointer);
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
        if let Some(refusal) = self.refused_undo {
            self.note = Some((pixel, Err(refusal)));
        }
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
        let data = world.data::<Data>();
        let all = Tool::all(world);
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
            self.tool = None;
            self.page = Page::default();
        }
    }

    /// What a press would take hold of.
    fn within_reach(&self, world: &World, seat: Seat, pointer: &Pointer) -> Option<Grip> {
        let tool = self.tool(world.data());
        let reach = (14.0 * pointer.scale).clamp(16.0, 30.0);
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
    let kind = world.get::<Device>(leader).map(|device| device.kind);
    let mut devices = world.query::<(Entity, &Device)>();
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
