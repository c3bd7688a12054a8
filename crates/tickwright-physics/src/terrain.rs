use crate::Error;
use tickwright_sim::{Vec2, math};

/// Cells along the longer side of the grid that finds nearby edges.
const CELLS: f32 = 128.0;
const MAX_POINTS: usize = 20_000;

/// Solid ground that never moves. It is game data, not state.
#[derive(Clone, Debug, Default)]
pub struct Terrain {
    edges: Vec<Edge>,
    origin: Vec2,
    cells_per_unit: f32,
    columns: usize,
    rows: usize,
    /// For each cell, the edges that pass through it.
    cells: Vec<Vec<u32>>,
    /// For each column, the least and the greatest y of the edges in it and in those beside it.
    heights: Vec<[f32; 2]>,
    /// The same for all of them.
    span: [f32; 2],
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    ends: [Vec2; 2],
    /// Points out of the ground.
    normal: Vec2,
    outline: usize,
}

/// A point on the surface of [`Terrain`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainHit {
    /// The point.
    pub point: Vec2,
    /// The direction out of the ground there.
    pub normal: Vec2,
    /// For a cast, how far along the path from 0 to 1; otherwise 0.
    pub fraction: f32,
}

/// A plane that something round must stay in front of.
#[derive(Clone, Copy)]
pub(crate) struct Plane {
    pub normal: Vec2,
    /// Negative inside the ground.
    pub distance: f32,
}

