//! The sandbox's tools for the land: from the pointer to edits, and their handles and previews.

use super::layer;
use super::palette::{ACCENT, BACKING};
use crate::data::{Area, Field, Fort, Map};
use crate::rules::{Edit, field};
use tickwright::{Canvas, Vec2, View, math};

/// Corners snap to multiples of this, so that level ground is easy to make.
const GRID: f32 = 10.0;
/// How close to a corner or a side the pointer has to be. The bounds' handles are twice as big.
const REACH_PIXELS: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LandTool {
    Shape,
    Island,
    Paving,
    Ore,
    Fort,
}

impl LandTool {
    pub const ALL: [Self; 5] = [Self::Shape, Self::Island, Self::Paving, Self::Ore, Self::Fort];

    /// What a click at `at` would do. `pixel` is the size of one in world units.
    pub fn click(self, map: &Map, at: Vec2, pixel: f32) -> Option<Edit> {
        match self {
            Self::Shape => nearest_corner(map, at, REACH_PIXELS * pixel).map(Edit::RemoveCorner),
            Self::Island => Some(Edit::AddIsland(snap(at))),
            Self::Paving => map.is_paved(at).then_some(Edit::Unpave(at)),
            Self::Ore => Some(Edit::Ore(at)),
            Self::Fort => Some(Edit::MoveFort(snap(at))),
        }
    }

    /// What a drag would do. `pixel` is the size of one in world units.
    pub fn drag(self, map: &Map, from: Vec2, to: Vec2, pixel: f32) -> Option<Edit> {
        match self {
            Self::Shape => drag_shape(map, from, snap(to), REACH_PIXELS * pixel),
            Self::Paving => Some(Edit::Pave([snap(from), snap(to)])),
            Self::Island | Self::Ore | Self::Fort => None,
        }
    }

    /// Whether a drag from this point would do anything.
    pub fn can_drag_from(self, map: &Map, from: Vec2, pixel: f32) -> bool {
        self.drag(map, from, from, pixel).is_some()
    }
}

fn snap(point: Vec2) -> Vec2 {
    (point / GRID).round() * GRID
}

/// A drag takes hold of a corner, or else of a handle of the bounds, or else of a side.
fn drag_shape(map: &Map, from: Vec2, to: Vec2, reach: f32) -> Option<Edit> {
    if let Some(corner) = nearest_corner(map, from, reach) {
        return Some(Edit::MoveCorner(corner, to));
    }

    let Area { min, max } = map.view;
    if min.distance(from) <= 2.0 * reach {
        return Some(Edit::Bounds([to, max]));
    }
    if max.distance(from) <= 2.0 * reach {
        return Some(Edit::Bounds([to, min]));
    }

    let before = nearest_side(map, reach, |a, b| math::distance_to_segment(a, b, from))?;
    Some(Edit::AddCorner(before, to))
}

fn nearest_corner(map: &Map, point: Vec2, reach: f32) -> Option<[u16; 2]> {
    nearest_side(map, reach, |start, _| start.distance(point))
}

/// Finds the side of the terrain for whose two ends `distance` is least, if that is within `reach`.
/// Returns the corner that it starts at, as an [`Edit`] names one.
fn nearest_side(map: &Map, reach: f32, distance: impl Fn(Vec2, Vec2) -> f32) -> Option<[u16; 2]> {
    let mut nearest = None;
    let mut least_distance = f32::INFINITY;
    for (outline, land) in (0..).zip(&map.terrain) {
        let points = &land.points;
        for (corner, &start) in (0..).zip(points) {
            let end = points[(usize::from(corner) + 1) % points.len()];
            let distance = distance(start, end);
            if distance <= reach && distance < least_distance {
                nearest = Some([outline, corner]);
                least_distance = distance;
            }
        }
    }
    nearest
}

/// Draws what `tool` works on, as it would be after the `planned` edit or else as it stands.
pub fn draw(view: &View, canvas: &mut Canvas, tool: LandTool, planned: Option<&Field>) {
    let current = field(view);
    let shown = planned.unwrap_or(&current);
    let pixel = canvas.layer(layer::GUIDES).pixel();
    match tool {
        LandTool::Shape | LandTool::Island => draw_outlines(canvas, shown),
        LandTool::Paving => {
            for &zone in &shown.map.foundations {
                draw_box(canvas, zone);
            }
        }
        LandTool::Ore => {
            for &ore in &shown.map.ore {
                canvas.circle(ore, 55.0, ACCENT).outline(2.5 * pixel);
            }
        }
        LandTool::Fort => {
            if let Some(planned) = planned
                && let Some(seat) = view.seat
            {
                draw_ghost_fort(canvas, &planned.map.forts[seat.index()]);
            }
        }
    }
}

/// The terrain's outlines and the battlefield's bounds, with their handles.
fn draw_outlines(canvas: &mut Canvas, field: &Field) {
    let pixel = canvas.pixel();
    for ([a, b], _) in field.terrain.edges() {
        canvas.line(a, b, 2.0 * pixel, ACCENT);
    }
    for ([corner, _], _) in field.terrain.edges() {
        draw_handle(canvas, corner, 4.5);
    }

    let bounds = field.map.view;
    draw_box(canvas, bounds);
    draw_handle(canvas, bounds.min, 10.0);
    draw_handle(canvas, bounds.max, 10.0);
}

fn draw_ghost_fort(canvas: &mut Canvas, fort: &Fort) {
    for &[a, b] in fort.beams.values().flatten() {
        canvas.line(fort.joints[a], fort.joints[b], 12.0, ACCENT.faded(0.7));
    }
}

fn draw_box(canvas: &mut Canvas, area: Area) {
    let pixel = canvas.pixel();
    canvas.rect(area.centre(), area.size(), ACCENT).outline(2.0 * pixel);
}

fn draw_handle(canvas: &mut Canvas, at: Vec2, radius_in_pixels: f32) {
    let pixel = canvas.pixel();
    canvas.circle(at, (radius_in_pixels + 2.0) * pixel, BACKING);
    canvas.circle(at, radius_in_pixels * pixel, ACCENT);
}
