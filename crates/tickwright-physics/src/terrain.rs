use crate::Error;
use crate::lanes::Lanes;
use tickwright_sim::{StateHasher, Vec2, math};

/// Cells along the longer side of the grid that finds nearby edges.
const GRID_CELLS: f32 = 128.0;
/// An edge is listed in a cell if it comes this near the centre, in cells: over half a diagonal.
const CELL_RADIUS: f32 = 0.75;
const MAX_POINTS: usize = 20_000;
const MAX_COORDINATE: f32 = 1e7;
/// Two directions whose cosine is at least this count as the same.
const PARALLEL_COSINE: f32 = 0.999;

/// Solid ground that never moves. It is game data, not state.
///
/// ```
/// # use tickwright_physics::*;
/// # use tickwright_sim::Vec2;
/// let hill = [Vec2::new(-10.0, 0.0), Vec2::new(10.0, 0.0), Vec2::new(0.0, 5.0)];
/// let terrain = Terrain::new([&hill[..]])?;
/// assert!(terrain.contains(Vec2::new(0.0, 1.0)));
///
/// // Find the height of the ground by casting down from above.
/// let hit = terrain.cast(Vec2::new(4.0, 10.0), Vec2::new(4.0, 0.0)).unwrap();
/// assert!((hit.point.y - 3.0).abs() < 1e-3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Terrain {
    edges: Vec<Edge>,
    grid: Grid,
    /// For each cell of the grid, the edges that pass through it.
    cells: Vec<Vec<u32>>,
    /// For each column, the heights of the edges in it and in those beside it.
    column_heights: Vec<Heights>,
    /// The heights of all the edges.
    heights: Heights,
    /// The hash of the edges.
    digest: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub ends: [Vec2; 2],
    /// Points out of the ground.
    normal: Vec2,
    /// The index of the outline that it is part of.
    outline: usize,
    /// At each end, the direction in which the outline goes on from there.
    pub onwards: [Vec2; 2],
}

impl Edge {
    /// Whether a ray from `point` in the direction of x crosses it.
    fn is_right_of(&self, point: Vec2) -> bool {
        let [a, b] = self.ends;
        let spans_height = (a.y > point.y) != (b.y > point.y);
        spans_height && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    }
}

/// A range of y.
#[derive(Clone, Copy, Debug, Default)]
struct Heights {
    min: f32,
    max: f32,
}

impl Heights {
    const EMPTY: Self = Self { min: f32::INFINITY, max: f32::NEG_INFINITY };

    /// Whether `y` is further than `reach` from the range, with a margin for rounding.
    #[inline]
    fn are_far_from(self, y: f32, reach: f32) -> bool {
        math::max(self.min - y, y - self.max) > 1.01 * reach
    }
}

/// The layout of square cells over the terrain's bounding box. They are numbered row by row.
#[derive(Clone, Copy, Debug, Default)]
struct Grid {
    origin: Vec2,
    cells_per_unit: f32,
    columns: usize,
    rows: usize,
}

impl Grid {
    /// The column that is nearest to `x`.
    #[inline]
    fn column(&self, x: f32) -> usize {
        let column = ((x - self.origin.x) * self.cells_per_unit) as i32;
        column.min(self.columns as i32 - 1).max(0) as usize
    }

    /// Visits every cell that overlaps the box with these corners.
    #[inline]
    fn visit_cells(&self, min: Vec2, max: Vec2, mut visit: impl FnMut(usize)) {
        let min = (min - self.origin) * self.cells_per_unit;
        let max = (max - self.origin) * self.cells_per_unit;
        if max.x < 0.0 || max.y < 0.0 {
            return;
        }
        for row in min.y as usize..self.rows.min((max.y + 1.0) as usize) {
            for column in min.x as usize..self.columns.min((max.x + 1.0) as usize) {
                visit(row * self.columns + column);
            }
        }
    }

    /// For each cell, the indices of the edges that pass through it.
    fn edges_by_cell(&self, edges: &[Edge], cell_size: f32) -> Vec<Vec<u32>> {
        let mut cells = vec![Vec::new(); self.columns * self.rows];
        for (index, edge) in edges.iter().enumerate() {
            let [a, b] = edge.ends;
            self.visit_cells(a.min(b), a.max(b), |cell| {
                let corner = Vec2::new((cell % self.columns) as f32, (cell / self.columns) as f32);
                let centre = self.origin + (corner + 0.5) * cell_size;
                if math::distance_to_segment(a, b, centre) <= CELL_RADIUS * cell_size {
                    cells[cell].push(index as u32);
                }
            });
        }
        cells
    }

