//! The state of the keyboard, the mouse, the gamepads and the controls on a touch screen.

use super::{Bindings, Control};
use std::collections::{HashMap, VecDeque};
use tickwright_sim::{Actions, Vec2};

/// A control counts as down from this value.
const DOWN: f32 = 0.5;

/// The state of every key, button and stick, from which [`Actions`] are read once a
/// rendered frame.
#[derive(Default)]
pub struct Devices {
    /// What has happened since the last reading.
    queue: VecDeque<Change>,
    pointer: Option<Vec2>,
    pointer_radius: f32,
    /// The part of the window that the pointer counts in; `None` for all of it.
    area: Option<egui::Rect>,
    controls: HashMap<Source, ControlState>,
    /// How many readings there have been.
    readings: u64,
}

/// What can hold an action.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// It holds every action that is bound to it.
    Bound(Control),
    /// A stick or a button on the screen, which holds the action of this name.
    OnScreen(&'static str),
}

enum Change {
    Control(Source, f32),
    AbandonDrag(Control),
    Pointer(Option<Vec2>),
    Scroll(f32),
    ReleaseAll,
}

#[derive(Default)]
struct ControlState {
    value: f32,
    /// Whether it has gone down, and whether up, since the last reading.
    pressed: bool,
    released: bool,
    /// The number of the first reading to show its last press.
    pressed_in: u64,
}

impl ControlState {
    fn is_down(&self) -> bool {
        self.value >= DOWN
    }

    /// Returns whether this is a press or a release. `reading` is the one that will show it.
    fn move_to(&mut self, value: f32, reading: u64) -> bool {
        let was_down = self.is_down();
        self.value = value;
        if self.is_down() == was_down {
            return false;
        }
        if was_down {
            self.released = true;
        } else {
            self.pressed = true;
            self.pressed_in = reading;
        }
        true
    }

    /// Lets go, and keeps no tap for a tick.
    fn reset(&mut self) {
        *self = Self { released: self.is_down(), ..Default::default() };
    }

    /// Its value, or 1 after a tap that came later than the reading `used`.
    fn value_or_unused_tap(&self, used: u64) -> f32 {
        if self.value < DOWN && self.pressed_in > used { 1.0 } else { self.value }
    }
}

impl Devices {
    /// Devices at rest, whose readings have the same numbers as those of `other` if both are read as
    /// often.
    pub fn in_step_with(other: &Self) -> Self {
        Self { readings: other.readings, ..Self::default() }
    }

    /// Has the pointer be measured from the corner of `area`, which is in pixels. Outside it there
    /// is no pointer and the mouse does nothing, except to finish a drag. `None` is the whole window.
    pub fn set_area(&mut self, area: Option<egui::Rect>) {
        self.area = area;
    }

    /// Notes that a control has moved to `value`, from 0 to 1.
    pub fn set(&mut self, control: Control, value: f32) {
        self.queue.push_back(Change::Control(Source::Bound(control), value));
    }

    /// Notes that a stick or a button on the screen has moved `action` to `value`, from 0 to 1.
    pub fn set_on_screen(&mut self, action: &'static str, value: f32) {
        self.queue.push_back(Change::Control(Source::OnScreen(action), value));
    }

    /// Lets go of a mouse button with the pointer outside the window, so that nothing is dropped
    /// where it was.
    pub fn abandon_drag(&mut self, button: Control) {
        self.queue.push_back(Change::AbandonDrag(button));
    }

    /// Sets [`Actions::pointer_radius`].
    pub fn set_pointer_radius(&mut self, pixels: f32) {
        self.pointer_radius = pixels;
    }

    /// Notes where the pointer is, in pixels; `None` outside the window.
    pub fn point(&mut self, pointer: Option<Vec2>) {
        self.queue.pop_back_if(|last| matches!(last, Change::Pointer(_)));
        self.queue.push_back(Change::Pointer(pointer));
    }

    /// Notes that the wheel has turned.
    pub fn scroll(&mut self, notches: f32) {
        self.queue.push_back(Change::Scroll(notches));
    }

    /// Lets go of everything, as when the window loses the keyboard.
    pub fn release_all(&mut self) {
        self.queue.push_back(Change::ReleaseAll);
    }

    /// Applies changes up to the first of a mouse button, so that however low the frame rate is,
    /// each press and release is read with the pointer where it happened.
    fn apply_changes(&mut self, actions: &mut Actions) {
        while let Some(change) = self.queue.pop_front() {
            match change {
                Change::Pointer(pointer) => self.pointer = pointer,
                Change::Scroll(_) if self.points_elsewhere() => {}
                Change::Control(Source::Bound(Control::Mouse(_)), DOWN..)
                    if self.points_elsewhere() => {}
                Change::Scroll(notches) => actions.scroll += notches,
                Change::ReleaseAll => {
                    for state in self.controls.values_mut() {
                        state.reset();
                    }
                }
                Change::AbandonDrag(button) => {
                    self.pointer = None;
                    self.controls.entry(Source::Bound(button)).or_default().reset();
                    break;
                }
                Change::Control(source, value) => {
                    let state = self.controls.entry(source).or_default();
                    let has_toggled = state.move_to(value, self.readings + 1);
                    if has_toggled && matches!(source, Source::Bound(Control::Mouse(_))) {
                        break;
                    }
                }
            }
        }
        actions.pointer = self.pointer_in_area();
        actions.pointer_radius = self.pointer_radius;
    }

    fn points_elsewhere(&self) -> bool {
        match (self.area, self.pointer) {
            (Some(area), Some(pointer)) => !area.contains(egui::pos2(pointer.x, pointer.y)),
            _ => false,
        }
    }

    fn pointer_in_area(&self) -> Option<Vec2> {
        let Some(area) = self.area else { return self.pointer };
        if self.points_elsewhere() && !self.is_dragging() {
            return None;
        }
        Some(self.pointer? - Vec2::new(area.left(), area.top()))
    }

    /// Whether a mouse button is down, or has only just come up.
    fn is_dragging(&self) -> bool {
        self.controls.iter().any(|(source, state)| {
            let is_mouse = matches!(source, Source::Bound(Control::Mouse(_)));
            is_mouse && (state.is_down() || state.released)
        })
    }

    /// The actions now, and the number of this reading. `used` is the number of the last reading
    /// that a tick has used: a later press counts as held even if it is over, so no tap is lost.
    pub fn read(&mut self, bindings: &Bindings, used: u64) -> (Actions, u64) {
        let mut actions = Actions::default();
        self.apply_changes(&mut actions);

        for (action, controls) in bindings.iter() {
            let mut value = 0.0;
            let mut pressed = false;
            let mut released = false;
            let bound = controls.iter().copied().map(Source::Bound);
            for source in bound.chain([Source::OnScreen(action)]) {
                let Some(state) = self.controls.get(&source) else { continue };
                value = f32::max(value, state.value_or_unused_tap(used));
                pressed |= state.pressed;
                released |= state.released;
            }
            actions.set(action, value, pressed, released);
        }

        for state in self.controls.values_mut() {
            state.pressed = false;
            state.released = false;
        }
        self.readings += 1;
        (actions, self.readings)
    }
}
