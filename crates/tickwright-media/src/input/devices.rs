use super::{Bindings, Control};
use std::collections::{HashMap, VecDeque};
use tickwright_sim::{Actions, Vec2};

/// A control counts as down from this value.
const DOWN: f32 = 0.5;

/// The state of every key, button and stick, from which [`Actions`] are read once a picture.
#[derive(Default)]
pub struct Devices {
    /// What has happened since the last reading.
    queue: VecDeque<Change>,
    pointer: Option<Vec2>,
    controls: HashMap<Control, State>,
    readings: u64,
}

enum Change {
    Control(Control, f32),
    Pointer(Option<Vec2>),
    Scroll(f32),
    ReleaseAll,
}

#[derive(Default)]
struct State {
    value: f32,
    pressed: bool,
    released: bool,
    /// The number of the first reading to show its last press.
    pressed_in: u64,
}

impl Devices {
    /// Notes that a control has moved to `value`, from 0 to 1.
    pub fn set(&mut self, control: Control, value: f32) {
        self.queue.push_back(Change::Control(control, value));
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

    /// Applies changes up to the first of a mouse button, so that however slow pictures are, each
    /// press and release is read with the pointer where it happened.
    fn catch_up(&mut self, actions: &mut Actions) {
        while let Some(change) = self.queue.pop_front() {
            match change {
                Change::Pointer(pointer) => self.pointer = pointer,
                Change::Scroll(notches) => actions.scroll += notches,
                Change::ReleaseAll => {
                    self.controls.values_mut().for_each(|state| {
                        *state = State { released: state.value >= DOWN, ..State::default() }
                    });
                }
                Change::Control(control, value) => {
                    let state = self.controls.entry(control).or_default();
                    let was_down = std::mem::replace(&mut state.value, value) >= DOWN;
                    match (was_down, value >= DOWN) {
                        (false, true) => {
                            (state.pressed, state.pressed_in) = (true, self.readings + 1)
                        }
                        (true, false) => state.released = true,
                        _ => continue,
                    }
                    if matches!(control, Control::Mouse(_)) {
                        break;
                    }
                }
            }
        }
        actions.pointer = self.pointer;
    }

    /// The actions now, and the number of this reading. `used` is the number of the last reading
    /// that a tick has used: a later press counts as held even if it is over, so no tap is lost.
    pub fn read(&mut self, bindings: &Bindings, used: u64) -> (Actions, u64) {
        let mut actions = Actions::default();
        self.catch_up(&mut actions);
        for (action, controls) in bindings.iter() {
            let states = || controls.iter().filter_map(|control| self.controls.get(control));
            let value = |state: &State| {
                if state.value < DOWN && state.pressed_in > used { 1.0 } else { state.value }
            };
            let value = states().map(value).fold(0.0, f32::max);
            actions.set(
                action,
                value,
                states().any(|state| state.pressed),
                states().any(|state| state.released),
            );
        }
        self.controls
            .values_mut()
            .for_each(|state| (state.pressed, state.released) = (false, false));
        self.readings += 1;
        (actions, self.readings)
    }
}
