//! The local player's side: camera, tools, drawing, HUD and sound. None of it affects the match.

mod camera;
pub mod debug;
mod devices;
mod effects;
mod forts;
mod guides;
mod hud;
mod interpolation;
mod land_tools;
mod projectiles;
mod proposals;
mod scenery;
mod sights;
mod sky;
mod sound;
mod tool_state;
mod tools;
mod tutorial;

use crate::data::Data;
use crate::rules::{Command, acting_seat, field};
use crate::{Redoubt, TEAM_COLORS};
use camera::CameraRig;
pub use camera::{overview, show_forts};
use scenery::Scenery;
use sound::Alarm;
use std::sync::Arc;
use tickwright::egui::Ui;
use tickwright::touch::{Button, Layout};
use tickwright::{Actions, Canvas, Color, Orders, Seat, Soundscape, View, World};
use tool_state::ToolState;
use tutorial::Tutorial;

/// Each action, with the keys and buttons that it has by default. A gamepad's right stick, right
/// trigger, South and East are left free, and so stand in for the mouse.
pub const ACTIONS: &[(&str, &str)] = &[
    ("use", "MouseLeft"),
    ("cancel", "MouseRight"),
    ("grab", "MouseMiddle"),
    ("fire_all", "Space PadNorth"),
    ("fire_together", "ShiftLeft"),
    ("undo", "KeyZ PadWest"),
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

/// Fingers move the camera and the toolbar has the tools, so there is little else.
pub const TOUCH: Layout = Layout::DEFAULT
    .with_sticks(&[])
    .with_buttons(&[Button::new("fire_all", "Fire all"), Button::new("fire_together", "Volley")])
    .with_small_buttons(&[
        Button::new("undo", "Undo"),
        Button::new("show_stress", "Stress"),
        Button::new("show_everything", "View all"),
        Button::new("show_enemy_fort", "Enemy"),
        Button::new("show_my_fort", "My fort"),
    ])
    .with_hud_size(680.0, 500.0);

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

/// The colours of what is drawn over the world.
mod palette {
    use tickwright::Color;

    pub const ACCENT: Color = Color::hex(0xffc24b);
    pub const GOOD: Color = Color::hex(0x9dffb0);
    pub const BAD: Color = Color::hex(0xff5a47);
    /// Behind the others, so that they show against any background.
    pub const BACKING: Color = Color::hex(0x1b2433);
}

#[derive(Default)]
pub struct Player {
    camera: CameraRig,
    tools: ToolState,
    scenery: Option<Scenery>,
    alarm: Alarm,
    showing_stress: bool,
    tutorial: Tutorial,
    sandbox_bar: hud::SandboxBar,
    /// How many materials, and how many kinds of device, there were when `tools` was last used.
    material_count: usize,
    device_count: usize,
    /// The seat that the camera, the tools, the alarm and the tutorial have been following.
    seat: Option<Seat>,
}

impl Player {
    pub fn control(&mut self, view: &View, actions: &Actions) -> Vec<Command> {
        self.follow_data(view.data());
        self.follow_seat(view);
        self.camera.inherit(view);
        let view = &acting_view(view);
        if actions.pressed("show_stress") {
            self.showing_stress = !self.showing_stress;
        }

        // The camera moves after this, since the player points at what was last rendered.
        let commands = match view.seat {
            Some(seat) if !view.is_watching => {
                self.tools.control(view, seat, actions, &self.camera.current(view))
            }
            _ => Vec::new(),
        };
        let is_dragging_camera = actions.held("grab")
            || actions.held("cancel")
            || (actions.held("use") && self.tools.is_idle());
        self.camera.control(view, actions, is_dragging_camera);
        commands
    }

    pub fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        self.follow_data(view.data());
        self.follow_seat(view);
        let view = &acting_view(view);
        canvas.camera = self.camera.current(view);
        canvas.camera.centre += effects::camera_shake(view, &canvas.camera);

        // An edit or a hot reload replaces the field.
        let field = field(view);
        self.scenery.take_if(|scenery| !Arc::ptr_eq(&scenery.field, &field));
        let scenery = self.scenery.get_or_insert_with(|| Scenery::new(&field));

        scenery.draw(view, canvas);
        forts::draw(view, canvas, self.showing_stress);
        projectiles::draw(view, canvas);
        effects::draw(view, canvas);
        guides::draw(view, canvas, &self.tools);
        if let Some(step) = self.tutorial.advance(view) {
            step.draw(view, canvas);
        }
    }

    pub fn hud(&mut self, view: &View, ui: &mut Ui, orders: &mut Orders<Redoubt>) {
        self.follow_data(view.data());
        self.follow_seat(view);
        let view = &acting_view(view);

        if view.data::<Data>().rules.sandbox
            && !view.is_watching
            && let Some(seat) = view.seat
        {
            self.sandbox_bar.show(view, ui, seat, orders);
        }
        hud::show(view, ui, &mut self.tools);
        if let Some(step) = self.tutorial.advance(view) {
            hud::show_tutorial_step(ui, &step);
        }
    }

    pub fn sound(&mut self, view: &View, soundscape: &mut Soundscape) {
        self.follow_seat(view);
        soundscape.play.extend(self.tools.sound.take());
        soundscape.play.extend(self.tutorial.sound.take());
        sound::fill(view, &self.camera.current(view), soundscape);
        self.alarm.update(view, soundscape);
    }

    /// A hot reload may have taken away the material or the device that is selected.
    fn follow_data(&mut self, data: &Data) {
        if self.material_count != data.materials.len() || self.device_count != data.devices.len() {
            self.material_count = data.materials.len();
            self.device_count = data.devices.len();
            self.tools = ToolState::default();
        }
    }

    /// A player changes seats in the lobby and in the sandbox.
    fn follow_seat(&mut self, view: &View) {
        let seat = acting_view(view).seat;
        if seat != self.seat {
            self.seat = seat;
            self.camera.change_seat();
            self.tools.reset_pointer();
            self.alarm = Alarm::default();
            self.tutorial = Tutorial::default();
        }
    }
}

/// The view from the seat that the player gives orders for, which in the sandbox may be any.
fn acting_view<'a>(view: &View<'a>) -> View<'a> {
    let mut acting = *view;
    acting.seat = view.seat.map(|seat| acting_seat(view, seat));
    acting
}

/// Blue for team 1, red for team 2, and grey for what belongs to nobody.
fn team_color(world: &World, owner: Option<Seat>) -> Color {
    match owner.map(|seat| world.data::<Data>().team(seat)) {
        Some(1) => TEAM_COLORS[0],
        Some(_) => TEAM_COLORS[1],
        None => Color::hex(0x777777),
    }
}

/// The name of whoever plays `seat`, cut to at most `max_chars`.
fn player_name(view: &View, seat: Seat, max_chars: usize) -> String {
    view.occupant(seat).to_string().chars().take(max_chars).collect()
}
