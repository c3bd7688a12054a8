//! The sandbox: reshaping the land, and turning the match back into a map.

use super::{Beam, Condition, Device, Mount, Refusal, Step, setup, survey};
use crate::data::{Area, Data, Field, Fort, Land, Map, Placed, Surface, smallest_fort};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tickwright::physics::{NodeId, Truss};
use tickwright::{Entity, Seat, Vec2, World};

/// How close to the ground a point has to be to mean it, and to ore.
const REACH: f32 = 150.0;
const ORE_REACH: f32 = 60.0;
/// The most corners, paved zones and ore that editing leads to, of each.
const MOST: usize = 2000;
const UNDO_DEPTH: usize = 20;
const ISLAND: [[f32; 2]; 7] =
    [[-300., 0.], [300., 0.], [270., 90.], [120., 170.], [0., 250.], [-140., 160.], [-260., 100.]];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sandbox {
    /// `None` until it has been edited.
    field: Option<Arc<Field>>,
    /// How it all stood before each of the last edits.
    history: Arc<Vec<Arc<Field>>>,
    /// For each seat, how many of the last edits have come since it last built. Left out while
    /// empty, so that a match with no edits has the same hash as in a version without it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    edits_since_building: Arc<BTreeMap<Seat, usize>>,
    /// Those who play another seat than their own.
    acting: Arc<BTreeMap<Seat, Seat>>,
}

impl Sandbox {
    fn remember(&mut self, before: Arc<Field>, seats: impl Iterator<Item = Seat>) {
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

    fn forget_last_edit(&mut self) {
        Arc::make_mut(&mut self.history).pop();
        for edits in Arc::make_mut(&mut self.edits_since_building).values_mut() {
            *edits = edits.saturating_sub(1);
        }
    }
}

/// A corner goes by the number of its outline, and its own number within that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    MoveCorner([u16; 2], Vec2),
    /// After the one named.
    AddCorner([u16; 2], Vec2),
    /// With the last three goes the whole outline.
    RemoveCorner([u16; 2]),
    AddIsland(Vec2),
    /// Between two opposite corners.
    Pave([Vec2; 2]),
    Unpave(Vec2),
    /// Adds ore, or takes away what is there.
    Ore(Vec2),
    /// Replaces the seat's fort with a new one there.
    MoveFort(Vec2),
    Bounds([Vec2; 2]),
    Wind(f32),
    /// A place in [`Map::SCENERIES`].
    Scenery(u8),
    /// Puts the land back as it was before the last edit, and each fort that has not been built on since.
    Undo,
    /// Gives all later orders for this seat.
    Play(Seat),
}

/// The land as it stands.
pub fn field(world: &World) -> Arc<Field> {
    world.resource::<Sandbox>().field.as_ref().unwrap_or(&world.data::<Data>().field).clone()
}

/// The seat that the player of `seat` gives orders for.
pub fn acting_seat(world: &World, seat: Seat) -> Seat {
    let chosen = world.resource::<Sandbox>().acting.get(&seat).copied();
    chosen.filter(|chosen| chosen.index() < world.seats().len()).unwrap_or(seat)
}

