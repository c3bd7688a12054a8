//! The controls of a replay.

use crate::cli::clock;
use crate::client::stage::Stage;
use egui::{Align2, Button, Ui};
use tickwright_net::Request;
use tickwright_sim::{Actions, TICK_RATE, Tick};

const SPEEDS: [f32; 5] = [0.25, 1.0, 2.0, 4.0, 16.0];
/// How far a key seeks.
const JUMP: u64 = 10 * TICK_RATE as u64;

pub fn show(ui: &mut Ui, stage: &Stage, actions: &Actions) {
    let Some(playhead) = stage.status().playhead else { return };
    let now = stage.status().confirmed;
    let paused = stage.status().paused;
    let mut target = now;
    let mut toggled = actions.pressed("replay_pause");
    let bar = |ui: &mut Ui| {
        toggled |= ui
            .add(Button::new(if paused { "Play" } else { "Pause" }).min_size([84.0, 0.0].into()))
            .clicked();
        ui.spacing_mut().slider_width = 520.0;
        ui.add(
            egui::Slider::new(&mut target.0, playhead.first.0..=playhead.last.0)
                .show_value(false)
                .smart_aim(false),
        );
        ui.add_sized(
            [110.0, 20.0],
            egui::Label::new(format!("{} / {}", clock(now), clock(playhead.last))),
        );
        for speed in SPEEDS {
            if ui.add(Button::new(format!("{speed}×")).selected(speed == playhead.speed)).clicked()
            {
                stage.request(Request::Speed(speed));
            }
        }
    };
    let area =
        egui::Area::new(egui::Id::unique("timeline")).anchor(Align2::CENTER_BOTTOM, [0.0, -14.0]);
    area.show(ui.ctx(), |ui| egui::Frame::window(ui.style()).show(ui, |ui| ui.horizontal(bar)));

    let target: Tick = match (actions.pressed("replay_back"), actions.pressed("replay_forward")) {
        (true, _) => now - JUMP,
        (_, true) => now + JUMP,
        _ if toggled && now == playhead.last => playhead.first,
        _ => target,
    };
    if target != now {
        stage.request(Request::Seek(target));
    }
    let faster = SPEEDS
        .into_iter()
        .find(|&speed| speed > playhead.speed && actions.pressed("replay_faster"));
    let slower = SPEEDS
        .into_iter()
        .rfind(|&speed| speed < playhead.speed && actions.pressed("replay_slower"));
    faster.or(slower).into_iter().for_each(|speed| stage.request(Request::Speed(speed)));
    if toggled {
        stage.request(Request::Pause(!paused));
    }
}
