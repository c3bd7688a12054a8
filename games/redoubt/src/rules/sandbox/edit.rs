//! The edits that the sandbox allows, and the map that each leads to.

use super::{Sandbox, field, undermines_new_work};
use crate::data::{Area, Data, Field, Fort, Land, Map, Surface, smallest_fort};
use crate::rules::Refusal;
use serde::{Deserialize, Serialize};
use tickwright::physics::Terrain;
use tickwright::{Seat, Vec2, World, math};

/// A point this close to the ground, or to ore, snaps to it.
const GROUND_SNAP: f32 = 150.0;
const ORE_SNAP: f32 = 60.0;
/// The most corners, paved zones and ore that editing leads to, of each.
const MAX_FEATURES: usize = 2000;
/// The battlefield's least width and height.
const MIN_BOUNDS_SIZE: f32 = 600.0;
/// How far above or below the level of a new fort the ground may be at each foundation.
const MAX_FOUNDATION_STEP: f32 = 45.0;
/// A joint of a new fort that is this close to the ground is paved under.
const ON_GROUND_TOLERANCE: f32 = 1.0;
/// How far that paving reaches beyond its foundations.
const PAVING_MARGIN: Vec2 = Vec2::new(120.0, 20.0);
/// The outline of a new island, about the middle of its top.
const ISLAND: [Vec2; 7] = [
    Vec2::new(-300.0, 0.0),
    Vec2::new(300.0, 0.0),
    Vec2::new(270.0, 90.0),
    Vec2::new(120.0, 170.0),
    Vec2::new(0.0, 250.0),
    Vec2::new(-140.0, 160.0),
    Vec2::new(-260.0, 100.0),
];

/// A corner is `[outline, corner]`: the index of its outline, and its own index within that.
/// Replays hold edits in these shapes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    MoveCorner([u16; 2], Vec2),
    /// Adds a corner after the one named.
    AddCorner([u16; 2], Vec2),
    /// Removes a corner, or the whole outline if that has only three.
    RemoveCorner([u16; 2]),
    AddIsland(Vec2),
    /// Allows foundations in the box with these opposite corners.
    Pave([Vec2; 2]),
    /// Removes every paved box that holds this point.
    Unpave(Vec2),
    /// Adds ore, or takes away what is there.
    Ore(Vec2),
    /// Replaces the seat's fort with a new one there.
    MoveFort(Vec2),
    /// Sets the battlefield's bounds to the box with these opposite corners.
    Bounds([Vec2; 2]),
    Wind(f32),
    /// An index into [`Map::SCENERIES`].
    Scenery(u8),
    /// Puts the land back as it was before the last edit, and each fort that has not been built on
    /// since.
    Undo,
    /// Gives all later orders for this seat.
    Play(Seat),
}

impl Edit {
    /// The battlefield after this edit by `seat`. The preview uses it too.
    pub fn plan(self, world: &World, seat: Seat) -> Result<Field, Refusal> {
        if !world.data::<Data>().rules.sandbox {
            return Err(Refusal::Invalid);
        }

        let old = field(world);
        let mut map = old.map.clone();
        self.change_map(world, seat, &old.terrain, &mut map)?;
        // A map that began with more than the limit may keep them.
        if feature_count(&map) > feature_count(&old.map).max(MAX_FEATURES) {
            return Err(Refusal::LimitReached);
        }

        let mut edited = Field::try_from(map).map_err(|_| Refusal::Invalid)?;
        settle_ore(&mut edited);
        Ok(edited)
    }

    /// `terrain` is that of `map` before the change.
    fn change_map(
        self,
        world: &World,
        seat: Seat,
        terrain: &Terrain,
        map: &mut Map,
    ) -> Result<(), Refusal> {
        match self {
            Self::MoveCorner(corner, to) => move_corner(map, corner.into(), to)?,
            Self::AddCorner(after, at) => add_corner(map, after.into(), at)?,
            Self::RemoveCorner(corner) => remove_corner(map, corner.into())?,
            Self::AddIsland(at) => {
                let points = ISLAND.iter().map(|&offset| at + offset).collect();
                map.terrain.push(Land { surface: Surface::Grass, points });
            }
            Self::Pave(corners) => map.foundations.push(finite_area(corners)?),
            Self::Unpave(at) => map.foundations.retain(|zone| !zone.contains(at)),
            Self::Ore(at) => toggle_ore(map, terrain, at)?,
            Self::MoveFort(at) => move_fort(world.data(), map, terrain, seat, at)?,
            Self::Bounds(corners) => {
                map.view = finite_area(corners)?;
                if map.view.size().min_element() < MIN_BOUNDS_SIZE {
                    return Err(Refusal::NoRoom);
                }
            }
            Self::Wind(speed) => map.wind = speed,
            Self::Scenery(index) => {
                let scenery = Map::SCENERIES.get(usize::from(index)).ok_or(Refusal::Invalid)?;
                map.scenery = scenery.to_string();
            }
            Self::Undo => undo(world, map)?,
            Self::Play(_) => {}
        }
        Ok(())
    }
}

/// A corner as an edit names it, which may not exist.
#[derive(Clone, Copy)]
struct Corner {
    outline: usize,
    index: usize,
}

impl From<[u16; 2]> for Corner {
    fn from([outline, index]: [u16; 2]) -> Self {
        Self { outline: outline.into(), index: index.into() }
    }
}

