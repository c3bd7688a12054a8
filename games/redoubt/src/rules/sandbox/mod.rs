//! The sandbox: its edited map, the history that undoes edits, and playing another's seat.

mod edit;
mod export;

use super::setup::{self, FOUNDATION_REACH};
use super::{Beam, Condition, Refusal, Step, connectivity};
use crate::data::{Data, Field};
pub use edit::Edit;
pub use export::{ExportError, export_map};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tickwright::physics::{NodeId, Truss};
use tickwright::{Entity, Seat, World};

const UNDO_DEPTH: usize = 20;

/// Its parts are shared, so that copying the world costs nothing for them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sandbox {
    /// `None` until it has been edited.
    field: Option<Arc<Field>>,
    /// The land and the forts before each of the last edits, oldest first.
    history: Arc<Vec<Arc<Field>>>,
    /// For each seat, how many of the last edits have come since it last built. Left out while
    /// empty, so that a match with no edits has the same hash as in a version without it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    edits_since_building: Arc<BTreeMap<Seat, usize>>,
    /// The seat that each player has chosen to give orders for.
    acting: Arc<BTreeMap<Seat, Seat>>,
}

impl Sandbox {
    fn push_history(&mut self, before: Arc<Field>, seats: impl Iterator<Item = Seat>) {
        let history = Arc::make_mut(&mut self.history);
        history.push(before);
        if history.len() > UNDO_DEPTH {
            history.remove(0);
        }

        for seat in seats {
            let edits = Arc::make_mut(&mut self.edits_since_building).entry(seat).or_default();
            *edits = edits.saturating_add(1);
        }
    }

    fn pop_history(&mut self) {
        Arc::make_mut(&mut self.history).pop();
        for edits in Arc::make_mut(&mut self.edits_since_building).values_mut() {
            *edits = edits.saturating_sub(1);
        }
    }

    fn has_built_since_last_edit(&self, seat: Seat) -> bool {
        self.edits_since_building.get(&seat).is_none_or(|&edits| edits == 0)
    }
}

/// The battlefield as it stands, with any edits.
pub fn field(world: &World) -> Arc<Field> {
    match &world.resource::<Sandbox>().field {
        Some(edited) => edited.clone(),
        None => world.data::<Data>().field.clone(),
    }
}

/// The seat that the player of `seat` gives orders for.
pub fn acting_seat(world: &World, seat: Seat) -> Seat {
    match world.resource::<Sandbox>().acting.get(&seat) {
        Some(&chosen) if chosen.index() < world.seats().len() => chosen,
        _ => seat,
    }
}

/// Keeps what `seat` has just built from being undone with an edit that came before it.
pub fn record_building(step: &Step, seat: Seat) {
    let mut sandbox = step.resource_mut::<Sandbox>();
    // `make_mut` may allocate, which building in an ordinary match must not.
    if sandbox.edits_since_building.contains_key(&seat) {
        Arc::make_mut(&mut sandbox.edits_since_building).remove(&seat);
    }
}

pub fn apply(step: &Step, player: Seat, edit: Edit) -> Result<(), Refusal> {
    let seat = acting_seat(step, player);
    let edited = Arc::new(edit.plan(step, seat)?);

    match edit {
        Edit::Play(chosen) => {
            let mut sandbox = step.resource_mut::<Sandbox>();
            Arc::make_mut(&mut sandbox.acting).insert(player, chosen);
        }
        Edit::Undo => {
            let kept = seats_with_new_work(step);
            step.resource_mut::<Sandbox>().pop_history();
            step.resource_mut::<Sandbox>().field = Some(edited.clone());
            replace_forts(step, &edited, |owner| owner.is_none_or(|owner| !kept.contains(&owner)));
        }
        _ => {
            if let Some(before) = undo_point(step) {
                step.resource_mut::<Sandbox>().push_history(before, step.seats());
            }
            step.resource_mut::<Sandbox>().field = Some(edited.clone());
            if let Edit::MoveFort(_) = edit {
                replace_forts(step, &edited, |owner| owner == Some(seat));
            }
        }
    }

    unpin_groundless_foundations(step, &edited);
    connectivity::request_update(step);
    Ok(())
}

/// What an undo of the coming edit would go back to: the land, and the forts as they stand.
fn undo_point(world: &World) -> Option<Arc<Field>> {
    if let Ok(current) = export::capture_field(world) {
        return Some(Arc::new(current));
    }
    // Forts that make no valid map, such as one with no reactor, go back to how they were laid out.
    let laid_out = field(world);
    laid_out.check_forts(world.data()).ok()?;
    Some(laid_out)
}

/// Removes everything whose owner `is_replaced` accepts, and builds those seats' forts anew.
fn replace_forts(step: &Step, field: &Field, is_replaced: impl Fn(Option<Seat>) -> bool) {
    for (entity, condition) in &mut step.query::<(Entity, &mut Condition)>() {
        if is_replaced(condition.owner) {
            condition.owner = None;
            condition.health = 0.0;
            step.despawn(entity);
        }
    }
    for (seat, fort) in step.seats().zip(&field.map.forts) {
        if is_replaced(Some(seat)) {
            setup::spawn_fort(step, seat, fort);
        }
    }
}

/// Foundations give way where the ground has left them.
pub fn unpin_groundless_foundations(step: &Step, field: &Field) {
    let mut truss = step.resource_mut::<Truss>();
    let groundless: Vec<_> =
        truss.nodes().filter(|&joint| is_groundless(&truss, joint, field)).collect();
    for joint in groundless {
        truss.set_pinned(joint, false);
    }
}

/// Whether `joint` is a foundation for which `field` has no ground.
fn is_groundless(truss: &Truss, joint: NodeId, field: &Field) -> bool {
    truss.is_pinned(joint)
        && field.terrain.nearest(truss.position(joint), FOUNDATION_REACH).is_none()
}

/// The seats whose forts stand, and have been built on since the last edit.
fn seats_with_new_work(world: &World) -> BTreeSet<Seat> {
    let sandbox = world.resource::<Sandbox>();
    let mut conditions = world.query::<&Condition>();
    let owners = conditions.iter().filter_map(|condition| condition.owner);
    owners.filter(|&seat| sandbox.has_built_since_last_edit(seat)).collect()
}

/// Whether going back to `earlier` would take the ground from under a fort with new work.
fn undermines_new_work(world: &World, earlier: &Field) -> bool {
    let seats = seats_with_new_work(world);
    let truss = world.resource::<Truss>();
    for (beam, condition) in &mut world.query::<(&Beam, &Condition)>() {
        let is_new_work = condition.owner.is_some_and(|seat| seats.contains(&seat));
        let ends = truss.ends(beam.link);
        if is_new_work && ends.iter().any(|&joint| is_groundless(&truss, joint, earlier)) {
            return true;
        }
    }
    false
}
