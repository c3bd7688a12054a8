//! The local player's side: camera, tools, picture, HUD and sound. None of it affects the match.

mod camera;
pub mod debug;
mod effects;
mod forts;
mod guides;
mod hud;
mod landscaping;
mod offers;
mod scenery;
mod sound;
mod toolbox;
mod tools;
mod tutorial;

use crate::Redoubt;
use crate::data::Data;
use crate::rules::{Command, acting_seat, field};
use camera::Rig;
pub use camera::{fort_camera, overview};
use scenery::Scenery;
use tickwright::{Actions, Canvas, Color, Orders, Seat, Soundscape, View, World};
use tools::Hand;

pub const ACTIONS: &[(&str, &str)] = &[
    ("use", "MouseLeft"),
    ("cancel", "MouseRight"),
    ("grab", "MouseMiddle"),
    ("fire_all", "Space PadRightTrigger"),
    ("fire_together", "ShiftLeft"),
    ("undo", "KeyZ"),
    ("pan_left", "KeyA ArrowLeft PadMoveLeft"),
    ("pan_right", "KeyD ArrowRight PadMoveRight"),
    ("pan_up", "KeyW ArrowUp PadMoveUp"),
    ("pan_down", "KeyS ArrowDown PadMoveDown"),
    ("zoom_in", "Equal PadUp"),
    ("zoom_out", "Minus PadDown"),
    ("show_my_fort", "KeyQ PadLeft"),
    ("show_enemy_fort", "KeyE PadRight"),
    ("show_everything", "Tab PadLeftTrigger"),
    ("show_stress", "KeyV PadSelect"),
    ("materials", "F1"),
    ("devices", "F2"),
    ("technology", "F3"),
    ("weapons", "F4"),
    ("land", "F5"),
    ("tool_1", "Digit1"),
    ("tool_2", "Digit2"),
    ("tool_3", "Digit3"),
    ("tool_4", "Digit4"),
    ("tool_5", "Digit5"),
    ("tool_6", "Digit6"),
    ("tool_7", "Digit7"),
    ("tool_8", "Digit8"),
    ("tool_9", "Digit9"),
    ("upgrade", "KeyU"),
    ("auto_fire", "KeyF"),
    ("repair", "KeyR"),
    ("scrap", "KeyX"),
    ("previous_tool", "PadLeftBumper"),
    ("next_tool", "PadRightBumper"),
];

/// Drawing order, from the back.
mod layer {
    pub const SKY: i16 = 0;
    pub const DECOR: i16 = 1;
    pub const GROUND: i16 = 2;
    pub const BEAMS: i16 = 3;
    pub const JOINTS: i16 = 4;
    pub const DEVICES: i16 = 5;
    pub const SHOTS: i16 = 6;
    pub const BLASTS: i16 = 7;
    pub const GUIDES: i16 = 8;
}

#[derive(Default)]
pub struct Player {
    rig: Rig,
    hand: Hand,
    scenery: Option<Scenery>,
    alarm: sound::Alarm,
    showing_stress: bool,
    tutorial: tutorial::Tutorial,
    drafting: hud::Drafting,
    /// How many materials and devices there were when `hand` was last used.
    kinds: [usize; 2],
    /// The seat that the camera, the hand, the alarm and the tutorial have been following.
    seat: Option<Seat>,
}

impl Player {
    /// A hot reload may have taken away what is in the hand.
    fn follow_data(&mut self, data: &Data) {
        let kinds = [data.materials.len(), data.devices.len()];
        if std::mem::replace(&mut self.kinds, kinds) != kinds {
            self.hand = Hand::default();
        }
    }

    /// A player changes seats in the lobby and in the sandbox.
    fn follow_seat(&mut self, view: &View) {
        let seat = acting(view).seat;
        if seat != self.seat {
            self.seat = seat;
            self.rig.change_seat();
            self.hand.let_go();
            self.alarm = sound::Alarm::default();
            self.tutorial = tutorial::Tutorial::default();
        }
    }

    pub fn control(&mut self, view: &View, actions: &Actions) -> Vec<Command> {
        self.follow_data(view.data());
        self.follow_seat(view);
        self.rig.inherit(view);
        let view = &acting(view);
        self.showing_stress ^= actions.pressed("show_stress");
        // What the player points at is what the last picture showed.
        let camera = self.rig.camera(view);
        let commands = view
            .seat
            .map(|seat| self.hand.control(view, seat, actions, &camera))
            .unwrap_or_default();
        self.rig.control(view, actions, self.hand.is_idle());
        commands
    }

    pub fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        self.follow_data(view.data());
        self.follow_seat(view);
        let (view, field) = (&acting(view), field(view));
        self.scenery.take_if(|scenery| !std::sync::Arc::ptr_eq(&scenery.field, &field));
        canvas.camera = self.rig.camera(view);
        canvas.camera.centre += effects::shake(view, &canvas.camera);
        self.scenery.get_or_insert_with(|| Scenery::new(&field)).draw(view, canvas);
        forts::draw(view, canvas, self.showing_stress);
        effects::draw(view, canvas);
        guides::draw(view, canvas, &self.hand);
        self.tutorial.follow(view).into_iter().for_each(|lesson| lesson.draw(view, canvas));
    }

    pub fn hud(
        &mut self,
        view: &View,
        ui: &mut tickwright::egui::Ui,
        orders: &mut Orders<Redoubt>,
    ) {
        self.follow_data(view.data());
        self.follow_seat(view);
        let view = &acting(view);
        if let Some(seat) = view.seat.filter(|_| view.data::<Data>().rules.sandbox) {
            self.drafting.show(view, ui, seat, orders);
        }
        hud::show(view, ui, &mut self.hand);
        self.tutorial.follow(view).into_iter().for_each(|lesson| hud::show_lesson(ui, &lesson));
    }

    pub fn sound(&mut self, view: &View, soundscape: &mut Soundscape) {
        self.follow_seat(view);
        soundscape
            .play
            .extend(self.hand.sound.take().into_iter().chain(self.tutorial.sound.take()));
        sound::fill(view, &self.rig.camera(view), &mut self.alarm, soundscape);
    }
}

/// The view from the seat that the player gives orders for, which in the sandbox may be any.
fn acting<'a>(view: &View<'a>) -> View<'a> {
    let mut acting = *view;
    acting.seat = view.seat.map(|seat| acting_seat(view, seat));
    acting
}

fn team_color(world: &World, owner: Option<Seat>) -> Color {
    Color::hex(match owner.map(|seat| world.data::<Data>().team(seat)) {
        Some(1) => 0x3d9bff,
        Some(_) => 0xff5a47,
        None => 0x777777,
    })
}