    /// For each column, the heights of the edges in it and in those beside it.
    fn heights_by_column(&self, edges: &[Edge]) -> Vec<Heights> {
        let mut columns = vec![Heights::EMPTY; self.columns];
        for edge in edges {
            let [a, b] = edge.ends;
            let min = a.min(b);
            let max = a.max(b);
            let start = self.column(min.x).saturating_sub(1);
            let end = self.columns.min(self.column(max.x) + 2);
            for heights in &mut columns[start..end] {
                heights.min = math::min(heights.min, min.y);
                heights.max = math::max(heights.max, max.y);
            }
        }
        columns
    }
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
    /// From the plane to the centre of the round thing; negative inside the ground.
    pub distance: f32,
}

/// The ends of each side of a closed outline.
fn sides(points: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..points.len()).map(|index| [points[index], points[(index + 1) % points.len()]])
}

/// Tells each edge of a closed outline where its neighbours lead.
fn join_edges(edges: &mut [Edge]) {
    for index in 0..edges.len() {
        let next = (index + 1) % edges.len();
        let [start, corner] = edges[index].ends;
        let [_, end] = edges[next].ends;
        edges[index].onwards[1] = (end - corner).normalize_or_zero();
        edges[next].onwards[0] = (start - corner).normalize_or_zero();
    }
}