impl Terrain {
    /// Ground inside each of `outlines`, which may be concave and wind either way. Together they
    /// have at most 20,000 points, each within 10,000,000 units of the origin.
    pub fn new<'a>(outlines: impl IntoIterator<Item = &'a [Vec2]>) -> Result<Self, Error> {
        let mut edges = Vec::new();
        for (outline, points) in outlines.into_iter().enumerate() {
            if !points.iter().all(|point| point.abs().cmplt(Vec2::splat(1e7)).all()) {
                return Err(Error::OutOfRange("a point of the terrain"));
            }
            let sides =
                || (0..points.len()).map(|at| [points[at], points[(at + 1) % points.len()]]);
            let area: f32 = sides().map(|[a, b]| (a - points[0]).perp_dot(b - points[0])).sum();
            if area == 0.0 {
                return Err(Error::FlatOutline(outline));
            }
            edges.extend(sides().filter_map(|ends| {
                let normal = (ends[0] - ends[1]).perp().try_normalize()? * area.signum();
                Some(Edge { ends, normal, outline })
            }));
        }
        if edges.len() > MAX_POINTS {
            return Err(Error::OutOfRange("the number of terrain points"));
        }
        Ok(Self::index(edges))
    }

    fn index(edges: Vec<Edge>) -> Self {
        let corners = || edges.iter().map(|edge| edge.ends[0]);
        let (Some(low), Some(high)) = (corners().reduce(Vec2::min), corners().reduce(Vec2::max))
        else {
            return Self::default();
        };
        let cell = (high - low).max_element() / CELLS;
        let counts = (high - low) / cell + 1.0;
        let columns = counts.x as usize;
        let rows = counts.y as usize;
        let mut grid = Self {
            origin: low,
            cells_per_unit: 1.0 / cell,
            columns,
            rows,
            span: [low.y, high.y],
            ..Self::default()
        };
        let mut cells = vec![Vec::new(); columns * rows];
        for (number, Edge { ends: [a, b], .. }) in edges.iter().enumerate() {
            grid.visit_cells(a.min(*b), a.max(*b), |at| {
                let centre =
                    low + (Vec2::new((at % columns) as f32, (at / columns) as f32) + 0.5) * cell;
                if math::distance_to_segment(*a, *b, centre) <= 0.75 * cell {
                    cells[at].push(number as u32);
                }
            });
        }
        grid.heights = vec![[f32::INFINITY, f32::NEG_INFINITY]; columns];
        for Edge { ends: [a, b], .. } in &edges {
            let low = a.min(*b);
            let high = a.max(*b);
            let beside = grid.column(low.x).saturating_sub(1)..columns.min(grid.column(high.x) + 2);
            for [least, most] in &mut grid.heights[beside] {
                *least = math::min(*least, low.y);
                *most = math::max(*most, high.y);
            }
        }
        grid.edges = edges;
        grid.cells = cells;
        grid
    }

    #[inline]
    fn column(&self, x: f32) -> usize {
        (((x - self.origin.x) * self.cells_per_unit) as i32).min(self.columns as i32 - 1).max(0)
            as usize
    }

    /// A quick test, which is true only if no edge is within `reach` of `point`.
    #[inline]
    pub(crate) fn is_far(&self, point: Vec2, reach: f32) -> bool {
        let is_beyond =
            |[least, most]: [f32; 2]| math::max(least - point.y, point.y - most) > 1.01 * reach;
        is_beyond(self.span)
            || self
                .heights
                .get(self.column(point.x))
                .is_none_or(|&heights| is_beyond(heights) & (reach * self.cells_per_unit < 0.9))
    }

    #[inline]
    fn visit_cells(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(usize)) {
        let [low, high] = [low, high].map(|corner| (corner - self.origin) * self.cells_per_unit);
        if high.x < 0.0 || high.y < 0.0 {
            return;
        }
        for row in low.y as usize..self.rows.min((high.y + 1.0) as usize) {
            for column in low.x as usize..self.columns.min((high.x + 1.0) as usize) {
                visit(row * self.columns + column);
            }
        }
    }

    /// Visits every edge that passes through the box, some more than once, and a few others.
    #[inline]
    fn visit_edges(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(&Edge)) {
        self.visit_cells(low, high, |at| {
            self.cells[at].iter().for_each(|&edge| visit(&self.edges[edge as usize]));
        });
    }

    /// The same, for their ends alone.
    pub(crate) fn visit_segments(&self, low: Vec2, high: Vec2, mut visit: impl FnMut([Vec2; 2])) {
        self.visit_edges(low, high, |edge| visit(edge.ends));
    }

    /// Where the straight path first enters the ground.
    pub fn cast(&self, from: Vec2, to: Vec2) -> Option<TerrainHit> {
        let mut first: Option<TerrainHit> = None;
        self.visit_edges(from.min(to), from.max(to), |edge| {
            if edge.normal.dot(to - from) < 0.0
                && let Some(fraction) = math::crossing([from, to], edge.ends)
                && first.is_none_or(|hit| fraction < hit.fraction)
            {
                first = Some(TerrainHit {
                    point: from.lerp(to, fraction),
                    normal: edge.normal,
                    fraction,
                });
            }
        });
        first
    }

    /// The closest point of the surface, if one is within `reach` of `point`.
    #[inline]
    pub fn nearest(&self, point: Vec2, reach: f32) -> Option<TerrainHit> {
        let mut nearest = None;
        let mut least = reach * reach;
        self.visit_edges(point - reach, point + reach, |&Edge { ends: [a, b], normal, .. }| {
            let closest = a.lerp(b, math::closest_along(a, b, point));
            if closest.distance_squared(point) < least {
                least = closest.distance_squared(point);
                nearest = Some(TerrainHit { point: closest, normal, fraction: 0.0 });
            }
        });
        nearest
    }

    /// Whether `point` is underground.
    pub fn contains(&self, point: Vec2) -> bool {
        self.edges.chunk_by(|a, b| a.outline == b.outline).any(|outline| {
            let crossed = outline.iter().filter(|Edge { ends: [a, b], .. }| {
                (a.y > point.y) != (b.y > point.y)
                    && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
            });
            crossed.count() % 2 == 1
        })
    }

    /// Every edge of the surface, with the direction out of the ground.
    pub fn edges(&self) -> impl Iterator<Item = ([Vec2; 2], Vec2)> {
        self.edges.iter().map(|edge| (edge.ends, edge.normal))
    }

    /// The planes that something at `point` may meet within `reach`: the nearest, and in a
    /// hollow one more.
    #[inline]
    pub(crate) fn planes(&self, point: Vec2, reach: f32) -> [Option<Plane>; 2] {
        let Some(nearest) = self.nearest(point, reach) else { return [None; 2] };
        let offset = point - nearest.point;
        let ahead = offset.dot(nearest.normal);
        let distance = offset.length();
        let at_corner = distance > 0.0 && ahead.abs() < 0.999 * distance;
        let first = match at_corner.then(|| if self.contains(point) { -distance } else { distance })
        {
            Some(distance) => Plane { normal: offset / distance, distance },
            None => Plane { normal: nearest.normal, distance: ahead },
        };
        // Only faces count from here on: the corner of the next edge along would trip a slide.
        let mut second: Option<Plane> = None;
        self.visit_edges(point - reach, point + reach, |&Edge { ends: [a, b], normal, .. }| {
            let along = math::closest_along(a, b, point);
            let distance = (point - a).dot(normal);
            if along > 0.0
                && along < 1.0
                && normal.dot(first.normal) < 0.999
                && (0.0..second.map_or(reach, |plane| plane.distance)).contains(&distance)
            {
                second = Some(Plane { normal, distance });
            }
        });
        [Some(first), second]
    }
}
