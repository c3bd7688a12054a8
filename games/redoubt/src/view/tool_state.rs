//! The selected tool and the drag in progress, which turn the player's input into commands.

use super::proposals::{DragSource, Order, Pointer, Preview, Proposal, Proposer};
use super::tools::{Page, Tool};
use crate::data::Data;
use crate::rules::{Aim, Command, Condition, Device, Edit, Refusal, Resources, Weapon};
use crate::rules::{can_fire, check_scrap};
use tickwright::{Actions, Camera, Entity, Name, Seat, Vec2, View, World};

/// A press that moves no more than this many pixels is a click.
const DRAG_THRESHOLD: f32 = 8.0;
/// The pixels that the pointer has to move from where it last acted to count as elsewhere.
const MOVE_ON_DISTANCE: f32 = 3.0 * DRAG_THRESHOLD;

#[derive(Default)]
pub struct ToolState {
    /// `None` for the first material.
    selected: Option<Tool>,
    pub seconds_since_selection: f32,
    pub page: Page,
    drag: Option<Drag>,
    /// The pixel where the pointer last gave a command, until it has moved on from there.
    acted_at: Option<Vec2>,
    /// Why undo did nothing, for as long as its key is held.
    refused_undo: Option<Refusal>,
    pub preview: Preview,
    pub tooltip: Option<Tooltip>,
    /// A sound that is waiting to be played.
    pub sound: Option<Name>,
}

/// A press on something that can be dragged.
#[derive(Clone, Copy)]
struct Drag {
    source: DragSource,
    /// The pixel where it began.
    start: Vec2,
    /// Until it has, letting go is a click.
    has_moved: bool,
}

/// What is shown beside the pointer.
#[derive(Clone, Copy)]
pub struct Tooltip {
    pub pixel: Vec2,
    pub cost: Result<Resources, Refusal>,
}

impl ToolState {
    pub fn selected(&self, data: &Data) -> Tool {
        if let Some(tool) = self.selected {
            return tool;
        }
        match data.each_material().find(|(_, material)| material.enabled) {
            Some((id, _)) => Tool::Material(id),
            None => Tool::Repair,
        }
    }

    pub fn select(&mut self, data: &Data, tool: Tool) {
        self.selected = Some(tool);
        self.seconds_since_selection = 0.0;
        if let Some(page) = tool.page(data) {
            self.page = page;
        }
        self.drag = None;
        self.acted_at = None;
        self.sound = Some("click".into());
    }

    /// Forgets what the pointer was doing, and keeps the selection.
    pub fn reset_pointer(&mut self) {
        *self = Self {
            selected: self.selected,
            seconds_since_selection: self.seconds_since_selection,
            page: self.page,
            ..Self::default()
        };
    }

    /// Whether it has no use for the pointer.
    pub fn is_idle(&self) -> bool {
        self.drag.is_none() && matches!(self.preview, Preview::Nothing)
    }

    /// Whether the tooltip shows a refusal.
    pub fn is_refused(&self) -> bool {
        self.tooltip.is_some_and(|tooltip| tooltip.cost.is_err())
    }

    pub fn control(
        &mut self,
        view: &View,
        seat: Seat,
        actions: &Actions,
        camera: &Camera,
    ) -> Vec<Command> {
        self.update_selection(view, actions);
        self.seconds_since_selection += view.elapsed;

        let mut commands = Vec::new();
        if actions.pressed("fire_all") {
            commands.extend(fire_all(view, seat));
        }
        if actions.pressed("undo") {
            commands.extend(self.undo(view, seat));
        }
        if !actions.held("undo") {
            self.refused_undo = None;
        }

        if let Some(pixel) = actions.pointer {
            let pixel_size = camera.height / view.viewport.y;
            let pointer = Pointer {
                at: camera.to_world(pixel, view.viewport),
                pixel_size,
                radius: actions.pointer_radius * pixel_size,
            };
            let proposer = Proposer { view, seat, tool: self.selected(view.data()), pointer };
            commands.extend(self.use_pointer(&proposer, actions, pixel));
        } else {
            self.preview = Preview::Nothing;
            self.tooltip = None;
            if !actions.held("use") {
                self.drag = None;
            }
        }
        commands
    }

    fn update_selection(&mut self, world: &World, actions: &Actions) {
        let data = world.data::<Data>();
        if let Some(&page) = Page::all(data).iter().find(|page| actions.pressed(page.action())) {
            self.page = page;
        }

        let slots = self.page.slots(world);
        if let Some(slot) = slots.iter().find(|slot| actions.pressed(&slot.action)) {
            self.select(data, slot.tool);
        } else if let Some(tool) = self.cycled_tool(world, actions) {
            self.select(data, tool);
        } else if actions.pressed("cancel") {
            self.cancel();
        }
    }

    /// The tool after or before the selected one, if the player has asked for either.
    fn cycled_tool(&self, world: &World, actions: &Actions) -> Option<Tool> {
        let wants_next = actions.pressed("next_tool");
        let wants_previous = actions.pressed("previous_tool");
        if wants_next == wants_previous {
            return None;
        }

        let tools = Tool::all(world);
        let selected = self.selected(world.data());
        let index = tools.iter().position(|&tool| tool == selected)?;
        let step = if wants_next { 1 } else { tools.len() - 1 };
        Some(tools[(index + step) % tools.len()])
    }

    /// Drops the drag if there is one, and otherwise the selection.
    fn cancel(&mut self) {
        if self.drag.is_some() {
            self.drag = None;
        } else {
            self.selected = None;
            self.page = Page::default();
        }
    }