impl Terrain {
    /// Ground inside each of `outlines`, which may be concave and wind either way. Together they
    /// have at most 20,000 points, each within 10,000,000 units of the origin.
    pub fn new<'a>(outlines: impl IntoIterator<Item = &'a [Vec2]>) -> Result<Self, Error> {
        let mut edges = Vec::new();
        for (outline, points) in outlines.into_iter().enumerate() {
            if !points.iter().all(|point| point.abs().cmplt(Vec2::splat(MAX_COORDINATE)).all()) {
                return Err(Error::OutOfRange("a point of the terrain"));
            }

            // Twice the area, with a sign that says which way the outline winds.
            let signed_area: f32 =
                sides(points).map(|[a, b]| (a - points[0]).perp_dot(b - points[0])).sum();
            if signed_area == 0.0 {
                return Err(Error::FlatOutline(outline));
            }

            let first_edge = edges.len();
            for [a, b] in sides(points) {
                // A repeated point makes a side of no length.
                let Some(normal) = (a - b).perp().try_normalize() else { continue };
                let normal = normal * signed_area.signum();
                edges.push(Edge { ends: [a, b], normal, outline, onwards: [Vec2::ZERO; 2] });
            }
            join_edges(&mut edges[first_edge..]);
        }

        if edges.len() > MAX_POINTS {
            return Err(Error::OutOfRange("the number of terrain points"));
        }
        Ok(Self::from_edges(edges))
    }

    fn from_edges(edges: Vec<Edge>) -> Self {
        let Some(first) = edges.first() else { return Self::default() };
        let mut min = first.ends[0];
        let mut max = first.ends[0];
        let mut hasher = StateHasher::default();
        for edge in &edges {
            hasher.value(&edge.ends);
            min = min.min(edge.ends[0]);
            max = max.max(edge.ends[0]);
        }

        let cell_size = (max - min).max_element() / GRID_CELLS;
        let cell_counts = (max - min) / cell_size + 1.0;
        let grid = Grid {
            origin: min,
            cells_per_unit: 1.0 / cell_size,
            columns: cell_counts.x as usize,
            rows: cell_counts.y as usize,
        };
        Self {
            grid,
            cells: grid.edges_by_cell(&edges, cell_size),
            column_heights: grid.heights_by_column(&edges),
            heights: Heights { min: min.y, max: max.y },
            digest: hasher.finish(),
            edges,
        }
    }

    /// Like [`is_far`](Self::is_far) for eight heights, by the highest and the lowest edge alone.
    #[inline(always)]
    pub(crate) fn are_far<L: Lanes>(&self, y: L, reach: L) -> L::Mask {
        let distance = (L::splat(self.heights.min) - y).at_least(y - L::splat(self.heights.max));
        distance.is_greater(L::splat(1.01) * reach)
    }

    /// A quick test, which is true only if no edge is within `reach` of `point`.
    #[inline]
    pub(crate) fn is_far(&self, point: Vec2, reach: f32) -> bool {
        if self.heights.are_far_from(point.y, reach) {
            return true;
        }
        let Some(heights) = self.column_heights.get(self.grid.column(point.x)) else { return true };
        // A column knows nothing of the edges beyond its two neighbours.
        let reaches_only_neighbours = reach * self.grid.cells_per_unit < 0.9;
        heights.are_far_from(point.y, reach) & reaches_only_neighbours
    }

    /// Visits every edge that passes through the box, some more than once, and a few others.
    #[inline]
    fn visit_edges(&self, min: Vec2, max: Vec2, mut visit: impl FnMut(&Edge)) {
        self.grid.visit_cells(min, max, |cell| {
            for &edge in &self.cells[cell] {
                visit(&self.edges[edge as usize]);
            }
        });
    }

    /// Like `visit_edges`, for their indices.
    #[inline]
    pub(crate) fn visit_edge_indices(&self, min: Vec2, max: Vec2, mut visit: impl FnMut(u32)) {
        self.grid.visit_cells(min, max, |cell| {
            for &edge in &self.cells[cell] {
                visit(edge);
            }
        });
    }

    pub(crate) fn edge(&self, index: u32) -> &Edge {
        &self.edges[index as usize]
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// It differs for other ground.
    pub(crate) fn digest(&self) -> u64 {
        self.digest
    }

    /// Where the straight path first enters the ground.
    pub fn cast(&self, from: Vec2, to: Vec2) -> Option<TerrainHit> {
        let mut first: Option<TerrainHit> = None;
        self.visit_edges(from.min(to), from.max(to), |edge| {
            let faces_path = edge.normal.dot(to - from) < 0.0;
            if faces_path
                && let Some(fraction) = math::crossing([from, to], edge.ends)
                && first.is_none_or(|hit| fraction < hit.fraction)
            {
                let point = from.lerp(to, fraction);
                first = Some(TerrainHit { point, normal: edge.normal, fraction });
            }
        });
        first
    }

    /// The closest point of the surface, if one is within `reach` of `point`.
    #[inline]
    pub fn nearest(&self, point: Vec2, reach: f32) -> Option<TerrainHit> {
        let mut nearest = None;
        let mut nearest_distance_squared = reach * reach;
        self.visit_edges(point - reach, point + reach, |edge| {
            let [a, b] = edge.ends;
            let closest = a.lerp(b, math::closest_along(a, b, point));
            let distance_squared = closest.distance_squared(point);
            if distance_squared < nearest_distance_squared {
                nearest_distance_squared = distance_squared;
                nearest = Some(TerrainHit { point: closest, normal: edge.normal, fraction: 0.0 });
            }
        });
        nearest
    }

    /// Whether `point` is underground.
    pub fn contains(&self, point: Vec2) -> bool {
        let mut outlines = self.edges.chunk_by(|a, b| a.outline == b.outline);
        outlines.any(|outline| {
            let crossings = outline.iter().filter(|edge| edge.is_right_of(point)).count();
            crossings % 2 == 1
        })
    }

    /// Every edge of the surface, with the direction out of the ground.
    pub fn edges(&self) -> impl Iterator<Item = ([Vec2; 2], Vec2)> {
        self.edges.iter().map(|edge| (edge.ends, edge.normal))
    }

    /// The planes that something at `point` may meet within `reach`: the nearest, and in a
    /// hollow one more.
    #[inline]
    pub(crate) fn contact_planes(&self, point: Vec2, reach: f32) -> [Option<Plane>; 2] {
        let Some(first) = self.nearest_plane(point, reach) else { return [None; 2] };
        [Some(first), self.second_plane(point, reach, first)]
    }

    #[inline]
    fn nearest_plane(&self, point: Vec2, reach: f32) -> Option<Plane> {
        let nearest = self.nearest(point, reach)?;
        let offset = point - nearest.point;
        let height = offset.dot(nearest.normal);
        let distance = offset.length();

        let is_at_corner = distance > 0.0 && height.abs() < PARALLEL_COSINE * distance;
        if !is_at_corner {
            return Some(Plane { normal: nearest.normal, distance: height });
        }
        let distance = if self.contains(point) { -distance } else { distance };
        Some(Plane { normal: offset / distance, distance })
    }

    /// The nearest face in front of `point` that is not parallel to `first`. Only faces count: the
    /// corner of the next edge along would trip a slide.
    #[inline]
    fn second_plane(&self, point: Vec2, reach: f32, first: Plane) -> Option<Plane> {
        let mut second = None;
        let mut nearest_distance = reach;
        self.visit_edges(point - reach, point + reach, |edge| {
            let [a, b] = edge.ends;
            let along = math::closest_along(a, b, point);
            let distance = (point - a).dot(edge.normal);
            let is_beside_face = along > 0.0 && along < 1.0;
            if is_beside_face
                && edge.normal.dot(first.normal) < PARALLEL_COSINE
                && (0.0..nearest_distance).contains(&distance)
            {
                nearest_distance = distance;
                second = Some(Plane { normal: edge.normal, distance });
            }
        });
        second
    }
}
