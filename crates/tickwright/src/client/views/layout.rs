//! How a window is shared out among the views of a split screen.

use egui::{Rect, pos2};
use tickwright_sim::Vec2;

/// The shape that a view is best to come near.
const IDEAL_SHAPE: Vec2 = Vec2::new(4.0, 3.0);
/// The width of the line between two views, as a share of the window's height.
const GAP_SHARE: f32 = 0.006;

/// The area of each of `count` views in a window of `size`, in whole pixels and in reading order.
/// Where the last row is not full, its views are wider.
pub fn split(size: Vec2, count: usize) -> Vec<Rect> {
    let room_with = |columns: usize| {
        let cell = size / Vec2::new(columns as f32, count.div_ceil(columns) as f32);
        (cell / IDEAL_SHAPE).min_element()
    };
    let best = (1..=count).max_by(|&first, &second| room_with(first).total_cmp(&room_with(second)));
    let columns = best.unwrap_or(1);
    let rows = count.div_ceil(columns);
    let gap = (size.y * GAP_SHARE).ceil();

    let mut areas = Vec::new();
    for index in 0..count {
        let row = index / columns;
        let views_in_row = columns.min(count - row * columns);
        let [left, right] = span(size.x, gap, index % columns, views_in_row);
        let [top, bottom] = span(size.y, gap, row, rows);
        areas.push(Rect::from_min_max(pos2(left, top), pos2(right, bottom)));
    }
    areas
}

/// Where one of `count` equal parts of `length` begins and ends. It is never empty.
fn span(length: f32, gap: f32, index: usize, count: usize) -> [f32; 2] {
    let stride = (length + gap) / count as f32;
    let start = (stride * index as f32).round();
    let end = (stride * (index + 1) as f32).round() - gap;
    [start, end.max(start + 1.0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corners(width: f32, height: f32, count: usize) -> Vec<[f32; 4]> {
        let areas = split(Vec2::new(width, height), count);
        areas.iter().map(|area| [area.left(), area.top(), area.right(), area.bottom()]).collect()
    }

    #[test]
    fn views_fill_the_window_whichever_way_up_it_is() {
        assert_eq!(corners(1280.0, 720.0, 1), [[0.0, 0.0, 1280.0, 720.0]]);
        assert_eq!(
            corners(997.0, 500.0, 2),
            [[0.0, 0.0, 497.0, 500.0], [500.0, 0.0, 997.0, 500.0]]
        );
        assert_eq!(
            corners(300.0, 597.0, 2),
            [[0.0, 0.0, 300.0, 297.0], [0.0, 301.0, 300.0, 597.0]]
        );
        assert_eq!(corners(1280.0, 720.0, 3)[2], [0.0, 363.0, 1280.0, 720.0]);
    }

    #[test]
    fn no_view_is_empty_in_the_smallest_window() {
        assert!(split(Vec2::ONE, 8).iter().all(|area| area.area() >= 1.0));
    }
}
