//! The sandbox's tools for the land: from the pointer to edits, and their handles and ghosts.

use super::layer;
use crate::data::{Field, Map};
use crate::rules::{Edit, field};
use tickwright::{Canvas, Color, Vec2, View, math};

/// Corners snap to multiples of this, so that level ground is easy to make.
const GRID: f32 = 10.0;
/// How close to a corner or a side the pointer has to be, in pixels.
const REACH: f32 = 14.0;
const HANDLE: Color = Color::hex(0xffc24b);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spade {
    Shape,
    Island,
    Paving,
    Ore,
    Fort,
}

impl Spade {
    pub const ALL: [Self; 5] = [Self::Shape, Self::Island, Self::Paving, Self::Ore, Self::Fort];

    /// Its icon, its name, and how to use it.
    pub fn card(self) -> [&'static str; 3] {
        match self {
            Self::Shape => [
                "icon_terrain",
                "Shape",
                "Drag a corner to move it, or a side to add one. Click a corner to remove it. Z undoes.",
            ],
            Self::Island => ["icon_island", "Island", "Click to add a piece of land."],
            Self::Paving => [
                "icon_paving",
                "Paving",
                "Drag a box over ground to allow foundations there. Click a box to remove it.",
            ],
            Self::Ore => ["icon_ore", "Ore", "Click the ground to add ore, or ore to remove it."],
            Self::Fort => [
                "icon_reactor",
                "New fort",
                "Click level ground or a roof to replace your fort with a new one there.",
            ],
        }
    }

    /// What a click at `from` would do, or a drag from there `to` somewhere. `pixel` is the size
    /// of one.
    pub fn edit(self, map: &Map, from: Vec2, to: Option<Vec2>, pixel: f32) -> Option<Edit> {
        let snap = |at: Vec2| (at / GRID).round() * GRID;
        match (self, to.map(snap)) {
            (Self::Shape, to) => shape(map, from, to, REACH * pixel),
            (Self::Paving, Some(to)) => Some(Edit::Pave([snap(from), to])),
            (_, Some(_)) => None,
            (Self::Paving, _) => {
                map.foundations.iter().any(|zone| zone.contains(from)).then_some(Edit::Unpave(from))
            }
            (Self::Island, _) => Some(Edit::AddIsland(snap(from))),
            (Self::Ore, _) => Some(Edit::Ore(from)),
            (Self::Fort, _) => Some(Edit::MoveFort(snap(from))),
        }
    }

    /// Whether a drag from here would be of use to it.
    pub fn drags(self, map: &Map, from: Vec2, pixel: f32) -> bool {
        self.edit(map, from, Some(from), pixel).is_some()
    }
}

fn shape(map: &Map, from: Vec2, to: Option<Vec2>, reach: f32) -> Option<Edit> {
    let sides = (0..).zip(&map.terrain).flat_map(|(land, outline)| {
        let next = outline.points.iter().cycle().skip(1);
        (0..)
            .zip(outline.points.iter().zip(next))
            .map(move |(corner, (&a, &b))| ([land, corner], a, b))
    });
    let nearest = |gap: &dyn Fn(Vec2, Vec2) -> f32| {
        let near = sides
            .clone()
            .map(|(corner, a, b)| (corner, gap(a, b)))
            .filter(|(_, gap)| *gap <= reach);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(corner, _)| corner)
    };
    let bounds = [[map.view.min, map.view.max], [map.view.max, map.view.min]];
    if let Some(corner) = nearest(&|a, _| a.distance(from)) {
        Some(to.map_or(Edit::RemoveCorner(corner), |to| Edit::MoveCorner(corner, to)))
    } else if let Some([_, opposite]) =
        bounds.into_iter().find(|[held, _]| held.distance(from) <= 2.0 * reach)
    {
        Some(Edit::Bounds([to?, opposite]))
    } else {
        Some(Edit::AddCorner(nearest(&|a, b| math::distance_to_segment(a, b, from))?, to?))
    }
}

/// Draws what `spade` works on, as it stands or as it would be after the edit at hand.
pub fn draw(view: &View, canvas: &mut Canvas, spade: Spade, planned: Option<&Field>) {
    let now = field(view);
    let pixel = canvas.layer(layer::GUIDES).pixel();
    let Field { map, terrain, .. } = planned.unwrap_or(&now);
    let frame = |canvas: &mut Canvas, min: Vec2, max: Vec2| {
        canvas.rect(min.midpoint(max), max - min, HANDLE).outline(2.0 * pixel);
    };
    let handle = |canvas: &mut Canvas, at: Vec2, radius: f32| {
        canvas.circle(at, (radius + 2.0) * pixel, Color::hex(0x1b2433));
        canvas.circle(at, radius * pixel, HANDLE);
    };
    match spade {
        Spade::Shape | Spade::Island => {
            terrain.edges().for_each(|([a, b], _)| _ = canvas.line(a, b, 2.0 * pixel, HANDLE));
            terrain.edges().for_each(|([a, _], _)| handle(canvas, a, 4.5));
            frame(canvas, map.view.min, map.view.max);
            [map.view.min, map.view.max].into_iter().for_each(|at| handle(canvas, at, 10.0));
        }
        Spade::Paving => map.foundations.iter().for_each(|zone| frame(canvas, zone.min, zone.max)),
        Spade::Ore => {
            map.ore.iter().for_each(|&at| _ = canvas.circle(at, 55.0, HANDLE).outline(2.5 * pixel))
        }
        Spade::Fort => {
            let fort = view.seat.zip(planned).map(|(seat, _)| &map.forts[seat.index()]);
            for (fort, &[a, b]) in fort
                .iter()
                .flat_map(|fort| std::iter::repeat(fort).zip(fort.beams.values().flatten()))
            {
                canvas.line(fort.joints[a], fort.joints[b], 12.0, HANDLE.faded(0.7));
            }
        }
    }
}
