use super::{Scene, Shell, files, players, settings};
use crate::client::widgets::{button, default_button, escaped, message, panel};

pub fn show(ui: &mut egui::Ui, shell: &mut Shell) -> Option<Scene> {
    let stopped = shell.stage.as_ref().is_some_and(|stage| stage.status().paused);
    panel(ui, if stopped { "Paused" } else { "The match goes on" }, 320.0, |ui| {
        let resume = default_button(ui, "Resume") || escaped(ui);
        if button(ui, "Save the match").clicked() {
            save(shell);
        }
        let chosen = [
            resume.then_some(Scene::Play(None)),
            shell.stage.as_ref().and_then(|stage| players::offer(ui, stage)),
            button(ui, "Settings").clicked().then(|| Scene::Settings(settings::Form::new(true))),
            button(ui, "Leave the match").clicked().then_some(Scene::Menu),
        ];
        message(ui, &shell.message);
        chosen.into_iter().flatten().next()
    })
}

fn save(shell: &mut Shell) {
    let Some(stage) = &shell.stage else { return };
    let Some(world) = stage.confirmed_world() else { return };
    let info = stage.status().match_info.as_deref();
    let saved =
        crate::run::save_match(stage.program.clone(), &world, info, None, &shell.launcher.home);
    if let Some(path) = shell.report(saved) {
        shell.message = Some((format!("Saved as {}", files::stem(&path)), false));
    }
}
