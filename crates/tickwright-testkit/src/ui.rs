//! Finding and pressing things in egui, with no window.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};

/// Each text that a rendered frame shows, and where.
pub fn texts(output: &egui::FullOutput) -> Vec<(String, Rect)> {
    let mut texts = Vec::new();
    for clipped in &output.shapes {
        let egui::Shape::Text(text) = &clipped.shape else { continue };
        let bounds = text.visual_bounding_rect();
        if clipped.clip_rect.intersects(bounds) {
            texts.push((text.galley.text().to_owned(), bounds));
        }
    }
    texts
}

/// Moves the pointer, presses its button and releases it. Each event needs a rendered frame of its own.
pub fn click(pos: Pos2) -> [Event; 3] {
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    [Event::PointerMoved(pos), button(true), button(false)]
}

/// Presses a key, and releases it.
pub fn tap(key: Key) -> [Event; 2] {
    let event = |pressed| Event::Key {
        key,
        physical_key: Some(key),
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    [event(true), event(false)]
}