impl Edit {
    /// The land after this edit by `seat`. The ghost uses it too.
    pub fn plan(self, world: &World, seat: Seat) -> Result<Field, Refusal> {
        let data = world.data::<Data>();
        let old = field(world);
        let mut map = data.rules.sandbox.then(|| old.map.clone()).ok_or(Refusal::Nonsense)?;
        let ground = |at: Vec2| old.terrain.nearest(at, REACH).ok_or(Refusal::NeedsGround);
        let between = |[a, b]: [Vec2; 2]| {
            let area = Area { min: a.min(b), max: a.max(b) };
            (a.is_finite() && b.is_finite()).then_some(area).ok_or(Refusal::Nonsense)
        };
        match self {
            Self::MoveCorner(corner, _)
            | Self::AddCorner(corner, _)
            | Self::RemoveCorner(corner) => {
                self.reshape(&mut map.terrain, corner.map(usize::from))?
            }
            Self::AddIsland(at) => {
                let points = ISLAND.map(|offset| at + Vec2::from(offset)).into();
                map.terrain.push(Land { surface: Surface::Grass, points });
            }
            Self::Pave(corners) => map.foundations.push(between(corners)?),
            Self::Unpave(at) => map.foundations.retain(|zone| !zone.contains(at)),
            Self::Ore(at) => match map.ore.iter().position(|ore| ore.distance(at) < ORE_REACH) {
                Some(there) => _ = map.ore.remove(there),
                None => map.ore.push(ground(at)?.point.round()),
            },
            Self::MoveFort(at) => {
                let fort = Fort { team: data.team(seat), ..settle_fort(&old, at)? };
                // A mod may lack what it is made of.
                fort.check(data, &old.terrain).map_err(|_| Refusal::Nonsense)?;
                let footing =
                    fort.joints.iter().filter(|&&at| old.terrain.nearest(at, 1.0).is_some());
                let [min, max] = footing
                    .fold([Vec2::MAX, Vec2::MIN], |[min, max], &at| [min.min(at), max.max(at)]);
                let margin = Vec2::new(120.0, 20.0);
                if !map.foundations.iter().any(|zone| zone.contains(min) && zone.contains(max)) {
                    map.foundations.push(between([min - margin, max + margin])?);
                }
                map.forts[seat.index()] = fort;
            }
            Self::Bounds(corners) => {
                map.view = between(corners)?;
                let is_roomy = (map.view.max - map.view.min).min_element() >= 600.0;
                is_roomy.then_some(()).ok_or(Refusal::NoRoom)?
            }
            Self::Wind(speed) => map.wind = speed,
            Self::Scenery(number) => {
                map.scenery =
                    Map::SCENERIES.get(usize::from(number)).ok_or(Refusal::Nonsense)?.to_string()
            }
            Self::Undo => {
                let before = world.resource::<Sandbox>().history.last().cloned();
                let is_sound = |it: &Arc<Field>| {
                    it.map.forts.len() == map.forts.len() && it.check_forts(data).is_ok()
                };
                let before = before.filter(is_sound).ok_or(Refusal::Nonsense)?;
                if undermines_new_work(world, &before) {
                    return Err(Refusal::BuiltOn);
                }
                map = before.map.clone();
            }
            Self::Play(_) => {}
        }
        let size = |map: &Map| {
            let corners = map.terrain.iter().map(|land| land.points.len()).sum::<usize>();
            corners.max(map.foundations.len()).max(map.ore.len())
        };
        if size(&map) > size(&old.map).max(MOST) {
            return Err(Refusal::Enough);
        }
        let mut new = Field::try_from(map).map_err(|_| Refusal::Nonsense)?;
        // Ore follows the ground, unless that has gone far.
        new.map.ore.retain_mut(|ore| {
            new.terrain.nearest(*ore, REACH).map(|it| *ore = it.point.round()).is_some()
        });
        Ok(new)
    }

    fn reshape(self, terrain: &mut Vec<Land>, [land, corner]: [usize; 2]) -> Result<(), Refusal> {
        let points = terrain.get_mut(land).map(|land| &mut land.points);
        let points = points.filter(|points| corner < points.len()).ok_or(Refusal::Nonsense)?;
        let changed = match self {
            Self::MoveCorner(_, to) => {
                points[corner] = to;
                corner
            }
            Self::AddCorner(_, at) => {
                points.insert(corner + 1, at);
                corner + 1
            }
            _ if points.len() <= 3 => {
                terrain.remove(land);
                return Ok(());
            }
            _ => {
                points.remove(corner);
                corner
            }
        };
        let count = points.len();
        let side = |at: usize| [points[at % count], points[(at + 1) % count]];
        let crosses = |new: usize| {
            (2..count - 1).any(|on| tickwright::math::crossing(side(new), side(new + on)).is_some())
        };
        if crosses(changed) || crosses(changed + count - 1) {
            Err(Refusal::Tangled)
        } else {
            Ok(())
        }
    }
}

/// Keeps what `seat` has just built from being undone with an edit that came before it.
pub fn note_building(step: &Step, seat: Seat) {
    let mut sandbox = step.resource_mut::<Sandbox>();
    if sandbox.edits_since_building.contains_key(&seat) {
        Arc::make_mut(&mut sandbox.edits_since_building).remove(&seat);
    }
}

/// The seats whose forts stand, and have been built on since the last edit.
fn seats_with_new_work(world: &World) -> BTreeSet<Seat> {
    let sandbox = world.resource::<Sandbox>();
    let mut conditions = world.query::<&Condition>();
    let owners = conditions.iter().filter_map(|it| it.owner);
    owners.filter(|seat| sandbox.edits_since_building.get(seat).is_none_or(|&it| it == 0)).collect()
}

/// Whether going back to `land` would take the ground from under one of those forts.
fn undermines_new_work(world: &World, land: &Field) -> bool {
    let seats = seats_with_new_work(world);
    let truss = world.resource::<Truss>();
    for (beam, condition) in &mut world.query::<(&Beam, &Condition)>() {
        let is_new_work = condition.owner.is_some_and(|seat| seats.contains(&seat));
        if is_new_work && truss.ends(beam.link).iter().any(|&node| is_adrift(&truss, node, land)) {
            return true;
        }
    }
    false
}

/// Whether `node` is a foundation for which `land` has no ground.
fn is_adrift(truss: &Truss, node: NodeId, land: &Field) -> bool {
    truss.is_pinned(node) && land.terrain.nearest(truss.position(node), setup::FOUNDED).is_none()
}

