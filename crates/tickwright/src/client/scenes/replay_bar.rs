//! The controls of a replay.

use crate::client::live_match::LiveMatch;
use crate::client::style;
use crate::format::clock;
use egui::{Align2, Area, Button, Frame, Id, Label, Slider, Ui, vec2};
use tickwright_net::{Playhead, Request, Status};
use tickwright_sim::{Actions, TICK_RATE, Tick};

const SPEEDS: [f32; 5] = [0.25, 1.0, 2.0, 4.0, 16.0];
/// How far a key seeks.
const JUMP_TICKS: u64 = 10 * TICK_RATE as u64;

/// What the player has asked of the replay in one frame.
struct Choices {
    toggles_pause: bool,
    /// The present tick, unless they have moved it.
    tick: Tick,
    speed: Option<f32>,
}

/// Shows nothing in a match that is no replay.
pub fn show(ui: &Ui, game: &LiveMatch, actions: &Actions) {
    let status = game.status();
    let Some(playhead) = status.playhead else { return };
    let mut choices = Choices { toggles_pause: false, tick: status.confirmed, speed: None };

    let area = Area::new(Id::unique("timeline")).anchor(Align2::CENTER_BOTTOM, [0.0, -14.0]);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).show(ui, |ui| {
            if style::is_phone(ui.ctx()) {
                choices.show_two_rows(ui, status, playhead);
            } else {
                ui.horizontal(|ui| choices.show_one_row(ui, status, playhead));
            }
        });
    });
    choices.read_actions(actions, status.confirmed, playhead);

    if choices.tick != status.confirmed {
        game.request(Request::Seek(choices.tick));
    }
    if let Some(speed) = choices.speed {
        game.request(Request::Speed(speed));
    }
    if choices.toggles_pause {
        game.request(Request::Pause(!status.paused));
    }
}

impl Choices {
    fn show_one_row(&mut self, ui: &mut Ui, status: &Status, playhead: Playhead) {
        self.show_pause_button(ui, status, 1.0);
        ui.spacing_mut().slider_width = 520.0;
        self.show_timeline(ui, status, playhead, 1.0);
        self.show_speeds(ui, playhead);
    }

    /// It is narrow enough for an upright phone, and large enough for a finger.
    fn show_two_rows(&mut self, ui: &mut Ui, status: &Status, playhead: Playhead) {
        ui.spacing_mut().interact_size.y = 36.0;
        ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
        let enlargement = style::enlargement(ui.ctx());
        style::enlarge(ui, enlargement);
        ui.spacing_mut().slider_width = 250.0 * enlargement;

        ui.horizontal(|ui| self.show_timeline(ui, status, playhead, enlargement));
        ui.horizontal(|ui| {
            self.show_pause_button(ui, status, enlargement);
            self.show_speeds(ui, playhead);
        });
    }

    fn show_pause_button(&mut self, ui: &mut Ui, status: &Status, enlargement: f32) {
        let label = if status.paused { "Play" } else { "Pause" };
        let button = Button::new(label).min_size(vec2(84.0 * enlargement, 0.0));
        self.toggles_pause = ui.add(button).clicked();
    }

    fn show_timeline(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        playhead: Playhead,
        enlargement: f32,
    ) {
        let slider = Slider::new(&mut self.tick.0, playhead.first.0..=playhead.last.0);
        ui.add(slider.show_value(false).smart_aim(false));
        let time = format!("{} / {}", clock(status.confirmed), clock(playhead.last));
        ui.add_sized(vec2(110.0, 20.0) * enlargement, Label::new(time));
    }

    fn show_speeds(&mut self, ui: &mut Ui, playhead: Playhead) {
        for speed in SPEEDS {
            let button = Button::new(format!("{speed}×")).selected(speed == playhead.speed);
            if ui.add(button).clicked() {
                self.speed = Some(speed);
            }
        }
    }

    fn read_actions(&mut self, actions: &Actions, now: Tick, playhead: Playhead) {
        if actions.pressed("replay_pause") {
            self.toggles_pause = true;
        }

        if actions.pressed("replay_back") {
            self.tick = now - JUMP_TICKS;
        } else if actions.pressed("replay_forward") {
            self.tick = now + JUMP_TICKS;
        } else if self.toggles_pause && now == playhead.last {
            // At the end, Play starts again.
            self.tick = playhead.first;
        }

        if actions.pressed("replay_faster")
            && let Some(faster) = SPEEDS.into_iter().find(|&speed| speed > playhead.speed)
        {
            self.speed = Some(faster);
        } else if actions.pressed("replay_slower")
            && let Some(slower) = SPEEDS.into_iter().rfind(|&speed| speed < playhead.speed)
        {
            self.speed = Some(slower);
        }
    }
}
