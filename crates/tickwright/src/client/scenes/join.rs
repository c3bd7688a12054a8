use super::{Scene, Shell};
use crate::client::widgets::{
    back_button, button, field, focus_by_default, message, panel, submitted, toggle,
};

#[derive(Default)]
pub struct Form {
    spectate: bool,
}

impl Form {
    pub fn show(&mut self, ui: &mut egui::Ui, shell: &mut Shell) -> Option<Scene> {
        panel(ui, "Join a match", 440.0, |ui| {
            let settings = &mut shell.launcher.settings.current;
            let address = field(ui, "Address", &mut settings.network.last_server, "host:port");
            let entered = submitted(&address);
            focus_by_default(address);
            field(ui, "Your name", &mut settings.name, "");
            toggle(ui, "Only watch", &mut self.spectate);
            ui.add_space(8.0);
            let (join, back) = (button(ui, "Join").clicked() || entered, back_button(ui, "Back"));
            message(ui, &shell.message);
            if join {
                let address = settings.network.last_server.clone();
                let game = shell.launcher.join(&address, self.spectate);
                return shell.enter(game).then(Scene::lobby);
            }
            back.then_some(Scene::Menu)
        })
    }
}
