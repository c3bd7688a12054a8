use super::{Scene, Shell, files, join, settings, setup};
use crate::client::style::bold;
use crate::client::widgets::{accent, button, default_button, message};
use crate::{cli::MatchOptions, run::Venue};
use egui::{Align2, Color32, RichText, Ui};

pub fn show(ui: &mut Ui, shell: &mut Shell) -> Option<Scene> {
    ui.painter().rect_filled(ui.ctx().content_rect(), 0.0, Color32::from_black_alpha(40));
    egui::Area::new(egui::Id::unique("title")).anchor(Align2::CENTER_CENTER, [0.0, -215.0]).show(
        ui.ctx(),
        |ui| {
            if shell.sprites.names().any(|name| name == "logo") {
                ui.add(
                    egui::Image::new("sprite://logo").fit_to_exact_size(egui::vec2(620.0, 170.0)),
                );
            } else {
                let title = RichText::new(shell.launcher.program.info().name.to_uppercase())
                    .font(bold(96.0))
                    .color(accent(ui));
                ui.add(egui::Label::new(title).extend());
            }
        },
    );
    let area = egui::Area::new(egui::Id::unique("menu"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(ui.ctx().content_rect().center() - egui::vec2(0.0, 100.0));
    area.show(ui.ctx(), |ui| {
        egui::Frame::window(ui.style()).inner_margin(18).show(ui, |ui| choose(ui, shell)).inner
    })
    .inner
}

fn choose(ui: &mut Ui, shell: &mut Shell) -> Option<Scene> {
    ui.set_width(300.0);
    let chosen = [
        default_button(ui, "Play").then(|| Scene::Setup(setup::Form::new(shell, false))),
        button(ui, "Host a match").clicked().then(|| Scene::Setup(setup::Form::new(shell, true))),
        button(ui, "Join a match").clicked().then(|| Scene::Join(join::Form::default())),
        shortcuts(ui, shell),
        button(ui, "Replays").clicked().then(|| Scene::Files(files::List::replays(shell))),
        button(ui, "Scores").clicked().then(|| super::scores::load(shell)),
        button(ui, "Settings").clicked().then(|| Scene::Settings(settings::Form::new(false))),
    ];
    shell.quit |= button(ui, "Quit").clicked();
    message(ui, &shell.message);
    chosen.into_iter().flatten().next()
}

fn shortcuts(ui: &mut Ui, shell: &mut Shell) -> Option<Scene> {
    let pressed = shell
        .launcher
        .program
        .info()
        .shortcuts
        .iter()
        .filter(|(label, _)| button(ui, label).clicked());
    let map = pressed.fold(None, |_, (_, map)| Some(map.to_string()))?;
    let game = shell
        .launcher
        .start(&MatchOptions { map: Some(map), ..MatchOptions::default() }, &Venue::Local);
    shell.enter(game).then(Scene::lobby)
}
