//! Finding and pressing things in egui, with no window.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};

/// Each text that a picture shows, and where.
pub fn texts(output: &egui::FullOutput) -> Vec<(String, Rect)> {
    let text = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
        egui::Shape::Text(text) if clipped.clip_rect.intersects(text.visual_bounding_rect()) => {
            Some((text.galley.text().into(), text.visual_bounding_rect()))
        }
        _ => None,
    };
    output.shapes.iter().filter_map(text).collect()
}

/// An event for each of three pictures.
pub fn click(pos: Pos2) -> [Event; 3] {
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    [Event::PointerMoved(pos), button(true), button(false)]
}

pub fn tap(key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: Some(key),
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    })
}