    /// Undoes an edit while the page of land tools is open, and otherwise unfinished work.
    fn undo(&mut self, world: &World, seat: Seat) -> Option<Command> {
        let is_editing_land = world.data::<Data>().rules.sandbox && self.page == Page::Land;
        if !is_editing_land {
            return scrap_newest_work(world, seat);
        }
        if let Err(refusal) = Edit::Undo.plan(world, seat) {
            self.sound = Some("refuse".into());
            self.refused_undo = Some(refusal);
            return None;
        }
        Some(Command::Edit(Edit::Undo))
    }

    /// Shows what the pointer would do at `pixel`, and returns the commands if it does so now.
    fn use_pointer(&mut self, proposer: &Proposer, actions: &Actions, pixel: Vec2) -> Vec<Command> {
        let proposal = self.update_drag(proposer, actions, pixel);
        let order = proposal.order;
        let has_moved_on = self.acted_at.is_some_and(|at| at.distance(pixel) > MOVE_ON_DISTANCE);
        if has_moved_on {
            self.acted_at = None;
        }
        self.show(proposal, pixel);

        let acts = if self.drag.is_some() {
            actions.released("use")
        } else {
            let is_sweeping = proposer.tool == Tool::Repair && actions.held("use") && has_moved_on;
            actions.pressed("use") || is_sweeping
        };
        let commands = match order {
            Some(order) if acts => self.give_order(proposer, actions, order, pixel),
            _ => Vec::new(),
        };

        if actions.released("use")
            && let Some(drag) = self.drag.take()
            && matches!(drag.source, DragSource::Weapon(_))
            && matches!(proposer.tool, Tool::Device(_))
        {
            // Whoever has turned to shooting is no longer placing devices.
            self.selected = None;
        }
        commands
    }

    /// Begins or continues a drag, and returns what the pointer would now do.
    fn update_drag(&mut self, proposer: &Proposer, actions: &Actions, pixel: Vec2) -> Proposal {
        let hovered = proposer.drag_source();
        if actions.pressed("use") {
            self.drag = hovered.map(|source| Drag { source, start: pixel, has_moved: false });
        }
        if let Some(drag) = &mut self.drag
            && drag.start.distance(pixel) > DRAG_THRESHOLD
        {
            drag.has_moved = true;
        }

        match (self.drag, hovered) {
            (Some(drag), _) if drag.has_moved => proposer.drag_from(drag.source),
            (Some(drag), _) => proposer.click_on(drag.source),
            (None, Some(source)) => proposer.click_on(source),
            (None, None) => proposer.click(),
        }
    }

    fn show(&mut self, Proposal { preview, order }: Proposal, pixel: Vec2) {
        // What has just been placed is not in its own way.
        if matches!(preview, Preview::Device { .. }) && self.acted_at.is_some() {
            self.preview = Preview::JustPlaced;
            self.tooltip = None;
        } else {
            self.preview = preview;
            self.tooltip = order.map(|order| Tooltip { pixel, cost: order.cost });
        }
        if let Some(refusal) = self.refused_undo {
            self.tooltip = Some(Tooltip { pixel, cost: Err(refusal) });
        }
    }

    fn give_order(
        &mut self,
        proposer: &Proposer,
        actions: &Actions,
        order: Order,
        pixel: Vec2,
    ) -> Vec<Command> {
        if let Command::Fire { weapon, aim } = order.command
            && actions.held("fire_together")
        {
            fire_same_kind(proposer.view, proposer.seat, weapon, aim)
        } else if order.cost.is_ok() {
            self.acted_at = Some(pixel);
            vec![order.command]
        } else {
            self.sound = Some("refuse".into());
            Vec::new()
        }
    }
}

/// Fires every weapon that is ready, as it was last aimed.
fn fire_all(world: &World, seat: Seat) -> Vec<Command> {
    let mut commands = Vec::new();
    for (entity, weapon) in &mut world.query::<(Entity, &Weapon)>() {
        if let Some(aim) = weapon.ordered
            && can_fire(world, seat, entity).is_ok()
        {
            commands.push(Command::Fire { weapon: entity, aim });
        }
    }
    commands
}

/// Fires every ready weapon of the same kind as `leader` with the same aim.
fn fire_same_kind(world: &World, seat: Seat, leader: Entity, aim: Aim) -> Vec<Command> {
    let Some(leader) = world.get::<Device>(leader) else { return Vec::new() };
    let mut commands = Vec::new();
    for (entity, device) in &mut world.query::<(Entity, &Device)>() {
        if device.kind == leader.kind && can_fire(world, seat, entity).is_ok() {
            commands.push(Command::Fire { weapon: entity, aim });
        }
    }
    commands
}

/// Scraps the unfinished thing that is least far along, for its whole cost. An upgrade cannot be
/// undone, since that would lose the device too.
fn scrap_newest_work(world: &World, seat: Seat) -> Option<Command> {
    let mut things = world.query::<(Entity, &Condition, Option<&Device>)>();
    let undoable = things.iter().filter(|(entity, condition, device)| {
        let is_upgrade = device.is_some_and(|device| device.upgrade_time.is_some());
        !condition.is_finished() && !is_upgrade && check_scrap(world, seat, *entity).is_ok()
    });
    let (target, ..) = undoable.min_by(|(_, a, _), (_, b, _)| a.built.total_cmp(&b.built))?;
    Some(Command::Scrap { target })
}