/// A new fort that stands on the ground near `at`, or hangs from it.
fn settle_fort(field: &Field, at: Vec2) -> Result<Fort, Refusal> {
    let ground = field.terrain.nearest(at, REACH).ok_or(Refusal::NeedsGround)?;
    let mut fort = smallest_fort();
    let flip = Vec2::new(1.0, -ground.normal.y.signum());
    for joint in &mut fort.joints {
        let is_footing = joint.y == 0.0;
        let level = (ground.point + *joint * flip).round();
        let probe = Vec2::Y * flip * 45.0;
        *joint = match field.terrain.cast(level - probe, level + probe) {
            Some(hit) if is_footing => hit.point,
            _ if is_footing => return Err(Refusal::TooSteep),
            _ if field.terrain.contains(level) => return Err(Refusal::InTheGround),
            _ => level,
        };
    }
    fort.devices
        .iter_mut()
        .for_each(|device| device.at = (ground.point + device.at * flip).round());
    Ok(fort)
}

pub fn apply(step: &Step, player: Seat, edit: Edit) -> Result<(), Refusal> {
    let seat = acting_seat(step, player);
    let new = Arc::new(edit.plan(step, seat)?);
    let before = survey_seats(step).ok().and_then(|map| Field::try_from(map).ok());
    // Forts that cannot be surveyed, such as one with no reactor, go back to how they were laid out.
    let laid_out = || Some(field(step)).filter(|it| it.check_forts(step.data()).is_ok());
    let before = before.map(Arc::new).or_else(laid_out);
    let kept = seats_with_new_work(step);
    let mut sandbox = step.resource_mut::<Sandbox>();
    if !matches!(edit, Edit::Play(_)) {
        sandbox.field = Some(new.clone());
    }
    match (edit, before) {
        (Edit::Play(chosen), _) => _ = Arc::make_mut(&mut sandbox.acting).insert(player, chosen),
        (Edit::Undo, _) => sandbox.forget_last_edit(),
        (_, Some(before)) => sandbox.remember(before, step.seats()),
        (_, None) => {}
    }
    drop(sandbox);
    let is_replaced = |owner: Option<Seat>| match edit {
        Edit::MoveFort(_) => owner == Some(seat),
        Edit::Undo => owner.is_none_or(|owner| !kept.contains(&owner)),
        _ => false,
    };
    for (entity, it) in
        step.query::<(Entity, &mut Condition)>().iter().filter(|(_, it)| is_replaced(it.owner))
    {
        it.owner = None;
        it.health = 0.0;
        step.despawn(entity);
    }
    for (seat, fort) in
        step.seats().zip(&new.map.forts).filter(|(seat, _)| is_replaced(Some(*seat)))
    {
        setup::raise(step, seat, fort);
    }
    free_foundations(step, &new);
    survey::request(step);
    Ok(())
}

/// Foundations give way where the ground has left them.
pub fn free_foundations(step: &Step, new: &Field) {
    let mut truss = step.resource_mut::<Truss>();
    let adrift: Vec<_> = truss.nodes().filter(|&node| is_adrift(&truss, node, new)).collect();
    for node in adrift {
        truss.set_pinned(node, false);
    }
}

/// The land and the forts as they stand, and the map's forts that have no seat, or why a match
/// could not begin from them.
pub fn survey_map(world: &World) -> Result<Map, String> {
    let data = world.data::<Data>();
    let mut map = survey_seats(world)?;
    map.forts.extend_from_slice(data.spare_forts());
    let field = Field::try_from(map)?;
    field.check_forts(data).map_err(|why| {
        format!("{why}. That fort has no seat here; open the map with more players to move it")
    })?;
    Ok(field.map)
}

/// The same, with only the seats' forts.
fn survey_seats(world: &World) -> Result<Map, String> {
    let data = world.data::<Data>();
    let truss = world.resource::<Truss>();
    let fort = |seat: Seat| {
        let mut fort = Fort { team: data.team(seat), ..Fort::default() };
        let mut numbers = BTreeMap::new();
        for (beam, _) in
            world.query::<(&Beam, &Condition)>().iter().filter(|(_, it)| it.owner == Some(seat))
        {
            let ends = truss.ends(beam.link).map(|node| {
                *numbers.entry(node).or_insert_with(|| {
                    // Adding 0 turns -0 into 0.
                    fort.joints.push(truss.position(node).round() + 0.0);
                    fort.joints.len() - 1
                })
            });
            fort.beams
                .entry(data.material(beam.material).save_name.clone())
                .or_default()
                .push(ends);
        }
        let mut devices = world.query::<(&Device, &Condition)>();
        let placed =
            devices.iter().filter(|(_, it)| it.owner == Some(seat)).filter_map(|(device, _)| {
                // On the middle line of its floor, so that no diagonal is nearer.
                let sunk = if matches!(device.mount, Mount::Beam { .. }) {
                    1.0 - super::beams::RADIUS
                } else {
                    0.0
                };
                let at = device.pose(world)?.above(sunk).round();
                Some(Placed { kind: data.device(device.kind).save_name.clone(), at })
            });
        Fort { devices: placed.collect(), ..fort }
    };
    let map = Map {
        forts: world.seats().map(fort).collect(),
        tutorial: false,
        ..field(world).map.clone()
    };
    let field = Field::try_from(map)?;
    field.check_forts(data).map(|()| field.map)
}