/// The points of the outline that has `corner`.
fn outline_with(map: &mut Map, corner: Corner) -> Result<&mut Vec<Vec2>, Refusal> {
    match map.terrain.get_mut(corner.outline) {
        Some(land) if corner.index < land.points.len() => Ok(&mut land.points),
        _ => Err(Refusal::Invalid),
    }
}

fn move_corner(map: &mut Map, corner: Corner, to: Vec2) -> Result<(), Refusal> {
    let points = outline_with(map, corner)?;
    points[corner.index] = to;
    check_sides_at(points, corner.index)
}

fn add_corner(map: &mut Map, after: Corner, at: Vec2) -> Result<(), Refusal> {
    let points = outline_with(map, after)?;
    points.insert(after.index + 1, at);
    check_sides_at(points, after.index + 1)
}

fn remove_corner(map: &mut Map, corner: Corner) -> Result<(), Refusal> {
    let points = outline_with(map, corner)?;
    if points.len() <= 3 {
        map.terrain.remove(corner.outline);
        return Ok(());
    }
    points.remove(corner.index);
    check_sides_at(points, corner.index)
}

/// Refuses an outline in which either side that meets at `corner` crosses another.
fn check_sides_at(points: &[Vec2], corner: usize) -> Result<(), Refusal> {
    let count = points.len();
    let side = |start: usize| [points[start % count], points[(start + 1) % count]];
    for changed in [corner, corner + count - 1] {
        // Every side but this one and its two neighbours.
        for other in changed + 2..changed + count - 1 {
            if math::crossing(side(changed), side(other)).is_some() {
                return Err(Refusal::SelfIntersecting);
            }
        }
    }
    Ok(())
}

fn toggle_ore(map: &mut Map, terrain: &Terrain, at: Vec2) -> Result<(), Refusal> {
    if let Some(index) = map.ore.iter().position(|ore| ore.distance(at) < ORE_SNAP) {
        map.ore.remove(index);
    } else {
        let ground = terrain.nearest(at, GROUND_SNAP).ok_or(Refusal::NeedsGround)?;
        map.ore.push(ground.point.round());
    }
    Ok(())
}

/// Ore follows the ground, and is lost if that has gone far.
fn settle_ore(field: &mut Field) {
    let grounds = field.map.ore.iter().filter_map(|&ore| field.terrain.nearest(ore, GROUND_SNAP));
    field.map.ore = grounds.map(|ground| ground.point.round()).collect();
}

/// Gives `seat` a new fort near `at`, and paves under it if that is needed.
fn move_fort(
    data: &Data,
    map: &mut Map,
    terrain: &Terrain,
    seat: Seat,
    at: Vec2,
) -> Result<(), Refusal> {
    let fort = Fort { team: data.team(seat), ..fort_on_ground(terrain, at)? };
    // A mod may lack what it is made of.
    fort.check(data, terrain).map_err(|_| Refusal::Invalid)?;

    let is_on_ground = |joint: &Vec2| terrain.nearest(*joint, ON_GROUND_TOLERANCE).is_some();
    let foundations = fort.joints.iter().copied().filter(is_on_ground);
    let footprint = Area::around(foundations).ok_or(Refusal::Invalid)?;
    let covers_footprint =
        |zone: &Area| zone.contains(footprint.min) && zone.contains(footprint.max);
    if !map.foundations.iter().any(covers_footprint) {
        map.foundations.push(footprint.padded(PAVING_MARGIN));
    }

    map.forts[seat.index()] = fort;
    Ok(())
}

/// The smallest fort, standing on the ground near `at` or hanging from it.
fn fort_on_ground(terrain: &Terrain, at: Vec2) -> Result<Fort, Refusal> {
    let ground = terrain.nearest(at, GROUND_SNAP).ok_or(Refusal::NeedsGround)?;
    // Under a roof it is upside down.
    let flip = Vec2::new(1.0, -ground.normal.y.signum());
    let to_world = |local: Vec2| (ground.point + local * flip).round();
    let probe = Vec2::Y * flip * MAX_FOUNDATION_STEP;

    let mut fort = smallest_fort();
    for joint in &mut fort.joints {
        let is_foundation = joint.y == 0.0;
        *joint = to_world(*joint);
        if is_foundation {
            let hit = terrain.cast(*joint - probe, *joint + probe).ok_or(Refusal::TooSteep)?;
            *joint = hit.point;
        } else if terrain.contains(*joint) {
            return Err(Refusal::InTheGround);
        }
    }
    for device in &mut fort.devices {
        device.at = to_world(device.at);
    }
    Ok(fort)
}

/// Sets `map` to the last one in the history.
fn undo(world: &World, map: &mut Map) -> Result<(), Refusal> {
    let earlier = world.resource::<Sandbox>().history.last().cloned().ok_or(Refusal::Invalid)?;
    // It may have come from a file, or from before a hot reload.
    if earlier.map.forts.len() != map.forts.len() || earlier.check_forts(world.data()).is_err() {
        return Err(Refusal::Invalid);
    }
    if undermines_new_work(world, &earlier) {
        return Err(Refusal::BuiltOn);
    }
    *map = earlier.map.clone();
    Ok(())
}

fn finite_area([a, b]: [Vec2; 2]) -> Result<Area, Refusal> {
    if !a.is_finite() || !b.is_finite() {
        return Err(Refusal::Invalid);
    }
    Ok(Area::between(a, b))
}

/// The number of corners, of paved zones or of ore, whichever is largest.
fn feature_count(map: &Map) -> usize {
    map.terrain_point_count().max(map.foundations.len()).max(map.ore.len())
}
