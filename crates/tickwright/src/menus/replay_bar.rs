//! The controls of a replay.

use crate::session::text::clock;
use crate::session::{MatchStatus, Playback, Session, widgets};
use crate::{Actions, TICK_RATE, Tick};
use egui::{Align2, Area, Button, Frame, Id, Label, Order, Slider, Ui, vec2};

const SPEEDS: [f32; 5] = [0.25, 1.0, 2.0, 4.0, 16.0];
/// How far up the bar is in a seat's view, whose HUD may have the bottom of the screen.
const ABOVE_HUD: f32 = 140.0;
/// How far a key seeks.
const JUMP_TICKS: u64 = 10 * TICK_RATE as u64;

/// What the player has asked of the replay in one frame.
struct Choices {
    toggles_pause: bool,
    /// The present tick, unless they have moved it.
    tick: Tick,
    speed: Option<f32>,
}

pub fn show(ui: &Ui, session: &mut Session, playback: Playback) {
    let status = &session.status();
    let mut choices = Choices { toggles_pause: false, tick: status.tick, speed: None };

    let height = if status.watched_seat.is_some() { ABOVE_HUD } else { 14.0 };
    let area = Area::new(Id::unique("timeline")).anchor(Align2::CENTER_BOTTOM, [0.0, -height]);
    area.order(Order::Foreground).show(ui.ctx(), |ui| {
        Frame::window(ui.style()).show(ui, |ui| {
            if widgets::is_phone(ui.ctx()) {
                choices.show_two_rows(ui, status, playback);
            } else {
                ui.horizontal(|ui| choices.show_one_row(ui, status, playback));
            }
        });
    });
    choices.read_actions(session.actions(), status.tick, playback);

    if choices.tick != status.tick {
        session.seek(choices.tick);
    }
    if let Some(speed) = choices.speed {
        session.set_speed(speed);
    }
    if choices.toggles_pause {
        session.set_paused(!status.is_paused);
    }
}

impl Choices {
    fn show_one_row(&mut self, ui: &mut Ui, status: &MatchStatus, playback: Playback) {
        self.show_pause_button(ui, status, 1.0);
        ui.spacing_mut().slider_width = 520.0;
        self.show_timeline(ui, status, playback, 1.0);
        self.show_speeds(ui, playback);
    }

    /// It is narrow enough for an upright phone, and large enough for a finger.
    fn show_two_rows(&mut self, ui: &mut Ui, status: &MatchStatus, playback: Playback) {
        ui.spacing_mut().interact_size.y = 36.0;
        ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
        let enlargement = widgets::enlargement(ui.ctx());
        widgets::enlarge(ui, enlargement);
        ui.spacing_mut().slider_width = 250.0 * enlargement;

        ui.horizontal(|ui| self.show_timeline(ui, status, playback, enlargement));
        ui.horizontal(|ui| {
            self.show_pause_button(ui, status, enlargement);
            self.show_speeds(ui, playback);
        });
    }

    fn show_pause_button(&mut self, ui: &mut Ui, status: &MatchStatus, enlargement: f32) {
        let label = if status.is_paused { "Play" } else { "Pause" };
        let button = Button::new(label).min_size(vec2(84.0 * enlargement, 0.0));
        self.toggles_pause = ui.add(button).clicked();
    }

    fn show_timeline(
        &mut self,
        ui: &mut Ui,
        status: &MatchStatus,
        playback: Playback,
        enlargement: f32,
    ) {
        let slider = Slider::new(&mut self.tick.0, playback.first.0..=playback.last.0);
        ui.add(slider.show_value(false).smart_aim(false));
        let time = format!("{} / {}", clock(status.tick), clock(playback.last));
        ui.add_sized(vec2(110.0, 20.0) * enlargement, Label::new(time));
    }

    fn show_speeds(&mut self, ui: &mut Ui, playback: Playback) {
        for speed in SPEEDS {
            let button = Button::new(format!("{speed}×")).selected(speed == playback.speed);
            if ui.add(button).clicked() {
                self.speed = Some(speed);
            }
        }
    }

    fn read_actions(&mut self, actions: &Actions, now: Tick, playback: Playback) {
        if actions.pressed("replay_pause") {
            self.toggles_pause = true;
        }

        if actions.pressed("replay_back") {
            self.tick = now - JUMP_TICKS;
        } else if actions.pressed("replay_forward") {
            self.tick = now + JUMP_TICKS;
        } else if self.toggles_pause && now == playback.last {
            // At the end, Play starts again.
            self.tick = playback.first;
        }

        if actions.pressed("replay_faster")
            && let Some(faster) = SPEEDS.into_iter().find(|&speed| speed > playback.speed)
        {
            self.speed = Some(faster);
        } else if actions.pressed("replay_slower")
            && let Some(slower) = SPEEDS.into_iter().rfind(|&speed| speed < playback.speed)
        {
            self.speed = Some(slower);
        }
    }
}
